"""Times an erasure in a store of a million messages:
build-venv/bin/python test/support/erase_timing.py"""

import contextlib
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import msgpack
from harness import Host

MESSAGES = 1_000_000
GROUPS = 100


def rows(now_ms: int) -> Iterator[tuple[int, str, int, bytes]]:
    """`zed` has written a tenth of what is in five of the groups, with a picture in each."""
    for number in range(MESSAGES):
        group, place = number % GROUPS, number // GROUPS
        sender = "zed" if group < 5 and place % 10 == 0 else f"user-{number % 997}"
        message = {"id": str(number), "sender_id": sender, "sender_name": sender.title()}
        message |= {"text": "some words " * 8, "time": now_ms / 1000, "from_bot": False}
        if place % 1000 == 0:
            message["images"] = [{"ref": 1 + group}]
        yield 1 + group, str(number), now_ms, msgpack.packb(message)


def fill(path: Path) -> None:
    now_ms = int(time.time() * 1000)
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        for group in range(GROUPS):
            database.execute(
                "INSERT INTO conversations (stream, chat_type, time) VALUES (?, 'group', ?)",
                (f"test:{group}", now_ms),
            )
            picture = msgpack.packb(bytes([group]) * 100_000)
            database.execute("INSERT INTO blobs VALUES (NULL, ?, ?, ?)", (group, now_ms, picture))
        database.executemany(
            "INSERT INTO messages (conversation, id, state, origin, time, body)"
            " VALUES (?, ?, 'history', 'live', ?, ?)",
            rows(now_ms),
        )


def slowest_post_ms(host: Host, until: threading.Event) -> float:
    slowest = 0.0
    while not until.wait(0.01):
        began = time.monotonic()
        host.post("test:bystander", "hello")
        slowest = max(slowest, time.monotonic() - began)
    return slowest * 1000


def main(folder: Path) -> None:
    host = Host(folder / "host", "[plugin]\nenabled = false\n", ["--no-default-plugins"])
    host.start().stop()
    fill(host.state_dir / "ndfc.db")
    host.start()
    done = threading.Event()

    def erase() -> None:
        began = time.monotonic()
        try:
            print(host.ask("erase", platform="test", sender_id="zed"))
        finally:
            done.set()
        print(f"the erasure took {time.monotonic() - began:.1f} s")

    try:
        threading.Thread(target=erase).start()
        print(f"the slowest post meanwhile took {slowest_post_ms(host, done):.0f} ms")
        print(f"the store has {(host.state_dir / 'ndfc.db').stat().st_size >> 20} MiB")
    finally:
        host.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
