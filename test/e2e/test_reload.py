"""Plugins come and go while the host runs: reload, kill, add, remove, watch and attach."""

import itertools
import os
import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from harness import Refused, is_alive, wait_until
from puppet import Puppet

ROUNDS = 200 if os.environ.get("NDFC_LONG") else 10
REQUIRED = "[process.puppet]\nrequired = true\n"


def reply_to(host, adapter, text):
    host.post(f"test:{text}", text)
    return adapter.next()["text"]


def wait_for_successor(host, name, pid):
    wait_until(lambda: (now := host.plugin(name))["state"] == "ready" and now["pid"] != pid)


def test_reloads_and_kills_under_traffic_lose_and_skip_nothing(start_host, tmp_path):
    puppet = Puppet(tmp_path, events=["on_message_received", "preprocess", "review_reply"])
    host = start_host(REQUIRED, plugins=[puppet.spec])
    adapter = host.adapter()
    over = Event()
    posted = []

    def talk(who):
        for number in itertools.takewhile(lambda _: not over.is_set(), itertools.count()):
            stream = f"test:{who}-{number // 10}"
            posted.append(f"{who} says {number}")
            host.post(stream, f"{who} says {number}")
            host.settle(stream)

    with ThreadPoolExecutor() as pool:
        talkers = [pool.submit(talk, who) for who in "abcd"]
        try:
            for _ in range(ROUNDS):
                pid = host.ask("reload", name="puppet")["pid"]
                wait_until(lambda pid=pid: puppet.has_served(pid, calls=5))
                os.kill(pid, signal.SIGKILL)
                wait_for_successor(host, "puppet", pid)
        finally:
            over.set()
        for talker in talkers:
            talker.result()

    wait_until(lambda: len(adapter.delivered) >= len(posted))
    replies = Counter(delivery["text"] for delivery in adapter.delivered)
    assert replies == Counter(f"echo: {text} [puppet]" for text in posted)
    assert host.plugin("puppet")["restarts"] == 2 * ROUNDS
    wait_until(lambda: len(host.children()) == 1)
    cut_off = host.log.count("died (was killed by signal 9")
    print(f"{ROUNDS} reloads, {ROUNDS} kills, {len(posted)} messages, {cut_off} calls cut off")


def test_the_old_process_finishes_its_call_while_the_new_one_serves(start_host, tmp_path):
    puppet = Puppet(tmp_path, mark=" [old]", faults={"test:slow review_reply": "wait"})
    host = start_host(plugins=[puppet.spec])
    adapter = host.adapter()
    old = host.plugin("puppet")["pid"]
    host.post("test:slow", "slow")
    wait_until(lambda: puppet.journal("review_reply"))
    puppet.order(mark=" [new]")
    assert host.cli("reload", "puppet").returncode == 0
    assert reply_to(host, adapter, "quick") == "echo: quick [new]"
    puppet.release()
    assert adapter.next()["text"] == "echo: slow [old]"
    wait_until(lambda: not is_alive(old))


@pytest.mark.parametrize(
    ("orders", "reason"),
    [
        ({"start": "exit"}, "status 1 before it connected.*\n  the puppet has lost its head"),
        ({"hello": "garbage"}, "an answer to hello that cannot be read"),
        ({"hello": "hang up"}, "hung up"),
        ({"init": "error"}, "refused to start: the puppet declines"),
        ({"manifest": {"name": "puppet", "protocol": 2}}, "protocol is 2"),
        ({"manifest": {"name": "other", "protocol": 1}}, "now calls itself other"),
    ],
)
def test_a_failed_reload_says_why_and_keeps_the_old(start_host, tmp_path, orders, reason):
    puppet = Puppet(tmp_path)
    host = start_host(plugins=[puppet.spec])
    old = host.plugin("puppet")["pid"]
    puppet.order(mark=" [new]", **orders)
    with pytest.raises(Refused, match=reason):
        host.ask("reload", name="puppet")
    assert reply_to(host, host.adapter(), "hi") == "echo: hi [puppet]"
    wait_until(lambda: host.children() == [old])


def test_stop_first_never_overlaps_and_its_calls_wait(start_host, tmp_path):
    puppet = Puppet(tmp_path, manifest={"reload": "stop-first"}, exclusive=True)
    host = start_host(plugins=[puppet.spec])
    adapter = host.adapter()
    puppet.order(init="wait", mark=" [new]")
    with ThreadPoolExecutor() as pool:
        reload = pool.submit(host.ask, "reload", name="puppet")
        wait_until(lambda: len(puppet.journal("init")) == 2)
        assert host.plugin("puppet")["state"] == "restarting"
        host.ask("send", stream_id="test:1", text="hello")
        puppet.release()
        assert reload.result()["pid"] == host.plugin("puppet")["pid"]
    assert adapter.next()["text"] == "hello [new]"


def test_replies_wait_for_a_required_plugin_that_is_restarting(start_host, tmp_path):
    puppet = Puppet(tmp_path, events=[{"event": "review_reply", "timeout_ms": 100}])
    host = start_host(REQUIRED, plugins=[puppet.spec])
    adapter = host.adapter()
    subscribe = [{"event": "on_turn_end"}, {"event": "review_reply"}]
    puppet.order(start="wait", manifest=puppet.orders["manifest"] | {"subscribe": subscribe})
    os.kill(host.plugin("puppet")["pid"], signal.SIGKILL)
    host.wait_log("plugin puppet was killed by signal 9")
    host.post("test:1", "hello")
    host.wait_log("could not be reached (it is down); the call waits for it")
    assert not adapter.delivered
    puppet.release()
    assert adapter.next()["text"] == "echo: hello [puppet]"


def test_nothing_is_answered_without_a_required_plugin_that_failed_to_start(
    start_host, model, tmp_path
):
    puppet = Puppet(tmp_path, start="exit")
    host = start_host(REQUIRED + f"command = {puppet.spec}\n", wait=False)
    host.wait_log("plugin puppet is required and has not started")
    adapter = host.adapter()
    host.post("test:1", "hello")
    host.wait_log("[puppet] the puppet has lost", host.log.count("[puppet] the puppet") + 1)
    assert not host.status()["ready"] and not model.requests
    puppet.order(start=None)
    assert adapter.next()["text"] == "echo: hello [puppet]"
    assert host.status()["ready"]


def test_a_required_plugin_new_to_the_config_holds_turns_until_it_is_up(
    start_host, model, tmp_path
):
    puppet = Puppet(tmp_path, start="wait", events=["on_message_received", "review_reply"])
    host = start_host()
    adapter = host.adapter()
    assert host.reconfigure(host.config_file.read_text() + REQUIRED + f"command = {puppet.spec}\n")
    host.post("test:1", "hello")
    host.wait_log("the required plugin puppet has not started")
    assert not model.requests
    puppet.release()
    assert adapter.next()["text"] == "echo: hello [puppet]"
    assert len(puppet.journal("on_message_received")) == 1
    with pytest.raises(Refused, match="is required"):
        host.ask("remove_plugin", name="puppet")


def test_an_optional_plugin_that_fails_to_start_is_tried_ever_less_often(start_host, tmp_path):
    puppet = Puppet(tmp_path, start="exit")
    host = start_host(f"[process.puppet]\ncommand = {puppet.spec}\n")
    adapter = host.adapter()
    assert reply_to(host, adapter, "one") == "echo: one"
    host.wait_log("plugin puppet starts again in 1 s")
    assert host.plugin("puppet")["last_error"].endswith("last line: the puppet has lost its head)")
    assert host.log.count("plugin puppet failed to start") == 1
    puppet.order(start=None)
    host.ask("reload", name="puppet")
    assert reply_to(host, adapter, "two") == "echo: two [puppet]"


def test_plugins_are_added_and_removed(start_host, tmp_path):
    puppet = Puppet(tmp_path, start="exit", faults={"test:slow review_reply": "wait"})
    host = start_host()
    adapter = host.adapter()
    with pytest.raises(Refused, match="lost its head"):
        host.ask("add_plugin", spec=puppet.spec)
    puppet.order(start=None)
    added = host.ask("add_plugin", spec=puppet.spec)
    with pytest.raises(Refused, match="two plugins are named puppet"):
        host.ask("add_plugin", spec=puppet.spec)
    wait_until(lambda: len(host.status()["plugins"]) == 2)

    host.post("test:slow", "slow")
    wait_until(lambda: puppet.journal("review_reply"))
    with ThreadPoolExecutor() as pool:
        removal = pool.submit(host.ask, "remove_plugin", name=added["name"])
        host.wait_log("plugin puppet is removed")
        assert reply_to(host, adapter, "quick") == "echo: quick"
        puppet.release()
        removal.result()
    assert adapter.next()["text"] == "echo: slow [puppet]"
    assert not host.children()
    with pytest.raises(Refused, match="no plugin named puppet; the host has test-adapter"):
        host.ask("reload", name="puppet")


def test_watch_follows_a_file_that_is_replaced_again_and_again(start_host, tmp_path):
    puppet, other = Puppet(tmp_path), Puppet(tmp_path, "other", events=[])
    host = start_host(plugins=[puppet.spec, other.spec], args=["--watch"])
    adapter = host.adapter()
    puppet.order(start="exit")
    host.wait_log("the old process serves on")
    for version in (2, 3):
        puppet.order(start=None, mark=f" [{version}]")
        host.wait_log("plugin puppet is ready", version)
        assert reply_to(host, adapter, f"v{version}") == f"echo: v{version} [{version}]"
    assert host.plugin("other")["restarts"] == 0
    with host.config_file.open("a") as config:
        config.write("[plugin.other]\nlevel = 2\n")
    host.wait_log("plugin other is ready", 2)


def test_a_plugin_run_by_hand_stands_in_until_it_leaves(start_host, tmp_path):
    puppet = Puppet(tmp_path)
    host = start_host(REQUIRED, plugins=[puppet.spec])
    adapter = host.adapter()
    for run in ("first", "second"):
        by_hand = host.attach(
            puppet.orders["manifest"],
            lambda *_, run=run: {"decision": "stop", "set": {"text": run}},
        )
        assert reply_to(host, adapter, run) == run
    wait_until(lambda: not host.children())
    with pytest.raises(Refused, match="started by hand"):
        host.ask("reload", name="puppet")
    by_hand.close()
    assert reply_to(host, adapter, "back") == "echo: back [puppet]"

    host.attach({"name": "visitor"}, lambda *_: None).close()
    wait_until(lambda: not host.plugin("visitor"))


def test_tools_and_health_change_while_a_plugin_runs(start_host, model, tmp_path):
    host = start_host(plugins=[Puppet(tmp_path).spec])
    with pytest.raises(Refused, match="built-in"):
        host.ask("declare", name="puppet", tools=[{"name": "send_text"}])
    host.ask("declare", name="puppet", tools=[{"name": "juggle"}])
    host.post("test:1", "hello")
    assert "juggle" in [tool["function"]["name"] for tool in model.wait_requests(1)[0]["tools"]]
    for _ in range(2):
        host.ask("report", name="puppet", health="down", detail="no route")
    assert host.plugin("puppet")["health"] == "down"
    assert host.log.count("plugin puppet is down: no route") == 1
