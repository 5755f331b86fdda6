"""The Telegram adapter, through the whole host, against a strict mock."""

import base64
import json
import os
import random
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest
from harness import wait_until
from mock_model import Gate, say
from mock_site import act_and_drop, behave, drop, fail
from mock_telegram import ADA, GROUP, ME, PNG, SECRET, TOKEN, refusal, units
from poller import Killing, heard, kill, stored, wait_health, wait_refused_delivery, wait_reply
from telegram_host import PRIVATE, start, telegram

__all__ = ["start", "telegram"]

TESTS = Path(__file__).parents[1]


def test_a_private_chat_with_typing_and_plain_text(start, telegram, model):
    markup = '<script>alert(1)</script> [b](tg://user?id=1) "\\\nQUIT'
    gate = Gate()
    model.script(gate.hold(say(markup)))
    host = start(token=TOKEN + "\r")
    assert wait_health(host, "telegram", "ok") == "polling as @fox_bot"

    telegram.write("hello")
    telegram.wait(lambda: telegram.actions)
    assert telegram.actions[0] == {"chat_id": ADA["id"], "action": "typing"}
    gate.open()
    assert telegram.wait_sent(1) == [
        {"message_id": 2, "from": ME, "chat_id": ADA["id"], "text": markup}
    ]
    wait_reply(host, "sent")
    assert [(m["id"], m["sender_name"]) for m in stored(host, PRIVATE)][0] == ("1", "Ada King")
    assert "privacy" not in host.log


def test_a_topic_with_a_mention_and_a_quote_each_way(start, telegram, model):
    model.script(say("here 🦊", reply_to="1", at=str(ADA["id"])))
    telegram.privacy = True
    host = start()
    topic = {"chat": GROUP, "is_topic_message": True, "message_thread_id": 77}
    telegram.write("😀 @fox_bot", entities=[{"type": "mention", "offset": 3, "length": 8}], **topic)

    [sent] = telegram.wait_sent(1)
    assert (sent["chat_id"], sent["message_thread_id"]) == (GROUP, 77)
    assert (sent["text"], sent["reply_parameters"]["message_id"]) == ("@Ada King here 🦊", 1)
    assert sent["entities"] == [
        {"type": "text_mention", "offset": 0, "length": 9, "user": {"id": ADA["id"]}}
    ]
    telegram.write("thanks", reply_to_message=sent, **topic)
    telegram.wait_sent(2)
    messages = {message["id"]: message for message in stored(host, f"telegram:9:{GROUP}:77")}
    assert messages["1"]["mentions_bot"]
    assert (messages["3"]["reply_to"], messages["3"]["reply_to_bot"]) == ("2", True)
    assert host.log.count("privacy mode is on") == 1


def test_photos_are_bounded_keep_their_place_and_hide_the_token(start, telegram, model):
    host = start("media_max_kb = 1\n[plugin]\nnative_multimodal = true")
    sizes = [telegram.photo(PNG + b"x" * size, size) for size in (10, 900, 2000)]
    liar = telegram.photo(PNG * 1000, 10) | {"file_size": 10}
    with telegram.changed:
        telegram.write(photo=sizes, caption="fits")
        telegram.write(photo=[liar], caption="lies")
        telegram.write(photo=[sizes[0] | {"file_id": "gone"}])
        telegram.write(photo=sizes[2:])
        telegram.write("last")
    texts = [message["text"] for message in heard(host, PRIVATE, 5)]
    host.settle(PRIVATE)
    assert texts == ["fits", "lies [image]", "[image]", "[image]", "last"]
    assert base64.b64encode(PNG + b"x" * 900).decode() in json.dumps(model.requests)
    assert "over the size limit" in host.log
    assert SECRET not in host.log + json.dumps(model.requests)


def test_a_file_is_not_followed_away_from_the_configured_server(start, telegram):
    telegram.once("file", fail(302, Location=f"{telegram.url}/elsewhere"))
    host = start()
    telegram.write(photo=[telegram.photo(PNG, 1)])
    assert heard(host, PRIVATE, 1)[0]["text"] == "[image]"
    assert not telegram.requests["elsewhere"]


def test_a_backlog_is_paged_in_order_and_strangers_are_left_out(start, telegram):
    for number in range(130):
        telegram.write(f"m{number}", chat=GROUP, date=1000)
    telegram.write("let me in", chat=5)
    telegram.write(chat=GROUP, new_chat_members=[ADA])
    telegram.write("a\0b", chat=GROUP, date=1000)
    host = start(f"allowed_chats = 6, {GROUP}")
    telegram.wait_acknowledged()

    texts = [message["text"] for message in heard(host, f"telegram:9:{GROUP}", 131)]
    assert texts == [f"m{number}" for number in range(130)] + ["a\ufffdb"]
    assert host.ask("conversations")["total"] == 1
    host.wait_log("ignoring chat 5")


def test_posts_that_the_host_puts_off_are_retried_before_they_are_acknowledged(start, telegram):
    for number in range(7):
        telegram.write(f"m{number}", date=1000)
    host = start("[limits]\nposts_per_second = 3")
    telegram.wait_acknowledged()
    assert [message["text"] for message in stored(host, PRIVATE)] == [f"m{n}" for n in range(7)]


def test_a_group_is_paced_and_the_excess_waits_in_the_outbox(start, telegram):
    telegram.write("old", chat=GROUP, date=1000)
    host = start()
    telegram.wait_acknowledged()
    began = time.monotonic()
    for number in range(6):
        host.ask("send", stream_id=f"telegram:9:{GROUP}", text=f"r{number}")
    telegram.wait_sent(6)
    assert time.monotonic() - began >= 3.9  # load can only make it longer
    assert telegram.texts == [f"r{number}" for number in range(6)]


def test_updates_numbered_afresh_are_not_acknowledged_unseen(start, telegram):
    start("poll_seconds = 1")
    telegram.write("before")
    telegram.wait_sent(1)
    telegram.wait(lambda: telegram.requests["getUpdates"][-1].body["offset"] == 501)
    telegram.wait_more("getUpdates", 1)
    telegram.next_update_id = 3
    telegram.write("a week later")
    assert telegram.wait_sent(2)[1]["text"] == "echo: a week later"


def test_redelivery_after_a_restart_gets_no_second_answer(start, telegram):
    host = start()
    message = telegram.write("once")
    wait_reply(host, "sent")
    host.stop()
    with telegram.changed:
        telegram.updates.append({"update_id": 900, "message": message})
        telegram.next_update_id = 901
    host.restart()
    telegram.wait_acknowledged()
    host.settle(PRIVATE)
    assert telegram.texts == ["echo: once"]


@pytest.mark.parametrize("fault", ["timeout", "dropped", "bad gateway"])
def test_a_send_that_may_have_arrived_is_not_repeated(start, telegram, fault):
    def arrive_unseen(serve):
        serve()
        return {"timeout": telegram.hang, "dropped": drop, "bad gateway": fail(502)}[fault](serve)

    telegram.once("sendMessage", arrive_unseen)
    host = start("send_timeout_ms = 1500")
    telegram.write("one")
    wait_reply(host, "unknown")
    telegram.write("two")
    telegram.wait_sent(2)
    assert telegram.texts == ["echo: one", "echo: two"]


def test_a_long_reply_is_cut_and_a_refused_piece_is_resent(start, telegram, model):
    long = "字😀a" * 3000
    model.script(say(long, reply_to="1"))
    telegram.once("sendMessage", behave, lambda _: refusal(429, "Too Many Requests"))
    host = start()
    telegram.write("tell me everything")
    wait_reply(host, "sent")
    assert "".join(telegram.texts) == long
    assert [units(text) for text in telegram.texts] == [4096, 4096, 3808]
    assert ["reply_parameters" in message for message in telegram.sent] == [True, False, False]


def test_a_later_piece_that_is_rejected_does_not_repeat_the_first(start, telegram, model):
    model.script(say("x" * 9000))
    telegram.once("sendMessage", behave, lambda _: refusal(403, "Forbidden: bot was blocked"))
    host = start()
    telegram.write("go")
    assert wait_reply(host, "unknown")["error"].startswith("1 of 3 pieces arrived, then: HTTP 403")
    assert len(telegram.sent) == 1


def test_retry_after_is_obeyed_and_a_rejection_is_final(start, telegram):
    times = []

    def limit(_):
        times.append(time.monotonic())
        return refusal(429, "Too Many Requests: retry after 1", retry_after=1)

    def block(_):
        times.append(time.monotonic())
        return refusal(403, "Forbidden: bot was blocked by the user")

    telegram.once("sendMessage", limit, block)
    host = start()
    telegram.write("hi")
    assert "blocked by the user" in wait_reply(host, "failed")["error"]
    assert times[1] - times[0] >= 0.99  # load can only make it longer
    assert not telegram.sent


def test_polling_outlasts_drops_limits_nonsense_and_a_hang(start, telegram):
    host = start("poll_seconds = 1")
    wait_health(host, "telegram", "ok")
    telegram.once("getUpdates", telegram.hang, act_and_drop, fail(429), behave, fail(200))
    telegram.wait_more("getUpdates", 1)
    telegram.write("still there?")
    telegram.wait_acknowledged()
    wait_reply(host, "sent")
    assert telegram.texts == ["echo: still there?"]
    assert host.plugin("telegram")["restarts"] == 0


def test_a_wrong_token_is_one_line_and_a_state(start, telegram):
    telegram.token = "9:another"
    host = start()
    assert "TELEGRAM_BOT_TOKEN" in wait_health(host, "telegram", "unauthorized")
    telegram.wait_more("getMe", 2)
    assert host.log.count("refuses the token") == 1


@pytest.mark.parametrize(("token", "cause"), [("", "there is no token"), (f'"{TOKEN}"', "a quote")])
def test_an_unusable_token_is_named_once_and_never_sent(start, telegram, token, cause):
    host = start(token=token)
    assert cause in wait_health(host, "telegram", "unauthorized")
    host.ask("send", stream_id=PRIVATE, text="waits")
    wait_refused_delivery(host)
    assert (host.log.count(cause), SECRET in host.log, telegram.requests) == (1, False, {})


def test_an_outage_is_one_line_and_replies_wait_for_its_end(start, telegram):
    telegram.write("old", date=1000)
    telegram.once("getMe", fail(404, {"ok": False, "description": f"no route /bot{TOKEN}/getMe"}))
    host = start(up=False)
    assert "connect" in wait_health(host, "telegram", "down")
    host.ask("send", stream_id=PRIVATE, text="waited")
    wait_refused_delivery(host)
    telegram.open()
    assert telegram.wait_sent(1)[0]["text"] == "waited"
    assert host.log.count(telegram.url) == 1
    assert SECRET not in host.log + str(host.ask("replies")) + str(host.status())


def test_a_rival_poller_is_named_and_replies_still_go_out(start, telegram):
    telegram.write("old", date=1000)
    telegram.always["getUpdates"] = lambda _: refusal(409, "Conflict: webhook is active")
    host = start()
    assert "webhook is active" in wait_health(host, "telegram", "down")
    host.ask("send", stream_id=PRIVATE, text="hello")
    assert telegram.wait_sent(1)[0]["text"] == "hello"


def test_a_reload_never_has_two_pollers(start, telegram):
    host = start()
    wait_health(host, "telegram", "ok")
    old = Path(f"/proc/{host.plugin('telegram')['pid']}")
    overlaps = []
    telegram.once("getMe", lambda serve: overlaps.append(old.exists()) or serve())
    host.ask("reload", name="telegram")
    telegram.write("hi")
    assert telegram.wait_sent(1)[0]["text"] == "echo: hi"
    assert overlaps == [False]


@pytest.mark.parametrize(
    ("victim", "route", "when", "outcome"),
    [
        ("telegram", "getFile", "before", "sent"),  # the update is in hand, and not yet posted
        ("telegram", "getUpdates", "before", "either"),  # stored, and not yet acknowledged
        ("telegram", "sendMessage", "before", "lost"),
        ("telegram", "sendMessage", "after", "unseen"),
        (None, "getFile", "before", "sent"),
        (None, "sendMessage", "after", "unseen"),
    ],
)
def test_a_kill_loses_no_message_and_doubles_no_reply(
    start, telegram, victim, route, when, outcome
):
    host = start()
    telegram.wait(lambda: len(telegram.requests["getUpdates"]) == 2)
    killing = Killing(when)
    telegram.once(route, killing)
    telegram.write(photo=[telegram.photo(PNG, 1)], caption="first")
    killing.kill(host, victim)
    telegram.wait_acknowledged()

    wait_until(lambda: {"sent", "unknown"} & {reply["state"] for reply in host.ask("replies")})
    host.settle(PRIVATE)
    [reply] = host.ask("replies")
    allowed = {"sent": [("sent", 1)], "lost": [("unknown", 0)], "unseen": [("unknown", 1)]}
    assert (reply["state"], len(telegram.sent)) in allowed.get(outcome, sum(allowed.values(), []))
    assert [m["id"] for m in stored(host, PRIVATE) if not m.get("from_bot")] == ["1"]


@pytest.mark.skipif(not os.environ.get("NDFC_LONG"), reason="set NDFC_LONG=1")
def test_kills_at_random_moments(start, telegram):
    dice = random.Random(5)
    host = start()
    for round in range(8):
        wait_health(host, "telegram", "ok")
        for chat in range(round * 20 + 1, round * 20 + 21):
            telegram.write(f"m{chat}", chat=chat)
        time.sleep(dice.uniform(0, 0.2))
        kill(host, "telegram")
    telegram.wait_acknowledged()

    def ended():
        replies = host.ask("replies", limit=500)
        return {r["text"]: r["state"] for r in replies if r["state"] in ("sent", "unknown")}

    wait_until(lambda: len(ended()) == 160)
    assert len(set(telegram.texts)) == len(telegram.texts)
    assert {text for text, state in ended().items() if state == "sent"} <= set(telegram.texts)


@pytest.fixture
def test_api():
    """npm's telegram-test-api, which someone else wrote from the same reference."""
    if not (TESTS / "node_modules/telegram-test-api").exists():
        pytest.skip("run npm install in test/")
    script = """
        const api = new (require("telegram-test-api"))({});
        const server = api.webServer.listen(0, "127.0.0.1");
        server.on("listening", () => console.log(server.address().port));
        process.stdin.on("end", () => process.exit()).resume();
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["node", "-e", script], cwd=TESTS, **pipes) as server:
        yield f"http://127.0.0.1:{int(server.stdout.readline())}"


def test_a_conversation_through_telegram_test_api(test_api, start):
    def as_user(path, body):
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(test_api + path, json.dumps(body).encode(), headers)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return json.load(answer)["result"]

    host = start(url=test_api, up=False)
    wait_health(host, "telegram", "ok")
    for count, text in enumerate(["hello", "你好 <script>"], 1):
        message = {"from": ADA, "chat": {"id": 1, "type": "private"}, "date": int(time.time())}
        as_user("/sendMessage", message | {"botToken": TOKEN, "text": text})
        wait_until(lambda count=count: len(host.ask("replies", state="sent")) == count)
        [update] = as_user("/getUpdates", {"token": TOKEN, "chatId": 1})
        assert update["message"]["text"] == f"echo: {text}"
