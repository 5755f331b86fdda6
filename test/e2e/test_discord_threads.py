"""A thread's stream id holds its channel's, and it never gets another."""

import mock_discord_objects as objects
from discord_stage import AT_ME, DEN, PLANS, discord, start, stream, wait_saved
from harness import wait_until
from mock_discord_objects import GENERAL, GUILD, RANDOM, THREAD
from mock_site import fail
from poller import heard, kill

__all__ = ["discord", "start"]

FORUM = "1400000000000000005"


def streams(host):
    return {row["stream_id"] for row in host.ask("conversations")["items"]}


def test_a_channels_section_covers_its_threads_and_a_forums_its_posts(start, discord):
    category = "1400000000000000006"
    discord.channels[GENERAL]["parent_id"] = category
    discord.channels[FORUM] = objects.text_channel(FORUM, "help", GUILD, type=15)
    sections = "".join(f"[chat.discord:*:{each}*]\nenabled = true\n" for each in (GENERAL, FORUM))
    host = start(f"[chat.*]\nenabled = false\n{sections}")
    post, aside = discord.start_thread("stuck", FORUM), discord.start_thread("aside", RANDOM)
    for channel in aside, GENERAL, THREAD, post:
        discord.write(f"{AT_ME} hello", channel)

    assert {sent["channel_id"] for sent in discord.wait_sent(3)} == {GENERAL, THREAD, post}
    wanted = {DEN, PLANS, stream(f"{FORUM}:{post}"), stream(f"{RANDOM}:{aside}")}
    wait_until(lambda: streams(host) == wanted)
    assert not discord.requests["get_channel"]


def test_a_thread_waits_alone_for_its_lookup_even_through_a_kill(start, discord):
    host = start("[chat.*]\nenabled = false")
    gone = discord.start_thread("gone")
    wait_saved(host, discord)
    kill(host, "discord")

    discord.always["get_channel"] = fail(500)
    typo = discord.write("helo", THREAD)
    discord.edit(typo, "hello")
    discord.write("overtakes", GENERAL)
    heard(host, DEN, 1)
    discord.wait_more("get_channel", 2)
    assert streams(host) == {DEN}

    host.ask("reload", name="discord")
    discord.wait_more("get_channel", 1)
    kill(host, "discord")
    discord.write("again", THREAD)
    with discord.changed:
        discord.write("in a thread that is then deleted", gone)
        del discord.channels[gone], discord.always["get_channel"]
    wait_until(lambda: [each["text"] for each in heard(host, PLANS, 2)] == ["hello", "again"])
    wait_until(lambda: f"left out what happened in the channel {gone}" in host.log)
    assert streams(host) == {DEN, PLANS}
