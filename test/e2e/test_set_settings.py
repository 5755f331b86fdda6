"""A change of the settings is tried on the plugins first, and undone if one of them fails."""

import contextlib
import http.client
import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import Refused, free_port, wait_until
from puppet import Puppet
from web_stage import Web

LEVEL = {"options": [{"name": "level", "type": "int", "default": 1}]}
ADAPTER = LEVEL | {"platform": "test", "reload": "stop-first"}


def change(section, key=None, value=None, **more):
    return {"section": section, "key": key, "value": value} | more


def level(value, name="puppet"):
    return change(f"plugin.{name}", "level", value)


def save(host, *changes, **params):
    return host.ask("set_settings", changes=list(changes), explain=True, **params)


def problem(host, *changes, **params):
    """The one problem with these changes, which must leave the file as it was."""
    before = host.config_file.read_text()
    [found] = save(host, *changes, **params)["problems"]
    assert host.config_file.read_text() == before
    return found


def place(found):
    return found["code"], found["section"], found["key"]


def named(items, name):
    return next((each for each in items if each["name"] == name), None)


def section(host, name):
    return named(host.ask("settings")["sections"], name)


def option(host, section_name, key):
    return named(section(host, section_name)["options"], key)


def bundled(host, name):
    return named(host.ask("settings", bundled=True)["bundled"], name)


def levels(puppet):
    return [entry["params"]["config"]["level"] for entry in puppet.journal("init")]


@pytest.fixture
def meanwhile():
    with ThreadPoolExecutor() as pool:
        yield pool.submit


def test_what_a_bundled_plugin_refuses_is_refused_at_its_field(start_host):
    host = start_host(
        f"[plugin.onebot]\nlisten = 127.0.0.1:{free_port()}\n[persona.a]\nwake_word = hey\n"
        "[plugin.guard]\nblacklist = spammer\n",
        plugins=["guard", "wakeword", "onebot", "bypass", "subagent"],
    )
    adapter_pid = host.plugin("onebot")["pid"]
    harmless = change("plugin.guard", "hourly_limit", 9)
    for code, bad, words in [
        ("plugin", change("plugin.guard", "blacklist", ["troll", "regex:*bot"]), "regex:*bot"),
        ("plugin", change("persona.b", "wake_word", "Hey"), "the same wake_word"),
        ("plugin", change("plugin.onebot", "listen", "banana"), "not an address"),
        ("invalid", change("chat.onebot:*", "bypass.base_bypass_probability", 7), "to 1"),
        ("invalid", change("chat.onebot:*", "guard.cheaper_task", "nope"), '"nope"'),
        ("invalid", change("plugin.preprocess_sub_agent", "task_name", "nope"), '"nope"'),
        ("invalid", change("plugin", "actor_task_name", "nope"), '"nope"'),
        ("invalid", change("plugin.irc", "port", "banana"), "a whole number"),
        ("invalid", change("Plugin.IRC", "Port", "banana"), "a whole number"),
        ("invalid", change("model.actor", "base_url", "banana"), "http://"),
        ("invalid", change("model.actor", "api_key_env", "UNSET"), "a variable that is set"),
    ]:
        found = problem(host, harmless, bad)
        assert place(found) == (code, bad["section"], bad["key"])
        assert words in found["text"]
        assert "ndfc.ini" not in found["text"]
    with pytest.raises(Refused, match=r"the plugin guard refuses these settings: .*regex:\*"):
        host.ask("set_settings", changes=[change("plugin.guard", "blacklist", "regex:*")])

    status = host.status()
    assert {(each["state"], each["last_error"]) for each in status["plugins"]} == {("ready", "")}
    assert not [each for each in status["troubles"] if each["kind"] == "plugin"]
    assert host.plugin("onebot")["pid"] == adapter_pid
    assert option(host, "plugin.guard", "blacklist")["value"] == ["spammer"]


def test_an_adapter_that_cannot_have_its_new_port_gets_the_old_one_back(start_host):
    port = free_port()
    host = start_host(f"[plugin.onebot]\nlisten = 127.0.0.1:{port}\n", plugins=["onebot"])
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        found = problem(host, change("plugin.onebot", "listen", address))
    assert place(found) == ("plugin", "plugin.onebot", "listen")
    socket.create_connection(("127.0.0.1", port)).close()


def test_a_dry_init_refuses_a_value_while_the_old_process_serves_on(start_host):
    port = free_port()
    host = start_host(
        f"[plugin.irc]\nserver = 127.0.0.1\nport = {port}\n"
        f"[plugin.telegram]\nbase_url = http://127.0.0.1:{port}\n"
        f"[plugin.halo]\nbase_url = http://127.0.0.1:{port}\n"
        f"[plugin.web]\nlisten = 127.0.0.1:{free_port()}\n",
        plugins=["irc", "telegram", "halo", "web", "mcp"],
    )
    children = host.children()
    for bad in [
        change("plugin.irc", "nick", "two words"),
        change("plugin.telegram", "allowed_chats", ["-100", "@club"]),
        change("plugin.halo", "base_url", "banana"),
        change("plugin.web", "listen", "banana"),
        change("plugin.mcp.files", "command", "'unclosed"),
    ]:
        assert place(problem(host, bad)) == ("plugin", bad["section"], bad["key"])
    assert host.children() == children
    good = [
        change("plugin.irc", "nick", "ada"),
        change("plugin.telegram", "allowed_chats", ["-100"]),
        change("plugin.halo", "poll_seconds", 20),
        change("plugin.web", "max_post_kb", 100),
        change("plugin.mcp", "timeout_ms", 5000),
    ]
    assert save(host, *good) == {"warnings": []}
    assert {each["restarts"] for each in host.status()["plugins"]} == {1}


def test_an_old_value_that_only_a_dry_init_refuses_blocks_no_other_change(start_host):
    host = start_host(
        f"[plugin.telegram]\nbase_url = http://127.0.0.1:{free_port()}\nallowed_chats = @club\n",
        plugins=["telegram"],
    )
    moved = change("plugin.telegram", "base_url", f"http://127.0.0.1:{free_port()}")
    assert save(host, moved) == {"warnings": []}
    assert problem(host, change("plugin.telegram", "allowed_chats", "@x"))["key"] == "allowed_chats"


def test_a_refusal_of_init_puts_back_all_that_had_started(start_host, tmp_path, meanwhile):
    first = Puppet(tmp_path, "first", manifest=LEVEL)
    orders = {"by_level": {"2": "error", "3": "wait"}, "exclusive": True}
    adapter = Puppet(tmp_path, events=(), manifest=ADAPTER, **orders)
    host = start_host(plugins=[first.spec, adapter.spec])
    found = problem(host, level(5, "first"), level(2))
    assert place(found) == ("plugin", "plugin.puppet", "level")
    assert found["text"] == "the plugin puppet refuses these settings: the puppet declines"
    assert (levels(first), levels(adapter)) == ([1, 5, 1], [1, 2, 1])
    assert host.plugin("puppet")["state"] == "ready"

    saving = meanwhile(save, host, level(3))
    wait_until(lambda: 3 in levels(adapter))
    host.post("test:1", "while it starts")
    adapter.release()
    assert saving.result() == {"warnings": []}
    [sent] = wait_until(lambda: adapter.journal("deliver"))
    assert sent["params"]["text"] == "echo: while it starts [first]"
    assert "status 9" not in host.log


def test_a_plugin_that_hangs_fails_the_change_and_the_old_one_serves_meanwhile(
    start_host, tmp_path, meanwhile
):
    puppet = Puppet(tmp_path, manifest=LEVEL, by_level={"2": "hang"})
    host = start_host(plugins=[puppet.spec])
    adapter = host.adapter()
    saving = meanwhile(problem, host, level(2))
    wait_until(lambda: 2 in levels(puppet))
    host.post("test:1", "hi")
    assert adapter.next()["text"] == "echo: hi [puppet]"
    assert option(host, "plugin.puppet", "level")["value"] == 1
    os.kill(puppet.journal("init")[-1]["pid"], signal.SIGKILL)  # as the host would after 30 s
    assert "before it answered init" in saving.result()["text"]


def test_a_plugin_that_is_down_keeps_its_form_and_blocks_only_its_own_faults(start_host, tmp_path):
    crashing = Puppet(tmp_path, start="exit")
    began = time.time()
    host = start_host(
        "[plugin.guard]\nblacklist = regex:*bot\n", plugins=["guard", "wakeword", crashing.spec]
    )
    assert option(host, "plugin.guard", "blacklist")["value"] == ["regex:*bot"]
    assert began - 1 < host.plugin("guard")["last_error_time"] <= time.time()

    assert save(host, change("reply", "max_sends", 3)) == {"warnings": []}
    for unrelated in change("bot", "name", "Ada"), change("plugin.guard", "hourly_limit", 9):
        [warning] = save(host, unrelated)["warnings"]
        assert warning.startswith("the plugin guard still does not start")
    for still_bad in ["regex:*bot", "troll"], ["regex:("]:
        assert problem(host, change("plugin.guard", "blacklist", still_bad))["key"] == "blacklist"

    assert save(host, change("plugin.guard", "blacklist", ["regex:.*bot"])) == {"warnings": []}
    guard = host.plugin("guard")
    assert (guard["state"], guard["last_error"], guard.get("last_error_time")) == (
        "ready",
        "",
        None,
    )


def test_a_plugin_that_hangs_at_every_start_does_not_hold_up_other_changes(start_host, tmp_path):
    puppet = Puppet(tmp_path, manifest=LEVEL, by_level={"1": "hang"})
    host = start_host(plugins=[puppet.spec], wait=False)
    wait_until(lambda: levels(puppet))
    [warning] = save(host, change("bot", "name", "Ada"))["warnings"]
    assert warning.startswith("the plugin puppet has trouble starting")
    assert save(host, level(2)) == {"warnings": []}
    host.wait_log("ndfc-host ready")


def test_the_error_of_a_call_goes_once_that_event_is_answered(start_host, tmp_path):
    puppet = Puppet(tmp_path, faults={"test:1 review_reply": "error"})
    host = start_host(plugins=[puppet.spec])
    adapter = host.adapter()
    host.post("test:1", "one")
    adapter.next()
    assert "the puppet declines" in host.plugin("puppet")["last_error"]
    assert host.plugin("puppet")["last_error_time"] > 0
    host.post("test:1", "two")
    adapter.next()
    assert host.plugin("puppet")["last_error"] == ""


def test_the_error_of_a_crash_goes_after_a_reload_or_steady_service(start_host, tmp_path):
    host = start_host(plugins=[Puppet(tmp_path).spec])

    def crash():
        before = host.plugin("puppet")
        os.kill(before["pid"], signal.SIGKILL)
        wait_until(lambda: host.plugin("puppet")["restarts"] > before["restarts"])
        assert "signal" in host.plugin("puppet")["last_error"]

    crash()
    host.ask("reload", name="puppet")
    assert host.plugin("puppet")["last_error"] == ""
    crash()
    wait_until(lambda: host.plugin("puppet")["last_error"] == "")


def test_other_changes_and_a_reload_wait_for_a_trial(start_host, tmp_path, meanwhile):
    puppet = Puppet(tmp_path, manifest=LEVEL, by_level={"2": "wait"})
    host = start_host(plugins=[puppet.spec])
    stamp = option(host, "plugin.puppet", "level")["stamp"]
    first = meanwhile(save, host, level(2) | {"if_stamp": stamp})
    wait_until(lambda: 2 in levels(puppet))
    second = meanwhile(save, host, level(3) | {"if_stamp": stamp})
    host.config_file.write_text(host.config_file.read_text() + "[reply]\nmax_sends = 3\n")
    host.process.send_signal(signal.SIGHUP)
    assert option(host, "reply", "max_sends")["value"] == 8
    puppet.release()
    assert first.result() == {"warnings": []}
    assert [(each["code"], each["value"]) for each in second.result()["problems"]] == [
        ("conflict", 2)
    ]
    assert option(host, "reply", "max_sends")["value"] == 3
    assert "max_sends = 3\n\n[plugin.puppet]\nlevel = 2\n" in host.config_file.read_text()


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_a_host_that_ends_in_a_trial_has_written_nothing(start_host, tmp_path, meanwhile, end):
    puppet = Puppet(tmp_path, manifest=LEVEL, by_level={"2": "hang"})
    host = start_host(plugins=[puppet.spec])
    before = host.config_file.read_text()
    secret = change("model.actor", "api_key_env", secret="a-brand-new-key")
    saving = meanwhile(save, host, level(2), secret)
    wait_until(lambda: 2 in levels(puppet))
    getattr(host, end)()
    assert isinstance(saving.exception(), Refused | OSError)
    assert host.config_file.read_text() == before
    assert not (host.folder / "env").exists()


def test_bundled_plugins_are_listed_and_switched_by_name(start_host):
    host = start_host("[bot]\nowners = web:1\n[process.guard]\nrequired = true\n", defaults=True)
    children = set(host.children())
    listed = host.ask("settings", bundled=True)["bundled"]
    assert set(host.children()) == children
    assert all(each["description"].endswith(".") for each in listed)
    defaults = ["guard", "wakeword", "alive", "bypass", "subagent"]
    assert [each["name"] for each in listed if each["on"]] == sorted([*defaults, "alerts"])
    assert {each["name"]: each["fixed"] for each in listed if "fixed" in each} == {
        "alerts": "owners",
        "guard": "required",
    }
    irc = named(listed, "irc")
    assert (irc["platform"], named(irc["options"], "tls")["value"]) == ("irc", True)

    for name, on in [("sh", True), ("../irc/irc", True), ("guard", False), ("irc", "yes")]:
        found = problem(host, plugins={name: on})
        assert (found["code"], found["plugin"]) == ("switch", name)
    found = problem(host, plugins={"alive": False, "irc": True})
    assert place(found) == ("plugin", "plugin.irc", "server")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        listen = change("plugin.onebot", "listen", f"127.0.0.1:{taken.getsockname()[1]}")
        assert problem(host, listen, plugins={"alive": False, "onebot": True})["key"] == "listen"
    assert (host.plugin("alive")["state"], host.plugin("onebot")) == ("ready", None)

    listen = change("plugin.onebot", "listen", f"127.0.0.1:{free_port()}")
    for _ in range(2):
        assert save(host, listen, plugins={"alive": False, "onebot": True}) == {"warnings": []}
    assert "guard, wakeword, bypass, subagent, onebot" in host.config_file.read_text()
    assert (host.plugin("alive"), host.plugin("onebot")["state"]) == (None, "ready")
    assert (bundled(host, "alive")["on"], bundled(host, "onebot")["on"]) == (False, True)


def test_a_section_that_something_names_is_not_removed(start_host):
    host = start_host(
        "[bot]\npersona = a\n[persona.a]\n[persona.b]\n[model.cheap]\n[model.spare]\n"
        "[chat.web:*]\npersona = b\nmodel = spare\n[plugin.guard]\ncheaper_task = cheap\n"
    )
    for removed, *named_by in [
        ("persona.a", "bot", "persona"),
        ("persona.b", "chat.web:*", "persona"),
        ("model.spare", "chat.web:*", "model"),
        ("model.cheap", "plugin.guard", "cheaper_task"),
    ]:
        found = problem(host, change(removed))
        assert place(found) == ("in_use", *named_by)
        assert found["text"].startswith(f"[{removed}] cannot be removed while")
    assert save(host, change("persona.b"), change("chat.web:*")) == {"warnings": []}
    assert section(host, "persona.b") is None
    [warning] = save(host, change("model.actor"))["warnings"]
    assert "the offline rehearsal holds the conversation" in warning


def test_a_stale_stamp_is_a_conflict_that_gives_the_present_value(start_host):
    host = start_host("[persona.a]\nprompt = old\n", plugins=["guard"])
    stamp = option(host, "plugin.guard", "blacklist")["stamp"]
    section_stamp = section(host, "persona.a")["stamp"]
    host.restart()
    mine = change("plugin.guard", "blacklist", ["ann"], if_stamp=stamp)
    assert save(host, mine) == save(host, mine) == {"warnings": []}
    found = problem(host, mine | {"value": ["bob"]})
    assert (found["conflict"], found["value"]) == (True, ["ann"])
    assert (
        save(host, mine | {"value": ["ann", "bob"], "if_stamp": found["stamp"]})["warnings"] == []
    )

    host.config_file.write_text(host.config_file.read_text().replace("= old", "= by hand"))
    prompt_stamp = option(host, "persona.a", "prompt")["stamp"]
    found = problem(host, change("persona.a", "prompt", "new", if_stamp=prompt_stamp))
    assert found["value"] == "by hand"
    found = problem(host, change("persona.a", if_stamp=section_stamp))
    assert place(found) == ("conflict", "persona.a", "")
    removal = change("persona.a", if_stamp=found["stamp"])
    assert save(host, removal) == save(host, removal) == {"warnings": []}

    template = named(host.ask("settings")["templates"], "persona.NAME")
    added = change("persona.b", "prompt", if_stamp=named(template["options"], "prompt")["stamp"])
    assert save(host, added | {"value": "mine"}) == {"warnings": []}
    assert problem(host, added | {"value": "yours"})["value"] == "mine"


def test_a_secret_is_tried_with_the_rest_and_never_shown(start_host, tmp_path):
    options = [*LEVEL["options"], {"name": "token_env", "type": "text", "default": ""}]
    puppet = Puppet(tmp_path, manifest={"options": options}, by_level={"2": "error"})
    host = start_host(plugins=[puppet.spec])
    unset = option(host, "plugin.puppet", "token_env")
    assert unset["has_value"] is False
    token = change("plugin.puppet", "token_env", secret="the-first-token", if_stamp=unset["stamp"])
    assert save(host, token) == save(host, token) == {"warnings": []}
    shown = option(host, "plugin.puppet", "token_env")
    assert shown["has_value"] is True

    stored = (host.folder / "env").read_text()
    other = token | {"secret": "the-second-token"}
    conflict = problem(host, other)
    assert (conflict["code"], conflict["has_value"]) == ("conflict", True)
    other["if_stamp"] = shown["stamp"]
    assert problem(host, other, level(2))["code"] == "plugin"
    assert (host.folder / "env").read_text() == stored
    assert save(host, other) == {"warnings": []}
    assert puppet.journal("init")[-1]["params"]["secrets"] == {"token": "the-second-token"}
    assert option(host, "plugin.puppet", "token_env")["stamp"] != shown["stamp"]
    everything = json.dumps([conflict, host.ask("settings", bundled=True)]) + host.log
    assert "the-first-token" not in everything
    assert "the-second-token" not in everything


def test_a_conflict_shows_no_secret_however_its_key_is_spelt(start_host, tmp_path):
    options = [{"name": "dsn", "type": "text", "default": "", "secret": True}]
    host = start_host(
        "[plugin.puppet]\ndsn = hush\n[plugin.puppet.a]\npassword = hush\nlevel = 1\n"
        "[plugin.off]\ndsn = hush\n",
        plugins=[Puppet(tmp_path, manifest={"options": options}).spec],
    )
    for *where, shown in [
        ("plugin.puppet", "DSN", None),
        ("plugin.puppet.a", "Pass-Word", None),
        ("plugin.off", "dsn", None),
        ("plugin.puppet.a", "level", "1"),
    ]:
        found = problem(host, change(*where, "new", if_stamp="stale"))
        assert (found["code"], found.get("value")) == ("conflict", shown)


def ask_as_a_page(web, **params):
    """Asks again for as long as the web plugin is stopping or down."""

    def attempt():
        with contextlib.suppress(OSError, http.client.HTTPException):
            response = web.post("/console/ask/set_settings", params | {"explain": True})
            return response.status != 503 and response.json
        return None

    return wait_until(attempt)


def test_the_console_learns_the_result_of_a_change_that_restarts_it(start_host, tmp_path):
    adapter = Puppet(tmp_path, events=(), manifest=ADAPTER, by_level={"2": "error"})
    web = Web(start_host, plugins=[adapter.spec])
    stamp = option(web.host, "bot", "name")["stamp"]
    rename = change("bot", "name", "Ada", if_stamp=stamp)
    [found] = ask_as_a_page(web, changes=[rename, level(2)])["problems"]
    assert place(found) == ("plugin", "plugin.puppet", "level")
    assert levels(adapter) == [1, 2, 1]
    assert ask_as_a_page(web, changes=[rename]) == {"warnings": []}
    assert option(web.host, "bot", "name")["value"] == "Ada"


def test_a_plugin_that_asks_without_explain_is_reloaded_only_after_the_trial(start_host, tmp_path):
    adapter = Puppet(tmp_path, events=(), manifest=ADAPTER, by_level={"2": "error"})
    web = Web(start_host, plugins=[adapter.spec])
    rename = change("bot", "name", "Ada")
    refused = web.post("/console/ask/set_settings", {"changes": [rename, level(2)]})
    assert "the puppet declines" in refused.json["error"]
    assert web.host.plugin("web")["restarts"] == 0
    # The answer and the order to stop reach the web plugin on different sockets.
    assert web.post("/console/ask/set_settings", {"changes": [rename]}).status in (200, 503)
    assert option(web.host, "bot", "name")["value"] == "Ada"
    wait_until(lambda: web.host.plugin("web")["restarts"] == 1)


def test_the_console_removes_and_switches_only_what_it_may(start_host):
    web = Web(start_host, "[persona.a]\n[process.web]\ntimeout_ms = 9000\n")
    settings = web.post("/console/ask/settings", {"bundled": True}).json
    assert [each["name"] for each in settings["sections"] if each["removable"]] == [
        "model.actor",
        "persona.a",
    ]
    persona = named(settings["templates"], "persona.NAME")
    assert [each["name"] for each in persona["options"] if each["locked"]] == ["prompt_file"]
    console = named(settings["bundled"], "web")
    assert console["fixed"] == "console"
    assert all(each["locked"] for each in console["options"])
    for params in [
        {"changes": [], "plugins": {"web": False}},
        *({"changes": [change(name)]} for name in ("host", "Process.web", "plugin.mcp.x")),
    ]:
        assert web.post("/console/ask/set_settings", params).status == 403
    assert ask_as_a_page(web, changes=[change("persona.a")]) == {"warnings": []}
    assert section(web.host, "persona.a") is None
