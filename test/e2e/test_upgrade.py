"""Today's host goes on from what each earlier version stored. See test/fixtures/record.py."""

import base64
import contextlib
import json
import sqlite3

import pytest
from harness import ROOT
from mock_model import prompt_text
from traffic import CONFIG, Traffic, check_integrity

SETTINGS = "[host]\nkeep_days = 0\n[plugin]\nnative_multimodal = true\n"
IMAGE = base64.b64encode(b"\x89PNG\r\n\x1a\nnot much of a picture").decode()


@pytest.mark.parametrize("dump", sorted(ROOT.glob("test/fixtures/*.sql")), ids=lambda f: f.stem)
def test_an_old_database_opens_whole_and_work_goes_on(start_host, model, tmp_path, dump):
    with contextlib.closing(sqlite3.connect(tmp_path / "ndfc.db")) as database:
        database.executescript(dump.read_text())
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
