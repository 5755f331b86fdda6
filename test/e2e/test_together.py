"""Where the gate, search, `embed`, erasure and replay meet, with the shipped config."""

import sys
import threading
from pathlib import Path
from typing import Any

import pytest
from harness import SDK_ENV, Refused, wait_until
from mock_embedding import MockEmbedding
from peer import PATIENCE
from test_attention import judged, shipped
from test_embed import section
from test_erase import BO, GROUP, SECRET, ZED, assert_gone, erase, speak

EMBEDDER = """
import ndfc

plugin = ndfc.Plugin("embedder")

@plugin.on("on_chatter_step")
async def embed(call):
    try:
        await plugin.host.embed(texts=["some words"], task="vectors")
    except ndfc.HostError:
        pass

plugin.run()
"""

FINDER = """
import ndfc

plugin = ndfc.Plugin("finder")

@plugin.on("on_message_received")
async def find(call):
    hits = await plugin.host.search(query="password", stream_id=call.stream_id, notes=True)
    notes = [hit["document"]["text"] for hit in hits if "document" in hit]
    call.message = call.message | {"text": f"{len(notes)} found"}

plugin.run()
"""


def test_a_reply_that_arrives_during_a_turn_is_not_in_the_gates_history(
    start_host: Any, model: Any
) -> None:
    """Or the verdict would hang on which came first, and a replay could not know that."""
    stage = shipped(start_host, model)
    has_begun = threading.Event()
    stage.adapter.respond = lambda _: has_begun.wait(PATIENCE) and None

    def hold(event: str, params: Any) -> None:
        if event.endswith("fetch_unreads") and params["messages"][-1]["text"] == "and another":
            has_begun.set()
            wait_until(lambda: "Sure" in str(stage.host.ask("messages", stream_id="test:group")))

    early = {"event": "fetch_unreads", "weight": 100, "timeout_ms": 60000}
    stage.host.attach({"name": "holder", "subscribe": [early]}, hold)
    stage.post("group", "tell a joke", mentions_bot=True)
    stage.adapter.next()
    stage.say("group", "and another")
    assert judged(stage) == ['"Ada": "and another"']
    assert stage.host.replay("test:group")["differences"] == []


def test_an_erasure_behind_a_refused_message_leaves_no_empty_line_in_a_replay(
    start_host: Any, model: Any
) -> None:
    stage = shipped(start_host, model)
    stage.say("group", "nice day", sender="bo")
    stage.say("group", "so it is", sender="zed")
    erase(stage.host)
    stage.say("group", "neo is quiet today", sender="bo")
    stage.say("group", "hello", sender="bo", mentions_bot=True)
    assert stage.host.replay("test:group")["differences"] == []


@pytest.mark.parametrize("method", ["search", "documents"])
def test_an_empty_stream_id_is_not_every_conversation(start_host: Any, method: str) -> None:
    host = start_host()
    host.post("test:a", "a secret", time=1000)
    host.ask("save_document", stream_id="test:a", parts=["a secret"])
    query = {"query": "secret"} if method == "search" else {}
    assert host.ask(method, **query)
    with pytest.raises(Refused, match="stream_id is empty"):
        host.ask(method, stream_id="", **query)


def test_a_replay_sends_no_plugins_texts_to_be_embedded(start_host: Any, tmp_path: Path) -> None:
    (tmp_path / "embedder.py").write_text(EMBEDDER)
    plugin = f"{sys.executable} {tmp_path}/embedder.py"
    with MockEmbedding() as embedder:
        host = start_host(section(embedder), plugins=[plugin], env=SDK_ENV | {"KEY": "a-long-key"})
        host.adapter()
        host.post("test:a", "hello")
        host.settle("test:a")
        result = host.replay("test:a", "--no-default-plugins", "--plugin", plugin)
        assert embedder.texts == ["some words"]
    assert (result["turns"], result["differences"]) == (1, [])


def test_a_search_during_intake_replays_and_keeps_no_copy_of_a_note(
    start_host: Any, tmp_path: Path
) -> None:
    (tmp_path / "finder.py").write_text(FINDER)
    plugin = f"{sys.executable} {tmp_path}/finder.py"
    host = start_host(plugins=[plugin], env=SDK_ENV)
    adapter = host.adapter()
    host.post(GROUP, "long ago", "group", time=1000, **ZED)
    host.ask("save_document", stream_id=GROUP, parts=[f"password {SECRET}"], sender_id="zed")
    speak(host, GROUP, "password?", BO)
    assert adapter.next()["text"] == "echo: 1 found"
    assert host.replay(GROUP, "--no-default-plugins", "--plugin", plugin)["differences"] == []
    erase(host)
    assert_gone(host)
