"""The method `embed` and [model.embedding], against a strict mock of /embeddings."""

import json

import pytest
from mock_embedding import MockEmbedding
from mock_model import error, raw
from peer import Refused

KEY = "sk-vectors-0123456789"
TASK = "vectors"  # The host asks [model.embedding] by itself too, which would use up a script.


@pytest.fixture
def embedder():
    with MockEmbedding(key=KEY) as mock:
        yield mock


def section(mock, task=TASK, more="", name="small"):
    return f"[model.{task}]\nbase_url = {mock.url}\nmodel = {name}\napi_key_env = KEY\n{more}\n"


@pytest.fixture
def start(start_host, embedder):
    def start(more="", task=TASK, key=KEY):
        return start_host(section(embedder, task, more), env={"KEY": key})

    return start


def refusal(host, texts, task=TASK):
    with pytest.raises(Refused) as caught:
        host.ask("embed", texts=texts, task=task)
    return str(caught.value)


def test_vectors_come_in_the_order_of_the_texts(start, embedder):
    host = start('temperature = 1\nmax_tokens = 5\nextra_body = {"dimensions": 8}', "embedding")
    texts = ["one", "two words", "三"]
    assert host.ask("embed", texts=texts) == [pytest.approx(embedder.vector(t, 8)) for t in texts]
    assert host.ask("embed", texts=[]) == []


def test_the_tokens_are_counted_or_else_estimated(start, embedder):
    host = start("price_in = 1000000")
    host.ask("embed", texts=["one two three"], task=TASK)
    [row] = host.ask("costs")["tasks"]
    assert (row["task"], row["tokens"], row["cost"]) == (TASK, 3, 3)
    embedder.script(raw({"data": [{"embedding": [1, 0.5]}]}))
    assert host.ask("embed", texts=["word " * 100], task=TASK) == [[1, 0.5]]
    assert host.ask("costs")["tasks"][0]["tokens"] > 100


def test_no_other_task_stands_in(start_host, model):
    host = start_host("[model.empty]\n")
    assert "no [model.embedding]" in refusal(host, ["a"], None)
    assert "[model.empty] has no base_url" in refusal(host, ["a"], "empty")
    assert not model.requests


def test_bad_texts_and_bad_answers_are_named(start, embedder):
    host = start()
    assert "texts[1] is empty" in refusal(host, ["a", ""])
    assert "at most 256" in refusal(host, ["a"] * 257)
    assert "too large" in refusal(host, ["a" * 9000])
    good = {"index": 0, "embedding": [1, 2]}
    for data, words in [
        (None, "a list as `data`"),
        ([good], "1 vectors for 2 texts"),
        ([good, good], "`index`"),
        ([good, good | {"index": -1}], "`index`"),
        ([good, {"index": 1, "embedding": [1]}], "differ in length"),
        *(
            ([good, {"index": 1, "embedding": bad}], "finite numbers")
            for bad in ([], [[1], [2]], [1, None], [1, 1e300], "AAA=", "not base64", None)
        ),
    ]:
        embedder.script(raw({"data": data}))
        assert words in refusal(host, ["a", "b"])


def test_an_endpoint_that_refuses_base64_is_asked_for_lists(start, embedder):
    host = start()
    embedder.script(error(400, "encoding_format only supports float"))
    for _ in range(2):
        assert host.ask("embed", texts=["a"], task=TASK) == [pytest.approx(embedder.vector("a"))]
    assert ["encoding_format" in request for request in embedder.requests] == [True, False, False]


def test_only_the_same_model_is_a_fallback(start, embedder):
    with MockEmbedding(key=KEY) as second:
        host = start("fallback = second\n" + section(second, "second"))
        embedder.respond = error(500, "down")
        assert host.ask("embed", texts=["a"], task=TASK)
        other = "fallback = second\n" + section(second, "second", name="large")
        assert "down" in refusal(start(other), ["a"])
        assert len(second.requests) == 1
        assert "fallback is not used" in start(other, "embedding").cli("check-config").stderr


def test_a_wrong_key_is_a_trouble_and_is_not_shown(start):
    host = start(key="sk-wrong-0123456789")
    assert "sk-wrong" not in refusal(host, ["a"])
    assert [(t["subject"], t["state"]) for t in host.status()["troubles"]] == [
        (TASK, "unauthorized")
    ]


def test_check_model_tries_vectors(start):
    report = json.loads(start(task="embedding").cli("check-model", "embedding", "--json").stdout)
    assert report["works"] and "256 numbers each" in report["findings"][0]["text"]
    refused = start(task="embedding", key="sk-wrong-0123456789").cli("check-model", "embedding")
    assert refused.returncode == 1 and "api_key_env" in refused.stdout


def test_a_misspelt_task_is_pointed_out(start_host, model):
    tasks = ("embeddings", "sumary", "cheap")
    host = start_host("".join(f"[model.{task}]\nbase_url = {model.url}\n" for task in tasks))
    assert host.log.count("did you mean") == 2
    assert "did you mean [model.embedding]?" in host.log
