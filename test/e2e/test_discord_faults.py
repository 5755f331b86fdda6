"""What the Discord adapter sends when Discord limits it, fails, or sees it killed."""

import os
import random
import time

import pytest
from discord_stage import AT_ME, DEN, PRIVATE, discord, start, stream
from harness import wait_until
from mock_discord import PNG, TOKEN
from mock_discord_objects import ADA, BOB, FANS_ROLE, GENERAL, RANDOM, user
from mock_model import Gate, say
from mock_site import act_and_drop, behave, drop, fail
from poller import Killing, heard, kill, wait_health, wait_reply

__all__ = ["discord", "start"]

ENDED = {"sent", "unknown", "failed"}


def wait_ended(host, count):
    """Every reply, the oldest first, once there are `count` and none is on its way."""

    def ended():
        replies = host.ask("replies", limit=500)
        return len(replies) >= count and {each["state"] for each in replies} <= ENDED and replies

    return wait_until(ended)[::-1]


def send(host, text, stream_id=DEN):
    host.ask("send", stream_id=stream_id, text=text, verbatim=True)


def test_rate_limits_are_obeyed_and_lose_nothing(start, discord):
    """The mock itself fails the test if a request is repeated before its retry_after."""
    limits = discord.limits
    host = start()
    for count, scope in enumerate(["user", "shared"], 1):
        limits.refuse("create_message", 0.65, scope)
        send(host, scope)
        wait_ended(host, count)

    # A global limit also holds back the other channels.
    limits.refuse("create_message", 0.85, "global")
    send(host, "global")
    wait_until(lambda: len(discord.sent) == 3 or host.ask("replies")[0]["error"])
    send(host, "elsewhere", stream(RANDOM))
    wait_ended(host, 4)

    # The headers say when a bucket is empty, so there is no need to run into a 429.
    limits.sizes["create_message"] = (2, 0.55)
    thread = stream(f"{GENERAL}:{discord.start_thread('busy')}")
    for number in range(5):
        send(host, f"r{number}", thread)

    assert {reply["state"] for reply in wait_ended(host, 9)} == {"sent"}
    assert sorted(discord.texts[:4]) == ["elsewhere", "global", "shared", "user"]
    assert discord.texts[4:] == [f"r{number}" for number in range(5)]
    assert [scope for _, scope in limits.refused] == ["user", "shared", "global"]


def test_a_long_reply_is_cut_at_2000_characters_and_a_limited_piece_waits(start, discord, model):
    host = start()
    send(host, "x" * 2000)
    send(host, "y" * 2001)
    wait_ended(host, 2)
    assert discord.texts == ["x" * 2000, "y" * 2000, "y"]

    def limit_the_next(serve):
        response = serve()
        discord.limits.refuse("create_message", 0.35)
        return response

    # The mention that is put in front counts too.
    long = "字😀a" * 1500
    discord.once("create_message", limit_the_next)
    with discord.changed:
        question = discord.compose(f"{AT_ME} tell me everything", GENERAL)
        model.script(say(long, reply_to=question["id"], at=ADA["id"]))
        discord.announce(question)
    assert wait_ended(host, 3)[2]["state"] == "sent"
    first, *rest = discord.sent[3:]
    assert "".join(discord.texts[3:]) == f"<@{ADA['id']}> {long}"
    assert first["message_reference"]["message_id"] == question["id"]
    assert not any("message_reference" in piece or piece["pinged"] for piece in rest)

    # So does whatever is added to keep markup inert.
    send(host, f"<@{BOB['id']}>" * 90)
    assert wait_ended(host, 4)[3]["state"] == "sent"


def test_mention_markup_in_a_models_text_pings_nobody(start, discord, model):
    markup = f"@everyone @here <@&{FANS_ROLE}> <@{BOB['id']}> <@!{BOB['id']}> \\<@{BOB['id']}>"
    host = start(plugins=["commands"])
    for count, extra in enumerate([{}, {"at": ADA["id"]}, {"at": "everyone"}], 1):
        model.script(say(f"{count} {markup}", **extra))
        discord.write(f"{AT_ME} ping them all", GENERAL)
        wait_ended(host, count)
        host.settle(DEN)
    assert [message["pinged"] for message in discord.sent] == [set(), {ADA["id"]}, set()]
    assert all("@everyone @here" in text for text in discord.texts)

    # Neither does a later piece, a caption, or the answer to a slash command.
    send(host, "word " * 500 + markup)
    picture = {"kind": "image", "name": "@everyone.png", "data": PNG}
    host.ask("send", stream_id=DEN, text=markup, attachments=[picture])
    wait_ended(host, 5)
    assert discord.sent[-1]["files"]
    interaction = discord.use_command("help", GENERAL)
    discord.wait(lambda: interaction.sent)
    assert not any(message["pinged"] for message in discord.sent[3:])
    assert not any(message["body"]["allowed_mentions"]["parse"] for message in discord.sent)


def test_a_send_that_may_have_arrived_is_said_once(start, discord):
    def act_and_fail(serve):
        serve()
        return fail(502)(serve)

    host = start()
    for count, fault in enumerate([act_and_drop, act_and_fail, drop], 1):
        discord.once("create_message", fault)
        send(host, f"r{count}")
        assert wait_ended(host, count)[-1]["state"] == "sent"

    discord.always["create_message"] = act_and_fail
    send(host, "never confirmed")
    wait_reply(host, "unknown")
    del discord.always["create_message"]
    discord.nonces.clear()
    send(host, "r1")
    wait_ended(host, 5)
    assert discord.texts == ["r1", "r2", "r3", "never confirmed", "r1"]


def test_a_refusal_is_final_and_says_why(start, discord):
    discord.read_only.add(GENERAL)
    host = start()
    send(host, "not allowed")
    assert "Missing Permissions" in wait_reply(host, "failed")["error"]
    assert len(discord.requests["create_message"]) == 1


def test_a_token_that_is_refused_on_a_send_is_a_state_and_the_reply_waits(start, discord):
    host = start()
    wait_health(host, "discord", "ok")
    discord.token = "reset"
    send(host, "waited")
    assert "DISCORD_BOT_TOKEN" in wait_health(host, "discord", "unauthorized")
    send(host, "waited too", stream(RANDOM))
    wait_until(lambda: all(reply["error"] for reply in host.ask("replies")))
    assert len(discord.requests["create_message"]) == 1

    discord.token = TOKEN
    host.ask("reload", name="discord")
    wait_ended(host, 2)
    assert sorted(discord.texts) == ["waited", "waited too"]


LONG = "a" * 2000 + "b" * 2000 + "c"

# Where the kill comes, the model's answer, and then the reply's state and what Discord shows.
KILLS = {
    "before the post": ("attachment", [], "before", "hi", "sent", ["hi"]),
    "before Discord acts": ("create_message", [], "before", "hi", "unknown", []),
    "before Discord answers": ("create_message", [], "after", "hi", "unknown", ["hi"]),
    "between pieces": ("create_message", [behave], "before", LONG, "unknown", ["a" * 2000]),
}


@pytest.mark.parametrize("victim", ["discord", None], ids=["adapter", "host"])
def test_a_kill_at_each_point_loses_no_message_and_doubles_no_reply(start, discord, model, victim):
    host = start()
    discord.write("hello")
    wait_ended(host, 1)
    written, shown = ["hello"], ["echo: hello"]

    def check(point, state, texts):
        """Discord has forgotten the nonces by now, so they cannot hide a second send."""
        discord.nonces.clear()
        written.append(point)
        shown.extend(texts)
        assert wait_ended(host, len(written))[-1]["state"] == state, point
        host.settle(PRIVATE)
        assert discord.texts == shown, point

    def kill_victim():
        if victim:
            kill(host, victim)
        else:
            host.kill()
            host.restart()

    for point, (route, spared, when, answer, state, texts) in KILLS.items():
        host.settle(PRIVATE)
        killing = Killing(when)
        discord.once(route, *spared, killing)
        model.script(say(answer))
        discord.write(point, attachments=[discord.attachment(PNG)] if route == "attachment" else [])
        killing.kill(host, victim)
        check(point, state, texts)

    gate, asked = Gate(), len(model.requests)
    model.script(gate.hold())
    discord.write("in the model call")
    model.wait_requests(asked + 1)
    kill_victim()
    gate.open()
    check("in the model call", "sent", ["echo: in the model call"])

    kill_victim()
    discord.nonces.clear()
    discord.write("after the answer")
    check("after the answer", "sent", ["echo: after the answer"])
    assert [message["text"] for message in heard(host, PRIVATE, len(written))] == written
    assert len(discord.gateway.identifies) == 1


def test_a_slash_command_that_is_replayed_after_a_kill_is_answered_once(start, discord):
    host = start(plugins=["commands"])
    for count, when in enumerate(["before", "after"], 1):
        killing = Killing(when)
        discord.once("create_interaction_response", killing)
        discord.use_command("help")
        killing.kill(host, "discord")
        assert wait_ended(host, count)[-1]["state"] in ("sent", "unknown")

    discord.use_command("help")
    wait_ended(host, 3)
    kill(host, "discord")
    discord.write("last")
    discord.wait(lambda: "echo: last" in discord.texts)
    states = [reply["state"] for reply in wait_ended(host, 4)]
    assert len(states) == 4
    assert states.count("sent") <= len(discord.sent) <= 4


def test_kills_at_random_moments(start, discord):
    dice = random.Random(int(os.environ.get("NDFC_SEED", 1)))
    rounds = 60 if os.environ.get("NDFC_LONG") else 4
    discord.always["create_message"] = lambda serve: discord.nonces.clear() or serve()
    host = start()
    discord.write("m0")
    wait_ended(host, 1)
    count = 1
    for round in range(rounds):
        connection = discord.gateway.wait_live()
        for _ in range(8):
            person = user(str(1500000000000000000 + count), f"person{count}")
            discord.users[person["id"]] = person
            discord.write(f"m{count}", discord.dm_with(person), by=person)
            count += 1
        time.sleep(dice.uniform(0, 0.2))
        if round % 4 == 3:
            host.kill()
            host.restart()
        else:
            kill(host, "discord")
        discord.gateway.wait_live(after=connection)

    replies = wait_ended(host, count)
    assert sorted(reply["text"] for reply in replies) == sorted(f"echo: m{n}" for n in range(count))
    assert len(set(discord.texts)) == len(discord.texts)
    assert {reply["state"] for reply in replies} <= {"sent", "unknown"}
    assert {reply["text"] for reply in replies if reply["state"] == "sent"} <= set(discord.texts)
