"""What the host tells a reader of a conversation: each message's turns, notices, and what a
handler changed in a prompt."""

import pytest
from harness import Refused
from web_stage import Web


def thread(host, stream, **params):
    return host.ask("messages", stream_id=stream, turns=True, **params)


def outcomes(turns):
    return [turn.get("outcome") or turn["left_out"] for turn in turns]


def test_a_turn_stands_beside_the_message_that_it_ended_with(start_host):
    host = start_host("[reply]\nauto_publish = false")
    for text in ("first", "second"):
        host.post("test:1", text, id=text)
        host.settle("test:1")
    host.post("test:other", "elsewhere", id="first")
    host.post("test:1", "from long ago", time=1)
    host.ask("trigger", stream_id="test:1", message_id="first")
    host.ask("edit", stream_id="test:1", message_id="second", text="edited")
    host.settle("test:1")
    host.ask("reset", stream_id="test:1")

    first, second, old = thread(host, "test:1")
    assert [turn["cause"] for turn in first["turns"]] == ["message", "manual"]
    assert outcomes(second["turns"]) == ["drafted"]
    assert outcomes(old["turns"]) == ["history", "reset"]
    assert [row.get("was") for row in (first, second)] == [None, "second"]
    assert thread(host, "test:1", after=first["seq"], limit=1) == [second]
    assert "turns" not in host.ask("messages", stream_id="test:1")[0]


def test_the_turn_of_an_erased_message_is_not_given_to_its_neighbour(start_host):
    host = start_host("[reply]\nauto_publish = false")
    for sender in ("ada", "bob"):
        host.post("test:g", "hello", "group", sender_id=sender)
        host.settle("test:g")
    assert host.cli("erase", "test:bob", "--yes").returncode == 0
    [row] = thread(host, "test:g")
    assert outcomes(row["turns"]) == ["drafted", "erased"]


def test_notices_are_kept_and_the_console_makes_them_only_on_its_own_platform(start_host):
    web = Web(start_host)
    joined = {"kind": "joined", "sender_id": "u9", "data": {"name": "Bo", "event": {"raw": 1}}}
    assert web.post("/console/ask/notify", {"stream_id": "test:c"} | joined).status == 403
    assert web.post("/console/ask/notify", {"stream_id": "web:c"} | joined).status == 200
    web.host.settle("web:c")
    web.say("welcome", from_bot=True)
    for number in range(23):
        web.host.ask("notify", stream_id="web:c", kind="poke", sender_id=f"{number}")
    web.host.settle("web:c")

    [row] = thread(web.host, "web:c")
    [earlier] = row["earlier_turns"]
    assert earlier["notice"] == joined | {"sender_name": "Bo", "data": {"name": "Bo"}}
    shown = [turn.get("left_out") or turn["notice"]["sender_id"] for turn in row["turns"]]
    assert shown == [*map(str, range(10)), 3, *map(str, range(13, 23))]


def test_a_notice_that_no_plugin_answers_is_no_turn(start_host):
    web = Web(start_host)
    host = web.host
    web.say("my question")
    for stream in ["web:c"] * 7 + ["web:elsewhere"]:
        host.ask("notify", stream_id=stream, kind="poke", sender_id="u9")
        host.settle(stream)

    assert host.status()["chat"]["turns"] == {"replied": 1}
    assert outcomes(host.ask("activity")) == outcomes(host.ask("traces", limit=2)) == ["replied"]
    assert len(host.ask("traces", notices=True)) == 9
    assert "my question" in host.cli("why", "web:c").stdout
    assert "poke" in host.cli("why", "web:c", "--full").stdout


def test_a_repeated_reset_wipes_nothing_that_came_after_the_first(start_host, model):
    host = start_host()
    host.post("test:1", "before")
    host.settle("test:1")
    seen = host.ask("controls", stream_id="test:1")["reset_at"]
    host.ask("reset", stream_id="test:1", if_reset_at=seen)
    host.ask("save_document", stream_id="test:1", parts=["written after"])
    with pytest.raises(Refused, match="has been reset meanwhile"):
        host.ask("reset", stream_id="test:1", if_reset_at=seen)
    assert len(host.ask("documents", stream_id="test:1")) == 1
    seen = host.ask("controls", stream_id="test:1")["reset_at"]
    host.ask("reset", stream_id="test:1", if_reset_at=seen)
    assert host.ask("documents", stream_id="test:1") == []


def test_a_trace_has_the_lines_that_a_handler_changed_in_a_long_prompt(start_host):
    guides = []

    def rewrite(event, params):
        if event != "on_prompt_build":
            return None
        values = params["values"]
        if params["name"] == "system":
            values["persona"] += "\nBe brief."
            values["name"] = "Neon"
            guides.append(values.pop("theme_guide"))
        return {"decision": "success", "set": {"values": values}}

    persona = "Be kind. " * 600 + "Always."
    host = start_host(f"[persona.default]\nprompt = {persona}\n")
    host.attach({"name": "editor", "subscribe": [{"event": "on_prompt_build"}]}, rewrite)
    host.post("test:1", "hello")
    host.settle("test:1")
    [trace] = host.ask("traces")
    system, user = [step["changes"] for step in trace["steps"] if step.get("plugin") == "editor"]
    assert system == [
        {"part": "name", "removed": "Neo\n", "added": "Neon\n"},
        {"part": "persona", "removed": "", "added": "Be brief.\n"},
        {"part": "theme_guide", "removed": f"{guides[0]}\n", "added": ""},
    ]
    assert user == []
    assert 'added "Be brief." to persona' in " ".join(host.cli("why", "test:1").stdout.split())
