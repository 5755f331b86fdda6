"""Many pictures against the real host. A sanitizer's memory says little, so the peak is measured
by `./dev bench media`; these tests check that nothing is lost and what is in flight."""

import threading

import pytest
from flood import MOCKS, PATIENCE, Flood
from harness import wait_until
from mock_onebot import text_of

SIZE = 100_000
BUDGET = 9 * SIZE


@pytest.mark.parametrize(
    "api, native, conversations, way",
    [
        *((api, True, 20, "through_onebot") for api in MOCKS),
        ("chat", False, 20, "through_onebot"),
        ("anthropic", False, 1, "over_one_connection"),
        ("responses", True, 1, "through_onebot"),
        ("chat", True, 20, "over_twenty_connections"),
    ],
)
def test_no_picture_is_lost_and_text_does_not_wait(start_host, api, native, conversations, way):
    may_answer = threading.Event()
    with Flood(api, native, conversations, SIZE, lambda: may_answer.wait(PATIENCE)) as flood:
        flood.callback(may_answer.set)
        config = f"[limits]\nmedia_bytes = {BUDGET + 100}\n[context]\nmax_image_bytes = {BUDGET}\n"
        host = start_host(flood.config + config, plugins=["onebot"], defaults=True)
        flood.dial()
        getattr(flood, way)(host)
        flood.wait_stored(host)
        wait_until(lambda: flood.bytes_in_flight >= (8 if conversations > 1 else 1) * SIZE)

        flood.client.say("only words", user=7)
        assert text_of(flood.client.next()) == "echo: only words"
        may_answer.set()
        flood.settle(host)
        flood.check_none_lost(host, native)
        assert flood.peak_bytes <= BUDGET


def test_a_plugin_sees_and_may_return_a_large_picture(start_host):
    def keep(event, params):
        if event == "before_llm_request":
            return {"decision": "success", "set": {"payloads": params["payloads"]}}
        return None

    with Flood("anthropic", True, 20, SIZE, lambda: None) as flood:
        host = start_host(flood.config, plugins=["onebot"])
        host.attach({"name": "editor", "subscribe": [{"event": "before_llm_request"}]}, keep)
        flood.dial()
        flood.over_one_connection(host)
        flood.settle(host)
        flood.check_none_lost(host, native=True)
