"""Asking the host: with a future from async code, and by blocking from any other."""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import os
import socket
import threading
from pathlib import Path
from typing import Any

from . import wire
from .methods import Methods

_HEAVY_SIZE = 1024 * 1024


class HostError(Exception):
    """The host refused a request, or could not be reached.

    `code` is "again" if the same request may succeed later, another of the protocol's codes, or
    None. Decide by it, and not by the text."""

    def __init__(self, *args: object, code: str | None = None) -> None:
        super().__init__(*args)
        self.code = code


def _connection_closed() -> HostError:
    return HostError("the connection to the host closed", code="again")


def control_path() -> str:
    if path := os.environ.get("NDFC_CONTROL"):
        return path
    states = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state")
    return str(Path(os.environ.get("NDFC_STATE_DIR") or states / "ndfc-host") / "control.sock")


def _dial() -> socket.socket:
    try:
        return wire.dial(control_path(), wire.Role.REQ)
    except ConnectionError as error:
        raise HostError(str(error), code="again") from None


def _request_id(number: int) -> bytes:
    return (number & 0x7FFFFFFF | 0x80000000).to_bytes(wire.ID_SIZE)


def _request(request_id: bytes, method: str, params: dict[str, Any]) -> bytes:
    given = {key: value for key, value in params.items() if value is not None}
    return wire.frame(request_id + wire.encode({"method": method, "params": given}))


def _outcome(message: bytes) -> Any:
    answer = wire.decode(message[wire.ID_SIZE :])
    if "ok" not in answer:
        raise HostError(answer.get("error"), code=answer.get("code"))
    return answer["ok"]


class Host(Methods["asyncio.Future[Any]"]):
    """Requests go out in the order made, whether or not their futures are awaited."""

    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._waiting: dict[bytes, asyncio.Future[Any]] = {}
        self._unsent: list[bytes] = []
        self._writer: asyncio.StreamWriter | None = None
        self._link: asyncio.Task[None] | None = None

    def ask(self, method: str, /, **params: Any) -> asyncio.Future[Any]:
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            advice = "ask from a start function or a handler, or through `host_sync`"
            raise RuntimeError(f"{method} needs the plugin's event loop: {advice}") from None
        request_id = _request_id(next(self._numbers))
        request = _request(request_id, method, params)
        if self._link is None:
            self._link = loop.create_task(self._converse(_dial()))
        if self._writer:
            self._writer.write(request)
        else:
            self._unsent.append(request)
        return self._waiting.setdefault(request_id, loop.create_future())

    async def _converse(self, link: socket.socket) -> None:
        reader, self._writer = await asyncio.open_unix_connection(sock=link)
        try:
            self._writer.write(b"".join(self._unsent))
            self._unsent.clear()
            while message := await wire.receive(reader):
                self._settle(message)
        finally:
            self._writer.close()
            self._writer = self._link = None
            while self._waiting:
                _, future = self._waiting.popitem()
                if not future.done():
                    future.set_exception(_connection_closed())

    def _settle(self, message: bytes) -> None:
        future = self._waiting.pop(message[: wire.ID_SIZE], None)
        if future is None or future.done():
            return
        try:
            future.set_result(_outcome(message))
        except (HostError, ValueError) as error:
            future.set_exception(error)


class SyncHost(Methods[Any]):
    """Each request blocks its caller. Every thread has a connection of its own."""

    def __init__(self) -> None:
        self._own = threading.local()
        self._heavy_post = threading.Lock()

    def ask(self, method: str, /, **params: Any) -> Any:
        request = _request(_request_id(1), method, params)
        # The host reads ahead on every connection, and would hold all threads' pictures at once.
        is_heavy = method == "post" and len(request) > _HEAVY_SIZE
        with self._heavy_post if is_heavy else contextlib.nullcontext():
            return self._exchange(request)

    def _exchange(self, request: bytes) -> Any:
        # The link is kept only after a whole exchange, so no late answer meets the next request.
        link = vars(self._own).pop("link", None) or _dial()
        try:
            link.sendall(request)
            message = self._read(link, wire.body_size(self._read(link, wire.HEADER.size)))
        except OSError:
            link.close()
            raise _connection_closed() from None
        self._own.link = link
        return _outcome(message)

    @staticmethod
    def _read(link: socket.socket, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            if not (more := link.recv(size - len(data))):
                raise ConnectionResetError
            data += more
        return bytes(data)
