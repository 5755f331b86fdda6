"""The Satori adapter, through the whole host, against the real satori-python-server."""

import base64
import contextlib
import json
import os
import random
import re
import signal

import pytest
from harness import Refused, wait_until
from mock_model import say
from poller import kill, stored, wait_health, wait_refused_delivery
from sample_files import picture, sound
from satori_stage import BOT, GROUP, PRIVATE, TOKEN, Satori, heard

MATRIX = "matrix/@bot:example.org"


@pytest.fixture
def satori(tmp_path, start_host):
    stage = Satori(tmp_path, start_host)
    yield stage
    stage.close()


def connect(satori, *accounts, **options):
    satori.open(*accounts)
    host = satori.start(**options)
    wait_health(host, "satori", "ok")
    return host


def encoded(data):
    return base64.b64encode(data).decode()


def attach(host, stream_id, kind, name, data):
    host.ask("send", stream_id=stream_id, attachments=[{"kind": kind, "name": name, "data": data}])


def ended(host, count):
    """The state of each reply by its text, once that many have ended."""

    def states():
        replies = host.ask("replies", limit=500)
        final = ("sent", "unknown", "failed")
        return {reply["text"]: reply["state"] for reply in replies if reply["state"] in final}

    wait_until(lambda: len(states()) >= count)
    return states()


def position(host):
    return (host.ask("load", key="satori.position") or {}).get("sn")


@contextlib.contextmanager
def restarted(satori, host, **options):
    """Starts the server anew. The adapter comes back only after the block."""
    adapter = host.plugin("satori")["pid"]
    os.kill(adapter, signal.SIGSTOP)
    try:
        satori.close()
        satori.open(**options)
        satori.event("login-added")  # This server cannot repeat its event 0.
        yield
    finally:
        os.kill(adapter, signal.SIGCONT)


def leave_pings_unanswered(satori, host):
    """A busy machine may have cut the connection just before, so this may take another try."""
    words = "has stopped answering pings"
    before = host.log.count(words)
    while host.log.count(words) == before:
        wait_health(host, "satori", "ok")
        satori.process.send_signal(signal.SIGSTOP)
        wait_health(host, "satori", "down")
        satori.process.send_signal(signal.SIGCONT)


def test_a_conversation_with_a_picture_each_way_survives_the_servers_restart(satori, model):
    host = connect(satori, settings="[plugin]\nnative_multimodal = true")
    assert host.plugin("satori")["detail"] == f"connected as {BOT}"
    red, blue = picture(), picture(colour=(0, 0, 255))
    satori.serve_file("red.png", red)
    model.script(say("a red square"))
    satori.write(f'what is this? <img src="internal:{BOT}/red.png"/>', referrer={"thread": "t1"})
    [answer] = satori.sent(1)
    assert (answer["account"], answer["bearer"]) == (BOT, f"Bearer {TOKEN}")
    assert (answer["channel_id"], answer["elements"]) == ("D-ada", ["a red square"])
    assert answer["referrer"] == {"thread": "t1"}
    assert encoded(red) in json.dumps(model.requests)
    assert satori.calls("proxy")[0]["bearer"] == f"Bearer {TOKEN}"
    attach(host, PRIVATE, "image", "blue.png", blue)
    assert satori.sent(2)[1]["files"] == [encoded(blue)]
    for number in range(5):
        satori.write(f"chatter {number}", user="B1", group="C1")
    heard(host, GROUP, 5)
    ended(host, 2)

    satori.close()
    assert satori.url in wait_health(host, "satori", "down")
    host.ask("send", stream_id=PRIVATE, text="written in the outage")
    wait_refused_delivery(host)

    with restarted(satori, host):
        satori.write("are you there?", user="bo")
    texts = {message["content"] for message in satori.sent(4)[2:]}
    assert texts == {"written in the outage", "echo: are you there?"}
    satori.serve_file("blue 1.png", blue)
    satori.write('and this? <img src="https://cdn.invalid/blue%201.png"/>')
    assert satori.sent(5)[4]["content"].startswith("echo: and this?")
    assert encoded(blue) in json.dumps(model.requests)
    assert TOKEN not in host.log


def test_a_plain_server_whose_numbers_and_ids_start_again_loses_no_message(satori, model):
    plain = {"script": "satori_plain_server.py"}
    satori.open(**plain)
    host = satori.start("media_allow_private = true\n[plugin]\nnative_multimodal = true")
    wait_until(lambda: position(host) == 0)
    satori.event("login-added")
    red, green, blue = picture(), picture(colour=(0, 255, 0)), picture(colour=(0, 0, 255))
    satori.write(
        f'<img src="{satori.url.replace("/satori", "/red.png")}"/>'
        f'<img src="data:image/png;base64,{encoded(green)}"/><img src="internal:{BOT}/blue"/>'
        f'<img src="internal:{BOT}/{satori.url}"/>'
    )
    [message] = heard(host, PRIVATE, 1)
    shown = [host.ask("image", ref=image["ref"])["data"] for image in message["images"]]
    assert shown == [red, green, blue]
    assert [call["path"] for call in satori.calls("proxy")] == ["blue"]
    host.wait_log(f"left out a picture in {PRIVATE}")
    ended(host, 1)
    satori.write('<quote id="2"/>about that')
    assert heard(host, PRIVATE, 2)[1]["reply_to_bot"]
    ended(host, 2)
    attach(host, PRIVATE, "image", "red.png", red)
    assert encoded(red) in satori.sent(3)[2]["content"]
    ended(host, 3)

    # No further event shows this restart.
    with restarted(satori, host, **plain):
        satori.write("missed")
    again = heard(host, PRIVATE, 3)[2]
    assert (again["text"], again["id"][:2]) == ("missed", "1@")
    ended(host, 4)
    host.ask("send", stream_id=PRIVATE, text="quoting", reply_to=again["id"])
    assert satori.sent(5)[4]["content"] == '<quote id="1"/>quoting'
    ended(host, 5)

    # This server has counted past the position by the time that the adapter is back.
    with restarted(satori, host, **plain):
        for number in range(4):
            satori.write(f"line {number}")
    texts = [message["text"] for message in heard(host, PRIVATE, 7)[3:]]
    assert texts == [f"line {number}" for number in range(4)]


def test_what_the_server_repeats_doubles_no_notice_and_brings_back_no_erased_message(satori):
    host = connect(satori)
    notices = []

    def note(event, params):
        if event == "on_notice":
            notices.append(params["sender_id"])

    host.attach({"name": "greeter", "subscribe": [{"event": "on_notice"}]}, note)
    satori.event("login-added")
    satori.write("a secret")
    satori.event("guild-member-added", guild={"id": "G1"}, user={"id": "cy"})
    ended(host, 1)
    wait_until(lambda: notices)
    assert host.cli("erase", "satori:slack/ada", "--yes").returncode == 0

    # The first kill is likely to come before the position is saved, and the second comes after.
    for count in 1, 2:
        kill(host, "satori")
        satori.write(f"later {count}")
        satori.event("guild-member-added", guild={"id": "G1"}, user={"id": f"u{count}"})
        wait_until(lambda: position(host) == 2 + 2 * count and len(notices) > count)  # noqa: B023
    assert notices == ["slack/cy", "slack/u1", "slack/u2"]
    assert [message["text"] for message in heard(host, PRIVATE, 2)] == ["later 1", "later 2"]
    assert "has restarted" not in host.log


def test_markup_stays_text_and_files_go_both_ways(satori, model):
    host = connect(satori, settings="[chat.satori:slack/*:group:C1]\nsatori.max_chars = 200")
    hostile = '<at type="all"/> @everyone <img src="file:///x"/> &lt;b&gt; &#60; <!-- "a" --> {x}'
    model.script(say(hostile, reply_to="m1", at="slack/ada"))
    satori.write('<at id="B1"/>say it', group="C1")
    assert satori.sent(1)[0]["elements"] == [
        ["quote", {"id": "m1"}],
        ["at", {"id": "ada"}],
        f" {hostile}",
    ]
    host.settle(GROUP)
    model.script(say("**bold <b>**\n\n[a guide](https://example.org/?a=1&b=2)\n`<p>`"))
    satori.write("now in style")
    assert satori.sent(2)[1]["elements"] == [
        ["b", {}, "bold <b>"],
        ["br", {}],
        ["br", {}],
        ["a", {"href": "https://example.org/?a=1&b=2"}, "a guide"],
        ["br", {}],
        ["code", {}, "<p>"],
    ]
    host.ask("send", stream_id=GROUP, text="<" * 250)
    assert [each["elements"] for each in satori.sent(4)[2:]] == [["<" * 200], ["<" * 50]]

    large = random.Random(1).randbytes(600_000)
    attach(host, GROUP, "audio", "purr.wav", sound())
    satori.sent(5)
    satori.fault("message.create", 413)
    attach(host, GROUP, "file", "a=b;c&d.bin", large)
    voice, file = satori.sent(6)[4:]
    assert (voice["elements"][0][0], voice["files"]) == ("audio", [encoded(sound())])
    [[kind, attributes]] = file["elements"]
    assert (kind, attributes["title"], file["files"]) == ("file", "a=b;c&d.bin", [encoded(large)])
    assert attributes["src"].startswith("internal:")

    # The last address leads to this test's own server, but not through its proxy.
    satori.serve_file("notes", b"buy milk")
    satori.fault("proxy", 403)  # as Koishi answers
    satori.write(
        f'<img src="data:image/png;base64,{encoded(picture())}"/>'
        f'<audio src="data:audio/wav;base64,{encoded(sound())}"/>'
        f'<file src="internal:{BOT}/notes" title="notes.txt"/>'
        f'<img src="internal:{BOT}/_api/users"/><img src="{satori.url}/a.png"/>',
        user="cy",
    )
    [message] = heard(host, f"satori:{BOT}:private:slack/cy", 1)
    assert (message["text"], len(message["images"])) == ("[image] [image]", 1)
    voice, notes = message["attachments"]
    assert host.ask("image", ref=voice["ref"])["data"] == sound()
    assert host.ask("image", ref=notes["ref"])["data"] == b"buy milk"
    assert [call["path"] for call in satori.calls("proxy")] == ["notes", "notes"]
    wait_until(lambda: host.log.count("left out a picture") == 2)
    refused, private = re.findall("left out a picture in .*slack/cy: (.*)", host.log)
    assert "not allowed" in refused
    assert "private" in private


def test_accounts_and_people_of_different_platforms_are_kept_apart(satori, model):
    owner = "matrix/@ada:example.org"
    settings = f"[bot]\nowners = satori:{owner}, satori:kook/ada\n"
    settings += "[plugin.alerts]\nignore = platform, replies"
    host = connect(satori, BOT, "slack/B2", "kook/B1", MATRIX, settings=settings)

    # An owner who has never written is reached through an account on their own platform.
    host.ask("trouble", name="alerts", kind="mark", subject="x", state="spent", detail="marked")
    assert {(each["account"], each["channel_id"]) for each in satori.sent(2)} == {
        (MATRIX, "opened-@ada:example.org"),
        ("kook/B1", "opened-ada"),
    }
    wait_until(lambda: [reply["state"] for reply in host.ask("replies")] == ["sent", "sent"])
    satori.write("from slack")
    satori.write("from kook", account="kook/B1")
    satori.write("from matrix", account=MATRIX, user="@ada:example.org")
    assert {(each["account"], each["content"]) for each in satori.sent(5)[2:]} == {
        (BOT, "echo: from slack"),
        ("kook/B1", "echo: from kook"),
        (MATRIX, "echo: from matrix"),
    }
    ended(host, 4)
    found = host.ask("private_chat", platform="satori", sender_id=owner)["stream_id"]
    assert found == f"satori:matrix/@bot%3Aexample.org:private:{owner}"

    # A new adapter finds the private channel in the history, and opens none.
    kill(host, "satori")
    host.ask("send", stream_id=found, text="hello again")
    assert satori.sent(6)[5]["channel_id"] == "D-@ada:example.org"
    assert len(satori.calls("user.channel.create")) == 2

    assert host.cli("erase", "satori:kook/ada", "--yes").returncode == 0
    assert stored(host, "satori:kook/B1:private:kook/ada") == []
    assert stored(host, PRIVATE)[0]["text"] == "from slack"

    # Neither the bot's echo nor its other account gets an answer.
    satori.write('<at id="B1"/> hello', group="C1")
    answer = satori.sent(7)[6]
    for account in BOT, "slack/B2":
        satori.write(answer["content"], user="B1", group="C1", id=answer["id"], account=account)
    satori.write("typed on the bot's phone", user="B1", group="C1")
    heard(host, GROUP, 2)
    other = "satori:slack/B2:group:C1"
    assert heard(host, other, 1)[0]["from_bot"]
    wait_until(lambda: ended(host, 1).get(answer["content"]) == "sent")
    host.settle(other)
    host.settle(GROUP)
    assert [message["from_bot"] for message in stored(host, GROUP)] == [False, True, True]

    satori.event("login-updated", account="slack/B2", status=0)
    assert wait_health(host, "satori", "down") == "the Satori server has lost slack/B2"
    host.ask("send", stream_id=other, text="once it is back")
    wait_until(lambda: "slack/B2 is not online" in str(host.ask("replies")))
    satori.event("login-removed", account="slack/B2", status=0)
    assert "B2" not in wait_health(host, "satori", "ok")
    satori.event("login-added", account="slack/B2")
    assert [(each["account"], each["content"]) for each in satori.sent(8)[7:]] == [
        ("slack/B2", "once it is back")
    ]


def test_notices_edits_deletions_calls_and_refusals(satori):
    host = connect(satori)
    notices = []

    def welcome(event, params):
        if event != "on_notice":
            return None
        notices.append(params)
        changes = {"reply": "Welcome, <b>!"} if params["kind"] == "joined" else {}
        return {"decision": "success", "set": changes}

    host.attach({"name": "greeter", "subscribe": [{"event": "on_notice"}]}, welcome)
    quote = '<quote id="m0"><author id="bo" name="Bo"/>earlier</quote>'
    member = {"nick": "Countess", "roles": [{"id": "admin"}]}
    first = satori.write(f'{quote}ask <at id="bo" name="Bo"/>', group="C1", member=member)
    [message] = heard(host, GROUP, 1)
    assert (message["sender_name"], message["sender_role"]) == ("Countess", "admin")
    assert message["mentions"] == [{"id": "slack/bo", "name": "Bo"}]
    assert message["quoted"] == {"sender_id": "slack/bo", "sender_name": "Bo", "text": "earlier"}
    satori.sent(1)

    guild, cy = {"id": "G1"}, {"id": "cy", "name": "Cy"}
    satori.write("ask nobody", group="C1", id=first, type="message-updated")
    satori.event("guild-member-added", guild=guild, user=cy, referrer={"event": "e1"})
    satori.write("", group="C1", id=first, type="reaction-added", emoji={"id": "1", "name": "👍"})
    satori.event("guild-member-removed", guild=guild, user=cy, operator={"id": "ada"})
    satori.event("guild-member-request", guild=guild, user=cy, message={"id": "r", "content": "hi"})
    wait_until(lambda: len(notices) == 4)
    assert notices[0]["data"]["event"]["type"] == "guild-member-added"
    for notice in notices:
        del notice["data"]["event"]
    assert [(n["stream_id"], n["kind"], n["sender_id"], n["data"]) for n in notices] == [
        (GROUP, "joined", "slack/cy", {"name": "Cy"}),
        (GROUP, "reaction", "slack/ada", {"name": "Ada", "message_id": first, "emoji": "👍"}),
        (GROUP, "left", "slack/cy", {"name": "Cy", "by": "slack/ada"}),
        (GROUP, "request", "slack/cy", {"name": "Cy", "message_id": "r", "text": "hi"}),
    ]
    greeting = satori.sent(2)[1]
    assert (greeting["elements"], greeting["referrer"]) == (["Welcome, <b>!"], {"event": "e1"})
    assert heard(host, GROUP, 1)[0]["text"] == "ask nobody"
    satori.write("", group="C1", id=first, type="message-deleted")
    wait_until(lambda: host.ask("messages", stream_id=GROUP)[0]["state"] == "recalled")

    def call(action, **params):
        return host.ask("platform_call", stream_id=GROUP, action=action, params=params)

    assert "Ann" in str(call("guild.member.get", user_id="slack/cy"))
    [made] = satori.calls("guild.member.get")
    assert made["params"] == {"user_id": "cy", "channel_id": "C1", "guild_id": "G1"}
    with pytest.raises(Refused, match="HTTP 404 .* is not supported"):
        call("guild.member.kick", user_id="cy")
    with pytest.raises(Refused, match="must be a method of the Satori API"):
        call("meta/webhook.create")

    ended(host, 2)
    for count, (status, state) in enumerate([(429, "sent"), (403, "failed"), (500, "unknown")], 3):
        satori.fault("message.create", status)
        host.ask("send", stream_id=GROUP, text=f"after {status}")
        assert ended(host, count)[f"after {status}"] == state
    satori.fault("message.create", 400)
    host.ask("send", stream_id=GROUP, text="with no quote", reply_to="gone")
    assert [each["content"] for each in satori.sent(4)[2:]] == ["after 429", "with no quote"]


def test_a_bad_token_a_wrong_address_and_a_dead_connection_are_explained(satori):
    satori.open()
    for options, health, words in [
        ({"token": "a-wrong-token"}, "unauthorized", "refuses the token in SATORI_TOKEN"),
        ({"token": ""}, "unauthorized", "wants a token: set token_env"),
        ({"url": satori.url.removesuffix("/satori")}, "down", "Koishi's url ends in /satori"),
    ]:
        host = satori.start(**options)
        wait_until(lambda: words in host.plugin("satori")["detail"])  # noqa: B023
        assert host.plugin("satori")["health"] == health
        assert words in host.cli("status").stdout
        assert "a-wrong-token" not in host.log
        host.stop()

    pasted = satori.url.replace("http", "ws") + "/v1/events"
    host = satori.start("ping_interval_ms = 200", url=pasted)
    leave_pings_unanswered(satori, host)
    wait_health(host, "satori", "ok")


def test_a_kill_at_each_point_loses_no_message_and_doubles_no_reply(satori):
    satori.open(token="")
    host = satori.start("send_timeout_ms = 60000\nmedia_timeout_ms = 60000", token="")
    wait_until(lambda: position(host) == 0)
    satori.event("login-added")  # This server cannot repeat its event 0.
    satori.serve_file("slow.png", picture())
    points = [
        ("proxy", "before", "sent", 1),
        ("user.channel.create", "before", "unknown", 0),
        ("message.create", "before", "unknown", 0),
        ("message.create", "after", "unknown", 1),
    ]
    for count, (action, moment, state, arrivals) in enumerate(points, 1):
        wait_health(host, "satori", "ok")
        satori.fault(action, moment)
        if action == "proxy":
            satori.write(f'point{count}<img src="internal:{BOT}/slow.png"/>')
        else:
            host.ask("send", stream_id=f"satori:{BOT}:private:slack/{count}", text=f"point{count}")
        satori.wait("held", count)
        kill(host, "satori")
        satori.order(release=True)
        states = ended(host, count)
        assert [states[text] for text in states if f"point{count}" in text] == [state]
        assert sum(f"point{count}" in each["content"] for each in satori.sent()) == arrivals

    # What is written while the host is away is asked for again.
    host.kill()
    satori.write("meanwhile", user="bo")
    host.restart()
    assert ended(host, 5)["echo: meanwhile"] == "sent"
    assert len(satori.sent(3)) == 3
    assert len(heard(host, PRIVATE, 1)) == 1


def test_the_saved_position_waits_for_the_host(satori):
    host = connect(satori, settings="ping_interval_ms = 200\nmedia_timeout_ms = 300000")
    satori.event("login-added")
    satori.write("one")
    wait_until(lambda: position(host) == 1)
    satori.serve_file("slow.png", picture())
    satori.fault("proxy", "before")
    satori.write(f'<img src="internal:{BOT}/slow.png"/>')
    satori.write("three", user="bo")
    satori.wait("held", 1)
    heard(host, f"satori:{BOT}:private:slack/bo", 1)

    # The pings that go unanswered show that the time to save has come more than once.
    leave_pings_unanswered(satori, host)
    assert position(host) == 1
    satori.order(release=True)
    wait_until(lambda: position(host) == 3)


def test_kills_at_random_moments(satori):
    dice = random.Random(int(os.environ.get("NDFC_SEED", "1")))
    rounds = 12 if os.environ.get("NDFC_LONG") else 3
    host = connect(satori)
    wait_until(lambda: position(host) == 0)
    satori.event("login-added")
    for round in range(rounds):
        for number in range(round * 6, round * 6 + 6):
            satori.write(f"m{number}", user=f"u{number}")
        ended(host, round * 6 + dice.randrange(5))
        kill(host, "satori")

    states = ended(host, rounds * 6)
    assert set(states) == {f"echo: m{number}" for number in range(rounds * 6)}
    assert "failed" not in states.values()
    sent = {text for text, state in states.items() if state == "sent"}
    wait_until(lambda: sent <= {each["content"] for each in satori.sent()})
    texts = [each["content"] for each in satori.sent()]
    assert len(set(texts)) == len(texts)
