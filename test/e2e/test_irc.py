"""The IRC adapter in a whole host, through ngIRCd, with ii as the person."""

import socket
from contextlib import ExitStack, closing

import pytest
from harness import wait_until
from irc_peers import II, NGIRCD, IrcServer, IrcUser, make_certificate
from mock_model import Gate, say
from poller import stored, wait_health, wait_refused_delivery, wait_reply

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
