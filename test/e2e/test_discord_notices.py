"""Discord's notices, and plugins' own calls of its API."""

from datetime import UTC, datetime, timedelta

import pytest
from discord_stage import AT_ME, DEN, PRIVATE, discord, start, stream
from harness import Refused, wait_until
from mock_discord_objects import BOB, DM, GENERAL, GUILD, ME, MIA, RANDOM, user
from mock_site import act_and_drop
from poller import heard, kill, wait_health

__all__ = ["discord", "start"]

CLEO = user("1200000000000000005", "cleo")


def test_reactions_and_members_who_come_and_go(start, discord):
    discord.guilds[GUILD]["system_channel_id"] = GENERAL
    host = start("server_members = true")
    notices = []

    def handle(event, params):
        if event.endswith("on_notice"):
            data = {key: value for key, value in params["data"].items() if key != "event"}
            notices.append((params["stream_id"], params["kind"], params["sender_id"], data))

    host.attach({"name": "ear", "subscribe": [{"event": "on_notice"}]}, handle)
    message = discord.compose("hello", GENERAL, by=ME)
    discord.react(message, "🔥", by=ME)
    discord.react(message, "fox:1600000000000000001", by=BOB)
    discord.join(CLEO)
    discord.write("", GENERAL, by=CLEO, type=7)
    wait_until(lambda: len(notices) == 2)
    kill(host, "discord")
    discord.leave(CLEO)
    wait_until(lambda: len(notices) >= 3)
    assert notices == [
        (
            DEN,
            "reaction",
            BOB["id"],
            {"name": "Bobby", "message_id": message["id"], "emoji": ":fox:"},
        ),
        (DEN, "joined", CLEO["id"], {"name": "cleo"}),
        (DEN, "left", CLEO["id"], {"name": "cleo"}),
    ]


def test_a_bot_in_a_timeout_calls_no_model_anywhere_in_that_server(start, discord, model):
    host = start()
    until = datetime.now(UTC) + timedelta(hours=1)
    discord.change_member(ME, communication_disabled_until=until.isoformat())
    for channel in GENERAL, RANDOM:
        discord.write(f"{AT_ME} hello?", channel)
        heard(host, stream(channel), 1)
        host.settle(stream(channel))
    assert model.requests == []

    kill(host, "discord")
    discord.change_member(ME, communication_disabled_until=None)
    discord.write(f"{AT_ME} and now?", RANDOM)
    assert discord.wait_sent(1)[0]["channel_id"] == RANDOM
    wait_until(lambda: not host.ask("controls", stream_id=DEN)["muted_until"])


def test_a_plugins_own_calls(start, discord):
    host = start()
    wait_health(host, "discord", "ok")

    def call(action, stream_id=DEN, **params):
        return host.ask("platform_call", stream_id=stream_id, action=action, params=params)

    members = "/guilds/{guild_id}/members"
    assert call(f"PATCH {members}/{BOB['id']}", nick="Rob")["nick"] == "Rob"
    with pytest.raises(Refused, match="HTTP 403 .*Missing Permissions"):
        call(f"PATCH {members}/{MIA['id']}", nick="Rob")

    messages = "/channels/{channel_id}/messages"
    made = call(f"POST {messages}", PRIVATE, content="@everyone")
    assert (made["channel_id"], discord.sent[0]["pinged"]) == (DM, set())
    assert call(f"put {messages}/{made['id']}/reactions/🔥/@me", PRIVATE) is None
    assert discord.reactions == [(made["id"], "🔥")]
    assert [each["id"] for each in call(f"GET {messages}", PRIVATE, limit=1)] == [made["id"]]

    discord.once("create_message", act_and_drop)
    with pytest.raises(Refused, match="no answer from"):
        call(f"POST {messages}", content="once")
    assert discord.texts == ["@everyone", "once"]
    with pytest.raises(Refused, match="a method and a path"):
        call("ban")
