"""A setting, whose value may differ by chat."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")

# What a `[chat.PATTERN]` sets for the call in hand. Each call has a task, and so a context.
chat_values: ContextVar[dict[str, Any] | None] = ContextVar("chat_values", default=None)


class Option(Generic[T]):
    """A setting. `value` is the default until the plugin starts. In a handler it is what holds in
    that call's chat."""

    def __init__(self, name: str, value: T) -> None:
        self.name = name
        self._value = value

    @property
    def value(self) -> T:
        return cast(T, (chat_values.get() or {}).get(self.name, self._value))

    @value.setter
    def value(self, value: T) -> None:
        self._value = value
