"""One call from the host. Its fields are attributes, and what a handler changes is its reply."""

from __future__ import annotations

import copy
from typing import Any, ClassVar, Generic, Never, TypeVar, cast

T = TypeVar("T")


class _Draft:
    """A map that knows which keys were assigned, or changed in place."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values
        self._assigned: set[str] = set()
        self._originals: dict[str, Any] = {}

    def get(self, key: str) -> Any:
        value = self._values.get(key)
        if isinstance(value, list | dict) and key not in self._originals:
            self._originals[key] = copy.deepcopy(value)
        return value

    def set(self, key: str, value: Any) -> None:
        self._values[key] = value
        self._assigned.add(key)

    def changes(self) -> dict[str, Any]:
        return {
            key: value
            for key, value in self._values.items()
            if key in self._assigned or (key in self._originals and self._originals[key] != value)
        }


class Call:
    """A handler that changes a field answers `success`; one that changes none answers `pass`."""

    __slots__ = ("_decision", "_fields", "_note", "_params", "_states")  # a misspelt field raises
    event: ClassVar[str] = ""

    def __init__(self, frame: dict[str, Any]) -> None:
        self._params: dict[str, Any] = frame.get("params") or {}
        self._fields = _Draft(self._params)
        self._states = _Draft(frame)
        self._decision: str | None = None
        self._note: str | None = None

    @property
    def params(self) -> dict[str, Any]:
        """All its fields. In `call_platform` it is the field of that name instead."""
        return self._params

    @property
    def state(self) -> Any:
        """What the host keeps for this conversation; None at first. Needs a `state_version`."""
        return self._states.get("state")

    @state.setter
    def state(self, value: Any) -> None:
        self._states.set("state", value)

    @property
    def sender_state(self) -> Any:
        """The same for this sender in this conversation."""
        return self._states.get("sender_state")

    @sender_state.setter
    def sender_state(self, value: Any) -> None:
        self._states.set("sender_state", value)

    def change(self, field: str, value: Any) -> None:
        """Sets a field by its name on the wire, even one that is newer than this SDK."""
        self._fields.set(field, value)

    def stop(self) -> None:
        """The changes hold, and neither a later handler nor the default runs."""
        self._decision = "stop"

    def note(self, text: str) -> None:
        """A line for the trace."""
        self._note = text

    def _reply(self, unchanged: str) -> dict[str, Any]:
        changes = self._fields.changes()
        reply: dict[str, Any] = {
            "decision": self._decision or ("success" if changes else unchanged)
        }
        if changes:
            reply["set"] = changes
        if self._note is not None:
            reply["note"] = self._note
        return reply | self._states.changes()


class _Field:
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name.removesuffix("_")  # as in `continue_`


class Readable(_Field, Generic[T]):
    def __get__(self, call: Call, owner: type) -> T:
        return cast(T, self if call is None else call._params.get(self._name))

    def __set__(self, call: Call, value: Never) -> None:
        raise AttributeError(f"{self._name} is read-only in {call.event}")


class Writable(_Field, Generic[T]):
    def __get__(self, call: Call, owner: type) -> T:
        return cast(T, self if call is None else call._fields.get(self._name))

    def __set__(self, call: Call, value: T) -> None:
        call.change(self._name, value)
