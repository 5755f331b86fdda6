"""Each limit refuses with its name, at little cost in memory, and the host goes on."""

import re
import resource
import struct
import threading
from pathlib import Path

import pytest
from harness import HOST, Refused
from mock_model import Gate, last_user_text

MIB = 1 << 20
# A sanitizer maps terabytes, so only a plain build can run under a cap on its memory.
SANITIZED = re.search(rb"__[at]san_init", HOST.read_bytes())
ALLOWANCE = 192 * MIB
PNG = b"\x89PNG\r\n\x1a\n"


def memory(host, field):
    status = Path(f"/proc/{host.pid}/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+) kB", status)[1]) << 10


@pytest.fixture
def capped(start_host):
    """Starts a host that may take ALLOWANCE more than it has when it is ready."""
    started = []

    def start(config=""):
        options = {"ASAN_OPTIONS": "quarantine_size_mb=1:max_allocation_size_mb=64"}
        host = start_host(config, env=options)
        if not SANITIZED:
            # This cap also counts what is only reserved, such as the stacks of worker threads.
            cap = memory(host, "VmData") + 2 * ALLOWANCE
            resource.prlimit(host.pid, resource.RLIMIT_DATA, (cap, cap))
        started.append((host, memory(host, "VmHWM")))
        return host

    yield start
    for host, at_rest in started:
        growth = memory(host, "VmHWM") - at_rest
        print(f"its peak grew by {growth / MIB:.1f} MiB")
        assert growth < ALLOWANCE or b"__tsan_init" in HOST.read_bytes()


def expect_still_serving(host):
    adapter = host.adapter()
    host.post("test:other", "hello")
    assert adapter.next()["text"] == "echo: hello"


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def test_a_message_is_taken_at_each_limit_and_refused_past_it(capped):
    host = capped()
    limits = [
        (65536, lambda n: {"text": "x" * n}, "message_bytes"),
        (10 * MIB, lambda n: {"images": [{"data": PNG.ljust(n)}]}, "image_bytes"),
        (32, lambda n: {"images": [{"data": PNG}] * n}, "images is over the limit of 32"),
        (16, lambda n: {"extra": nested(n)}, "nested over 16 deep"),
        (512, lambda n: {"sender_id": "x" * n}, "sender_id is over the limit of 512"),
    ]
    for limit, fields, name in limits:
        host.post("quiet:1", **{"text": "hi"} | fields(limit))
        with pytest.raises(Refused, match=name) as refusal:
            host.post("quiet:1", **{"text": "hi"} | fields(limit + 1))
        assert not str(refusal.value).startswith("try again")
    for _ in range(2):
        with pytest.raises(Refused, match="message_bytes"):
            host.post("quiet:1", "x" * 31 * MIB)
    assert len(host.ask("messages", stream_id="quiet:1")) == len(limits)
    expect_still_serving(host)


def test_a_frame_costs_no_more_than_it_holds(capped):
    host = capped()
    frames = [
        (b"\xdd\xff\xff\xff\xff", "cut short"),
        (b"\xdb\x7f\xff\xff\xff", "cut short"),
        (b"\x91" * 33 + b"\1", "nested over 32 deep"),
        (b"\x91" * 31 * MIB, "nested over 32 deep"),
        (b"\xdd" + struct.pack(">I", 31 * MIB) + b"\x90" * 31 * MIB, "over 1000000 items"),
        (b"\xdd" + struct.pack(">I", 1000000) + b"\x90" * 1000000, "over 10,000 requests"),
    ]
    with host.control() as peer:
        for frame, cause in frames:
            assert cause in peer.exchange(frame)["error"]
    for size in (33 * MIB, 1 << 40, (1 << 64) - 1):
        with host.control() as peer:
            peer.socket.sendall(b"\1" + size.to_bytes(8))
            with pytest.raises(ConnectionError):
                peer.read()
    expect_still_serving(host)


def post_many(peer, stream, numbers, text="flood"):
    """In one frame. Gives the refusals."""
    messages = [{"id": str(number), "sender_id": "eve", "text": text} for number in numbers]
    posts = [{"stream_id": stream, "chat_type": "private", "message": each} for each in messages]
    answers = peer.exchange([{"method": "post", "params": params} for params in posts])
    return [answer["error"] for answer in answers if "error" in answer]


def test_a_backlog_waits_on_disk_and_ends_at_its_limit(capped, model):
    host = capped()
    model.script(Gate().hold())
    host.post("quiet:1", "hello")
    model.wait_requests(1)
    with host.control() as peer:
        batches = [range(start, start + 100) for start in range(0, 2100, 100)]
        refusals = [e for batch in batches for e in post_many(peer, "quiet:1", batch, "x" * 4096)]
    assert refusals == ["try again: 2000 messages are waiting ([limits] backlog)"] * 100
    expect_still_serving(host)


def test_a_conversation_has_a_rate_of_its_own(capped):
    host = capped("[limits]\nposts_per_second = 1")
    with host.control() as peer:
        refusals = post_many(peer, "quiet:1", range(1000))
    assert set(refusals) == {"try again: over 1 posts a second ([limits] posts_per_second)"}
    assert len(host.ask("messages", stream_id="quiet:1")) == 1000 - len(refusals)
    expect_still_serving(host)


def test_a_flood_in_one_conversation_starves_no_other(start_host, model):
    """The flood does not end until the others have been answered, by a model that takes one call
    at a time."""
    actor = f"[model.actor]\nbase_url = {model.url}\nmodel = mock\nmax_in_flight = 1\n"
    host = start_host(actor, defaults=True)
    adapter = host.adapter()
    is_full, is_over = threading.Event(), threading.Event()

    def flood():
        with host.control() as peer:
            start = 0
            while not is_over.is_set():
                if post_many(peer, "quiet:flood", range(start, start := start + 500)):
                    is_full.set()

    flooder = threading.Thread(target=flood)
    flooder.start()
    try:
        assert is_full.wait(60)
        for number in range(5):
            before = len(model.requests)
            host.post(f"test:{number}", f"hello {number}")
            assert adapter.next()["text"] == f"echo: hello {number}"
            asked = [last_user_text(body) for body in model.requests[before:]]
            assert asked.index(f"hello {number}") < 5, "the flood had many turns meanwhile"
    finally:
        is_over.set()
        flooder.join()
