"""A plugin that does what a file tells it, and keeps a journal of what it was asked.

A test makes a Puppet; the host runs this file with the Puppet's orders.json, which each process
reads once, at its start:

    manifest   its answer to hello
    mark       added to the text of every review_reply
    start      a fault to commit before it connects; `hello` and `init` likewise
    faults     {"STREAM EVENT": fault}, each committed once; with "!" after it, every time
    by_level   {"LEVEL": fault}, committed at init if its setting `level` is that
    exclusive  it exits with status 9 if another process of this puppet is alive
"""

import contextlib
import fcntl
import json
import os
import shlex
import socket
import subprocess
import sys
import time
from pathlib import Path

import msgpack
from framing import GREETING_SIZE, REP, framed, greeting, header, read_frame

PASS = {"decision": "pass"}


class Puppet:
    def __init__(self, folder, name="puppet", events=("review_reply",), manifest=None, **orders):
        self.folder = folder / name
        self.folder.mkdir()
        self.file = self.folder / "orders.json"
        self.spec = shlex.join([sys.executable, "-B", __file__, str(self.file)])
        subscribe = [{"event": each} if isinstance(each, str) else each for each in events]
        subscribe = [{"timeout_ms": 60_000} | each for each in subscribe]
        whole = {"name": name, "protocol": 1, "subscribe": subscribe} | (manifest or {})
        self.orders = {"manifest": whole, "mark": f" [{name}]"}
        self.order(**orders)

    def order(self, **orders):
        """For the processes that start from now on."""
        self.orders |= orders
        draft = self.folder / "draft"
        draft.write_text(json.dumps(self.orders))
        draft.replace(self.file)

    def release(self):
        """Ends the fault "wait", now and from now on."""
        (self.folder / "released").touch()

    def journal(self, event=None):
        """Each call as {pid, event, params, batch}."""
        path = self.folder / "journal"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [entry for entry in map(json.loads, lines) if event in (None, entry["event"])]

    def has_served(self, pid, calls):
        """Whether that process has had so many calls since its handshake."""
        return (self.folder / "journal").read_bytes().count(b'{"pid": %d,' % pid) >= calls + 2


class Performance:
    def __init__(self, file):
        self.folder = file.parent
        self.orders = json.loads(file.read_text())
        self.journal = (self.folder / "journal").open("a", buffering=1)
        self.held_back = b""
        self.request_id = b""
        if self.orders.get("exclusive"):
            try:
                fcntl.flock(self.journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                sys.exit(9)
        self.commit(self.orders.get("start"))
        self.link = self.dial()

    def dial(self):
        link = socket.socket(socket.AF_UNIX)
        link.connect(os.environ["NDFC_SOCKET"])
        link.sendall(greeting(REP))
        return link

    def framed(self, body):
        return framed(self.request_id + body)

    def commit(self, fault):
        """Gives a reply in place of the usual one, or bytes to send in place of any, or None."""
        match fault:
            case "hang":
                return b""
            case "freeze":
                time.sleep(600)
            case "freeze with a child":
                child = subprocess.Popen(["sleep", "600"])
                (self.folder / "child").write_text(str(child.pid))
                time.sleep(600)
            case "wait":
                while not (self.folder / "released").exists():
                    time.sleep(0.005)
            case "dawdle":
                time.sleep(0.05)
            case "exit":
                sys.exit("the puppet has lost its head")
            case "hang up":
                self.link.shutdown(socket.SHUT_RDWR)
                time.sleep(600)
            case "garbage":
                return self.framed(b"\xc1\xff\x00 no msgpack")
            case "no frame":
                return b"GET / HTTP/1.1\r\n\r\n"
            case "oversize":
                return header(33 << 20) + self.request_id
            case "wrong type":
                return {"decision": "success", "set": ["text"]}
            case "read-only":
                return {"decision": "success", "set": {"stream_id": "test:other"}}
            case "error":
                return {"error": "the puppet declines"}
            case "late":
                self.held_back = self.framed(msgpack.packb({"decision": "stop"}))
                return b""
            case "double":
                self.held_back = self.framed(msgpack.packb({"error": "a second reply"}))
            case "flood":
                sys.stderr.write("a flood of words\n" * 100_000 + "x" * 1_000_000 + "\n")
            case "redial":
                for _ in range(50):
                    with contextlib.suppress(OSError):
                        self.dial().close()
        return None

    def fault_for(self, event, params):
        level = str(params["config"].get("level")) if event == "init" else None
        if level in self.orders.get("by_level", {}):
            return self.orders["by_level"][level]
        if event in ("hello", "init"):
            return self.orders.get(event)
        key = f"{params['stream_id']} {event.rpartition(':')[2]}"
        fault = self.orders.get("faults", {}).get(key)
        done = self.folder / f"done {key}"
        if not fault or done.exists():
            return None
        if not fault.endswith("!"):
            done.touch()
        return fault.removesuffix("!")

    def answer(self, call, batch):
        event, params = call["event"], call["params"]
        entry = {"pid": os.getpid(), "event": event, "params": params, "batch": batch}
        if event == "init":
            entry["environment"] = dict(os.environ)
        self.journal.write(json.dumps(entry, default=repr) + "\n")
        if (reply := self.commit(self.fault_for(event, params))) is not None:
            return reply
        if event == "hello":
            return self.orders["manifest"]
        if event == "review_reply":
            return {"decision": "success", "set": {"text": params["text"] + self.orders["mark"]}}
        return {"decision": "success"} if event in ("deliver", "call_tool") else PASS

    def serve(self):
        incoming = self.link.makefile("rb")
        incoming.read(GREETING_SIZE)
        while body := read_frame(incoming):
            self.link.sendall(self.held_back)
            self.held_back = b""
            self.request_id, frame = body[:4], msgpack.unpackb(body[4:])
            if isinstance(frame, list):
                reply = [self.answer(call, len(frame)) for call in frame]
            else:
                reply = self.answer(frame, 1)
            is_raw = isinstance(reply, bytes)
            self.link.sendall(reply if is_raw else self.framed(msgpack.packb(reply)))


if __name__ == "__main__":
    with contextlib.suppress(ConnectionError):
        Performance(Path(sys.argv[1])).serve()
