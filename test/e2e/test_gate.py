"""bypass and subagent, in a real host."""

import math
import os

import pytest
from harness import ROOT, wait_until
from mock_model import Gate, error, prompt_text, say, text
from rules_stage import Stage, is_verdict_request, verdict

LONG = bool(os.environ.get("NDFC_LONG"))
WIDEST_WINDOW = 1024  # the host queues a plugin's further calls
BOT = "[bot]\nname = Mia\naliases = 小回\n"
NO_DICE = BOT + "[plugin.preprocess_probability_bypass]\nenabled = false\n"


def refuse_at_the_gate(body):
    return verdict(False) if is_verdict_request(body) else None


def model_calls(stage):
    return sum(each["in_flight"] + each["waiting"] for each in stage.host.status()["models"])


def post_to_many(stage, name, count, words, **fields):
    streams = [f"group-{name}-{number}" for number in range(count)]
    for stream in streams:
        stage.post(stream, words, **fields)
    return streams


@pytest.mark.parametrize(
    ("words", "mention", "chance"),
    [("nice day", False, 0.15), ("问问小回", False, 0.55), ("@Mia hi", True, 0.85)],
)
def test_the_bypass_rate_follows_the_formula(start_host, model, words, mention, chance):
    draws = 2000 if LONG else 150
    model.respond = refuse_at_the_gate
    stage = Stage(start_host, model, BOT)
    streams = post_to_many(stage, "dice", draws, words, mentions_bot=mention)
    hits = 0
    for stream in streams:
        stage.settle(stream)
        trace = stage.trace(stream)
        asked = any(step["kind"] == "complete" for step in trace["steps"])
        hit = trace["decided_by"] == "bypass"
        assert (trace["outcome"], asked) == (("replied", False) if hit else ("refused", True))
        hits += hit
    print(f"{hits} hits in {draws} draws, for a chance of {chance}")
    assert abs(hits / draws - chance) < 3 * math.sqrt(chance * (1 - chance) / draws)
    assert len(stage.verdict_requests) == draws - hits


def test_a_seed_repeats_the_dice(start_host, model, tmp_path):
    def rolls(seed, folder):
        config = "[plugin.preprocess_probability_bypass]\nbase_bypass_probability = 1\n"
        stage = Stage(start_host, model, config, seed=seed, state_dir=tmp_path / folder)
        return [stage.say("group", "hi")["gate_reason"] for _ in range(3)]

    first = rolls(7, "a")
    assert len(set(first)) == 3
    assert first == rolls(7, "b")


def test_private_chats_comments_and_mentions_skip_the_dice(start_host, model):
    config = "[plugin.preprocess_probability_bypass]\nalways_on_mention = true\n"
    config += "base_bypass_probability = 0\nname_mention_bonus = 0\nunread_message_bonus = 0\n"
    model.respond = refuse_at_the_gate
    stage = Stage(start_host, model, BOT + config)
    private = stage.say("private", "hi")
    assert private["outcome"] == "replied"
    assert stage.say("comment", "hi")["outcome"] == "replied"
    assert stage.say("group", "hi", mentions_bot=True)["outcome"] == "replied"
    assert not stage.verdict_requests

    miss = stage.say("group", "@Mia_fan @小回的粉丝 hi")
    assert miss["outcome"] == "refused"
    assert any("0 strong × 0 + 0 weak × 0.4" in step.get("note", "") for step in miss["steps"])

    again = stage.say("private", "and again")
    assert [(s["plugin"], s["event"]) for s in again["steps"] if s["kind"] == "handler"] == [
        ("alive", "on_message_received"),
        ("bypass", "preprocess"),
        ("alive", "on_prompt_build"),
        ("alive", "review_reply"),
    ]


def test_the_sub_agent_reads_the_latest_messages_and_decides(start_host, model):
    stage = Stage(start_host, model, NO_DICE)
    model.respond = refuse_at_the_gate
    for number in range(12):
        refused = stage.say("group", f"old-{number}.")
    assert (refused["outcome"], refused["decided_by"]) == ("refused", "subagent")
    assert [n for n in range(12) if f"old-{n}." in stage.prompt] == list(range(2, 12))
    assert model.requests[-1]["temperature"] == 0.2

    model.script(text('Sure!\n```json\n{"respond": true, "reason": "a question"}\n```'))
    accepted = stage.say("group", "anyone?")
    assert accepted["gate_reason"] == "the sub-agent says yes: a question"
    assert "old-0." in stage.prompt

    stage.say("group", "new")
    question = prompt_text(stage.verdict_requests[-1])
    assert [n for n in range(12) if f"old-{n}." in question] == list(range(6, 12))
    assert 'Mia: "echo: anyone?"' in question


def test_a_sub_agent_that_is_late_lets_the_turn_proceed(start_host, model):
    model.respond = lambda body: Gate().hold() if is_verdict_request(body) else None
    config = NO_DICE + "[plugin.preprocess_sub_agent]\ntimeout_seconds = 0.1\n"
    trace = Stage(start_host, model, config).say("group", "hi")
    assert (trace["outcome"], trace["decided_by"]) == ("replied", "subagent")
    assert "the sub-agent failed" in trace["gate_reason"]


def test_a_sub_agent_that_fails_lets_the_turn_proceed(start_host, model):
    stage = Stage(start_host, model, NO_DICE)
    model.script(error(400, "no such model"))
    assert "no such model" in stage.say("group", "two")["gate_reason"]
    model.script(text("I would rather not say"))
    assert "unusable" in stage.say("group", "three")["gate_reason"]
    assert stage.sent == ["echo: two", "echo: three"]
    plugin = next(each for each in stage.host.status()["plugins"] if each["name"] == "subagent")
    assert "1 failed, 1 unusable" in plugin["detail"]


def test_with_both_disabled_everything_proceeds(start_host, model):
    stage = Stage(start_host, model, NO_DICE + "[plugin.preprocess_sub_agent]\nenabled = false\n")
    assert stage.say("group", "hi")["outcome"] == "replied"
    assert len(model.requests) == 1


def test_many_verdicts_wait_at_once(start_host, model):
    count = 5000 if LONG else 300
    gate = Gate()
    model.respond = lambda body: gate.hold(verdict(False))
    config = NO_DICE + "[plugin.preprocess_sub_agent]\ntimeout_seconds = 600\n"
    stage = Stage(start_host, model, config)
    streams = post_to_many(stage, "wait", count, "hi")
    wait_until(lambda: model_calls(stage) == min(count, WIDEST_WINDOW))
    gate.open()
    for stream in streams:
        stage.settle(stream)
    assert stage.host.status()["chat"]["turns"]["refused"] == count
    assert len(model.requests) == count


@pytest.mark.parametrize("attempt", range(20 if LONG else 1))
def test_the_host_stops_while_verdicts_pour_in(start_host, model, attempt):
    count = WIDEST_WINDOW if LONG else 100
    gate = Gate()
    model.respond = lambda body: gate.hold()
    config = NO_DICE + "[plugin.preprocess_sub_agent]\ntimeout_seconds = 600\n"
    stage = Stage(start_host, model, config)
    post_to_many(stage, "wait", count, "hi")
    wait_until(lambda: model_calls(stage) == count)
    assert stage.host.stop() == 0


def test_with_the_shipped_config_a_bot_behaves_in_a_group(start_host, model):
    model.respond = lambda body: refuse_at_the_gate(body) or say("Hi. Yes?")
    shipped = (ROOT / "conf/ndfc.ini").read_text().replace("[model.actor]", "[model.unused]")
    stage = Stage(start_host, model, shipped.replace("#typing_max_ms = 3000", "typing_max_ms = 0"))
    for number in range(10):
        stage.say("group", "you there?", sender=f"u{number % 3}", mentions_bot=True)
    assert stage.sent == ["Hi. ", "Yes?"] * 10
    talk = [stage.say("group", "lol", sender=f"u{number % 3}") for number in range(60)]
    assert {trace["outcome"] for trace in talk} == {"refused"}
