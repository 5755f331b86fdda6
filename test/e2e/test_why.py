"""For each way of staying silent, `why` names it."""

import json
import re
import time
import tomllib
from pathlib import Path

import pytest
from mock_model import Gate, call, error, say, text
from scripted_plugin import scripted

STREAM = "test:1"
SCHEMA = Path(__file__).parents[2] / "proto" / "schema.toml"

HEADINGS = {
    "replied": "Replied",
    "drafted": "No reply yet: it is held as a draft",
    "dropped": "No reply: what was written was dropped",
    "passed": "No reply: the model chose to pass",
    "stopped": "No reply: the conversation was stopped",
    "silent": "No reply: the model sent nothing",
    "refused": "No reply: refused at the gate",
    "ignored": "No reply: the message was ignored",
    "history": "No reply: the message was kept as history",
    "disabled": "No reply: the bot is disabled",
    "cooldown": "No reply: the conversation is in a cooldown",
    "muted": "No reply: the bot is muted there",
    "quiet": "No reply: it is in its quiet hours",
    "command": "A command",
    "reset": "Reset: nothing earlier is remembered",
    "erased": "A person was erased",
    "recalled": "No reply: the message was recalled",
    "retry": "No reply yet: it will be tried again",
    "failed": "No reply: the turn failed",
}


def why(host, *flags, stream=STREAM):
    done = host.cli("why", stream, *flags)
    assert done.returncode == 0, done.stderr
    return done.stdout


def talk(host, words="hello", stream=STREAM, **fields):
    host.post(stream, words, **fields)
    host.settle(stream)


def expect(host, outcome, *phrases, stream=STREAM, flags=()):
    """The last turn has this outcome, and `why` says these things of it or of the present."""
    shown = why(host, "--turns", "1", *flags, stream=stream)
    for phrase in (HEADINGS[outcome], *phrases):
        assert phrase in shown, shown
    return shown


def test_every_outcome_of_the_schema_has_a_test_here():
    outcomes = tomllib.loads(SCHEMA.read_text())["enums"]["outcome"]
    assert sorted(HEADINGS) == sorted(outcomes)
    source = Path(__file__).read_text()
    assert [
        name for name in outcomes if not re.search(rf'expect\(\s*host,\s*"{name}"', source)
    ] == []


def test_a_reply_shows_changes_cost_and_prompt_with_the_host_up_or_down(start_host, model):
    change = {"decision": "success", "set": {"text": "Edited."}}
    host = start_host(plugins=["bypass", scripted(review_reply=change)])
    host.adapter()
    model.script(say("Original.").using(1200, 34))
    talk(host, "line one\nline two")

    expect(
        host,
        "replied",
        "said yes: private messages always go through",
        'scripted  set text to "Edited." (review_reply, ',
        "1,200 tokens in, 34 out",
        "1,234 tokens)",
        "said      Edited.",
    )
    sent = model.requests[0]["messages"]
    turn = json.loads(why(host, "--prompt", "--json"))["turns"][0]
    assert [step["prompt"] for step in turn["steps"] if step["kind"] == "model"] == [sent]
    running = why(host, "--prompt")
    assert all(line in running for message in sent for line in message["content"].splitlines())

    host.stop()
    stopped = why(host, "--prompt")
    assert stopped.split("\nNow\n")[0] == running.split("\nNow\n")[0]
    assert "It is not running" in stopped


def test_the_models_own_silences(start_host, model):
    host = start_host("[reply]\nplain_text = drop\n")
    wave = {"name": "wave", "protocol": 1, "tools": [{"name": "wave", "action": True}]}
    host.attach(wave, lambda *call: {"decision": "success", "set": {"result": "waved"}})
    model.script(
        call("pass_and_wait"), text("Hm."), call("wave"), call("stop_conversation", minutes=30)
    )
    talk(host)
    expect(host, "passed", "called pass_and_wait")
    talk(host)
    expect(host, "dropped", 'wrote "Hm."', "plain_text is drop")
    talk(host)
    expect(host, "silent", 'wave gave "waved"')
    talk(host)
    expect(host, "stopped", "called stop_conversation")
    talk(host)
    expect(host, "cooldown", "Messages wait until", "30 min from now", "1 message")


def test_quiet_hours_name_their_section(start_host):
    host = start_host("[chat.test:*]\nquiet_hours = 00:00-24:00\n")
    talk(host, chat_type="group")
    expect(host, "quiet", "settings  [chat.test:*]", "quiet_hours is 00:00-24:00")


def test_an_old_message_is_history(start_host):
    host = start_host()
    talk(host, time=time.time() - 86400)
    expect(host, "history", "before")


def test_a_disabled_bot(start_host):
    host = start_host("[plugin]\nenabled = false\n")
    talk(host)
    expect(host, "disabled", "enabled")


def test_a_recalled_message(start_host, model):
    host = start_host()
    gate = Gate()
    model.script(gate.hold(call("pass_and_wait")))
    host.post(STREAM, "first")
    model.wait_requests(1)
    assert "One is under way, in MODEL_TURN" in why(host)
    host.post(STREAM, "oops", id="gone")
    assert host.ask("recall", stream_id=STREAM, message_id="gone") == {"found": True}
    gate.open()
    host.settle(STREAM)
    turns = json.loads(why(host, "--json"))["turns"]
    recalled = next(turn["id"] for turn in turns if turn["outcome"] == "recalled")
    expect(host, "recalled", flags=("--before", str(recalled + 1)))


def test_a_draft_and_then_an_absent_adapter(start_host):
    host = start_host("[reply]\nauto_publish = false\n")
    talk(host)
    expect(host, "drafted", '("echo: hello") is a draft')
    host.cli("drafts", "approve", "--all")
    host.settle(STREAM)
    assert '("echo: hello") waits for its adapter' in why(host)


def test_a_reply_dropped_by_a_plugin(start_host):
    drop = {"decision": "stop", "set": {"verdict": "drop", "reason": "too rude"}}
    host = start_host(plugins=[scripted(review_reply=drop)])
    talk(host)
    expect(host, "dropped", 'scripted  set verdict to "drop": too rude', "echo: hello")


def test_a_model_error_is_retried(start_host, model):
    host = start_host("[reply]\nretry_delays = 300\n")
    model.respond = lambda body: error(500, "the provider is down")
    talk(host)
    expect(host, "retry", "the provider is down", "waits for retry 1")


def test_a_model_that_times_out(start_host, model):
    settings = f"[model.actor]\nbase_url = {model.url}\nmodel = mock\ntimeout_seconds = 1\n"
    host = start_host(settings + "[reply]\nmax_retries = 0\n")
    gate = Gate()
    model.respond = lambda body: gate.hold()
    talk(host)
    gate.open()
    expect(host, "failed", "timed out after 1 s")


def test_a_handler_that_times_out(start_host, model):
    settings = "[process.scripted]\ntimeout_ms = 50\n"
    host = start_host(settings, plugins=[scripted(preprocess=None)])
    model.script(call("pass_and_wait"))
    talk(host)
    expect(host, "passed", "scripted  failed: ", "50 ms")


def test_a_plugin_that_skips_the_turn(start_host):
    skip = {"decision": "stop", "set": {"continue": False}}
    host = start_host(plugins=[scripted(on_chatter_step=skip)])
    talk(host)
    expect(host, "refused", "scripted  set continue to false")


def test_the_dice_and_the_sub_agent(start_host, model):
    host = start_host(
        "[plugin.preprocess_probability_bypass]\n"
        "base_bypass_probability = 0\nunread_message_bonus = 0\n",
        plugins=["bypass", "subagent"],
    )
    model.script(text('{"respond": false, "reason": "they are talking to each other"}'))
    talk(host, chat_type="group")
    expect(
        host,
        "refused",
        "bypass    noted: miss: rolled 0.",
        "against chance 0 = 0 + 0 strong × 0.7 + 0 weak × 0.4 + 1 unread × 0",
        "subagent  said no: the sub-agent says no: they are talking to each other",
    )


def test_the_silence_of_alive(start_host):
    host = start_host("[plugin.alive]\nsilent_chance = 1\n", plugins=["alive"])
    talk(host, "嗯")
    expect(host, "refused", "alive     said no", "silent_chance 1", "1 message")


def test_the_blacklist_and_the_rules_for_comments(start_host):
    host = start_host("[plugin.guard]\nblacklist = troll\n", plugins=["guard"])
    talk(host, sender_id="troll")
    expect(
        host, "ignored", 'guard     ignored the message: the sender is on the blacklist, as "troll"'
    )

    thread = "test:thread"
    talk(host, stream=thread, chat_type="comment", reply_to="somebody")
    expect(host, "ignored", "the comment replies to someone else", stream=thread)
    message = {"id": "c2", "sender_id": "ada", "text": "hi"}
    host.ask(
        "post", stream_id=thread, chat_type="comment", message=message, page={"enabled": False}
    )
    host.settle(thread)
    expect(host, "ignored", "replies are disabled on this page", stream=thread)


def test_automatic_replies_turned_off(start_host):
    host = start_host("[plugin.guard]\nauto_reply = false\n", plugins=["guard"])
    talk(host, chat_type="comment")
    expect(host, "ignored", "auto_reply is off")


@pytest.mark.parametrize(
    ("limit", "chat_type"),
    [
        ("hourly_limit", "private"),
        ("max_rounds", "comment"),
        ("max_group_rounds", "group"),
        ("daily_tokens", "private"),
        ("daily_tokens_per_sender", "private"),
        ("daily_tokens_per_conversation", "private"),
    ],
)
def test_a_limit(start_host, limit, chat_type):
    host = start_host(f"[plugin.guard]\n{limit} = 1\n", plugins=["guard"])
    host.adapter()
    talk(host, chat_type=chat_type)
    talk(host, chat_type=chat_type)
    expect(host, "refused", "guard     said no", f"({limit})")


def test_a_blocked_word(start_host):
    settings = "[reply]\nmax_retries = 0\n[plugin.guard]\nblocked_words = secret\n"
    host = start_host(settings, plugins=["guard"])
    talk(host, "secret")
    expect(host, "failed", 'the reply holds the blocked word "secret"')


def test_describing_an_image_is_not_put_down_to_a_plugin(start_host, model):
    host = start_host(f"[model.vision]\nbase_url = {model.url}\nmodel = eyes\n")
    model.script(text("a fox"))
    talk(host, images=[{"data": b"\x89PNG\r\n\x1a\n" + bytes(64)}])
    assert 'asked about an image, wrote "a fox"' in why(host)


@pytest.mark.parametrize(("data", "end"), [({"seconds": 600}, "min from now"), ({}, "is unmuted")])
def test_a_mute(start_host, data, end):
    host = start_host()
    host.ask("notify", stream_id=STREAM, kind="muted", data=data)
    talk(host, chat_type="group", mentions_bot=True)
    expect(host, "muted", "muted     The bot is muted there, and says nothing until", end)
    assert " muted " in host.cli("conversations").stdout
    host.ask("notify", stream_id=STREAM, kind="unmuted")
    host.settle(STREAM)
    assert " muted " not in host.cli("conversations").stdout


def test_a_command_a_reset_and_an_erasure(start_host):
    host = start_host(plugins=["commands"])
    talk(host, "/reset", chat_type="group")
    expect(host, "command", "Ada: /reset", "/reset was not run: its sender is no admin there")
    host.ask("reset", stream_id=STREAM)
    expect(host, "reset", "The conversation was reset.")
    host.ask("erase", platform="test", sender_id="ada")
    expect(host, "erased", "A person was erased from this conversation.")


def test_a_name_stays_on_its_line_in_a_replay(start_host):
    host = start_host()
    host.post("test:1", "hi", sender_name="Ada\nReplayed 0 turns")
    host.settle("test:1")
    shown = host.cli("replay", "test:1").stdout  # The default plugins change the prompt.
    assert "Ada Replayed 0 turns: hi" in shown
