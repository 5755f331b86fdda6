"""The daemon: its start, its state folder, its sockets, its config and its end."""

import json
import os
import select
import shlex
import signal
import stat
import subprocess
import sys

import pytest
from harness import PATIENCE, ROOT, Refused, is_alive, wait_until
from mock_model import Gate, call, say
from puppet import Puppet

SHOUT = ROOT / "test/support/shout_plugin.py"
LEVEL = {"options": [{"name": "level", "type": "int", "default": 1, "max": 9}]}


def exit_code(host):
    return host.process.wait(PATIENCE)


def test_a_message_goes_the_whole_way(start_host, model):
    host = start_host(defaults=True)
    names = {each["name"] for each in host.status()["plugins"] if each["state"] == "ready"}
    assert names == {"guard", "wakeword", "alive", "bypass", "subagent"}
    adapter = host.adapter()
    model.script(say("Good morning"), call("pass_and_wait"))
    assert host.post("test:1", "hello, is anyone there?", id="one")["duplicate"] is False
    assert adapter.next()["text"] == "Good morning"
    assert host.post("test:1", "hello, is anyone there?", id="one")["duplicate"] is True
    host.settle("test:1")
    assert len(adapter.delivered) == 1
    assert host.log.splitlines().count("ndfc-host ready") == 1
    assert "warning" not in host.log and "error" not in host.log


def test_only_nngs_threads_run_as_batch_threads(start_host):
    attempt = subprocess.run(["chrt", "--batch", "0", "true"], check=False)
    if attempt.returncode or os.sched_getscheduler(0) != os.SCHED_OTHER:
        pytest.skip("needs the usual scheduling policy, and leave to choose another")
    host = start_host(plugins=["guard"])
    threads = [int(each) for each in os.listdir(f"/proc/{host.pid}/task")]
    assert sum(os.sched_getscheduler(each) == os.SCHED_BATCH for each in threads) >= 3
    assert os.sched_getscheduler(host.pid) == os.SCHED_OTHER
    assert os.sched_getscheduler(host.plugin("guard")["pid"]) == os.SCHED_OTHER


def test_a_deep_folder_serves_a_plugin_with_no_sdk(start_host, tmp_path):
    deep = tmp_path / ("d" * 100) / "with a space" / ("e" * 100)
    host = start_host(plugins=[shlex.join([sys.executable, str(SHOUT)]), "guard"], state_dir=deep)
    adapter = host.adapter()
    host.post("test:1", "hello")
    assert adapter.next()["text"] == "ECHO: HELLO"
    assert json.loads(host.cli("status", "--json").stdout)["pid"] == host.pid
    host.stop()
    assert not list(deep.glob("*.sock"))


def test_the_folder_and_all_in_it_are_private(start_host, tmp_path):
    folder = tmp_path / "open"
    folder.mkdir(mode=0o755)
    start_host(state_dir=folder).post("test:1", "hello")
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.iterdir()]}
    assert {"control.sock", "events.sock", "ndfc.db"} < modes.keys()
    assert not [name for name, mode in modes.items() if mode & 0o077]


def test_it_runs_with_stdin_and_stdout_closed(start_host):
    host = start_host(plugins=["guard"])
    host.stop()
    host.start(wrapper=["sh", "-c", 'exec "$@" <&- >&-', "sh"])
    assert host.plugin("guard")["state"] == "ready"


def test_a_second_host_is_turned_away_and_harms_nothing(start_host):
    first = start_host()
    second = start_host(state_dir=first.state_dir, wait=False)
    assert exit_code(second) == 1
    assert f"another ndfc-host (process {first.pid})" in second.log
    with first.control() as peer:
        assert peer.ask("status")["pid"] == first.pid


def test_nothing_outlives_a_killed_host_and_nothing_needs_cleaning(start_host, tmp_path):
    puppet = Puppet(tmp_path, faults={"test:1 review_reply": "freeze with a child"})
    host = start_host(plugins=[puppet.spec, "guard"])
    host.post("test:1", "hello")
    noted = puppet.folder / "child"
    grandchild = int(wait_until(lambda: noted.exists() and noted.read_text()))
    family = [*host.children(), grandchild]
    assert len(family) == 3
    host.kill()
    wait_until(lambda: not any(map(is_alive, family)))
    host.restart()
    assert host.adapter().next()["text"] == "echo: hello [puppet]"


def test_a_stop_waits_for_a_delivery_in_flight(start_host, tmp_path):
    puppet = Puppet(tmp_path, manifest={"platform": "test"}, faults={"test:1 deliver": "wait"})
    host = start_host(plugins=[puppet.spec])
    host.post("test:1", "hello")
    wait_until(lambda: puppet.journal("deliver"))
    host.process.send_signal(signal.SIGINT)
    host.wait_log("stopping")
    puppet.release()
    assert exit_code(host) == 0
    host.restart()
    assert [reply["state"] for reply in host.ask("replies")] == ["sent"]


def test_a_stop_in_mid_turn_lets_no_reply_past_a_plugin(start_host, model, tmp_path):
    puppet = Puppet(tmp_path, faults={"test:1 review_reply": "freeze"})
    host = start_host(plugins=[puppet.spec])
    model.script(Gate().hold())
    host.post("test:2", "two")
    model.wait_requests(1)
    host.post("test:1", "one")
    wait_until(lambda: puppet.journal("review_reply"))
    host.restart()
    adapter = host.adapter()
    assert {adapter.next()["text"] for _ in "12"} == {"echo: one [puppet]", "echo: two [puppet]"}


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("gaurd", "no bundled plugin, program or file named gaurd"),
        ("./missing.py", "there is no file ./missing.py"),
        ("ndfc.ini", "is not executable"),
        ("python3 'open", "a quote is not closed"),
    ],
)
def test_a_spec_that_cannot_run_is_a_wrong_call(start_host, spec, cause):
    host = start_host(plugins=[spec], wait=False)
    assert exit_code(host) == 2
    assert cause in host.log and "ndfc-host ready" not in host.log


def test_a_bad_plugin_setting_names_its_line(start_host, tmp_path):
    puppet = Puppet(tmp_path, manifest=LEVEL)
    host = start_host("[plugin.puppet]\nlevel = 10\n", plugins=[puppet.spec], wait=False)
    assert exit_code(host) == 2
    assert f"{host.config_file}:2" in host.log and not puppet.journal("init")


def test_two_plugins_of_one_name_are_refused(start_host, tmp_path):
    puppet = Puppet(tmp_path, "guard")
    host = start_host(plugins=["guard", puppet.spec], wait=False)
    assert exit_code(host) == 2
    assert "two plugins are named guard" in host.log


def test_a_process_section_replaces_the_bundled_plugin(start_host, tmp_path):
    puppet = Puppet(tmp_path, "guard")
    host = start_host(f"[process.guard]\ncommand = {puppet.spec}\n", defaults=True)
    assert host.plugin("guard")["pid"] == puppet.journal("init")[0]["pid"]
    assert len(host.children()) == 5


def test_a_plugin_gets_its_own_secret_and_no_other(start_host, model, tmp_path):
    puppet = Puppet(tmp_path)
    config = f"[model.actor]\nbase_url = {model.url}\nmodel = m\napi_key_env = MODEL_KEY\n"
    config += "[plugin.puppet]\ntoken_env = PUPPET_TOKEN\n"
    env = {"MODEL_KEY": "model-key-0123", "PUPPET_TOKEN": "puppet-token-0123", "PLAIN": "kept"}
    start_host(config, plugins=[puppet.spec], env=env)
    [init] = puppet.journal("init")
    assert init["environment"].keys() & env.keys() == {"PLAIN"}
    assert init["params"]["secrets"] == {"token": "puppet-token-0123"}
    assert "model-key-0123" not in json.dumps(init)


def test_sighup_touches_only_what_changed(start_host, tmp_path):
    puppets = {name: Puppet(tmp_path, name, manifest=LEVEL) for name in "abcd"}

    def sections(names):
        return "".join(f"[process.{name}]\ncommand = {puppets[name].spec}\n" for name in names)

    def pids():
        return {each["name"]: each["pid"] for each in host.status()["plugins"]}

    host = start_host(sections("abc"))
    rest = host.config_file.read_text().removeprefix(sections("abc"))
    before = pids()
    assert not host.reconfigure(sections("ab") + "[plugin.a]\nlevel = high\n" + rest)
    assert f"the old config is kept: {host.config_file}:6" in host.log
    assert not host.reconfigure("[process.a]\ncommand = ./missing\n" + rest)
    assert not host.reconfigure("[reply]\nmax_retries = -1\n" + rest)
    assert pids() == before

    assert host.reconfigure(sections("abd") + "[plugin.a]\nlevel = 2\n" + rest)
    host.wait_log("plugin a is ready", 2)
    host.wait_log("plugin d is ready")
    wait_until(lambda: pids().keys() == set("abd"))
    assert pids()["b"] == before["b"] and not is_alive(before["c"])
    assert [entry["params"]["config"]["level"] for entry in puppets["a"].journal("init")] == [1, 2]
    adapter = host.adapter()
    host.post("test:1", "hi")
    assert adapter.next()["text"] == "echo: hi [a] [b] [d]"


def test_settings_are_checked_written_and_applied(start_host, tmp_path):
    puppet = Puppet(tmp_path, manifest=LEVEL)
    host = start_host("# mine\n", plugins=[puppet.spec])
    before = host.config_file.read_text()
    change = {"section": "plugin.puppet", "key": "level"}
    with pytest.raises(Refused, match="level"):
        host.ask("set_settings", changes=[change | {"value": 10}])
    assert host.config_file.read_text() == before

    assert host.ask("set_settings", changes=[change | {"value": 7}]) == {"warnings": []}
    host.wait_log("plugin puppet is ready", 2)
    assert puppet.journal("init")[1]["params"]["config"] == {"level": 7}
    assert host.config_file.read_text().startswith("# mine\n")
    [section] = [s for s in host.ask("settings")["sections"] if s["name"] == "plugin.puppet"]
    assert section["options"][0]["value"] == 7


def test_bad_requests_are_refused_one_by_one(start_host):
    host = start_host()
    with host.control() as peer:
        assert "the frame is refused" in peer.exchange(b"\xc1")["error"]
        assert "the frame is refused" in peer.exchange(b"\x91" * 40 + b"\x01")["error"]
        assert peer.exchange([]) == []
        answers = peer.exchange(
            [7, {"method": "dance"}, {"method": "reload"}, {"method": "status"}]
        )
    assert '"method"' in answers[0]["error"]
    assert 'no method "dance"' in answers[1]["error"]
    assert "name" in answers[2]["error"]
    assert answers[3]["ok"]["ready"] is True

    with host.control() as peer:
        peer.socket.sendall(b"\1" + (33 << 20).to_bytes(8))
        with pytest.raises(ConnectionError):
            peer.read()
    assert host.status()["ready"]


def test_events_are_published_in_a_numbered_row(start_host):
    host = start_host()
    adapter = host.adapter()
    with host.events() as watcher:
        while not select.select([watcher.socket], [], [], 0.05)[0]:
            host.ask("send", stream_id="nowhere:1", text="is the watcher in yet?")
        host.post("test:1", "hello")
        seen = [watcher.event()]
        while seen[-1][0] != "on_message_sent":
            seen.append(watcher.event())
    assert [params["seq"] for _, params in seen] == list(range(1, len(seen) + 1))
    assert seen[-1][1]["text"] == adapter.next()["text"]
    assert "neo_default_chatter:preprocess" in dict(seen)
