"""What the pages for plugin authors show but do not run themselves."""

import json
import re
import shlex
import subprocess

from harness import wait_until
from mock_model import call, say
from peer import Attached
from sdk_stage import blocks, command_for

VARYING = {"now", "roll", "time", "due", "reply_id"}


def recipe(name, folder):
    source = next(text for before, _, text in blocks("recipes.md") if f"`{name}`" in before)
    (folder / name).write_text(source)
    return shlex.join(command_for(folder / name, folder))


def test_the_recipes_tea_gets_ready_and_a_member_is_welcomed(start_host, tmp_path):
    plugins = [recipe(name, tmp_path) for name in ("tea.py", "welcome.py")]
    host = start_host("[plugin.tea]\nseconds = 1\n", plugins)
    adapter = host.adapter()
    host.post("test:1", "/tea oolong", "group")
    assert {adapter.next()["text"] for _ in "ab"} == {"The kettle is on.", "Your oolong is ready."}
    for welcome in ("Welcome, Bo!", "Welcome back, Bo!"):
        host.ask("notify", stream_id="test:1", kind="joined", sender_id="bo", data={"name": "Bo"})
        assert adapter.next()["text"] == welcome


def test_the_sdk_pages_node_command_passes_its_test(tmp_path):
    shown = [text for _, kind, text in blocks("sdks.md") if kind == "js" and "tea" in text]
    assert len(shown) == 2
    head = """import assert from "node:assert"; import { Plugin } from "ndfc";
        import { FakeHost } from "ndfc/testing"; const plugin = new Plugin("tea");"""
    (tmp_path / "tea.js").write_text("\n".join([head, *shown]))
    subprocess.run(command_for(tmp_path / "tea.js", tmp_path), check=True, timeout=60)


def steady(value):
    """With only the type of whatever differs from run to run."""
    if not isinstance(value, dict):
        return value
    return {key: type(item) if key in VARYING else steady(item) for key, item in value.items()}


def test_the_protocol_pages_frames_are_the_hosts(start_host, model, monkeypatch):
    shown = "".join(text for _, kind, text in blocks("protocol.md") if kind == "frames")
    manifest, *frames = map(json.loads, re.split(r"^[<>]", shown, flags=re.M)[1:])
    calls, replies = frames[::2], frames[1::2]
    reply_to = {frame["event"]: reply for frame, reply in zip(calls, replies, strict=True)}
    received, delivered = {}, []
    answer = Attached._answer

    def record(plugin, frame):
        received.setdefault(frame["event"], frame)
        if frame["event"] == "deliver":
            delivered.append(frame["params"]["text"])
        return answer(plugin, frame)

    monkeypatch.setattr(Attached, "_answer", record)
    model.script(call("get_weather", city="Oslo"), say("It is 4 degrees."))
    host = start_host()
    host.attach(manifest, lambda event, _: reply_to.get(event))
    host.post("demo:42", "Is it cold in Oslo?")
    wait_until(lambda: delivered)
    host.post("demo:42", "/tea oolong", id="m3")
    wait_until(lambda: len(delivered) == 2)
    host.ask("schedule", name="demo", key="pot", stream_id="demo:42", at=1, data="oolong")
    wait_until(lambda: len(delivered) == 3)

    assert delivered == ["It is 4 degrees.", "The kettle is on.", "Your oolong is ready."]
    assert json.loads(model.requests[1]["messages"][-1]["content"]) == {"celsius": 4}
    for frame in calls:
        assert steady(received[frame["event"]]) == steady(frame)
