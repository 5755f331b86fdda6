"""attention and the gate that fails silent, in a real host with the shipped config."""

import os
import signal
import time
from contextlib import closing
from typing import Any

import pytest
import sdk_stage
from harness import BUILD, ROOT, wait_until
from mock_model import Gate, error, prompt_text, say, text
from rules_stage import Stage, is_verdict_request, verdict

GROUPS = 150 if os.environ.get("NDFC_LONG") else 10
SHIPPED = (ROOT / "conf/ndfc.ini").read_text().replace("[model.actor]", "[model.unused]")
SETTINGS = """
[bot]
aliases = 小回
[process.attention]
timeout_ms = 60000
[chat.test:group-lull*]
attention.lull_seconds = 0.05
[chat.test:group-off]
attention.enabled = false
"""


def shipped(start_host: Any, model: Any, more: str = "", yes: bool = False) -> Any:
    model.respond = lambda body: verdict(yes) if is_verdict_request(body) else say("Sure")
    return Stage(start_host, model, SHIPPED + SETTINGS + more)


def judged(stage: Any) -> list[str]:
    """What stood under "New" in each question to the sub-agent."""
    prompts = [prompt_text(body) for body in stage.verdict_requests]
    return [prompt.split("New:\n")[1].split("\n\n")[0] for prompt in prompts]


def recheck(stage: Any, stream: str) -> Any:
    wait_until(lambda: stage.trace(stream)["cause"] == "recheck")
    stage.settle(stream)
    return stage.trace(stream)


def test_only_what_is_in_doubt_is_judged(start_host: Any, model: Any) -> None:
    stage = shipped(start_host, model)
    assert stage.say("group", "早", sender="小王")["decided_by"] == "attention"
    assert "in no exchange with the bot" in stage.host.cli("why", "test:group").stdout
    assert stage.say("group", "小回，推荐一本书")["outcome"] == "replied"
    stage.say("group", "还有别的吗")
    assert "in an exchange with the bot" in stage.host.cli("why", "test:group").stdout
    stage.say("group", "短一点的")
    assert "to someone else" in stage.say("group", "小王：你看过吗")["gate_reason"]
    stage.say("group", "看过", sender="小王", mentions=[{"id": "ada"}])
    assert judged(stage) == ['"Ada": "还有别的吗"', '"Ada": "短一点的"']
    assert stage.host.replay("test:group")["differences"] == []

    stage.host.ask("reset", stream_id="test:group")
    assert stage.say("group", "好吧")["decided_by"] == "attention"
    assert stage.say("group-off", "hm")["decided_by"] == "subagent"


def test_an_open_question_is_answered_after_a_lull(start_host: Any, model: Any) -> None:
    stage = shipped(start_host, model, yes=True)
    stage.say("group-lull", "有没有人知道几点开门")
    assert recheck(stage, "group-lull")["outcome"] == "replied"
    assert "Nobody has answered the question in #m1" in stage.prompt
    assert "nobody has answered a question" in stage.host.cli("why", "test:group-lull").stdout
    assert stage.sent == ["Sure"]
    assert stage.host.replay("test:group-lull")["differences"] == []


def test_a_question_is_judged_once_also_across_a_restart(start_host: Any, model: Any) -> None:
    stage = shipped(start_host, model)
    stage.say("group-lull", "is the shop open?")
    assert recheck(stage, "group-lull")["decided_by"] == "subagent"
    stage.restart()
    stage.say("group-lull", "where do I park?", sender="bo")
    recheck(stage, "group-lull")
    assert judged(stage) == ['"Ada": "is the shop open?"', '"Bo": "where do I park?"']
    assert stage.host.replay("test:group-lull")["differences"] == []


def test_an_answer_ends_the_wait_for_a_lull(start_host: Any, model: Any) -> None:
    stage = shipped(start_host, model, "[plugin.attention]\nlull_seconds = 3600\n")
    assert "after a lull" in stage.say("group", "is the shop open?")["gate_reason"]
    answer = stage.say("group", "until five", sender="bo", reply_to="m1")
    assert answer["steps"][-1]["set"]["ask_again_seconds"] == 0
    assert "counts as answered" in answer["gate_reason"]


def test_a_room_with_no_lull_has_a_question_to_everyone_judged(start_host: Any, model: Any) -> None:
    stage = shipped(start_host, model)
    start = time.time()
    stage.say("group", "is it cold out?", sender="di", time=start)
    stage.say("group", "does anyone know a dentist", time=start)
    for number in range(1, 13):
        to_cy = {"mentions": [{"id": "cy"}], "time": start + 20 * number}
        stage.say("group", f"chatter {number}.", sender="bo", **to_cy)
        assert len(judged(stage)) == (number >= 9)
    assert judged(stage) == ['"Ada": "does anyone know a dentist"']
    assert "chatter 1." in stage.prompt
    assert stage.host.replay("test:group")["differences"] == []


@pytest.mark.parametrize("fault", ["down", "slow", "unusable"])
def test_a_model_that_fails_leaves_small_talk_unanswered(
    start_host: Any, model: Any, fault: str
) -> None:
    patience = "[plugin.preprocess_sub_agent]\ntimeout_seconds = 0.1\n" if fault == "slow" else ""
    stage = shipped(start_host, model, patience)
    answers = {"down": error(400, "gone"), "slow": Gate().hold(), "unusable": text("Well")}
    model.respond = lambda body: answers[fault] if is_verdict_request(body) else say("Sure")
    streams = [f"group-{number}" for number in range(GROUPS)]
    for words in ("nice day", "neo is quiet today"):
        for stream in streams:
            stage.post(stream, words)
        for stream in streams:
            stage.settle(stream)
    assert all("the bot stays silent" in stage.trace(each)["gate_reason"] for each in streams)
    assert stage.sent == []
    assert stage.say("group-0", "you there?", mentions_bot=True)["outcome"] == "replied"


def test_hung_plugins_leave_small_talk_unanswered(start_host: Any, model: Any) -> None:
    names = ("attention", "subagent")
    config = SHIPPED + "".join(f"\n[process.{name}]\ntimeout_ms = 200\n" for name in names)
    stage = Stage(start_host, model, config)
    pids = [stage.host.plugin(name)["pid"] for name in names]
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    trace = stage.say("group", "nice day")
    for pid in pids:
        os.kill(pid, signal.SIGCONT)
    assert "The gate has no verdict, since subagent failed" in trace["reason"]
    assert not model.requests


def test_a_run_of_small_talk_takes_one_call_of_the_gate_each(start_host: Any, model: Any) -> None:
    stage = shipped(start_host, model, "[context]\nmax_unread = 3\nhistory_messages = 2\n")
    for number in range(8):
        trace = stage.say("group", f"chatter {number}.", sender=["ada", "bo"][number % 2])
        asked = [step["plugin"] for step in trace["steps"] if step.get("event") == "preprocess"]
        assert asked == (["attention"] if number else ["guard", "attention", "attention"])
    explained = stage.host.cli("why", "test:group", "--turns", "8").stdout
    assert explained.count("refused at the gate") == 8
    assert all(explained.count(f"chatter {number}.") == 1 for number in range(8))
    assert stage.host.replay("test:group")["differences"] == []


def test_a_repeated_call_gets_the_same_verdict(tmp_path: Any) -> None:
    gate = {
        "stream_id": "test:group",
        "view": {"id": 1, "unread_count": 1, "history_limit": 2},
        "unreads": [{"id": "m1", "sender_id": "ada", "text": "nice day"}],
        "fresh": 1,
    }
    with closing(sdk_stage.Stage([BUILD / "plugins/attention/attention"], tmp_path)) as stage:
        options = stage.call("hello")["options"]
        stage.call("init", {"config": {option["name"]: option["default"] for option in options}})
        for _ in range(2):
            reply = stage.call("neo_default_chatter:preprocess", gate, subscription=1)
            assert (reply["decision"], reply["set"]["proceed"]) == ("stop", False)
