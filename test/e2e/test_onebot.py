"""The OneBot adapter in a whole host, against a mock client."""

import os
import signal
import socket

import pytest
from harness import free_port, is_alive, wait_until
from mock_model import Gate, say
from mock_onebot import SILENCE, failure, segment, text_of
from onebot_stage import ACCOUNT, GROUP, PICTURE, PRIVATE, TOKEN, Stage, file_server
from poller import kill, stored, wait_health, wait_refused_delivery, wait_reply
from websockets.exceptions import InvalidStatus


@pytest.fixture
def stage(start_host):
    with Stage(start_host) as stage:
        yield stage


@pytest.fixture
def pictures():
    with file_server() as server:
        yield server


def test_accounts_keep_their_own_conversations_in_either_format(stage):
    stage.start()
    first, second = stage.dial(), stage.dial(account=11, strings=True)
    first.say("one [CQ:face,id=1] & 二", message_id=1)
    second.say("two [CQ:face,id=1] & 二", message_id=1, group=5)

    action = first.next()
    assert (action["action"], action["params"]["user_id"]) == ("send_private_msg", 7)
    assert text_of(action) == "echo: one [CQ:face,id=1] & 二"
    action = second.next()
    assert (action["action"], action["params"]["group_id"]) == ("send_group_msg", 5)
    assert text_of(action) == "echo: two [CQ:face,id=1] & 二"
    assert wait_health(stage.host, "onebot", "ok") == f"connected: 11, {ACCOUNT}"


def test_events_and_actions_may_have_a_connection_each(stage):
    stage.start()
    api = stage.dial(role="API", path="/ws/api")
    stage.dial(role="Event", path="/ws/event").say("hi")
    assert text_of(api.next()) == "echo: hi"


def test_model_text_stays_text_beside_a_real_quote_and_mention(stage, model):
    stage.start()
    client = stage.dial()
    trick = "[CQ:at,qq=all] <script>\r\nQUIT &#91;"
    model.script(say(trick + "\n", reply_to="-5", at="7"))
    client.say("hi", group=5, message_id=-5)
    assert client.next()["params"]["message"] == [
        segment("reply", id="-5"),
        segment("at", qq="7"),
        segment("text", text=f" {trick}"),
    ]


@pytest.mark.parametrize("strings", [False, True])
def test_only_the_bots_own_number_is_a_mention_of_it(stage, strings):
    host = stage.start()
    client = stage.dial(strings=strings)
    client.say(segment("at", qq="8", name="Mo's friend"), " hello", group=5)
    client.say(segment("at", qq=str(ACCOUNT)), " hello", group=5)
    wait_until(lambda: len([m for m in stored(host, GROUP) if not m.get("from_bot")]) == 2)
    other, ours = [m for m in stored(host, GROUP) if not m.get("from_bot")]
    assert (other["text"], other.get("mentions_bot", False)) == ("@8 hello", False)
    assert (ours["text"], ours["mentions_bot"]) == ("@Mo hello", True)


def test_a_quote_of_the_bot_is_known_as_one_and_its_echo_is_history(stage, model):
    host = stage.start()
    client = stage.dial()
    client.say("hi")
    sent = client.next()["message_id"]
    wait_reply(host, "sent")
    client.say("echo: hi", user=ACCOUNT, target_id=7, message_id=sent, post_type="message_sent")
    client.say(segment("reply", id=str(sent)), "why?")

    assert text_of(client.next()) == "echo: why?"
    messages = stored(host, PRIVATE)
    assert [m["text"] for m in messages[:3]] == ["hi", "echo: hi", "why?"]
    assert messages[2]["reply_to_bot"]


def test_a_quote_and_its_mention_may_precede_the_wake_word(stage, model):
    stage.start("[persona.owl]\nprompt = You are an owl.\nwake_word = hoot\n", ["wakeword"])
    client = stage.dial()
    client.say(segment("reply", id="3"), segment("at", qq="8"), " hoot what is this", group=5)
    client.next()
    assert "You are an owl." in str(model.requests[0]["messages"][0])


def test_a_recalled_message_gets_no_answer(stage, model):
    host = stage.start()
    client = stage.dial()
    gate = Gate()
    model.script(gate.hold(say("first")))
    client.say("one", group=5)
    model.wait_requests(1)
    client.say("oops", group=5, message_id=-2)
    client.push(post_type="notice", notice_type="group_recall", group_id=5, message_id=-2)
    wait_until(lambda: "recalled" in [m["state"] for m in host.ask("messages", stream_id=GROUP)])
    gate.open()

    assert text_of(client.next()) == "first"
    host.settle(GROUP)
    assert "oops" not in str(model.requests) and len(client.actions) == 1


def test_a_picture_is_downloaded_and_keeps_its_place(stage, pictures):
    host = stage.start("media_allow_private = true\n")
    client = stage.dial(strings=True)
    client.say("look", segment("image", file="a.png", url=f"{pictures.url}/a?b=1,2&c=3"))
    client.say("after")
    wait_until(lambda: len(stored(host, PRIVATE)) >= 2)
    first = stored(host, PRIVATE)[0]
    assert first["text"] == "look" and pictures.paths == ["/a?b=1,2&c=3"]
    assert host.ask("image", ref=first["images"][0]["ref"])["data"] == PICTURE


def test_a_picture_at_a_private_address_or_in_a_file_is_only_named(stage, pictures, tmp_path):
    (tmp_path / "a.png").write_bytes(PICTURE)
    host = stage.start()
    client = stage.dial()
    client.say(segment("image", url=pictures.url), segment("image", url=f"file://{tmp_path}/a.png"))
    client.next()
    message = stored(host, PRIVATE)[0]
    assert message["text"].count("[image]") == 2 and not message.get("images")
    assert pictures.paths == []


def test_a_wrong_client_is_refused_and_the_reason_logged_once(stage):
    host = stage.start()

    def status_for(**options):
        with pytest.raises(InvalidStatus) as refusal:
            stage.dial(**options)
        return refusal.value.response.status_code

    assert status_for(path="/") == 404
    assert status_for(account="me") == 400
    assert status_for(token=None) == 401
    assert [status_for(token=TOKEN + "x") for _ in range(3)] == [401] * 3
    wait_until(lambda: "its token is wrong" in wait_health(host, "onebot", "unauthorized"))
    stage.dial()
    host.wait_log("connected: ")
    assert host.log.count("its token is wrong") == 1


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [("listen = 0.0.0.0:{port}", "needs a token"), ("token_env = ABSENT", "empty or not set")],
)
def test_it_does_not_listen_without_a_token_that_it_should_have(start_host, setting, complaint):
    config = "[plugin.onebot]\n" + setting.format(port=free_port())
    start_host(config=config, plugins=["onebot"], wait=False).wait_log(complaint)


def test_nonsense_harms_no_later_message(stage):
    host = stage.start()
    client = stage.dial()
    for frame in ["{", "[]", '{"echo": 1}', '{"post_type": "message"}', b"\xff", "[" * 5000]:
        client.socket.send(frame)
    client.push(post_type="meta_event", meta_event_type="heartbeat", status="x" * 3_000_000)
    assert client.socket.ping().wait(60)
    client.socket.send(
        ['{"post_type": "message", "message_type": "private", ', '"user_id": 7, "message_id": 1, ']
        + ['"message": "in three frames"}']
    )
    assert text_of(client.next()) == "echo: in three frames"
    assert host.plugin("onebot")["restarts"] == 0


def test_idle_connections_that_take_every_place_keep_no_client_out(stage):
    host = stage.start()
    host.stop()
    host.start(wrapper=["prlimit", "--nofile=256:256"])  # which leaves 192 places
    idle = [socket.create_connection(("127.0.0.1", stage.port)) for _ in range(260)]
    client = stage.dial()
    client.say("hello")
    assert text_of(client.next()) == "echo: hello"
    for connection in idle:
        connection.close()


def test_a_reply_waits_for_its_account_and_a_redelivery_gets_none(stage, model):
    host = stage.start()
    client = stage.dial()
    gate = Gate()
    model.script(gate.hold())
    event = client.say("hi")
    model.wait_requests(1)
    client.drop()
    assert str(ACCOUNT) in wait_health(host, "onebot", "down")
    gate.open()
    wait_refused_delivery(host)

    client = stage.dial()
    assert text_of(client.next()) == "echo: hi"
    wait_reply(host, "sent")
    host.ask("reload", name="onebot")
    client = stage.redial()
    client.push(**event)
    client.say("again")
    assert text_of(client.next()) == "echo: again"
    assert [m["text"] for m in stored(host, PRIVATE)].count("hi") == 1


def test_a_reload_hands_over_what_was_received_but_not_yet_stored(stage):
    host = stage.start("media_allow_private = true\n")
    client = stage.dial()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client.say("look", segment("image", url=f"http://127.0.0.1:{silent.getsockname()[1]}/a"))
        client.say("after")
        assert client.socket.ping().wait(60)
        assert stored(host, PRIVATE) == []
        host.ask("reload", name="onebot")
    assert [message["text"] for message in stored(host, PRIVATE)][:2] == ["look [image]", "after"]


def test_messages_that_the_host_will_not_take_do_not_hold_up_a_reload(stage):
    host = stage.start("[limits]\nposts_per_second = 1\n")
    client = stage.dial()
    for number in range(100):
        client.say(str(number))
    host.wait_log("are waiting")
    host.ask("reload", name="onebot")
    assert "may be lost" in host.log and "was killed" not in host.log


def test_messages_that_are_on_their_way_at_the_end_are_counted_in_one_line(stage):
    host = stage.start()
    client = stage.dial()
    wait_health(host, "onebot", "ok")
    adapter = host.plugin("onebot")["pid"]
    os.kill(host.pid, signal.SIGSTOP)
    try:
        os.waitid(os.P_PID, host.pid, os.WSTOPPED)
        for number in range(5):
            client.say(str(number))
        assert client.socket.ping().wait(60)
        os.kill(adapter, signal.SIGTERM)
        wait_until(lambda: not is_alive(adapter))
    finally:
        os.kill(host.pid, signal.SIGCONT)
    host.wait_log("may be lost, since the host did not confirm them in time: 5\n")
    assert "did not take" not in host.log


def test_a_change_elsewhere_in_the_config_keeps_the_connection(stage):
    host = stage.start()
    client = stage.dial()
    assert host.reconfigure(host.config_file.read_text() + "\n[reply]\nmax_retries = 1\n")
    client.say("hi")
    assert text_of(client.next()) == "echo: hi"
    assert host.plugin("onebot")["restarts"] == 0


def test_a_new_message_under_an_old_id_is_answered_once(stage):
    host = stage.start()
    client = stage.dial()
    old = client.say("old", message_id=-9, time=1_000_000)
    new = client.say("new", message_id=-9)
    assert text_of(client.next()) == "echo: new"
    client.push(**old)
    client.push(**new)
    client.say("last")
    assert text_of(client.next()) == "echo: last"
    assert [m["text"] for m in stored(host, PRIVATE) if not m["from_bot"]] == ["old", "new", "last"]


def test_a_report_of_health_ends_the_wait_of_replies(start_host):
    host = start_host()
    answers = [{"status": "failed", "retry_after_ms": 3_600_000}, {"status": "sent"}]

    def handle(event, _params):
        return {"decision": "success", "set": answers.pop(0)} if event == "deliver" else None

    host.attach({"name": "qq", "protocol": 1, "platform": "qq"}, handle)
    host.post("qq:1", "hi")
    wait_refused_delivery(host)
    host.ask("report", name="qq", health="ok")
    wait_reply(host, "sent")


@pytest.mark.parametrize("fault", ["timeout", "retcode 1200", "dropped", "killed"])
def test_a_send_that_may_have_arrived_is_not_repeated(stage, fault):
    host = stage.start("send_timeout_ms = 100\n" if fault == "timeout" else "")
    client = stage.dial()
    client.script.append(failure(1200, "Timeout") if fault == "retcode 1200" else SILENCE)
    client.say("one")
    client.next()
    if fault == "dropped":
        client.drop()
        client = stage.dial()
    elif fault == "killed":
        kill(host, "onebot")
        client = stage.redial()
    wait_reply(host, "unknown")

    client.say("two")
    assert text_of(client.next()) == "echo: two"
    assert host.ask("replies")[1]["state"] == "unknown"


def test_a_send_that_was_refused_fails_with_the_clients_words(stage):
    host = stage.start()
    client = stage.dial()
    client.script.append(failure(1404, "no such action"))
    client.say("hi")
    assert "retcode 1404: no such action" in wait_reply(host, "failed")["error"]


@pytest.mark.parametrize("interval", [0, 20])
def test_a_long_reply_is_cut_to_fit(stage, model, interval):
    host = stage.start(f"send_interval_ms = {interval}\nsend_burst = 1\nmax_chars = 1000\n")
    client = stage.dial()
    long = "字👨‍👩‍👧é" * 1286
    model.script(say(long, at="7"))
    client.say("go", group=5)
    wait_reply(host, "sent")

    wait_until(lambda: "".join(map(text_of, client.actions)) == " " + long)
    pieces = [text_of(action).strip() for action in client.actions]
    assert all(len(p) <= 1000 and p[0] in "字👨é" and p[-1] in "字👧é" for p in pieces)
    assert sum(len(action["params"]["message"]) for action in client.actions) == len(pieces) + 1


def test_many_conversations_are_each_answered_once(stage):
    stage.start()
    client = stage.dial()
    users = range(100, 140)
    for user in users:
        client.say(f"from {user}", user=user)
    answers = [client.next() for _ in users]
    assert sorted((a["params"]["user_id"], text_of(a)) for a in answers) == [
        (user, f"echo: from {user}") for user in users
    ]


def test_half_a_character_in_a_nickname_loses_no_event(stage):
    host = stage.start()
    client = stage.dial()
    send = client.socket.send
    client.socket.send = lambda frame: send(frame.replace("HALF", r"\ud83d"))
    client.say("hi", sender={"nickname": "Ann HALF"}, extra=51090942171709440000)
    assert text_of(client.next()) == "echo: hi"
    assert "Ann \ufffd" in [message.get("sender_name") for message in stored(host, PRIVATE)]
