"""Adapters under load: a send that hangs, a stop in the midst of traffic, and a long queue."""

import itertools
import select
import socket
import threading
from collections import Counter
from contextlib import suppress

import pytest
from harness import wait_until
from mock_onebot import SILENCE
from onebot_stage import ACCOUNT, GROUP, Stage
from poller import stored, wait_health, wait_reply
from websockets.exceptions import ConnectionClosed

STORE_ONLY = "[plugin]\nenabled = false\n"


@pytest.fixture
def stage(start_host):
    with Stage(start_host) as stage:
        yield stage


def send_together(host, users):
    chats = [f"onebot:{ACCOUNT}:private:{user}" for user in users]
    with host.control() as peer:
        peer.exchange([{"method": "send", "params": {"stream_id": c, "text": c}} for c in chats])


def states(host):
    return Counter(reply["state"] for reply in host.ask("replies", limit=100))


def texts(host, stream):
    return [message["text"] for message in stored(host, stream)]


def test_a_send_that_is_never_confirmed_holds_back_none_that_left_with_it(stage):
    host = stage.start("send_timeout_ms = 60000\n")
    client = stage.dial()
    wait_health(host, "onebot", "ok")
    send_together(host, [1])  # The host batches once it knows how quick a call is.
    wait_reply(host, "sent")

    client.script.append(SILENCE)
    send_together(host, range(100, 130))
    wait_until(lambda: states(host) == {"sent": 30, "sending": 1})
    client.drop()
    wait_until(lambda: states(host) == {"sent": 30, "unknown": 1})
    assert len(client.actions) == 31


def test_a_stop_under_traffic_stores_all_that_the_adapter_has_read(stage):
    host = stage.start(STORE_ONLY)
    client = stage.dial()
    read = []

    def talk():
        """The answer to a ping shows that the message before it was read."""
        with suppress(ConnectionClosed):
            for number in itertools.count():
                client.say(str(number), group=5 + number % 8)
                pong = client.socket.ping()
                while not pong.wait(0.01):
                    if client.socket.close_code is not None:
                        return
                read.append(number)

    talker = threading.Thread(target=talk)
    talker.start()
    wait_until(lambda: len(read) >= 20)
    host.stop()
    talker.join()

    host.start()
    kept = {text for group in range(5, 13) for text in texts(host, f"{GROUP[:-1]}{group}")}
    assert kept >= set(map(str, read))
    assert "may be lost" not in host.log


def test_a_stop_stores_what_the_limits_had_kept_waiting(stage):
    host = stage.start(f"{STORE_ONLY}[limits]\nposts_per_second = 1\n")
    client = stage.dial()
    said = [str(number) for number in range(10)]
    for text in said:
        client.say(text, group=5)
    assert client.socket.ping().wait(60)
    host.restart()
    assert texts(host, GROUP) == said


def test_a_stop_stores_what_another_adapter_holds_too(start_host):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        host = start_host(
            f"{STORE_ONLY}[limits]\nposts_per_second = 1\n[plugin.irc]\nserver = 127.0.0.1\n"
            f"port = {listener.getsockname()[1]}\ntls = false\nnick = Mo\n",
            plugins=["irc"],
        )
        said = [str(number) for number in range(10)]
        lines = "".join(f":ada!u@h PRIVMSG Mo :{text}\r\n" for text in said)
        with listener.accept()[0] as connection, connection.makefile("rb") as incoming:
            connection.sendall(f":s 001 Mo :hi\r\n{lines}PING :read\r\n".encode())
            assert b"PONG :read\r\n" in iter(incoming.readline, b"")
            host.restart()
        assert texts(host, "irc:ada") == said


def test_paced_replies_are_each_given_a_turn_of_their_own(stage):
    host = stage.start("send_interval_ms = 10000\nsend_burst = 1\n")
    with host.events() as watcher:
        while not select.select([watcher.socket], [], [], 0.05)[0]:
            host.ask("send", stream_id="nowhere:1", text="Is the watcher in yet?")
        stage.dial()
        wait_health(host, "onebot", "ok")
        send_together(host, range(100, 120))
        waits = {}
        while f"onebot:{ACCOUNT}:private:119" not in waits:
            event, params = watcher.event()
            if event == "deliver":
                waits[params["stream_id"]] = params["retry_after_ms"]
    assert waits[f"onebot:{ACCOUNT}:private:119"] > 100_000
