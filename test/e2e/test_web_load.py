"""The web plugin in a busy conversation, among rude clients, and at the host's death."""

import contextlib
import os
import select
import signal
import socket

import pytest
from harness import is_alive, wait_until
from mock_model import Gate, say
from web_stage import Web

LONG_POLL = "/api/replies?conversation=c&wait=120"


def texts(answer):
    return [reply["text"] for reply in answer["replies"]]


def begin_post(web, text):
    message = {"id": text, "sender_id": "ada", "text": text}
    return web.send("POST", "/api/messages", {"conversation": "c", "message": message, "wait": 120})


def begin_poll(web):
    """By the time that later fetches have been answered, it has found that there is no reply."""
    poll = web.send("GET", LONG_POLL)
    for _ in range(3):
        web.get("/api/replies?conversation=c")
    return poll


def wait_stored(web, count):
    wait_until(lambda: web.host.ask("conversations")["total"])
    wait_until(lambda: len(web.host.ask("messages", stream_id="web:c")) == count)


def test_a_post_returns_when_its_own_turn_ends_though_the_next_is_under_way(start_host, model):
    web = Web(start_host)
    first_turn, second_turn = Gate(), Gate()
    model.script(first_turn.hold(say("one") + say("two")), second_turn.hold(say("three")))
    first = begin_post(web, "first")
    model.wait_requests(1)
    poll = begin_poll(web)
    second = begin_post(web, "second")
    wait_stored(web, 2)

    first_turn.open()
    answer = web.receive(first).json
    assert (answer["outcome"], texts(answer)) == ("replied", ["one", "two"])
    assert texts(web.receive(poll).json) == ["one", "two"]
    assert web.say("first", id="first", wait=120) == answer | {"duplicate": True}
    second_turn.open()
    assert texts(web.receive(second).json) == ["three"]


def test_a_post_and_a_long_poll_wait_for_every_part_of_a_reply(start_host):
    web = Web(start_host)
    parts = [{"text": text, "delay_ms": 50} for text in ("one", "two", "three")]
    web.host.attach(
        {"name": "splitter", "subscribe": [{"event": "review_reply"}]},
        lambda *_: {"decision": "success", "set": {"parts": parts}},
    )
    poll = begin_poll(web)
    assert texts(web.say("hello", wait=120)) == ["one", "two", "three"]
    assert texts(web.receive(poll).json) == ["one", "two", "three"]


def test_a_client_that_closes_only_its_sending_side_gets_its_replies(start_host, model):
    web = Web(start_host)
    gate = Gate()
    model.script(gate.hold())
    waiting = [web.send("GET", LONG_POLL) for _ in range(9)] + [begin_post(web, "hello")]
    model.wait_requests(1)
    for connection in waiting:
        connection.sock.shutdown(socket.SHUT_WR)
    web.say("meanwhile", conversation="other")
    gate.open()
    assert [texts(web.receive(each).json) for each in waiting] == [["echo: hello"]] * 10


def test_a_post_gets_its_replies_again_when_its_turn_is_long_past(start_host):
    web = Web(start_host)
    for number in range(22):
        web.say(str(number), id=str(number))
    again = web.say("0", id="0", wait=120)
    assert (again["outcome"], texts(again)) == ("replied", ["echo: 0"])


def test_long_polls_that_are_hung_up_leave_their_places(start_host):
    web = Web(start_host)
    polls = [web.send("GET", LONG_POLL) for _ in range(140)]
    web.wait_until_full(polls)
    for poll in polls:
        poll.close()

    polls = [web.send("GET", LONG_POLL) for _ in range(128)]
    web.say("hello", wait=0)
    assert [texts(web.receive(poll).json) for poll in polls] == [["echo: hello"]] * len(polls)


def test_a_post_whose_client_hangs_up_is_still_answered(start_host, model):
    web = Web(start_host)
    gate = Gate()
    model.script(gate.hold())
    post = begin_post(web, "hello")
    model.wait_requests(1)
    post.close()
    gate.open()
    assert texts(web.get(LONG_POLL).json) == ["echo: hello"]


@pytest.mark.parametrize("stage", ["headers", "body"])
def test_slow_strangers_keep_nobody_out_and_cut_no_wait_short(start_host, stage):
    web = Web(start_host)
    start = b"POST /console/login HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n"
    start += b"Padding: " if stage == "headers" else b"\r\n"
    poll = web.send("GET", LONG_POLL)
    web.get("/metrics")
    with contextlib.ExitStack() as stack:
        strangers = [
            stack.enter_context(socket.create_connection(("127.0.0.1", web.port)))
            for _ in range(300)
        ]
        for stranger in strangers:
            stranger.sendall(start)
        metrics = web.send("GET", "/metrics")

        def is_answered():
            for stranger in strangers:  # so that none is closed for being idle
                with contextlib.suppress(OSError):
                    stranger.send(b"x")
            return select.select([metrics.sock], [], [], 0)[0]

        wait_until(is_answered)
        assert web.receive(metrics).status == 200
        web.say("hello")
        assert texts(web.receive(poll).json) == ["echo: hello"]


def test_those_who_wait_when_the_host_is_killed_are_told_to_try_again(start_host, model):
    web = Web(start_host)
    gate = Gate()
    model.script(gate.hold())
    waiting = [web.send("GET", LONG_POLL), *(begin_post(web, str(n)) for n in range(5))]
    wait_stored(web, 5)
    web.host.kill()
    for response in map(web.receive, waiting):
        assert (response.status, response.json["code"]) == (503, "again")
    gate.open()
    web.host.restart()
    again = web.say("4", id="4")
    assert (again["duplicate"], again["outcome"]) == (True, "replied")


def test_a_stopped_web_plugin_does_not_outlive_a_killed_host(start_host):
    web = Web(start_host)
    pid = web.host.plugin("web")["pid"]
    os.kill(pid, signal.SIGSTOP)
    web.host.kill()
    assert not is_alive(pid)
