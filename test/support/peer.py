"""The wire over plain sockets: a test's own end of it."""

import contextlib
import os
import queue
import socket
import threading
from pathlib import Path

import msgpack
from framing import GREETING_SIZE, REP, framed, greeting, read_frame

PATIENCE = 60


class Refused(Exception):
    """The host answered with an error."""


class Peer:
    """One dialled connection."""

    def __init__(self, path, role, timeout=PATIENCE):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(timeout)
        self.incoming = self.socket.makefile("rb")
        folder = os.open(Path(path).parent, os.O_PATH)
        try:
            self.socket.connect(f"/proc/self/fd/{folder}/{Path(path).name}")
            self.socket.sendall(greeting(role))
            self.incoming.read(GREETING_SIZE)
        except OSError:
            self.close()
            raise
        finally:
            os.close(folder)

    def write(self, body):
        self.socket.sendall(framed(body))

    def read(self):
        if (body := read_frame(self.incoming)) is None:
            raise ConnectionResetError("the host hung up")
        return body

    def exchange(self, frame):
        """Sends a request, as a value or as bytes, and gives the answer."""
        self.write(b"\x80\0\0\1" + (frame if isinstance(frame, bytes) else msgpack.packb(frame)))
        return msgpack.unpackb(self.read()[4:])

    def ask(self, method, /, **params):
        answer = self.exchange({"method": method, "params": params})
        if "error" in answer:
            raise Refused(answer["error"])
        return answer["ok"]

    def event(self):
        """The next published (name, params)."""
        name, _, params = self.read().partition(b"\0")
        return name.decode(), msgpack.unpackb(params)

    def close(self):
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        self.incoming.close()
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class Attached:
    """A plugin on a thread of the test. `handle(event, params)` gives a reply, or None to pass."""

    def __init__(self, manifest, handle):
        self.manifest = {"protocol": 1} | manifest
        self.handle = handle
        self._peer = None

    def connect(self, path):
        self.close()
        self._peer = Peer(path, REP, timeout=None)
        threading.Thread(target=self._serve, args=(self._peer,), daemon=True).start()

    def close(self):
        if self._peer:
            self._peer.close()
        self._peer = None

    def _answer(self, call):
        if isinstance(call, list):
            return [self._answer(each) for each in call]
        if call["event"] == "hello":
            return self.manifest
        return self.handle(call["event"], call["params"]) or {"decision": "pass"}

    def _serve(self, peer):
        with contextlib.suppress(OSError, ValueError):
            while True:
                body = peer.read()
                peer.write(body[:4] + msgpack.packb(self._answer(msgpack.unpackb(body[4:]))))


class Adapter(Attached):
    """`delivered` holds the params of every `deliver`. Set `respond` to a function of those params
    to give other fields than status `sent`."""

    def __init__(self, platform, **manifest):
        super().__init__({"name": f"{platform}-adapter", "platform": platform} | manifest, self._on)
        self.delivered = []
        self.respond = None
        self._unseen = queue.SimpleQueue()

    def _on(self, event, params):
        if event != "deliver":
            return None
        self.delivered.append(params)
        self._unseen.put(params)
        sent = {"status": "sent", "message_id": f"sent-{len(self.delivered)}"}
        return {"decision": "success", "set": (self.respond and self.respond(params)) or sent}

    def next(self, timeout=PATIENCE):
        """The oldest delivery that this has not given yet."""
        try:
            return self._unseen.get(timeout=timeout)
        except queue.Empty:
            raise AssertionError(f"no delivery after the {len(self.delivered)} so far") from None
