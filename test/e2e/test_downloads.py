"""How an adapter shares its downloads between conversations, seen through OneBot."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import PATIENCE, wait_until
from mock_onebot import segment
from onebot_stage import ACCOUNT, PICTURE, Stage
from poller import stored

PRIVATE_NETWORK = "media_allow_private = true\n"


@pytest.fixture
def stage(start_host):
    with Stage(start_host) as stage:
        yield stage


@pytest.fixture
def site():
    """A path under /held is answered only once `released` is set."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.paths.append(self.path)
            if self.path.startswith("/held"):
                server.released.wait(PATIENCE)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(PICTURE + self.path.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths = []
        server.released = threading.Event()
        server.handle_error = lambda *_: None  # A download that was given up has hung up.
        server.picture = lambda path: segment(
            "image", url=f"http://127.0.0.1:{server.server_port}{path}"
        )
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.released.set()
        server.shutdown()


def in_group(number):
    return f"onebot:{ACCOUNT}:group:{number}"


def test_stalled_downloads_in_one_group_hold_up_no_other_chat(stage, site):
    host = stage.start(PRIVATE_NETWORK + "media_timeout_ms = 300000\n")
    client = stage.dial()
    for number in range(16):
        client.say(f"slow {number}", site.picture(f"/held/{number}"), group=5)
    client.say("quick", site.picture("/quick"), group=6)
    assert len(stage.heard(in_group(6), 1)[0]["images"]) == 1
    assert not stored(host, in_group(5))

    site.released.set()
    late = stage.heard(in_group(5), 16)
    assert [(each["text"], len(each["images"])) for each in late] == [
        (f"slow {number}", 1) for number in range(16)
    ]


def test_messages_behind_a_stall_are_kept_without_their_pictures(stage, site):
    stage.start(PRIVATE_NETWORK + "media_timeout_ms = 500\n")
    client = stage.dial()
    for number in range(16):
        client.say(f"slow {number}", site.picture(f"/held/{number}"), group=5)
    assert [each["text"] for each in stage.heard(in_group(5), 16)] == [
        f"slow {number} [image]" for number in range(16)
    ]


def test_conversations_take_turns_at_the_budget(stage, site):
    """Four pictures may be 20 MiB, so two such messages load at once."""
    stage.start(PRIVATE_NETWORK + "media_timeout_ms = 300000\n")
    client = stage.dial()
    for name, group in [("a1", 1), ("a2", 1), ("b", 2), ("c", 3)]:
        client.say(*[site.picture(f"/held/{name}/{number}") for number in range(4)], group=group)
    client.say("only words", group=4)
    stage.heard(in_group(4), 1)
    wait_until(lambda: len(site.paths) == 2)
    assert sorted(site.paths) == ["/held/a1/0", "/held/b/0"]

    site.released.set()
    for group, count in [(1, 2), (2, 1), (3, 1)]:
        assert [len(each["images"]) for each in stage.heard(in_group(group), count)] == [4] * count
