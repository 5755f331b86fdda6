"""The model client through the real host, against strict mock endpoints."""

import json
import socket
import ssl
import subprocess

import pytest
from harness import Refused, wait_until
from mock_model import (
    Gate,
    MockModel,
    call,
    error,
    hang_up,
    last_user_text,
    raw,
    raw_call,
    say,
    text,
)

KEY = "sk-test-0123456789abcdef"
QUICK_RETRIES = "[reply]\nretry_delays = 0.01, 0.01, 0.01\n"


def task(name, url, **keys):
    lines = [f"{key} = {value}" for key, value in ({"base_url": url, "model": name} | keys).items()]
    return "\n".join([f"[model.{name}]", *lines, ""])


def actor_status(host):
    return next(entry for entry in host.status()["models"] if entry["task"] == "actor")


def whole_traces(host):
    return json.dumps([host.ask("trace", id=trace["id"]) for trace in host.ask("traces")])


def reply_to(host, adapter, words):
    host.post("test:1", words)
    return adapter.next()["text"]


@pytest.fixture
def spare():
    with MockModel() as mock:
        yield mock


def test_reasoning_returns_to_its_endpoint_alone_and_is_never_shown(start_host, model, spare):
    host = start_host(task("actor", model.url, fallback="spare") + task("spare", spare.url))
    adapter = host.adapter()
    lookup = raw_call("lookup", "{}", extra_content={"google": {"thought_signature": "c2ln"}})
    model.script(text(None, reasoning_content="private musing") + lookup, say("first"))
    assert reply_to(host, adapter, "one") == "first"
    caller = next(m for m in model.requests[1]["messages"] if "tool_calls" in m)
    assert caller["reasoning_content"] == "private musing"
    assert caller["tool_calls"][0]["extra_content"] == {"google": {"thought_signature": "c2ln"}}

    model.script(error(500, "down"))
    assert reply_to(host, adapter, "two") == "echo: two"
    assert "lookup" in json.dumps(spare.requests)
    assert "private musing" not in json.dumps(spare.requests)
    assert [sent["text"] for sent in adapter.delivered] == ["first", "echo: two"]


def test_an_answer_of_nothing_but_thought_is_retried_and_recorded(start_host, model):
    host = start_host(QUICK_RETRIES)
    adapter = host.adapter()
    model.script(text("<think>hmm"), text("<think>ah</think>Hello."))
    assert reply_to(host, adapter, "hi") == "Hello."
    host.settle("test:1")
    [record] = host.ask("records")
    assert (record["status"], record["retry_count"]) == ("PASS", 1)


def test_a_copied_line_header_is_not_part_of_the_reply(start_host, model):
    host = start_host()
    adapter = host.adapter()
    carried_on = text("[12:03] Ada (#m1): Paris.\nOf course.\n\n[12:04] Ada (#m2): Thanks!")
    model.script(carried_on, text("[1] See\nthe fix (#12): done"))
    assert reply_to(host, adapter, "one") == "Paris.\nOf course."
    assert reply_to(host, adapter, "two") == "[1] See\nthe fix (#12): done"


def test_a_quoted_key_reaches_neither_chat_nor_log_nor_trace(start_host, model):
    model.key = KEY
    model.respond = lambda body: error(401, f"Incorrect API key provided: {KEY}")
    config = task("actor", model.url, api_key_env="MODEL_KEY") + "[reply]\nmax_retries = 0\n"
    host = start_host(config, env={"MODEL_KEY": KEY})
    adapter = host.adapter()
    host.post("test:1", "hi")
    wait_until(lambda: host.ask("records", status="FAIL"))
    host.wait_log("provided: [secret]")
    assert "provided: [secret]" in whole_traces(host)
    shown = [host.log, whole_traces(host), host.status(), host.ask("records")]
    assert KEY not in json.dumps(shown)
    assert not any(KEY.encode() in file.read_bytes() for file in host.state_dir.glob("ndfc.db*"))
    assert adapter.delivered == []


def test_spent_quota_moves_later_turns_to_the_fallback(start_host, model, spare):
    host = start_host(task("actor", model.url, fallback="spare") + task("spare", spare.url))
    adapter = host.adapter()
    model.script(error(429, "You exceeded your quota", "insufficient_quota", retry_after=3000))
    assert reply_to(host, adapter, "one") == "echo: one"
    assert reply_to(host, adapter, "two") == "echo: two"
    assert (len(model.requests), len(spare.requests)) == (1, 2)
    assert actor_status(host)["paused_seconds"] > 60


def test_the_cap_holds_and_connections_are_kept(start_host, model):
    host = start_host(task("actor", model.url, max_in_flight=3))
    adapter = host.adapter()
    gate = Gate()
    model.respond = lambda body: gate.hold()
    for number in range(20):
        host.post(f"test:{number}", f"number {number}")
    model.wait_requests(3)
    wait_until(lambda: actor_status(host)["waiting"] == 17)
    gate.open()
    assert {adapter.next()["text"] for _ in range(20)} == {f"echo: number {n}" for n in range(20)}
    assert (model.peak_in_flight, model.connections) == (3, 3)


def test_bad_calls_are_answered_and_replayed_in_a_form_that_is_accepted(start_host, model):
    host = start_host()
    adapter = host.adapter()
    cut = raw_call("send_text", '{"content": "cu', id="")
    model.script(cut + call("multi_tool_use.parallel") + raw_call("lookup", {"q": 1}), say("whole"))
    assert reply_to(host, adapter, "hi") == "whole"
    assert [m["role"] for m in model.requests[1]["messages"]].count("tool") == 3


def test_a_model_that_refuses_tools_answers_in_plain_text(start_host, model):
    host = start_host()
    adapter = host.adapter()
    assert reply_to(host, adapter, "one") == "echo: one"
    refusal = error(400, "tiny does not support tools")
    model.respond = lambda body: refusal if "tools" in body else text(last_user_text(body))
    assert reply_to(host, adapter, "two") == "two"
    assert reply_to(host, adapter, "three") == "three"
    assert ["tools" in body for body in model.requests] == [True, True, False, False]
    assert {"role": "assistant", "content": "echo: one"} in model.requests[-1]["messages"]


def test_each_broken_endpoint_gives_its_own_reason(start_host, model):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = start_host(
            task("actor", model.url + "//")
            + task("bare", model.url.removesuffix("/v1"))
            + task("deaf", f"http://me:hunter2@127.0.0.1:{deaf.getsockname()[1]}/v1")
            + task("slow", model.url, timeout_seconds=1)
        )

        def reason(name):
            with pytest.raises(Refused) as refusal:
                host.ask("complete", prompt="hi", task=name)
            return str(refusal.value)

        model.script(hang_up(), raw(b" " * (9 << 20)), raw(b"<html>Sign in"))
        assert "Empty reply" in reason("actor")
        assert "over 8 MiB" in reason("actor")
        assert "Sign in" in reason("actor")
        assert "end in /v1" in reason("bare")
        assert "connect" in reason("deaf")
        assert "hunter2" not in reason("deaf") + host.log + json.dumps(host.status())
        assert host.ask("complete", prompt="x" * (2 << 20), task="unheard-of")["text"] == "ok"
        model.script(Gate().hold())
        assert "timed out after 1 s" in reason("slow")


def test_https_needs_a_trusted_certificate(start_host, tmp_path):
    pem = tmp_path / "server.pem"
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=mock -addext"
    names = ["subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem]
    subprocess.run([*make.split(), *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with MockModel(tls=tls) as secure:
        wary = start_host(task("actor", secure.url), state_dir=tmp_path / "wary")
        with pytest.raises(Refused, match="certificate"):
            wary.ask("complete", prompt="hi")
        trusting = start_host(task("actor", secure.url), env={"SSL_CERT_FILE": str(pem)})
        assert trusting.ask("complete", prompt="hi")["text"] == "ok"


def test_the_rehearsal_runs_the_whole_pipeline(start_host):
    host = start_host("[model.actor]\nbase_url =\n", defaults=True)
    adapter = host.adapter()
    first = reply_to(host, adapter, "hello there")
    assert "not a model" in first and '"hello there"' in first
    assert reply_to(host, adapter, '!tool send_text {"content": "by hand"}') == "by hand"
    assert "nothing returned: There is no tool" in reply_to(host, adapter, "!tool nothing")
    host.post("test:room", "anyone here?", chat_type="group")
    assert '"anyone here?"' in adapter.next()["text"]
