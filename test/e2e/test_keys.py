"""Keys in the env file, as a running host reads, stores and tries them."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import Refused, is_alive, wait_until
from mock_model import Gate, MockModel, text
from web_stage import Web

KEY = "sk-right-0123456789"
WRONG_KEY = "sk-wrong-0123456789"


def actor(key, **change):
    return {"section": "model.actor", "key": key, **change}


def config_for(server):
    return (
        f"[model.actor]\nbase_url = {server.url}\nmodel = mock\ntools = false\n"
        "api_key_env = MY_KEY\n"
    )


def write_env(host, content):
    file = host.folder / "env"
    file.touch(0o600)
    file.write_text(content)


@pytest.fixture
def locked():
    with MockModel(key=KEY) as mock:
        yield mock


def test_the_file_serves_a_watching_host_and_commands_but_reaches_no_child(start_host, locked):
    host = start_host(config_for(locked), args=["--watch"])
    write_env(host, f'\ufeff# mine\r\nexport MY_KEY="{KEY}"\r\nOTHER=stays-in-the-file\r\n')
    host.wait_log("the config was read again")
    adapter = host.adapter()
    host.post("test:a", f"my key is {KEY}")
    wait_until(lambda: adapter.delivered)
    assert host.cli("check-model").returncode == 0

    plugin = host.ask("add_plugin", spec="guard")["pid"]
    for pid in host.pid, plugin:
        inherited = Path(f"/proc/{pid}/environ").read_text()
        assert KEY not in inherited
        assert "stays-in-the-file" not in inherited
    assert KEY not in host.log + str(host.ask("settings"))


def test_a_check_tries_an_unsaved_key_and_writes_nothing(start_host, locked):
    web = Web(start_host)
    before = web.host.config_file.read_text()

    def check(key):
        changes = [
            actor("base_url", value=locked.url),
            actor("tools", value=False),
            actor("api_key_env", secret=key),
        ]
        response = web.post("/console/ask/check_model", {"changes": changes})
        assert key not in response.text + web.host.log
        return response.json

    assert [(each["check"], each["result"]) for each in check(WRONG_KEY)["findings"]] == [
        ("key", "failed")
    ]
    report = check(KEY)
    assert (report["task"], report["works"]) == ("actor", True)
    assert web.host.config_file.read_text() == before
    assert not (web.host.folder / "env").exists()
    with pytest.raises(Refused, match=r"the config has no \[model.none\]"):
        web.host.ask("check_model", task="none")
    with pytest.raises(Refused, match=r"^base_url must start with http"):
        web.host.ask("check_model", changes=[actor("base_url", value="localhost/v1")])


def test_a_stored_key_goes_to_a_new_address_only_when_that_is_asked_for(start_host, locked):
    host = start_host(config_for(locked), env={"MY_KEY": KEY})
    assert host.ask("check_model", changes=[actor("base_url", value=locked.url + "/")])["works"]
    with MockModel(key=KEY) as other:
        moved = actor("base_url", value=other.url)
        with pytest.raises(Refused, match="the stored key is for another address"):
            host.ask("check_model", changes=[moved])
        assert other.requests == []
        named = actor("api_key_env", value="MY_KEY")
        assert host.ask("check_model", changes=[moved, named])["works"]


def test_slow_checks_are_bounded_and_hold_up_neither_serving_nor_stopping(start_host, model):
    gate = Gate()
    model.respond = lambda body: gate.hold(text("ready"))
    web = Web(start_host)

    def check(name):
        body = {"changes": [actor("model", value=name)]}
        return web.send("POST", "/console/ask/check_model", body)

    checks = [check(name) for name in "abcd"]
    model.wait_requests(4)
    refused = web.receive(check("e"))
    assert refused.status == 503
    assert "too many checks" in refused.json["error"]
    assert web.post("/console/ask/status", {}).json["ready"]
    assert web.host.stop() == 0
    assert [web.receive(each).status for each in checks] == [503] * 4
    gate.open()


def test_a_check_that_is_asked_for_twice_is_made_once(start_host, model):
    host = start_host()
    with host.control() as control:
        first, second = control.exchange([{"method": "check_model", "params": {}}] * 2)
    assert first == second
    assert len(model.requests) == first["ok"]["calls"]


def test_a_check_ends_with_a_host_that_is_killed(start_host, model):
    gate = Gate()
    model.respond = lambda body: gate.hold(text("ready"))
    host = start_host()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(host.ask, "check_model")
        model.wait_requests(1)
        (child,) = host.children()
        host.kill()
    assert not is_alive(child)
    gate.open()


def test_a_saved_key_takes_effect_although_systemd_exported_the_old_one(start_host, locked):
    host = start_host(config_for(locked), env={"MY_KEY": WRONG_KEY})
    write_env(host, f"MY_KEY={WRONG_KEY}\nhttps_proxy=\n")
    with pytest.raises(Refused, match="must name a variable that is set"):
        host.ask("set_settings", changes=[actor("api_key_env", value="gsk_pasted0123")])
    host.ask("set_settings", changes=[actor("api_key_env", secret=KEY)])
    assert (host.folder / "env").read_text() == f"https_proxy=\nNDFC_SECRET_ACTOR_API_KEY={KEY}\n"
    shown = host.config_file.read_text() + host.log + str(host.ask("settings"))
    assert KEY not in shown
    assert "pasted0123" not in shown

    plugin = host.ask("add_plugin", spec="guard")["pid"]
    assert WRONG_KEY not in Path(f"/proc/{plugin}/environ").read_text()
    for _ in range(2):
        adapter = host.adapter()
        host.post("test:a", "hello")
        wait_until(lambda adapter=adapter: adapter.delivered)
        host.restart()
