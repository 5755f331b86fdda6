"""`check-model` says what works at an endpoint, and which setting to change."""

import base64
import json
import socket
import struct
import subprocess
import zlib

import pytest
from harness import HOST, PATIENCE, SANITIZER_REPORT, environment
from mock_anthropic import MockAnthropic
from mock_model import MockModel, call, error, raw, text, tool_names
from mock_responses import MockResponses

KEY = "sk-right-0123456789"
WRONG_KEY = "sk-wrong-0123456789"
APIS = {"chat": MockModel, "anthropic": MockAnthropic, "responses": MockResponses}


def picture_in(body):
    content = body["messages"][-1]["content"]
    parts = content if isinstance(content, list) else []
    urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    return base64.b64decode(urls[0].partition(",")[2]) if urls else None


def colour_of(png):
    """Reads a picture with a palette of one colour."""
    chunks, rest = {}, png[8:]
    while rest:
        size = struct.unpack(">I", rest[:4])[0]
        assert struct.pack(">I", zlib.crc32(rest[4 : 8 + size])) == rest[8 + size : 12 + size]
        chunks[rest[4:8]], rest = rest[8 : 8 + size], rest[12 + size :]
    assert not any(zlib.decompress(chunks[b"IDAT"]))
    return {b"\xff\xff\x00": "Yellow."}[chunks[b"PLTE"]]


class Able:
    """A model that can do everything. `flaw(body)` may answer in its place."""

    def __init__(self, flaw=lambda body: None):
        self.flaw = flaw
        self.seen = set()

    def __call__(self, body):
        first, last = body["messages"][0], body["messages"][-1]
        if answer := self.flaw(body):
            return answer
        if last["role"] == "tool":
            return text(f"It is {last['content']}.")
        if tool_names(body):
            return call(tool_names(body)[0], locker=7) + text(None, reasoning_content="hm")
        if picture_in(body):
            return text(colour_of(picture_in(body)))
        cached = 2048 if first["content"] in self.seen else 0
        self.seen.add(first["content"])
        return text("ready").using(2100, 2, prompt_tokens_details={"cached_tokens": cached})


@pytest.fixture
def server():
    with MockModel(key=KEY) as mock:
        mock.respond = Able()
        yield mock


@pytest.fixture
def check(tmp_path, server):
    """Runs the command. No key may reach what it prints."""

    def run(*args, more="", url=server.url, key=KEY, task="actor"):
        config = tmp_path / "ndfc.ini"
        config.write_text(f"[model.{task}]\nbase_url = {url}\nmodel = m\napi_key_env = K\n{more}\n")
        done = subprocess.run(
            [HOST, "check-model", "--config", config, *args],
            env=environment(tmp_path, {"K": key} if key else {}),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        printed = done.stdout + done.stderr
        assert not SANITIZER_REPORT.search(printed), printed
        assert KEY not in printed and WRONG_KEY not in printed
        return done

    return run


@pytest.fixture
def findings(check):
    """By check, each as "result: text advice", and under "exit" the exit code."""

    def run(*args, **options):
        done = check("--json", *args, **options)
        report = json.loads(done.stdout)
        assert report["works"] == (done.returncode == 0)
        found = {f["check"]: "{result}: {text} {advice}".format(**f) for f in report["findings"]}
        return found | {"exit": done.returncode}

    return run


def has(finding, result, *phrases):
    return finding.startswith(result) and all(phrase in finding for phrase in phrases)


def test_a_model_that_can_do_everything_passes_in_six_calls(check, server, tmp_path):
    done = check(more="price_in = 100")
    assert (done.returncode, done.stderr) == (0, "")
    assert [line.split()[:2] for line in done.stdout.splitlines() if line[:1].isalpha()] == [
        ["ok", name] for name in ("endpoint", "key", "tools", "pictures", "caching", "usage")
    ]
    for words in ("reads the result", "2048 of 2100", "set price_cached", "It cost 0.660."):
        assert words in done.stdout
    assert "[model.actor] works. The check used 6,636 tokens in 6 calls." in done.stdout
    assert server.requests[2]["messages"][1]["reasoning_content"] == "hm"
    assert [path.name for path in tmp_path.iterdir()] == ["ndfc.ini"]


@pytest.mark.parametrize(("key", "words"), [(WRONG_KEY, "refuses the key"), (None, "none is set")])
def test_a_wrong_or_missing_key(findings, check, key, words):
    found = findings(key=key)
    assert has(found["key"], "failed", words, "api_key_env")
    assert (found["exit"], "tools" in found) == (1, False)
    assert "does not work" in check(key=key).stdout


@pytest.mark.parametrize("ending", ["", "/", "/v1/messages", "/v1/v1"])
def test_a_wrong_ending_of_the_url_is_mended_and_the_rest_is_checked(findings, server, ending):
    found = findings(url=server.url.removesuffix("/v1") + ending)
    assert has(found["endpoint"], "failed", f"Set base_url = {server.url} in [model.actor]")
    assert has(found["tools"], "ok") and found["exit"] == 1


@pytest.mark.parametrize("given", APIS)
@pytest.mark.parametrize("spoken", APIS)
def test_the_api_that_the_server_speaks_is_found(findings, spoken, given):
    with APIS[spoken](key=KEY) as server:
        server.script(text("ready"), call("get_locker_word", locker=7), text("tangerine"))
        server.script(text("yellow"))
        found = findings(url=server.url, more=f"api = {given}")
    if given == spoken:
        assert found["exit"] == 0
    else:
        assert has(found["endpoint"], "failed", f"Set api = {spoken} in [model.actor]")
    assert has(found["tools"], "ok", "reads the result") and has(found["pictures"], "ok")
    assert has(found["caching"], "note" if spoken == "chat" else "ok")


def test_a_key_that_is_refused_with_status_400(findings, server):
    server.respond = lambda body: error(400, "Please pass a valid API key")
    assert has(findings()["key"], "failed", "refuses the key")


def test_a_url_that_no_ending_mends(findings, server):
    found = findings(url=f"{server.url}/elsewhere?key={KEY}")
    assert has(found["endpoint"], "failed", "No other api helps")


def test_a_fault_that_passes_is_not_blamed_on_a_setting(findings, server):
    server.script(error(502, "bad gateway"))
    assert findings()["exit"] == 0


def test_a_wrong_url_and_a_wrong_key_together(findings, server):
    found = findings(url=server.url.removesuffix("/v1"), key=WRONG_KEY)
    assert has(found["endpoint"], "failed", f"base_url = {server.url}", "refuses the key")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (error(404, "The model `m` does not exist", "model_not_found"), 'Check model (now "m")'),
        (error(429, "You exceeded your current quota", "insufficient_quota"), "out of credit"),
        (error(400, "Your credit balance is too low"), "out of credit"),
        (error(503, "overloaded"), "The fault is the server's"),
        (raw(b"<html>Welcome</html>"), "base_url"),
        (text(""), "max_tokens"),
    ],
)
def test_an_endpoint_that_gives_no_answer(findings, server, answer, words):
    server.respond = lambda body: answer
    found = findings(
        more=f"fallback = spare\n[model.spare]\nbase_url = {server.url}\nmodel = spare"
    )
    assert has(found["endpoint"], "failed", words)
    assert {body["model"] for body in server.requests} == {"m"}


def test_a_server_that_is_down_and_no_server_at_all(findings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        found = findings(url=f"http://ada:{KEY}@127.0.0.1:{closed.getsockname()[1]}/v1")
    assert has(found["endpoint"], "failed", "that the server runs")
    assert has(findings(url="")["endpoint"], "failed", "rehearsal", "Set base_url")


@pytest.mark.parametrize(
    "flaw",
    [
        lambda body: "tools" in body and text("I cannot do that."),
        lambda body: "tools" in body and error(400, "this model does not support tools"),
        lambda body: "tools" in body and error(400, "never heard of that"),
        lambda body: body["messages"][-1]["role"] == "tool" and error(500, "template error"),
    ],
)
def test_a_model_without_tools_is_told_to_say_so(findings, server, flaw):
    server.respond = Able(flaw)
    assert has(findings()["tools"], "failed", "tools = false")
    assert has(findings("judge", task="judge")["tools"], "note", "tools = false")
    assert findings(more="tools = false")["exit"] == 0


def test_a_passing_fault_is_not_blamed_on_tools(findings, server):
    server.respond = Able(lambda body: "tools" in body and error(503, "overloaded"))
    tools = findings()["tools"]
    assert has(tools, "failed", "could not be checked") and "tools = false" not in tools


def test_pictures_are_a_failure_only_where_the_config_sends_them(findings, server):
    server.respond = Able(lambda b: picture_in(b) and error(500, "image input is not supported"))
    assert has(findings()["pictures"], "note", "sends it none")
    native = findings(more="[plugin]\nnative_multimodal = true")
    assert has(native["pictures"], "failed", "native_multimodal = false")
    assert has(findings("vision", task="vision")["pictures"], "failed", "Set model")
    behind = f"[model.vision]\nbase_url = {server.url}\nfallback = actor"
    assert has(findings(more=behind)["pictures"], "failed", "Set model")


@pytest.mark.parametrize(
    ("long_answer", "result", "words"),
    [
        (None, "ok", "came from its cache"),
        (error(400, "too long", "context_length_exceeded"), "note", "max_tokens in [context]"),
    ],
)
def test_a_long_prompt_is_tried_where_a_short_one_is_not_cached(
    findings, server, long_answer, result, words
):
    def flaw(body):
        first = body["messages"][0]
        if first["role"] == "system":
            return long_answer if len(first["content"]) > 4000 else text("ready")
        return None

    server.respond = Able(flaw)
    assert has(findings()["caching"], result, words)


def test_a_plain_server_gets_notes_and_passes(findings, server):
    def plain(body):
        if "temperature" in body:
            return error(400, "Unsupported parameter: 'temperature' is not supported")
        message = {"role": "assistant", "content": f"Blue, and your key is {KEY}."}
        return raw({"choices": [{"message": message, "finish_reason": "stop"}]})

    server.respond = plain
    found = findings(more="tools = false\ntemperature = 1")
    assert has(found["pictures"], "note", "may not see it")
    assert has(found["caching"], "note", "nothing of a repeated prompt")
    assert has(found["usage"], "note", "estimate")
    assert has(found["adapted"], "note", "refuses temperature")
    assert found["exit"] == 0


def test_an_unknown_task_and_a_bad_config_are_wrong_calls(check, server):
    unknown = check("acter")
    assert (unknown.returncode, "its tasks are actor" in unknown.stderr) == (2, True)
    assert check(more="api = soap").returncode == 2
    assert server.requests == []
