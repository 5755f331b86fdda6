"""The Discord adapter's connection, through the whole host, against a strict mock."""

import json
import os
import signal

import pytest
from discord_stage import AT_ME, DEN, PRIVATE, discord, start
from harness import wait_until
from mock_discord import PNG, SECRET, TOKEN
from mock_discord_objects import BOT_ROLE, GENERAL, GUILD_MEMBERS, MESSAGE_CONTENT, MIA, OLGA
from mock_network import REMOTE, Authority, MockProxy
from mock_site import fail
from poller import heard, wait_health, wait_refused_delivery

__all__ = ["discord", "start"]

# What Discord may do to a connection whose session can be resumed.
BREAKS = {
    "drop": lambda connection: connection.drop(),
    "going away": lambda connection: connection.close(1001),
    "unknown error": lambda connection: connection.close(4000),
    "op 7": lambda connection: connection.reconnect(),
    "op 9, resumable": lambda connection: connection.invalidate(resumable=True),
}


def converse(discord, text):
    discord.write(text)
    discord.wait(lambda: f"echo: {text}" in discord.texts)


def wait_all_sent(host):
    wait_until(lambda: all(reply["state"] == "sent" for reply in host.ask("replies")))


def texts_heard(host, count, stream=PRIVATE):
    return [message["text"] for message in heard(host, stream, count)]


def assert_token_is_hidden(host, model):
    shown = [host.log, host.status(), host.ask("replies"), model.requests]
    assert SECRET not in str(shown)
    for file in host.state_dir.glob("ndfc.db*"):
        assert SECRET.encode() not in file.read_bytes()


def test_a_broken_connection_is_resumed_with_nothing_lost_or_doubled(start, discord, model):
    gateway = discord.gateway
    host = start()
    converse(discord, "hello")
    written = []
    for name, cut in BREAKS.items():
        with discord.changed:
            discord.write(f"before {name}", GENERAL, timestamp="2020-01-01T00:00:00+00:00")
            cut(gateway.live)
            discord.write(f"after {name}", GENERAL, timestamp="2020-01-01T00:00:00+00:00")
            discord.write(name)
        written += [f"before {name}", f"after {name}"]
        discord.wait(lambda name=name: f"echo: {name}" in discord.texts)
    assert all(connection.is_at_resume_url for connection in gateway.connections[1:])

    # Discord may also fail while the adapter is coming back, even in place of Hello.
    gateway.once("hello", BREAKS["op 7"])
    gateway.once("resume", BREAKS["drop"])
    gateway.live.drop()
    converse(discord, "at last")

    host.settle(PRIVATE)
    assert texts_heard(host, len(written), DEN) == written
    assert discord.texts == [f"echo: {text}" for text in ("hello", *BREAKS, "at last")]
    assert (len(gateway.identifies), host.plugin("discord")["restarts"]) == (1, 0)
    numbers = [resume["seq"] for resume in gateway.resumes]
    assert numbers == sorted(numbers) and numbers[-1] > numbers[0]
    wait_health(host, "discord", "ok")
    assert_token_is_hidden(host, model)


def test_the_session_outlives_the_adapter_and_the_host(start, discord):
    gateway = discord.gateway
    host = start()
    converse(discord, "hello")
    endings = {
        "reload": lambda: host.ask("reload", name="discord"),
        "adapter killed": lambda: os.kill(host.plugin("discord")["pid"], signal.SIGKILL),
        "host stopped": host.restart,
        "host killed": lambda: (host.kill(), host.restart()),
    }
    for name, end in endings.items():
        wait_all_sent(host)
        gateway.live.go_silent()
        discord.write(name)
        end()
        discord.wait(lambda name=name: f"echo: {name}" in discord.texts)
    assert discord.texts == [f"echo: {text}" for text in ("hello", *endings)]
    assert len(gateway.identifies) == 1

    # A resumed session repeats no GUILD_CREATE, yet the new process must know the roles.
    discord.write("from an admin", GENERAL, by=MIA)
    discord.write(f"<@&{BOT_ROLE}> from the owner", GENERAL, by=OLGA)
    admin, owner = heard(host, DEN, 2)
    assert (admin["sender_role"], owner["sender_role"]) == ("admin", "owner")
    assert owner["mentions_bot"]


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_a_message_that_later_ones_overtook_is_not_skipped_by_a_resume(start, discord, ending):
    host = start()
    converse(discord, "hello")
    discord.once("attachment", discord.hang)
    discord.write("slow", attachments=[discord.attachment(PNG)])
    discord.write("quick", GENERAL)
    heard(host, DEN, 1)
    discord.wait(lambda: discord.requests["attachment"])
    getattr(host, ending)()
    host.restart()
    discord.write("last")
    assert [text.split()[0] for text in texts_heard(host, 3)] == ["hello", "slow", "last"]
    assert texts_heard(host, 1, DEN) == ["quick"]


def test_heartbeats_and_a_resume_when_one_is_not_acknowledged(start, discord):
    def ask_at_once(connection):
        connection.ask_heartbeat()
        connection.greet()

    def never_acknowledge(connection):
        connection.acknowledges = False
        connection.greet(100)

    gateway = discord.gateway
    gateway.once("hello", ask_at_once, never_acknowledge)
    start()
    converse(discord, "hello")
    first, [session] = gateway.live, gateway.sessions
    assert first.heartbeats[0] is None
    with discord.changed:
        newest = len(session.events)
        first.ask_heartbeat()
    discord.wait(lambda: any((number or 0) >= newest for number in first.heartbeats))

    first.drop()
    discord.wait(lambda: len(gateway.connections) > 2 and gateway.connections[1].is_closed)
    unanswered = gateway.connections[1]
    assert len(unanswered.heartbeats) <= 1
    assert unanswered.client_code not in (1000, 1001)
    converse(discord, "still here")

    # On a busy machine an acknowledgement may come too late, so each connection gets more time.
    gateway.once("hello", *(lambda each, n=n: each.greet(100 << n) for n in range(7)))
    gateway.live.drop()
    discord.wait(lambda: gateway.live and len(gateway.live.heartbeats) >= 4)
    gateway.connections[-1].go_silent()
    converse(discord, "through the silence")
    assert discord.texts == ["echo: hello", "echo: still here", "echo: through the silence"]
    assert len(gateway.identifies) == 1


def test_a_lost_session_is_started_afresh_and_the_wait_outlasts_a_restart(start, discord):
    gateway = discord.gateway
    host = start()
    converse(discord, "one")
    old = gateway.live
    gateway.end_sessions()
    old.drop()
    new = gateway.wait_live()
    assert (len(gateway.resumes), new.is_at_resume_url) == (1, False)
    assert "caught up from their history" in host.log
    converse(discord, "two")
    wait_all_sent(host)

    new.close(4009)
    discord.wait(lambda: new.is_closed)
    host.kill()
    host.restart()
    gateway.wait_live()
    converse(discord, "three")

    # A connection opens before its Identify is sent, so load can only make these gaps longer.
    _, second, third = (identify["at"] for identify in gateway.identifies)
    assert min(second - old.opened_at, third - new.opened_at) >= 5
    assert discord.texts == ["echo: one", "echo: two", "echo: three"]


@pytest.mark.skipif(not os.environ.get("NDFC_LONG"), reason="set NDFC_LONG=1")
def test_a_run_of_refused_identifies_is_slowed_and_a_restart_does_not_hurry_it(start, discord):
    def wait_held():
        wait_until(lambda: "1,000 in a day" in host.plugin("discord")["detail"], timeout=300)

    discord.gateway.always["identify"] = lambda connection: connection.invalidate()
    host = start(live=False)
    wait_held()
    count = len(discord.gateway.identifies)
    host.kill()
    host.restart()
    wait_held()
    assert len(discord.gateway.identifies) == count <= 12


def test_it_does_not_identify_when_the_days_starts_are_used_up(start, discord):
    discord.gateway.starts_left = 0
    host = start(live=False)
    discord.wait(lambda: discord.requests["get_bot_gateway"])
    wait_until(lambda: "session" in host.plugin("discord")["detail"])
    assert host.plugin("discord")["health"] == "down"
    assert not discord.gateway.identifies


def test_an_outage_at_the_start_is_sat_out_and_nonsense_is_passed_over(start, discord, model):
    echoed = json.dumps({"message": f"no route for Bot {TOKEN}", "code": 0}).encode()
    discord.once("get_bot_gateway", fail(502, echoed))
    host = start(up=False)
    assert "connect" in wait_health(host, "discord", "down")
    discord.open()
    connection = discord.gateway.wait_live()

    connection.send(99, {"new": True})
    for name in ("SOMETHING_NEW", "MESSAGE_REACTION_ADD", "GUILD_CREATE", "MESSAGE_CREATE"):
        discord.gateway.dispatch(name, {})
    connection.send_text("[1, 2")
    converse(discord, "hello")
    assert host.plugin("discord")["restarts"] == 0
    assert_token_is_hidden(host, model)


def test_a_wrong_token_is_a_state_and_is_not_tried_again(start, discord, model):
    discord.token = "another"
    host = start(live=False)
    assert "DISCORD_BOT_TOKEN" in wait_health(host, "discord", "unauthorized")
    host.ask("send", stream_id=DEN, text="waited")
    wait_refused_delivery(host)
    assert sum(map(len, discord.requests.values())) == 1
    assert_token_is_hidden(host, model)

    discord.token = TOKEN
    host.ask("reload", name="discord")
    assert discord.wait_sent(1)[0]["content"] == "waited"


def test_a_token_that_the_gateway_refuses_is_not_tried_again(start, discord, model):
    host = start()
    converse(discord, "hello")
    discord.token = "reset"
    discord.gateway.live.close(4004, f"Authentication failed: {TOKEN}")
    assert "DISCORD_BOT_TOKEN" in wait_health(host, "discord", "unauthorized")
    host.ask("send", stream_id=DEN, text="waits")
    wait_refused_delivery(host)
    assert len(discord.gateway.connections) == len(discord.requests["create_message"]) == 1
    assert_token_is_hidden(host, model)


@pytest.mark.parametrize(
    ("permitted", "named"),
    [
        (GUILD_MEMBERS, "on Message Content Intent under"),
        (MESSAGE_CONTENT, "on Server Members Intent under"),
        (0, "on Message Content Intent and Server Members Intent under"),
    ],
)
def test_it_goes_on_without_a_missing_intent_and_status_names_it(start, discord, permitted, named):
    discord.permitted = permitted
    host = start("server_members = true")
    wait_health(host, "discord", "ok")
    assert named in host.cli("status").stdout
    discord.write("in private")
    discord.write(f"{AT_ME} in a server", GENERAL)
    discord.wait_sent(2)
    connection = discord.gateway.live
    host.ask("reload", name="discord")
    discord.gateway.wait_live(after=connection)
    assert len(discord.gateway.identifies) == 1


def test_an_intent_that_is_turned_off_and_on_again(start, discord):
    host = start()
    converse(discord, "hello")
    discord.permitted = 0
    discord.gateway.live.close(4014)
    converse(discord, "meanwhile")
    assert "turn on Message Content Intent" in wait_health(host, "discord", "ok")

    discord.permitted = MESSAGE_CONTENT
    host.ask("reload", name="discord")
    wait_until(lambda: host.plugin("discord")["detail"] == "connected as Fox")
    discord.write("not for the bot", GENERAL)
    assert texts_heard(host, 1, DEN) == ["not for the bot"]


def test_without_message_content_it_still_answers_those_who_address_it(start, discord):
    discord.permitted = 0
    host = start("message_content = false")
    discord.write("not for the bot", GENERAL)
    discord.write(f"{AT_ME} for the bot", GENERAL)
    assert discord.wait_sent(1)[0]["content"].endswith("for the bot")
    [text] = texts_heard(host, 1, DEN)
    assert text.endswith("for the bot")


def test_a_close_code_that_forbids_coming_back_is_obeyed_and_named(start, discord):
    discord.gateway.once("identify", lambda connection: connection.close(4011))
    host = start(live=False)
    wait_until(lambda: "4011" in host.plugin("discord")["detail"])
    assert host.plugin("discord")["health"] == "down"
    assert len(discord.gateway.connections) == 1


def test_https_and_wss_go_through_the_proxy(start, discord, tmp_path):
    authority = Authority(tmp_path)
    gateway = discord.gateway
    discord.open(authority.server_context())
    ports = [int(discord.url.rpartition(":")[2]), *gateway.ports]
    discord.url = f"https://{REMOTE}:{ports[0]}"
    gateway.advertise(f"wss://{REMOTE}")
    with MockProxy() as proxy:
        proxy.tunnels = {f"{REMOTE}:{port}": port for port in ports}
        env = {"https_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""}
        host = start(env=env | {"SSL_CERT_FILE": str(authority.ca)})
        converse(discord, "hello")
        gateway.live.drop()
        discord.write("look", attachments=[discord.attachment(PNG)])
        assert heard(host, PRIVATE, 2)[1]["images"]
        assert set(proxy.asked) == proxy.tunnels.keys()
        host.stop()
