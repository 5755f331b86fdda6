"""`why` shows what happened to a model's answer before the host acted on it."""

import pytest
from mock_model import raw, text

STREAM = "test:1"


def explain(host):
    host.adapter()
    host.post(STREAM, "hello")
    host.settle(STREAM)
    [trace] = host.ask("traces", stream_id=STREAM)
    step = next(step for step in trace["steps"] if step["kind"] == "model")
    return step, " ".join(host.cli("why", STREAM).stdout.split())


def test_the_text_as_written_is_shown_where_the_host_changed_it(start_host, model):
    model.script(text("<think>hm</think>Hello."))
    step, shown = explain(start_host())
    assert (step["text"], step["written"]) == ("Hello.", "<think>hm</think>Hello.")
    assert 'wrote "Hello."; before the host cleaned it, the text was "<think>hm' in shown


def test_a_clean_and_whole_answer_has_none_of_these_fields(start_host, model):
    model.script(text("Hello."))
    step, _ = explain(start_host())
    assert not step.keys() & {"written", "cut", "refusal"}


@pytest.mark.parametrize(
    ("finish", "cut", "words"),
    [
        ("length", "length", "the token limit"),
        ("content_filter", "filter", "the provider's filter"),
    ],
)
def test_an_answer_that_was_cut_says_by_what(start_host, model, finish, cut, words):
    message = {"role": "assistant", "content": "Hello."}
    model.script(raw({"choices": [{"message": message, "finish_reason": finish}]}))
    step, shown = explain(start_host())
    assert step["cut"] == cut
    assert f"cut short by {words}" in shown
