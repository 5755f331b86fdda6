"""The three APIs, whole and as event streams, through the real host against strict mocks."""

import json

import pytest
from harness import Refused
from mock_anthropic import MockAnthropic, prompt_blocks
from mock_model import MockModel, call, error, raw, raw_call, say, text
from mock_responses import MockResponses

MOCKS = {"chat": MockModel, "anthropic": MockAnthropic, "responses": MockResponses}
KEY = "sk-test-0123456789abcdef"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(64)
QUICK_RETRIES = "[reply]\nretry_delays = 0.01, 0.01, 0.01\n"
VERDICT = {"type": "object", "properties": {"yes": {"type": "boolean"}}, "required": ["yes"]}

every_api = pytest.mark.parametrize("api", MOCKS)
new_apis = pytest.mark.parametrize("api", ["anthropic", "responses"])
either_way = pytest.mark.parametrize("stream", [False, True])


class Bot:
    """A host with a tool called dice, whose actor is `mock`."""

    def __init__(self, start_host, api, mock, config="", tools=(), **keys):
        keys |= {"api": api, "base_url": mock.url, "model": "m", "api_key_env": "MODEL_KEY"}
        actor = "".join(f"{key} = {value}\n" for key, value in keys.items())
        self.host = start_host(f"[model.actor]\n{actor}{config}", env={"MODEL_KEY": KEY})
        self.adapter = self.host.adapter()
        self.rolled = []
        self.host.attach({"name": "dice", "tools": [{"name": "dice"}, *tools]}, self._roll)

    def _roll(self, event, params):
        if event != "call_tool":
            return None
        self.rolled.append(params["args"])
        return {"decision": "success", "set": {"result": "a four"}}

    def reply_to(self, words, **fields):
        self.host.post("test:1", words, **fields)
        reply = self.adapter.next()["text"]
        self.host.settle("test:1")
        return reply

    def status(self):
        return self.host.status()["models"][0]

    def workarounds(self):
        return "\n".join(self.status()["workarounds"])


@pytest.fixture
def mock(api):
    with MOCKS[api](key=KEY) as served:
        yield served


@pytest.fixture
def start_bot(start_host, api, mock):
    return lambda *config, **keys: Bot(start_host, api, mock, *config, **keys)


def thinking(thought, **fields):
    return text(None, reasoning_content=thought, **fields)


@every_api
@either_way
def test_a_conversation_with_a_tool_a_picture_and_reasoning(start_bot, api, mock, stream):
    bot = start_bot("[plugin]\nnative_multimodal = true\n", stream=stream, max_tokens=5)
    both = call("dice", sides=6, note="六面 🎲") + call("dice")
    mock.script(thinking("private musing") + both, say("You rolled 4."), text("A fox 🦊."))
    assert bot.reply_to("roll") == "You rolled 4."
    assert bot.rolled == [{"sides": 6, "note": "六面 🎲"}, {}]
    assert bot.reply_to("and this?", images=[{"data": PNG}]) == "A fox 🦊."
    assert bot.reply_to("bye") == "echo: bye"

    second, third = map(json.dumps, mock.requests[1:3])
    assert second.count("a four") == 2
    assert ('encrypted_content":' if api == "responses" else "private musing") in second
    assert "image/png" in third
    assert {body.get("stream", False) for body in mock.requests} == {stream}
    assert (bot.status()["api"], bot.status()["completion_tokens"]) == (api, 40)
    assert bot.workarounds() == ""


@every_api
def test_a_stream_that_was_not_asked_for_is_read(start_bot, mock):
    mock.streams = True
    assert start_bot().reply_to("hi") == "echo: hi"


@every_api
def test_a_stream_that_ends_early_is_retried_and_none_of_it_is_sent(start_bot, mock):
    bot = start_bot(QUICK_RETRIES, stream=True)
    mock.script(text("The first half of").losing(3), say("A whole call").losing(3), text("Whole."))
    assert bot.reply_to("hi") == "Whole."
    assert (len(bot.adapter.delivered), bot.status()["failures"]) == (1, 2)


@every_api
def test_an_endpoint_that_only_streams_is_asked_to(start_bot, mock):
    refusal = error(400, "This model only support stream mode, please enable the stream parameter")
    mock.respond = lambda body: None if body.get("stream") else refusal
    bot = start_bot()
    assert [bot.reply_to("one"), bot.reply_to("two")] == ["echo: one", "echo: two"]
    assert len(mock.requests) == 3
    assert "stream = true" in bot.workarounds()


@pytest.mark.parametrize(
    ("api", "field"),
    [
        ("chat", "stream_options"),
        ("anthropic", "cache_control"),
        ("responses", "prompt_cache_breakpoint"),
    ],
)
def test_an_optional_field_that_is_refused_is_left_out(start_bot, mock, field):
    refusal = error(400, f"{field}: Extra inputs are not permitted")
    mock.respond = lambda body: refusal if field in json.dumps(body) else None
    bot = start_bot(stream=True)
    assert [bot.reply_to("one"), bot.reply_to("two")] == ["echo: one", "echo: two"]
    assert (len(mock.requests), len(bot.status()["workarounds"])) == (3, 1)


@new_apis
def test_each_turn_reads_what_the_last_one_cached(start_bot, mock):
    bot = start_bot()
    cached = []
    for turn in range(6):
        first = len(mock.usages)
        if turn == 3:
            mock.script(*[call("dice", n=n) + call("dice", m=n) for n in range(8)], say("rolled"))
        bot.reply_to(f"message {turn}")
        usage = mock.usages[first]
        details = usage.get("input_tokens_details", {})
        cached.append(usage.get("cache_read_input_tokens", details.get("cached_tokens")))
    assert cached[0] == 0
    assert cached == sorted(set(cached)), "each turn finds more in the cache"


@pytest.mark.parametrize("api", ["anthropic"])
@either_way
def test_the_prompts_size_includes_both_counts_of_the_cache(start_bot, mock, stream):
    bot = start_bot(stream=stream)
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "hi"}]
    first, second = (bot.host.ask("complete", messages=messages)["usage"] for _ in range(2))
    written = mock.usages[0]["cache_creation_input_tokens"]
    assert first["cache_write_tokens"] == second["cached_tokens"] == written > 0
    assert first["prompt_tokens"] == written + mock.usages[0]["input_tokens"]
    assert second["prompt_tokens"] == first["prompt_tokens"]


@pytest.mark.parametrize("api", ["anthropic"])
def test_thinking_that_is_bound_to_its_prompt_lasts_for_its_turn(start_bot, mock):
    def answer(body):
        if mock.forged_thinking(body):
            return error(400, "messages.1.content.0: Invalid `signature` in `thinking` block.")
        has_rolled = prompt_blocks(body)[-1]["type"] == "tool_result"
        return thinking("so") + (say("rolled") if has_rolled else call("dice"))

    mock.binds_thinking = True
    mock.respond = answer
    bot = start_bot(extra_body='{"thinking": {"type": "enabled", "budget_tokens": 20000}}')
    assert [bot.reply_to("roll") for _ in range(3)] == ["rolled"] * 3
    assert len(mock.requests) == 7
    assert [block.get("type") for block in prompt_blocks(mock.requests[-1])].count("thinking") == 1


@pytest.mark.parametrize("api", ["anthropic"])
@either_way
def test_a_paused_answer_is_sent_back_until_it_ends(start_bot, mock, stream):
    bot = start_bot(stream=stream)
    mock.script(*[text(part).ending("pause_turn") for part in ("One,", " two,")], text(" three."))
    assert bot.reply_to("count") == "One, two, three."
    assert (bot.status()["completion_tokens"], bot.status()["failures"]) == (30, 0)

    mock.respond = lambda body: text("On").ending("pause_turn")
    with pytest.raises(Refused, match="kept pausing"):
        bot.host.ask("complete", prompt="count")
    assert len(mock.requests) == 3 + 5


@pytest.mark.parametrize("api", ["responses"])
def test_a_message_keeps_its_phase(start_bot, mock):
    bot = start_bot()
    mock.script(text("Let me see.", phase="commentary") + call("dice"), say("Four."))
    bot.host.post("test:1", "roll")
    [said] = [item for item in mock.wait_requests(2)[1]["input"] if "phase" in item]
    assert (said["content"], said["phase"]) == ("Let me see.", "commentary")


@every_api
@either_way
def test_an_answer_that_is_withheld_says_why(start_bot, mock, stream):
    bot = start_bot(stream=stream)
    for finish, reason in [("content_filter", "content filter"), ("length", "max_tokens")]:
        mock.script(thinking("hm").ending(finish))
        with pytest.raises(Refused, match=reason):
            bot.host.ask("complete", prompt="hi")


@every_api
def test_a_schema_is_sent_until_it_is_refused(start_bot, mock):
    bot = start_bot()
    bot.host.ask("complete", prompt="well?", schema=VERDICT)
    mock.script(error(400, "this is unavailable now"))
    for _ in range(2):
        assert bot.host.ask("complete", prompt="well?", schema=VERDICT)["text"] == "ok"
    assert ['"yes"' in json.dumps(body) for body in mock.requests] == [True, True, False, False]
    assert "refuses a schema" in bot.workarounds()


@every_api
def test_one_bad_schema_does_not_turn_the_others_off(start_bot, mock):
    bot = start_bot()
    mock.script(error(400, "Invalid schema for response_format 'answer'"))
    for _ in range(2):
        bot.host.ask("complete", prompt="well?", schema=VERDICT)
    assert ['"yes"' in json.dumps(body) for body in mock.requests] == [True, False, True]


@new_apis
def test_a_conversation_goes_on_after_a_fallback_with_other_habits(start_bot, model, mock):
    bot = start_bot(f"[model.spare]\nbase_url = {model.url}\nmodel = spare\n", fallback="spare")
    mock.script(thinking("mine") + say("one"), *[error(529, "Overloaded")] * 3)
    ids = ["functions.send_text:0", "call_0", "call_0"]
    calls = [raw_call("send_text", '{"content": "spare"}', id=each) for each in ids]
    model.script(*[thinking("theirs") + each for each in calls])
    replies = [bot.reply_to("hi") for _ in range(5)]
    assert replies == ["one", "spare", "spare", "spare", "echo: hi"]
    assert "theirs" not in json.dumps(mock.requests)
    assert "layout" not in json.dumps(model.requests)


@every_api
def test_a_key_that_an_error_event_quotes_is_blanked(start_bot, mock):
    bot = start_bot(stream=True)
    event = json.dumps({"type": "error", "error": {"message": f"bad key {KEY}"}})
    mock.script(raw(f"event: error\ndata: {event}\n\n".encode()))
    with pytest.raises(Refused, match=r"bad key \[secret\]"):
        bot.host.ask("complete", prompt="hi")
    assert KEY not in bot.host.log + json.dumps(bot.host.status())


# What single providers demand


@pytest.mark.parametrize("api", ["chat"])
@pytest.mark.parametrize(
    ("field", "complaint"),
    [
        ("reasoning_content", "The `reasoning_content` in the thinking mode must be passed back"),
        ("reasoning_content", "reasoning_content is missing in assistant tool call message"),
        ("thought_signature", "Function call is missing a thought_signature"),
    ],
)
def test_an_endpoint_that_wants_reasoning_in_every_message(start_bot, mock, field, complaint):
    def answer(body):
        said = [message for message in body["messages"] if message["role"] == "assistant"]
        if field == "reasoning_content":
            lacks = not all(message.get(field) for message in said)
        else:
            lacks = any(field not in json.dumps(m) for m in said if "tool_calls" in m)
        return error(400, complaint) if lacks else thinking("real") + say("yes")

    mock.allow("reasoning_content", " ")
    mock.allow("extra_content", {"google": {field: "skip_thought_signature_validator"}})
    mock.respond = answer
    mock.script(say("unreasoned"))
    bot = start_bot()
    assert [bot.reply_to("hi") for _ in range(4)] == ["unreasoned", "yes", "yes", "yes"]
    assert len(mock.requests) == 5
    assert json.dumps(mock.requests[-1]).count('"real"') == 2


@pytest.mark.parametrize("api", ["chat"])
def test_a_model_that_takes_tools_only_without_reasoning(start_bot, mock):
    refusal = error(400, "Function tools with reasoning_effort are not supported for m")
    mock.respond = lambda b: refusal if "tools" in b and b["reasoning_effort"] != "none" else None
    bot = start_bot(extra_body='{"reasoning_effort": "low"}')
    assert bot.reply_to("hi") == "echo: hi"
    bot.host.ask("complete", prompt="hi")
    assert [body["reasoning_effort"] for body in mock.requests] == ["low", "none", "low"]
    bot.host.wait_log("api = responses allows both")


@every_api
def test_tuples_are_mended_at_every_depth(start_bot, mock):
    new = {"type": "array", "prefixItems": [{"type": "number"}, {"type": "array"}]}
    old = {"type": "array", "items": [{"type": "string"}, new]}
    parameters = {"properties": {"a": {"anyOf": [old]}}, "$defs": {"b": new}, "oneOf": [{}]}
    bot = start_bot(tools=[{"name": "plot", "parameters": parameters}])
    assert bot.reply_to("hi") == "echo: hi"
    assert "[number, array]" in json.dumps(mock.requests[0]["tools"])


@every_api
@pytest.mark.parametrize("names_it", [True, False])
@pytest.mark.parametrize("disliked", ["pattern", "grumpy"])
def test_one_refused_tool_never_costs_the_request(start_bot, mock, names_it, disliked):
    complaint = "Invalid schema for function 'plot'" if names_it else "tools: not a valid schema"
    mock.respond = lambda b: error(400, complaint) if disliked in json.dumps(b["tools"]) else None
    parameters = {"type": "object", "properties": {"grumpy": {"type": "string", "pattern": "x"}}}
    bot = start_bot(tools=[{"name": "plot", "parameters": parameters}])
    assert [bot.reply_to("one"), bot.reply_to("two")] == ["echo: one", "echo: two"]
    offered = json.dumps(mock.requests[-1]["tools"])
    assert ('"plot"' in offered) == (disliked == "pattern")
    assert ('"dice"' in offered) == (disliked == "pattern" or names_it)
    assert ("the tool plot" in bot.workarounds()) == names_it


@every_api
def test_half_a_character_and_a_huge_number_in_an_answer(start_bot, mock):
    bot = start_bot()
    mock.script(
        call("dice", sides=51090942171709440000) + call("dice", n="\ud83d"), text("a\ud83d")
    )
    assert bot.reply_to("roll") == "a\ufffd"
    assert bot.rolled == [{"sides": 51090942171709440000.0}, {"n": "\ufffd"}]
