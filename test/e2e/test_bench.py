"""Keeps the benchmark runnable. It times nothing here: the work is tiny, and no peer runs."""

import subprocess
import sys
from pathlib import Path

import pytest

BENCH = Path(__file__).resolve().parents[1] / "bench/bench.py"


@pytest.mark.parametrize(
    "row, line",
    [
        ("throughput", "| CPU a turn |"),
        ("latency", "| latency p50, one conversation |"),
        ("memory", "| memory after 2 conversations |"),
        ("shipped", "| shipped config: CPU a turn |"),
        ("chatter", "| disk for an unanswered group message |"),
        ("groups", "| CPU a group message with 10 groups |"),
        ("unread", "| CPU a group message with 10 unread in each group |"),
        ("seam", "| Python seam calls/s, 100 at once |"),
        ("conversations", "| CPU a turn with 20 conversations |"),
        ("history", "| CPU a turn with 200 stored messages in one |"),
        ("waiting", "| 20 answered, "),
        ("endurance", "| descriptors after 5 turns |"),
        ("media", "| 80 pictures over one connection: "),
    ],
)
def test_every_row_runs_and_every_reply_is_right(row, line):
    command = [sys.executable, "-B", BENCH, "--alone", "--scale", "0.002", row]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert line in done.stdout
