"""`ndfc-host replay`: a recorded conversation, run again with other plugins or settings."""

import json
import sys

from harness import ROOT, SDK_ENV
from mock_model import call, error, say, text

SHOUT = ROOT / "test/support/shout_plugin.py"
CONFIG = """
[bot]
name = Neo
[reply]
retry_delays = 0
[plugin.preprocess_probability_bypass]
base_bypass_probability = 0.3
"""
CLOCK = """
import pathlib, ndfc
plugin = ndfc.Plugin("clock")
@plugin.tool
def clock():
    with pathlib.Path("runs").open("a") as runs:
        runs.write("x")
    return {"hour": 7}
plugin.run()
"""


def talk(host, stream, *texts, **fields):
    for each in texts:
        host.post(stream, each, **fields)
        host.settle(stream)


def judge_or_answer(body):
    if body.get("tools"):
        return say("Fine. And you?")
    return text(json.dumps({"respond": "?" in body["messages"][-1]["content"][-400:]}))


def test_an_unchanged_set_up_shows_no_difference(start_host, model):
    host = start_host(CONFIG, defaults=True, seed=7)
    adapter = host.adapter()
    model.respond = judge_or_answer
    for number in range(12):
        sender = ["ada", "bo", "cy"][number % 3]
        words = ["I like tea", "you are great", "hm", "Neo, there?"][number % 4]
        talk(host, "test:g", words, chat_type="group", sender_id=sender)
    host.restart()
    host.adapter()
    talk(host, "test:g", "again", chat_type="group", mentions_bot=True)
    outcomes = {trace["outcome"] for trace in host.ask("traces")}
    asked, delivered = len(model.requests), len(host.ask("replies"))

    result = host.replay("test:g")

    assert {"replied", "refused"} <= outcomes and adapter.delivered
    assert (result["turns"], result["differences"], result["notes"]) == (13, [], [])
    assert (len(model.requests), len(host.ask("replies"))) == (asked, delivered)
    assert "no difference" in host.cli("replay", "test:g").stdout


def test_retries_stops_resumes_and_recalls_replay_the_same(start_host, model):
    host = start_host(CONFIG, defaults=True)
    host.adapter()
    model.script(error(500, "down"), say("back"), call("stop_conversation"), say("woken"))
    talk(host, "test:p", "one", "two", "in the cooldown")
    host.ask("recall", stream_id="test:p", message_id="m3")
    host.ask("resume", stream_id="test:p", source="cron", text="say hello")
    host.ask("send", stream_id="test:p", text="an announcement")
    host.ask("trigger", stream_id="test:p", message_id="m1")
    talk(host, "test:p", "three")
    host.stop()

    result = host.replay("test:p")

    assert result["differences"] == []
    assert result["turns"] == 8


def test_shout_changes_exactly_the_replies_that_were_not_capitals(start_host, model):
    host = start_host(CONFIG, defaults=True)
    host.adapter()
    model.script(say("hello"), say("OK"), say("bye"))
    talk(host, "test:p", "one", "two", "three")

    result = host.replay("test:p", "--plugin", f"{sys.executable} {SHOUT}")

    found = [(each["kind"], each["recorded"], each["replayed"]) for each in result["differences"]]
    assert found == [("reply", "hello", "HELLO"), ("reply", "bye", "BYE")]


def test_a_tool_is_not_run_again(start_host, model, tmp_path):
    (tmp_path / "clock.py").write_text(CLOCK)
    spec = f"{sys.executable} {tmp_path / 'clock.py'}"
    host = start_host(f"[process.clock]\ncommand = {spec}\n", env=SDK_ENV)
    host.adapter()
    model.script(call("clock"), say("It is seven"))
    talk(host, "test:p", "what time is it")

    assert host.replay("test:p", "--no-default-plugins")["differences"] == []
    assert "only in the replay: " in host.replay("test:p")["notes"][0]
    assert (host.folder / "runs").read_text() == "x"


def test_a_new_config_shows_its_prompts_and_decisions(start_host, model):
    host = start_host(CONFIG, defaults=True)
    host.adapter()
    talk(host, "test:p", "one")
    config = host.config_file.read_text()

    host.config_file.write_text(config + "\n[plugin.theme_guide]\nprivate = Be brief.\n")
    [prompt] = host.replay("test:p")["differences"]
    host.config_file.write_text(config + "\n[plugin.guard]\nblacklist = ada\n")
    decision, reply = host.replay("test:p")["differences"]

    assert (prompt["kind"], prompt["replayed"]) == ("prompt", "system: Be brief.")
    assert decision["kind"] == "decision" and "guard" in decision["replayed"]
    assert (reply["kind"], reply["replayed"]) == ("reply", "")


def test_it_says_where_the_recording_has_no_answer(start_host, model):
    host = start_host(CONFIG + "[plugin.guard]\nblacklist = ada\n", defaults=True)
    talk(host, "test:p", "one")

    result = host.replay("test:p", "--no-default-plugins")

    [difference] = result["differences"]
    assert difference["kind"] == "unanswered" and "no answer" in difference["replayed"]
    assert any("guard" in note for note in result["notes"])
    assert not model.requests


def test_a_plugin_that_does_not_start_fails_the_replay(start_host):
    host = start_host()
    talk(host, "test:p", "one")

    done = host.cli("replay", "test:p", "--plugin", "false")

    assert done.returncode == 1 and "did not start" in done.stderr


def test_a_limit_that_conversations_share_reads_as_it_did(start_host):
    host = start_host(CONFIG + "[plugin.guard]\nhourly_limit = 2\n", defaults=True)
    host.adapter()
    talk(host, "test:other", "one")
    talk(host, "test:p", "two", "three")
    assert host.ask("traces")[0]["outcome"] == "refused"

    assert host.replay("test:p")["differences"] == []
    host.config_file.write_text(host.config_file.read_text().replace("limit = 2", "limit = 3"))
    assert [each["kind"] for each in host.replay("test:p")["differences"]] == ["unanswered"]


def test_an_operators_decisions_show_no_difference(start_host, model):
    host = start_host("[reply]\nauto_publish = false\nmax_retries = 0\n", defaults=True, seed=7)
    host.adapter()
    model.respond = lambda body: error(500, "down")
    talk(host, "test:1", "one", "two")
    model.respond = None
    assert host.ask("answer_again", through=2)["count"] == 2
    host.settle("test:1")
    host.ask("edit_draft", id=1, text="better words")
    host.ask("approve", ids=[1])
    host.settle("test:1")
    talk(host, "test:1", "rejected", "waiting", "as written")
    host.ask("reject", ids=[2])
    host.ask("approve", ids=[3, 4])
    host.settle("test:1")
    talk(host, "test:1", "last")
    assert "better words" in json.dumps(model.requests[-1])
    result = host.replay("test:1")
    assert (result["turns"], result["differences"], result["notes"]) == (7, [], [])
