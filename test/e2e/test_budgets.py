"""guard's budgets in money, for each chat, and with a cheaper task."""

import contextlib
import sqlite3

import pytest
from harness import wait_until
from mock_anthropic import MockAnthropic
from mock_model import error, say, text
from rules_stage import Stage

ALWAYS = "[plugin.preprocess_probability_bypass]\nalways_in = private, group, comment\n"


def priced(model, task="actor", price=10000, more=""):
    """At the usual price, 100 tokens cost 1."""
    return f"[model.{task}]\nbase_url = {model.url}\nmodel = {task}\nprice_in = {price}\n{more}\n"


def stage_with(start_host, model, config, **options):
    model.respond = lambda body: text("hi").using(100, 0)
    return Stage(start_host, model, ALWAYS + priced(model) + config, **options)


def states(host):
    return {each["subject"]: each["state"] for each in host.ask("troubles")}


def why(stage, stream):
    return " ".join(stage.host.cli("why", f"test:{stream}").stdout.split())


def test_money_is_capped_by_sender_conversation_and_in_all(start_host, model):
    config = "[plugin.guard]\ndaily_cost_per_sender = 1.5\n"
    stage = stage_with(
        start_host, model, config + "daily_cost_per_conversation = 3\ndaily_cost = 4\n"
    )
    turns = [
        ("group", "ada", None),
        ("group", "ada", None),
        ("private-ada", "ada", "this sender has spent 1.5 or more"),
        ("group", "bo", None),
        ("group", "cy", "(daily_cost_per_conversation)"),
        ("private-cy", "cy", None),
        ("private-di", "di", "(daily_cost)"),
    ]
    for stream, sender, cap in turns:
        trace = stage.say(stream, "hello", sender=sender)
        assert cap in trace["reason"] if cap else trace["outcome"] == "replied"
    assert "the bot has spent 4 or more in the last 24 hours (daily_cost)" in why(
        stage, "private-di"
    )
    spent = {"daily_cost_per_conversation in test:group": "spent", "daily_cost": "spent"}
    assert states(stage.host) == spent
    stage.restart()
    assert "(daily_cost)" in stage.say("private-ed", "hello", sender="ed")["reason"]
    assert states(stage.host) == spent
    assert stage.host.reconfigure(ALWAYS + priced(model))
    wait_until(lambda: not states(stage.host))


@pytest.mark.parametrize(("option", "limit"), [("daily_tokens", 150), ("daily_cost", 1.5)])
def test_a_new_budget_counts_what_today_has_used_and_lists_the_messages_that_it_refuses(
    start_host, model, option, limit
):
    stage = stage_with(start_host, model, "")
    plain = stage.host.config_file.read_text()
    for stream in ("private-ada", "private-ada", "private-bo"):
        stage.say(stream, "hello")

    assert stage.host.reconfigure(f"{plain}\n[plugin.guard]\n{option} = {limit}\n")
    wait_until(lambda: states(stage.host) == {option: "spent"})
    for stream in ("private-cy", "private-cy", "group"):
        assert f"({option})" in stage.say(stream, "hello")["reason"]
    stage.restart()
    stage.say("private-di", "hello")
    listed = stage.host.ask("unanswered")["items"]
    assert [each["stream_id"][-2:] for each in listed] == ["di", "cy", "cy"]
    assert all(f"({option})" in each["error"] for each in listed)

    assert stage.host.reconfigure(f"{plain}\n[plugin.guard]\n{option}_per_conversation = {limit}\n")
    wait_until(lambda: not states(stage.host))
    assert stage.host.ask("answer_again", through=listed[0]["id"])["count"] == 3
    wait_until(lambda: not stage.host.ask("unanswered")["total"])
    assert len(model.requests) == 3 + 2
    assert stage.say("private-ada", "hello")["outcome"] == "refused"
    assert [stage.say("private-bo", "hello")["outcome"] for _ in "12"] == ["replied", "refused"]


def test_limits_hold_in_the_chats_that_set_them_with_none_set_overall(start_host, model):
    config = "[chat.test:private-cheap*]\nguard.daily_cost = 2\n"
    config += "[chat.test:private-terse]\nguard.daily_tokens_per_conversation = 100\n"
    config += "[chat.test:*-slow]\nguard.hourly_limit = 2\n"
    config += "[chat.test:group-loop]\nguard.max_group_rounds = 1\n"
    stage = stage_with(start_host, model, config)
    for stream, answers in [
        ("private-free", 3),
        ("private-cheap1", 2),
        ("private-cheap2", 2),
        ("private-terse", 1),
        ("private-slow", 2),
        ("group-slow", 2),
        ("group-loop", 1),
    ]:
        outcomes = [stage.say(stream, "hello")["outcome"] for _ in range(3)]
        assert outcomes == ["replied"] * answers + ["refused"] * (3 - answers), stream


def test_raising_a_chats_own_budget_ends_its_trouble_with_no_further_message(start_host, model):
    stage = stage_with(start_host, model, "[chat.test:private]\nguard.daily_cost = 0.9\n")
    stage.say("private", "hello")
    wait_until(lambda: states(stage.host) == {"daily_cost in test:private": "spent"})
    config = stage.host.config_file.read_text()
    assert stage.host.reconfigure(config.replace("= 0.9", "= 1.1"))
    wait_until(lambda: states(stage.host) == {"daily_cost in test:private": "nearly"})
    assert stage.host.reconfigure(config.replace("= 0.9", "= 9"))
    wait_until(lambda: not states(stage.host))


def test_a_chat_cannot_pass_the_overall_budget_unless_it_is_freed(start_host, model):
    config = "[plugin.guard]\ndaily_cost = 2\n[chat.test:private-rich]\nguard.daily_cost = 9\n"
    stage = stage_with(
        start_host, model, config + "[chat.test:private-vip]\nguard.daily_cost = 0\n"
    )
    assert [stage.say("private-vip", "hello")["outcome"] for _ in range(3)] == ["replied"] * 3
    assert "the bot has spent 2 or more" in stage.say("private-rich", "hello")["reason"]


def test_a_running_session_switches_falls_silent_and_goes_back(start_host, model):
    config = priced(model, "small", 5000) + "[plugin.guard]\ndaily_cost = 3\n"
    stage = stage_with(start_host, model, config + "cheaper_task = small\ncheaper_percent = 50\n")
    for word in ("one", "two", "three"):
        stage.say("private", word)
    assert "one" in stage.prompt
    assert states(stage.host) == {"daily_cost": "cheaper"}
    reason = "switches to [model.small] (cheaper_task), since the bot has spent 50% of 3 or more"
    assert reason in why(stage, "private")
    stage.say("private", "four")
    assert "(daily_cost)" in stage.say("private", "five")["reason"]
    replayed = stage.host.cli("replay", "test:private")
    assert replayed.returncode == 0, replayed.stdout + replayed.stderr
    assert "method" not in replayed.stderr

    stage.host.stop()
    with contextlib.closing(sqlite3.connect(stage.host.state_dir / "ndfc.db")) as store, store:
        store.execute("UPDATE hits SET expires = 0")  # as after a day
        store.execute("UPDATE spending SET day = date(day, '-1 day')")
    stage.restart()
    stage.say("private", "six")
    assert [body["model"] for body in model.requests] == ["actor"] * 2 + ["small"] * 2 + ["actor"]
    assert "one" in stage.prompt
    assert "The usual model answers again, after [model.small]." in why(stage, "private")
    assert not states(stage.host)


def test_the_task_follows_each_turns_own_budget(start_host, model):
    config = priced(model, "small") + "[plugin.guard]\ndaily_tokens_per_sender = 1000\n"
    config += "[chat.test:group]\nguard.cheaper_task = small\nguard.cheaper_percent = 10\n"
    stage = stage_with(start_host, model, config)
    for stream, sender in [("group", "ada"), ("group", "ada"), ("group", "bo"), ("private", "ada")]:
        stage.say(stream, "hello", sender=sender)
    assert [body["model"] for body in model.requests] == ["actor", "small", "actor", "actor"]


def test_the_cheaper_task_may_have_another_api_and_a_smaller_window(start_host, model):
    with MockAnthropic() as other:
        config = priced(other, "small", 1, "api = anthropic")
        config += "[plugin.guard]\ndaily_cost = 3.5\ncheaper_task = small\n"
        stage = stage_with(start_host, model, config)
        model.respond = lambda body: say("hi").using(100, 0)
        for word in ("first", "second", "third"):
            stage.say("private", word)
        other.script(error(400, "prompt is too long: 9000 tokens > 8000 maximum"), say("cheap"))
        assert stage.say("private", "fourth")["outcome"] == "replied"
        assert stage.sent[-1] == "cheap"
        assert not other.rejected
        assert len(other.requests[1]["messages"]) < len(other.requests[0]["messages"])


def test_a_cheaper_task_without_tools_gets_a_prompt_without_them(start_host, model):
    config = priced(model, "small", more="tools = false")
    config += "[plugin.guard]\ndaily_cost = 9\ncheaper_task = small\ncheaper_percent = 10\n"
    stage = stage_with(start_host, model, config)
    model.script(say("dear").using(100, 0))
    stage.say("private", "one")
    stage.say("private", "two")
    first, second = model.requests
    assert ("tools" in first, "tools" in second) == (True, False)
    assert first["messages"][0] != second["messages"][0]
    assert stage.sent == ["dear", "hi"]


def test_a_turn_with_no_gate_switches_too(start_host, model):
    config = priced(model, "small") + "[plugin.guard]\ndaily_cost = 1.2\ncheaper_task = small\n"
    stage = stage_with(start_host, model, config)
    stage.say("private", "hello")
    stage.host.ask("resume", stream_id="test:private")
    stage.settle("private")
    assert [body["model"] for body in model.requests] == ["actor", "small"]


@pytest.mark.parametrize("section", ["[plugin.guard]\n", "[chat.test:*]\nguard."])
def test_money_with_no_price_is_a_warning(start_host, model, section):
    stage = Stage(start_host, model, f"{section}daily_cost = 5\n")
    warning = "guard's daily_cost is a sum of money, but [model.actor] has no price"
    assert warning in stage.host.log
    checked = stage.host.cli("check-config")
    assert (checked.returncode, warning in checked.stderr) == (0, True)
    assert stage.say("private", "hello")["outcome"] == "replied"
    wait_until(lambda: states(stage.host) == {"price of actor": "unpriced"})
    assert stage.host.reconfigure(priced(model, price=1) + f"{section}daily_cost = 5\n")
    stage.say("private", "hello")
    wait_until(lambda: not states(stage.host))


def test_a_cheaper_task_that_is_not_there_is_a_warning(start_host, model):
    stage = stage_with(start_host, model, "[plugin.guard]\ndaily_cost = 1.2\ncheaper_task = smal\n")
    assert "guard's cheaper_task names [model.smal], which the config does not" in stage.host.log
    stage.say("private", "one")
    assert stage.say("private", "two")["outcome"] == "replied"
    assert "There is no [model.smal], so the usual one answers." in why(stage, "private")
