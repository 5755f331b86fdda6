"""A host whose limit on open files is low, and cannot be raised."""

import os
import signal

from harness import wait_until
from mock_model import Gate

LIMITED = ["prlimit", "--nofile=256:256"]
SHIPPED = "guard, wakeword, alive, bypass, attention, subagent, alerts, commands, reminders, memory"
BURST = 220  # with the plugins, more than there are descriptors


def test_a_burst_leaves_descriptors_for_status_and_for_a_restart(start_host, model):
    config = f"[host]\nplugins = {SHIPPED}\n[plugin.alive]\nsilent_chance = 0\nsplit = false\n"
    config += "[plugin.guard]\nhourly_limit = 0\n"
    config += f"[model.other]\nbase_url = {model.url}\nmodel = other\nmax_in_flight = 2\n"
    host = start_host(config, defaults=True, wait=False)
    host.kill()
    host.start(wrapper=LIMITED)
    adapter = host.adapter()
    gate = Gate()
    model.respond = gate.hold()
    for number in range(BURST):
        host.post(f"test:{number}", f"hello {number}", sender_id=str(number))

    def actor():
        return next(each for each in host.status()["models"] if each["task"] == "actor")

    wait_until(lambda: (now := actor())["failures"] or now["in_flight"] + now["waiting"] == BURST)
    assert actor()["failures"] == 0
    model.wait_requests(actor()["in_flight"])
    assert host.cli("status").returncode == 0
    host.ask("reload", name="alive")
    old = host.plugin("guard")["pid"]
    os.kill(old, signal.SIGKILL)
    wait_until(lambda: (now := host.plugin("guard"))["state"] == "ready" and now["pid"] != old)
    assert "[model.actor] max_in_flight is lowered to 16" in host.log
    assert "[model.other] max_in_flight" not in host.log

    gate.open()
    answered = {adapter.next()["stream_id"] for _ in range(BURST)}
    assert answered == {f"test:{number}" for number in range(BURST)}
    assert "Too many open files" not in host.log
