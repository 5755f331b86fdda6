"""Replies on QQ: Markdown, pictures, sounds, files, and quotes that a client refuses."""

import json
import random

import pytest
from mock_model import say
from mock_onebot import SILENCE, decode, failure, files_of, segment, success, text_of
from onebot_stage import GROUP, PICTURE, PRIVATE, Stage
from poller import wait_health, wait_reply

IMAGE = {"kind": "image", "name": "cat.png", "data": PICTURE}
EXCEPTION = {"status": "failed", "retcode": 200, "data": None}


@pytest.fixture
def stage(start_host):
    with Stage(start_host) as stage:
        yield stage


def kinds(action):
    return [part["type"] for part in action["params"]["message"]]


def test_a_models_markdown_is_clean_text_and_a_plugins_text_stands(stage, model):
    host = stage.start()
    client = stage.dial()
    markdown = "## Plan\n**Step one** is in [the guide](https://example.org/g)"
    model.script(say(markdown))
    client.say("how?")
    clean = text_of(client.next())
    assert clean.split() == "Plan Step one is in the guide (https://example.org/g)".split()
    host.ask("send", stream_id=PRIVATE, text=markdown)
    assert text_of(client.next()) == markdown


def test_no_markdown_and_no_id_makes_a_mention_of_everyone(stage, model):
    stage.start()
    client = stage.dial()
    model.script(say("[CQ:**at**,qq=all]", at="all", reply_to="made up"))
    client.say("hi", group=5)
    assert kinds(client.next()) == ["text"]


def test_a_picture_goes_with_its_words_and_a_sound_and_a_file_alone(stage):
    host = stage.start()
    client = stage.dial()
    sound = {"kind": "audio", "name": "a.mp3", "data": b"ID3 sound"}
    file = {"kind": "file", "name": "报告.txt", "data": b"report"}
    host.ask("send", stream_id=GROUP, text="look", at="7", attachments=[IMAGE, sound, file])

    first, second, third = (client.next() for _ in range(3))
    assert (kinds(first), files_of(first)) == (["at", "text", "image"], [PICTURE])
    assert files_of(second, "record") == [b"ID3 sound"]
    assert (third["action"], third["params"]["name"]) == ("upload_group_file", "报告.txt")
    assert decode(third["params"]["file"]) == b"report"
    wait_reply(host, "sent")


def test_lagrange_is_given_the_name_of_a_file_that_it_could_not_upload(stage):
    host = stage.start()
    client = stage.dial(lagrange=True)
    host.ask("send", stream_id=GROUP, attachments=[{"kind": "file", "name": "a.txt", "data": b"a"}])
    assert text_of(client.next()) == "[a.txt]"
    host.wait_log("only the name of a file")


@pytest.mark.parametrize(
    ("answer", "state"),
    [(None, "sent"), (failure(1400, "bad picture"), "failed"), (failure(1200, "late"), "unknown")],
)
def test_a_picture_with_no_words_has_the_promises_of_text(stage, answer, state):
    host = stage.start()
    client = stage.dial()
    client.script += [answer] if answer else []
    host.ask("send", stream_id=PRIVATE, attachments=[IMAGE])
    assert kinds(client.next()) == ["image"]
    wait_reply(host, state)
    host.ask("send", stream_id=PRIVATE, text="next")
    assert text_of(client.next()) == "next"


def test_large_pictures_for_several_chats_at_once_all_arrive(stage):
    host = stage.start()
    client = stage.dial()
    pictures = {user: PICTURE + random.Random(user).randbytes(9_000_000) for user in range(1, 5)}
    for user, data in pictures.items():
        stream = PRIVATE.removesuffix("7") + str(user)
        host.ask("send", stream_id=stream, attachments=[IMAGE | {"data": data}])
    sent = [client.next() for _ in pictures]
    assert sorted(action["params"]["user_id"] for action in sent) == list(pictures)
    assert all(files_of(action) == [pictures[action["params"]["user_id"]]] for action in sent)


@pytest.mark.parametrize("path", ["/onebot/v11/ws", "/onebot/v11/ws/"])
def test_lagrange_is_accepted_and_a_quote_that_it_refuses_is_left_out(stage, path):
    host = stage.start()
    client = stage.dial(path=path, lagrange=True)
    wait_health(host, "onebot", "ok")
    host.ask("send", stream_id=GROUP, text="hi", reply_to="404", at="7")
    assert kinds(client.next()) == ["reply", "at", "text"]
    assert client.next()["params"]["message"] == [
        segment("at", qq="7"),
        segment("text", text=" hi"),
    ]
    wait_reply(host, "sent")


@pytest.mark.parametrize("lookup", [SILENCE, failure(404, ""), success({"message_id": 1})])
def test_a_refused_quote_is_left_out_even_with_no_working_get_msg(stage, lookup):
    host = stage.start("lookup_timeout_ms = 50\n")
    client = stage.dial(lagrange=True)
    client.answers["get_msg"] = lookup
    for _ in range(2):
        host.ask("send", stream_id=PRIVATE, text="hi", reply_to="3")
        assert wait_reply(host, "sent")["attempts"] == 1
    assert [kinds(action) for action in client.actions] == [["reply", "text"], ["text"]] * 2


@pytest.mark.parametrize("answer", [EXCEPTION, failure(1200, "Timeout")])
def test_a_quoting_reply_that_may_have_arrived_is_not_sent_again(stage, answer):
    host = stage.start("lookup_timeout_ms = 60000\n")
    client = stage.dial()
    client.script.append(answer)
    if answer is EXCEPTION:
        client.message("old", message_id=3)
    host.ask("send", stream_id=PRIVATE, text="hi", reply_to="3")
    wait_reply(host, "unknown")
    assert len(client.actions) == 1


def test_an_exception_that_comes_late_is_not_blamed_on_the_quote(stage):
    """With a bad line to QQ, Lagrange fails after sending, and its get_msg fails too."""
    host = stage.start("send_timeout_ms = 5000\nlookup_timeout_ms = 400\n")
    client = stage.dial(lagrange=True)
    client.script.append(SILENCE)
    host.ask("send", stream_id=PRIVATE, text="hi", reply_to="3")
    echo = client.next()["echo"]
    # This is posted once the adapter has waited 1.2 s for its content.
    client.answers["get_forward_msg"] = SILENCE
    client.say(segment("forward", id="f"), group=5, time=1000)
    stage.heard(GROUP)
    client.socket.send(json.dumps(EXCEPTION | {"echo": echo}))
    wait_reply(host, "unknown")
    assert len(client.actions) == 1
