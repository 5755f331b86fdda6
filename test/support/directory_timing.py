"""Times the listings of people and conversations in a store of a million messages, which starts at
version 1: build-venv/bin/python test/support/directory_timing.py

Its 997 people write all over its 1,000 groups, which is far worse than a real store."""

import statistics
import tempfile
import time
from pathlib import Path

from harness import READY, Host, wait_until
from search_timing import ROUNDS, cpu_ms, fill

GROUPS = 1000


def time_listing(host: Host, method: str, **params: str) -> None:
    used = []
    for _ in range(ROUNDS):
        before = cpu_ms(host)[0]
        total = host.ask(method, limit=30, **params)["total"]
        used.append(cpu_ms(host)[0] - before)
    print(f"{method} {params}: {total} found, in {statistics.median(used):.1f} ms of CPU")


def main(folder: Path) -> None:
    host = Host(folder / "host", "[plugin]\nenabled = false\n", ["--no-default-plugins"])
    fill(host.state_dir / "ndfc.db", GROUPS)
    began = time.monotonic()
    host.start(wait=False)
    try:
        wait_until(lambda: READY in host.log, timeout=900)
        print(
            f"the first start took {time.monotonic() - began:.0f} s, {cpu_ms(host)[0]:.0f} ms CPU"
        )
        wait_until(lambda: time.sleep(1) or not host.status()["chat"]["unindexed"], timeout=900)
        for method in ("people", "conversations"):
            time_listing(host, method)
            for find in ("USER", "user996", "nobody"):
                time_listing(host, method, find=find)
        time_listing(host, "people", stream_id="test:0")
        time_listing(host, "people", platform="test", sender_id="user-5")
    finally:
        host.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
