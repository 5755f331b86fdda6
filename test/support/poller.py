"""Looking at an adapter through the host."""

import os
import signal
import threading

from harness import wait_until
from mock_site import PATIENCE


def wait_health(host, name, health):
    wait_until(lambda: host.plugin(name)["health"] == health)
    return host.plugin(name)["detail"]


def wait_reply(host, state):
    """The newest reply, once it is in this state."""
    wait_until(lambda: [reply["state"] for reply in host.ask("replies")][:1] == [state])
    return host.ask("replies")[0]


def wait_refused_delivery(host):
    wait_until(lambda: any(reply["error"] for reply in host.ask("replies")))


def stored(host, stream_id):
    if stream_id not in [row["stream_id"] for row in host.ask("conversations", limit=500)["items"]]:
        return []
    return [row["message"] for row in host.ask("messages", stream_id=stream_id, limit=500)]


def heard(host, stream_id, count):
    """What people have written there, once that is at least `count` messages."""

    def messages():
        return [message for message in stored(host, stream_id) if not message.get("from_bot")]

    wait_until(lambda: len(messages()) >= count)
    return messages()


class Killing:
    """A fault that holds a request, `before` or `after` serving it, until `.kill` has been done."""

    def __init__(self, when):
        self.when = when
        self.reached = threading.Event()
        self.over = threading.Event()

    def __call__(self, serve):
        if self.when == "after":
            serve()
        self.reached.set()
        self.over.wait(PATIENCE)

    def kill(self, host, name):
        """Kills the adapter, which is a child of this test's host, or with None the host."""
        assert self.reached.wait(PATIENCE)
        if name:
            kill(host, name)
        else:
            host.kill()
        self.over.set()
        if not name:
            host.restart()


def kill(host, name):
    wait_until(lambda: host.plugin(name)["state"] == "ready")
    pid = host.plugin(name)["pid"]
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: host.plugin(name)["pid"] != pid)
