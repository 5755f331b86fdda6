"""What a plugin declares, and which of its functions answers each call."""

from __future__ import annotations

import asyncio
import inspect
import io
import os
import sys
import traceback
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextvars import ContextVar
from typing import Any, Generic, NoReturn, TypeVar, Unpack, cast, overload

from . import events, records
from .call import Call
from .control import Host, HostError, SyncHost
from .imports import Imports
from .reply import Replier
from .session import Session
from .tool import Tool

PROTOCOL = 1
ASYNC_IN_FLIGHT = 64
CRON_MARK = "ndfc.cron"  # the data of a job that `cron` has set

T = TypeVar("T")
C = TypeVar("C", bound=Call)
F = TypeVar("F", bound=Callable[..., Any])
Reply = str | records.OutgoingAttachment | Sequence[str | records.OutgoingAttachment] | None
R = TypeVar("R", bound=Callable[..., Reply | Awaitable[Reply]])
Handler = Callable[[C], Awaitable[None] | None]
Hook = Callable[[], Awaitable[None] | None]
Watcher = Callable[[str, dict[str, Any]], Awaitable[None] | None]
Job = Callable[[], Coroutine[Any, Any, None]]


class Refusal(Exception):
    """Fails a call, or the start, with this text and no traceback."""


# What a `[chat.PATTERN]` sets for the call in hand. Each call has a task, and so a context.
_chat_values: ContextVar[dict[str, Any] | None] = ContextVar("chat_values", default=None)


class Option(Generic[T]):
    """A setting. `value` is the default until the plugin starts. In a handler it is what holds in
    that call's chat."""

    def __init__(self, name: str, value: T) -> None:
        self.name = name
        self._value = value

    @property
    def value(self) -> T:
        return cast(T, (_chat_values.get() or {}).get(self.name, self._value))

    @value.setter
    def value(self, value: T) -> None:
        self._value = value


async def _run(function: Callable[..., Any], *arguments: Any) -> Any:
    result = function(*arguments)
    return await result if inspect.isawaitable(result) else result


class Plugin:
    """Sync and async functions both run on one asyncio loop, so a sync one holds up the rest.

    With only sync handlers, calls come in batches. With any async one, each call comes alone and
    64 may be open. Give `batch` and `max_in_flight` to choose otherwise.
    """

    def __init__(self, name: str, **manifest: Unpack[records.ManifestExtras]) -> None:
        self.name = name
        self.host = Host()
        self.host_sync = SyncHost()
        self.setup = cast(records.Init, {})  # the params of `init`
        self._manifest: dict[str, Any] = {"options": [], **manifest}
        self._options: list[Option[Any]] = []
        self._subscriptions: list[tuple[dict[str, Any], type[Call], Handler[Any]]] = []
        self._tools: dict[str, Tool] = {}
        self._commands: dict[str, Replier] = {}
        self._crons: dict[str, Replier] = {}
        self._deliver: Handler[events.Deliver] | None = None
        self._starts: list[Hook] = []
        self._stops: list[Hook] = []
        self._jobs: list[Job] = []
        self._watchers: list[Watcher] = []
        self._session: Session | None = None
        self._imports = Imports() if os.environ.get("NDFC_WATCH") else None

    # Describing the plugin. `on`, `tool`, `command` and `cron` also work in a start function.

    @overload
    def on(
        self, event: type[C], **wishes: Unpack[records.SubscriptionExtras]
    ) -> Callable[[Handler[C]], Handler[C]]: ...

    @overload
    def on(self, event: str, **wishes: Unpack[records.SubscriptionExtras]) -> Callable[[F], F]: ...

    def on(self, event: type[Call] | str, **wishes: Any) -> Callable[[Any], Any]:
        """Subscribes to a class from `ndfc.events`, or to an event's name."""
        name = event if isinstance(event, str) else event.event
        kind = events.BY_NAME.get(name.rpartition(":")[2], Call)

        def subscribe(handler: Handler[Any]) -> Handler[Any]:
            self._subscriptions.append(({"event": name, **wishes}, kind, handler))
            return handler

        return subscribe

    @overload
    def tool(self, function: F, /) -> F: ...

    @overload
    def tool(
        self, /, *, name: str = ..., **declaration: Unpack[records.ToolExtras]
    ) -> Callable[[F], F]: ...

    def tool(self, function: Callable[..., Any] | None = None, /, **declaration: Any) -> Any:
        """Offers a function to the model. A parameter of type `events.CallTool` gets the call."""

        def offer(function: F) -> F:
            tool = Tool(function, declaration)
            self._tools[tool.declaration["name"]] = tool
            return function

        return offer(function) if function else offer

    def clear_tools(self) -> None:
        self._tools.clear()

    def announce_tools(self) -> asyncio.Future[Any]:
        """Tells the host of changes made after the start."""
        return self.host.declare(name=self.name, tools=self._routes()["tools"])

    @overload
    def command(self, function: R, /) -> R: ...

    @overload
    def command(
        self, /, *, name: str = ..., **declaration: Unpack[records.CommandExtras]
    ) -> Callable[[R], R]: ...

    def command(self, function: Callable[..., Any] | None = None, /, **declaration: Any) -> Any:
        """Makes a function a command of its name, with its docstring's first line as the help.
        It may take an `events.CallCommand`. What it returns is the reply."""

        def declare(function: R) -> R:
            summary = (inspect.getdoc(function) or "").partition("\n")[0]
            whole = {"name": function.__name__, "help": summary} | declaration
            self._commands[whole["name"]] = Replier(function, whole)
            return function

        return declare(function) if function else declare

    def on_timer(self, function: R) -> R:
        """Handles each job of `schedule` when it is due. It may take an `events.OnTimer`. What it
        returns is the reply."""
        self.on(events.OnTimer)(Replier(function, {}))
        return function

    def cron(
        self, when: str, stream_id: str | None = None, chat_type: records.ChatType | None = None
    ) -> Callable[[R], R]:
        """Sets a job of the function's name at each start, and handles it as `on_timer` would.
        `when` has cron's five fields, and `stream_id` gets the reply."""

        def declare(function: R) -> R:
            job = {"cron": when, "stream_id": stream_id, "chat_type": chat_type, "data": CRON_MARK}
            self._crons[function.__name__] = Replier(function, job)
            return function

        return declare

    def adapter(
        self, platform: str
    ) -> Callable[[Handler[events.Deliver]], Handler[events.Deliver]]:
        """Makes this the platform's adapter. Returning means `sent`, unless `status` was set."""

        def adapt(deliver: Handler[events.Deliver]) -> Handler[events.Deliver]:
            self._manifest["platform"] = platform
            self._deliver = deliver
            return deliver

        return adapt

    def option(
        self, name: str, default: T, help: str = "", **limits: Unpack[records.OptionLimits]
    ) -> Option[T]:
        """A setting of the type of its default."""
        kind = type(default).__name__ if isinstance(default, int | float | list) else "text"
        declaration = {"name": name, "type": kind, "default": default, "help": help, **limits}
        self._manifest["options"].append(declaration)
        self._options.append(Option(name, default))
        return self._options[-1]

    def on_start(self, start: Hook) -> Hook:
        """Runs once the settings are known. Raise Refusal to say why you cannot start."""
        self._starts.append(start)
        return start

    def on_stop(self, stop: Hook) -> Hook:
        self._stops.append(stop)
        return stop

    def background(self, job: Job) -> Job:
        """Runs from the start until the end. If it raises, the host restarts the plugin."""
        self._jobs.append(job)
        return job

    def watch(self, watcher: Watcher) -> Watcher:
        """Follows published events, which are dropped if you fall behind."""
        self._watchers.append(watcher)
        return watcher

    # The running plugin

    @property
    def config(self) -> dict[str, Any]:
        """The settings. In a handler they are those that hold in that call's chat."""
        own, chats = self.setup.get("config", {}), _chat_values.get()
        return own | chats if chats else own

    def secret(self, name: str) -> str:
        """The value of the variable that the setting NAME_env names, or an empty text."""
        return str(self.setup.get("secrets", {}).get(name, ""))

    def phrase(self, key: str) -> str:
        """In the bot's language, else in English, else empty."""
        phrases = self.setup.get("phrases", {})
        own = phrases.get(self.setup.get("bot", {}).get("language", "en"), {})
        return str(own.get(key, phrases.get("en", {}).get(key, "")))

    def schedule(self, key: str, **job: Unpack[records.JobExtras]) -> asyncio.Future[Any]:
        """Sets a job for `on_timer`, also from a start function. With neither `at` nor `cron`, it
        cancels the job."""
        return self.host.schedule(name=self.name, key=key, **job)

    def run(self) -> NoReturn:
        """Serves until the host lets go, then exits. Started by hand, it attaches to the host."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True)
        try:
            sys.exit(asyncio.run(self.serve()))
        except ConnectionError as error:
            sys.exit(str(error))

    async def serve(self) -> int:
        """The same on a loop of your own. Returns the exit status."""
        self._session = Session(self._answer)
        await self._session.find_host(self.host)
        try:
            return await self._session.serve()
        finally:
            for stop in self._stops:
                await _run(stop)

    # Answering

    def _routes(self) -> dict[str, Any]:
        return {
            "subscribe": [declaration for declaration, _, _ in self._subscriptions],
            "tools": [tool.declaration for tool in self._tools.values()],
            "commands": [command.declaration for command in self._commands.values()],
        }

    def _pace(self) -> dict[str, Any]:
        handlers = [handler for _, _, handler in self._subscriptions]
        named = [*self._tools.values(), *self._commands.values(), *self._crons.values()]
        functions = [getattr(each, "function", each) for each in [*handlers, *named, self._deliver]]
        waits = any(map(inspect.iscoroutinefunction, functions))
        pace = {"batch": not waits, "max_in_flight": ASYNC_IN_FLIGHT if waits else 1}
        return {key: self._manifest.get(key, usual) for key, usual in pace.items()}

    def _greet(self) -> dict[str, Any]:
        identity = {"name": self.name, "protocol": PROTOCOL}
        return identity | self._manifest | self._pace() | self._routes()

    async def _start(self, setup: records.Init) -> dict[str, Any]:
        assert self._session
        self.setup = setup
        for option in self._options:
            option.value = self.config.get(option.name, option.value)
        for start in self._starts:
            await _run(start)
        for key, cron in self._crons.items():
            try:
                await self.schedule(key, **cron.declaration)
            except HostError as error:
                raise Refusal(f"the job {key} cannot be set: {error}") from None
        if self._watchers:
            self._session.watch(self._publish)
        for job in self._jobs:
            self._session.spawn(job())
        return {"decision": "pass"} | self._pace() | self._routes()

    async def _publish(self, event: str, params: dict[str, Any]) -> None:
        for watcher in self._watchers:
            try:
                await _run(watcher, event, params)
            except Exception:
                traceback.print_exc()

    def _timer_handler(self) -> Handler[events.OnTimer]:
        for _, kind, handler in self._subscriptions:
            if kind is events.OnTimer:
                return handler
        raise Refusal("there is no handler for on_timer")

    async def _run_cron(self, call: events.OnTimer) -> None:
        if call.key in self._crons:
            await self._crons[call.key](call)
        else:
            await self.schedule(call.key)  # An earlier version of the plugin has set it.

    async def _dispatch(self, frame: dict[str, Any]) -> dict[str, Any]:
        event, params = frame.get("event"), frame.get("params", {})
        handler: Handler[Any]
        kind: type[Call]
        unchanged = "pass"
        if event == "on_timer" and params.get("data") == CRON_MARK:
            kind, handler = events.OnTimer, self._run_cron
        elif "subscription" in frame:
            _, kind, handler = self._subscriptions[frame["subscription"]]
        elif event == "deliver" and self._deliver:
            kind, handler, unchanged = events.Deliver, self._deliver, "success"
        elif event == "call_tool":
            if params.get("name") not in self._tools:
                raise Refusal(f"there is no tool {params.get('name')}")
            kind, handler = events.CallTool, self._tools[params["name"]]
        elif event == "call_command":
            if params.get("name") not in self._commands:
                raise Refusal(f"there is no command {params.get('name')}")
            kind, handler = events.CallCommand, self._commands[params["name"]]
        elif event == "on_timer":
            kind, handler = events.OnTimer, self._timer_handler()
        elif event == "hello":
            return self._greet()
        else:
            return await self._start(params) if event == "init" else {"decision": "pass"}
        call: Call = kind(frame)
        if await _run(handler, call) is not None:
            raise Refusal("a handler returns nothing: it sets the fields of its call")
        return call._reply(unchanged)

    async def _answer(self, frame: dict[str, Any]) -> dict[str, Any]:
        token = _chat_values.set(frame.get("config"))
        try:
            return await self._dispatch(frame)
        except Refusal as refusal:
            return {"error": str(refusal)}
        except Exception as error:
            traceback.print_exc()
            return {"error": f"{type(error).__name__}: {error}"}
        finally:
            _chat_values.reset(token)
            if self._imports and frame.get("event") != "hello":
                await self._imports.tell(self.host, self.name)
