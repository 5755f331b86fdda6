"""Who goes first at a model that takes one request at a time."""

import pytest
from harness import wait_until
from mock_model import Gate, last_user_text, prompt_text
from rules_stage import Stage, is_verdict_request, verdict

CONFIG = """
[model.actor]
base_url = {}
model = mock
max_in_flight = 1
[plugin.preprocess_probability_bypass]
always_on_mention = true
base_bypass_probability = 0
name_mention_bonus = 0
unread_message_bonus = 0
"""


def refuse_at_the_gate(body):
    return verdict(False) if is_verdict_request(body) else None


def wait_for_queue(stage, length):
    wait_until(lambda: sum(each["waiting"] for each in stage.host.status()["models"]) == length)


def test_private_chats_and_mentions_go_ahead_of_many_groups_gates(start_host, model):
    slow = Gate()
    model.script(slow.hold(verdict(False)))
    model.respond = refuse_at_the_gate
    stage = Stage(start_host, model, CONFIG.format(model.url))
    groups = [f"group-{number}" for number in range(40)]
    for group in groups:
        stage.post(group, "nice day")
    wait_for_queue(stage, 39)
    stage.post("group-called", "hello bot", mentions_bot=True)
    stage.post("private", "hello you")
    wait_for_queue(stage, 41)
    slow.open()
    for group in groups:
        stage.settle(group)
    assert {last_user_text(body) for body in model.requests[1:3]} == {"hello bot", "hello you"}
    assert len(stage.verdict_requests) == 40


@pytest.mark.parametrize("is_queued", [False, True])
def test_a_mention_overtakes_its_own_conversations_gate(start_host, model, is_queued):
    slow = Gate()
    model.script(slow.hold(verdict(False)))
    stage = Stage(start_host, model, CONFIG.format(model.url))
    stage.post("group-other" if is_queued else "group", "nice day")
    model.wait_requests(1)
    if is_queued:
        stage.post("group", "nice day")
        wait_for_queue(stage, 1)
    stage.post("group", "hello bot", mentions_bot=True)
    wait_until(lambda: stage.host.ask("traces", stream_id="test:group"))
    if is_queued:
        slow.open()
    stage.settle("group")

    answered, overtaken = stage.host.ask("traces", stream_id="test:group")
    assert (answered["outcome"], overtaken["outcome"]) == ("replied", "refused")
    assert "A message for the bot came while the gate waited" in overtaken["reason"]
    assert stage.sent == ["echo: hello bot"]
    assert "nice day" in prompt_text(model.requests[1])
    assert len(stage.verdict_requests) == 1
    assert stage.host.status()["troubles"] == []
    assert stage.host.replay("test:group")["differences"] == []
