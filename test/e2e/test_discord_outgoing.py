"""Words, pictures and files on their way to Discord."""

import pytest
from discord_stage import DEN, PRIVATE, discord, start
from harness import wait_until
from mock_discord import PNG
from mock_discord_objects import BOB, FANS_ROLE, GENERAL
from mock_model import say
from poller import wait_reply

__all__ = ["discord", "start"]

PICTURE = {"kind": "image", "name": "a.png", "data": PNG + b"\r\n--\0\xff"}
NOTES = {"kind": "file", "name": "笔记.txt", "data": b"notes"}


@pytest.fixture
def host(start):
    return start()


def settled_reply(host, state, stream_id=DEN, **params):
    before = len(host.ask("replies"))
    host.ask("send", stream_id=stream_id, chat_type="group", verbatim=True, **params)
    wait_until(lambda: len(host.ask("replies")) > before)
    return wait_reply(host, state)


def send(host, discord, stream_id=DEN, **params):
    """The messages that one reply becomes."""
    before = len(discord.sent)
    settled_reply(host, "sent", stream_id, **params)
    return discord.sent[before:]


def test_mentions_in_a_models_text_and_marks_in_a_plugins_stay_text(host, discord, model):
    model.script(say(f"*Hi* @everyone @here <@{BOB['id']}> <@&{FANS_ROLE}> ||x||"))
    discord.write("ping them all")
    [sent] = discord.wait_sent(1)
    assert sent["content"] == rf"*Hi* @everyone @here \<@{BOB['id']}> \<@&{FANS_ROLE}> \|\|x\|\|"
    assert sent["pinged"] == set()

    [sent] = send(host, discord, text="# **a** [b](https://example.org/_c_)")
    assert sent["content"] == r"\# \*\*a\*\* [b]\(https://example.org/_c_)"

    code = [f"print('😀 {number}')" for number in range(200)]
    pieces = send(host, discord, text="```python\n" + "\n".join(code) + "\n```", markdown=True)
    lines = [piece["content"].splitlines() for piece in pieces]
    assert [(each[0], each[-1]) for each in lines] == [("```python", "```")] * 2
    assert lines[0][1:-1] + lines[1][1:-1] == code


def test_files_go_with_the_words_and_what_is_refused_is_given_up(host, discord):
    question = discord.compose("show me", GENERAL)
    reply = {"text": "Look", "attachments": [PICTURE, NOTES], "reply_to": question["id"]}
    [sent] = send(host, discord, **reply)
    assert (sent["content"], sent["referenced_message"]["id"]) == ("Look", question["id"])
    assert [(file.name, file.data) for file in sent["files"]] == [
        (file["name"], file["data"]) for file in (PICTURE, NOTES)
    ]

    discord.no_history.add(GENERAL)
    [sent] = send(host, discord, **reply)
    assert (len(sent["files"]), "referenced_message" in sent) == (2, False)

    discord.text_only.add(GENERAL)
    assert [sent["content"] for sent in send(host, discord, **reply)] == [
        "Look\n[a.png] [笔记.txt]"
    ]

    discord.file_limit = 3
    assert send(host, discord, PRIVATE, attachments=[PICTURE])[0]["content"] == "[a.png]"

    discord.read_only.add(GENERAL)
    assert settled_reply(host, "failed", text="hello?")["error"].endswith("Missing Permissions")
    strangers = settled_reply(host, "failed", "discord:1:2:3", text="hello?")
    assert strangers["error"].endswith("a bot with another token")
