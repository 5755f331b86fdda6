"""Times search by meaning in the store of search_timing.py, with a random vector for each message:
build-venv/bin/python test/support/meaning_timing.py [DIMENSIONS]"""

import collections
import contextlib
import random
import sqlite3
import struct
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import msgpack
from harness import Host, wait_until
from mock_embedding import MockEmbedding
from search_timing import chinese, cpu_ms, english, fill, time_search

PATIENCE = 1800
BLOCK_ENTRIES = 72


def blocks(database: sqlite3.Connection, size: int) -> Iterator[tuple[int, int, bytes]]:
    """The rows of sign_blocks, with the conversations mixed as a running host would have them."""
    entries = collections.defaultdict(list)
    for seq, scope in database.execute("SELECT seq, conversation FROM messages").fetchall():
        entries[scope].append(struct.pack("<q", seq) + random.randbytes(size))
        if len(entries[scope]) == BLOCK_ENTRIES:
            yield scope, 8 + size, msgpack.packb(b"".join(entries.pop(scope)))


def add_vectors(path: Path, dimensions: int) -> None:
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.execute(
            "INSERT INTO vectors SELECT seq, conversation, 1, seq, NULL, 0,"
            " CAST(? || randomblob(?) AS BLOB) FROM messages",
            [struct.pack(">BH", 0xC5, dimensions), dimensions],  # msgpack's header for bytes
        )
        database.executemany(
            f"INSERT INTO sign_blocks VALUES (NULL, ?, 1, ?, {BLOCK_ENTRIES}, {BLOCK_ENTRIES}, ?)",
            blocks(database, min(dimensions, 384) // 8),
        )


def wait_until_ready(host: Host) -> None:
    def is_ready() -> bool:
        time.sleep(1)
        chat = host.status()["chat"]
        return chat["vectors"]["state"] == "ready" and not chat["unindexed"]

    wait_until(is_ready, PATIENCE)


def main(folder: Path, embedder: MockEmbedding) -> None:
    config = f"[model.embedding]\nbase_url = {embedder.url}\nmodel = random\n"
    config += "[limits]\nquery_embedding_ms = 60000\n"
    host = Host(folder / "host", config + "[chat.*]\nenabled = false\n", ["--no-default-plugins"])
    fill(host.state_dir / "ndfc.db")
    try:
        wait_until_ready(host.start())
        host.stop()
        add_vectors(host.state_dir / "ndfc.db", embedder.dimensions)
        host.config_file.write_text(config)
        wait_until_ready(host.start())
        print(f"the start took {cpu_ms(host)[1]:.0f} ms of the loop's CPU")
        time_search(host, "ten words", english(10), "test:0")
        time_search(host, "15 characters", chinese(15), "test:1")
        time_search(host, "ten words, everywhere", english(10), None)
        assert host.status()["chat"]["vectors"]["waiting"] == 0
    finally:
        host.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, MockEmbedding() as mock:
        mock.dimensions = int(sys.argv[1]) if sys.argv[1:] else 384
        main(Path(scratch), mock)
