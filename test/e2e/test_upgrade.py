"""Today's host goes on from what each earlier version stored. See test/fixtures/record.py."""

import base64
import contextlib
import json
import re
import sqlite3

import hanging_stage
import pytest
from harness import ROOT, Host, wait_until
from mock_model import content_text, prompt_text, say
from traffic import CONFIG, Traffic, check_integrity

SETTINGS = "[host]\nkeep_days = 0\n[plugin]\nnative_multimodal = true\n"
IMAGE = base64.b64encode(b"\x89PNG\r\n\x1a\nnot much of a picture").decode()
MID_WORK = sorted(ROOT.glob("test/fixtures/mid-work/*.sql"))


def load(dump, folder):
    with contextlib.closing(sqlite3.connect(folder / "ndfc.db")) as database:
        database.executescript(dump.read_text())


@pytest.mark.parametrize("dump", sorted(ROOT.glob("test/fixtures/*.sql")), ids=lambda f: f.stem)
def test_an_old_database_opens_whole_and_work_goes_on(start_host, model, tmp_path, dump):
    load(dump, tmp_path)
    traffic = Traffic(model, tmp_path)
    model.respond = None
    host = start_host(CONFIG + SETTINGS, defaults=True, env=traffic.env, state_dir=tmp_path)

    host.settle("test:parked")
    assert f"data:image/png;base64,{IMAGE}" in json.dumps(model.requests[0])

    [draft] = host.ask("replies", state="draft")
    host.ask("approve", ids=[draft["id"]])
    host.settle("test:draft")

    old_trace = host.ask("traces", stream_id="test:session")[-1]
    assert "Order some tea." in json.dumps(host.ask("trace", id=old_trace["id"])["steps"])
    first = host.ask("messages", stream_id="test:session", turns=True)[0]
    assert [turn["id"] for turn in first["turns"]] == [old_trace["id"]]
    assert host.post("test:session", "again", id="m1")["duplicate"]
    host.post("test:session", "Thanks", id="new")
    host.settle("test:session")
    assert "Order some tea." in prompt_text(model.requests[-1])
    assert {"role": "tool", "tool_call_id": "call_1", "content": "paid"} in (
        model.requests[-1]["messages"]
    )

    journal = [json.loads(line)["text"] for line in traffic.journal.read_text().splitlines()]
    assert " ".join(" ".join(journal).split()) == (
        "echo: What is this? [图片-1] echo: And one more. A draft. echo: Thanks"
    )
    counts = {each["stream_id"]: each["state"][0] for each in host.ask("state", plugin="witness")}
    assert counts == {"test:session": 2, "test:draft": 1, "test:parked": 2}
    assert "Ada" in json.dumps(host.ask("state", plugin="alive", stream_id="test:session"))
    check_integrity(tmp_path / "ndfc.db")


def test_an_old_failure_is_unanswered_unless_a_later_turn_dealt_with_it(start_host, tmp_path):
    load(MID_WORK[0], tmp_path)
    with contextlib.closing(sqlite3.connect(tmp_path / "ndfc.db")) as database, database:
        database.execute("UPDATE records SET status = 'FAIL' WHERE id IN (9, 11)")
        database.execute("INSERT INTO records VALUES (12, 0, 'PASS', 0, '')")
    host = start_host(SETTINGS, state_dir=tmp_path)
    items = host.ask("unanswered")["items"]
    assert [each["stream_id"] for each in items if each["status"] == "FAIL"] == ["test:unknown"]


def name_the_cause(body):
    """Answers with the tool results that it is shown, or else with what woke it."""
    messages = body["messages"]
    if messages[-1]["role"] == "tool":
        results = [each["content"] for each in messages if each["role"] == "tool"]
        return say("saw " + " ".join(re.findall(r"paid for \w+|did not finish", str(results))))
    question = content_text(messages[-1]).rpartition("\nNew:")[2]
    causes = re.findall(r"(?<=\(#)[\w-]+|wake-up|wait is up", question)
    return say("re " + " re ".join(causes))


def by_stream(rows, field):
    found = {}
    for row in rows:
        found.setdefault(row["stream_id"], []).append(row[field])
    return found


def settle_all(host):
    for conversation in host.ask("conversations")["items"]:
        host.settle(conversation["stream_id"])


def expect_each_carried_on_once(host, journal):
    wait_until(lambda: len(journal.of("sent").get("test:jobs", [])) >= 5)
    settle_all(host)
    delivered = journal.of("delivered")
    assert {stream: sorted(texts) for stream, texts in journal.of("sent").items()} == {
        stream: sorted(texts + ["hold-on"] * (stream == "test:jobs"))
        for stream, texts in delivered.items()
    }

    # Messages that wait together may be answered in one turn or in several.
    assert " ".join(delivered.pop("test:intake")) == "re hang-received re new"
    assert " ".join(delivered.pop("test:gate")) == "re refused re hang-gate re new"
    # A `send` need not wait for the turn.
    delivered["test:jobs"].remove("told")
    assert delivered == {
        "test:model": ["re asked", "re new"],
        "test:tool": ["saw paid for done did not finish paid for next"],
        "test:follow-up": ["saw paid for done"],
        "test:resumed": ["re wake-up"],
        "test:retry": ["re asked"],
        "test:timer": ["re wait is up"],
        "test:cooldown": ["re held"],
        "test:sending": ["behind"],
        "test:jobs": ["saw paid for done", "re wake-up", "re old"],
    }
    assert journal.of("paid") == {"test:tool": ["next"]}
    assert journal.of("received") == {
        "test:intake": ["hang-received", "new"],
        "test:gate": ["new"],
        "test:model": ["new"],
    }
    states = by_stream(host.ask("state", plugin="hanging"), "state")
    for stream in by_stream(host.ask("conversations")["items"], "phase"):
        messages = [row["message"] for row in host.ask("messages", stream_id=stream)]
        assert states[stream] == [[each["text"] for each in messages if not each.get("from_bot")]]

    assert by_stream(host.ask("replies", state="unknown"), "text") == {
        "test:sending": ["hang-delivered"],
        "test:unknown": ["unconfirmed"],
    }
    [retried] = host.ask("records", stream_id="test:retry")
    assert (retried["status"], retried["retry_count"]) == ("PASS", 1)
    assert host.ask("traces", stream_id="test:timer")[0]["cause"] == "timer"
    assert host.ask("traces", stream_id="test:resumed")[0]["cause"] == "resume"
    [stopped] = host.ask("conversations", search="test:stopped")["items"]
    [stop] = host.ask("traces", stream_id="test:stopped")
    assert stopped["cooldown_until"] == pytest.approx(stop["time"] + 600, abs=5)


def expect_the_rest_to_have_waited(host, journal):
    away = host.adapter("away")
    assert [away.next()["text"] for _ in range(3)] == ["first", "second", "third"]
    held = host.ask("replies", state="draft") + host.ask("replies", stream_id="test:unknown")
    assert host.ask("approve", ids=[reply["id"] for reply in held]) == {"count": 3}
    host.post("test:refused", "later", id="later")
    settle_all(host)
    delivered = journal.of("delivered")
    assert delivered["test:draft"] == ["draft"]
    assert delivered["test:split"] == ["draft-1", "draft-2", "draft-3"]
    assert delivered["test:unknown"] == ["unconfirmed"]
    assert delivered["test:refused"] == ["re refused re later"]
    assert len(away.delivered) == 3

    assert host.ask("load", key="cursor") == 7
    totals = [
        host.ask("count", key=key, amount=0, window_seconds=1)["total"]
        for key in ("century", "hour")
    ]
    assert totals == [3, 0]


@pytest.mark.parametrize("dump", MID_WORK, ids=lambda f: f.stem)
def test_work_that_a_kill_cut_off_is_carried_on_exactly_once(start_host, model, tmp_path, dump):
    load(dump, tmp_path)
    journal = hanging_stage.Journal(tmp_path)
    model.respond = name_the_cause
    host = start_host(hanging_stage.CONFIG, env=journal.env, state_dir=tmp_path)
    expect_each_carried_on_once(host, journal)

    requests = len(model.requests)
    host.kill()
    expect_each_carried_on_once(host.start(), journal)
    assert len(model.requests) == requests

    expect_the_rest_to_have_waited(host, journal)
    check_integrity(tmp_path / "ndfc.db")


@pytest.mark.parametrize("dump", MID_WORK, ids=lambda f: f.stem)
def test_an_old_database_is_read_and_backed_up_before_a_host_upgrades_it(tmp_path, dump):
    load(dump, tmp_path)
    before = (tmp_path / "ndfc.db").read_bytes()
    config = hanging_stage.CONFIG + "[model.actor]\nbase_url = http://127.0.0.1:1\nmodel = none\n"
    host = Host(tmp_path / "down", config, [], hanging_stage.Journal(tmp_path).env, tmp_path)

    def run(*args):
        done = host.cli(*args, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    listed = {each["stream_id"]: each for each in run("conversations")["items"]}
    phases = [listed[f"test:{name}"]["phase"] for name in ("gate", "model", "tool", "follow-up")]
    assert phases == ["WAIT_USER", "MODEL_TURN", "TOOL_EXEC", "FOLLOW_UP"]
    assert listed["test:cooldown"]["cooldown_until"]
    assert listed["test:gate"]["unread"] == 3
    assert [each["stream_id"] for each in run("records", "--status", "PENDING")] == ["test:retry"]
    assert {each["text"] for each in run("drafts")} == {"draft", "draft-1|draft-2|draft-3"}
    assert "unconfirmed" in [each["text"] for each in run("outbox")]
    assert run("state", "--stream", "test:draft")[0]["state"] == ["asked"]
    assert "(#asked)" in json.dumps(run("why", "test:split", "--prompt")["turns"])
    replayed = run("replay", "test:unknown", "--no-default-plugins")
    [difference] = replayed["differences"]  # a replay runs no adapter, so its tool is missing
    assert (replayed["turns"], "Pays for an order." in difference["recorded"]) == (1, True)
    run("backup", "copy.db")
    check_integrity(host.folder / "copy.db")
    assert (tmp_path / "ndfc.db").read_bytes() == before
