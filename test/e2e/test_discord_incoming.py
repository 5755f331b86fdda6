"""What the host is given of Discord's messages."""

from discord_stage import AT_ME, DEN, PLANS, PRIVATE, discord, start, wait_saved
from harness import wait_until
from mock_discord import PNG
from mock_discord_objects import (
    ADA,
    BOB,
    BOT_ROLE,
    FANS_ROLE,
    GENERAL,
    GUILD,
    MANAGE_GUILD,
    ME,
    MIA,
    OLGA,
    RANDOM,
    THREAD,
    role,
    user,
)
from mock_site import fail
from poller import heard, kill, stored

__all__ = ["discord", "start"]

QUIET = "[bot]\nname = Foxy\n[chat.*]\nenabled = false"


def states(host, stream_id):
    rows = host.ask("messages", stream_id=stream_id)
    return [(row["state"], row["message"]["text"]) for row in rows]


def test_people_mentions_and_quotes(start, discord):
    host = start(QUIET)
    first = discord.write(f"<@&{BOT_ROLE}> is <@{BOB['id']}> in <#{RANDOM}>?", GENERAL, by=OLGA)
    discord.write(f"<@&{FANS_ROLE}> @everyone", GENERAL, by=MIA, reply_to=first)
    discord.write("before", GENERAL, by=BOB)
    promoted = role(FANS_ROLE, "fans", MANAGE_GUILD)
    discord.gateway.dispatch("GUILD_ROLE_UPDATE", {"guild_id": GUILD, "role": promoted})
    discord.write("after", GENERAL, by=BOB, reply_to=discord.compose("mine", GENERAL, by=ME))

    messages = heard(host, DEN, 4)
    assert [
        (m["sender_name"], m["sender_role"], m["mentions_bot"], m["text"]) for m in messages
    ] == [
        ("Olga", "owner", True, "@Foxy is @Bobby in #random?"),
        ("Mia", "admin", False, "@fans @everyone"),
        ("Bobby", "member", False, "before"),
        ("Bobby", "admin", False, "after"),
    ]
    assert messages[0]["mentions"] == [{"id": BOB["id"], "name": "Bobby"}]
    assert (messages[1]["reply_to"], messages[1]["quoted"]["sender_name"]) == (first["id"], "Olga")
    assert (messages[3]["reply_to_bot"], messages[3]["quoted"]["text"]) == (True, "mine")
    assert not discord.requests["get_guild"]


def test_pictures_voice_and_files(start, discord):
    host = start("media_max_kb = 1")
    picture = discord.attachment(PNG + b"fox")
    voice = discord.attachment(b"OggS voice", "voice-message.ogg", duration_secs=1, waveform="AA==")
    large = discord.attachment(PNG + bytes(2000))
    notes = discord.attachment(b"first line", "notes.txt")
    shown = discord.write("look", attachments=[picture, large, notes])
    discord.write(attachments=[voice], flags=1 << 13)
    discord.write("that one", reply_to=discord.compose(attachments=[picture]))

    look, spoken, quoting = heard(host, PRIVATE, 3)
    assert (look["id"], look["text"]) == (shown["id"], "look [image]")
    assert look["attachments"][0]["text"] == "first line"
    for file in look["images"][0], quoting["quoted"]["images"][0]:
        assert host.ask("image", ref=file["ref"])["data"] == PNG + b"fox"
    [sound] = spoken["attachments"]
    assert (sound["kind"], host.ask("image", ref=sound["ref"])["data"]) == ("audio", b"OggS voice")
    assert len(discord.requests["attachment"]) == 4


def test_after_a_restart_it_looks_up_what_the_session_had_told(start, discord):
    host = start(QUIET)
    typo, regret = discord.write("helo"), discord.write("oops")
    wait_saved(host, discord)
    kill(host, "discord")
    discord.delete(regret)
    discord.edit(typo, "hello")
    discord.write(f"<@&{BOT_ROLE}> see <#{RANDOM}>", GENERAL, by=MIA)
    discord.write("again", GENERAL, by=OLGA)

    assert [(each["sender_role"], each["text"]) for each in heard(host, DEN, 2)] == [
        ("admin", "@Foxy see #random"),
        ("owner", "again"),
    ]
    wait_until(lambda: states(host, PRIVATE) == [("aside", "hello"), ("recalled", "oops")])
    assert len(discord.requests["get_guild"]) == 1

    wait_saved(host, discord)
    discord.always["get_guild"] = fail(500)
    kill(host, "discord")
    discord.write("unranked", GENERAL, by=MIA)
    assert "sender_role" not in heard(host, DEN, 3)[2]


def test_bots_webhooks_and_the_start_of_a_thread_are_history(start, discord):
    host = start(f"[chat.discord:*:{RANDOM}]\ndiscord.answer_bots = true")
    robot, hook = user("1500000000000000001", "Robot", bot=True), user("1500000000000000002", "CI")
    discord.write(f"{AT_ME} beep", GENERAL, by=robot)
    discord.write(f"{AT_ME} built", GENERAL, by=hook, webhook_id=hook["id"])
    origin = discord.compose(f"{AT_ME} a topic", GENERAL, by=ADA)
    discord.write("", THREAD, type=21, referenced_message=origin)
    discord.write("by another program", GENERAL, by=ME)
    wait_until(lambda: len(stored(host, DEN)) == 3 and stored(host, PLANS))
    for stream_id in DEN, PLANS:
        host.settle(stream_id)
        assert {state for state, _ in states(host, stream_id)} == {"history"}
    assert "answer_bots is off" in host.ask("traces", stream_id=DEN)[-1]["reason"]

    discord.write(f"{AT_ME} boop", RANDOM, by=robot)
    assert [sent["channel_id"] for sent in discord.wait_sent(1)] == [RANDOM]
