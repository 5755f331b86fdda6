"""Search by meaning through the real host, against a mock that knows a few synonyms."""

import contextlib
import sqlite3

import pytest
from harness import Host, wait_until
from mock_embedding import MockEmbedding
from mock_model import Gate, error, prompt_text

STREAM = "test:a"
FACT, QUESTION = "puppy unwell", "dog sick"
CHATTER = ["rates rose", "lunch soon", "nice weather"]
PATIENT = "[limits]\nquery_embedding_ms = 60000\n"


@pytest.fixture
def embedder():
    with MockEmbedding() as mock:
        mock.synonyms = {"puppy": "dog", "unwell": "sick"}
        yield mock


def config(embedder, name="small", more=PATIENT):
    return f"[model.embedding]\nbase_url = {embedder.url}\nmodel = {name}\n{more}"


def tell(host: Host, *texts: str, stream: str = STREAM, **fields: object) -> list[str]:
    """They are history, so they start no turn. Gives their ids."""
    return [host.post(stream, text, "group", time=1_700_000_000, **fields)["id"] for text in texts]


def vectors(host: Host) -> dict:
    return host.status()["chat"].get("vectors")


def wait_state(host: Host, state: str = "ready") -> None:
    wait_until(lambda: vectors(host)["state"] == state)


def found(host: Host, query: str = QUESTION, **params: object) -> list[str]:
    results = host.ask("search", query=query, **params)
    return [(each.get("message") or each["document"])["text"] for each in results]


def times_sent(embedder, words: str) -> int:
    return sum(words in text for text in embedder.texts)


def stored(host: Host) -> int:
    """How many vectors there are. Each has its signs, and no others are left."""
    (file,) = host.state_dir.glob("*.db")
    with contextlib.closing(sqlite3.connect(f"file:{file}?mode=ro", uri=True)) as database:
        database.execute("BEGIN")
        items = database.execute("SELECT key FROM vectors WHERE numbers NOT NULL").fetchall()
        blocks = database.execute("SELECT width, body FROM sign_blocks").fetchall()
    signs = [
        int.from_bytes(body[at : at + 8], "little")
        for width, body in blocks
        for at in range(3, len(body), width)
        if any(body[at : at + width])
    ]
    assert sorted(signs) == sorted(key for (key,) in items) and bool(blocks) == bool(items)
    return len(items)


def test_a_few_lines_and_documents_are_found_by_meaning_and_others_are_not(start_host, embedder):
    host = start_host(config(embedder))
    host.adapter()
    tell(host, *CHATTER)
    host.post("test:live", FACT)
    host.ask("save_document", shelf="vet", name="care", parts=["unwell puppy", "opening hours"])
    host.settle("test:live")
    wait_state(host)
    assert FACT in found(host, stream_id="test:live")
    assert found(host, stream_id=STREAM) == []
    assert found(host, stream_id=STREAM, shelves=["vet"]) == ["unwell puppy"]
    assert found(host, "volcano") == found(host, "volcano", nearby=True) == []
    assert found(host, "lunch") == ["lunch soon"]
    assert "up to date" in host.cli("status").stdout
    assert "embedding" in [row["task"] for row in host.ask("costs")["tasks"]]


def test_embedding_uses_up_no_budget_in_tokens(start_host, embedder):
    host = start_host(config(embedder, more="[plugin.guard]\ndaily_tokens = 20\n"))
    adapter = host.adapter()
    tell(host, *(f"line {number} of many" for number in range(50)))
    wait_state(host)
    assert host.ask("costs")["total"]["tokens"] > 20
    host.post("test:live", "hello")
    assert adapter.next()["text"]


def test_old_history_is_embedded_once_across_restarts(start_host, embedder):
    host = start_host()
    tell(host, FACT, *(f"line{number}" for number in range(1100)))
    assert vectors(host) is None and found(host) == []
    gate = Gate()
    embedder.respond = lambda _: gate.hold() if len(embedder.requests) == 10 else None
    assert host.reconfigure(config(embedder))
    held = embedder.wait_requests(10)[-1]["input"][1:]
    assert "Ada: line1099" in embedder.texts and 0 < vectors(host)["waiting"] < 1000
    host.restart()
    wait_state(host)
    assert found(host) == [FACT]
    assert times_sent(embedder, "Ada: ") == 1101 + len(held) and stored(host) == 1101


@pytest.mark.parametrize("change", ["name", "dimensions", "seed"])
def test_another_model_embeds_everything_again(start_host, embedder, change):
    host = start_host(config(embedder))
    tell(host, FACT, *CHATTER)
    wait_state(host)
    if change == "name":
        assert host.reconfigure(config(embedder, "large"))
    else:
        setattr(embedder, change, 128)
        tell(host, "anything")
    wait_until(lambda: times_sent(embedder, FACT) == 2)
    wait_state(host)
    assert found(host) == [FACT] and stored(host) == (4 if change == "name" else 5)


def test_no_model_sees_what_is_switched_off_reset_or_recalled(start_host, embedder):
    host = start_host()
    tell(host, "secret before")
    host.ask("reset", stream_id=STREAM)
    tell(host, FACT, stream="test:off")
    host.ask("save_document", stream_id="test:off", parts=["secret note"])
    host.ask("recall", stream_id="test:b", message_id=tell(host, "secret", stream="test:b")[0])
    host.settle("test:b")
    assert host.reconfigure(config(embedder, more=PATIENT + "[chat.test:off]\nenabled = false\n"))
    tell(host, "secret after", stream="test:off")
    wait_state(host)
    assert found(host, stream_id="test:off") == []
    assert [times_sent(embedder, words) for words in ("secret", FACT, QUESTION)] == [0, 0, 0]
    assert host.reconfigure(config(embedder))
    wait_state(host)
    assert found(host, stream_id="test:off") == [FACT]


def test_edits_recalls_resets_and_retention_reach_the_vectors(start_host, embedder):
    host = start_host(config(embedder))
    edited, recalled, _ = tell(host, "lunch soon", FACT, "rates rose")
    host.ask("save_document", stream_id=STREAM, parts=[FACT])
    wait_state(host)
    host.ask("edit", stream_id=STREAM, message_id=edited, text="unwell puppy")
    host.ask("recall", stream_id=STREAM, message_id=recalled)
    host.settle(STREAM)
    wait_state(host)
    assert found(host) == ["unwell puppy"] and stored(host) == 3
    host.ask("reset", stream_id=STREAM)
    assert found(host, stream_id=STREAM, notes=True) == []
    host.config_file.write_text(config(embedder, more="[host]\nkeep_history_days = 0.000001\n"))
    host.restart()
    wait_until(lambda: stored(host) == 0)


def test_erasure_reaches_a_vector_that_is_on_its_way(start_host, embedder):
    host = start_host(config(embedder))
    tell(host, "stored words")
    tell(host, "lunch soon", sender_id="bob")
    wait_state(host)
    gate = Gate()
    embedder.script(gate.hold())
    tell(host, FACT)
    wait_until(lambda: times_sent(embedder, FACT))
    assert host.cli("erase", "test:ada", "--yes").returncode == 0
    gate.open()
    wait_state(host)
    assert found(host) == [] and stored(host) == 1


def test_a_text_that_is_too_long_or_refused_blocks_no_other(start_host, embedder):
    embedder.longest = 300
    embedder.respond = lambda body: error(400, "bad input") if "poison" in str(body) else None
    host = start_host(config(embedder))
    long = f"{FACT} " * 1000
    tell(host, FACT, "poison", " ", long, *CHATTER)
    wait_state(host)
    assert sorted(found(host)) == [FACT, long]
    assert vectors(host)["passed_over"] == 1 and not host.status()["troubles"]
    assert found(host, "poison") == ["poison"] and vectors(host)["state"] == "ready"
    before = times_sent(embedder, "poison")
    wait_state(host.restart())
    assert times_sent(embedder, "poison") == before


def test_a_text_that_breaks_the_server_is_passed_over_until_the_next_start(start_host, embedder):
    embedder.respond = lambda body: error(500, "oops") if "poison" in str(body) else None
    host = start_host(config(embedder))
    tell(host, FACT, "poison")
    wait_state(host)
    assert found(host) == [FACT] and vectors(host)["passed_over"] == 1
    embedder.respond = None
    host.restart()
    wait_until(lambda: stored(host) == 2)


def test_memory_recalls_by_meaning_and_a_replay_asks_no_model(start_host, embedder, model):
    short = PATIENT + "[context]\nhistory_messages = 2\n"
    host = start_host(config(embedder, more=short), plugins=["memory"])
    host.adapter()
    tell(host, FACT, *CHATTER)
    wait_state(host)
    host.post(STREAM, f"is my {QUESTION}?", "group", mentions_bot=True)
    host.settle(STREAM)
    assert FACT in prompt_text(model.requests[0])
    wait_state(host)
    sent = len(embedder.requests)
    result = host.replay(STREAM, "--no-default-plugins", "--plugin", "memory")
    assert result["turns"] and not result["differences"] and len(embedder.requests) == sent


def test_words_serve_while_the_model_is_down(start_host, embedder):
    host = start_host(config(embedder))
    wait_state(host)
    embedder.respond = error(503, "loading")
    tell(host, FACT)
    wait_state(host, "down")
    assert found(host, "puppy") == [FACT] and found(host) == []
    assert not times_sent(embedder, QUESTION)
    assert "1 text to embed; the model is down" in host.cli("status").stdout
    assert [each["subject"] for each in host.status()["troubles"]] == ["embedding"]
    embedder.respond = None
    wait_state(host)
    assert found(host) == [FACT] and not host.status()["troubles"]


def test_only_one_search_waits_for_a_model_that_hangs(start_host, embedder):
    host = start_host(config(embedder, more="[limits]\nquery_embedding_ms = 300\n"))
    tell(host, FACT)
    wait_state(host)
    gate = Gate()
    embedder.respond = gate.hold()
    for _ in range(5):
        assert found(host, "puppy now") == [FACT]
    assert vectors(host)["state"] == "slow" and times_sent(embedder, "puppy now") <= 1
    gate.open()
    wait_until(lambda: found(host) == [FACT])
