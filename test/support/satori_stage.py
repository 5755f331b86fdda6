"""The real Satori server of satori_server.py in a process of its own, and a host that uses it."""

import base64
import itertools
import json
import subprocess
import sys
import threading
import time
from pathlib import Path

from harness import PATIENCE, environment, free_port, wait_until
from poller import stored

TOKEN = "a-satori-token"
BOT = "slack/B1"
GROUP = f"satori:{BOT}:group:C1"
PRIVATE = f"satori:{BOT}:private:slack/ada"


class Satori:
    def __init__(self, folder, start_host):
        self.folder = folder
        self.start_host = start_host
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/satori"
        self.process = None
        self.lines = []  # over every restart
        self._changed = threading.Condition()
        self._numbers = itertools.count(1)

    def open(self, *accounts, token=TOKEN, script="satori_server.py"):
        """Returns once the server takes orders."""
        script = Path(__file__).with_name(script)
        self.process = subprocess.Popen(
            [sys.executable, script, str(self.port), token, *(accounts or [BOT])],
            env=environment(self.folder, {"TMPDIR": str(self.folder)}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._reader = threading.Thread(target=self._read, args=(self.process.stdout,))
        self._reader.start()
        self.order()

    def close(self):
        if self.process:
            self.process.kill()
            self._reader.join()
            self.process.communicate()
        self.process = None

    def start(self, settings="", token=TOKEN, url=None, plugins=()):
        config = f"[plugin.satori]\nurl = {url or self.url}\n"
        config += "token_env = SATORI_TOKEN\n" if token else ""
        return self.start_host(
            f"{config}{settings}\n", plugins=["satori", *plugins], env={"SATORI_TOKEN": token}
        )

    def _read(self, lines):
        for line in lines:
            if line.endswith("\n"):
                with self._changed:
                    self.lines.append(json.loads(line))
                    self._changed.notify_all()

    def _read_so_far(self, action):
        return [line for line in self.lines if line["action"] == action]

    def calls(self, action):
        """An order's answer comes behind the lines of all calls that the server has had."""
        self.order()
        return self._read_so_far(action)

    def wait(self, action, count):
        """All such calls, once there are that many."""
        with self._changed:
            assert self._changed.wait_for(lambda: len(self._read_so_far(action)) >= count, PATIENCE)
            return self._read_so_far(action)

    def sent(self, count=0):
        self.wait("message.create", count)
        return self.calls("message.create")

    def order(self, **order):
        done = len(self._read_so_far("done"))
        print(json.dumps(order), file=self.process.stdin, flush=True)
        self.wait("done", done + 1)

    def serve_file(self, name, data):
        """It is then at internal:ACCOUNT/NAME, and at https://cdn.invalid/NAME by the proxy."""
        self.order(file=name, data=base64.b64encode(data).decode())

    def fault(self, action, fault):
        """The next such call gets this HTTP status, or is held "before" or "after" it is done."""
        self.order(action=action, fault=fault)

    def event(self, type, account=BOT, status=1, **parts):
        platform, id = account.split("/", 1)
        login = {"sn": 0, "platform": platform, "user": {"id": id}, "status": status}
        timestamp = int(time.time() * 1000)
        self.order(event={"type": type, "timestamp": timestamp, "login": login} | parts)

    def write(self, content, user="ada", group=None, id=None, type="message-created", **parts):
        """In private, unless a group's channel is given. Returns the message's id."""
        message = {"id": id or f"m{next(self._numbers)}", "content": content}
        if group:
            parts = {"channel": {"id": group, "type": 0}, "guild": {"id": "G1"}} | parts
        else:
            parts = {"channel": {"id": f"D-{user}", "type": 1}} | parts
        self.event(type, message=message, user={"id": user, "name": user.title()}, **parts)
        return message["id"]


def heard(host, stream_id, count):
    """What has come from the server there, once that is at least `count` messages."""

    def messages():
        return [each for each in stored(host, stream_id) if "channel_id" in each.get("extra", {})]

    wait_until(lambda: len(messages()) >= count)
    return messages()
