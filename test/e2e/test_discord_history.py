"""What is written on Discord while the bot has no session, and is read from the history."""

from datetime import UTC, datetime, timedelta

from discord_stage import (
    AT_ME,
    DEN,
    PLANS,
    PRIVATE,
    discord,
    saved,
    start,
    stream,
    wait_saved,
)
from harness import wait_until
from mock_discord_objects import ADA, BOB, DM, GENERAL, GUILD, ME, MIA, RANDOM, THREAD, now
from mock_site import fail
from poller import Killing, heard, kill, stored

__all__ = ["discord", "start"]

ONLY_IN_PRIVATE = f"[chat.discord:*:{GUILD}:*]\nenabled = false"


def texts(host, stream_id, count):
    return [message["text"] for message in heard(host, stream_id, count)]


def begin(host, discord, *channels):
    for channel in channels:
        discord.write("first", channel)
    wait_until(lambda: host.ask("conversations")["total"] == len(channels))


def wait_caught_up(host):
    wait_until(lambda: not any(each.get("gaps") for each in saved(host)["bookmarks"].values()))


def test_after_a_long_outage_each_conversation_is_caught_up_in_order(start, discord):
    host = start(ONLY_IN_PRIVATE)
    begin(host, discord, DM, GENERAL, RANDOM, THREAD)
    wait_until(lambda: [reply["state"] for reply in host.ask("replies")] == ["sent"])
    discord.write("a secret", GENERAL, by=BOB)
    heard(host, DEN, 2)
    host.ask("erase", platform="discord", sender_id=BOB["id"])
    host.stop()

    discord.gateway.end_sessions()
    discord.write("a reply whose echo was missed", by=ME, nonce="ndfc1")
    discord.write("are you there?")
    discord.write("missed", THREAD)
    for number in range(130):
        discord.write(f"m{number}", RANDOM)

    # The session is back before this history is, which then holds the new message too.
    def write_first(serve):
        discord.write("new", THREAD, by=MIA)
        return serve()

    discord.once("list_messages", write_first, fail(502))
    host.restart()
    assert discord.wait_sent(2)[1]["content"] == "echo: are you there?"
    assert texts(host, PLANS, 3) == ["first", "missed", "new"]
    assert texts(host, stream(RANDOM), 101) == ["first"] + [f"m{n}" for n in range(30, 130)]
    wait_until(lambda: "only the last 100 messages" in host.log)
    wait_caught_up(host)
    assert "secret" not in str(stored(host, DEN))
    assert "echo was missed" not in str(stored(host, PRIVATE))
    assert not discord.requests["get_channel"] and not discord.requests["create_dm"]


def test_a_kill_during_the_catch_up_loses_nothing_and_brings_nothing_erased_back(start, discord):
    host = start(ONLY_IN_PRIVATE)
    discord.write("a secret")
    discord.write("first", GENERAL, by=BOB)
    wait_until(lambda: [reply["state"] for reply in host.ask("replies")] == ["sent"])
    heard(host, DEN, 1)
    host.ask("erase", platform="discord", sender_id=ADA["id"])

    # As after a crash, the bookmarks lag: both messages will be read again.
    wait_saved(host, discord)
    discord.gateway.live.go_silent()
    state = saved(host)
    for bookmark in state["bookmarks"].values():
        bookmark["after"] = "1"
    host.ask("save", key=f"discord.session.{ME['id']}", value=state)
    discord.gateway.end_sessions()
    discord.write("missed", GENERAL, by=BOB)

    killing = Killing("before")
    discord.always["list_messages"] = killing
    kill(host, "discord")
    wait_until(lambda: saved(host)["position"]["session"] != state["position"]["session"])
    discord.write("new", GENERAL, by=BOB)
    killing.kill(host, "discord")
    del discord.always["list_messages"]

    assert texts(host, DEN, 3) == ["first", "missed", "new"]
    wait_caught_up(host)
    assert "secret" not in str(stored(host, PRIVATE))
    assert (len(discord.gateway.identifies), len(discord.sent)) == (2, 1)


def test_an_old_backlog_is_history_though_the_host_was_up_all_along(start, discord, model):
    """A new session takes over 5 s, which is what the host allows for the clocks' difference."""
    long_ago = now()
    host = start("[reply]\ncatch_up_minutes = 0")
    begin(host, discord, GENERAL, RANDOM)
    discord.wait_sent(2)
    discord.unreadable.add(RANDOM)
    with discord.changed:
        discord.gateway.live.close(4009)
        for number in range(3):
            discord.write(f"{AT_ME} {number}?", GENERAL, timestamp=long_ago)
        soon = datetime.now(UTC) + timedelta(hours=1)
        discord.write(f"{AT_ME} now?", GENERAL, timestamp=soon.isoformat())

    assert discord.wait_sent(3)[2]["content"].endswith("now?")
    host.settle(DEN)
    assert [trace["outcome"] for trace in host.ask("traces", stream_id=DEN)].count("history") == 3
    assert len(discord.sent) == 3

    discord.write("goes on", RANDOM)
    assert texts(host, stream(RANDOM), 2) == ["first", "goes on"]
    wait_until(lambda: f"{RANDOM} while the bot was away is not read: HTTP 403" in host.log)
