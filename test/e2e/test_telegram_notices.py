"""Telegram's notices, and plugins' own calls of the Bot API."""

import time

import pytest
from harness import Refused, wait_until
from mock_site import act_and_drop
from mock_telegram import ADA, BOB, GROUP, ME, SECRET, TOKEN, success
from poller import heard, kill, wait_health
from telegram_host import DEN, start, telegram

__all__ = ["start", "telegram"]

SILENCED = {"status": "restricted", "is_member": True, "can_send_messages": False, "until_date": 0}


@pytest.fixture
def host(start, telegram):
    telegram.write("old", chat=GROUP, date=1000)
    host = start()
    heard(host, DEN, 1)
    return host


@pytest.fixture
def notices(host):
    """The params of each `on_notice` so far."""
    seen = []

    def handle(event, params):
        if event.endswith("on_notice"):
            seen.append(params)

    host.attach({"name": "ear", "subscribe": [{"event": "on_notice"}]}, handle)
    return seen


def told(notices, count):
    wait_until(lambda: len(notices) >= count)
    return [
        (each["kind"], each["sender_id"], {k: v for k, v in each["data"].items() if k != "event"})
        for each in notices
    ]


def test_a_member_who_comes_and_goes_is_told_of_once_each_time(host, telegram, notices):
    now = int(time.time())
    telegram.write(chat=GROUP, new_chat_members=[ME, BOB], date=now)
    telegram.wait_acknowledged()
    kill(host, "telegram")
    telegram.change_member(BOB, "left", "member", date=now + 1)
    telegram.change_member(BOB, "member", "left", by=BOB)
    telegram.write(chat=GROUP, by=BOB, left_chat_member=BOB)
    telegram.change_member(BOB, "left", "member", by=BOB)
    assert told(notices, 3) == [
        ("joined", "33003", {"name": "Bob", "by": str(ADA["id"])}),
        ("left", "33003", {"name": "Bob"}),
        ("joined", "33003", {"name": "Bob"}),
    ]


def test_a_reaction_that_is_delivered_twice_and_a_request(host, telegram, notices):
    heart, fire = ({"type": "emoji", "emoji": emoji} for emoji in "❤🔥")
    place = {"chat": telegram.chat(GROUP), "date": 5}
    change = {"message_id": 1, "user": BOB, "old_reaction": [heart], "new_reaction": [heart, fire]}
    with telegram.changed:
        telegram.update("message_reaction", place | change)
        telegram.updates.append(telegram.updates[-1])
    telegram.chats[-100777]["type"] = "channel"
    telegram.change_member(BOB, "left", "member", chat=-100777)
    telegram.update("chat_join_request", place | {"from": BOB, "bio": "I like foxes"})
    assert told(notices, 2) == [
        ("reaction", "33003", {"name": "Bob", "message_id": "1", "emoji": "🔥"}),
        ("request", "33003", {"name": "Bob", "text": "I like foxes"}),
    ]
    assert host.ask("conversations")["total"] == 1


@pytest.mark.parametrize("topic", [None, 77])
def test_a_muted_bot_calls_no_model(host, telegram, model, topic):
    stream = f"{DEN}:{topic}" if topic else DEN
    place = {"is_topic_message": True, "message_thread_id": topic} if topic else {}
    mention = {"entities": [{"type": "mention", "offset": 0, "length": 8}]}
    telegram.change_member(ME, "member", SILENCED)
    telegram.wait_acknowledged()
    kill(host, "telegram")
    for _ in range(6):
        telegram.write("@fox_bot hello?", chat=GROUP, **mention, **place)
    heard(host, stream, 6 if topic else 7)
    host.settle(stream)
    assert (model.requests, telegram.requests["sendMessage"]) == ([], [])

    telegram.change_member(ME, SILENCED, "member")
    telegram.write("@fox_bot and now?", chat=GROUP, **mention, **place)
    assert telegram.wait_sent(1)[0].get("message_thread_id") == topic


def call(host, action, stream_id=DEN, **params):
    return host.ask("platform_call", stream_id=stream_id, action=action, params=params)


def test_a_call_gets_its_chat_and_gives_the_result_or_the_refusal(host, telegram):
    telegram.admins[GROUP] = [{"status": "creator", "user": ADA}]
    assert call(host, "banChatMember", user_id=BOB["id"]) is True
    assert telegram.requests["banChatMember"][0].body == {"chat_id": GROUP, "user_id": BOB["id"]}
    with pytest.raises(Refused, match="user is an administrator"):
        call(host, "banChatMember", user_id=ADA["id"])
    with pytest.raises(Refused, match="chat not found"):
        call(host, "banChatMember", chat_id=-1, user_id=1)

    call(host, "sendDocument", document={"name": "a.txt", "data": b"a"})
    assert telegram.sent[0]["document"].data == b"a"


def test_a_call_is_made_at_most_once(host, telegram):
    telegram.once("banChatMember", act_and_drop)
    with pytest.raises(Refused, match="no answer"):
        call(host, "banChatMember", user_id=1)
    assert len(telegram.requests["banChatMember"]) == 1


def test_a_call_cannot_change_the_url_disturb_polling_or_show_the_token(host, telegram):
    for action in ("../getMe", "getMe?a=1", "get%55pdates", "getMe "):
        with pytest.raises(Refused, match="must be a method"):
            call(host, action)
    for action in ("GETUPDATES", "setWebhook", "deleteWebhook", "logOut", "close"):
        with pytest.raises(Refused, match="disturb"):
            call(host, action)
    with pytest.raises(Refused, match="another token"):
        call(host, "getMe", stream_id=f"telegram:8:{GROUP}")

    telegram.once("getFile", lambda _: success({"file_path": f"/data/{TOKEN}/photos/a"}))
    with pytest.raises(Refused, match="holds the bot's token") as refused:
        call(host, "getFile", file_id="a")
    assert SECRET not in str(refused.value)
    wait_health(host, "telegram", "ok")


def test_a_call_takes_the_hosts_id_of_a_supergroups_message(host, telegram):
    telegram.upgrade(-4455, -1007777777777)
    telegram.write("spam", chat=-1007777777777, date=1000)
    [spam] = heard(host, "telegram:9:-4455", 1)
    call(host, "deleteMessage", stream_id="telegram:9:-4455", message_id=spam["id"])
    assert telegram.requests["deleteMessage"][0].body == {
        "chat_id": -1007777777777,
        "message_id": 2,
    }
