"""An adapter and a plugin that know only protocol 1 as it was released, in a chat that uses all
that came later. They check each call against the frozen schema."""

import sys

import pytest
from harness import ROOT, wait_until
from mock_model import prompt_text, text
from peer import Refused

sys.path.insert(0, str(ROOT / "proto"))

import schema  # noqa: E402

FROZEN = schema.load(ROOT / "proto/schema-1.toml")
EVENTS = {event.wire_name: event for event in FROZEN.events}
MESSAGE = next(record for record in FROZEN.records if record.name == "message")
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(64)
ROOM = "test:room"


def missing(event, params):
    fields = [*FROZEN.common.fields, *EVENTS[event].fields]
    return [f"{event}.{f.name}" for f in fields if not f.optional and params.get(f.name) is None]


def test_they_work_unchanged(start_host, model):
    seen, problems = set(), []

    def handle(event, params):
        seen.add(event)
        problems.extend(missing(event, params) if event != "init" else [])
        if event == "on_message_received":
            known = {f.name: params["message"].get(f.name) for f in MESSAGE.fields}
            known["text"] = known["text"].replace("colour", "color")
            return {"decision": "success", "set": {"message": known}}
        if event == "review_reply":
            return {"decision": "success", "set": {"text": params["text"].replace("red", "RED")}}
        return None

    host = start_host()
    adapter = host.adapter()
    wanted = [{"event": name} for name in EVENTS if name not in ("call_tool", "deliver")]
    host.attach({"name": "old", "subscribe": wanted}, handle)

    model.script(text("It is **red**."))
    quoted = {"sender_id": "bo", "sender_name": "Bo", "text": "a rose"}
    sticker = {"kind": "sticker", "name": "hmm"}
    later = {"sender_role": "admin", "mentions": [{"id": "bo"}], "attachments": [sticker]}
    host.post(ROOM, "what colour?", "group", quoted=quoted, **later)
    assert adapter.next()["text"] == "It is **RED**."
    assert "what color?" in prompt_text(model.requests[0])

    rose = {"kind": "image", "name": "rose.png", "data": PICTURE}
    host.ask("notify", stream_id=ROOM, kind="joined", sender_id="cy")
    host.ask("send", stream_id=ROOM, text="A red one", attachments=[rose])
    host.ask("send", stream_id=ROOM, attachments=[rose])
    assert adapter.next()["text"].split() == ["A", "RED", "one", "[rose.png]"]
    assert adapter.next()["text"] == "[rose.png]"
    with pytest.raises(Refused, match="does not take call_platform"):
        host.ask("platform_call", stream_id=ROOM, action="kick")

    wait_until(lambda: "on_message_sent" in seen)
    host.settle(ROOM)
    for params in adapter.delivered:
        problems.extend(missing("deliver", params))
        assert "attachments" not in params
    assert (problems, host.plugin("old")["failures"]) == ([], 0)
