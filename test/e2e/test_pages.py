"""Listings that are longer than a page."""

import contextlib
import itertools
import json
import sqlite3
import time
from collections.abc import Callable
from typing import Any

import msgpack
import pytest
from harness import Host, Refused

ROWS = 1200
Row = dict[str, Any]


@pytest.fixture
def host(start_host: Callable[..., Host]) -> Host:
    """test:1 has ROWS messages, and `score` has state for 4 people in each of 300 groups."""
    host = start_host()
    host.stop()
    start_ms = int(time.time() * 1000) - ROWS
    with contextlib.closing(sqlite3.connect(host.state_dir / "ndfc.db")) as database, database:
        for number in range(ROWS):
            group, sender = number // 4 + 1, ("", "ada", "a/b", "张三")[number % 4]
            message = {"id": f"old{number}", "sender_id": "ada", "text": "hi", "time": 1.0}
            database.execute(
                "INSERT OR IGNORE INTO conversations (id, stream, chat_type, time)"
                " VALUES (?1, 'test:' || ?1, 'group', unixepoch() * 1000)",
                [group],
            )
            for plugin in ("other", "score"):
                row = [group, plugin, sender, start_ms + number, msgpack.packb(number)]
                database.execute("INSERT INTO states VALUES (?, ?, ?, 1, ?, ?)", row)
            database.execute(
                "INSERT INTO messages (conversation, id, state, origin, time, body)"
                " VALUES (1, ?, 'history', 'past', unixepoch() * 1000, ?)",
                [message["id"], msgpack.packb(message)],
            )
    host.start()
    return host


def read_states(host: Host, **params: object) -> list[Row]:
    rows: list[Row] = []
    while page := host.ask("state", after=rows[-1]["cursor"] if rows else "", **params):
        rows += page
    return rows


def test_every_filter_of_state_gives_each_row_once(host: Host) -> None:
    def key(row: Row) -> tuple[str, int]:
        return row["plugin"], row["state"]

    everything = read_states(host, limit=500)
    assert len(everything) == len(set(map(key, everything))) == 2 * ROWS
    filters = {"plugin": "score", "stream_id": "test:7", "sender_id": "a/b"}
    for count in (1, 2, 3):
        for chosen in map(dict, itertools.combinations(filters.items(), count)):
            rows = read_states(host, limit=1 if "stream_id" in chosen else 99, **chosen)
            assert rows == [row for row in everything if chosen.items() <= row.items()] != []
    assert "cursor" not in host.ask("state")[0]
    with pytest.raises(Refused, match='there is no cursor "7"'):
        host.ask("state", after="7")


def test_changes_between_pages_neither_hide_nor_repeat_a_state(host: Host) -> None:
    manifest = {"name": "score", "state_version": 1, "subscribe": [{"event": "on_notice"}]}
    host.attach(
        manifest,
        lambda event, _: {"decision": "pass", "sender_state": -1} if event == "on_notice" else None,
    )
    first = host.ask("state", plugin="score", after="", limit=500)
    for stream, sender in itertools.product(("test:2", "test:299"), ("ada", "new")):
        host.ask("notify", stream_id=stream, chat_type="group", kind="poke", sender_id=sender)
        host.settle(stream)
    host.ask("forget", stream_id=first[-1]["stream_id"])
    second = host.ask("state", plugin="score", after=first[-1]["cursor"], limit=500)
    third = host.ask("state", plugin="score", after=second[-1]["cursor"], limit=500)
    seen = [(row["stream_id"], row["sender_id"]) for row in first + second + third]
    assert len(seen) == len(set(seen)) == ROWS + 1
    assert [row["sender_id"] for row in third if row["state"] == -1] == ["ada", "new"]


def test_messages_are_read_once_each_while_more_arrive(host: Host) -> None:
    rows = host.ask("messages", stream_id="test:1", after=0, limit=500)
    added = host.post("test:1", "one more", chat_type="group")["id"]
    while page := host.ask("messages", stream_id="test:1", after=rows[-1]["seq"], limit=500):
        rows += page
    theirs = [row["message"]["id"] for row in rows if row["message"]["sender_id"] == "ada"]
    assert theirs == [*(f"old{number}" for number in range(ROWS)), added]


def test_jobs_are_read_once_each_while_they_are_replaced(start_host: Callable[..., Host]) -> None:
    host = start_host()
    jobs = [(name, f"a/{number}") for name in ("one", "two") for number in range(ROWS // 2)]

    def schedule(some: list[tuple[str, str]], at: float) -> None:
        asked = [{"name": name, "key": key, "at": at} for name, key in some]
        with contextlib.closing(host.control()) as control:
            control.exchange([{"method": "schedule", "params": params} for params in asked])

    schedule(jobs, time.time() + 9000)
    rows: list[Row] = []
    while page := host.ask("jobs", after=rows[-1]["cursor"] if rows else "", limit=500):
        rows += page
        schedule(jobs[::7], time.time() + 9000 - len(rows))
    assert [(row["name"], row["key"]) for row in rows] == sorted(jobs)
    assert host.ask("jobs", name="two", after="", limit=1)[0]["cursor"] == "two/a/0"
    with pytest.raises(Refused, match="no slash"):
        host.ask("schedule", name="two/a", key="0", at=1)


def test_the_commands_list_as_many_as_asked_and_say_when_there_are_more(host: Host) -> None:
    for limit in (50, 500, 1100, ROWS, 5000):
        if limit == ROWS:
            host.stop()
        latest = range(max(ROWS - limit, 0), ROWS)
        messages = host.cli("messages", "test:1", "--json", "--limit", limit)
        ids = [row["message"]["id"] for row in json.loads(messages.stdout)]
        assert ids == [f"old{number}" for number in latest]
        states = host.cli("state", "--plugin", "score", "--json", "--limit", limit)
        assert [row["state"] for row in json.loads(states.stdout)] == [*reversed(latest)]
        for done in (messages, states):
            assert (f"Only the latest {limit} are shown" in done.stderr) == (limit < ROWS)
