"""Quotes, labels, edits and recalls through a real host with its default plugins."""

import contextlib
import json
import sqlite3

from harness import ROOT
from mock_model import prompt_text, say, text

GROUP = "test:g"
CONFIG = """
[bot]
name = Neo
[plugin.preprocess_probability_bypass]
base_bypass_probability = 0
unread_message_bonus = 0
always_on_mention = true
[plugin.guard]
blacklist = troll
"""


def start(start_host, model):
    host = start_host(CONFIG, defaults=True, seed=7)
    model.respond = lambda body: say("Fine.") if body.get("tools") else text('{"respond": false}')
    return host, host.adapter()


def talk(host, sender, words, **fields):
    host.post(GROUP, words, chat_type="group", sender_id=sender, sender_name="Ann", **fields)
    host.settle(GROUP)


def test_replay_the_same_with_edits_and_recalls(start_host, model):
    host, _ = start(start_host, model)
    talk(host, "a", "my password", mentions_bot=True)
    talk(host, "b", "waht, @33003?", reply_to="m1", mentions=[{"id": "33003"}])
    host.ask("edit", stream_id=GROUP, message_id="m2", text="what, @33003?")
    talk(host, "b", "at five", mentions_bot=True)
    assert (
        'Ann@1 "my password"): what, [@3] 33003?' in model.requests[-1]["messages"][-1]["content"]
    )
    host.ask("edit", stream_id=GROUP, message_id="m3", text="at six")
    host.ask("recall", stream_id=GROUP, message_id="m1")
    talk(host, "a", "when?", mentions_bot=True)
    host.ask("edit", stream_id=GROUP, message_id="m3", text="at seven")
    talk(host, "a", "", attachments=[{"kind": "sticker", "name": "wave"}], reply_to="m3")

    gate, answer = json.dumps(model.requests[-1]), json.dumps(model.requests[-2])
    assert "wave" in gate and "at seven" in gate and "at six" in answer
    assert "password" not in gate + answer
    replayed = host.replay(GROUP)
    assert (replayed["turns"], replayed["differences"]) == (5, [])


def test_an_edit_does_not_get_a_blacklisted_sender_an_answer(start_host, model):
    host, adapter = start(start_host, model)
    talk(host, "troll", "hello", mentions_bot=True)
    assert host.ask("edit", stream_id=GROUP, message_id="m1", text="Neo, hello") == {"found": True}
    host.settle(GROUP)
    [row] = host.ask("messages", stream_id=GROUP)
    assert (row["state"], row["message"]["text"]) == ("history", "Neo, hello")
    assert not model.requests and not adapter.delivered


def test_a_store_of_version_1_gets_labels_quotes_and_recalls(start_host, model, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "ndfc.db")) as database:
        database.executescript((ROOT / "test/fixtures/version-1.sql").read_text())
    host = start_host("[host]\nkeep_days = 0", state_dir=tmp_path)
    host.adapter()
    host.settle("test:parked")
    fields = {"chat_type": "group", "sender_id": "bo", "sender_name": "Bo"}

    host.post("test:session", "why?", id="a", reply_to="m1", **fields)
    host.settle("test:session")
    assert 'quoting Ada@2 "My name is Ada. Order some tea."' in prompt_text(model.requests[-1])
    host.ask("recall", stream_id="test:session", message_id="m1")
    host.post("test:session", "gone?", id="b", **fields)
    host.settle("test:session")
    assert "Ada@2 (#m1): [recalled]" in prompt_text(model.requests[-1])
    assert "Bo@1 (#a, replies to #m1): why?" in prompt_text(model.requests[-1])
