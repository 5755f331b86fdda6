"""Every example in plugin-sdk/examples, on a real host with a mock model."""

import contextlib
import os
import shlex
import shutil
import socket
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
