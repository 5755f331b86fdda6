"""The rolling summary in a real host. test/scenario/test_summary.c has its rules."""

import itertools

import pytest
from harness import wait_until
from mock_model import Gate, MockModel, content_text, error, prompt_text, text
from rules_stage import Stage

CONFIG = """
[context]
max_tokens = 2500
[model.summary]
base_url = {}
model = small
price_in = 1
"""
STREAM = "test:private"


@pytest.fixture
def writer():
    numbers = itertools.count(1)
    with MockModel() as mock:
        mock.respond = lambda _: text(f"Ada keeps a quokka ({next(numbers)}).")
        yield mock


def talk_until(stage, is_done):
    for number in range(100):
        trace = stage.say("private", f"message {number} " + "and so on " * 30)
        assert trace["outcome"] == "replied"
        if is_done():
            return trace
    raise AssertionError("it never came to that")


def test_it_is_traced_billed_and_replayed_and_outlasts_a_kill(start_host, model, writer):
    stage = Stage(start_host, model, CONFIG.format(writer.url))
    held = Gate()
    writer.script(error(500, "down"), error(500, "down"), held.hold())
    talk_until(stage, lambda: len(writer.requests) == 3)
    assert [each["subject"] for each in stage.host.status()["troubles"]] == ["summary"]
    stage.host.kill()
    stage.host.start()
    stage.adapter = stage.host.adapter()
    again = writer.wait_requests(4)
    assert again[3] == again[2]

    trace = talk_until(stage, lambda: "quokka (3)" in stage.prompt)
    steps = stage.host.ask("trace", id=trace["id"])["steps"]
    [traced] = [step["prompt"] for step in steps if step["kind"] == "model"]
    sent = model.requests[-1]["messages"]
    assert list(map(content_text, traced)) == list(map(content_text, sent))
    assert "summary" in stage.host.cli("costs").stdout
    assert stage.host.status()["troubles"] == []

    stage.host.stop()
    calls = len(writer.requests), len(model.requests)
    assert stage.host.replay(STREAM)["differences"] == []
    assert calls == (len(writer.requests), len(model.requests))


def test_erasure_leaves_no_byte_of_it_and_ends_the_call_under_way(start_host, model, writer):
    stage = Stage(start_host, model, CONFIG.format(writer.url))
    talk_until(stage, lambda: "quokka" in stage.prompt)
    held = Gate()
    writer.respond = lambda _: held.hold(text("Ada keeps a quokka still."))
    calls = len(writer.requests)
    talk_until(stage, lambda: len(writer.requests) > calls)

    def holders():
        files = [path for path in stage.host.state_dir.rglob("*") if path.is_file()]
        return [path.name for path in files if b"quokka" in path.read_bytes()]

    assert holders()
    assert stage.host.cli("erase", "test:ada", "--yes").returncode == 0
    assert not any(each["in_flight"] for each in stage.host.status()["models"])
    held.open()
    wait_until(lambda: not writer.in_flight)
    stage.say("private", "hello again")
    assert "quokka" not in prompt_text(model.requests[-1])
    assert holders() == []
