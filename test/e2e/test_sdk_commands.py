"""Commands, jobs and erasure in each SDK, as they look on the wire."""

import contextlib

import pytest
from harness import BUILD, ROOT
from sdk_stage import Stage, command_for

BELLS = {
    "c": BUILD / "test/unit/sdk/bell",
    "python": ROOT / "test/unit/sdk/bell.py",
    "node": ROOT / "test/unit/sdk/bell.js",
}
SETUP = {"bot": {"language": "zh"}, "phrases": {"zh": {"announce": "宣布。"}}}
scripted = pytest.mark.parametrize("stage", ["python", "node"], indirect=True)


@pytest.fixture(params=BELLS)
def stage(request, tmp_path):
    with contextlib.closing(Stage(command_for(BELLS[request.param], tmp_path), tmp_path)) as one:
        one.manifest = one.call("hello")
        yield one


def serve(stage, method, answer=None):
    """Answers the plugin's next request, and gives its params."""
    request_id, request = stage.control.receive()
    assert request["method"] == method
    stage.control.send(request_id, answer or {"ok": {}})
    return request["params"]


def test_commands_and_a_job_from_the_start_to_their_replies(stage):
    ring = {"name": "ring", "help": "Rings the bell.", "role": "admin", "aliases": ["r"]}
    assert stage.manifest["commands"] == [ring]
    assert stage.manifest["options"][0]["by_chat"] is True
    stage.send({"event": "init", "params": SETUP})
    assert serve(stage, "schedule") == {"name": "bell", "key": "noon", "cron": "0 12 * * *"}
    assert stage.calls.receive()[1]["commands"] == [ring, {"name": "announce", "help": "宣布。"}]

    reply = stage.call("call_command", {"name": "ring", "args": "100%s"})
    assert reply == {"decision": "success", "set": {"reply": "Ding 100%s"}}
    assert stage.call("call_command", {"name": "rung"}) == {"error": "there is no command rung"}
    assert stage.call("on_timer", {"key": "noon"}, subscription=0)["set"]["reply"] == "It is noon."
    assert stage.call("on_timer", {"key": "odd"})["error"].endswith("on_timer for the job odd")
    stage.call("on_erase", {"sender_id": "ada"}, subscription=1)
    stage.wait_output("forgot ada")

    reply = stage.call("call_command", {"name": "announce", "stream_id": "a:1"})
    assert reply == {"decision": "pass"}
    news = {"stream_id": "a:1", "text": "Hear ye.", "once": "bell:news", "verbatim": True}
    assert serve(stage, "send") == news


@scripted
def test_cron_sets_its_job_and_cancels_one_that_is_no_longer_declared(stage):
    stage.send({"event": "init", "params": {"config": {"dawn": "0 6 * * *"}}})
    serve(stage, "schedule")
    job = serve(stage, "schedule")
    assert (job["key"], job["cron"], job["stream_id"]) == ("dawn", "0 6 * * *", "test:1")
    assert stage.calls.receive()[1]["batch"] is False

    assert stage.call("on_timer", job, subscription=0)["set"] == {
        "reply": "Wake up.",
        "attachments": [{"kind": "file", "name": "tune.txt", "data": b"la"}],
    }
    stage.send({"event": "on_timer", "params": job | {"key": "dusk"}, "subscription": 0})
    assert serve(stage, "schedule") == {"name": "bell", "key": "dusk"}
    assert stage.calls.receive()[1] == {"decision": "pass"}


@scripted
def test_a_cron_that_the_host_refuses_fails_the_start(stage):
    stage.send({"event": "init", "params": {"config": {"dawn": "early"}}})
    serve(stage, "schedule")
    serve(stage, "schedule", {"error": "cron needs five fields"})
    assert stage.calls.receive()[1] == {
        "error": "the job dawn cannot be set: cron needs five fields"
    }


def test_a_node_plugin_that_throws_at_its_start_is_quoted_by_its_error(start_host, tmp_path):
    (tmp_path / "wrong.mjs").write_text('throw new TypeError("no such handler");')
    host = start_host(plugins=[f'node "{tmp_path}/wrong.mjs"'])
    host.wait_log("(its last line: TypeError: no such handler)")
