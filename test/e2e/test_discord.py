"""Conversations and commands on Discord."""

import pytest
from discord_stage import AT_ME, DEN, PLANS, PRIVATE, discord, start, stream
from harness import wait_until
from mock_discord import ROUTES, TOKEN
from mock_discord_objects import ADA, BOB, DM, GENERAL, GUILD, MIA, THREAD, snowflake
from mock_model import Gate, say
from mock_site import fail
from poller import heard, stored, wait_health

__all__ = ["discord", "start"]


def test_a_conversation_in_private_in_a_server_and_in_a_thread(start, discord, model):
    host = start(url=f"{discord.url}/api/")
    assert wait_health(host, "discord", "ok") == "connected as Fox"
    discord.write("hello")
    assert discord.wait_sent(1)[0]["content"] == "echo: hello"

    question = discord.compose(f"{AT_ME} who am I?", GENERAL, by=BOB)
    model.script(say("**Bobby**", reply_to=question["id"], at=BOB["id"]))
    discord.announce(question)
    answer = discord.wait_sent(2)[1]
    assert answer["content"] == f"<@{BOB['id']}> **Bobby**"
    assert (answer["referenced_message"]["id"], answer["pinged"]) == (question["id"], {BOB["id"]})

    discord.write(f"{AT_ME} and here?", THREAD)
    assert [sent["channel_id"] for sent in discord.wait_sent(3)] == [DM, GENERAL, THREAD]

    # Discord echoes each reply before it passes on the next message, and none is stored twice.
    discord.write("bye")
    discord.wait_sent(4)
    wait_until(lambda: [reply["state"] for reply in host.ask("replies")] == ["sent"] * 4)
    assert [len(stored(host, each)) for each in (PRIVATE, DEN, PLANS)] == [4, 2, 2]


def test_it_types_while_the_model_thinks(start, discord, model):
    gate = Gate()
    model.script(gate.hold())
    start()
    discord.write("hello")
    assert discord.wait(lambda: discord.typing)[0] == DM
    gate.open()
    discord.wait_sent(1)


def test_an_owner_who_has_never_written_gets_alerts(start, discord):
    host = start(f"[bot]\nowners = discord:{BOB['id']}")
    wait_health(host, "discord", "ok")
    host.ask("trouble", name="alerts", kind="mark", subject="pantry", state="spent", detail="bare")
    [alert] = discord.wait_sent(1)
    assert (alert["channel_id"], "pantry" in alert["content"]) == (discord.dm_with(BOB), True)

    discord.write("thanks", alert["channel_id"], by=BOB)
    assert heard(host, stream(BOB["id"], "dm"), 1)[0]["text"] == "thanks"
    assert host.ask("conversations")["total"] == 1


def answer_to(discord, interaction):
    return discord.wait(lambda: interaction.sent)[0]["content"]


def test_slash_commands_and_typed_ones(start, discord, model):
    host = start('[bot]\ncommand_prefix = "!"', plugins=["commands"])
    asked = discord.use_command("help")
    assert "!mute" in answer_to(discord, asked)
    assert not asked.is_thinking
    names = {command["name"] for command in host.ask("commands")}
    discord.wait(lambda: discord.commands.keys() == names)

    answer_to(discord, discord.use_command("mute", GENERAL, by=ADA, text="5"))
    assert not host.ask("controls", stream_id=DEN)["mute"]
    answer_to(discord, discord.use_command("mute", GENERAL, by=MIA, text="5"))
    assert host.ask("controls", stream_id=DEN)["mute"]["until"]

    discord.write(f"{AT_ME} !unmute", GENERAL, by=MIA)
    assert discord.wait_sent(4)[3]["type"] != 20
    assert not host.ask("controls", stream_id=DEN)["mute"]
    assert model.requests == []


def test_a_slash_command_is_answered_in_the_channel_if_it_cannot_be_in_its_place(start, discord):
    start(plugins=["commands"])
    discord.once("create_interaction_response", fail(404, {"code": 10062, "message": "Unknown"}))
    late = discord.use_command("help")
    discord.wait_sent(1)

    discord.once("update_original_webhook_message", fail(400, {"code": 0, "message": "No"}))
    refused = discord.use_command("help")
    assert [sent["type"] for sent in discord.wait_sent(2)] == [0, 0]
    discord.wait(lambda: refused.original is None)
    assert (late.sent, refused.sent) == ([], [])


def test_commands_are_registered_once_and_taken_back_and_others_are_left_alone(start, discord):
    discord.add_command(name="mute", description="Silences a member")
    discord.add_command(name="play", description="Plays a song")
    discord.add_command(name="Report", description="", type=3)
    theirs = dict(discord.commands)
    discord.limits.refuse("create_application_command", 0.3)
    host = start(plugins=["commands"])
    ours = {command["name"] for command in host.ask("commands")} - {"mute"}
    discord.wait(lambda: discord.commands.keys() == ours | theirs.keys())
    wait_until(lambda: "/mute must be typed as text" in host.log)

    host.restart()
    unanswered = [discord.use_command(name) for name in theirs]
    answer_to(discord, discord.use_command("help"))
    assert [each.callback for each in unanswered] == [None] * 3

    config = host.config_file.read_text()
    assert host.reconfigure(config.replace("token_env", "slash_commands = false\ntoken_env", 1))
    discord.wait(lambda: discord.commands == theirs)
    assert len(discord.requests["create_application_command"]) == len(ours) + 1
    assert len(discord.sent) == 1


@pytest.mark.parametrize("status", [404, 405, 501])
def test_a_server_with_only_what_a_conversation_needs(start, discord, status):
    for route in ROUTES.keys() - {"get_my_user", "get_bot_gateway", "create_message"}:
        discord.always[route] = fail(status, {})
    discord.whole_guild = lambda id: {"id": id}
    start(plugins=["commands"], token=f"Bot {TOKEN}", url=f"{discord.base_url}/")
    bare = {"author": {"id": ADA["id"]}, "content": f"{AT_ME} hello"}
    for place in {"channel_id": DM}, {"channel_id": GENERAL, "guild_id": GUILD}:
        discord.gateway.dispatch("MESSAGE_CREATE", bare | place | {"id": snowflake()})
    assert {sent["channel_id"] for sent in discord.wait_sent(2)} == {DM, GENERAL}
