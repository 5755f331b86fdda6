"""Erasure with the shipped plugins, and of a store that an earlier release left in mid-work."""

import json
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest
from harness import ROOT, wait_until
from mock_model import call, error, prompt_text, say
from test_erase import BO, GROUP, NAME, PRIVATE, SECRET, ZED, assert_gone, erase, speak, texts

PLUGINS = [
    "guard",
    "wakeword",
    "alive",
    "bypass",
    "attention",
    "subagent",
    "alerts",
    "commands",
    "reminders",
    "memory",
]
OWNERS = "[bot]\nowners = test:olga\n[plugin.alerts]\ngrace_seconds = 0\n"
CALM = """
[reply]
max_retries = 0
[plugin.alive]
silent_chance = 0
split = false
[plugin.preprocess_probability_bypass]
base_bypass_probability = 0
unread_message_bonus = 0
always_on_mention = true
"""

CRASHER = """
import os, sys
import ndfc

plugin = ndfc.Plugin("crasher")

@plugin.on("on_message_received")
def read(call):
    print("cannot read", call.message["text"], file=sys.stderr, flush=True)
    os._exit(1)

plugin.run()
"""


def stored(host: Any) -> bytes:
    return b"".join(path.read_bytes() for path in host.state_dir.glob("ndfc.db*"))


def assert_gone_for_good(host: Any) -> None:
    assert_gone(host)
    host.stop()
    assert_gone(host)


def test_forgetme_leaves_no_byte_of_what_the_shipped_plugins_did(
    start_host: Any, model: Any
) -> None:
    host = start_host(CALM, plugins=PLUGINS)
    adapter = host.adapter()
    host.post(GROUP, f"long ago, {SECRET}", "group", time=1000, **ZED)
    speak(host, GROUP, f"My name is {NAME}. I love {SECRET}.")
    assert SECRET in json.dumps(host.ask("state", plugin="alive"))
    host.post(GROUP, "bo chats", "group", **BO)
    host.settle(GROUP)
    assert any('"respond"' in (seen := prompt_text(b)) and SECRET in seen for b in model.requests)
    for words in (f"{SECRET} now", f"{SECRET} later"):
        model.script(call("set_reminder", text=words, when="60 minutes"), say(f"Set: {words}"))
        speak(host, GROUP, f"remind me of {words}")
    job = host.ask("jobs")[0]
    kept = {key: job[key] for key in ("name", "key", "stream_id", "sender_id", "data")}
    host.ask("schedule", **kept, at=time.time())
    wait_until(lambda: any(each["text"].startswith("Reminder") for each in adapter.delivered))
    for command in ("/reminders", f"/persona {SECRET}", f"/mute {SECRET}", "/why", "/mute"):
        speak(host, GROUP, command, sender_role="admin")
    speak(host, GROUP, "bo is muted", BO)
    speak(host, GROUP, "/unmute", sender_role="admin")
    model.script(call("no_such_tool", about=SECRET), say("for bo"))
    speak(host, GROUP, "bo asks", BO)
    speak(host, PRIVATE, f"I love {SECRET}.")
    speak(host, PRIVATE, "/reset")
    speak(host, GROUP, "/forgetme")
    speak(host, GROUP, "/forgetme yes")

    assert_gone_for_good(host)
    assert texts(host, GROUP) == ["bo chats", "bo is muted", "bo asks"]
    assert "for bo" in host.cli("export", GROUP).stdout


def test_a_providers_error_that_quotes_them_reaches_no_alert_and_no_other_chat(
    start_host: Any, model: Any
) -> None:
    host = start_host(OWNERS + "[reply]\nmax_retries = 0\n", plugins=["alerts"])
    adapter = host.adapter()
    host.ask("report", name="test-adapter", health="ok", private_chats=["test:private:{id}"])
    model.script(
        error(500, f"cannot parse {SECRET}"), error(500, f"cannot parse {SECRET}", retry_after=3000)
    )
    speak(host, GROUP, SECRET)
    speak(host, GROUP, "bo fails", BO)
    assert "HTTP 500" in adapter.next()["text"]
    speak(host, "test:other", "bo elsewhere", BO)
    assert "paused for" in host.cli("why", "test:other").stdout
    assert f"cannot parse {SECRET}" in host.cli("why", GROUP).stdout
    erase(host)
    assert_gone_for_good(host)


def test_what_a_plugin_printed_as_it_died_is_in_no_trouble(start_host: Any, tmp_path: Path) -> None:
    (tmp_path / "crasher.py").write_text(CRASHER)
    sdk = {"PYTHONPATH": str(ROOT / "plugin-sdk/python")}
    host = start_host(plugins=[f"{sys.executable} {tmp_path}/crasher.py"], env=sdk)
    told: list[Any] = []
    manifest = {"name": "watcher", "subscribe": [{"event": "on_trouble"}]}
    host.attach(manifest, lambda event, params: told.extend(params.get("troubles", [])))
    host.post(GROUP, SECRET, "group", **ZED)
    trouble = wait_until(lambda: [each for each in told if each["subject"] == "crasher"])[0]
    assert "exited" in trouble["detail"]
    assert SECRET not in trouble["detail"]


@pytest.mark.parametrize("is_running", [False, True])
def test_a_store_that_was_left_in_mid_work_loses_all_of_theirs(
    start_host: Any, tmp_path: Path, is_running: bool
) -> None:
    folder = tmp_path / "old"
    folder.mkdir()
    with closing(sqlite3.connect(folder / "ndfc.db")) as database:
        database.executescript(min(ROOT.glob("test/fixtures/mid-work/*.sql")).read_text())
    host = start_host("[host]\nkeep_days = 0\n", state_dir=folder if is_running else None)
    if not is_running:
        host.stop()
        host.state_dir = folder
    words = (b"Ada", b"hang-paid", b"hang-delivered", b"unconfirmed", b"draft-2", b"wake-up")
    assert all(word in stored(host) for word in words)
    for person in ("test:ada", "away:ada"):
        assert host.cli("erase", person, "--yes").returncode == 0
    assert [word for word in words if word in stored(host)] == []

    host.restart()
    adapter = host.adapter()
    host.post("test:tool", "hello again", id="again")
    assert adapter.next()["text"] == "echo: hello again"
