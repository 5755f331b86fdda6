"""One suite for the three SDKs: each runs its probe, and the test is the host."""

import contextlib
import json
import os
import select
import shlex
import signal
import subprocess
import threading
from pathlib import Path

import msgpack
import pytest
from framing import framed, header
from harness import BUILD, PATIENCE, ROOT
from sdk_stage import Stage, command_for

PROBES = {
    "c": BUILD / "test/unit/sdk/probe",
    "python": ROOT / "test/unit/sdk/probe.py",
    "node": ROOT / "test/unit/sdk/probe.js",
}
SIGN, DROP, ECHO, COUNT, JUDGE, REMIND, RELAY = range(7)
SETUP = {
    "config": {"suffix": "!"},
    "secrets": {"token": "s3"},
    "bot": {"language": "zh"},
    "phrases": {"en": {"hint": "Be brief."}, "zh": {}},
}
VECTORS = json.loads(
    (ROOT / "proto/vectors.json").read_text(encoding="utf-8"),
    object_hook=lambda pairs: bytes.fromhex(pairs["$bytes"]) if "$bytes" in pairs else pairs,
)
ID = b"\x80\0\0\0"


@pytest.fixture(scope="module", params=PROBES)
def probe(request, tmp_path_factory):
    return command_for(PROBES[request.param], tmp_path_factory.mktemp("probe"))


@contextlib.contextmanager
def started(command, folder, setup=SETUP, **how):
    with contextlib.closing(Stage(command, folder, **how)) as stage:
        # The SDKs dial the event socket at different moments, and each waits for its greeting.
        threading.Thread(target=greet_watcher, args=[stage], daemon=True).start()
        stage.manifest = stage.call("hello", {"protocol": 1})
        stage.started = stage.call("init", setup)
        yield stage


def greet_watcher(stage):
    with contextlib.suppress(OSError):
        stage.watcher.set_result(stage.events)


def assert_clean_end(stage):
    status, output = stage.finish()
    assert (status, output.splitlines()[-1:]) == (0, ["stopped"]), output


@pytest.fixture(scope="module")
def stage(probe, tmp_path_factory):
    with started(probe, tmp_path_factory.mktemp("stage")) as stage:
        yield stage
        stage.process.stdin.close()
        assert_clean_end(stage)


def judge(text):
    return {"event": "preprocess", "params": {"history_text": text}, "subscription": JUDGE}


def sign(text):
    return {"event": "review_reply", "params": {"text": text}, "subscription": SIGN}


def test_vectors(stage):
    assert stage.calls.greeting.hex() == VECTORS["greetings"]["rep"]
    call = {"event": "on_chatter_step", "params": {}, "subscription": ECHO, "state": None}
    for vector in VECTORS["shortest"] + VECTORS["longer"]:
        stage.calls.write(ID + msgpack.packb(call)[:-1] + bytes.fromhex(vector["hex"]))
        reply = stage.calls.read()
        assert msgpack.unpackb(reply[4:]) == {"decision": "pass", "state": vector["value"]}
        if vector in VECTORS["shortest"]:
            assert b"\xa5state" + bytes.fromhex(vector["hex"]) in reply, vector["name"]
    for vector in VECTORS["refused"]:
        stage.calls.write(ID + bytes.fromhex(vector["hex"]))
        assert "unreadable call" in stage.calls.receive()[1].get("error", ""), vector["name"]
    for vector in VECTORS["exchanges"]:
        for byte in bytes.fromhex(vector["call"]):
            stage.calls.socket.sendall(bytes([byte]))
        reply = bytes.fromhex(vector["reply"])
        assert stage.calls.incoming.read(len(reply)) == reply, vector["name"]


def test_manifest(stage):
    manifest = stage.manifest
    wanted = {"name": "probe", "protocol": 1, "platform": "probe", "state_version": 3}
    assert manifest.items() >= (wanted | {"batch": True, "max_in_flight": 8}).items()
    late = {"weight": -5, "when": {"chat_type": "group"}, "timeout_ms": 5000}
    assert manifest["subscribe"][:2] == [
        {"event": "review_reply", "weight": 100, "fields": ["text", "roll"]},
        {"event": "review_reply", **late},
    ]
    assert manifest["options"] == [
        {"name": "suffix", "type": "text", "default": "!", "help": "What is added."},
        {"name": "chance", "type": "float", "default": 0.5, "help": "A chance."}
        | {"min": 0, "max": 1},
    ]
    properties = {"a": {"type": "integer"}, "b": {"type": "integer"}}
    parameters = {"type": "object", "properties": properties, "required": ["a", "b"]}
    assert manifest["tools"] == [{"name": "add", "description": "Adds.", "parameters": parameters}]


def test_the_start_may_add_subscriptions_and_tools(stage):
    assert stage.started["subscribe"][RELAY] == {"event": "on_message_sent", "weight": 0}
    assert [tool["name"] for tool in stage.started["tools"]] == ["add", "retire"]


def test_one_event_has_two_handlers(stage):
    assert stage.exchange(sign("hi")) == {"decision": "success", "set": {"text": "hi!"}}
    reply = stage.call("review_reply", subscription=DROP)
    assert reply == {"decision": "stop", "set": {"verdict": "drop"}, "note": "dropped"}


def test_only_the_state_that_changed_comes_back(stage):
    for before, after in ((None, 1), (41, 42)):
        reply = stage.call("after_chatter_step", subscription=COUNT, state=[1], sender_state=before)
        assert reply == {"decision": "pass", "sender_state": after}


def test_a_list_grows_with_a_phrase_and_a_secret(stage):
    reply = stage.call("build_negative_extra", {"fragments": ["a"]}, subscription=REMIND)
    assert reply["set"] == {"fragments": ["a", "Be brief.", "s3"]}


def test_tools_and_delivery(stage):
    reply = stage.call("call_tool", {"name": "add", "args": {"a": 2, "b": 3}})
    assert reply == {"decision": "success", "set": {"result": 5}}
    assert stage.call("call_tool", {"name": "sub"}) == {"error": "there is no tool sub"}
    assert stage.call("deliver", {"text": "你好"}) == {"decision": "success"}
    stage.wait_output("delivered 你好")


def test_watching(stage):
    watcher = stage.watcher.result(PATIENCE)
    assert watcher.greeting.hex() == VECTORS["greetings"]["sub"]
    watcher.write(b"on_turn_end\0" + msgpack.packb({"seq": 7}))
    stage.wait_output("saw on_turn_end 7")


def test_a_reply_too_large_for_the_wire_is_an_error(stage):
    size = 32 * 1024 * 1024 - 100
    with_suffix = SETUP | {"config": {"suffix": "!" * 200}}
    with started(stage.process.args, stage.folder / "large", with_suffix) as own:
        assert "32 MiB" in own.exchange(sign("a" * size))["error"]
        assert own.exchange(sign(""))["decision"] == "success"


def test_a_waiting_call_holds_up_its_own_frame_only(stage):
    first, second = stage.send([judge("one"), sign("a")]), stage.send(judge("two"))
    asked = dict(stage.control.receive() for _ in range(2))
    assert stage.control.greeting.hex() == VECTORS["greetings"]["req"]
    assert [request["params"]["prompt"] for request in asked.values()] == ["one", "two"]
    assert stage.exchange(sign("b"))["set"] == {"text": "b!"}

    one, two = asked
    stage.control.send(two, {"error": "no model"})
    assert stage.calls.receive() == (second, {"error": "no model"})
    stage.control.send(one, {"ok": {"text": "yes"}})
    reply_id, replies = stage.calls.receive()
    assert (reply_id, [each["set"] for each in replies]) == (
        first,
        [{"reason": "yes"}, {"text": "a!"}],
    )


def test_an_error_has_the_hosts_code_and_a_lost_connection_may_pass(probe, tmp_path):
    answers = [
        ({"error": "busy", "code": "again"}, "busy #again"),
        ({"error": "try again: only words"}, "try again: only words"),
        ({"error": "new", "code": "of_a_later_host"}, "new #of_a_later_host"),
    ]
    with started(probe, tmp_path) as stage:
        for answer, heard in answers:
            stage.send(judge("a"))
            stage.control.send(stage.control.receive()[0], answer)
            assert stage.calls.receive()[1] == {"error": heard}
        stage.send(judge("lost"))
        stage.control.receive()
        stage.control.close()
        assert stage.calls.receive()[1]["error"].endswith("closed #again")


def test_thousands_of_slow_requests_wait_at_once(stage):
    count = 2000
    stage.send([judge(str(number)) for number in range(count)])
    asked = [stage.control.receive() for _ in range(count)]
    for request_id, request in reversed(asked):
        stage.control.send(request_id, {"ok": {"text": request["params"]["prompt"]}})
    replies = stage.calls.receive()[1]
    assert [int(reply["set"]["reason"]) for reply in replies] == list(range(count))


def test_requests_keep_their_order_and_slow_ones_travel_alone(stage):
    methods = ["count"] * 300 + ["complete", "settle", "post", "post", "reload", "save"]
    requests = [{"method": name, "params": {"n": n}} for n, name in enumerate(methods)]
    # Its answer is read last: a handler that is the first to dial waits for our greeting.
    stage.send({"event": "on_message_sent", "params": {}, "subscription": RELAY, "state": requests})
    frames = []
    while sum(map(len, frames)) < len(requests):
        request_id, frame = stage.control.receive()
        listed = isinstance(frame, list)
        stage.control.send(request_id, [{"ok": {}}] * len(frame) if listed else {"ok": {}})
        frames.append(frame if listed else [frame])
    assert stage.calls.receive()[1]["decision"] == "pass"
    assert sum(frames, []) == requests
    shared = {request["method"] for frame in frames if len(frame) > 1 for request in frame}
    assert shared == ({"count", "post"} if stage.process.args == [str(PROBES["c"])] else set())


def test_tools_change_while_it_runs_and_control_is_dialled_only_then(probe, tmp_path):
    with started(probe, tmp_path) as stage:
        stage.exchange(sign("a"))
        assert select.select([stage.listeners["control"]], [], [], 0)[0] == []
        stage.send({"event": "call_tool", "params": {"name": "retire", "args": {}}})
        request = stage.control.receive()[1]
        stage.calls.receive()
        assert request == {"method": "declare", "params": {"name": "probe", "tools": []}}

        stage.send(judge("lost"))
        stage.control.receive()
        stage.control.close()
        assert "closed" in stage.calls.receive()[1]["error"]
        stage.calls.close()
        assert_clean_end(stage)


def test_a_plugin_on_the_shared_library_leaves_in_the_middle_of_a_frame(tmp_path):
    frame = framed(ID + msgpack.packb({"event": "unknown", "params": {"a": bytes(8_000_000)}}))

    def flood(link, flowing):
        with contextlib.suppress(OSError):
            for _ in range(1000):
                link.sendall(frame)
                flowing.set()

    with started([str(PROBES["c"])], tmp_path) as stage:
        flowing = threading.Event()
        sender = threading.Thread(target=flood, args=[stage.calls.socket, flowing])
        sender.start()
        assert flowing.wait(PATIENCE)
        stage.process.stdin.close()
        assert_clean_end(stage)
        sender.join()


def test_a_plugin_on_the_shared_library_loads_no_nng(tmp_path):
    with started([str(PROBES["c"])], tmp_path) as stage:
        loaded = Path(f"/proc/{stage.process.pid}/maps").read_text()
        assert "libndfc" in loaded
        assert "libnng" not in loaded


@pytest.mark.parametrize(
    "broken",
    [b"\2" + header(5)[1:], header(32 * 1024 * 1024 + 5), header(2**64 - 1), framed(b"\x80")],
    ids=["another mark", "too long", "the greatest length", "no request id"],
)
def test_broken_framing_ends_the_link_after_the_calls_before_it(broken, tmp_path):
    with started([str(PROBES["c"])], tmp_path) as stage:
        stage.calls.socket.sendall(framed(ID + msgpack.packb(sign("hi"))) + broken)
        assert stage.calls.receive()[1]["set"] == {"text": "hi!"}
        assert_clean_end(stage)


def test_answers_wait_for_a_host_that_is_not_reading(tmp_path):
    texts = [str(number) * 300_000 for number in range(10)]
    with started([str(PROBES["c"])], tmp_path) as stage:
        sent = [(stage.send(sign(text)), text + "!") for text in texts]
        received = [stage.calls.receive() for _ in texts]
        assert [(each, reply["set"]["text"]) for each, reply in received] == sent


def test_a_start_that_is_refused(probe, tmp_path):
    with started(probe, tmp_path, {"config": {"suffix": "bad"}}) as stage:
        assert stage.started == {"error": "the suffix is bad"}


def test_by_hand_it_attaches_even_in_a_deep_folder_and_leaves_open_calls_to_the_host(
    probe, tmp_path
):
    with started(probe, tmp_path / ("deep" * 40), attach=True) as stage:
        stage.process.stdin.close()
        stage.send(judge("never answered"))
        stage.control.receive()
        stage.process.send_signal(signal.SIGINT)
        assert stage.calls.read() is None
        assert_clean_end(stage)


def test_a_kill_lets_it_clean_up_and_counts_as_no_fault(probe, start_host):
    host = start_host(plugins=[shlex.join(probe)])
    for kills in range(1, 7):
        os.kill(host.plugin("probe")["pid"], signal.SIGTERM)
        host.wait_log("plugin probe is ready", kills + 1)
    assert host.log.count("was killed by signal 15") == host.log.count("[probe] stopped") == 6
    assert "starts again in" not in host.log


def test_with_no_host_it_says_what_to_do(probe, tmp_path):
    own = {key: value for key, value in os.environ.items() if not key.startswith("NDFC_")}
    environment = own | {"NDFC_STATE_DIR": str(tmp_path)}
    result = subprocess.run(probe, env=environment, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert f"{tmp_path}/control.sock" in result.stderr and "Start ndfc-host" in result.stderr
