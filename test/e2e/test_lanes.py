"""Messages and replies go on while a turn waits for its model. NDFC_SEED picks other kills."""

import contextlib
import itertools
import json
import os
import random
import re
import sys
import threading
import time

import pytest
from harness import ROOT, SDK_ENV, wait_until
from mock_model import Gate, content_text, error, say, text
from rules_stage import PATIENT
from traffic import check_integrity, every_page

KILLS = 500 if os.environ.get("NDFC_LONG") else 16
SEED = int(os.environ.get("NDFC_SEED", "1"))
STREAM = "test:p"
CONFIG = f"""
[reply]
retry_delays = 3600
[plugin.alive]
typing_ms_per_char = 0
[process.lanes]
command = "{sys.executable}" -B "{ROOT}/test/support/lanes_witness.py"
required = true
{PATIENT}
"""


@pytest.fixture
def host(start_host):
    host = start_host(CONFIG, defaults=True, env=SDK_ENV)
    host.delivered = host.adapter().delivered
    return host


def said(host):
    return [re.sub(r" \d| \[.*", "", each["text"]) for each in host.delivered]


def counts(host, stream=STREAM):
    states = host.ask("state", plugin="lanes", stream_id=stream)
    return states[0]["state"] if states else {}


@pytest.mark.parametrize("trouble", ["hangs", "fails"])
def test_a_command_is_answered_while_the_model_is_in_trouble(host, model, trouble):
    model.script(Gate().hold() if trouble == "hangs" else error(400, "it is down"))
    host.post(STREAM, "hello")
    model.wait_requests(1)

    host.post(STREAM, "are you there?")
    host.post(STREAM, "/roll")

    wait_until(lambda: counts(host).get("sent"))
    assert said(host) == ["rolled"]
    assert counts(host) == {"heard": 3, "gated": 1, "asked": 1, "reviewed": 1, "sent": 1}
    assert len(model.requests) == 1
    assert "lanes ignored the message" in host.cli("why", STREAM).stdout


def test_a_command_is_answered_while_the_gate_waits_for_its_model(start_host, model):
    never_sure = "[plugin.preprocess_probability_bypass]\nenabled = false\n"
    host = start_host(never_sure + PATIENT, defaults=True)
    adapter = host.adapter()
    heard = []
    manifest = {"name": "ears", "subscribe": [{"event": "on_message_received"}]}
    host.attach(manifest, lambda event, params: heard.append(params.get("message")))
    model.script(Gate().hold())
    host.post("test:g", "chatter", chat_type="group")
    model.wait_requests(1)

    host.post("test:g", "more chatter", chat_type="group")
    host.ask("send", stream_id="test:g", text="rolled")

    assert adapter.next()["text"] == "rolled"
    wait_until(lambda: [each["text"] for each in heard if each] == ["chatter", "more chatter"])
    assert [request.get("tools") for request in model.requests] == [None]


def test_a_plugins_send_replays_with_no_difference(host, model):
    model.script(say("hi"), say("again"))
    for words in ("/roll", "hello", "/roll", "hello again"):
        host.post(STREAM, words)
        host.settle(STREAM)

    result = host.replay(STREAM)

    assert said(host) == ["rolled", "hi", "rolled", "again"]
    assert (result["turns"], result["differences"], result["notes"]) == (6, [], [])


def test_lanes_that_overlapped_replay_with_no_difference(host, model):
    gate = Gate()
    model.script(gate.hold(say("first")), say("second"))
    host.post(STREAM, "hello")
    model.wait_requests(1)
    host.post(STREAM, "meanwhile")
    host.post(STREAM, "/roll")
    wait_until(lambda: counts(host).get("sent"))
    gate.open()
    host.settle(STREAM)

    result = host.replay(STREAM)

    assert host.delivered[1]["text"] == "first [asked=1 gated=1 heard=3 reviewed=2 sent=1]"
    assert (result["turns"], result["differences"], result["notes"]) == (4, [], [])


def test_a_restart_while_lanes_overlap_replays_with_no_difference(host, model):
    model.script(Gate().hold(), say("first"), say("second"))
    host.post(STREAM, "hello")
    model.wait_requests(1)
    host.post(STREAM, "meanwhile")
    wait_until(lambda: counts(host).get("heard") == 2)
    host.restart()
    host.settle(STREAM)

    result = host.replay(STREAM)

    assert host.ask("replies")[-1]["text"] == "first [asked=1 gated=1 heard=2 reviewed=1]"
    assert (result["turns"], result["differences"]) == (2, [])


MODERATOR = """
from ndfc import Plugin, events
plugin = Plugin("moderator")
@plugin.on(events.OnMessageReceived, timeout_ms=60000)
def check(call):
    if call.message["text"] == "check me":
        plugin.host_sync.complete(prompt="ok?", stream_id=call.stream_id, request_name="moderate")
plugin.run()
"""


def test_intakes_model_call_is_traced_with_its_own_message(start_host, model, tmp_path):
    (tmp_path / "moderator.py").write_text(MODERATOR)
    config = f"[process.moderator]\ncommand = {sys.executable} {tmp_path / 'moderator.py'}\n"
    host = start_host(config, defaults=True, env=SDK_ENV)
    gate = Gate()
    model.script(gate.hold(say("first")), text("fine"), say("second"))
    host.post(STREAM, "hello")
    model.wait_requests(1)
    host.post(STREAM, "check me")
    wait_until(lambda: host.ask("messages", stream_id=STREAM)[-1]["state"] == "unread")
    gate.open()
    host.settle(STREAM)

    steps = [trace["steps"] for trace in host.ask("traces")]
    asked = [[step["name"] for step in each if step["kind"] == "complete"] for each in steps]
    assert asked == [["moderate"], []]
    assert host.replay(STREAM)["differences"] == []


class Talk:
    """Numbered messages and sends in a few conversations. The model names what it answers, slowly
    enough for the other lanes to act meanwhile."""

    STREAMS = ("test:a", "test:b", "test:c")

    def __init__(self, model):
        self.posted = {stream: [] for stream in self.STREAMS}
        self.sent = {stream: [] for stream in self.STREAMS}
        self.perhaps_sent = set()
        self.requests = 0
        self._dice = random.Random(SEED)
        self._numbers = itertools.count(1)
        self._unconfirmed = None
        self._model = model
        model.respond = self._respond

    def _respond(self, body):
        self._model.requests.clear()
        self.requests += 1
        time.sleep(0.02)
        new = content_text(body["messages"][-1]).rpartition("\nNew:")[2]
        return text(" ".join(f"answer {number}" for number in re.findall(r"order (\d+)", new)))

    def post(self, peer):
        """A message is posted again until it is confirmed, as an adapter would."""
        stream, number = self._unconfirmed or (self._dice.choice(self.STREAMS), next(self._numbers))
        self._unconfirmed = stream, number
        message = {"id": str(number), "sender_id": "ada", "text": f"order {number}"}
        peer.ask("post", stream_id=stream, chat_type="private", message=message)
        self.posted[stream].append(number)
        self._unconfirmed = None

    def _send(self, peer):
        stream, number = self._dice.choice(self.STREAMS), next(self._numbers)
        self.perhaps_sent.add(number)
        peer.ask("send", stream_id=stream, text=f"news {number}")
        self.perhaps_sent.remove(number)
        self.sent[stream].append(number)

    def go_on(self, peer):
        """Ends when the host dies, or after a bounded number of rounds."""
        with peer, contextlib.suppress(OSError):
            for _ in range(12):
                self.post(peer)
                self._send(peer)
                time.sleep(0.005)


def audit(host, talk, journal, stream):
    replies = every_page(host, "replies", stream_id=stream)
    texts = " ".join(reply["text"] for reply in replies)
    assert [int(n) for n in re.findall(r"answer (\d+)", texts)] == talk.posted[stream]
    news = [int(n) for n in re.findall(r"news (\d+)", texts)]
    assert news == sorted(set(news)), "sends go out once and in order"
    assert [n for n in news if n not in talk.perhaps_sent] == talk.sent[stream]

    arrived = [entry["reply_id"] for entry in journal if entry["stream"] == stream]
    sent = [reply["reply_id"] for reply in replies if reply["state"] == "sent"]
    due = {*sent, *arrived}
    assert {reply["state"] for reply in replies} <= {"sent", "unknown"}
    assert arrived == [reply["reply_id"] for reply in replies if reply["reply_id"] in due]

    turns = len(replies) - len(news)
    assert counts(host, stream) == {
        "heard": len(talk.posted[stream]),
        "gated": turns,
        "asked": turns,
        "reviewed": len(replies),
        "sent": len(sent),
    }
    return len(talk.posted[stream]), len(news), turns


def test_kills_in_any_lane_lose_nothing_and_count_nothing_twice(start_host, model, tmp_path):
    file = tmp_path / "journal"
    host = start_host(CONFIG, defaults=True, env=SDK_ENV | {"WITNESS_JOURNAL": str(file)})
    dice = random.Random(SEED)
    talk = Talk(model)
    for _ in range(KILLS):
        goal = talk.requests + dice.randint(1, 3)
        talker = threading.Thread(target=talk.go_on, args=(host.control(),))
        talker.start()
        wait_until(lambda: talk.requests >= goal or not talker.is_alive())  # noqa: B023
        time.sleep(dice.uniform(0, 0.15))
        host.kill()
        talker.join()
        host.start()
    with host.control() as peer:
        talk.post(peer)
    for stream in talk.STREAMS:
        host.settle(stream)

    journal = [json.loads(line) for line in file.read_text().splitlines()]
    totals = [audit(host, talk, journal, stream) for stream in talk.STREAMS]

    print(
        f"messages, sends and turns after {KILLS} kills: {[*map(sum, zip(*totals, strict=True))]}"
    )
    check_integrity(host.state_dir / "ndfc.db")
