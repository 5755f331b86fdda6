"""Twenty messages of four pictures each, against a whole host.

test/e2e/test_media.py uses the class. Run as a program, this is the row `media` of the benchmark:
flood.py API native|vision CONVERSATIONS WAY BYTES SECONDS prints each process's peak in MiB.
"""

import base64
import contextlib
import json
import random
import re
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import msgpack
from harness import BUILD, Host, free_port, wait_until
from mock_anthropic import MockAnthropic
from mock_model import MockModel
from mock_onebot import MockOneBot, segment
from mock_responses import MockResponses

MOCKS = {"chat": MockModel, "anthropic": MockAnthropic, "responses": MockResponses}
MESSAGES = 20
PICTURES = range(4 * MESSAGES)
PATIENCE = 600
ACCOUNT = 10001
PNG = b"\x89PNG\r\n\x1a\n"


def pictures_in(value):
    """The base64 of each picture in a request of any API."""
    if isinstance(value, str):
        found = re.match(r"(data:image/png;base64,)?(?=iVBORw0KGg)", value)
        return [value[found.end() :]] if found else []
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [picture for item in items for picture in pictures_in(item)]


class Flood(contextlib.ExitStack):
    """`think` is called for each request with pictures, and the model answers when it returns."""

    def __init__(self, api, native, conversations, size, think):
        super().__init__()
        self.conversations = conversations
        self.seen = set()  # the numbers of the pictures that reached the model whole
        self.bytes_in_flight = self.peak_bytes = 0
        self._noise = random.Random(46).randbytes(size - len(PNG) - 1)
        self._think = think
        self._lock = threading.Lock()
        self._port = free_port()
        self.model = self.enter_context(MOCKS[api]())
        self.model.respond = self._respond
        task = f"api = {api}\nbase_url = {self.model.url}\nmodel = m\n"
        self.config = (
            f"[model.actor]\n{task}[model.vision]\n{task}"
            f"[plugin]\nnative_multimodal = {native}\n"
            f"[plugin.onebot]\nlisten = 127.0.0.1:{self._port}\nmedia_allow_private = true\n"
        )

    def picture(self, number):
        return PNG + bytes([number]) + self._noise

    def _respond(self, body):
        pictures = [base64.b64decode(each) for each in pictures_in(body)]
        whole = {each[len(PNG)] for each in pictures if each == self.picture(each[len(PNG)])}
        size = sum(map(len, pictures))
        with self._lock:
            self.model.requests.clear()
            self.seen |= whole
            self.bytes_in_flight += size
            self.peak_bytes = max(self.peak_bytes, self.bytes_in_flight)
        if size:
            self._think()
        with self._lock:
            self.bytes_in_flight -= size

    def _user(self, message):
        return 100 + message % self.conversations

    def _stream(self, message):
        return f"onebot:{ACCOUNT}:private:{self._user(message)}"

    def dial(self):
        self.client = MockOneBot(self._port, ACCOUNT)
        self.callback(self.client.close)

    def _serve_pictures(self):
        picture = self.picture

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                data = picture(int(self.path[1:]))
                self.send_response(200)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                with contextlib.suppress(OSError):
                    self.wfile.write(data)

            def log_message(self, *_):
                pass

        server = self.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.socket.listen(len(PICTURES))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        self.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"

    def through_onebot(self, _host):
        site = self._serve_pictures()
        for message in range(MESSAGES):
            images = [segment("image", url=f"{site}/{4 * message + i}") for i in range(4)]
            self.client.say(f"look {message}", *images, user=self._user(message))

    def _post(self, message):
        images = [{"data": self.picture(4 * message + i)} for i in range(4)]
        posted = {"id": f"m{message}", "sender_id": "7", "text": "look", "images": images}
        params = {"stream_id": self._stream(message), "chat_type": "private", "message": posted}
        return msgpack.packb({"method": "post", "params": params})

    def over_one_connection(self, host):
        with host.control() as peer:
            for message in range(MESSAGES):
                peer.write(bytes([0x80, 0, 0, message]) + self._post(message))
            for _ in range(MESSAGES):
                assert "ok" in msgpack.unpackb(peer.read()[4:])

    def over_twenty_connections(self, host):
        together = threading.Barrier(MESSAGES)

        def post(message):
            with host.control() as peer:
                frame = self._post(message)
                together.wait()
                assert "ok" in peer.exchange(frame)

        with ThreadPoolExecutor(MESSAGES) as threads:
            list(threads.map(post, range(MESSAGES)))

    def _streams(self, host):
        ours = {self._stream(message) for message in range(MESSAGES)}
        return ours & {each["stream_id"] for each in host.ask("conversations")["items"]}

    def refs(self, host):
        rows = [row for each in self._streams(host) for row in host.ask("messages", stream_id=each)]
        return [image.get("ref") for row in rows for image in row["message"].get("images", [])]

    def wait_stored(self, host):
        wait_until(lambda: len(self.refs(host)) == len(PICTURES), PATIENCE)

    def settle(self, host):
        with host.control() as peer:
            peer.socket.settimeout(PATIENCE)
            for stream in self._streams(host):
                peer.ask("settle", stream_id=stream)

    def check_none_lost(self, host, native):
        """A turn shows a model that sees for itself only the latest of its pictures."""
        stored = (host.ask("image", ref=ref)["data"] for ref in self.refs(host))
        whole = [each[len(PNG)] for each in stored if each == self.picture(each[len(PNG)])]
        assert sorted(whole) == list(PICTURES)
        assert self.seen == set(PICTURES) or (native and self.conversations == 1 and self.seen)
        answered = {action["params"].get("user_id") for action in self.client.actions}
        assert answered >= {self._user(message) for message in range(MESSAGES)}


def peaks_mib(host):
    peaks = {}
    for pid in [host.pid, *host.children()]:
        status = Path(f"/proc/{pid}/status").read_text()
        name, kib = re.search(r"Name:\s*(\S+).*VmHWM:\s*(\d+)", status, re.DOTALL).groups()
        peaks[name] = int(kib) / 1024
    return peaks


def main(api, mode, conversations, way, size, seconds):
    native = mode == "native"
    flood = Flood(api, native, int(conversations), int(size), lambda: time.sleep(float(seconds)))
    with tempfile.TemporaryDirectory(prefix="bench-", dir=BUILD) as folder, flood:
        host = Host(Path(folder) / "host", flood.config, ["--plugin", "onebot"]).start()
        flood.callback(host.stop)
        flood.dial()
        getattr(flood, way)(host)
        flood.wait_stored(host)
        flood.settle(host)
        peaks = peaks_mib(host)
        flood.check_none_lost(host, native)
    print(json.dumps(peaks))


if __name__ == "__main__":
    main(*sys.argv[1:])
