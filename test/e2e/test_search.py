"""`search`, as a plugin and an operator use it."""

import contextlib
import json
import sqlite3
import struct

import msgpack
from harness import ROOT, Host, wait_until

QUIET = "[plugin]\nenabled = false\n"


def tell(host: Host, stream: str, *texts: str, **fields: object) -> None:
    """They are written before the host first started, so they start no turn."""
    for text in texts:
        host.post(stream, text, "group", **{"time": 1_700_000_000} | fields)


def found(host: Host, query: str, **params: object) -> list[str]:
    return [each["message"]["text"] for each in host.ask("search", query=query, **params)]


def folder_bytes(host: Host) -> bytes:
    return b"".join(path.read_bytes() for path in host.state_dir.iterdir() if path.is_file())


def test_the_subcommand_with_and_without_a_host(start_host):
    host = start_host(QUIET)
    tell(host, "test:a", "We adopted two kittens", "今晚吃火锅吗", "火车晚点了")
    tell(host, "test:b", "a kitten \x1b[2Jsleeps")
    for _ in ("running", "stopped"):
        table = host.cli("search", "adopting", "kitten").stdout.splitlines()
        assert table[0].split() == ["STREAM", "MESSAGE", "TIME", "TEXT"]
        assert [line.split()[0] for line in table[1:]] == ["test:a", "test:b"]
        assert "\x1b" not in table[2]
        (only,) = json.loads(host.cli("search", "火锅", "--stream", "test:a", "--json").stdout)
        assert (only["stream_id"], only["message"]["text"]) == ("test:a", "今晚吃火锅吗")
        assert host.cli("search", "火锅", "--stream", "test:b").stdout == "No message matches.\n"
        assert 'no conversation "test:c"' in host.cli("search", "x", "--stream", "test:c").stderr
        host.stop()


def test_an_erasure_leaves_no_terms_on_the_disk(start_host):
    host = start_host(QUIET)
    tell(host, "test:a", "秘密基地", sender_id="zed")
    tell(host, "test:a", "公开消息")
    host.restart()  # The sweep at its start has the messages indexed.
    secret, public = (
        struct.pack("=3I", *(0xC0000000 | ord(each) for each in run))
        for run in ("密基地", "开消息")
    )
    wait_until(lambda: secret in folder_bytes(host))

    host.ask("erase", platform="test", sender_id="zed")
    assert secret not in folder_bytes(host)
    assert found(host, "秘密 消息") == ["公开消息"]
    wait_until(lambda: public in folder_bytes(host))
    assert secret not in folder_bytes(host)


def test_old_history_is_found_before_during_and_after_its_indexing(start_host, tmp_path):
    texts = [f"line {number} " + "filler " * 20 for number in range(5000)]
    texts[7] = "我养了一只 axolotl"
    with contextlib.closing(sqlite3.connect(tmp_path / "ndfc.db")) as database, database:
        database.executescript((ROOT / "test/fixtures/version-1.sql").read_text())
        database.executemany(
            "INSERT INTO messages (conversation, id, state, origin, time, body)"
            " VALUES (1, ?, 'history', 'past', 0, ?)",
            [(f"old-{n}", msgpack.packb({"text": text})) for n, text in enumerate(texts)],
        )
    offline = Host(tmp_path / "offline", QUIET, [], state_dir=tmp_path)
    assert texts[7] in offline.cli("search", "axolotls").stdout

    host = start_host(QUIET, state_dir=tmp_path)
    host.kill()
    host.start()
    assert found(host, "axolotls") == [texts[7]]
    wait_until(lambda: not host.status()["chat"]["unindexed"])
    assert found(host, "axolotls") == [texts[7]]
    assert found(host, "4999") == [texts[4999]]
    with contextlib.closing(sqlite3.connect(tmp_path / "ndfc.db")) as database:
        ((size,),) = database.execute("SELECT sum(length(body)) FROM word_blocks")
    assert size > 5000 * 20 * 4


def test_matches_below_min_relevance_are_left_out(start_host):
    host = start_host(QUIET)
    tell(host, "test:a", "a kitten sleeps on the piano", "the piano is out of tune")
    best, weaker = host.ask("search", query="kitten piano")
    assert best["relevance"] > weaker["relevance"]
    between = (best["relevance"] + weaker["relevance"]) / 2
    assert found(host, "kitten piano", min_relevance=between) == [best["message"]["text"]]
    assert len(found(host, "kitten piano", min_relevance=weaker["relevance"])) == 2
