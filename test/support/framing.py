"""nng's framing on a Unix socket, written from docs/protocol.md."""

import struct

REQ, REP, PUB, SUB = 0x30, 0x31, 0x20, 0x21
GREETING_SIZE = 8
HEADER = struct.Struct(">BQ")


def greeting(role):
    return b"\0SP\0" + struct.pack(">HH", role, 0)


def header(size):
    return HEADER.pack(1, size)


def framed(body):
    return header(len(body)) + body


def read_frame(incoming):
    """The next body, or None if the other end hangs up before it is whole."""
    start = incoming.read(HEADER.size)
    if len(start) < HEADER.size:
        return None
    _, size = HEADER.unpack(start)
    body = incoming.read(size)
    return body if len(body) == size else None
