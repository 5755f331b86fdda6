"""guard and wakeword, in a real host."""

import pytest
from mock_model import Gate, last_user_text, say
from rules_stage import Stage, is_verdict_request, verdict

PERSONAS = """
[persona.hui]
prompt = 你是热心的小回。
wake_word = 小回小回
[persona.other]
prompt = You are the other one.
wake_word = 小回
"""
ALWAYS = "[plugin.preprocess_probability_bypass]\nalways_in = private, group, comment\n"
DISABLED_PAGE = {"title": "雨", "text": "下雨了。", "enabled": False}


def test_a_wake_word_wakes_on_a_disabled_page_but_not_for_the_blacklisted(start_host, model):
    stage = Stage(start_host, model, PERSONAS + "[plugin.guard]\nblacklist = regex:^spam{1,2}er$\n")
    ignored = stage.say("comment-1", "你好", page=DISABLED_PAGE)
    assert (ignored["outcome"], "disabled on this page" in ignored["reason"]) == ("ignored", True)
    banned = stage.say("comment-2", "小回小回你好", sender="spammer", page=DISABLED_PAGE)
    assert (banned["outcome"], "blacklist" in banned["reason"]) == ("ignored", True)
    assert not model.requests

    assert stage.say("comment-3", "小回小回你好", page=DISABLED_PAGE)["decided_by"] == "wakeword"
    assert last_user_text(model.requests[-1]) == "你好"
    assert "你是热心的小回。" in stage.prompt
    assert "小回小回" not in stage.prompt
    assert [delivery["persona"] for delivery in stage.adapter.delivered] == ["hui"]


def test_a_quoted_message_then_the_wake_word_wakes(start_host, model):
    model.respond = lambda body: verdict(False) if is_verdict_request(body) else None
    stage = Stage(
        start_host, model, PERSONAS + "[plugin.preprocess_probability_bypass]\nenabled=no"
    )
    assert stage.say("group", "下雨了", sender="bo", id="rain")["outcome"] == "refused"
    assert stage.say("group", "@Bo 小回小回真的吗", reply_to="rain")["decided_by"] == "wakeword"
    assert stage.say("group", "> 下雨了\n小回小回真的吗")["decided_by"] == "wakeword"
    assert stage.say("group", "小回")["decided_by"] == "wakeword"
    assert stage.sent[-1] == "echo: Hello!"
    assert len(stage.verdict_requests) == 1


def test_a_thread_stays_with_its_persona_for_ten_rounds(start_host, model):
    stage = Stage(start_host, model, PERSONAS)
    stage.say("comment", "小回小回你好", id="first")
    assert stage.say("comment", "同问", sender="bo", reply_to="first")["outcome"] == "ignored"
    for number in range(9):
        stage.say("comment", f"再问 {number}", reply_to="bots", reply_to_bot=True)
        if number == 4:
            stage.host.ask("reload", name="guard")
    assert [delivery["persona"] for delivery in stage.adapter.delivered] == ["hui"] * 10
    assert "max_rounds" in stage.say("comment", "小回小回还在吗")["reason"]
    assert len(model.requests) == 10


def test_in_a_group_each_persona_answers_the_replies_to_it(start_host, model):
    stage = Stage(start_host, model, "[bot]\nname = Mia\n" + PERSONAS + ALWAYS)
    stage.say("group", "小回小回你好")
    assert "mentions you): 你好" in stage.prompt
    stage.say("group", "hello", sender="bo")
    assert "You, as hui: echo: 你好" in stage.prompt
    stage.say("group", "go on", sender="cy", reply_to="sent-2")
    stage.say("group", "and you?", sender="cy", reply_to="sent-1")
    personas = [delivery["persona"] for delivery in stage.adapter.delivered]
    assert personas == ["hui", "Mia", "Mia", "hui"]


def test_in_a_group_a_follow_up_needs_no_mention_and_a_refused_wake_word_still_wakes(
    start_host, model
):
    stage = Stage(start_host, model, "[bot]\nname = Mia\n" + PERSONAS + ALWAYS)
    stage.say("group", "小回小回你好")
    stage.say("group", "and then?")
    stage.say("group", "hello", sender="bo")
    assert [each["persona"] for each in stage.adapter.delivered] == ["hui", "hui", "Mia"]

    refusal = {"decision": "stop", "set": {"proceed": False}}
    subscription = {"event": "preprocess", "weight": 900, "fields": ["latest"]}

    def refuse_ada(event, params):
        is_ada = event.endswith("preprocess") and params["latest"][-1]["sender_id"] == "ada"
        return refusal if is_ada else None

    stage.host.attach({"name": "doorman", "subscribe": [subscription]}, refuse_ada)
    assert stage.say("group", "小回小回在吗", sender="ada")["outcome"] == "refused"
    assert stage.say("group", "lol", sender="bo")["decided_by"] == "wakeword"


def test_with_auto_reply_off_only_a_wake_word_is_answered(start_host, model):
    stage = Stage(start_host, model, PERSONAS + "[plugin.guard]\nauto_reply = false\n")
    assert "auto_reply is off" in stage.say("comment", "你好")["reason"]
    assert stage.say("comment", "小回你好")["outcome"] == "replied"
    assert stage.say("private", "你好")["outcome"] == "replied"


def test_two_bots_stop_at_the_round_limit(start_host, model):
    config = "[plugin.preprocess_probability_bypass]\nalways_on_mention = true\n"
    stage = Stage(start_host, model, config)
    for number in range(33):
        last = stage.say("group", f"ping {number}", sender="robot", mentions_bot=True)
    assert len(stage.sent) == len(model.requests) == 30
    assert "max_group_rounds" in last["reason"]
    assert stage.say("group", "hello", mentions_bot=True)["outcome"] == "replied"
    assert stage.say("group", "ping", sender="robot", mentions_bot=True)["outcome"] == "replied"


@pytest.mark.parametrize("chat_type", ["private", "group"])
def test_the_hourly_limit_holds_at_once_and_across_a_reload(start_host, model, chat_type):
    gate = Gate()
    model.respond = lambda body: gate.hold()
    stage = Stage(start_host, model, ALWAYS + "[plugin.guard]\nhourly_limit = 10\n")
    streams = [f"{chat_type}-{number}" for number in range(100)]
    for number, stream in enumerate(streams):
        stage.post(stream, "hello")
        if number in (5, 50):
            stage.host.ask("reload", name="guard")
    gate.open()
    for stream in streams:
        stage.settle(stream)
    assert len(stage.sent) == 10
    asked = len(model.requests)
    assert asked == 10 or chat_type == "group"

    stage.restart()
    assert "hourly_limit" in stage.say(f"{chat_type}-late", "hello")["reason"]
    assert len(model.requests) == asked


def test_talk_that_the_gate_refuses_uses_no_hourly_place(start_host, model):
    model.respond = lambda body: verdict(False) if is_verdict_request(body) else None
    config = "[plugin.preprocess_probability_bypass]\nenabled = false\n"
    stage = Stage(start_host, model, PERSONAS + config + "[plugin.guard]\nhourly_limit = 1\n")
    for number in range(3):
        assert stage.say(f"group-{number}", "lol")["decided_by"] == "subagent"
    assert stage.say("group-0", "小回你好")["outcome"] == "replied"
    assert stage.say("group-1", "小回你好")["decided_by"] == "guard"


def test_daily_tokens_are_capped_by_sender_conversation_and_in_all(start_host, model):
    model.respond = lambda body: say("hi").using(90, 10)
    config = "[plugin.guard]\ndaily_tokens_per_sender = 200\n"
    config += "daily_tokens_per_conversation = 300\ndaily_tokens = 400\n"
    stage = Stage(start_host, model, ALWAYS + config)
    turns = [
        ("group", "ada", None),
        ("group", "ada", None),
        ("private-ada", "ada", "(daily_tokens_per_sender)"),
        ("group", "bo", None),
        ("group", "cy", "(daily_tokens_per_conversation)"),
        ("private-cy", "cy", None),
        ("private-di", "di", "(daily_tokens)"),
    ]
    for stream, sender, cap in turns:
        trace = stage.say(stream, "hello", sender=sender)
        assert cap in trace["reason"] if cap else trace["outcome"] == "replied"


def test_the_sub_agents_tokens_count_too(start_host, model):
    model.respond = lambda body: verdict(False).using(90, 10)
    config = "[plugin.preprocess_probability_bypass]\nenabled = false\n"
    stage = Stage(start_host, model, config + "[plugin.guard]\ndaily_tokens_per_sender = 200\n")
    deciders = [stage.say("group", "lol")["decided_by"] for _ in range(5)]
    assert deciders[:2] == ["subagent"] * 2
    assert deciders[-1] == "guard"


def test_a_reply_with_a_blocked_word_is_generated_again(start_host, model):
    config = "[reply]\nretry_delays = 0.01\n[plugin.guard]\nblocked_words = ass, 内部价\n"
    stage = Stage(start_host, model, config)
    model.script(say("有内部价"), say("ＡＳＳ!"), say("a classic"))
    stage.post("private", "hello")
    assert stage.adapter.next()["text"] == "a classic"


def test_check_config_finds_a_bad_pattern_and_a_shared_wake_word(start_host, tmp_path):
    config = tmp_path / "bad.ini"
    config.write_text(
        PERSONAS + "[persona.x]\nwake_word = 小回\n[plugin.guard]\nblacklist = regex:("
    )
    checked = start_host().cli("check-config", config)
    assert checked.returncode == 2
    assert 'the blacklist entry "regex:(" cannot be used' in checked.stderr
    assert "[persona.other] and [persona.x] have the same wake_word" in checked.stderr
