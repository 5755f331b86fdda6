"""A plugin that gives each event a fixed reply.

A reply of None is never sent. One to `deliver` makes it the adapter of the platform `scripted`.
"""

import json
import os
import shlex
import socket
import sys

import msgpack
from framing import GREETING_SIZE, REP, framed, greeting, read_frame


def scripted(**replies):
    """The SPEC that runs it."""
    return shlex.join([sys.executable, __file__, json.dumps(replies)])


def serve(replies):
    manifest = {
        "name": "scripted",
        "protocol": 1,
        "subscribe": [{"event": event, "weight": 10} for event in replies if event != "deliver"],
        "platform": "scripted" if "deliver" in replies else None,
    }
    link = socket.socket(socket.AF_UNIX)
    link.connect(os.environ["NDFC_SOCKET"])
    link.sendall(greeting(REP))
    incoming = link.makefile("rb")
    incoming.read(GREETING_SIZE)
    while frame := read_frame(incoming):
        event = msgpack.unpackb(frame[4:])["event"].split(":")[-1]
        reply = manifest if event == "hello" else replies.get(event, {"decision": "pass"})
        if reply is not None:
            link.sendall(framed(frame[:4] + msgpack.packb(reply)))


if __name__ == "__main__":
    serve(json.loads(sys.argv[1]))
