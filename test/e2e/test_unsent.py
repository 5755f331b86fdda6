"""Drafts and unanswered messages, on the command line and in a replay."""

import json

from mock_model import Gate, error, prompt_text, say

STREAM = "test:1"


def talk(host, words, stream=STREAM):
    host.post(stream, words)
    host.settle(stream)


def output(host, *args):
    done = host.cli(*args)
    assert done.returncode == 0, done.stderr
    return done.stdout


def assert_replays(host):
    report = host.replay(STREAM)
    assert report["turns"] >= 3
    assert report["differences"] == []


def test_why_tells_what_became_of_each_draft(start_host, model):
    host = start_host(
        "[reply]\nauto_publish = false\n[plugin.alive]\nsplit = true", plugins=["alive"]
    )
    adapter = host.adapter()
    model.script(say("Here is one sentence. And here is a second."), say("clumsy"), say("rude"))
    for decision in (["approve", "--all"], ["edit", "--approve", "4", "neat"], ["reject", "--all"]):
        talk(host, "hello")
        output(host, "drafts", *decision)
        host.settle(STREAM)
    assert [each["text"] for each in adapter.delivered][2:] == ["neat"]
    told = " ".join(output(host, "why").split())
    assert "edited to neat then Replied: its draft was approved and sent." in told
    assert "No reply: its draft was rejected (turn 3" in told
    assert "No reply yet" not in told
    assert "waits" not in told
    assert json.loads(output(host, "outbox", "--json")) == []

    talk(host, "and now?")
    prompt = prompt_text(model.requests[-1])
    assert ("neat" in prompt, "clumsy" in prompt, "rude" in prompt) == (True, False, False)
    assert_replays(host)


def test_unanswered_messages_are_listed_answered_and_dismissed(start_host, model):
    host = start_host("[reply]\nmax_retries = 0", plugins=["alive"])
    adapter = host.adapter()
    model.respond = lambda body: error(400, "no such model")
    talk(host, "spam", "test:2")
    talk(host, "one")
    talk(host, "two")
    assert host.status()["chat"]["unanswered"] == 3
    assert "Ada: spam" in output(host, "unanswered")
    assert "either IDs or --all" in host.cli("unanswered", "dismiss").stderr

    model.respond = lambda body: say("to both")
    assert (
        output(host, "unanswered", "answer", "--all", "--stream", STREAM)
        == "Answering 2 messages.\n"
    )
    host.settle(STREAM)
    assert [each["text"] for each in adapter.delivered] == ["to both"]
    [spam] = json.loads(output(host, "unanswered", "--json"))
    assert output(host, "unanswered", "dismiss", spam["id"]) == "Dismissed 1 message.\n"
    assert host.status()["chat"]["unanswered"] == 0
    assert_replays(host)


def test_an_id_that_is_not_unanswered_is_refused_and_nothing_is_done(start_host, model):
    host = start_host("[reply]\nmax_retries = 0")
    host.adapter()
    model.script(error(400, "no such model"))
    talk(host, "one")
    [failed] = json.loads(output(host, "unanswered", "--json"))
    for command in ("dismiss", "answer"):
        for unknown in (0, 99):
            done = host.cli("unanswered", command, failed["id"], unknown)
            assert (done.returncode, done.stdout) == (1, "")
            assert f"there is no unanswered message {unknown}" in done.stderr
        done = host.cli("unanswered", command, failed["id"], "--stream", STREAM)
        assert (done.returncode, "--stream goes with --all" in done.stderr) == (2, True)
    assert json.loads(output(host, "unanswered", "--json")) == [failed]

    gate = Gate()
    model.script(gate.hold())
    assert output(host, "unanswered", "answer", failed["id"]) == "Answering 1 message.\n"
    done = host.cli("unanswered", "dismiss", failed["id"])
    gate.open()
    assert (done.returncode, "is being tried again" in done.stderr) == (1, True)
