"""Tests of ndfc.testing, run by test/e2e/test_sdk_testing.py. fake-host-test.js has the same."""

import contextlib
import json
import os
from pathlib import Path

import pytest
from ndfc import HostError, Plugin, Refusal, events
from ndfc.testing import FakeHost, PluginError
from ndfc.testing.shapes import SHAPES

REFUSALS = json.loads(Path(os.environ["REFUSALS"]).read_text())


@pytest.fixture
def plugin():
    return Plugin("mine", state_version=2)


@pytest.mark.parametrize("event", SHAPES["events"])
def test_every_event_needs_no_fields(plugin, event):
    plugin.on(event)(lambda call: call.note(f"{call.platform} {call.sender_name}"))
    assert FakeHost(plugin).event(event).note == "test Ada"


def test_handlers_run_by_weight_and_filter_until_one_stops(plugin):
    def adding(word):
        def add(call):
            call.text += f" {word}:{call.sender_id}"
            if word == "stop":
                call.stop()

        return add

    plugin.on("review_reply", weight=-1)(adding("late"))
    plugin.on("review_reply", weight=1, when={"chat_type": "private"})(adding("stop"))
    plugin.on("review_reply", weight=9, fields=["text"])(adding("first"))
    host = FakeHost(plugin)
    assert host.event(events.ReviewReply, text="a").text == "a first:None late:ada"
    stopped = host.event("review_reply", chat_type="private")
    assert (stopped.text, stopped.decision) == (" first:None stop:ada", "stop")


def test_state_is_kept_for_each_chat_and_sender(plugin):
    @plugin.on("on_message_received")
    def count(call):
        call.state = [*(call.state or ()), call.message["sender_name"]]
        call.sender_state = (call.sender_state or 0) + 1

    host = FakeHost(plugin)
    host.event("on_message_received", message={"text": "hi"})
    outcome = host.event("on_message_received", message={"sender_id": "bo"})
    assert (outcome.state, outcome.sender_state) == (["Ada", "Bo"], 1)
    assert host.event("on_message_received").sender_state == 2
    assert host.event("on_message_received", stream_id="test:2").state == ["Ada"]


def test_each_start_has_its_own_settings_and_handlers(plugin):
    level = plugin.option("level", 1, max=9, by_chat=True)

    @plugin.on_start
    def start():
        @plugin.on("review_reply")
        def sign(call):
            call.text += f"{level.value}{plugin.secret('key')}"

    assert FakeHost(plugin, {"level": 5}, secrets={"key": "k"}).event("review_reply").text == "5k"
    host = FakeHost(plugin)
    assert host.event("review_reply", config={"level": 7}).text == "7"
    assert host.event("review_reply").text == "1"
    for config, cause in [
        ({"levl": 1}, "mean level"),
        ({"level": "1"}, "int"),
        ({"level": 10}, "9"),
    ]:
        with pytest.raises(PluginError, match=cause):
            FakeHost(plugin, config)


def test_a_command_sets_a_job_whose_timer_sends_once(plugin):
    @plugin.command(role="admin", aliases=["l"])
    async def later(call):
        await plugin.schedule("tea", stream_id=call.stream_id, at=call.now + 60, data=call.args)
        return call.message["text"]

    @plugin.on_timer
    def due(call):
        for _ in range(2):
            plugin.host_sync.send(stream_id="test:9", text="psst", once="tea")
        return f"{call.data} in a {call.chat_type}"

    host = FakeHost(plugin)
    assert host.command("L", "green").reply == "/L green"
    assert [job["data"] for job in plugin.host_sync.jobs(key="tea", after="")] == ["green"]
    assert plugin.host_sync.jobs(after="tea") == []
    assert host.timer("tea").reply == "green in a group"
    assert (len(host.requests("send")), len(host.sent), host.jobs) == (2, 1, {})
    with pytest.raises(PluginError, match="needs the role admin"):
        host.command("later", role="anyone")


def test_a_reply_needs_a_job_with_a_conversation(plugin):
    @plugin.cron("0 9 * * *")
    def greet():
        return "Good morning!"

    with pytest.raises(PluginError, match="give the job greet a stream_id"):
        FakeHost(plugin).timer("greet")


def test_answers_are_scripted(plugin):
    @plugin.tool
    async def think(about: str):
        try:
            return (await plugin.host.complete(prompt=about))["text"]
        except HostError as error:
            return error.code

    host = FakeHost(plugin)
    with pytest.raises(PluginError, match=r'set answers\["complete"\]'):
        host.tool("think", {"about": "tea"})
    for answer, result in [
        ({"text": "hm"}, "hm"),
        (lambda params: {"text": params["prompt"]}, "tea"),
        (HostError("busy", code="again"), "again"),
    ]:
        host.answers["complete"] = answer
        assert host.tool("think", {"about": "tea"}).result == result


def test_save_compares_and_sets_and_the_stop_functions_run(plugin):
    @plugin.on_stop
    async def stop():
        stamp = (await plugin.host.load(key="k", stamped=True))["stamp"]
        for value in (2, 3):
            await plugin.host.save(key="k", value=value, if_stamp=stamp)

    with FakeHost(plugin) as host:
        host.saved["k"] = 1
    assert host.saved == {"k": 2}


def test_listings_are_read_to_their_end(plugin):
    @plugin.tool
    async def sizes():
        states = [row async for row in plugin.each_state(sender_id="")]
        groups = [row async for row in plugin.each_conversation("group")]
        return [len(states), len(groups), len([row async for row in plugin.each_message("a:1")])]

    def conversations(params):
        """After the first page, a message moves the last conversation to the front."""
        page = {"total": len(rows), "items": rows[params["offset"] :][: params["limit"]]}
        rows.sort(key=lambda row: row["stream_id"] != "a:1200")
        return page

    rows = [{"stream_id": f"a:{number}", "chat_type": "group"} for number in range(1201)]
    host = FakeHost(plugin, answers={"conversations": conversations, "messages": [{"seq": 4}]})
    host.states = {(row["stream_id"], whose): 1 for row in rows for whose in ("", "ada")}
    assert host.tool("sizes").result == [1201, 1201, 1]


def refuse(plugin, call):
    raise Refusal("not today")


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda _, call: setattr(call, "txet", "a"), "txet"),
        (lambda _, call: call.change("txet", "a"), "no field txet; did you mean text"),
        (lambda _, call: call.change("persona", "a"), "persona is read-only"),
        (lambda _, call: call.change("text", 1), "text must be text"),
        (lambda _, call: call.change("verdict", "post"), "must be one of send"),
        (lambda _, call: call.change("parts", [{}]), r"parts\[0\].text is missing"),
        (lambda _, call: call.change("text", {1}), "cannot be sent"),
        (lambda _, call: setattr(call, "state", 1), "give a state_version"),
        (lambda own, _: own.host.ask("send", stream_id="a:1", txt="a"), "send has no field txt"),
        (lambda own, _: own.host.ask("sned"), "no method sned"),
        (refuse, "not today"),
    ],
)
def test_a_mistake_of_the_plugins_fails_the_test(mistake, cause):
    plugin = Plugin("wrong")

    @plugin.on("review_reply")
    def review(call):
        mistake(plugin, call)

    with pytest.raises(PluginError, match=cause):
        FakeHost(plugin).event("review_reply")


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda host: host.event("on_notise"), "no event on_notise"),
        (lambda host: host.event("on_notice"), "does not handle on_notice"),
        (lambda host: host.event("on_notice", knd="left"), "no field knd"),
        (lambda host: host.command("a"), "no command a"),
        (lambda host: host.tool("a"), "no tool a"),
        (lambda host: host.timer("a"), "no job a"),
    ],
)
def test_so_does_one_of_its_own(plugin, mistake, cause):
    with pytest.raises(PluginError, match=cause):
        mistake(FakeHost(plugin))


def test_a_misspelt_subscription_fails_the_start(plugin):
    plugin.on("on_notice", when={"knd": "left"})(print)
    with pytest.raises(PluginError, match="on_notice has no field knd"):
        FakeHost(plugin)


def test_a_job_goes_only_to_the_first_handler_that_fits(plugin):
    plugin.on("on_timer", when={"key": "tea"})(lambda call: call.note("tea"))
    plugin.on("on_timer", when={"data": 1}, weight=9)(lambda call: call.note("one"))
    host = FakeHost(plugin)
    assert host.event("on_timer", key="tea", data=1).note == "tea"
    assert host.event("on_timer", key="egg", data=1).note == "one"
    with pytest.raises(PluginError, match="no handler of on_timer for the job egg"):
        host.event("on_timer", key="egg")


def refusal(cause):
    return pytest.raises(PluginError, match=cause) if cause else contextlib.nullcontext()


@pytest.mark.parametrize(("job", "cause"), REFUSALS["jobs"])
def test_a_job_is_refused_as_by_the_host(plugin, job, cause):
    plugin.on_start(lambda: plugin.schedule(**{"key": "k"} | job))
    with refusal(cause):
        FakeHost(plugin)


@pytest.mark.parametrize(("document", "cause"), REFUSALS["documents"])
def test_so_is_a_document(plugin, document, cause):
    plugin.on_start(lambda: plugin.host.save_document(**document))
    with refusal(cause):
        FakeHost(plugin, answers={"save_document": {"name": "1"}})


@pytest.mark.parametrize(("alias", "cause"), REFUSALS["aliases"])
def test_so_is_the_name_of_a_command(plugin, alias, cause):
    plugin.command("roll", aliases=[alias])(lambda: "4")
    plugin.command("top")(lambda: "Ada")
    with refusal(cause):
        assert FakeHost(plugin).command(alias).reply == "4"


def test_so_is_a_second_handler_for_every_job(plugin):
    plugin.on_timer(lambda: "one")
    plugin.on_timer(lambda: "two")
    with refusal("would never run"):
        FakeHost(plugin)


def test_a_declaration_that_would_be_lost_raises(plugin):
    def greet():
        return "Hello."

    plugin.command(greet)
    plugin.cron("0 9 * * *", "test:1")(greet)
    plugin.cron("0 9 * * *", "test:2", key="again")(greet)
    for mistake, cause in [
        (lambda: plugin.command(greet), "two commands are named greet"),
        (lambda: plugin.cron("0 18 * * *")(greet), "two cron jobs have the key greet"),
        (lambda: plugin.cron(greet), "cron needs its times"),
        (lambda: plugin.schedule("early", at=1), "from a start function"),
    ]:
        with pytest.raises(Exception, match=cause):
            mistake()
    assert FakeHost(plugin).timer("again").stream_id == "test:2"
