"""What a plugin declares, and its life from the handshake to the end."""

from __future__ import annotations

import asyncio
import inspect
import io
import os
import sys
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from typing import Any, NoReturn, TypeVar, Unpack, cast, overload

from . import events, pages, records
from .call import Call
from .control import Host, HostError, SyncHost
from .imports import Imports
from .option import Option, chat_values
from .reply import Replier
from .routes import CRON_MARK, Handler, Refusal, Routes, run
from .session import Session
from .tool import Tool

PROTOCOL = 1
ASYNC_IN_FLIGHT = 64

T = TypeVar("T")
C = TypeVar("C", bound=Call)
F = TypeVar("F", bound=Callable[..., Any])
Reply = str | records.OutgoingAttachment | Sequence[str | records.OutgoingAttachment] | None
R = TypeVar("R", bound=Callable[..., Reply | Awaitable[Reply]])
Hook = Callable[[], Awaitable[None] | None]
Watcher = Callable[[str, dict[str, Any]], Awaitable[None] | None]
Job = Callable[[], Coroutine[Any, Any, None]]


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
        self._routes = Routes(cancel_job=self.schedule)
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
            self._routes.subscriptions.append(({"event": name, **wishes}, kind, handler))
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
            self._routes.tools[tool.declaration["name"]] = tool
            return function

        return offer(function) if function else offer

    def clear_tools(self) -> None:
        self._routes.tools.clear()

    def announce_tools(self) -> asyncio.Future[Any]:
        """Tells the host of changes made after the start."""
        return self.host.declare(name=self.name, tools=self._routes.declarations()["tools"])

    @overload
    def command(self, function: R, /) -> R: ...

    @overload
    def command(
        self, /, *, name: str = ..., **declaration: Unpack[records.CommandExtras]
    ) -> Callable[[R], R]: ...

    @overload
    def command(
        self, name: str, /, **declaration: Unpack[records.CommandExtras]
    ) -> Callable[[R], R]: ...

    def command(self, given: Callable[..., Any] | str | None = None, /, **declaration: Any) -> Any:
        """Makes a function a command of its name, with its docstring's first line as the help.
        It may take an `events.CallCommand`. What it returns is the reply."""
        if isinstance(given, str):
            return self.command(name=given, **declaration)

        def declare(function: R) -> R:
            summary = (inspect.getdoc(function) or "").partition("\n")[0]
            whole = {"name": function.__name__, "help": summary} | declaration
            if whole["name"] in self._routes.commands:
                raise ValueError(f"two commands are named {whole['name']}")
            self._routes.commands[whole["name"]] = Replier(function, whole)
            return function

        return declare(given) if given else declare

    def on_timer(self, function: R) -> R:
        """Handles each job of `schedule` when it is due. It may take an `events.OnTimer`. What it
        returns is the reply."""
        self.on(events.OnTimer)(Replier(function, {}))
        return function

    def cron(
        self,
        when: str,
        stream_id: str | None = None,
        chat_type: records.ChatType | None = None,
        *,
        key: str = "",
    ) -> Callable[[R], R]:
        """Sets a job at each start, and handles it as `on_timer` would. `when` has cron's five
        fields, and `stream_id` gets the reply. `key` is by default the function's name."""
        if not isinstance(when, str):
            raise TypeError('cron needs its times, as in @plugin.cron("0 9 * * *")')

        def declare(function: R) -> R:
            name = key or function.__name__
            if name in self._routes.crons:
                raise ValueError(f"two cron jobs have the key {name}; give one another `key`")
            job = {"cron": when, "stream_id": stream_id, "chat_type": chat_type, "data": CRON_MARK}
            self._routes.crons[name] = Replier(function, job)
            return function

        return declare

    def adapter(
        self, platform: str
    ) -> Callable[[Handler[events.Deliver]], Handler[events.Deliver]]:
        """Makes this the platform's adapter. Returning means `sent`, unless `status` was set."""

        def adapt(deliver: Handler[events.Deliver]) -> Handler[events.Deliver]:
            self._manifest["platform"] = platform
            self._routes.deliver = deliver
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
        own, chats = self.setup.get("config", {}), chat_values.get()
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

    async def each_state(
        self, stream_id: str | None = None, sender_id: str | None = None
    ) -> AsyncIterator[pages.Row]:
        """This plugin's rows of the method `state`, under its present `state_version`. A
        conversation's own state has an empty `sender_id`."""
        whose = {"plugin": self.name, "stream_id": stream_id, "sender_id": sender_id}
        async for row in pages.by_cursor(self.host, "state", "cursor", "", **whose):
            is_current = row["version"] == self._manifest.get("state_version")
            if is_current and sender_id in (None, row["sender_id"]):
                yield row

    def each_message(self, stream_id: str, after: int = 0) -> AsyncIterator[pages.Row]:
        """The rows of the method `messages` with a `seq` above `after`, oldest first."""
        return pages.by_cursor(self.host, "messages", "seq", after, stream_id=stream_id)

    async def each_conversation(
        self, chat_type: records.ChatType | None = None
    ) -> AsyncIterator[pages.Row]:
        """The items of the method `conversations`, without the chats that are switched off."""
        for row in await pages.conversations(self.host):
            if chat_type in (None, row["chat_type"]) and row.get("enabled", True):
                yield row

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
            await self._stop()

    # Answering

    def _pace(self) -> dict[str, Any]:
        waits = self._routes.has_async()
        pace = {"batch": not waits, "max_in_flight": ASYNC_IN_FLIGHT if waits else 1}
        return {key: self._manifest.get(key, usual) for key, usual in pace.items()}

    def _greet(self) -> dict[str, Any]:
        identity = {"name": self.name, "protocol": PROTOCOL}
        return identity | self._manifest | self._pace() | self._routes.declarations()

    async def _start(self, setup: records.Init) -> dict[str, Any]:
        self.setup = setup
        for option in self._options:
            option.value = self.config.get(option.name, option.value)
        for start in self._starts:
            await run(start)
        for key, cron in self._routes.crons.items():
            try:
                await self.schedule(key, **cron.declaration)
            except HostError as error:
                raise Refusal(f"the job {key} cannot be set: {error}") from None
        if self._session:  # A fake host has none.
            if self._watchers:
                self._session.watch(self._publish)
            for job in self._jobs:
                self._session.spawn(job())
        return {"decision": "pass"} | self._pace() | self._routes.declarations()

    async def _publish(self, event: str, params: dict[str, Any]) -> None:
        for watcher in self._watchers:
            try:
                await run(watcher, event, params)
            except Exception:
                traceback.print_exc()

    async def _stop(self) -> None:
        for stop in self._stops:
            await run(stop)

    async def _dispatch(self, frame: dict[str, Any]) -> dict[str, Any]:
        if frame.get("event") == "hello":
            return self._greet()
        if frame.get("event") == "init":
            return await self._start(frame.get("params", {}))
        return await self._routes.answer(frame)

    async def _answer(self, frame: dict[str, Any]) -> dict[str, Any]:
        token = chat_values.set(frame.get("config"))
        try:
            return await self._dispatch(frame)
        except Refusal as refusal:
            return {"error": str(refusal)}
        except Exception as error:
            traceback.print_exc()
            return {"error": f"{type(error).__name__}: {error}"}
        finally:
            chat_values.reset(token)
            if self._imports and frame.get("event") != "hello":
                await self._imports.tell(self.host, self.name)
