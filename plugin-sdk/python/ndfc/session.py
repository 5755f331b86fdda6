"""A plugin's process: find the host, answer its frames, and end when it lets go."""

from __future__ import annotations

import asyncio
import contextlib
import os
import signal
import stat
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from . import wire
from .control import Host, HostError

GRACE_SECONDS = 2.0  # for a handler that blocks, once the host has let go

Answer = Callable[[dict[str, Any]], Awaitable[dict[str, Any]]]
Published = Callable[[str, dict[str, Any]], Awaitable[None]]


def _sendable(reply: object) -> object:
    try:
        wire.encode([reply])
    except ValueError as error:
        return {"error": f"the reply cannot be sent: {error}"}
    return reply


def _encode_replies(replies: object) -> bytes:
    """One reply that cannot be sent does not fail the others of its frame."""
    with contextlib.suppress(ValueError):
        return wire.encode(replies)
    if not isinstance(replies, list):
        return wire.encode(_sendable(replies))
    with contextlib.suppress(ValueError):
        return wire.encode([_sendable(reply) for reply in replies])
    error = {"error": "the replies of this frame are over 32 MiB", "code": "alone"}
    return wire.encode([error] * len(replies))


class Session:
    def __init__(self, answer: Answer) -> None:
        self._answer = answer
        self._loop = asyncio.get_running_loop()
        self._ended: asyncio.Future[int] = self._loop.create_future()
        self._tasks: set[asyncio.Task[None]] = set()
        self._socket_path = os.environ.get("NDFC_SOCKET", "")
        self._events_path = os.environ.get("NDFC_EVENTS", "")

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """If it raises, the process ends, and the host starts another."""
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            traceback.print_exception(error)
            self._end(1)

    def _end(self, status: int = 0) -> None:
        if not self._ended.done():
            self._ended.set_result(status)

    def _hold_lifeline(self) -> None:
        """Waits for stdin to close, on its own thread, so that a hung handler cannot delay it."""
        with contextlib.suppress(OSError):
            while os.read(0, 4096):
                pass
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._end)
        time.sleep(GRACE_SECONDS)
        os._exit(1)

    async def find_host(self, host: Host) -> None:
        if self._socket_path:
            mode = os.fstat(0).st_mode
            if stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode):
                threading.Thread(target=self._hold_lifeline, daemon=True).start()
            return
        try:
            paths = await host.attach()
        except HostError as error:
            raise ConnectionError(
                f"cannot attach to a host: {error}\n"
                "Start ndfc-host, or set NDFC_STATE_DIR to the state folder of one that runs."
            ) from None
        self._socket_path, self._events_path = paths["socket"], paths["events"]

    def watch(self, published: Published) -> None:
        link = wire.dial(self._events_path, wire.Role.SUB)

        async def follow() -> None:
            reader, writer = await asyncio.open_unix_connection(sock=link)
            with contextlib.closing(writer):
                while message := await wire.receive(reader):
                    event, _, params = message.partition(b"\0")
                    await published(event.decode(), wire.decode(params))

        self.spawn(follow())

    async def _answer_frame(self, data: bytes) -> object:
        try:
            frame = wire.decode(data)
        except ValueError as error:
            return {"error": f"unreadable call: {error}"}
        # Even a single call gets a task, or it would overtake a batch that came before it.
        listed = isinstance(frame, list)
        replies = await asyncio.gather(*map(self._answer, frame if listed else [frame]))
        return replies if listed else replies[0]

    async def _reply(self, message: bytes, writer: asyncio.StreamWriter) -> None:
        replies = await self._answer_frame(message[wire.ID_SIZE :])
        if not writer.is_closing():
            writer.write(wire.frame(message[: wire.ID_SIZE] + _encode_replies(replies)))

    async def _listen(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        while message := await wire.receive(reader):
            self.spawn(self._reply(message, writer))
        self._end()

    async def serve(self) -> int:
        for number in (signal.SIGINT, signal.SIGTERM):
            # The exit status lets a host that started the plugin tell a kill from a crash.
            status = 128 + number if os.environ.get("NDFC_SOCKET") else 0
            self._loop.add_signal_handler(number, self._end, status)
        link = wire.dial(self._socket_path, wire.Role.REP)
        reader, writer = await asyncio.open_unix_connection(sock=link)
        self.spawn(self._listen(reader, writer))
        status = await self._ended
        # The link closes first, so that the host gives open calls to the next process.
        writer.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        return status
