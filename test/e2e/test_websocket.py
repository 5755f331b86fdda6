"""The kit's WebSocket client, against the server of the `websockets` package and raw bytes."""

import asyncio
import base64
import hashlib
import json
import re
import socket
import subprocess
from contextlib import ExitStack, suppress

import pytest
from harness import BUILD, PATIENCE, environment, free_port
from mock_network import REMOTE, Authority, MockProxy
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

REFUSED = "the server does not open a WebSocket there"


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def dial(stack, tmp_path):
    def dial(url, **env):
        command = [BUILD / "test/support/websocket-echo", url]
        env = environment(tmp_path, {"no_proxy": "", "NO_PROXY": ""} | env)
        client = stack.enter_context(subprocess.Popen(command, env=env, stdout=subprocess.PIPE))
        stack.callback(client.kill)
        return client

    return dial


def ending(client):
    said = client.communicate(timeout=PATIENCE)[0].decode()
    assert client.returncode == 0
    return said


class Server:
    """It runs on the test's own thread, and only inside `run`, so it reads nothing in between. The
    package's threaded server would use one TLS connection from two threads, which is unsafe."""

    def __init__(self, runner, tls):
        self.runner = runner
        self.connections = asyncio.Queue()
        self.server = self.run(self._listen(tls))
        self.port = self.server.sockets[0].getsockname()[1]

    def run(self, work):
        return self.runner.run(asyncio.wait_for(work, PATIENCE))

    async def _listen(self, tls):
        async def hold(connection):
            self.connections.put_nowait(connection)
            await connection.wait_closed()

        return await serve(hold, "127.0.0.1", 0, ssl=tls, max_size=None, ping_interval=None)

    def accept(self):
        self.peer = self.run(self.connections.get())
        assert self.hear() == "first"

    def say(self, *texts):
        for text in texts:
            self.run(self.peer.send(text))

    def hear(self):
        return json.loads(self.run(self.peer.recv()))


@pytest.fixture
def listen(stack):
    return lambda tls=None: Server(stack.enter_context(asyncio.Runner()), tls)


@pytest.mark.parametrize("route", ["ws", "wss", "ws by proxy", "wss by proxy"])
def test_a_conversation_on_each_route(stack, tmp_path, dial, listen, route):
    scheme = route.split()[0]
    authority = Authority(tmp_path)
    tls = authority.server_context()
    tls.set_alpn_protocols(["h2", "http/1.1"])
    server = listen(tls if scheme == "wss" else None)
    proxy = stack.enter_context(MockProxy())
    tunnel = f"{REMOTE}:{443 if scheme == 'wss' else 80}"
    proxy.tunnels[tunnel] = server.port
    host = REMOTE if "proxy" in route else f"127.0.0.1:{server.port}"
    env = dict.fromkeys(["http_proxy", "https_proxy"], proxy.url)
    client = dial(f"{scheme}://{host}/a?v=10", SSL_CERT_FILE=str(authority.ca), **env)

    server.accept()
    request = server.peer.request
    assert (request.path, request.headers["Host"]) == ("/a?v=10", host)
    assert proxy.asked == ([tunnel] if "proxy" in route else [])
    # The server stops reading after 16 messages, so the client's writes come to block.
    texts = ["", "你好", *map(str, range(100)), *(letter * 2_000_000 for letter in "abcdefghijkl")]
    server.say(*texts, ["in ", "three ", "frames"])
    assert all(server.hear() == text for text in [*texts, "in three frames"])
    server.run(server.run(server.peer.ping()))
    server.run(server.peer.close(4004, "a secret"))
    assert ending(client) == "4004 0 the server closed the connection"


def test_a_pause_holds_messages_back_and_a_close_is_the_last_thing_done(dial, listen):
    server = listen()
    client = dial(f"ws://127.0.0.1:{server.port}")
    server.accept()
    server.say("pause", "x" * 100_000)
    assert [server.hear(), server.hear()] == ["resumed", "x" * 100_000]
    server.say("close")
    with pytest.raises(ConnectionClosed) as closed:
        server.hear()
    assert closed.value.rcvd.code == 4000
    assert ending(client) == ""


def test_what_keeps_it_from_connecting_is_named(tmp_path, dial, listen):
    server = listen(Authority(tmp_path).server_context())
    client = dial(f"wss://127.0.0.1:{server.port}")
    assert "certificate" in server.run(asyncio.to_thread(ending, client))
    assert "connect" in ending(dial(f"ws://127.0.0.1:{free_port()}"))
    for url in ("", "nowhere", f"ws://127.0.0.1:{server.port}/a\r\nb: c"):
        assert ending(dial(url)) == "0 0 the address is not a URL"


OPEN = b"HTTP/1.1 101 \r\nUpgrade: websocket\r\nsec-websocket-accept:  KEY\r\n\r\n"
ANSWERS = {
    "a frame with the head": (OPEN + b"\x88\x02\x0f\xae", "4014 0 the server closed"),
    "a cut frame": (OPEN + b"\x81\x05ab", "0 0 the connection dropped"),
    "a huge frame": (OPEN + b"\x81\x7f\0\0\0\1\0\0\0\0a", "0 0 the server sent a message over"),
    "broken UTF-8": (OPEN + b"\x81\x01\xff", "0 0 the server broke"),
    "another key": (OPEN.replace(b"KEY", b"KEYx"), f"0 0 {REFUSED}"),
    "a refusal": (b"HTTP/1.1 401 No\r\n\r\n", f"0 401 {REFUSED}"),
    "another protocol": (b"SSH-2.0 101\r\n\r\n", f"0 0 {REFUSED}"),
    "an endless head": (OPEN[:-2] + b"a" * 20_000, f"0 0 {REFUSED}"),
    "nothing": (b"", "0 0 the connection dropped"),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_an_odd_answer_ends_it_with_the_cause(stack, dial, name):
    answer, expected = ANSWERS[name]
    server = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    server.settimeout(PATIENCE)
    client = dial(f"ws://127.0.0.1:{server.getsockname()[1]}")
    peer = stack.enter_context(server.accept()[0])
    key = re.search(rb"Key: (\S+)", peer.recv(4096))[1]
    digest = hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest()
    with suppress(OSError):
        peer.sendall(answer.replace(b"KEY", base64.b64encode(digest)))
        peer.shutdown(socket.SHUT_WR)
    assert ending(client).startswith(expected)
