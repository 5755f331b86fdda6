"""The database's file shrinks when retention has freed much of it."""

import contextlib
import sqlite3
import time

import msgpack
from harness import ROOT, wait_until
from traffic import check_integrity

PICTURES = 400
PICTURE_SIZE = 20_000


def picture(number):
    return msgpack.packb((b"KEPT" if number % 2 else b"GONE") * (PICTURE_SIZE // 4))


def query(file, sql):
    with contextlib.closing(sqlite3.connect(f"file:{file}?mode=ro", uri=True)) as database:
        return [value for (value,) in database.execute(sql)]


def test_a_store_of_the_first_release_shrinks_through_a_kill(start_host, tmp_path):
    file = tmp_path / "ndfc.db"
    with contextlib.closing(sqlite3.connect(file)) as database, database:
        database.executescript(min(ROOT.glob("test/fixtures/*.sql")).read_text())
        database.executemany(
            "INSERT INTO blobs (id, hash, time, body) VALUES (1000 + ?1, ?1, ?2, ?3)",
            [(n, n % 2 * int(time.time() * 1000), picture(n)) for n in range(PICTURES)],
        )
    before = file.stat().st_size
    [pages] = query(file, "PRAGMA page_count")

    host = start_host(state_dir=tmp_path)
    wait_until(lambda: query(file, "PRAGMA page_count")[0] < 0.9 * pages)
    host.kill()
    host.restart()
    wait_until(lambda: query(file, "PRAGMA page_count")[0] < 0.65 * pages)
    adapter = host.adapter()
    host.post("test:new", "hello")
    wait_until(lambda: adapter.next()["text"] == "echo: hello")

    host.stop()
    assert file.stat().st_size < 0.65 * before
    check_integrity(file)
    kept = query(file, "SELECT body FROM blobs WHERE id BETWEEN 1000 AND 1399")
    assert kept == [picture(1)] * (PICTURES // 2)
    assert b"GONE" not in file.read_bytes()
