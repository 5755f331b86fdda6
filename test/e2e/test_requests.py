"""What the host says about a request beside its answer: an error's code, an unknown param."""

import threading

from harness import PATIENCE
from web_stage import Web


def code_of(host, method, **params):
    with host.control() as peer:
        answer = peer.exchange({"method": method, "params": params})
    assert "error" in answer
    return answer.get("code")


def post_params(number):
    message = {"id": str(number), "sender_id": "ada", "text": "hi"}
    return {"stream_id": "test:1", "chat_type": "private", "message": message}


def test_only_an_error_that_a_program_can_act_on_has_a_code(start_host):
    host = start_host("[limits]\nposts_per_second = 1")
    with host.control() as peer:
        answers = peer.exchange([{"method": "post", "params": post_params(n)} for n in range(200)])
    assert {answer["code"] for answer in answers if "error" in answer} == {"again"}
    assert code_of(host, "messages", stream_id="test:2") == "not_found"
    assert code_of(host, "trace", id=999) == "not_found"
    assert code_of(host, "image", ref=999) == "not_found"
    assert code_of(host, "trace", id="one") is None
    assert code_of(host, "post", **post_params(1) | {"stream_id": "bare"}) is None


def test_a_refusal_by_a_stopping_host_may_pass(start_host):
    """The host drains for as long as the adapter holds a delivery."""
    host = start_host()
    delivering, released = threading.Event(), threading.Event()

    def hold(_):
        delivering.set()
        released.wait(PATIENCE)

    host.adapter().respond = hold
    host.ask("send", stream_id="test:1", text="hi")
    assert delivering.wait(PATIENCE)
    host.process.terminate()
    host.wait_log("info: stopping")
    try:
        assert code_of(host, "set_settings", changes=[]) == "again"
    finally:
        released.set()
    assert host.process.wait(PATIENCE) == 0


def test_the_web_plugin_goes_by_the_code_and_not_by_the_words(start_host):
    web = Web(start_host)
    final = web.post("/console/ask/reload", {"name": "it is stopping"})
    assert (final.status, list(final.json)) == (400, ["error"])
    missing = web.post("/console/ask/trace", {"id": 999})
    assert (missing.status, missing.json["code"]) == (400, "not_found")
    assert web.get("/api/replies?conversation=new").json["replies"] == []


def warnings_of(host):
    host.expects_unknown_params = True
    return [
        line.partition("warning: ")[2] for line in host.log.splitlines() if "unknown param" in line
    ]


def test_an_unknown_param_is_logged_once_and_the_call_succeeds(start_host):
    host = start_host()
    for _ in range(3):
        assert host.ask("traces", limt=1, colour="red") == []
        assert host.ask("replies", limt=1) == []
        posted = host.post("test:1", "hi", mention_bot=True, extra={"free": 1}, from_bot=True)
        assert not posted["duplicate"]
    assert warnings_of(host) == [
        'the method traces ignores the unknown param "limt"; did you mean "limit"?',
        'the method traces ignores the unknown param "colour"',
        'the method replies ignores the unknown param "limt"; did you mean "limit"?',
        'the method post ignores the unknown param "mention_bot" in message; '
        'did you mean "mentions_bot"?',
    ]


def test_unknown_params_neither_flood_nor_forge_the_log(start_host, model):
    key = "sk-0123456789abcdef"
    actor = f"[model.actor]\nbase_url = {model.url}\nmodel = mock\napi_key_env = KEY\n"
    host = start_host(actor, env={"KEY": key})
    host.ask("status", **{"a\n\x1b[2J": 1, "x" * 68 + key: 1, "长" * 100_000: 1})
    forged, secret, long = warnings_of(host)
    assert forged.endswith(r'"a\n\x1b[2J"')
    assert key[:6] not in secret
    assert long.endswith(f'"{"长" * 26}"')
    for start in (0, 1000):
        host.ask("status", **{f"p{number}": 1 for number in range(start, start + 1000)})
    assert warnings_of(host)[200:] == ["after 200 unknown params, no more are logged"]
