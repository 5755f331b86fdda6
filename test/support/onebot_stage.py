"""What the tests of the OneBot adapter share."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import free_port, wait_until
from mock_onebot import MockOneBot
from poller import stored, wait_health

ACCOUNT = 2**53 + 1
GROUP = f"onebot:{ACCOUNT}:group:5"
PRIVATE = f"onebot:{ACCOUNT}:private:7"
TOKEN = "onebot-token-5f3a9c"
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(64)


class Stage:
    """A host with the adapter, and the clients that have dialled it."""

    def __init__(self, start_host):
        self._start_host = start_host
        self.port = free_port()
        self.clients = []

    def start(self, config="", plugins=()):
        self.host = self._start_host(
            config=f"[bot]\nname = Mo\n[plugin.onebot]\nlisten = 127.0.0.1:{self.port}\n"
            f"token_env = QQ_TOKEN\n{config}",
            plugins=["onebot", *plugins],
            env={"QQ_TOKEN": TOKEN},
        )
        return self.host

    def dial(self, account=ACCOUNT, token=TOKEN, **options):
        self.clients.append(MockOneBot(self.port, account, token, **options))
        return self.clients[-1]

    def redial(self):
        wait_health(self.host, "onebot", "connecting")
        return self.dial()

    def heard(self, stream, count=1):
        """The messages that people wrote there, once there are that many."""

        def messages():
            return [m for m in stored(self.host, stream) if not m.get("from_bot")]

        wait_until(lambda: len(messages()) >= count)
        return messages()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self.clients:
            client.close()
        assert TOKEN not in self.host.log


@contextmanager
def file_server():
    """Serves `.files` by path, and PICTURE for any other. `.paths` is what was asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.paths.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(self.server.files.get(self.path, PICTURE))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths = []
        server.files = {}
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()
