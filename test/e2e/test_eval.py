"""Keeps `./dev eval` runnable, on a made-up log and chat whose right figures are known."""

import json
import subprocess
from pathlib import Path

EVAL = Path(__file__).resolve().parents[1] / "eval/run"

LOG = """\
[10:00] <ada> my printer is offline
[10:00] <neo> ada: is it plugged in?
[10:00] <ada> yes it is
=== cy has joined
[10:01] <bo> cy: nice weather today
[10:01] <neo> then restart it
[10:01] <cy> bo: lovely
[10:02] <bo> neo: thanks for yesterday
[10:02] <neo> any time
"""
LINKS = "0 0 -\n0 1 -\n1 2 -\n3 3 -\n4 4 -\n2 5 -\n4 6 -\n7 7 -\n7 8 -\n"


def evaluate(*args):
    return subprocess.run([EVAL, *args], capture_output=True, text=True, timeout=300)


def figures(*args):
    done = evaluate(*args)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_gate_is_scored_by_the_links_and_the_judge(tmp_path):
    (tmp_path / "day.ascii.txt").write_text(LOG)
    (tmp_path / "day.annotation.txt").write_text(LINKS)
    oracle = figures(tmp_path, "--roles", "1")
    assert oracle["messages"] == 5
    assert (oracle["named_heard"], oracle["unnamed_heard"], oracle["rest_heard"]) == (1, 1, 0)
    never = figures(tmp_path, "--roles", "1", "--judge", "no")
    assert (never["named_heard"], never["unnamed_heard"]) == (1, 0)


def test_recall_is_scored_by_the_evidence_in_the_prompt(tmp_path):
    texts = ["My tortoise is called Basil."] + [f"Filler number {n}." for n in range(60)]
    lines = [
        {"speaker": ("Ada", "Neo")[n % 2], "dia_id": f"D1:{n}", "text": text}
        for n, text in enumerate(texts)
    ]
    talk = {"speaker_a": "Ada", "speaker_b": "Neo", "session_1": lines}
    talk["session_1_date_time"] = "1:56 pm on 8 May, 2023"
    asked = {"question": "What is the tortoise called?", "evidence": ["D1:0"], "category": 4}
    chat = {"conversation": talk, "qa": [asked, asked | {"category": 5}]}
    data, off = tmp_path / "chats.json", tmp_path / "off.ini"
    data.write_text(json.dumps([chat]))
    off.write_text("[plugin.memory]\nrecall = false\n")
    found = figures(data)
    assert (found["questions"], found["evidence_in_prompt"], found["evidence_whole"]) == (1, 1, 1)
    assert figures(data, "--config", off)["evidence_in_prompt"] == 0


def test_a_folder_without_data_is_named(tmp_path):
    done = evaluate(tmp_path)
    assert done.returncode == 1 and str(tmp_path) in done.stderr
