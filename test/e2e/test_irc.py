"""The IRC adapter in a whole host, through ngIRCd, with ii as the person."""

import queue
import socket
from contextlib import ExitStack, closing

import pytest
from harness import wait_until
from irc_peers import II, NGIRCD, IrcServer, IrcUser, make_certificate
from mock_model import Gate, say
from peer import Refused
from poller import kill, stored, wait_health, wait_refused_delivery, wait_reply

pytestmark = pytest.mark.skipif(not (NGIRCD and II), reason="needs Debian's ngircd and ii")

PASSWORD = "irc-word-71c2"


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture
def server(cleanup):
    return cleanup(IrcServer())


@pytest.fixture
def log_in(cleanup, tmp_path_factory):
    return lambda server, nick: cleanup(IrcUser(server, tmp_path_factory.mktemp("ii"), nick))


@pytest.fixture
def start_bot(start_host):
    def start(port, password=None, **settings):
        usual = {"server": "127.0.0.1", "port": port, "tls": "false", "send_interval_ms": 0}
        if password:
            usual["password_env"] = "IRC_PASSWORD"
        lines = "".join(f"{key} = {value}\n" for key, value in (usual | settings).items())
        return start_host(
            config=f"[bot]\nname = Mo\n[plugin.irc]\n{lines}",
            plugins=["irc"],
            env={"IRC_PASSWORD": password} if password else {},
        )

    return start


def wait_detail(host, text):
    wait_until(lambda: text in (host.plugin("irc").get("detail") or ""))


def test_a_conversation_survives_a_restart_of_the_server(server, log_in, start_bot, model):
    ada = log_in(server, "Ada")
    ada.join("#tea")
    host = start_bot(server.port, channels="#other, #Tea")
    ada.wait("#tea", "Mo(")
    assert host.ask("private_chat", platform="irc", sender_id="ada") == {"stream_id": "irc:ada"}
    ada.type("#tea", "mo_fan: hello")
    ada.wait("#tea", "<Mo> echo: mo_fan: hello")
    ada.type("#tea", "MO: \x02你好\x02")
    ada.wait("#tea", "<Mo> echo: @MO 你好")
    said = [m for m in stored(host, "irc:#tea") if not m.get("from_bot")]
    assert [m.get("mentions_bot", False) for m in said] == [False, True]
    wait_reply(host, "sent")
    host.settle("irc:#tea")

    gate = Gate()
    asked = len(model.requests)
    model.script(gate.hold(say("still here")))
    ada.type("", "/j Mo are you there?")
    model.wait_requests(asked + 1)
    server.stop()
    wait_health(host, "irc", "down")
    gate.open()
    wait_refused_delivery(host)

    server.start()
    ada = log_in(server, "ADA")
    ada.wait("mo", "<Mo> still here")
    ada.join("#tea")
    ada.type("#tea", "and here?")
    ada.wait("#tea", "<Mo> echo: and here?")
    assert ada.heard("mo", "Mo") == ["still here"]
    assert "你好" in str(model.requests[-1])
    assert host.plugin("irc")["restarts"] == 0


@pytest.mark.parametrize("interval", [0, 5])
def test_model_text_arrives_whole_and_as_text(server, log_in, start_bot, model, interval):
    ada = log_in(server, "Ada")
    host = start_bot(server.port, send_interval_ms=interval)
    wait_health(host, "irc", "ok")
    long = "tea茶" * 2250
    model.script(say(f"[CQ:at,qq=all] <script>\r\nQUIT\r\x01DCC x\x01\n/part\n{long}\nend"))
    ada.type("", "/j Mo go")
    ada.wait("mo", "<Mo> end")

    lines = ada.heard("mo", "Mo")
    assert lines[:4] == ["[CQ:at,qq=all] <script>", "QUIT", " DCC x", "/part"]
    assert "".join(lines[4:-1]) == long
    wait_reply(host, "sent")


def test_tls_and_a_password(cleanup, log_in, start_bot):
    server = cleanup(IrcServer(PASSWORD))
    ada = log_in(server, "Ada")
    host = start_bot(
        server.tls_port, PASSWORD, server="localhost", tls="true", ca_file=server.certificate
    )
    wait_health(host, "irc", "ok")
    ada.type("", "/j Mo secret")
    ada.wait("mo", "<Mo> echo: secret")
    assert PASSWORD not in host.log


def test_a_wrong_password_is_told_and_not_shown(cleanup, start_bot):
    host = start_bot(cleanup(IrcServer(PASSWORD)).port, "wrong-word-9e4d")
    assert "password" in wait_health(host, "irc", "unauthorized")
    assert "wrong-word" not in host.log


@pytest.mark.parametrize("fault", ["stranger", "other name"])
def test_a_certificate_is_checked(server, start_bot, tmp_path, fault):
    settings = {"server": "localhost", "ca_file": make_certificate(tmp_path, "localhost")}
    if fault == "other name":
        settings = {"server": "127.0.0.1", "ca_file": server.certificate}
    host = start_bot(server.tls_port, tls="true", **settings)
    detail = wait_health(host, "irc", "down")
    assert "its certificate is not trusted" in detail
    assert ("mismatch" in detail) == (fault == "other name")


def test_plain_text_on_a_tls_port_gets_advice(server, start_bot):
    assert "does this port need TLS?" in wait_health(start_bot(server.tls_port), "irc", "down")


def test_a_taken_nickname_a_locked_channel_and_a_kick_show_in_status(server, log_in, start_bot):
    rival = log_in(server, "mo")
    for channel in ["#locked", "#keyed"]:
        rival.join(channel)
        rival.type("", f"/MODE {channel} +nk sesame")
        rival.wait(channel, "sesame")
    host = start_bot(server.port, channels="locked, #keyed sesame")
    wait_detail(host, "as Mo1; not in #locked: Cannot join channel (+k)")
    rival.wait("#keyed", "Mo1(")
    rival.type("", "/KICK #keyed Mo1")
    wait_detail(host, "not in #keyed: kicked")

    host.ask("send", stream_id="irc:#keyed", chat_type="group", text="hello?")
    wait_refused_delivery(host)
    assert "Cannot send to channel" in host.ask("replies")[0]["error"]


def test_a_line_that_the_server_never_confirms_is_not_repeated(cleanup, start_bot):
    listener = cleanup(socket.create_server(("127.0.0.1", 0)))
    listener.settimeout(60)
    host = start_bot(listener.getsockname()[1])

    def welcome():
        connection = cleanup(listener.accept()[0])
        connection.settimeout(60)
        connection.sendall(b":s 001 Mo :hi\r\n" + b"x" * 20000 + b"\r\n\r\nPING :a b\r\n")
        lines = cleanup(connection.makefile("rb"))
        assert b"PONG :a b\r\n" in iter(lines.readline, b"")
        return connection, (line for line in lines if line.startswith(b"PRIVMSG"))

    connection, messages = welcome()
    connection.sendall(b":ada!u@h NOTICE Mo :no\r\n:ada!u@h PRIVMSG Mo :one\r\n")
    assert next(messages) == b"PRIVMSG ada :echo: one\r\n"
    connection.shutdown(socket.SHUT_RDWR)
    wait_reply(host, "unknown")

    connection, messages = welcome()
    connection.sendall(b":ada!u@h PRIVMSG Mo :two\r\n")
    assert next(messages) == b"PRIVMSG ada :echo: two\r\n"
    connection.shutdown(socket.SHUT_RDWR)
    assert "no" not in [message["text"] for message in stored(host, "irc:ada")]


def test_a_reload_hands_over_what_was_received_but_not_yet_stored(cleanup, start_bot):
    listener = cleanup(socket.create_server(("127.0.0.1", 0)))
    listener.settimeout(60)
    host = start_bot(listener.getsockname()[1])
    assert host.reconfigure(host.config_file.read_text() + "[limits]\nposts_per_second = 5\n")
    connection = cleanup(listener.accept()[0])
    texts = [str(number) for number in range(10)]
    said = "".join(f":ada!u@h PRIVMSG Mo :{text}\r\n" for text in texts)
    connection.sendall(f":s 001 Mo :hi\r\n{said}PING :read\r\n".encode())
    assert b"PONG :read\r\n" in iter(cleanup(connection.makefile("rb")).readline, b"")
    connection.shutdown(socket.SHUT_RDWR)
    host.ask("reload", name="irc")
    assert [m["text"] for m in stored(host, "irc:ada") if not m.get("from_bot")] == texts


def test_a_silent_server_is_redialled(cleanup, start_bot):
    listener = cleanup(socket.create_server(("127.0.0.1", 0)))
    listener.settimeout(60)
    host = start_bot(listener.getsockname()[1], timeout_ms=100)
    cleanup(listener.accept()[0]).sendall(b":s 001 Mo :hi\r\n")
    cleanup(listener.accept()[0])
    host.wait_log("no answer within timeout_ms")


@pytest.fixture
def ada(server, log_in):
    """The operator of #tea, since she is the first there."""
    user = log_in(server, "Ada")
    user.join("#tea")
    return user


@pytest.fixture
def host(ada, server, start_bot):
    host = start_bot(server.port, channels="#tea")
    ada.wait("#tea", "Mo(")
    return host


def follow_notices(host):
    """Gives a function that waits for the next one."""
    seen = queue.SimpleQueue()

    def handle(event, params):
        if event == "on_notice":
            seen.put((params["kind"], params.get("sender_id"), params["data"]))

    host.attach({"name": "ears", "subscribe": [{"event": "on_notice"}]}, handle)
    return lambda: seen.get(timeout=60)


def call(host, action, **params):
    return host.ask("platform_call", stream_id="irc:#tea", action=action, params=params)


def wait_inside(host):
    wait_until(lambda: host.plugin("irc")["detail"] == "on 127.0.0.1 as Mo")


def test_a_model_s_markdown_is_made_clean_and_other_text_is_not(host, ada, model):
    model.script(say("## Plan\n**Step one** is in [the guide](https://example.org/g)\n&#13;QUIT"))
    ada.type("#tea", "how?")
    ada.wait("#tea", "QUIT")
    host.ask("send", stream_id="irc:#tea", text="**as it stands**")
    ada.wait("#tea", "stands")
    assert ada.heard("#tea", "Mo") == [
        "Plan",
        "Step one is in the guide (https://example.org/g)",
        "&#13;QUIT",
        "**as it stands**",
    ]


def test_a_refused_join_and_a_part_are_shown_and_tried_again(ada, server, start_bot):
    ada.type("", "/MODE #tea +i")
    ada.wait("#tea", "+i")
    host = start_bot(server.port, channels="#tea")
    host.wait_log("not in #tea: Cannot join channel (+i)")
    ada.type("", "/MODE #tea -i")
    wait_inside(host)

    call(host, "PART", args=["for a while"])
    host.wait_log("not in #tea: parted (for a while)")
    wait_until(lambda: sum("Mo(" in s and "joined" in s for s in ada.screen("#tea")) == 2)
    wait_inside(host)


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        (":s 437 Mo #TEA :Temporarily unavailable", "Temporarily unavailable (437)"),
        (":s 926 Mo #tea :Forbidden", "Forbidden (926)"),
        (":Mo!u@h JOIN #tea\r\n:Mo!u@h PART #tea :Removed", "parted (Removed)"),
        (":Mo!u@h JOIN #tea\r\n:op!u@h KICK #tea mo :Out", "kicked (Out)"),
        (":s 263 Mo JOIN :Try again", "the server did not answer the join"),
    ],
)
def test_whatever_keeps_the_bot_out_is_shown(cleanup, start_bot, answer, shown):
    listener = cleanup(socket.create_server(("127.0.0.1", 0)))
    listener.settimeout(60)
    host = start_bot(listener.getsockname()[1], channels="#tea key", timeout_ms=2000)
    connection = cleanup(listener.accept()[0])
    connection.settimeout(60)
    lines = cleanup(connection.makefile("rb"))

    def answer_join(text):
        while (line := lines.readline()) != b"JOIN #tea key\r\n":
            assert line
            if line.startswith(b"PING"):
                connection.sendall(line.replace(b"PING", b"PONG"))
        connection.sendall(f"{text}\r\n".encode())

    connection.sendall(b":s 001 Mo :hi\r\n")
    answer_join(answer)
    answer_join("PING :still-out")
    wait_detail(host, f"as Mo; not in #tea: {shown}")
    connection.sendall(b":Mo!u@h JOIN :#tea\r\n")
    wait_inside(host)
    connection.shutdown(socket.SHUT_RDWR)


def test_people_come_with_their_rank_and_mentions_and_go(host, ada, server, log_in):
    notice = follow_notices(host)
    bob = log_in(server, "Bob")
    bob.join("#tea")
    assert notice() == ("joined", "bob", {"name": "Bob"})

    def say_and_read(user, text):
        user.type("#tea", text)
        ada.wait("#tea", f"<Mo> echo: {text}")
        return next(message for message in stored(host, "irc:#tea") if message["text"] == text)

    first = say_and_read(ada, "meet BOB and Eve")
    assert (first["sender_role"], first["mentions"]) == ("admin", [{"id": "bob", "name": "Bob"}])
    assert say_and_read(bob, "hello")["sender_role"] == "member"
    ada.type("", "/MODE #tea +lh 9 Bob")
    bob.wait("#tea", "+lh")
    assert say_and_read(bob, "thanks")["sender_role"] == "admin"

    ada.type("", "/KICK #tea Bob")
    assert notice() == ("left", "bob", {"name": "Bob", "by": "ada"})
    ada.close()
    assert notice() == ("left", "ada", {"name": "Ada"})


def test_a_moderated_channel_mutes_the_bot_until_it_may_speak(host, ada, model):
    notice = follow_notices(host)
    ada.type("", "/MODE #tea +m")
    assert notice() == ("muted", "ada", {"name": "Ada"})
    ada.type("#tea", "anyone?")
    wait_until(lambda: stored(host, "irc:#tea"))
    host.settle("irc:#tea")
    assert not model.requests
    ada.type("", "/MODE #tea +v Mo")
    assert notice()[0] == "unmuted"
    ada.type("", "/MODE #tea -v Mo")
    assert notice()[0] == "muted"

    # The mute ends while the adapter is out of the channel, and a new process finds that out.
    ada.type("", "/KICK #tea Mo")
    ada.type("", "/MODE #tea -m")
    ada.wait("#tea", "-m")
    kill(host, "irc")
    assert notice()[0] == "unmuted"
    ada.type("#tea", "and now?")
    ada.wait("#tea", "<Mo> echo: and now?")


def test_a_plugin_s_command_is_answered_and_cannot_start_another(host, ada):
    with pytest.raises(Refused, match=r"\(482\)"):
        call(host, "KICK", args=["Ada"])
    with pytest.raises(Refused, match="control character"):
        call(host, "TOPIC", args=["tea\r\nPRIVMSG #tea :smuggled"])
    assert call(host, "TOPIC", args=["green: or black"]) == []
    assert {"numeric": 332, "args": ["#tea", "green: or black"]} in call(host, "TOPIC")

    ada.type("", "/MODE #tea +o Mo")
    ada.wait("#tea", "+o")
    call(host, "KICK", args=["Ada", "tea is over"])
    ada.wait("#tea", "tea is over")
    assert ada.heard("#tea", "Mo") == []
