"""The reminders plugin, with a mock model."""

import json
import time
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import pytest
from harness import wait_until
from mock_model import Gate, call, content_text, say

PRIVATE = "test:ada"
GROUP = "test:group"


class Stage:
    def __init__(self, start_host: Any, model: Any, bot: str = "", own: str = "") -> None:
        self.model = model
        config = f"[bot]\ntimezone = Asia/Shanghai\n{bot}\n[plugin.reminders]\n{own}\n"
        self.host = start_host(config, plugins=["reminders"])
        self.adapter = self.host.adapter()

    def post(self, stream: str, text: str, sender: str = "ada") -> None:
        kind = "group" if "group" in stream else "private"
        names = {"sender_id": sender, "sender_name": sender.title()}
        self.host.post(stream, text, kind, mentions_bot=True, **names)
        self.host.settle(stream)

    def use(self, tool: str, stream: str = PRIVATE, sender: str = "ada", **args: Any) -> str:
        """Gives what the model reads of the result."""
        self.model.script(call(tool, **args), say("Done."))
        self.post(stream, "please", sender)
        return content_text(self.model.requests[-1]["messages"][-1])

    def command(self, text: str, stream: str = PRIVATE, sender: str = "ada") -> str:
        self.post(stream, text, sender)
        return self.adapter.delivered[-1]["text"]

    def reminders(self) -> list[Any]:
        return [each for each in self.adapter.delivered if each["text"].startswith("Reminder")]


@pytest.fixture
def stage(start_host: Any, model: Any) -> Any:
    return lambda bot="", own="": Stage(start_host, model, bot, own)


def test_a_reminder_outlasts_thanks_and_a_restart_and_the_model_reads_it(stage: Any) -> None:
    bot = stage()
    result = bot.use("set_reminder", GROUP, text="*tea*\n{time} [CQ:at,qq=all]", when="60 minutes")
    bot.post(GROUP, "thanks")
    (job,) = bot.host.ask("jobs")
    local = datetime.fromtimestamp(job["due"], ZoneInfo("Asia/Shanghai"))
    assert f"1. {local:%Y-%m-%d %H:%M %A}: *tea*" in result

    bot.host.restart()
    bot.adapter = bot.host.adapter()
    kept = {key: job[key] for key in ("name", "key", "stream_id", "sender_id", "data")}
    bot.host.ask("schedule", **kept, at=time.time())  # The hour has passed.
    (reminder,) = wait_until(bot.reminders)
    assert reminder["text"] == "Reminder: *tea* {time} [CQ:at,qq=all]"
    assert (reminder["at"], reminder["markdown"]) == ("ada", False)
    bot.host.settle(GROUP)  # It is history only once the host has the adapter's answer.
    bot.post(GROUP, "what was that?")
    assert "Reminder: *tea*" in json.dumps(bot.model.requests[-1]["messages"])
    assert not bot.host.ask("jobs")
    replay = bot.host.cli("replay", GROUP, "--no-default-plugins", "--plugin=reminders", "--json")
    assert json.loads(replay.stdout)["differences"] == []


def test_each_person_has_their_own_in_each_chat(stage: Any) -> None:
    bot = stage(own="max_per_person = 2")
    bot.use("set_reminder", text="see the doctor", when="09:00")
    bot.use("set_reminder", GROUP, text="stand-up", when="0 9 * * mon-fri")
    assert "limit" in bot.use("set_reminder", GROUP, text="a third", when="5 minutes")
    assert "Set for Ada" in bot.use("set_reminder", "other:ada", text="elsewhere", when="5 minutes")

    listed = bot.use("list_reminders", GROUP)
    assert "stand-up" in listed and "doctor" not in listed
    assert bot.use("list_reminders", GROUP, "bob") == "Bob has no reminders here."
    assert bot.use("cancel_reminder", GROUP, "bob", number=1) == "Bob has no reminders here."
    assert "None has that number" in bot.use("cancel_reminder", GROUP, number=2)
    assert "Cancelled" in bot.use("cancel_reminder", GROUP, number="#1")
    assert {job["data"]["text"] for job in bot.host.ask("jobs")} == {"see the doctor", "elsewhere"}


def test_two_who_ask_in_one_turn_each_get_their_own(stage: Any) -> None:
    bot, gate = stage(), Gate()
    tea, bus = ({"text": text, "when": "5m"} for text in ("tea", "bus"))
    both = call("set_reminder", who="Ada@2", **tea) + call("set_reminder", who="bob", **bus)
    bot.model.script(gate.hold(say("Hello.")), call("set_reminder", **tea), both, say("Done."))
    bot.host.post(GROUP, "hi", "group", sender_id="cy", mentions_bot=True)
    bot.model.wait_requests(1)
    for name in ("Ada", "Bob"):
        bot.host.post(
            GROUP, "remind me", "group", sender_id=name, sender_name=name, mentions_bot=True
        )
    wait_until(lambda: bot.host.ask("messages", stream_id=GROUP)[-1]["state"] == "unread")
    gate.open()
    bot.host.settle(GROUP)
    assert "several people" in content_text(bot.model.requests[2]["messages"][-1])
    jobs = bot.host.ask("jobs")
    assert {job["sender_id"]: job["data"]["text"] for job in jobs} == {"Ada": "tea", "Bob": "bus"}


def test_what_cannot_be_set_says_why(stage: Any) -> None:
    bot = stage(own="max_chars = 5")
    assert "past. It is now 20" in bot.use("set_reminder", text="a", when="2020-01-01 09:00")
    assert "every 60 minutes" in bot.use("set_reminder", text="a", when="*/5 * * * *")
    assert "none of its months" in bot.use("set_reminder", text="a", when="0 9 30 2 *")
    assert "5 characters" in bot.use("set_reminder", text="too long", when="5 minutes")
    assert "text must say" in bot.use("set_reminder", text=" \n", when="5 minutes")
    assert not bot.host.ask("jobs")


def test_a_message_that_is_answered_again_sets_nothing_twice(stage: Any) -> None:
    bot = stage()
    first = bot.use("set_reminder", text="tea", when="10 minutes")
    bot.model.script(call("set_reminder", text="Tea", when="10 minutes"), say("Done."))
    bot.host.ask("trigger", stream_id=PRIVATE, message_id="m1")
    bot.host.settle(PRIVATE)
    assert content_text(bot.model.requests[-1]["messages"][-1]) == first
    assert len(bot.host.ask("jobs")) == 1
    assert "2. " in bot.use("set_reminder", text="tea", when="10 minutes")


def test_the_command_lists_and_cancels_with_no_model(stage: Any) -> None:
    bot = stage()
    bot.use("set_reminder", GROUP, text="stand-up", when="0 9 * * *")
    asked = len(bot.model.requests)
    assert bot.command("/reminders", GROUP, "bob") == "Bob has no reminders here."
    assert bot.command("/reminders cancel 1", GROUP, "bob") == "Bob has no reminders here."
    listed = bot.command("/reminders nonsense", GROUP)
    assert "09:00" in listed and "stand-up" in listed and "/reminders cancel NUMBER" in listed
    assert bot.command("/reminders Cancel #1", GROUP).startswith("Cancelled: 1. ")
    assert not bot.host.ask("jobs") and len(bot.model.requests) == asked


def test_it_speaks_chinese(stage: Any) -> None:
    bot = stage("language = zh")
    assert "已为 Ada 设好" in bot.use("set_reminder", text="喝水", when="5 minutes")
    assert "喝水" in bot.command("/提醒")
    assert bot.command("/提醒 取消１").startswith("已取消")
