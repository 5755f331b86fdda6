"""The bundled plugin `memory`: recall before a turn, its search tool, links, replay and erasure."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import pytest
import test_meaning
from harness import ROOT, Host, wait_until
from mock_embedding import MockEmbedding
from mock_model import Gate, call, prompt_text, say
from test_erase import BO, NAME, SECRET, ZED, assert_gone, erase, speak

SHORT = "[bot]\ntimezone = Asia/Shanghai\n[context]\nhistory_messages = 2\n"
IMPATIENT = "[plugin.memory]\ntimeout_ms = 50\n"
PRIVATE, GROUP, AWAY = "test:private:ada", "test:group", "away:private:zed"
LONG_AGO = 1_700_000_000  # 2023-11-15 in Shanghai, and the day before in London


def tell(host: Host, stream: str, *texts: str, **fields: Any) -> list[str]:
    """As history, with enough after it that no session opens with it."""
    kind = "private" if "private" in stream else "group"
    lines = [*texts, *(f"padding {number}" for number in range(5))]
    return [host.post(stream, each, kind, time=LONG_AGO, **fields)["id"] for each in lines]


def ask(host: Host, model: Any, stream: str, words: str, **person: Any) -> str:
    speak(host, stream, words, person or {"sender_id": "ada", "sender_name": "Ada"})
    return str(prompt_text(model.requests[-1]))


def start(start_host: Any, model: Any, config: str = "", **more: Any) -> Any:
    host = start_host(SHORT + config, plugins=["memory"], **more)
    host.adapter()
    model.respond = lambda _: say("I see.")
    return host


def assert_replays(host: Host, stream: str) -> None:
    result = host.replay(stream, "--no-default-plugins", "--plugin", "memory")
    assert result["turns"] and not result["differences"], json.dumps(result, indent=1)


def test_an_old_line_is_recalled_for_one_turn_and_not_for_thanks(
    start_host: Any, model: Any
) -> None:
    host = start(start_host, model)
    tell(host, PRIVATE, "My cat is called Miso")

    assert "\n2023-11-15\n- Ada: My cat is called Miso\n" in ask(
        host, model, PRIVATE, "What is my cat called?"
    )
    first = model.requests[-1]["messages"]
    assert "lines, about" in host.cli("why", PRIVATE).stdout
    assert "Miso" not in ask(host, model, PRIVATE, "Thanks!")
    assert model.requests[-1]["messages"][: len(first) - 1] == first[:-1]
    assert not host.ask("trace", id=host.ask("traces")[0]["id"]).get("readings")
    assert ask(host, model, PRIVATE, "Is the cat well?").count("What is my cat called?") == 1


def test_a_chinese_fact_from_a_thousand_messages_back(start_host: Any, model: Any) -> None:
    host = start(start_host, model)
    chatter = ["今天天气不错", "我晚上想吃火锅", "你周末有什么安排", "这部电影是什么类型的"]
    tell(
        host, PRIVATE, "我对花生过敏，吃了会起疹子", *(f"{chatter[n % 4]}{n}" for n in range(1000))
    )
    assert "我对花生过敏" in ask(host, model, PRIVATE, "有什么东西是我一吃就过敏的？")
    (reading,) = host.ask("trace", id=host.ask("traces")[0]["id"])["readings"]
    assert reading["hits"] and len(json.dumps(reading)) < 2500


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        ("I had a long day today", 0),
        ("今天真的好累", 0),
        ("the kiln cracked", 3),
        ("what about the kiln?", 12),
        ("我家那只猫的名字叫啥来着", 1),
    ],
)
def test_only_a_question_on_the_subject_recalls_much(
    start_host: Any, model: Any, words: str, lines: int
) -> None:
    host = start(start_host, model)
    told = [f"today was a long day of type {n}" for n in range(5)] + [
        "今天感觉不错",
        "捡到一只橘猫",
    ]
    told += [f"the kiln cracked pot {n}" for n in range(12)]
    for number, each in enumerate([*told, "one", "two"]):
        host.post(PRIVATE, each, time=LONG_AGO + 7200 * number)
    assert ask(host, model, PRIVATE, words).count("\n- Ada: ") == lines


def test_conversations_are_apart_unless_they_are_linked(start_host: Any, model: Any) -> None:
    link = f"[chat.{PRIVATE}]\nmemory.linked = test:gro*\n"
    host = start(start_host, model, link)
    tell(host, PRIVATE, "my salary is 4000")
    tell(host, GROUP, "the picnic is at the lake")
    tell(host, "test:other", "the picnic budget is 70")

    model.script(call("search_memory", query="salary"))
    assert "4000" not in ask(host, model, GROUP, "what is my salary?")
    seen = ask(host, model, PRIVATE, "where is the picnic?")
    assert "2023-11-15, in another chat\n- Ada: the picnic is at the lake" in seen
    assert GROUP not in seen and "budget" not in seen


def test_the_tool_finds_what_the_turn_did_not_and_a_withdrawn_line_does_not_stay(
    start_host: Any, model: Any
) -> None:
    host = start(start_host, model, "[plugin.memory]\nrecall = false\n")
    posted = tell(host, PRIVATE, "the door code is 7391")
    model.script(call("search_memory"), call("search_memory", query="door code"))

    assert "- Ada: the door code is 7391" in ask(host, model, PRIVATE, "what is the door code?")
    assert "7391" not in prompt_text(model.requests[0])
    assert "query must hold" in prompt_text(model.requests[1])
    host.ask("recall", stream_id=PRIVATE, message_id=posted[0])
    model.script(call("search_memory", query="door code"))
    seen = ask(host, model, PRIVATE, "once more?")
    assert "7391" not in seen and "Nothing more was found." in seen
    assert_replays(host, PRIVATE)


def test_a_replay_gets_what_was_found_then(start_host: Any, model: Any, tmp_path: Any) -> None:
    (tmp_path / "facts").mkdir()
    (tmp_path / "facts/kites.md").write_text("# Kites\nA kite needs steady wind.\n")
    config = f"[plugin.memory]\nknowledge = {tmp_path}/facts\nlinked = {GROUP}\n"
    host = start(start_host, model, config)
    wait_until(lambda: host.ask("search", query="wind", shelves=[f"memory:{tmp_path}/facts"]))
    own = tell(host, PRIVATE, "my kite is red", "the kite cost 12")
    linked = tell(host, GROUP, "kite day is Sunday")
    note = host.ask("save_document", stream_id=PRIVATE, parts=["Ada builds kites."])

    seen = ask(host, model, PRIVATE, "tell me about the kite")
    assert all(part in seen for part in ("red", "Sunday", "builds", "document kites.md", "steady"))
    host.ask("edit", stream_id=GROUP, message_id=linked[0], text="kite day is Monday")
    host.ask("recall", stream_id=PRIVATE, message_id=own[1])
    host.ask("save_document", stream_id=PRIVATE, name=note["name"])
    host.settle(GROUP)
    seen = ask(host, model, PRIVATE, "and the kite now?")
    assert "Monday" in seen and not any(part in seen for part in ("Sunday", "cost", "builds"))
    host.ask("edit", stream_id=GROUP, message_id=linked[0], text="kite day is off")
    host.settle(GROUP)
    (tmp_path / "facts/kites.md").unlink()

    assert_replays(host, PRIVATE)


def test_a_replay_shows_what_the_plugin_would_add(start_host: Any, model: Any) -> None:
    host = start_host(SHORT)
    host.adapter()
    tell(host, PRIVATE, "My cat is called Miso")
    ask(host, model, PRIVATE, "What is my cat called?")
    result = host.replay(PRIVATE, "--no-default-plugins", "--plugin", "memory")
    assert [each["kind"] for each in result["differences"]] == ["prompt"]
    assert "Miso" in result["differences"][0]["replayed"]


def test_an_erasure_reaches_the_conversations_that_read_the_persons_lines(
    start_host: Any, model: Any
) -> None:
    """The same id on the platform `away` is somebody else's, whose chat must stay."""
    host = start(start_host, model, f"[plugin.memory]\nlinked = {GROUP}\n")
    host.adapter("away")
    tell(host, GROUP, f"my password is {SECRET}", **ZED)
    host.ask("save_document", stream_id=GROUP, parts=[f"password of {NAME}"], sender_id="zed")
    assert SECRET in ask(host, model, AWAY, "any password?", sender_id="zed", sender_name="Zoe")
    model.script(call("search_memory", query="password"))
    assert SECRET in ask(host, model, "test:other", "hello", **BO)

    erase(host)

    assert_gone(host)
    assert "any password?" in ask(host, model, AWAY, "hi", sender_id="zed", sender_name="Zoe")
    assert_replays(host, AWAY)


def test_a_context_from_store_version_1_is_known_by_its_ids(
    start_host: Any, model: Any, tmp_path: Any
) -> None:
    (tmp_path / "old").mkdir()
    with closing(sqlite3.connect(tmp_path / "old/ndfc.db")) as database:
        database.executescript((ROOT / "test/fixtures/version-1.sql").read_text())
        stream, question = database.execute(
            "SELECT stream, json FROM passages JOIN conversations ON id = conversation"
            " WHERE role = 0 AND number >= kept_from ORDER BY conversation, number DESC"
        ).fetchone()
    host = start_host("[host]\nkeep_days = 0\n", state_dir=tmp_path / "old")
    words = json.loads(question)["content"].rsplit("): ", 1)[1]

    def found(**params: Any) -> list[str]:
        hits = host.ask("search", query=words, stream_id=stream, **params)
        return [each["message"]["text"] for each in hits]

    assert words in found() and words not in found(unseen=True)


def test_a_search_by_meaning_and_one_that_is_too_slow_both_replay(
    start_host: Any, model: Any
) -> None:
    with MockEmbedding() as embedder:
        embedder.synonyms = {"puppy": "dog", "unwell": "sick"}
        host = start(start_host, model, test_meaning.config(embedder))
        tell(host, PRIVATE, "puppy unwell")
        wait_until(lambda: host.ask("search", query="dog sick"))
        assert "puppy unwell" in ask(host, model, PRIVATE, "dog sick")

        host.config_file.write_text(host.config_file.read_text() + IMPATIENT)
        host.restart().adapter()
        wait_until(lambda: host.ask("search", query="dog sick", stream_id=PRIVATE))
        gate = Gate()
        embedder.respond = lambda _: gate.hold()
        assert "unwell" not in ask(host, model, PRIVATE, "and the puppy?")
        gate.open()
        assert "took longer than timeout_ms" in host.cli("why", PRIVATE).stdout
        host.config_file.write_text(host.config_file.read_text().replace(IMPATIENT, ""))
        host.stop()
        sent = len(embedder.requests)
        assert_replays(host, PRIVATE)
        assert len(embedder.requests) == sent


def test_yesterday_and_last_week_are_counted_from_now(start_host: Any, model: Any) -> None:
    host = start(start_host, model)
    now = datetime.now(ZoneInfo("Asia/Shanghai"))
    noon = now.replace(hour=12)
    ages = {
        "yesterday|last night|昨天|昨晚": 1,
        "the day before yesterday|前天|从前天|two days ago": 2,
        "3 days ago|三天前": 3,
        "last week|上周|上个星期|我的上周": now.weekday() + 7,
        "last month|上个月": now.day + 27,
    }
    for age in range(70, 0, -1):
        host.post(PRIVATE, f"x{age}", time=(noon - timedelta(age)).timestamp())
    host.settle(PRIVATE)
    for phrases, age in ages.items():
        for phrase in phrases.split("|"):
            hits = host.ask("search", query=phrase, stream_id=PRIVATE, nearby=True)
            found = {int(hit["message"]["text"][1:]) for hit in hits}
            if datetime.now(now.tzinfo).date() != now.date():
                pytest.skip("midnight has passed")
            assert age in found and (age > 3 or found == {age}) and max(found) <= age + 3, phrase
    lookalikes = (
        "目前天气|之前天天|马上周末了|晚上月亮|在车上，周末|大前天|上上周|the last week of it"
    )
    for phrase in lookalikes.split("|"):
        assert not host.ask("search", query=phrase, stream_id=PRIVATE, nearby=True), phrase
    assert "- Ada: x3\n" in ask(host, model, PRIVATE, "What did I say three days ago?")
