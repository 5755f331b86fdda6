"""`plugin check` passes what the host accepts, and names each fault of what it does not."""

import json
import shlex
import socket
import subprocess
import sys

import pytest
from harness import BUILD, HOST, ROOT
from sdk_stage import command_for

SHOUT = ROOT / "test/support/shout_plugin.py"

# With no SDK, so that it can do wrong. Each case replaces some of the three functions.
RAW = """
import os, socket, struct, sys, time
import msgpack

def dial(variable, role):
    link = socket.socket(socket.AF_UNIX)
    link.connect(os.environ[variable])
    link.sendall(b"\\0SP\\0\\0" + role + b"\\0\\0")
    incoming = link.makefile("rb")
    incoming.read(8)
    return link, incoming

def send(link, body):
    link.sendall(struct.pack(">BQ", 1, len(body)) + body)

def ask(request):
    link, incoming = dial("NDFC_CONTROL", b"\\x30")
    send(link, b"\\x80\\0\\0\\1" + msgpack.packb(request))
    return msgpack.unpackb(incoming.read(struct.unpack(">BQ", incoming.read(9))[1])[4:])

manifest = {"name": "raw", "protocol": 1}
manifest["subscribe"] = [{"event": "review_reply", "timeout_ms": 60000}]
PASS = {"decision": "pass"}
start = handle = lambda call: PASS
leave = lambda: None
%s
link, incoming = dial("NDFC_SOCKET", b"\\x31")
while header := incoming.read(9):
    frame = incoming.read(struct.unpack(">BQ", header)[1])
    call = msgpack.unpackb(frame[4:])
    event = call["event"] if isinstance(call, dict) else None
    reply = manifest if event == "hello" else (start if event == "init" else handle)(call)
    send(link, frame[:4] + (reply if isinstance(reply, bytes) else msgpack.packb(reply)))
leave()
"""


def check(spec, *flags):
    command = [HOST, "plugin", "check", "--json", spec, *flags]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr, result.stderr
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["ok"] else 1)
    return report


def faults(report):
    return [
        f"{each['result']} {each['subject']}: {each['detail']}"
        for each in report["findings"]
        if each["result"] != "ok"
    ]


def check_raw(folder, change, *flags):
    (folder / "raw.py").write_text(RAW % change)
    return check(shlex.join([sys.executable, str(folder / "raw.py")]), *flags)


def replying(reply):
    return f"handle = lambda call: {reply}"


def setting(fields):
    return replying(f"{{'decision': 'success', 'set': {fields}}}")


FAULTS = {
    "exit at once": ("sys.exit(3)", "failed hello", "status 3 before it connected"),
    "no name": ("del manifest['name']", "failed hello", "name is missing"),
    "protocol": ("manifest['protocol'] = 2", "failed hello", "protocol is 2"),
    "event": ("manifest['subscribe'] = [{'event': 'reveiw'}]", "failed hello", 'no event "reveiw"'),
    "refusal": ("start = lambda call: {'error': 'no key'}", "failed init", "no key"),
    "read-only": (setting({"persona": "a"}), "failed review_reply", "persona is read-only"),
    "type": (setting({"text": 1}), "failed review_reply", "text must be text, not int"),
    "decision": (replying({}), "failed review_reply", "decision is missing"),
    "garbage": (replying(b"\xc1"), "failed review_reply", "cannot be read"),
    "error": (replying({"error": "oops"}), "failed review_reply", "oops"),
    "crash": (replying("sys.exit(4)"), "failed review_reply", "exited with status 4"),
    "hang": (
        replying("time.sleep(600)") + "; manifest['subscribe'][0]['timeout_ms'] = 50",
        "failed review_reply",
        "within 50 ms",
    ),
    "own state": (
        "manifest['state_version'] = 1\n"
        + replying("{'error': 'again'} if call['state'] else PASS | {'state': 1}"),
        "failed review_reply",
        "on a second call",
    ),
    "batch": ("manifest['batch'] = True", "failed batch", "a list of 2 replies"),
    "request": (
        replying("ask({'method': 'send', 'params': {'text': 'a'}}) and PASS"),
        "failed request",
        "send: stream_id is missing",
    ),
    "bad exit": ("leave = lambda: sys.exit(5)", "failed exit", "status 5"),
    "misspelt key": ("manifest['platfrom'] = 'a'", "warning manifest", 'mean "platform"'),
    "set with pass": (
        replying("PASS | {'set': {'text': 'a'}}"),
        "warning review_reply",
        "ignored with pass",
    ),
    "lost state": (replying("PASS | {'state': 1}"), "warning review_reply", "no state_version"),
    "absent field": (
        replying("PASS if 'sender_id' in call['params'] else {'error': 'who?'}"),
        "warning review_reply",
        "may be absent",
    ),
    "tool": (
        "manifest |= {'subscribe': [], 'tools': [{'name': 't'}]}\n" + replying({"error": "no"}),
        "warning tool t",
        "no",
    ),
}


@pytest.mark.parametrize(("change", "verdict", "cause"), FAULTS.values(), ids=FAULTS)
def test_each_fault_is_named(tmp_path, change, verdict, cause):
    report = check_raw(tmp_path, change)
    (fault,) = faults(report)
    assert fault.startswith(f"{verdict}: ") and cause in fault
    assert report["ok"] == verdict.startswith("warning")


def test_a_crash_does_not_hide_the_next_fault(tmp_path):
    change = "manifest['subscribe'].append({'event': 'preprocess', 'timeout_ms': 60000})\n"
    change += replying("sys.exit(4) if call['subscription'] == 0 else {}")
    found = faults(check_raw(tmp_path, change))
    assert [fault.split(":")[0] for fault in found] == ["failed review_reply", "failed preprocess"]


def test_every_sample_fits_the_schema(tmp_path):
    """The plugin sets each writable field to what it was given, and reads all the others."""
    change = f"""
sys.path.insert(0, {str(ROOT / "proto")!r})
sys.dont_write_bytecode = True
import schema
events = {{each.wire_name: each for each in schema.load().events}}
manifest["subscribe"] = [{{"event": name, "timeout_ms": 60000}} for name in events]
manifest |= {{"platform": "raw", "tools": [{{"name": "t"}}]}}
def handle(call):
    fields, params = events[call["event"]].fields, call["params"]
    assert all(field.optional or params[field.name] is not None for field in fields)
    own = [field.name for field in fields if field.writable and field.name in params]
    return {{"decision": "success", "set": {{name: params[name] for name in own}}}}
"""
    report = check_raw(tmp_path, change)
    assert faults(report) == []
    assert len(report["findings"]) > 35


def test_searches_and_vectors_are_answered_in_the_hosts_shapes(tmp_path):
    change = """
def handle(call):
    assert ask({"method": "search", "params": {"query": "cat"}})["ok"] == []
    first, second = ask({"method": "embed", "params": {"texts": ["a", "b"]}})["ok"]
    assert len(first) == len(second) > 0 and all(type(each) is float for each in first)
    return PASS
"""
    assert faults(check_raw(tmp_path, change)) == []


def test_a_program_that_does_not_exist():
    (fault,) = faults(check("./no-such-plugin"))
    assert "no-such-plugin" in fault


def test_a_plugin_with_no_sdk_passes():
    report = check(shlex.join([sys.executable, str(SHOUT)]))
    assert (report["name"], faults(report)) == ("shout", [])


@pytest.mark.parametrize("probe", ["probe", "probe.py", "probe.js"])
def test_all_that_an_sdk_does_passes(tmp_path, probe):
    source = (ROOT if "." in probe else BUILD) / "test/unit/sdk" / probe
    (tmp_path / "ndfc.ini").write_text("[process.probe]\ntimeout_ms = 60000\n")
    report = check(shlex.join(command_for(source, tmp_path)), "--config", tmp_path / "ndfc.ini")
    assert [fault for fault in faults(report) if fault.startswith("failed")] == []


def test_secrets_need_a_config_and_then_no_message_is_taken(tmp_path, monkeypatch):
    monkeypatch.setenv("RAW_TOKEN", "a-real-token")
    change = """
manifest["options"] = [{"name": "token_env", "type": "text", "default": "RAW_TOKEN"}]
message = {"id": "1", "sender_id": "u"}
post = {"method": "post", "params": {"stream_id": "a:1", "chat_type": "group", "message": message}}
start = lambda call: {"error": f"{list(call['params']['secrets'])} {ask(post)}"}
"""
    assert "[] {'ok': " in faults(check_raw(tmp_path, change))[0]
    (tmp_path / "ndfc.ini").write_text("")
    report = check_raw(tmp_path, change, "--config", tmp_path / "ndfc.ini")
    assert "['token'] {'error': 'try again: " in faults(report)[0]


# What each needs in order to start. Nothing listens at {refusing}.
SETTINGS = {
    "discord": "base_url = http://127.0.0.1:{refusing}\ntoken_env = CHECK_TOKEN",
    "halo": "base_url = http://127.0.0.1:{refusing}\ntoken_env = CHECK_TOKEN",
    "irc": "server = 127.0.0.1\nport = {refusing}",
    "onebot": "listen = 127.0.0.1:{free}",
    "satori": "url = http://127.0.0.1:{refusing}",
    "telegram": "base_url = http://127.0.0.1:{refusing}\ntoken_env = CHECK_TOKEN",
    "web": "listen = 127.0.0.1:{free}",
}


@pytest.mark.parametrize("name", sorted(p.parent.name for p in ROOT.glob("plugins/*/main.c")))
def test_every_bundled_plugin_passes(name, tmp_path, monkeypatch):
    monkeypatch.setenv("CHECK_TOKEN", "123456:sample-token")
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        with socket.create_server(("127.0.0.1", 0)) as free:
            ports = {"refusing": refusing.getsockname()[1], "free": free.getsockname()[1]}
        own = SETTINGS.get(name, "").format(**ports)
        config = f"[process.{name}]\ntimeout_ms = 60000\n[plugin.{name}]\n{own}\n"
        (tmp_path / "ndfc.ini").write_text(config)
        report = check(name, "--config", tmp_path / "ndfc.ini")
    assert (report["name"], faults(report)) == (name, [])
