"""The bytes on a socket: nng's framing around one msgpack value."""

from __future__ import annotations

import asyncio
import os
import socket
import struct
from enum import IntEnum
from typing import Any

import msgpack  # type: ignore[import-untyped,unused-ignore]

MAX_FRAME = 32 * 1024 * 1024
MAX_DEPTH = 32
ID_SIZE = 4
HEADER = struct.Struct(">BQ")
LONGEST_PATH = 107
LARGEST = 10**308


class Role(IntEnum):
    REQ = 0x30
    REP = 0x31
    SUB = 0x21


def _checked(value: object, depth: int = 0) -> object:
    """A copy that holds only what the protocol can say."""
    if isinstance(value, msgpack.ExtType | msgpack.Timestamp):
        raise ValueError("msgpack's extension types are not part of the protocol")
    if isinstance(value, str):
        return _well_formed(value)
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        return float(max(-LARGEST, min(value, LARGEST)))
    if not isinstance(value, dict | list | tuple):
        return value
    if depth >= MAX_DEPTH:
        raise ValueError(f"the value is nested over {MAX_DEPTH} deep")
    if not isinstance(value, dict):
        return [_checked(item, depth + 1) for item in value]
    for key in value:
        if not isinstance(key, str):
            raise ValueError(f"the map key {key!r} is not text")
    return {_well_formed(key): _checked(item, depth + 1) for key, item in value.items()}


def _well_formed(text: str) -> str:
    """Half of a surrogate pair, as json.loads may leave it, is not UTF-8."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def encode(value: object) -> bytes:
    """Raises ValueError for what the host would refuse."""
    try:
        data: bytes = msgpack.packb(_checked(value))
    except TypeError as error:
        raise ValueError(str(error)) from None
    if len(data) > MAX_FRAME:
        raise ValueError(f"a frame of {len(data)} bytes is over the limit of 32 MiB")
    return data


def decode(data: bytes) -> Any:
    """Raises ValueError for anything but exactly one value of the protocol."""
    return _checked(msgpack.unpackb(data))


def greeting(role: int) -> bytes:
    return b"\0SP\0" + struct.pack(">HH", role, 0)


def frame(body: bytes) -> bytes:
    return HEADER.pack(1, len(body)) + body


def body_size(header: bytes) -> int:
    kind, size = HEADER.unpack(header)
    if kind != 1 or size > MAX_FRAME + ID_SIZE:
        raise ConnectionError("the peer does not speak the protocol")
    return int(size)


def _connect(link: socket.socket, path: str) -> None:
    if len(os.fsencode(path)) <= LONGEST_PATH:
        link.connect(path)
        return
    folder = os.open(os.path.dirname(path), os.O_PATH)
    try:
        link.connect(f"/proc/self/fd/{folder}/{os.path.basename(path)}")
    finally:
        os.close(folder)


def dial(path: str, role: Role) -> socket.socket:
    """A blocking socket on which greetings have been exchanged."""
    link = socket.socket(socket.AF_UNIX)
    try:
        _connect(link, path)
        link.sendall(greeting(role))
        peer = greeting(role ^ 1)
        if link.recv(len(peer), socket.MSG_WAITALL) != peer:
            raise ConnectionError("it is not the socket expected")
    except OSError as error:
        link.close()
        raise ConnectionError(f"cannot connect to {path}: {error.strerror or error}") from None
    return link


async def receive(reader: asyncio.StreamReader) -> bytes | None:
    """The next message, or None once the peer has gone."""
    try:
        return await reader.readexactly(body_size(await reader.readexactly(HEADER.size)))
    except (asyncio.IncompleteReadError, ConnectionError):
        return None
