"""The methods by which an operator finds conversations, people and notes, and changes them."""

import contextlib
import sqlite3
import time

import msgpack
import pytest
from harness import ROOT, Refused, wait_until
from mock_model import prompt_text

SILENT = "[plugin]\nenabled = false"


def write_as(host, stream, sender_id, sender_name, chat_type="group", **fields):
    host.post(stream, "hello", chat_type, sender_id=sender_id, sender_name=sender_name, **fields)


def streams(host, **params):
    found = host.ask("conversations", **params)
    assert found["total"] == len(found["items"])
    return sorted(item["stream_id"] for item in found["items"])


def people(host, **params):
    found = host.ask("people", **params)
    assert found["total"] == len(found["items"])
    return sorted((each["platform"], each["sender_name"]) for each in found["items"])


def test_a_conversation_is_found_by_its_id_its_title_or_who_wrote_in_any_case(start_host):
    host = start_host(SILENT)
    write_as(host, "irc:net:#Café", "u1", "Élodie")
    for number in range(4):
        write_as(host, "irc:net:#Café", f"guest{number}", f"Guest {number}")
    write_as(host, "onebot:1:private:77", "77", "王小明", "private")
    write_as(host, "halo:post", "X-9", "Дарья", "comment", page={"title": "Why Bees Dance"})
    write_as(host, "halo:post", "bot", "Neo", "comment", from_bot=True)

    for find in ("CAFÉ", "éLO", "U1", "ｇｕｅｓｔ"):
        assert streams(host, find=find) == ["irc:net:#Café"], find
    assert streams(host, find="小明") == ["onebot:1:private:77"]
    for find in ("дарья", "x-9", "bees d"):
        assert streams(host, find=find) == ["halo:post"], find
    assert streams(host, find="Neo") == streams(host, find="%") == []
    assert streams(host, search="café") == []

    [room] = host.ask("conversations", find="élodie")["items"]
    assert (room["people"], room["names"][0], len(room["names"])) == (5, "Élodie", 3)
    [thread] = host.ask("conversations", stream_id="halo:post")["items"]
    assert (thread["title"], thread["names"]) == ("Why Bees Dance", ["Дарья"])


def test_everyone_who_wrote_is_listed_once_under_their_latest_name(start_host):
    host = start_host(SILENT)
    write_as(host, "a:private", "7", "Ada", "private")
    write_as(host, "a:group", "7", "Countess", mentions=[{"id": "8", "name": "Only named"}])
    write_as(host, "a:group", "7", "Lady Lovelace")
    write_as(host, "b:group", "7", "Another")

    assert people(host) == [("a", "Lady Lovelace"), ("b", "Another")]
    assert people(host, find="ADA") == people(host, platform="a") == [("a", "Lady Lovelace")]
    assert people(host, stream_id="a:private") == [("a", "Ada")]
    assert people(host, platform="a", sender_id="7") == [("a", "Ada"), ("a", "Lady Lovelace")]
    pages = [host.ask("people", limit=1, offset=offset) for offset in range(3)]
    assert [(page["total"], len(page["items"])) for page in pages] == [(2, 1), (2, 1), (2, 0)]
    assert {page["items"][0]["stream_id"] for page in pages[:2]} == {"a:group", "b:group"}
    with pytest.raises(Refused, match="sender_id needs a platform"):
        host.ask("people", sender_id="7")

    assert host.ask("preview_erase", platform="a", sender_id="7")["messages"] == 3
    assert host.ask("erase", platform="a", sender_id="7")["messages"] == 3
    assert people(host) == [("b", "Another")]
    assert streams(host, find="lovelace") == []


def old_store(folder, ages_in_days):
    """A store of the first release, in which the person `pN` has written twice, N days ago."""
    folder.mkdir(mode=0o700)
    with contextlib.closing(sqlite3.connect(folder / "ndfc.db")) as database, database:
        database.executescript((ROOT / "test/fixtures/version-1.sql").read_text())
        database.execute("DELETE FROM messages")
        for id in (101, 102):
            database.execute(
                "INSERT INTO conversations (id, stream, chat_type, time) VALUES (?, ?, 'group', 0)",
                (id, f"old:{id}"),
            )
        for age in ages_in_days:
            then_ms = int(time.time() - age * 86400) * 1000
            person = {"id": f"m{age}", "sender_id": f"p{age}", "text": "hi"}
            database.executemany(
                "INSERT INTO messages (conversation, id, state, origin, time, body)"
                " VALUES (?, hex(randomblob(8)), 'history', 'past', ?, ?)",
                [
                    (101, then_ms, msgpack.packb(person | {"sender_name": f"Früher {age}"})),
                    (102, then_ms + 1, msgpack.packb(person | {"sender_name": f"Later {age}"})),
                    (102, then_ms, msgpack.packb({"sender_id": "bot", "from_bot": True})),
                    (102, then_ms, b"\xc1"),
                ],
            )
    return folder


def test_an_upgraded_store_lists_its_people_for_as_long_as_their_messages_stay(
    start_host, tmp_path
):
    host = start_host(SILENT, state_dir=old_store(tmp_path / "old", [40, 2]))
    assert people(host, platform="old") == [("old", "Later 2"), ("old", "Later 40")]
    assert streams(host, find="FRÜHER") == ["old:101"]
    host.config_file.write_text(f"{host.config_file.read_text()}[host]\nkeep_history_days = 30")
    host.restart()
    wait_until(lambda: host.ask("people", platform="old")["total"] == 1)
    assert streams(host, find="Later 40") == []


def test_notes_are_found_whole_across_conversations(start_host):
    host = start_host(SILENT)
    for stream in ("a:1", "b:1"):
        host.post(stream, "hello")
    host.ask("save_document", stream_id="a:1", parts=["Ada's CAT", "is Miso."], sender_id="ada")
    host.ask("save_document", stream_id="b:1", parts=["猫叫团子, a cat"], sender_id="ada")
    host.ask("save_document", shelf="mine", parts=["A cat is no note."])

    def texts(**params):
        return [note["text"] for note in host.ask("notes", **params)["items"]]

    whole, chinese = "Ada's CAT\nis Miso.", "猫叫团子, a cat"
    assert texts() == texts(find="Cat") == [chinese, whole]
    assert texts(find="miso") == texts(platform="a", sender_id="ada") == texts(offset=1) == [whole]
    assert texts(find="团子") == texts(stream_id="b:1") == texts(limit=1) == [chinese]
    assert host.ask("notes", limit=1)["total"] == 2
    host.ask("save_document", stream_id="a:1", name="1", parts=["It keeps its place."])
    assert texts() == [chinese, "It keeps its place."]


def test_a_note_is_added_once_and_not_changed_over_anothers_change(start_host):
    host = start_host(SILENT)
    host.post("a:1", "hello")

    def save(*parts, **params):
        return host.ask("save_document", stream_id="a:1", parts=parts, **params)["name"]

    name = save("one", unique=True)
    assert save("one", unique=True) == name
    for _ in range(2):
        save("two", name=name, if_text="one")
    for parts in (["three"], []):
        with pytest.raises(Refused, match="changed or deleted meanwhile"):
            save(*parts, name=name, if_text="one")
    assert [note["text"] for note in host.ask("documents")] == ["two"]
    for _ in range(2):
        save(name=name, if_text="two")
    with pytest.raises(Refused, match="changed or deleted meanwhile"):
        save("three", name=name, if_text="two")
    assert host.ask("documents") == []


def test_cancelling_a_job_twice_spares_a_later_one_with_its_key(start_host):
    host = start_host(SILENT)
    job = {"name": "any", "key": "k"}
    due = host.ask("schedule", **job, at=time.time() + 1000)["due"]
    answers = [host.ask("cancel_job", **job, if_due=due)["was_set"] for _ in range(2)]
    assert answers == [True, False]
    host.ask("schedule", **job, at=due + 1)
    with pytest.raises(Refused, match="due at another time"):
        host.ask("cancel_job", **job, if_due=due)
    assert len(host.ask("jobs")) == 1


def test_a_trial_recalls_what_a_turn_then_does_and_asks_no_other_plugin(start_host, model):
    host = start_host(plugins=["memory"])
    seen = []
    manifest = {"name": "witness", "subscribe": [{"event": "on_prompt_build"}]}
    host.attach(manifest, lambda event, _: seen.append(event))
    host.adapter()
    write_as(host, "test:1", "bot", "Neo", "private", from_bot=True)
    host.ask("save_document", stream_id="test:1", parts=["Ada's cat is called Miso."])

    def trial(text, name="memory"):
        return host.ask("try_recall", name=name, stream_id="test:1", text=text)

    found = trial("What is my cat called?")
    assert "Miso" in found["recalled"]
    assert "1 note" in found["note"]
    assert trial("thanks")["recalled"] == ""
    with pytest.raises(Refused, match="the plugin absent is not running"):
        trial("Why?", "absent")
    assert (model.requests, seen.count("on_prompt_build")) == ([], 0)

    host.post("test:1", "What is my cat called?")
    assert found["recalled"] in prompt_text(model.wait_requests(1)[0])


def test_a_trial_says_that_its_plugin_failed(start_host):
    host = start_host(SILENT)
    host.post("test:1", "hello")
    manifest = {"name": "flaky", "subscribe": [{"event": "on_prompt_build"}]}
    host.attach(
        manifest, lambda _, params: {"error": "out of order"} if "unreads" in params else None
    )
    with pytest.raises(Refused, match=r"flaky did not answer: .*out of order"):
        host.ask("try_recall", name="flaky", stream_id="test:1", text="Why?")


def test_the_trouble_counts_all_the_files_left_out_and_names_those_that_fit(start_host, tmp_path):
    for number in range(60):
        (tmp_path / f'"旧"-{number}.txt').write_bytes(b"caf\xe9")
    host = start_host(f"[plugin.memory]\nknowledge = {tmp_path}", plugins=["memory"])
    [trouble] = wait_until(lambda: host.ask("troubles"))
    assert trouble["data"]["count"] == 60
    assert 5 < len(set(trouble["data"]["problems"])) < 60
