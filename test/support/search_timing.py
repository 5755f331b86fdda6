"""Times indexing and searching in a store of a million messages, which starts at version 1:
build-venv/bin/python test/support/search_timing.py"""

import contextlib
import itertools
import random
import sqlite3
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import msgpack
from erase_timing import slowest_post_ms
from harness import ROOT, Host

MESSAGES = 1_000_000
GROUPS = 82  # the first two have 100,000 messages each, in English and in Chinese
FIRST_GROUP = 1000
ROUNDS = 20

dice = random.Random(1)
WORDS = ["".join(dice.choices("abcdefghijklmnopqrstuvwxyz", k=3 + n % 6)) for n in range(30_000)]
CHARACTERS = [chr(point) for point in dice.sample(range(0x4E10, 0x9FA5), 4000)]
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def english(length: int) -> str:
    return " ".join(dice.choices(WORDS, cum_weights=ZIPF, k=length))


def chinese(length: int) -> str:
    return "".join(dice.choices(CHARACTERS, cum_weights=ZIPF[: len(CHARACTERS)], k=length))


def rows(now: float, groups: int) -> Iterator[tuple[int, str, int, bytes]]:
    """A message has 20 words or 30 characters on average, whose frequencies follow Zipf's law."""
    for number in range(MESSAGES):
        group = number % 10 if number % 10 < 2 else dice.randrange(2, groups)
        text = chinese(dice.randint(5, 55)) + "。" if group % 2 else english(dice.randint(3, 37))
        message = {"id": str(number), "sender_id": f"user-{number % 997}", "text": text}
        message |= {"sender_name": f"User{number % 997}", "time": now - 30 * (MESSAGES - number)}
        yield FIRST_GROUP + group, str(number), int(now * 1000), msgpack.packb(message)


def fill(path: Path, groups: int = GROUPS) -> None:
    path.parent.mkdir(mode=0o700)
    with contextlib.closing(sqlite3.connect(path)) as database, database:
        database.executescript((ROOT / "test/fixtures/version-1.sql").read_text())
        database.executemany(
            "INSERT INTO conversations (id, stream, chat_type, time) VALUES (?, ?, 'group', 0)",
            [(FIRST_GROUP + group, f"test:{group}") for group in range(groups)],
        )
        database.executemany(
            "INSERT INTO messages (conversation, id, state, origin, time, body)"
            " VALUES (?, ?, 'history', 'live', ?, ?)",
            rows(time.time(), groups),
        )


def cpu_ms(host: Host) -> tuple[float, float]:
    """What all its threads have used, and what the loop has."""
    used = {
        int(task.name): int((task / "schedstat").read_text().split()[0]) / 1e6
        for task in Path(f"/proc/{host.pid}/task").iterdir()
    }
    return sum(used.values()), used[host.pid]


def time_indexing(host: Host) -> None:
    done = threading.Event()

    def watch() -> None:
        began, before = time.monotonic(), cpu_ms(host)[1]
        try:
            while host.status()["chat"]["unindexed"]:
                time.sleep(1)
        finally:
            done.set()
        used = (cpu_ms(host)[1] - before) / 1000
        print(f"indexing took {time.monotonic() - began:.0f} s, and {used:.1f} s of the loop's CPU")

    threading.Thread(target=watch).start()
    print(f"the slowest post meanwhile took {slowest_post_ms(host, done):.0f} ms")
    with contextlib.closing(sqlite3.connect(host.state_dir / "ndfc.db")) as database:
        sizes = "SELECT sum(pgsize * (name LIKE '%word_blocks%')), sum(pgsize) FROM dbstat"
        index, whole = database.execute(sizes).fetchone()
    print(f"the index has {index >> 20} MiB of the store's {whole >> 20} MiB")


def time_search(host: Host, name: str, query: str, stream: str | None) -> None:
    used = []
    for _ in range(ROUNDS):
        before = cpu_ms(host)
        assert host.ask("search", query=query, stream_id=stream, nearby=True)
        used.append([now - then for now, then in zip(cpu_ms(host), before, strict=True)])
    whole, loop = zip(*used, strict=True)
    print(
        f"{name}: {statistics.median(whole):.1f} ms of CPU, at most {max(whole):.1f};"
        f" {statistics.median(loop):.2f} ms of it on the loop"
    )


def main(folder: Path) -> None:
    host = Host(folder / "host", "[plugin]\nenabled = false\n", ["--no-default-plugins"])
    fill(host.state_dir / "ndfc.db")
    host.start()
    try:
        time_indexing(host)
        time_search(host, "a rare word", WORDS[5000], "test:0")
        time_search(host, "the five commonest words", " ".join(WORDS[:5]), "test:0")
        time_search(host, "100 words and a date", english(100) + " on 3 June", "test:0")
        time_search(host, "two characters", chinese(2), "test:1")
        time_search(host, "the five commonest characters", "".join(CHARACTERS[:5]), "test:1")
        time_search(host, "100 characters", chinese(100), "test:1")
        time_search(host, "ten words, everywhere", english(10), None)
    finally:
        host.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
