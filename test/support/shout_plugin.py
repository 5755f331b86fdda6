"""The plugin of the transcript in docs/protocol.md: it puts replies in capitals.

It uses no SDK and no nng, and only what that page calls required: one socket, one call at a time,
and `pass` for every event that it does not know.
"""

import os
import socket

import msgpack
from framing import GREETING_SIZE, REP, REQ, framed, greeting, read_frame

REQUEST_ID_SIZE = 4
MANIFEST = {"name": "shout", "protocol": 1, "subscribe": [{"event": "review_reply", "weight": 100}]}


def answer(call):
    match call:
        case {"event": "hello"}:
            return MANIFEST
        case {"event": "review_reply", "params": {"text": text}}:
            return {"decision": "success", "set": {"text": text.upper()}}
        case _:
            return {"decision": "pass"}


def serve(path):
    with socket.socket(socket.AF_UNIX) as host, host.makefile("rb") as incoming:
        host.connect(path)
        host.sendall(greeting(REP))
        assert incoming.read(GREETING_SIZE) == greeting(REQ)
        while request := read_frame(incoming):
            request_id, call = request[:REQUEST_ID_SIZE], request[REQUEST_ID_SIZE:]
            host.sendall(framed(request_id + msgpack.packb(answer(msgpack.unpackb(call)))))


if __name__ == "__main__":
    serve(os.environ["NDFC_SOCKET"])
