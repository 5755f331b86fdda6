"""[chat.PATTERN] in a real host, with the bundled plugins and each SDK."""

import contextlib
import json
import re
from pathlib import Path

import pytest
import sdk_stage
from harness import BUILD, ROOT, wait_until
from mock_model import call, prompt_text, say, tool_names
from rules_stage import PATIENT, Stage, is_verdict_request, verdict
from sample_files import picture, sound

GREETERS = {
    "c": BUILD / "test/unit/sdk/greeter",
    "python": ROOT / "test/unit/sdk/greeter.py",
    "node": ROOT / "test/unit/sdk/greeter.js",
}
ROOMS = """
[persona.tutor]
prompt = You teach.
[persona.pirate]
prompt = You sail.
[chat.*]
enabled = false
[chat.test:group-?]
enabled = true
bypass.unread_message_bonus = 0
[chat.test:group-a]
persona = tutor
bypass.base_bypass_probability = 1
[chat.test:group-b]
persona = pirate
model = cheap
bypass.base_bypass_probability = 0.5
[chat.test:group-c]
model = large
bypass.base_bypass_probability = 0
bypass.always_on_mention = true
"""


def tasks(model, *names):
    return "".join(f"[model.{name}]\nbase_url = {model.url}\nmodel = {name}\n" for name in names)


def refuse_at_the_gate(body):
    return verdict(False) if is_verdict_request(body) else None


def differences(host, stream):
    return host.replay(f"test:{stream}")["differences"]


def reconfigure(stage, config, *reloaded):
    before = {name: stage.host.plugin(name)["restarts"] for name in reloaded}
    assert stage.host.reconfigure(config + PATIENT)
    wait_until(lambda: all(stage.host.plugin(name)["restarts"] > before[name] for name in reloaded))


def test_one_host_serves_three_groups_each_in_its_way_and_ignores_a_fourth(start_host, model):
    config = ROOMS + tasks(model, "actor", "cheap", "large", "vision", "speech")
    model.respond = refuse_at_the_gate
    stage = Stage(start_host, model, config)

    def chatter(stream, **fields):
        """How many of 12 messages got an answer, and the requests that wrote those."""
        before = len(model.requests)
        traces = [stage.say(stream, f"remark {number}", **fields) for number in range(12)]
        turns = [body for body in model.requests[before:] if not is_verdict_request(body)]
        return sum(trace["outcome"] == "replied" for trace in traces), turns

    def manner(turns):
        personas = {*re.findall("You (?:teach|sail)", "".join(map(prompt_text, turns)))}
        return personas, {body["model"] for body in turns}

    answers, turns = chatter("group-a")
    assert (answers, manner(turns)) == (12, ({"You teach"}, {"actor"}))
    answers, turns = chatter("group-b")
    assert 0 < answers < 12 and manner(turns) == ({"You sail"}, {"cheap"})
    assert chatter("group-c") == (0, [])
    stage.say("group-c", "and you?", mentions_bot=True)
    assert manner(model.requests[-1:]) == (set(), {"large"})

    asked, sent = len(model.requests), len(stage.sent)
    media = {"images": [{"data": picture()}], "attachments": [{"kind": "audio", "data": sound()}]}
    chatter("group-strangers", mentions_bot=True, **media)
    assert (len(model.requests), len(stage.sent)) == (asked, sent)
    assert stage.state("group-strangers") is None
    assert "[chat.*] enabled is false" in stage.host.cli("why", "strangers").stdout
    why = " ".join(stage.host.cli("why", "group-b").stdout.split())
    assert "settings [chat.*], [chat.test:group-?], [chat.test:group-b]" in why
    for stream in ("group-b", "group-c", "group-strangers"):
        assert differences(stage.host, stream) == []

    config += "[chat.*strangers]\nenabled = true\nbypass.always_in = group\n"
    reconfigure(stage, config, "bypass")
    stage.settle("group-strangers")
    assert len(model.requests) == asked
    trace = stage.say("group-strangers", "at last")
    assert (trace["outcome"], len(trace["messages"])) == ("replied", 1)


def test_quiet_hours_replay_the_same(start_host, model):
    stage = Stage(start_host, model, "[chat.test:*]\nquiet_hours = 00:00-24:00\n")
    assert stage.say("group", "anyone?")["outcome"] == "quiet"
    assert model.requests == []
    assert stage.say("group", "Neo?", mentions_bot=True)["outcome"] == "replied"
    assert differences(stage.host, "group") == []


def test_a_chat_can_switch_on_what_is_off_elsewhere_and_the_reverse(start_host, model):
    config = """
    [persona.cat]
    wake_word = kitty
    [plugin.wakeword]
    enabled = false
    [plugin.preprocess_probability_bypass]
    enabled = false
    [plugin.preprocess_sub_agent]
    enabled = false
    [plugin.alive]
    self_pace_tool = true
    [chat.*-woken]
    wakeword.enabled = true
    [chat.*-judged]
    subagent.enabled = true
    subagent.task_name = cheap
    [chat.*-shy]
    alive.silent_chance = 1
    alive.split = true
    alive.typing_ms_per_char = 0
    [chat.*-plain]
    alive.enabled = false
    [chat.*-hasty]
    tools = !hold_*
    """
    model.respond = refuse_at_the_gate
    stage = Stage(start_host, model, config + tasks(model, "cheap"))
    assert stage.say("group-woken", "kitty hi")["persona"] == "cat"
    assert stage.say("group", "kitty hi")["persona"] == "default"
    assert "hold_for_followup" in stage.prompt
    stage.say("group-hasty", "hi")
    assert "hold_for_followup" not in stage.prompt + str(tool_names(model.requests[-1]))
    assert stage.say("group-judged", "hi")["decided_by"] == "subagent"
    assert [body["model"] for body in stage.verdict_requests] == ["cheap"]
    assert stage.say("group-shy", "hi")["decided_by"] == "alive"
    for stream, parts in (("group-shy", 2), ("group", 1), ("group-plain", 1)):
        before = len(stage.sent)
        model.script(say("That is one sentence. Here is another."))
        stage.say(stream, "tell me two things")
        assert len(stage.sent) - before == parts
    assert stage.state("group") and not stage.state("group-plain", "ada")


def test_a_chat_has_its_own_rate_of_stickers(start_host, model, tmp_path):
    for name in ("hi", "bye"):
        (tmp_path / f"{name}.png").write_bytes(picture())
    config = f"[plugin.stickers]\nfolder = {tmp_path}\n[chat.test:few]\nstickers.limit = 1\n"
    host = start_host(config, plugins=["stickers"])
    adapter = host.adapter(accepts=["image"])
    for stream in ("test:few", "test:usual"):
        both = call("send_sticker", meaning="hi") + call("send_sticker", meaning="bye")
        model.script(both + call("stop_conversation", minutes=0))
        host.post(stream, "hello")
        host.settle(stream)
    sent = [each["stream_id"] for each in adapter.delivered if each.get("attachments")]
    assert sent == ["test:few", "test:usual", "test:usual"]


@pytest.mark.parametrize("language", GREETERS)
def test_a_handler_reads_the_setting_of_its_own_chat(language, tmp_path):
    def notice(subscription, word=None):
        frame = {"event": "on_notice", "params": {}, "subscription": subscription}
        return frame | ({"config": {"word": word}} if word else {})

    command = sdk_stage.command_for(GREETERS[language], tmp_path)
    with contextlib.closing(sdk_stage.Stage(command, tmp_path)) as stage:
        stage.call("hello")
        stage.call("init", {"config": {"word": "Hi", "end": "!"}})
        replies = stage.exchange([notice(0, "Ahoy"), notice(0), notice(0, "Moin")])
        assert [each["set"]["reply"] for each in replies] == ["Ahoy!", "Hi!", "Moin!"]

        open_calls = []
        for word in ("Ahoy", None, "Moin"):
            open_calls.append((stage.send(notice(1, word)), stage.control.receive()[0], word))
        for call_id, request_id, word in open_calls:
            stage.control.send(request_id, {"ok": {}})
            reply_id, reply = stage.calls.receive()
            assert (reply_id, reply["set"]["reply"]) == (call_id, f"{word or 'Hi'}!")


def test_check_config_names_each_mistake(start_host, tmp_path):
    host = start_host()

    def check(lines):
        (tmp_path / "t.ini").write_text(f"[chat.irc:example.org:#Tea]\n{lines}\n")
        return json.loads(host.cli("check-config", tmp_path / "t.ini", "--json").stdout)

    found = check("bypas.enabled = no\nalive.splitt = no\nalive.silentChance = 1")
    assert found["valid"] and len(found["warnings"]) == 2
    assert re.search(r":3: .*the nearest is alive.split\n.*:2: .*the nearest is bypass$",
                     "\n".join(found["warnings"]))  # fmt: skip
    errors = check("bypass.base_bypass_probability = 2\nalive.self_pace_tool = true")["errors"]
    assert ":3: alive.self_pace_tool cannot be set for a chat" in errors[0]
    assert ":2: [chat.irc:example.org:#Tea] bypass.base_bypass_probability must be" in errors[1]


def test_the_manuals_example_is_valid(start_host, tmp_path):
    example = re.search(r"(?s)```ini\n(.*?)```", (ROOT / "docs/chats.md").read_text())[1]
    (tmp_path / "t.ini").write_text(example)
    checked = start_host().cli("check-config", tmp_path / "t.ini", "--plugin", "onebot", "--json")
    found = json.loads(checked.stdout)
    assert (found["errors"], found["warnings"]) == ([], [])


def test_the_zone_reaches_plugins_and_the_days_of_costs_and_follows_a_reload(start_host, model):
    def zone_of_plugin():
        environment = Path(f"/proc/{host.plugin('bypass')['pid']}/environ").read_bytes()
        return re.search(rb"(?:^|\0)TZ=([^\0]*)", environment)[1].decode()

    def talk():
        host.post("test:p", "hi")
        host.settle("test:p")

    # These two zones are 25 hours apart, so it is never the same day in both.
    east, west = "Pacific/Kiritimati", "Pacific/Pago_Pago"
    config = tasks(model, "actor")
    host = start_host(f"{config}[bot]\ntimezone = {east}", plugins=["bypass"], env={"TZ": west})
    seen = []
    host.attach({"name": "spy"}, lambda event, params: seen.append(params["bot"]["timezone"]))
    host.adapter()
    talk()
    assert (zone_of_plugin(), seen) == (east, [east])

    assert not host.reconfigure(f"{config}[bot]\ntimezone = Mars/Olympus")
    assert host.reconfigure(config)
    wait_until(lambda: host.plugin("bypass")["restarts"])
    talk()
    host.attach({"name": "spy"}, lambda event, params: seen.append(params["bot"]["timezone"]))
    assert (zone_of_plugin(), seen) == (west, [east, west])
    assert len(host.ask("costs")["days"]) == 2

    host.stop()
    host.config_file.write_text(f"[bot]\ntimezone = {east}")
    assert len(json.loads(host.cli("costs", "--days", 1, "--json").stdout)["days"]) < 2


def test_check_config_tells_of_sections_that_do_nothing(start_host):
    host = start_host("[host]\nplugins = bypass\n[chat.*]\nenabled = false\n")
    host.post("onebot:9:group:100", "hello", chat_type="group")
    host.settle("onebot:9:group:100")

    def check(more):
        file = host.folder / "other.ini"
        file.write_text(host.config_file.read_text() + more)
        done = host.cli("check-config", file)
        return done.stdout + done.stderr

    on = "[chat.onebot:*:group:100]\nenabled = true\n"
    said = check(on + "quiet_hours = ２３：００～07：00\n[chat.onebot:*]\ntools =\n")
    assert "0 warnings" in said and "matches" not in said
    assert "No conversation so far matches [chat.qq:100]." in check("[chat.qq:100]\nenabled = no")
    assert "is switched off by [chat.*]" in check("[chat.onebot:*:group:100]\npersona = default")
    assert "is read as one pattern" in check("[chat.irc:a, irc:b]\nenabled = true")
    assert "the nearest is bypass" in check(on + "preprocess_probability_bypass.enabled = false")
    assert 'write "#" in quotes' in check("[bot]\ncommand_prefix = #")
