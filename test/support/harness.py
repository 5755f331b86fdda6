"""Runs the real host for a test. test/e2e/conftest.py offers it as the fixture `start_host`."""

import contextlib
import itertools
import json
import os
import re
import secrets
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from framing import REQ, SUB
from peer import PATIENCE, Adapter, Attached, Peer, Refused

__all__ = [
    "BUILD",
    "HOST",
    "PATIENCE",
    "ROOT",
    "SDK_ENV",
    "Host",
    "Refused",
    "is_alive",
    "wait_until",
]

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("NDFC_BUILD", ROOT / "build")).resolve()
HOST = BUILD / "host/ndfc-host"
SDK_ENV = {"PYTHONPATH": str(ROOT / "plugin-sdk/python")}  # for a plugin in Python
READY = "ndfc-host ready\n"
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|: runtime error: ")


def wait_until(predicate, timeout=PATIENCE):
    """Gives the first true value of `predicate()`."""
    deadline = time.monotonic() + timeout
    pause = 0.002
    while not (value := predicate()):
        assert time.monotonic() < deadline, f"still false after {timeout} s: {predicate}"
        time.sleep(pause)
        pause = min(pause * 1.5, 0.05)
    return value


def free_port():
    """A loopback port below those that the kernel hands out, so no dialler takes it meanwhile."""
    while True:
        port = 10000 + secrets.randbelow(22000)
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


def require(wrapper):
    """Skips the test on a machine that forbids this wrapper."""
    if subprocess.run([*wrapper, "true"], capture_output=True, check=False).returncode:
        pytest.skip(f"{wrapper[0]} is not allowed here")


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


def environment(folder, extra):
    """Ours, less whatever would lead a host to the user's own files, model or proxy."""
    own = re.compile(r"(NDFC|OPENAI|XDG)_.*|(https?|all)_proxy", re.IGNORECASE)
    kept = {name: value for name, value in os.environ.items() if not own.fullmatch(name)}
    homes = {f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CONFIG", "STATE")}
    return kept | homes | {"PYTHONDONTWRITEBYTECODE": "1"} | (extra or {})


class Host:
    def __init__(self, folder, config, args, env=None, state_dir=None):
        folder.mkdir(parents=True)
        self.folder = folder
        self.state_dir = Path(state_dir or folder / "state")
        self.config_file = folder / "ndfc.ini"
        self.config_file.write_text(config)
        self.env = environment(folder, env)
        self.args = [str(arg) for arg in args]
        self.process = None
        self._log_file = folder / "host.log"
        self._attached = []
        self._message_ids = itertools.count(1)
        self.expects_unknown_params = False
        self._idle = []  # connections to the control socket

    @property
    def pid(self):
        return self.process.pid

    @property
    def log(self):
        """All that it has logged, over every restart."""
        return self._log_file.read_text(errors="replace")

    def wait_log(self, text, count=1):
        def is_there():
            ended = self.process.poll() is not None
            found = self.log.count(text) >= count
            assert found or not ended, f"the host exited ({self.process.returncode}):\n{self.log}"
            return found

        wait_until(is_there)

    def start(self, wait=True, wrapper=()):
        """`wrapper` holds the words of a command that execs the rest."""
        places = ["--config", self.config_file, "--state-dir", self.state_dir]
        with self._log_file.open("ab") as log:
            starts = self.log.count(READY)
            self.process = subprocess.Popen(
                [*wrapper, HOST, *places, *self.args],
                env=self.env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        if wait:
            self.wait_log(READY, starts + 1)
        return self

    def children(self):
        lists = Path(f"/proc/{self.pid}/task/{self.pid}/children")
        return [int(pid) for pid in lists.read_text().split()]

    def _end(self, number):
        while self._idle:
            self._idle.pop().close()
        if self.process.poll() is not None:
            return self.process.returncode
        children = self.children()
        self.process.send_signal(number)
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
        wait_until(lambda: not any(map(is_alive, children)))
        return self.process.returncode

    def stop(self):
        """SIGTERM, which must end in exit code 0 and leave no child."""
        was_running = self.process.poll() is None
        code = self._end(signal.SIGTERM)
        assert code == 0 or not was_running, f"the host exited with {code}"
        return code

    def kill(self):
        self._end(signal.SIGKILL)

    def restart(self):
        """Stops it if it runs, and starts it again. What was attached must attach anew."""
        self.stop()
        return self.start()

    def reconfigure(self, config):
        """Writes the config file and sends SIGHUP. Gives whether the host took it."""
        taken, kept = "the config was read again", "the old config is kept"
        before = self.log
        self.config_file.write_text(config)
        self.process.send_signal(signal.SIGHUP)
        wait_until(lambda: re.search(f"{taken}|{kept}", self.log[len(before) :]))
        return self.log.count(taken) > before.count(taken)

    def close(self):
        """The end of a test: no crash, no sanitizer report, no misspelt param, no child left."""
        try:
            code = self.stop()
        finally:
            for plugin in self._attached:
                plugin.close()
            print(f"--- the log of {self.folder.name}\n{self.log[-20000:]}")
        assert not SANITIZER_REPORT.search(self.log), "a sanitizer has reported; see the log"
        misspelt = "ignores the unknown param" in self.log
        assert self.expects_unknown_params or not misspelt, "a param is unknown; see the log"
        assert code >= 0 or code == -signal.SIGKILL, f"the host died of signal {-code}"

    def control(self):
        return Peer(self.state_dir / "control.sock", REQ)

    def events(self):
        return Peer(self.state_dir / "events.sock", SUB)

    def ask(self, method, /, **params):
        """Any thread may ask."""
        try:
            peer = self._idle.pop()
        except IndexError:
            peer = self.control()
        try:
            answer = peer.exchange({"method": method, "params": params})
        except OSError:
            peer.close()
            raise
        self._idle.append(peer)
        if "error" in answer:
            raise Refused(answer["error"])
        return answer["ok"]

    def post(self, stream, text, chat_type="private", page=None, **fields):
        """Gives the host's answer, with the message's `id` added."""
        message = {"id": f"m{next(self._message_ids)}", "sender_id": "ada", "text": text} | fields
        if "sender_id" not in fields:
            message.setdefault("sender_name", "Ada")
        answer = self.ask("post", stream_id=stream, chat_type=chat_type, message=message, page=page)
        return answer | {"id": message["id"]}

    def settle(self, stream):
        self.ask("settle", stream_id=stream)

    def status(self):
        return self.ask("status")

    def plugin(self, name):
        """Its entry in `status`, or None."""
        return next((each for each in self.status()["plugins"] if each["name"] == name), None)

    def cli(self, *args, input=None, **options):
        """Runs a subcommand on this host's config and state. Gives the CompletedProcess."""
        places = {"NDFC_CONFIG": str(self.config_file), "NDFC_STATE_DIR": str(self.state_dir)}
        usual = {"env": self.env | places, "cwd": self.folder, "timeout": PATIENCE}
        done = subprocess.run(
            [HOST, *map(str, args)],
            input=input or "",
            capture_output=True,
            text=True,
            **usual | options,
        )
        assert not SANITIZER_REPORT.search(done.stderr), done.stderr
        return done

    def replay(self, stream, *args):
        """What `replay --json` reports."""
        done = self.cli("replay", stream, "--json", *args)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def _connect(self, plugin):
        name = plugin.manifest["name"]
        before = self.plugin(name) or {}
        replaced = before["restarts"] if before.get("state") == "ready" else None
        plugin.connect(self.ask("attach")["socket"])

        def serves():
            now = self.plugin(name) or {}
            return now.get("state") == "ready" and now["attached"] and now["restarts"] != replaced

        self._attached.append(plugin)
        wait_until(serves)
        return plugin

    def attach(self, manifest, handle):
        """Attaches a plugin that runs in this process; see peer.Attached."""
        return self._connect(Attached(manifest, handle))

    def adapter(self, platform="test", **manifest):
        return self._connect(Adapter(platform, **manifest))
