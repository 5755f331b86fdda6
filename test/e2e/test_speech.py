"""What a model writes and what a provider refuses, through the real host and its client."""

import json

from mock_model import default_answer, error, prompt_text, say, text

CALL = '{"name": "send_text", "arguments": {"content": "hi"}}'


def talk(host, words, stream="test:1", **fields):
    host.post(stream, words, **fields)
    host.settle(stream)


def test_only_speech_is_delivered_and_why_shows_the_change(start_host, model):
    host = start_host(defaults=True)
    adapter = host.adapter()
    answers = [
        text(f"<think>plan</think><tool_call>{CALL}</tool_call><|im_end|>"),
        text(CALL),
        text("<final>hi</final>"),
        say("<think>plan</think>hi"),
        text("hi [waiting]"),
        text("Neo: hi\n[12:04] Ann (#77): made up"),
    ]
    for answer in answers:
        model.script(answer)
        talk(host, "hello")

    assert [sent["text"] for sent in adapter.delivered] == ["hi"] * len(answers)
    assert "an imitated chat line" in host.cli("why", "test:1").stdout
    assert "no difference" in host.cli("replay", "test:1").stdout


def test_one_refused_line_does_not_silence_a_group(start_host, model):
    def with_filter(body):
        if "forbidden" in prompt_text(body):
            return error(400, "Content Exists Risk")
        return default_answer(body)

    host = start_host(defaults=True)
    adapter = host.adapter()
    model.respond = with_filter
    for words in ["first", "a forbidden line"]:
        talk(host, words, "test:g", chat_type="group", mentions_bot=True)
    why = host.cli("why", "test:g").stdout
    asked = len(model.requests)
    talk(host, "third", "test:g", chat_type="group", mentions_bot=True)

    assert "left out from now on" in " ".join(why.split())
    assert "third" in adapter.delivered[-1]["text"] and len(model.requests) == asked + 1
    trace = host.ask("trace", id=host.ask("traces")[0]["id"])
    [prompt] = [json.dumps(step["prompt"]) for step in trace["steps"] if step["kind"] == "model"]
    assert "first" in prompt and "forbidden" not in prompt
    states = {
        row["message"]["text"]: row["state"] for row in host.ask("messages", stream_id="test:g")
    }
    assert (states["first"], states["a forbidden line"]) == ("history", "withheld")
    assert "no difference" in host.cli("replay", "test:g").stdout
