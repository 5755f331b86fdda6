"""Which of a plugin's functions answers each call."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Self, TypeVar

from . import events
from .call import Call
from .reply import Replier
from .tool import Tool

CRON_MARK = "ndfc.cron"  # the data of a job that `cron` has set

C = TypeVar("C", bound=Call)
Handler = Callable[[C], Awaitable[None] | None]


class Refusal(Exception):
    """Fails a call, or the start, with this text and no traceback."""


async def run(function: Callable[..., Any], *arguments: Any) -> Any:
    result = function(*arguments)
    return await result if inspect.isawaitable(result) else result


class Routes:
    def __init__(self, cancel_job: Callable[[str], Awaitable[Any]]) -> None:
        self._cancel_job = cancel_job
        self.subscriptions: list[tuple[dict[str, Any], type[Call], Handler[Any]]] = []
        self.tools: dict[str, Tool] = {}
        self.commands: dict[str, Replier] = {}
        self.crons: dict[str, Replier] = {}
        self.deliver: Handler[events.Deliver] | None = None

    def copy(self) -> Self:
        twin = copy.copy(self)
        for name in ("subscriptions", "tools", "commands", "crons"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    def declarations(self) -> dict[str, Any]:
        return {
            "subscribe": [declaration for declaration, _, _ in self.subscriptions],
            "tools": [tool.declaration for tool in self.tools.values()],
            "commands": [command.declaration for command in self.commands.values()],
        }

    def has_async(self) -> bool:
        handlers = [handler for _, _, handler in self.subscriptions]
        named = [*self.tools.values(), *self.commands.values(), *self.crons.values()]
        functions = [getattr(each, "function", each) for each in [*handlers, *named, self.deliver]]
        return any(map(inspect.iscoroutinefunction, functions))

    async def answer(self, frame: dict[str, Any]) -> dict[str, Any]:
        found = self._find(frame)
        if found is None:
            return {"decision": "pass"}
        kind, handler = found
        call = kind(frame)
        if await run(handler, call) is not None:
            raise Refusal("a handler returns nothing: it sets the fields of its call")
        is_delivery = frame.get("event") == "deliver" and "subscription" not in frame
        return call._reply("success" if is_delivery else "pass")

    def _find(self, frame: dict[str, Any]) -> tuple[type[Call], Handler[Any]] | None:
        event, params = frame.get("event"), frame.get("params", {})
        if event == "on_timer" and params.get("data") == CRON_MARK:
            return events.OnTimer, self._run_cron
        if "subscription" in frame:
            return self.subscriptions[int(frame["subscription"])][1:]
        if event == "deliver" and self.deliver:
            return events.Deliver, self.deliver
        if event == "call_tool":
            return events.CallTool, _named(self.tools, "tool", params.get("name"))
        if event == "call_command":
            return events.CallCommand, _named(self.commands, "command", params.get("name"))
        if event == "on_timer":
            raise Refusal(f"there is no handler of on_timer for the job {params.get('key')}")
        return None

    async def _run_cron(self, call: events.OnTimer) -> None:
        if call.key in self.crons:
            await self.crons[call.key](call)
        else:
            await self._cancel_job(call.key)  # An earlier version of the plugin has set it.


def _named(handlers: Mapping[str, Handler[Any]], kind: str, name: str) -> Handler[Any]:
    if name not in handlers:
        raise Refusal(f"there is no {kind} {name}")
    return handlers[name]
