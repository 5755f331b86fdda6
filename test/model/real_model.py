"""The host against a real llama-server. Started by ./run, which installs what it needs."""

import itertools

import pytest
from harness import Refused, wait_until
from llama import DEADLINE, KEY, serve, settle
from mock_model import prompt_text

PNG = (
    "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+k"
    "cQAAAABJRU5ErkJggg=="
)


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("llama"), 2048) as address:
        yield address


@pytest.fixture
def start(start_host, llama):
    def start(key=KEY, path="/v1", tools="true", **options):
        config = f"""
[model.actor]
base_url = {llama}{path}
model = granite
api_key_env = LLAMA_KEY
temperature = 0
max_tokens = 48
tools = {tools}
timeout_seconds = {DEADLINE}
max_in_flight = 1

[plugin]
opening_exchange = true

[plugin.preprocess_sub_agent]
timeout_seconds = 600
"""
        return start_host(config, env={"LLAMA_KEY": key}, **options)

    return start


def test_a_conversation_of_several_turns(start):
    host = start(defaults=True)
    lines = [
        "What is the capital of France?",
        "And what is the capital of Italy?",
        "What is the largest planet?",
        "Thank you, 谢谢! How are you today?",
    ]
    chat = host.cli("chat", input="\n".join(lines) + "\n", timeout=DEADLINE)
    print(f"\n{chat.stdout}")
    assert chat.returncode == 0, chat.stderr
    assert [trace["outcome"] for trace in host.ask("traces")] == ["replied"] * len(lines)
    assert "Paris" in chat.stdout and "Rome" in chat.stdout
    assert "(#m" not in chat.stdout.splitlines()[1]
    [actor] = host.status()["models"]
    print(actor)
    assert actor["failures"] == 0
    assert actor["cached_tokens"] > 0


def test_a_prompt_that_overflows_is_trimmed(start):
    host = start(tools="false")
    adapter = host.adapter()
    for number in range(3):
        host.post("test:1", "1 2 3 4 5 6 7 8 9 " * 38 + f"\nWhat is {number} plus ten?")
        settle(host, "test:1")
        assert len(adapter.delivered) == number + 1
    [actor] = host.status()["models"]
    assert "exceeds the available context size" in actor["last_error"]
    assert {record["retry_count"] for record in host.ask("records")} == {0}


def test_a_summary_keeps_a_fact_that_has_left_the_context(start_host, model, llama):
    """The mock holds the conversation, to save time."""
    config = f"""
[context]
max_tokens = 1200

[model.actor]
base_url = {model.url}
model = mock
tools = false

[model.summary]
base_url = {llama}/v1
model = granite
api_key_env = LLAMA_KEY
temperature = 0
max_tokens = 120
timeout_seconds = {DEADLINE}
"""
    host = start_host(config, env={"LLAMA_KEY": KEY})
    host.adapter()
    model.respond = lambda _: "I see."

    def say(words):
        host.post("test:1", words)
        settle(host, "test:1")
        wait_until(lambda: not any(each["in_flight"] for each in host.status()["models"]), DEADLINE)

    say("My cat is called Biscuit, and we are moving to Porto in March.")
    for topic in itertools.cycle(["weather", "bus", "coffee", "office", "television", "garden"]):
        say(f"Nothing much to tell about the {topic} today. It is the same as it was yesterday.")
        if "(#m1)" not in prompt_text(model.requests[-1]):
            break
    opening = model.requests[-1]["messages"][1]["content"]
    print(f"\n{opening}")
    assert "Porto" in opening


def test_the_sub_agent_gets_a_verdict_by_schema(start):
    host = start(plugins=["subagent"])
    host.adapter()
    host.post("test:1", "Bo, are we still meeting at six?", "group")
    settle(host, "test:1")
    [trace] = host.ask("traces")
    print(f"\n{trace['gate_reason']}")
    assert trace["gate_reason"].startswith("the sub-agent says")
    assert "refuses a schema" not in host.log


def test_an_image_does_not_break_a_text_only_model(start):
    host = start()
    parts = [{"type": "text", "text": "Hi"}, {"type": "image_url", "image_url": {"url": PNG}}]
    assert host.ask("complete", messages=[{"role": "user", "content": parts}])["text"]
    host.wait_log("refuses images")


def test_a_wrong_key_is_explained(start):
    with pytest.raises(Refused, match="401.*api_key_env"):
        start(key="sk-wrong-0123456789").ask("complete", prompt="Hi")


def test_a_wrong_url_is_explained(start):
    with pytest.raises(Refused, match="404.*/v1"):
        start(path="/api/v2").ask("complete", prompt="Hi")
