"""Attachments, notices and the platform's own API in each SDK, as they look on the wire."""

import contextlib
import shlex

import pytest
from harness import BUILD, ROOT
from sdk_stage import Stage, command_for

PNG = b"\x89PNG\r\n\x1a\n\x00\xff"
PAINTERS = {
    "c": BUILD / "test/unit/sdk/painter",
    "python": ROOT / "test/unit/sdk/painter.py",
    "node": ROOT / "test/unit/sdk/painter.js",
}


@pytest.fixture(params=PAINTERS)
def stage(request, tmp_path):
    with contextlib.closing(Stage(command_for(PAINTERS[request.param], tmp_path), tmp_path)) as one:
        one.manifest = one.call("hello")
        one.call("init")
        yield one


def test_an_adapter_declares_what_it_accepts_and_gets_the_bytes(stage):
    declared = [stage.manifest[key] for key in ("accepts", "version", "description")]
    assert declared == [["image", "file"], "1.2", "Paints."]
    stage.call("deliver", {"attachments": [{"kind": "image", "name": "a.png", "data": PNG}]})
    stage.wait_output("got a.png of 10 bytes")


def test_an_adapter_reads_the_params_of_a_platform_call(stage):
    reply = stage.call("call_platform", {"action": "poke", "params": {"id": 7}}, subscription=1)
    assert reply["set"] == {"result": ["poke", {"id": 7}]}


def test_a_tool_returns_attachments_beside_its_result(stage):
    assert stage.call("call_tool", {"name": "paint", "args": {}})["set"] == {
        "result": "Painted.",
        "attachments": [
            {"kind": "image", "name": "cat.png", "data": PNG},
            {"kind": "file", "name": "cat.txt", "data": b"a cat"},
        ],
    }


@pytest.mark.parametrize("stage", ["python", "node"], indirect=True)
def test_a_tool_returns_just_a_file_by_its_path(stage, tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"a\r\n")
    args = {"path": str(tmp_path / "notes.txt")}
    assert stage.call("call_tool", {"name": "fetch", "args": args})["set"] == {
        "result": None,
        "attachments": [{"kind": "file", "name": "notes.txt", "data": b"a\r\n"}],
    }


def test_a_handler_replies_to_a_notice_and_sends_a_picture(stage):
    stage.send({"event": "on_notice", "params": {"stream_id": "easel:1"}, "subscription": 0})
    _, request = stage.control.receive()
    assert stage.calls.receive()[1]["set"] == {"reply": "Welcome."}
    (picture,) = request["params"]["attachments"]
    assert (request["method"], picture["kind"], picture["data"]) == ("send", "image", PNG)


@pytest.mark.parametrize("language", PAINTERS)
def test_files_that_overflow_the_answer_to_a_batch_are_not_lost(start_host, tmp_path, language):
    host = start_host(plugins=[shlex.join(command_for(PAINTERS[language], tmp_path))])
    adapter = host.adapter(accepts=["file"])
    host.ask("send", stream_id="test:0", text="hi")  # From this the host learns that it is quick.
    adapter.next()
    sends = [{"stream_id": f"test:{number}", "text": "large"} for number in (1, 2, 3)]
    with contextlib.closing(host.control()) as control:
        control.exchange([{"method": "send", "params": params} for params in sends])
    assert [len(adapter.next().get("attachments") or ()) for _ in sends] == [1, 1, 1]
