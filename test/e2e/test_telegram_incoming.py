"""What Telegram's messages hold, and where they belong, as the host and the model get it."""

import base64
import json
import threading

import pytest
from harness import wait_until
from mock_model import prompt_text, say
from mock_site import PATIENCE, fail
from mock_telegram import ADA, BOB, GROUP, PNG, SECRET, entity
from poller import Killing, heard, kill, stored, wait_health, wait_reply
from telegram_host import DEN, PRIVATE, start, telegram

__all__ = ["start", "telegram"]

SEEING = "[plugin]\nnative_multimodal = true"
SILENT = "[plugin]\nenabled = false"
SMALL_GROUP = -4455
OLD = f"telegram:9:{SMALL_GROUP}"


def bytes_of(host, files):
    return [host.ask("image", ref=file["ref"])["data"] for file in files]


def was_shown(model, picture):
    return base64.b64encode(picture).decode() in json.dumps(model.requests)


def test_a_quoted_photo_that_was_never_stored_is_seen(start, telegram, model):
    host = start(SEEING)
    old = telegram.compose(by=BOB, photo=[telegram.photo(PNG + b"old", 9)], caption="a red kite")
    telegram.write("What does this mean?", reply_to_message=old)
    telegram.wait_sent(1)
    assert "a red kite" in prompt_text(model.requests[0])
    assert was_shown(model, PNG + b"old")
    assert SECRET not in host.log + json.dumps(model.requests) + str(stored(host, PRIVATE))


def test_mentions_links_and_forwards_reach_the_model(start, telegram, model):
    host = start()
    text = "ask @bob_b or Ann about this"
    entities = [
        entity(text, "@bob_b", "mention"),
        entity(text, "Ann", "text_link", url="tg://user?id=44004"),
        entity(text, "this", "text_link", url="https://example.org/g"),
    ]
    origin = {"type": "channel", "chat": {"id": -100777, "title": "Daily Owl"}}
    with telegram.changed:
        telegram.write("Rain at noon", chat=GROUP, by=BOB, forward_origin=origin)
        telegram.write(text, chat=GROUP, entities=entities)
    assert heard(host, DEN, 2)[1]["mentions"] == [
        {"id": "33003", "name": "Bob"},
        {"id": "44004", "name": "Ann"},
    ]
    host.settle(DEN)
    for words in ("Daily Owl", "Rain at noon", "this (https://example.org/g)"):
        assert words in prompt_text(model.requests[-1])


def test_the_username_of_somebody_erased_is_forgotten(start, telegram):
    host = start(SILENT)
    telegram.write("hello", chat=GROUP, by=BOB)
    heard(host, DEN, 1)
    host.ask("erase", platform="telegram", sender_id=str(BOB["id"]))
    telegram.write("@bob_b", chat=GROUP, entities=[entity("@bob_b", "@bob_b", "mention")])
    [message] = heard(host, DEN, 1)
    assert (message["text"], message.get("mentions")) == ("@bob_b", None)


def test_voice_and_small_files_come_with_their_bytes(start, telegram):
    host = start(SILENT)
    telegram.write(voice=telegram.file(b"OggS voice", mime_type="audio/ogg"))
    telegram.write(document=telegram.file(b"milk, eggs", file_name="list.txt"))
    telegram.write(document=telegram.file(PNG, file_name="a.png", mime_type="image/png"))
    telegram.write(document=telegram.file(b"x" * 70_000, file_name="big.txt"))
    telegram.write(voice={"file_id": "gone"})
    voice, small, picture, big, gone = heard(host, PRIVATE, 5)
    assert bytes_of(host, voice["attachments"] + picture["images"]) == [b"OggS voice", PNG]
    assert bytes_of(host, small["attachments"]) == [b"milk, eggs"]
    assert small["attachments"][0]["name"] == "list.txt"
    assert big["attachments"] == [{"kind": "file", "name": "big.txt"}]
    assert gone["attachments"] == [{"kind": "audio"}]
    assert len(telegram.requests["file"]) == 3


def test_roles_are_looked_up_once_and_follow_changes(start, telegram):
    telegram.admins[GROUP] = [{"status": "creator", "user": ADA}]
    host = start(SILENT)
    telegram.write("hello", chat=GROUP)
    telegram.write("hi", chat=GROUP, by=BOB)
    assert [message["sender_role"] for message in heard(host, DEN, 2)] == ["owner", "member"]
    telegram.change_member(BOB, "member", "administrator")
    telegram.write("promoted", chat=GROUP, by=BOB)
    telegram.change_member(BOB, "administrator", "member")
    telegram.write("demoted", chat=GROUP, by=BOB)
    assert [message["sender_role"] for message in heard(host, DEN, 4)[2:]] == ["admin", "member"]
    assert len(telegram.requests["getChatAdministrators"]) == 1


@pytest.mark.parametrize("fault", ["error", "hang"])
def test_a_failed_lookup_of_roles_loses_no_message(start, telegram, fault):
    telegram.always["getChatAdministrators"] = fail(500) if fault == "error" else telegram.hang
    host = start(SILENT)
    for count in (1, 2):
        telegram.write("hello", chat=GROUP)
        assert "sender_role" not in heard(host, DEN, count)[-1]
    assert len(telegram.requests["getChatAdministrators"]) == 1


def test_an_edit_waits_for_its_message_and_starts_no_turn(start, telegram):
    host = start()
    with telegram.changed:
        message = telegram.write(photo=[telegram.photo(PNG, 1)], caption="teh cat")
        telegram.update("edited_message", message | {"caption": "the cat", "edit_date": 1})
    wait_until(lambda: heard(host, PRIVATE, 1)[0]["text"] == "the cat")
    wait_reply(host, "sent")
    telegram.update("edited_message", message | {"caption": "a cat", "edit_date": 2})
    wait_until(lambda: heard(host, PRIVATE, 1)[0]["text"] == "a cat")
    host.settle(PRIVATE)
    assert len(telegram.sent) == 1


@pytest.mark.parametrize("victim", ["nobody", "telegram", "host"])
def test_an_album_over_two_polls_is_one_message(start, telegram, model, victim):
    pictures = [PNG + bytes([number]) * 9 for number in range(6)]
    photos = [{"photo": [telegram.photo(data, 9)], "media_group_id": "7"} for data in pictures]
    photos[0]["caption"] = "Which is best?"
    host = start(SEEING)
    telegram.wait(lambda: len(telegram.requests["getUpdates"]) == 2)

    # The second half comes only with the poll that acknowledges the first.
    killing = Killing("before")

    def second_poll(serve):
        with telegram.changed:
            telegram.updates.clear()
            for fields in photos[3:]:
                telegram.write(**fields)
        return serve() if victim == "nobody" else killing(serve)

    with telegram.changed:
        telegram.once("getUpdates", second_poll)
        parts = [telegram.write(**fields) for fields in photos[:3]]
    if victim != "nobody":
        killing.kill(host, "telegram" if victim == "telegram" else None)

    wait_reply(host, "sent")
    host.settle(PRIVATE)
    [album] = heard(host, PRIVATE, 1)
    assert (album["text"], bytes_of(host, album["images"])) == ("Which is best?", pictures)
    assert len(telegram.sent) == 1

    telegram.write("and this one?", reply_to_message=parts[2])
    assert bytes_of(host, heard(host, PRIVATE, 2)[1]["quoted"]["images"]) == [pictures[2]]


def test_a_backlog_behind_an_album_pauses_polling_only_for_a_while(start, telegram):
    telegram.write(photo=[telegram.photo(PNG, 9)], media_group_id="7")
    for number in range(600):
        telegram.write(f"m{number}")
    host = start(SILENT)
    wait_until(lambda: [message["text"] for message in stored(host, PRIVATE)][-1:] == ["m599"])


def test_a_late_part_of_an_album_is_not_lost_in_a_restart(start, telegram):
    host = start(SILENT)
    killing = Killing("before")
    telegram.once("getFile", killing)
    telegram.write(photo=[telegram.photo(PNG + b"1", 9)], media_group_id="7")
    assert killing.reached.wait(PATIENCE)
    telegram.write(photo=[telegram.photo(PNG + b"2", 9)], media_group_id="7")
    killing.kill(host, "telegram")
    pictures = [bytes_of(host, message["images"]) for message in heard(host, PRIVATE, 2)]
    assert pictures == [[PNG + b"1"], [PNG + b"2"]]


@pytest.mark.parametrize("told_by", ["to", "from", "a send"])
def test_a_group_goes_on_as_a_supergroup(start, telegram, model, told_by):
    host = start(f"allowed_chats = {SMALL_GROUP}\ntyping = false")
    for count, text in enumerate(["the code is 4711", "remember it"], 1):
        telegram.write(text, chat=SMALL_GROUP)
        telegram.wait_sent(count)
    telegram.upgrade(SMALL_GROUP, GROUP, tell=[] if told_by == "a send" else [told_by])
    telegram.wait_acknowledged()
    host.ask("send", stream_id=OLD, text="still here", reply_to="1")
    moved = telegram.wait_sent(3)[2]
    assert (moved["chat_id"], "reply_parameters" in moved) == (GROUP, False)
    wait_until(lambda: len(host.ask("replies", state="sent")) == 3)

    kill(host, "telegram")
    model.script(say("4711", reply_to="10000000003"))
    assert telegram.write("what was it?", chat=GROUP, reply_to_message=moved)["message_id"] == 3
    answer = telegram.wait_sent(4)[3]
    assert (answer["chat_id"], answer["reply_parameters"]["message_id"]) == (GROUP, 3)
    assert "the code is 4711" in prompt_text(model.requests[-1])
    assert host.ask("conversations")["total"] == 1


def test_each_subscriber_has_a_conversation(start, telegram, model):
    telegram.chats[GROUP]["is_direct_messages"] = True
    host = start()

    def write(user, text, **fields):
        topic = {"topic_id": user["id"], "user": user}
        telegram.write(text, chat=GROUP, by=user, direct_messages_topic=topic, **fields)

    write(ADA, "my secret")
    telegram.wait_sent(1)
    write(BOB, "An admin will look at it", sender_chat={"id": -100777, "title": "Daily Owl"})
    write(BOB, "hello")
    topics = [sent["direct_messages_topic_id"] for sent in telegram.wait_sent(2)]
    assert topics == [ADA["id"], BOB["id"]]
    assert "my secret" not in prompt_text(model.requests[-1])
    assert [message["text"] for message in heard(host, f"{DEN}:dm:33003", 1)] == ["hello"]
    assert {row["chat_type"] for row in host.ask("conversations")["items"]} == {"private"}
    assert not telegram.actions


@pytest.mark.parametrize("route", ["getFile", "file"])
def test_stalled_downloads_hold_up_no_other_chat(start, telegram, route):
    """The downloads' deadline is far beyond the test's patience. A kill meanwhile loses none."""
    flowing = threading.Event()
    telegram.always[route] = lambda serve: flowing.wait(2 * PATIENCE) and serve()
    pictures = [PNG + bytes([number]) for number in range(16)]
    for picture in pictures:
        telegram.write(chat=GROUP, photo=[telegram.photo(picture, 9)], date=1000)
    telegram.write("after them", chat=GROUP, date=1000)
    host = start("media_timeout_ms = 300000")
    telegram.wait(lambda: telegram.requests[route])
    telegram.write("anyone there?")
    wait_reply(host, "sent")
    telegram.wait_acknowledged()
    assert stored(host, DEN) == []

    kill(host, "telegram")
    flowing.set()
    *photos, last = heard(host, DEN, 17)
    assert bytes_of(host, [message["images"][0] for message in photos]) == pictures
    assert (last["text"], telegram.texts) == ("after them", ["echo: anyone there?"])
    wait_until(lambda: "jobs" not in host.ask("load", key="telegram.offset.9"))


def test_the_offset_that_the_first_release_saved_is_read(start, telegram):
    telegram.write("already stored")
    telegram.write("new")
    host = start(up=False)
    host.ask("save", key="telegram.offset.9", value=501)
    telegram.open()
    wait_health(host, "telegram", "ok")
    assert heard(host, PRIVATE, 1)[0]["text"] == "new"
