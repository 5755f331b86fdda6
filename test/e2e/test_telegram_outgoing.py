"""Styles, pictures and files on their way to Telegram."""

import pytest
from mock_model import say
from mock_site import act_and_drop, fail
from mock_telegram import ADA, GROUP, PNG, UPLOADS, Upload, refusal, under
from poller import heard, wait_reply
from telegram_host import DEN, PRIVATE, start, telegram

__all__ = ["start", "telegram"]

PICTURE = {"kind": "image", "name": "a.png", "data": PNG + b"\r\n--\0\xff"}


@pytest.fixture
def host(start, telegram):
    telegram.write("old", date=1000)
    telegram.write("old", chat=GROUP, date=1000)
    host = start()
    heard(host, DEN, 1)
    return host


def styles(text, entities):
    return [(entity["type"], under(text, entity), entity.get("url")) for entity in entities]


def uploads(telegram):
    return [(key, sent[key]) for sent in telegram.sent for key in UPLOADS.values() if key in sent]


def test_markdown_is_rendered(start, telegram, model):
    reply = (
        "## Plan 😀\n**Step one** is in [the guide](https://example.org/g), [Bob](tg://user?id=1)"
    )
    model.script(say(reply, at=str(ADA["id"])))
    start()
    telegram.write("how?", chat=GROUP)
    [sent] = telegram.wait_sent(1)
    assert not set("#*") & set(sent["text"])
    assert styles(sent["text"], sent["entities"]) == [
        ("text_mention", "@Ada King", None),
        ("bold", "Plan 😀", None),
        ("bold", "Step one", None),
        ("text_link", "the guide", "https://example.org/g"),
    ]


def test_a_style_goes_on_across_a_cut(host, telegram):
    code = "\n".join(f"print('😀 {number}')" for number in range(400))
    host.ask("send", stream_id=PRIVATE, text=f"```python\n{code}\n```", markdown=True)
    wait_reply(host, "sent")
    lines = []
    for sent in telegram.sent:
        [entity] = sent["entities"]
        assert (entity["type"], entity["language"]) == ("pre", "python")
        lines += under(sent["text"], entity).splitlines()
    assert (len(telegram.sent), lines) == (2, code.splitlines())


def test_a_plugins_text_stays_as_it_is(host, telegram):
    markup = '**a** [b](tg://user?id=1) <i>"\\'
    host.ask("send", stream_id=PRIVATE, text=markup)
    [sent] = telegram.wait_sent(1)
    assert (sent["text"], "entities" in sent) == (markup, False)


def test_refused_entities_leave_the_words_and_the_address(host, telegram):
    host.ask("send", stream_id=PRIVATE, text="**See** [it](http://wiki/a)", markdown=True)
    wait_reply(host, "sent")
    assert telegram.texts == ["See it (http://wiki/a)"]


def test_short_words_are_the_caption_of_the_first_attachment(host, telegram):
    notes = {"kind": "file", "name": "笔记.txt", "data": b"notes"}
    host.ask(
        "send",
        stream_id=DEN,
        text="**Look** 😀",
        markdown=True,
        reply_to="1",
        attachments=[PICTURE, notes],
    )
    wait_reply(host, "sent")
    assert uploads(telegram) == [
        ("photo", Upload("a.png", PICTURE["data"])),
        ("document", Upload("笔记.txt", b"notes")),
    ]
    assert telegram.texts == ["Look 😀", None]
    assert styles("Look 😀", telegram.sent[0]["caption_entities"]) == [("bold", "Look", None)]
    assert ["reply_parameters" in sent for sent in telegram.sent] == [True, False]


def test_long_words_go_first(host, telegram):
    host.ask("send", stream_id=PRIVATE, text="😀" * 513, attachments=[PICTURE])
    wait_reply(host, "sent")
    assert [("text" in sent, "photo" in sent) for sent in telegram.sent] == [(1, 0), (0, 1)]


def test_each_format_goes_as_what_telegram_can_play(host, telegram):
    files = [
        ("image", b"GIF89a" + bytes(20), "animation"),
        ("image", b"<svg/>", "document"),  # once Telegram has refused it as a photo
        ("audio", b"OggS" + bytes(24) + b"OpusHead", "voice"),
        ("audio", b"ID3" + bytes(20), "audio"),
        ("audio", b"RIFF\0\0\0\0WAVEfmt ", "document"),
    ]
    attachments = [{"kind": kind, "data": data} for kind, data, _ in files]
    host.ask("send", stream_id=PRIVATE, attachments=attachments)
    wait_reply(host, "sent")
    arrived = [(upload.data, field) for field, upload in uploads(telegram)]
    assert arrived == [file[1:] for file in files]


def test_a_group_that_forbids_media_gets_the_words(host, telegram):
    telegram.text_only.add(GROUP)
    host.ask("send", stream_id=DEN, text="Look", attachments=[PICTURE])
    wait_reply(host, "sent")
    assert telegram.texts == ["Look [a.png]"]


@pytest.mark.parametrize(
    ("status", "words"),
    [(400, "Bad Request: CHAT_SEND_DOCS_FORBIDDEN"), (404, "Not Found"), (413, "Too Large")],
)
def test_a_file_that_is_refused_in_every_form_costs_no_words(host, telegram, status, words):
    for method in UPLOADS:
        telegram.always[method] = lambda _: refusal(status, words)
    host.ask("send", stream_id=DEN, attachments=[PICTURE])
    assert words in wait_reply(host, "failed")["error"]
    host.ask("send", stream_id=DEN, text="Look", attachments=[PICTURE])
    wait_reply(host, "sent")
    assert telegram.texts == ["Look [a.png]"]


@pytest.mark.parametrize(
    ("fault", "state", "count"), [(act_and_drop, "unknown", 1), (fail(429), "sent", 1)]
)
def test_a_picture_is_sent_again_only_if_it_cannot_have_arrived(
    host, telegram, fault, state, count
):
    telegram.once("sendPhoto", fault)
    host.ask("send", stream_id=PRIVATE, attachments=[PICTURE])
    wait_reply(host, state)
    assert len(telegram.sent) == count
