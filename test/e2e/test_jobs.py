"""Jobs with real plugins, and the commands that show them."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from harness import SDK_ENV, wait_until

STREAM = "test:1"
BELL = """
import os, pathlib
from ndfc import Plugin, events

plugin = Plugin("bell", state_version=1)

@plugin.on_timer
def ring(call: events.OnTimer):
    mark = pathlib.Path(__file__).with_name(call.key)
    if call.key == "fatal" and not mark.exists():
        mark.touch()
        os._exit(1)
    call.state = (call.state or 0) + 1
    return call.data["text"] and f"{call.data['text']} {call.state}"

plugin.run()
"""


def bell_in(folder: Path, source: str = BELL) -> str:
    (folder / "bell.py").write_text(source)
    return f'"{sys.executable}" -B "{folder}/bell.py"'


def ring(host: Any, key: str, text: str) -> None:
    host.ask("schedule", name="bell", key=key, stream_id=STREAM, at=0, data={"text": text})
    wait_until(lambda: not host.ask("jobs"))
    host.settle(STREAM)


def test_a_firing_outlasts_its_plugin_and_is_explained_and_replayed(
    start_host: Any, tmp_path: Path
) -> None:
    host = start_host(f"[process.bell]\ncommand = {bell_in(tmp_path)}\n", env=SDK_ENV)
    adapter = host.adapter()
    ring(host, "fatal", "Ding")
    ring(host, "quiet", "")
    host.post(STREAM, "hello")
    host.settle(STREAM)
    ring(host, "last", "Dong")
    assert [each["text"] for each in adapter.delivered] == ["Ding 1", "echo: hello", "Dong 3"]

    why = " ".join(host.cli("why", STREAM, "--turns", 9).stdout.split())
    assert 'The next try at the job "fatal" is in 1 s: the plugin bell, on on_timer, died' in why
    assert 'No plugin had a reply to the job "quiet"' in why
    assert 'The job "last" of bell fell due at' in why
    replay = host.replay(STREAM, "--no-default-plugins")
    assert (replay["turns"], replay["differences"]) == (4, [])

    bell_in(tmp_path, BELL.replace("+ 1", "+ 2"))
    assert host.replay(STREAM, "--no-default-plugins")["differences"]


def test_the_command_lists_and_cancels(start_host: Any) -> None:
    host = start_host()
    assert host.cli("jobs").stdout == "No jobs.\n"
    soon = time.time() + 3600
    jobs = [{"name": "many", "key": str(n), "at": soon + n} for n in range(510)]
    daily = {"cron": "0 9 * * *", "stream_id": STREAM, "sender_id": "ada", "data": "\x1b[2J"}
    jobs.append({"name": "one", "key": "a b"} | daily)
    with host.control() as peer:
        peer.exchange([{"method": "schedule", "params": job} for job in jobs])

    listed = host.cli("jobs", "--plugin", "many", "--limit", 505, "--json")
    assert [job["key"] for job in json.loads(listed.stdout)] == [str(n) for n in range(505)]
    assert "soonest 505" in listed.stderr
    for flags in (["--stream", STREAM], ["--sender", "ada"]):
        _, row = host.cli("jobs", *flags).stdout.splitlines()
        assert "0 9 * * *" in row and "\x1b" not in row

    assert host.cli("jobs", "cancel", "one", "a b").returncode == 0
    again = host.cli("jobs", "cancel", "one", "a b")
    assert again.returncode == 1 and 'one has no job "a b"' in again.stderr
    host.stop()
    assert len(json.loads(host.cli("jobs", "--limit", 999, "--json").stdout)) == 510


def test_plugin_check_tries_the_handler_and_the_cron(start_host: Any, tmp_path: Path) -> None:
    host = start_host(env=SDK_ENV)
    checked = host.cli("plugin", "check", bell_in(tmp_path))
    assert checked.returncode == 0 and "on_timer" in checked.stdout
    bad = BELL.replace("@plugin.on_timer", '@plugin.cron("0 25 * * *")')
    checked = host.cli("plugin", "check", bell_in(tmp_path, bad))
    assert checked.returncode == 1 and 'the hour "25"' in checked.stdout
    assert host.cli("plugin", "check", "reminders").returncode == 0


def test_a_job_goes_to_the_first_handler_whose_when_fits(start_host: Any, tmp_path: Path) -> None:
    only_tea = """
@plugin.on(events.OnTimer, when={"key": "tea"})
def tea(call):
    call.reply = "Tea."
"""
    first = BELL.replace("@plugin.on_timer", only_tea + "@plugin.on_timer")
    host = start_host(plugins=[bell_in(tmp_path, first)], env=SDK_ENV)
    adapter = host.adapter()
    ring(host, "other", "Ding")
    ring(host, "tea", "Dong")
    assert [each["text"] for each in adapter.delivered] == ["Ding 1", "Tea."]

    last = BELL.replace("plugin.run()", only_tea + "plugin.run()")
    assert "on_timer would never run" in host.cli("plugin", "check", bell_in(tmp_path, last)).stdout


SHOP = """
from ndfc import Plugin

plugin = Plugin("shop")

@plugin.command
async def buy(call):
    held = await plugin.host.load(key="sold", stamped=True)
    while not held.get("stored"):
        sold = (held["value"] or 0) + 1
        held = await plugin.host.save(key="sold", value=sold, if_stamp=held["stamp"])
    await plugin.schedule("ship", stream_id=call.stream_id, at=call.now, data={"count": sold})
    return (await plugin.host.controls(stream_id=call.stream_id))["persona"]

@plugin.on("on_timer", when={"key": "ship"})
def ship(call):
    call.reply = f"Shipped {call.data['count']}."

@plugin.cron("0 9 * * *")
def opening():
    return "We are open."

plugin.run()
"""


def test_plugin_check_fires_the_jobs_that_were_set(start_host: Any, tmp_path: Path) -> None:
    host = start_host(env=SDK_ENV)

    def check(source: str) -> set[tuple[str, ...]]:
        report = json.loads(host.cli("plugin", "check", "--json", bell_in(tmp_path, source)).stdout)
        return {(each["result"], each["subject"], each["detail"]) for each in report["findings"]}

    assert check(SHOP) >= {
        ("ok", "command buy", 'success {"reply":"default"}'),
        ("ok", "job ship", 'success {"reply":"Shipped 1."}'),
        ("warning", "job opening", "its reply goes nowhere: it has no stream_id"),
    }
    found = check(SHOP.replace("call.now", "call.now * 1000"))
    assert any(result == "failed" and "milliseconds" in detail for result, _, detail in found)
