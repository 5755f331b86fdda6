"""Runs plugins on the SDKs of this checkout, and plays the host's side of the wire for them."""

import os
import re
import shutil
import socket
import struct
import subprocess
import sys
from concurrent.futures import Future

import msgpack
import pytest
from framing import GREETING_SIZE, PUB, REP, REQ, framed, greeting, read_frame
from harness import PATIENCE, ROOT

SDK = ROOT / "plugin-sdk"


def blocks(page):
    """(the line before it, its language, its text) for each fenced block."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(
        r"^(.*)\n\n```(\w+)\n((?s:.*?))^```$", text.replace("```\n\n```", "```\n\n\n\n```"), re.M
    )


def lend_msgpack(folder):
    """Stands for `npm install` as far as the registry is concerned."""
    installed = ROOT / "test/node_modules/@msgpack"
    if not shutil.which("node") or not installed.exists():
        pytest.skip("needs Node and `npm install` in test/")
    (folder / "node_modules").mkdir(exist_ok=True)
    (folder / "node_modules/@msgpack").symlink_to(installed)


def command_for(source, folder):
    """The words that run a Python or JavaScript plugin, or a built one."""
    if source.suffix == ".py":
        return ["env", f"PYTHONPATH={SDK / 'python'}", sys.executable, "-B", str(source)]
    if source.suffix != ".js":
        return [str(source)]
    project = folder / f"{source.stem}-project"
    shutil.copytree(SDK / "node", project / "node_modules/ndfc")
    lend_msgpack(project)
    return ["node", str(shutil.copy(source, project / f"{source.stem}.mjs"))]


class Link:
    """One accepted connection."""

    def __init__(self, listener, role):
        self.socket = listener.accept()[0]
        self.socket.settimeout(PATIENCE)
        self.socket.sendall(greeting(role))
        self.incoming = self.socket.makefile("rb")
        self.greeting = self.incoming.read(GREETING_SIZE)

    def write(self, body):
        self.socket.sendall(framed(body))

    def read(self):
        return read_frame(self.incoming)

    def send(self, request_id, value):
        self.write(request_id + msgpack.packb(value))

    def receive(self):
        body = self.read()
        return body[:4], msgpack.unpackb(body[4:])

    def close(self):
        self.incoming.close()
        self.socket.close()


class Stage:
    """A plugin's process and the three sockets around it."""

    def __init__(self, command, folder, attach=False):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.listeners = {name: self.listen(name) for name in ("calls", "control", "events")}
        self.links = {}
        self.watcher = Future()
        self.count = 0
        names = {"NDFC_SOCKET": "calls", "NDFC_CONTROL": "control", "NDFC_EVENTS": "events"}
        paths = {key: str(folder / f"{name}.sock") for key, name in names.items()}
        own = {key: value for key, value in os.environ.items() if key not in names}
        self.process = subprocess.Popen(
            command,
            env=own | ({"NDFC_STATE_DIR": str(folder)} if attach else paths),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if attach:
            request_id, request = self.control.receive()
            assert request["method"] == "attach"
            answer = {"socket": paths["NDFC_SOCKET"], "events": paths["NDFC_EVENTS"]}
            self.control.send(request_id, {"ok": answer})

    def listen(self, name):
        listener = socket.socket(socket.AF_UNIX)
        listener.settimeout(PATIENCE)
        handle = os.open(self.folder, os.O_PATH)
        listener.bind(f"/proc/self/fd/{handle}/{name}.sock")
        os.close(handle)
        listener.listen()
        return listener

    def link(self, name, role):
        if name not in self.links:
            self.links[name] = Link(self.listeners[name], role)
        return self.links[name]

    @property
    def calls(self):
        return self.link("calls", REQ)

    @property
    def control(self):
        return self.link("control", REP)

    @property
    def events(self):
        return self.link("events", PUB)

    def send(self, frame):
        self.count += 1
        request_id = struct.pack(">I", 0x80000000 | self.count)
        self.calls.send(request_id, frame)
        return request_id

    def exchange(self, frame):
        request_id = self.send(frame)
        reply_id, reply = self.calls.receive()
        assert reply_id == request_id
        return reply

    def call(self, event, params=None, **more):
        return self.exchange({"event": event, "params": params or {}, **more})

    def wait_output(self, text):
        for line in self.process.stdout:
            if text in line:
                return
        pytest.fail(f"the plugin ended without printing {text!r}")

    def finish(self):
        """The exit status, and what is left of the output."""
        status = self.process.wait(PATIENCE)
        return status, self.process.stdout.read()

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()
        for each in [*self.links.values(), *self.listeners.values()]:
            each.close()
