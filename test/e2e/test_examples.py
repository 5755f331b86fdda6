"""Every example in plugin-sdk/examples, on a real host with a mock model."""

import contextlib
import os
import re
import shlex
import shutil
import socket
import sqlite3
import subprocess

import pytest
from harness import BUILD, PATIENCE, wait_until
from mock_model import call, prompt_text, say, text
from mock_onebot import files_of, segment, text_of
from onebot_stage import GROUP, PICTURE, Stage
from poller import wait_health
from sdk_stage import SDK, command_for

EXAMPLES = SDK / "examples"


def spec(name, folder):
    return shlex.join(command_for(EXAMPLES / name, folder))


def test_c_replaces_a_seam(start_host, model):
    host = start_host(plugins=[shlex.quote(str(BUILD / "plugin-sdk/terse"))])
    adapter = host.adapter()
    host.post("test:1", "hello", sender_name="Ada")
    adapter.next()
    prompt = prompt_text(model.requests[0])
    assert "<Ada> hello" in prompt and "Ada (#" not in prompt


def test_python_adds_a_tool(start_host, model, tmp_path):
    model.script(call("roll_die", sides=1), say("You rolled."))
    host = start_host(plugins=[spec("python/dice.py", tmp_path)])
    adapter = host.adapter()
    host.post("test:1", "roll")
    assert adapter.next()["text"] == "You rolled."
    offered = {tool["function"]["name"]: tool["function"] for tool in model.requests[0]["tools"]}
    assert offered["roll_die"]["parameters"]["properties"] == {"sides": {"type": "integer"}}
    result = model.requests[1]["messages"][-1]
    assert (result["role"], result["content"]) == ("tool", "1")


def test_python_asks_the_model_with_its_setting(start_host, model, tmp_path):
    model.script(say("Good day"), text("Guten Tag"))
    config = "[plugin.translate]\nlanguage = German\n"
    host = start_host(config=config, plugins=[spec("python/translate.py", tmp_path)])
    adapter = host.adapter()
    host.post("test:1", "hello")
    assert adapter.next()["text"] == "Guten Tag"
    assert prompt_text(model.requests[1]) == "Translate the user's text into German.\nGood day"


def test_node_is_an_adapter_across_a_reload(start_host, model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("n")  # short, since a socket's path is
    host = start_host(plugins=[spec("node/lines.js", folder)], state_dir=folder / "state")
    model.respond = lambda body: say("你好")
    for _ in range(2):
        with socket.socket(socket.AF_UNIX) as visitor:
            visitor.settimeout(PATIENCE)
            visitor.connect(str(host.state_dir / "lines.sock"))
            visitor.sendall(b"hello\r\n")
            with visitor.makefile(encoding="utf-8") as incoming:
                assert incoming.readline() == "你好\n"
        host.ask("reload", name="lines")


def test_node_only_watches_and_attaches_when_run_by_hand(start_host, tmp_path):
    command = command_for(EXAMPLES / "node/turns.js", tmp_path)
    host = start_host()
    host.adapter()
    output = tmp_path / "output"
    environment = os.environ | {"NDFC_STATE_DIR": str(host.state_dir)}
    with contextlib.ExitStack() as stack:
        sink = stack.enter_context(output.open("w"))
        watcher = stack.enter_context(subprocess.Popen(command, env=environment, stdout=sink))
        stack.callback(watcher.kill)
        wait_until(
            lambda: (
                ("turns", "ready") in [(p["name"], p["state"]) for p in host.status()["plugins"]]
            )
        )
        host.post("test:1", "hello")
        wait_until(lambda: "test:1: replied" in output.read_text())
        host.stop()
        assert watcher.wait(PATIENCE) == 0


@pytest.mark.parametrize("name", ["python/picture.py", "node/picture.js"])
def test_a_picture_reaches_qq(start_host, model, tmp_path, name):
    assert len((EXAMPLES / name).read_text().splitlines()) <= 20
    (tmp_path / "way.png").write_bytes(PICTURE)
    model.script(call("show_map"), text("This way."))
    with Stage(start_host) as stage:
        stage.start(f"[plugin.picture]\nfile = {tmp_path}/way.png\n", [spec(name, tmp_path)])
        client = stage.dial()
        client.say("where do we meet?", group=5)
        action = client.next()
        assert (text_of(action), files_of(action)) == ("This way.", [PICTURE])


@pytest.mark.parametrize("name", ["python/welcome.py", "node/welcome.js"])
def test_a_member_is_welcomed_on_qq_and_a_poke_returned(start_host, model, tmp_path, name):
    assert len((EXAMPLES / name).read_text().splitlines()) <= 20
    nickname = "**Bo** [CQ:at,qq=all]"
    with Stage(start_host) as stage:
        plugin = spec(name, tmp_path)
        host = stage.start(plugins=[plugin])
        client = stage.dial()
        wait_health(host, "onebot", "ok")
        client.members[9] = {"nickname": nickname}
        client.join(9, group=5)
        welcome = client.next()["params"]
        assert welcome == {
            "group_id": 5,
            "message": [segment("text", text=f"Welcome, {nickname}!")],
        }

        client.notice("notify", sub_type="poke", group_id=5, user_id=9, target_id=client.account)
        poke = client.next()
        assert (poke["action"], poke["params"]) == ("group_poke", {"group_id": 5, "user_id": 9})
        host.settle(GROUP)
        assert not model.requests

        replayed = host.cli("replay", GROUP, "--plugin", plugin)
        assert replayed.stdout == "Replayed 2 turns: no difference.\n"
        assert len(client.actions) == 2


def in_both_languages(name):
    return pytest.mark.parametrize("name", [f"python/{name}.py", f"node/{name}.js"])


def short_spec(name, folder):
    assert len((EXAMPLES / name).read_text().splitlines()) <= 20
    return spec(name, folder)


def assert_replayed_alike(host, stream, plugin):
    replayed = host.cli("replay", stream, "--no-default-plugins", "--plugin", plugin)
    assert re.fullmatch(
        r"Replayed \d+ turns?: no difference\.\n", replayed.stdout + replayed.stderr
    )


def ask_all(host, method, requests):
    with contextlib.closing(host.control()) as control:
        answers = control.exchange([{"method": method, "params": params} for params in requests])
    assert all("ok" in answer for answer in answers), answers


@in_both_languages("roll")
def test_a_die_is_rolled_with_no_model_and_replayed(start_host, model, tmp_path, name):
    plugin = short_spec(name, tmp_path)
    host = start_host(plugins=[plugin])
    adapter = host.adapter()

    def roll(args):
        """From a new sender each time, since each may use only so many commands."""
        sender = {"sender_id": str(len(adapter.delivered)), "sender_name": "Ada"}
        host.post("test:1", f"/roll {args}", "group", **sender)
        return adapter.next()["text"]

    assert {roll("2") for _ in range(12)} == {"Ada rolls 1.", "Ada rolls 2."}
    assert re.fullmatch(r"Ada rolls [1-6]\.", roll(""))
    assert all(roll(wrong).startswith("Give 2") for wrong in ("1", "-3", "2.5", "²", "9" * 5000))
    assert not model.requests
    assert_replayed_alike(host, "test:1", plugin)


@in_both_languages("morning")
def test_each_group_is_greeted_once_though_the_job_runs_again(start_host, tmp_path, name):
    plugin = short_spec(name, tmp_path)
    host = start_host("[chat.test:off]\nenabled = false\n", [plugin])

    def greet(*groups):
        """Nine o'clock, always the same one, passes while the host is down."""
        for group in groups:
            host.post(group, "hello", "group", from_bot=True)
        host.kill()
        with contextlib.closing(sqlite3.connect(host.state_dir / "ndfc.db")) as store, store:
            store.execute("UPDATE timers SET due = 32400000, next_try = 32400000")
        adapter = host.start().adapter()
        wait_until(lambda: host.ask("jobs")[0]["due"] > 32400)
        greeted = {adapter.next()["stream_id"] for _ in groups}
        wait_until(lambda: {each["state"] for each in host.ask("replies")} == {"sent"})
        return greeted

    host.post("test:private", "hello", from_bot=True)
    host.post("test:off", "hello", "group")
    assert greet("test:1", "test:2") == {"test:1", "test:2"}
    assert greet("test:3") == {"test:3"}
    assert [each["text"] for each in host.ask("replies")] == ["Good morning!"] * 3

    host.post("test:private", "hello")
    host.settle("test:private")
    assert_replayed_alike(host, "test:private", plugin)
    assert host.cli("plugin", "check", plugin).returncode == 0


@in_both_languages("top")
def test_the_leaderboard_counts_a_thousand_groups(start_host, tmp_path, name):
    host = start_host("[bot]\nowners = test:boss\n", [short_spec(name, tmp_path)])
    gate = {"name": "quiet", "subscribe": [{"event": "preprocess", "fields": []}], "batch": True}
    host.attach(gate, lambda *_: {"decision": "stop", "set": {"proceed": False}})
    adapter = host.adapter()
    host.post("test:boss", "/top", sender_id="boss")
    assert adapter.next()["text"] == "No group has written yet."

    leaders = {f"test:{999 - 111 * rank}": 11 - rank for rank in range(10)}
    counts = {f"test:{number}": 1 for number in range(1000)} | leaders
    hello = {"sender_id": "ada", "text": "hello"}
    posts = [
        {"stream_id": group, "chat_type": "group", "message": hello | {"id": f"m{number}"}}
        for group, count in counts.items()
        for number in range(count)
    ]
    ask_all(host, "post", posts)
    ask_all(host, "settle", [{"stream_id": group} for group in counts])
    host.post("test:boss", "/top", sender_id="boss")
    assert adapter.next()["text"] == "\n".join(f"{group}: {n}" for group, n in leaders.items())


@pytest.mark.skipif(not shutil.which("go"), reason="needs Go")
def test_go_on_mangos_is_a_gate(start_host, model, tmp_path):
    download = ["go", "mod", "download"]
    fetched = subprocess.run(download, cwd=EXAMPLES / "go", capture_output=True, timeout=300)
    assert fetched.returncode == 0, f"Go cannot get mangos: {fetched.stderr.decode()[-200:]}"
    program = tmp_path / "questions"
    subprocess.run(["go", "build", "-o", program], cwd=EXAMPLES / "go", check=True, timeout=600)
    host = start_host(plugins=[shlex.quote(str(program))], defaults=True)
    adapter = host.adapter()
    host.post("test:1", "a remark")
    host.settle("test:1")
    (trace,) = host.ask("traces")
    assert (trace["outcome"], trace["decided_by"], model.requests) == ("refused", "questions", [])
    host.post("test:1", "a question?")
    assert "a question?" in adapter.next()["text"]
