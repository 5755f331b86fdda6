"""What a fake host remembers, and the methods that it answers from that."""

from __future__ import annotations

import hashlib
from typing import Any

from .. import wire
from .shapes import Values

NOW = 1_700_000_000.0


def _stamp(value: Any) -> str:
    return "" if value is None else hashlib.sha256(wire.encode(value)).hexdigest()


def _page(rows: list[Values], params: Values, *filters: str) -> list[Values]:
    wanted = {key: params[key] for key in filters if key in params}
    rows = [row for row in rows if all(row.get(key) == wanted[key] for key in wanted)]
    if "after" in params:
        rows = [row for row in rows if row["cursor"] > params["after"]]
        rows.sort(key=lambda row: row["cursor"])
    return rows[params.get("offset", 0) :][: params.get("limit", 50)]


class Memory:
    """A test may read these attributes, and fill them beforehand."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._state_version: int | None = None
        self._tokens: set[str] = set()
        self.chats: dict[str, str] = {}
        """Each conversation's `chat_type`, by its stream id."""
        self.states: dict[tuple[str, str], Any] = {}
        """By stream id and sender id. A conversation's own state has an empty sender id."""
        self.saved: Values = {}
        """The values of `save`, by key."""
        self.jobs: dict[str, Values] = {}
        """The params of `schedule`, by key."""
        self.sent: list[Values] = []
        """The params of each `send` that `once` has not held back."""

    def _answer_send(self, params: Values) -> Values:
        if params.get("once") in self._tokens:
            return {"duplicate": True}
        if params.get("once"):
            self._tokens.add(params["once"])
        self.sent.append(params)
        return {}

    def _answer_schedule(self, params: Values) -> Values:
        self.jobs.pop(params["key"], None)
        if "at" not in params and "cron" not in params:
            return {"due": None}
        self.jobs[params["key"]] = params
        return {"due": params.get("at", NOW)}

    def _answer_jobs(self, params: Values) -> list[Values]:
        blank: Values = dict.fromkeys(["stream_id", "sender_id", "cron", "data"]) | {"tries": 0}
        rows = [
            blank | job | {"due": job.get("at", NOW), "cursor": key}
            for key, job in self.jobs.items()
        ]
        rows.sort(key=lambda row: row["due"])
        return _page(rows, params, "name", "key", "stream_id", "sender_id")

    def _answer_load(self, params: Values) -> Any:
        value = self.saved.get(params["key"])
        return {"value": value, "stamp": _stamp(value)} if params.get("stamped") else value

    def _answer_save(self, params: Values) -> Values:
        key = params["key"]
        stored = params.get("if_stamp") in (None, _stamp(self.saved.get(key)))
        if stored and "value" in params:
            self.saved[key] = params["value"]
        elif stored:
            self.saved.pop(key, None)
        held: Values = self._answer_load({"key": key, "stamped": True})
        return {"stored": stored} | held if "if_stamp" in params else {}

    def _answer_state(self, params: Values) -> list[Values]:
        own = {"plugin": self._name, "version": self._state_version, "time": NOW}
        rows = [
            own | {"stream_id": chat, "sender_id": who, "state": state, "cursor": f"{chat} {who}"}
            for (chat, who), state in self.states.items()
            if state is not None
        ]
        return _page(rows, params, "plugin", "stream_id", "sender_id")

    def _answer_conversations(self, params: Values) -> Values:
        rows = [
            {"stream_id": stream_id, "chat_type": chat_type, "enabled": True, "time": NOW}
            for stream_id, chat_type in self.chats.items()
            if params.get("search", "") in stream_id
        ]
        return {"total": len(rows), "items": _page(rows, params)}
