"""QQ's notices, bans and logouts, and plugins' calls to the client."""

import time

import pytest
from harness import Refused, wait_until
from mock_model import Gate, say
from mock_onebot import SILENCE, failure, segment, text_of
from onebot_stage import ACCOUNT, GROUP, PRIVATE, Stage
from poller import wait_health, wait_refused_delivery, wait_reply

EVERYONE = 0


@pytest.fixture
def stage(start_host):
    with Stage(start_host) as stage:
        yield stage


def listen(host):
    """Gives a function that waits for that many notices, and returns all so far."""
    notices = []

    def handle(event, params):
        if event == "on_notice":
            notices.append(params)

    def wait(count):
        wait_until(lambda: len(notices) >= count)
        return notices

    host.attach({"name": "listener", "subscribe": [{"event": "on_notice"}]}, handle)
    wait_until(lambda: host.plugin("listener")["state"] == "ready")
    return wait


def poke(client, **fields):
    fields = {"group_id": 5, "user_id": 7, "target_id": ACCOUNT} | fields
    return client.notice("notify", sub_type="poke", **fields)


def test_plugins_learn_who_joined_left_poked_reacted_and_asks(stage):
    notices = listen(stage.start())
    client = stage.dial()
    client.members[8] = {"card": "Ann"}
    client.join(ACCOUNT, group=5)
    client.join(8, group=5, by=2)
    client.notice("group_decrease", sub_type="leave", group_id=5, user_id=9, operator_id=9)
    poke(client)
    likes = [{"emoji_id": "128077", "count": 1}]
    client.notice("group_msg_emoji_like", group_id=5, user_id=7, message_id=3, likes=likes)
    asking = {"sub_type": "add", "group_id": 5, "user_id": 6, "comment": "let me in", "flag": "f"}
    request = client.push(post_type="request", request_type="group", **asking)

    assert [notice["data"].pop("event") for notice in notices(5)][-1] == request
    assert [(n["kind"], n["sender_id"], n["data"]) for n in notices(5)] == [
        ("joined", "8", {"name": "Ann", "by": "2"}),
        ("left", "9", {"name": "user 9"}),
        ("poke", "7", {"target_id": str(ACCOUNT), "to_bot": True}),
        ("reaction", "7", {"message_id": "3", "emoji": "👍"}),
        ("request", "6", {"name": "user 6", "text": "let me in"}),
    ]


def test_a_client_that_is_connected_twice_makes_each_notice_count_once(stage):
    notices = listen(stage.start())
    for client in stage.dial(), stage.dial():
        poke(client, time=1000)
        poke(client, time=1000)
        ban = {"group_id": 5, "user_id": ACCOUNT, "time": 1000}
        client.notice("group_ban", sub_type="ban", duration=60, **ban)
        client.notice("group_ban", sub_type="lift_ban", duration=0, **ban)
        assert client.socket.ping().wait(60)
    client.join(8, group=5)
    assert [n["kind"] for n in notices(5)] == ["poke", "poke", "muted", "unmuted", "joined"]


def test_a_recalled_private_message_gets_no_answer(stage, model):
    host = stage.start()
    client = stage.dial()
    gate = Gate()
    model.script(gate.hold(say("first")))
    client.say("one")
    model.wait_requests(1)
    client.say(segment("reply", id="3"), "oops", message_id=-2)
    client.notice("friend_recall", user_id=7, message_id=-2)
    wait_until(lambda: "recalled" in [m["state"] for m in host.ask("messages", stream_id=PRIVATE)])
    gate.open()

    assert text_of(client.next()) == "first"
    host.settle(PRIVATE)
    assert "oops" not in str(model.requests) and len(client.actions) == 1


@pytest.mark.parametrize(("who", "seconds"), [(ACCOUNT, 600), (EVERYONE, -1)])
def test_a_muted_bot_calls_no_model_and_says_why(stage, model, who, seconds):
    host = stage.start()
    client = stage.dial()
    client.ban(who, group=5, seconds=seconds)
    for number in range(6):
        client.say(segment("at", qq=str(ACCOUNT)), f" hello {number}", group=5)
    stage.heard(GROUP, 6)
    host.settle(GROUP)
    assert (model.requests, client.actions) == ([], [])
    assert "the bot is muted there" in host.cli("why", GROUP).stdout

    client.ban(who, group=5, seconds=0)
    client.say("now?", group=5)
    assert text_of(client.next()) == "echo: now?"


def test_another_members_ban_and_an_admins_group_ban_mute_nobody(stage):
    stage.start()
    client = stage.dial()
    client.members[ACCOUNT] = {"role": "admin"}
    client.ban(8, group=5, seconds=600)
    client.ban(EVERYONE, group=5, seconds=-1)
    client.say("hi", group=5)
    assert text_of(client.next()) == "echo: hi"


def test_lifting_one_ban_leaves_the_other_even_after_a_reload(stage):
    host = stage.start()
    notices = listen(host)
    client = stage.dial()
    client.ban(ACCOUNT, group=5, seconds=3600)
    client.ban(EVERYONE, group=5, seconds=-1)
    notices(2)
    host.ask("reload", name="onebot")
    stage.redial().ban(EVERYONE, group=5, seconds=0)

    assert [notice["kind"] for notice in notices(3)] == ["muted"] * 3
    own, whole, rest = (notice["data"].get("seconds") for notice in notices(3))
    assert (own, whole) == (3600, None) and 3000 < rest <= 3600
    assert host.ask("conversations")["items"][0]["muted_until"] < time.time() + 3601


def test_a_group_ban_whose_lifting_was_missed_ends_when_a_member_speaks(stage):
    stage.start()
    client = stage.dial()
    client.ban(EVERYONE, group=5, seconds=-1)
    client.say("in flight", group=5, sender={"role": "member"})
    stage.heard(GROUP)
    client.say("hi", group=5, sender={"role": "member"}, time=int(time.time()) + 120)
    assert text_of(client.next()) == "echo: hi"


@pytest.mark.parametrize("sign", ["heartbeat", "notice", "lagrange"])
def test_replies_wait_while_the_account_is_offline(stage, sign):
    host = stage.start()
    client = stage.dial(lagrange=sign == "lagrange")
    if sign == "heartbeat":
        client.heartbeat(online=False)
    else:
        client.notice("bot_offline", user_id=ACCOUNT, tag="kicked", message="logged in elsewhere")
    if sign == "lagrange":
        client.heartbeat(online=True)
    client.say("hi")
    wait_refused_delivery(host)
    assert f"{ACCOUNT} (offline" in wait_health(host, "onebot", "down")
    assert client.actions == []

    if sign == "lagrange":
        client.notice("bot_online", reason="Reconnect")
    else:
        client.heartbeat(online=True)
    assert text_of(client.next()) == "echo: hi"
    wait_reply(host, "sent")
    wait_health(host, "onebot", "ok")


def test_a_platform_call_goes_to_the_streams_account_and_group(stage):
    host = stage.start()
    client, other = stage.dial(), stage.dial(account=11)
    wait_until(lambda: "11" in host.plugin("onebot")["detail"].split(": ")[-1].split(", "))
    params = {"user_id": "7", "duration": 60}
    assert host.ask("platform_call", stream_id=GROUP, action="set_group_ban", params=params) is None
    assert client.next()["params"] == {"group_id": 5, "user_id": 7, "duration": 60}
    person = host.ask("platform_call", stream_id=PRIVATE, action="get_stranger_info")
    assert person == {"user_id": 7, "nickname": "user 7"}
    assert other.actions == other.lookups == []


@pytest.mark.parametrize(
    ("answer", "words"),
    [(failure(1200, "not an admin"), "1200: not an admin"), (SILENCE, "may have carried out")],
)
def test_a_platform_call_that_fails_says_why_and_is_not_repeated(stage, answer, words):
    host = stage.start("send_timeout_ms = 100\n" if answer is SILENCE else "")
    with pytest.raises(Refused, match="not connected"):
        host.ask("platform_call", stream_id=GROUP, action="set_group_whole_ban")
    client = stage.dial()
    wait_health(host, "onebot", "ok")
    client.script.append(answer)
    with pytest.raises(Refused, match=words):
        host.ask("platform_call", stream_id=GROUP, action="set_group_whole_ban")
    host.ask("send", stream_id=PRIVATE, text="next")
    assert [client.next()["action"] for _ in range(2)] == [
        "set_group_whole_ban",
        "send_private_msg",
    ]
