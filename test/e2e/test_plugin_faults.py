"""A plugin's faults harm that plugin alone, and each ends as the failure policy says."""

import contextlib
import os
import re
import tomllib
from pathlib import Path

import pytest
from harness import ROOT, Refused, wait_until
from mock_model import call, last_user_text, say
from puppet import Puppet

LONG = bool(os.environ.get("NDFC_LONG"))
SCHEMA = tomllib.loads((ROOT / "proto/schema.toml").read_text())["events"]
del SCHEMA["on_trouble"]  # It comes as soon as a plugin starts, so it has a test of its own.
PIXEL = b"GIF89a\1\0\1\0\0\0\0;"
VOICE = {"kind": "audio", "data": b"OggS"}
TIMEOUTS = {"hang": "timed out", "late": "timed out"}
DEATHS = {"exit": "exited with status 1", "oversize": "32 MiB", "no frame": "no frame"}
BAD_REPLIES = {
    "garbage": "cannot be read",
    "wrong type": "refused: set",
    "read-only": "stream_id",
    "error": "the puppet declines",
}
CAUSES = TIMEOUTS | DEATHS | BAD_REPLIES
FAULTS = [*CAUSES, "double", "flood", "redial"]


def stream_for(event):
    return f"{'puppet' if event in ('deliver', 'call_platform') else 'test'}:{event}"


def use_everything(body):
    """A tool, then a reply and a stop. Any other conversation gets the usual echo."""
    if "tools" not in body or "everything" not in last_user_text(body):
        return None
    if body["messages"][-1]["role"] != "tool":
        return call("juggle")
    return say("done") + call("stop_conversation", minutes=1)


def pass_every_event(host, stream):
    posted = host.post(stream, "everything", images=[{"data": PIXEL}], attachments=[VOICE])
    host.settle(stream)
    host.ask("edit", stream_id=stream, message_id=posted["id"], text="all of it")
    host.settle(stream)
    host.post(stream, "/bow")
    host.settle(stream)
    host.ask("notify", stream_id=stream, kind="poke")
    host.settle(stream)
    host.ask("schedule", name="puppet", key=stream, stream_id=stream, at=0)
    wait_until(lambda: not host.ask("jobs", stream_id=stream))
    with contextlib.suppress(Refused):
        host.ask("platform_call", stream_id=stream, action="wave")
    host.ask("resume", stream_id=stream, text="again")
    host.settle(stream)
    host.ask("complete", stream_id=stream, prompt="and this")
    if stream == stream_for("on_erase"):
        host.ask("erase", platform="test", sender_id="nobody")


def told_stream(event):
    """The stream id that the event carries."""
    return "" if event == "on_erase" else stream_for(event)


def complaints(host, stream):
    return re.findall(f"plugin puppet, on \\S+ for {stream}, (.*); (.*)", host.log)


def expected_sequel(event, fault, required):
    if event in ("on_timer", "on_erase"):
        return "the call is put off"
    if SCHEMA[event].get("effects"):
        return "it may have acted, so the call is not repeated"
    return "the call waits for it" if required or fault in DEATHS else "it is skipped"


def descriptors(host):
    """Those that have to do with plugins: not the model's connections, nor our own requests."""
    unix = {line.split()[6]: line for line in Path("/proc/net/unix").read_text().splitlines()}
    count = 0
    for entry in Path(f"/proc/{host.pid}/fd").iterdir():
        kind, _, inode = os.path.realpath(entry).rpartition("/")[2].partition(":")
        count += kind == "pipe" or (kind == "socket" and "/plugin-" in unix.get(inode[1:-1], ""))
    return count


def sweep_cases():
    """The long mode has each fault at each event. The short one deals the events out."""
    if LONG:
        return [(fault, required, [*SCHEMA]) for fault in FAULTS for required in (False, True)]
    return [(f, i % 2 == 1, [*SCHEMA][i :: len(FAULTS)]) for i, f in enumerate(FAULTS)]


@pytest.mark.parametrize(("fault", "required", "events"), sweep_cases())
def test_each_fault_at_each_event(start_host, model, tmp_path, fault, required, events):
    deadline = {"timeout_ms": 200 if fault in TIMEOUTS else 60_000}
    wanted = [{"event": e, "when": {"stream_id": told_stream(e)}} | deadline for e in events]
    wanted.append({"event": "review_reply", "when": {"stream_id": "test:bystander"}})
    tool = {"name": "juggle"} | (deadline if "call_tool" in events else {})
    command = {"name": "bow"} | (deadline if "call_command" in events else {})
    puppet = Puppet(
        tmp_path,
        events=wanted,
        manifest={"platform": "puppet", "tools": [tool], "commands": [command]},
        faults={f"{told_stream(event)} {event}": fault for event in events},
    )
    config = f"[process.puppet]\nrequired = {required}\n"
    config += "[plugin]\nenable_stop_direct_message_wake = true\nenable_action_suspend = false\n"
    host = start_host(config, plugins=[puppet.spec])
    adapter = host.adapter()
    model.respond = use_everything
    open_before = descriptors(host)

    for event in events:
        stream = told_stream(event)
        pass_every_event(host, stream_for(event))
        wait_until((puppet.folder / f"done {stream} {event}").exists)
        if fault in CAUSES:
            cause, sequel = wait_until(lambda stream=stream: complaints(host, stream))[0]
            assert CAUSES[fault] in cause, event
            assert sequel == expected_sequel(event, fault, required), event
        host.post("test:bystander", f"after {event}")
        answer = f"echo: after {event} [puppet]"
        wait_until(lambda answer=answer: answer in [each["text"] for each in adapter.delivered])
        if fault in DEATHS:
            host.ask("reload", name="puppet")  # ends the back-off

    for event in events:
        stream = stream_for(event)
        # Under so short a deadline, a busy machine makes further calls late.
        count = len(complaints(host, told_stream(event)))
        assert fault in TIMEOUTS or count == (fault in CAUSES), event
        turns = [trace for trace in host.ask("traces", stream_id=stream) if trace["tokens"]]
        assert [turn["cause"] for turn in turns if turn["cause"] in ("message", "resume")] == [
            "resume",
            "message",
        ], event
    ids = [each["reply_id"] for each in adapter.delivered]
    ids += [entry["params"]["reply_id"] for entry in puppet.journal("deliver")]
    assert len(ids) == len(set(ids))
    wait_until(lambda: len(host.children()) == 1 and descriptors(host) == open_before)
    assert host.log.count("a flood of words") < 20_000


@pytest.mark.parametrize("fault", FAULTS if LONG else ["exit", "hang", "garbage"])
def test_a_fault_at_on_trouble_keeps_no_later_trouble_from_the_plugin(start_host, tmp_path, fault):
    wanted = {"event": "on_trouble", "timeout_ms": 200 if fault in TIMEOUTS else 60_000}
    puppet = Puppet(tmp_path, events=[wanted], faults={" on_trouble": fault})
    host = start_host(plugins=[puppet.spec])
    if fault in CAUSES:
        assert CAUSES[fault] in wait_until(lambda: complaints(host, ""))[0][0]
    host.ask("trouble", name="puppet", kind="strings", state="tangled")
    wait_until(lambda: "tangled" in str(puppet.journal("on_trouble")))


def test_a_plugin_with_no_handshake_is_given_up(start_host, tmp_path):
    mute, deaf = Puppet(tmp_path, "mute", start="freeze"), Puppet(tmp_path, "deaf", hello="hang")
    host = start_host(f"[process.mute]\ncommand = {mute.spec}\n", plugins=[deaf.spec])
    assert "mute failed to start: it did not connect to NDFC_SOCKET within 10 s" in host.log
    assert "failed to start: it did not answer hello within 10 s" in host.log
    adapter = host.adapter()
    host.post("test:1", "hello")
    assert adapter.next()["text"] == "echo: hello"


def hurried(*streams):
    """review_reply with a short deadline for these streams, and a long one for test:calm."""
    short = [{"when": {"stream_id": stream}, "timeout_ms": 100} for stream in streams]
    calm = {"when": {"stream_id": "test:calm"}}
    return [{"event": "review_reply"} | each for each in [*short, calm]]


def test_one_timeout_fails_one_call_and_its_late_answer_is_dropped(start_host, tmp_path):
    puppet = Puppet(tmp_path, events=hurried("test:1"), faults={"test:1 review_reply": "late"})
    host = start_host(plugins=[puppet.spec])
    adapter = host.adapter()
    host.post("test:1", "one")
    assert adapter.next()["text"] == "echo: one"
    host.post("test:calm", "two")
    assert adapter.next()["text"] == "echo: two [puppet]"
    assert (host.plugin("puppet")["restarts"], host.plugin("puppet")["failures"]) == (0, 1)


def test_the_breaker_replaces_a_frozen_plugin(start_host, tmp_path):
    puppet = Puppet(tmp_path, events=hurried("test:1"), faults={"test:1 review_reply": "freeze"})
    host = start_host(plugins=[puppet.spec])
    adapter = host.adapter()
    for text in "abc":
        host.post("test:1", text)
        assert adapter.next()["text"] == f"echo: {text}"
    host.post("test:calm", "d")
    assert adapter.next()["text"] == "echo: d [puppet]"
    assert host.plugin("puppet")["restarts"] == 1
    assert "timed out 3 times in a row" in host.log


@pytest.mark.parametrize("required", [False, True])
def test_a_message_that_always_crashes_a_plugin_cannot_loop(start_host, tmp_path, required):
    faults = {"test:first review_reply": "wait", "test:poison review_reply": "exit!"}
    puppet = Puppet(tmp_path, manifest={"batch": True}, faults=faults)
    host = start_host(f"[process.puppet]\nrequired = {required}\n", plugins=[puppet.spec])
    adapter = host.adapter()
    names = ["first", "before", "poison", "after"]
    for name in names:
        host.ask("send", stream_id=f"test:{name}", text=name)
        wait_until(lambda: puppet.journal("review_reply"))
    puppet.release()
    for name in names:
        host.settle(f"test:{name}")
    expected = {f"{name} [puppet]" for name in names if name != "poison"}
    expected |= set() if required else {"poison"}
    assert {each["text"] for each in adapter.delivered} == expected
    asked = [entry["params"]["text"] for entry in puppet.journal("review_reply")]
    assert asked.count("poison") == 2


@pytest.mark.parametrize("batch", [False, True])
def test_a_queue_far_longer_than_the_deadline_skips_nothing(start_host, tmp_path, batch):
    streams = [f"test:{number}" for number in range(60)]
    puppet = Puppet(
        tmp_path,
        events=[{"event": "review_reply", "timeout_ms": 2000}],
        manifest={"batch": batch},
        faults={f"{stream} review_reply": "dawdle" for stream in streams},
    )
    host = start_host(plugins=[puppet.spec])
    adapter = host.adapter()
    with host.control() as peer:
        peer.exchange([{"method": "send", "params": {"stream_id": s, "text": s}} for s in streams])
    assert {adapter.next()["text"] for _ in streams} == {f"{stream} [puppet]" for stream in streams}
    largest = max(entry["batch"] for entry in puppet.journal())
    assert 1 < largest <= 10 if batch else largest == 1


def test_a_tool_cut_off_by_a_death_does_not_run_again(start_host, model, tmp_path):
    manifest = {"tools": [{"name": "juggle"}]}
    puppet = Puppet(tmp_path, manifest=manifest, faults={"test:1 call_tool": "exit"})
    host = start_host("[process.puppet]\nrequired = true\n", plugins=[puppet.spec])
    adapter = host.adapter()
    model.script(call("juggle"), say("sorry"))
    host.post("test:1", "hello")
    assert adapter.next()["text"] == "sorry [puppet]"
    assert len(puppet.journal("call_tool")) == 1


def test_a_script_that_cannot_be_run_says_why(start_host, tmp_path):
    script = tmp_path / "saved on windows.sh"
    script.write_bytes(b"#!/bin/sh\r\nexit 0\r\n")
    script.chmod(0o755)
    with pytest.raises(Refused, match="check its #! line"):
        start_host().ask("add_plugin", spec=str(script))
