"""What a QQ message holds besides its words, on its way to the model."""

import json
import re

import pytest
from harness import wait_until
from mock_model import prompt_text
from mock_onebot import SILENCE, failure, segment
from mock_speech import MockSpeech
from onebot_stage import ACCOUNT, GROUP, PICTURE, PRIVATE, Stage, file_server
from poller import stored

LOCAL = "media_allow_private = true\n"
WAV = b"RIFF\x24\0\0\0WAVEfmt " + bytes(32)
both_clients = pytest.mark.parametrize("lagrange", [False, True], ids=["napcat", "lagrange"])


@pytest.fixture
def stage(start_host):
    with Stage(start_host) as stage:
        yield stage


@pytest.fixture
def site():
    with file_server() as server:
        yield server


def quote(event):
    return segment("reply", id=str(event["message_id"]))


def prompt(model):
    model.wait_requests(1)
    return prompt_text(model.requests[0])


@both_clients
def test_the_model_gets_a_quoted_message_that_was_never_stored(stage, model, site, lagrange):
    host = stage.start(LOCAL + "[plugin]\nnative_multimodal = true\n")
    client = stage.dial(lagrange=lagrange)
    old = client.message("the owl flies", segment("image", url=site.url), user=8, group=5)
    client.say(quote(old), "What does this mean?", group=5)
    client.say("after", group=5)

    first, second = stage.heard(GROUP, 2)
    assert (first["quoted"]["sender_name"], second["text"]) == ("user 8", "after")
    assert host.ask("image", ref=first["quoted"]["images"][0]["ref"])["data"] == PICTURE
    assert "the owl flies" in prompt(model)
    assert "data:image/png" in str(model.requests[0])


@pytest.mark.parametrize("answer", [failure(1200, "no such message"), SILENCE])
def test_the_host_supplies_a_quote_that_the_client_does_not(stage, model, answer):
    stage.start("lookup_timeout_ms = 50\n")
    client = stage.dial()
    client.answers["get_msg"] = answer
    old = client.say("the owl flies")
    client.next()
    client.say(quote(old), "Why?")
    client.next()
    question = prompt_text({"messages": model.requests[-1]["messages"][-1:]})
    assert "Why?" in question and "the owl flies" in question


def test_a_client_that_answers_no_lookups_is_waited_for_only_until_it_does(stage):
    host = stage.start("lookup_timeout_ms = 1000\n")
    client = stage.dial()
    client.answers["get_msg"] = SILENCE
    old = client.message("old")
    # One wait for each of these would outlast the test's patience.
    for number in range(150):
        client.say(quote(old), str(number))
    assert [m["text"] for m in stage.heard(PRIVATE, 150)] == [str(n) for n in range(150)]
    assert host.log.count("messages go on without get_msg") == 1

    wait_until(lambda: len(client.lookups) == 150)
    del client.answers["get_msg"]
    client.say(quote(old), "probe")
    wait_until(lambda: len(client.lookups) == 151)
    client.say(quote(old), "again")
    assert stage.heard(PRIVATE, 152)[-1]["quoted"]["text"] == "old"


@pytest.mark.parametrize("end", ["reload", "drop"])
def test_messages_that_wait_for_the_client_are_posted_when_it_is_gone(stage, end):
    host = stage.start("lookup_timeout_ms = 60000\n")
    client = stage.dial()
    client.answers["get_msg"] = SILENCE
    client.say(segment("reply", id="3"), "one")
    client.say(segment("forward", id="f"), "two")
    client.say("three")
    client.say("elsewhere", group=5)
    stage.heard(GROUP)
    assert stored(host, PRIVATE) == []
    if end == "reload":
        host.ask("reload", name="onebot")
    else:
        client.drop()
    assert [m["text"] for m in stage.heard(PRIVATE, 3)] == ["one", "two", "three"]


def test_two_anns_differ_and_a_mention_is_known(stage, model):
    host = stage.start()
    client = stage.dial()
    client.say("first", group=5, user=33003, sender={"nickname": "Ann", "role": "admin"})
    client.next()
    host.settle(GROUP)
    mention = segment("at", qq="33003", name="@Ann")
    client.say(mention, " is wrong", group=5, user=44004, sender={"card": "Ann", "role": "member"})
    client.next()

    first, second = stage.heard(GROUP, 2)
    assert (first["sender_role"], second["sender_role"]) == ("admin", "member")
    assert second["text"] == "@33003 is wrong"
    assert second["mentions"] == [{"id": "33003", "name": "Ann"}]
    labels = re.findall(r"Ann(@\d+) \(#.*", prompt_text(model.requests[-1]))
    assert len(set(labels)) == 2
    assert f"[{labels[0]}] Ann is wrong" in prompt_text(model.requests[-1]).splitlines()[-1]


def test_cards_stickers_faces_and_markdown_reach_the_model(stage, model):
    stage.start()
    news = {
        "title": "Tides explained",
        "desc": "The moon pulls",
        "jumpUrl": "https://example.org/t",
    }
    xml = '<msg url="https://example.org/x"><item><title>Old card</title></item></msg>'
    stage.dial().say(
        segment("json", data=json.dumps({"app": "com.tencent.structmsg", "meta": {"news": news}})),
        segment("xml", data=xml),
        segment("mface", emoji_id="e", summary="[big hug]"),
        segment("face", id="14"),
        segment("file", file="minutes.pdf", file_id="/1", file_size="900000"),
        segment("markdown", content="**Agenda**"),
        segment("flashtransfer", fileSetId="1"),
    )
    words = [*news.values(), "Old card", "https://example.org/x", "big hug", "微笑", "minutes.pdf"]
    assert [w for w in [*words, "Agenda", "[flashtransfer]"] if w not in prompt(model)] == []


@both_clients
def test_a_forward_is_fetched_with_its_authors(stage, model, lagrange):
    stage.start()
    client = stage.dial(lagrange=lagrange)
    client.forwards["outer"] = [
        client.message("shall we?", user=8),
        client.message(segment("forward", id="inner"), user=9),
    ]
    client.forwards["inner"] = [client.message("at noon", user=6)]
    client.say(segment("forward", id="outer"))
    text = "user 8: shall we?\nuser 9: [forward]\n  user 6: at noon"
    assert stage.heard(PRIVATE)[0]["attachments"] == [{"kind": "forward", "text": text}]
    assert "user 6: at noon" in prompt(model)


@pytest.mark.parametrize("inline", [True, False])
def test_a_forward_nested_8_deep_is_cut(stage, model, inline):
    stage.start()
    client = stage.dial()
    inner = []
    for depth in range(8, 0, -1):
        client.forwards[str(depth)] = content = [client.message(f"level {depth}", *inner)]
        inner = [segment("forward", id=str(depth), **({"content": content} if inline else {}))]
    client.say("read this", *inner)
    seen = prompt(model)
    assert "read this" in seen and "level 1" in seen and "level 3" in seen and "…" in seen
    assert "level 4" not in seen and len(client.lookups) == (0 if inline else 3)


def test_voice_is_converted_by_the_client_and_no_path_is_read(stage, model, tmp_path):
    (tmp_path / "b.wav").write_bytes(WAV)
    with MockSpeech() as speech:
        stage.start(f"{LOCAL}[model.speech]\nbase_url = {speech.url}\nmodel = ear\n")
        speech.script("is it raining")
        client = stage.dial()
        client.records["a.amr"] = WAV
        client.say(segment("record", file="a.amr", path="/var/qq/a.amr"))
        assert "is it raining" in prompt(model)
        assert client.lookups[0]["params"] == {"file": "a.amr", "out_format": "wav"}
        assert speech.requests[0]["file"][1] == WAV

        client.say(segment("record", file=str(tmp_path / "b.wav"), url=f"file://{tmp_path}/b.wav"))
        (local,) = stage.heard(PRIVATE, 2)[1]["attachments"]
        assert local["kind"] == "audio" and "ref" not in local


@pytest.mark.parametrize(
    "order", ["notice message", "message notice", "notice", "notice wait message"]
)
def test_a_text_file_is_read_once_however_it_is_reported(stage, model, site, order):
    stage.start(LOCAL)
    client = stage.dial()
    site.files["/list"] = b"eggs and milk"
    client.file_urls = dict.fromkeys(["/uuid", "md5"], f"{site.url}/list")
    for step in order.split():
        if step == "notice":
            file = {"id": "md5", "name": "list.txt", "size": 13, "busid": 102}
            client.notice("group_upload", group_id=5, user_id=7, file=file)
        elif step == "message":
            client.say(segment("file", file="list.txt", file_id="/uuid", file_size="13"), group=5)
        else:
            stage.heard(GROUP)
    client.say("after", group=5)

    first, second = stage.heard(GROUP, 2)
    assert (first["attachments"][0]["name"], second["text"]) == ("list.txt", "after")
    assert first["sender_id"] == "7"
    assert "eggs and milk" in prompt(model)


def test_a_quote_of_the_bot_from_before_its_store_is_known_as_one(stage):
    stage.start()
    client = stage.dial()
    client.say(quote(client.message("long ago", user=ACCOUNT, group=5)), "really?", group=5)
    assert stage.heard(GROUP)[0]["reply_to_bot"]
