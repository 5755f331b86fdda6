"""Conversations with a real model under the shipped config. Started by ./run."""

import re
import shlex
import sys
import time
import tomllib
from pathlib import Path
from typing import NamedTuple

import pytest
from harness import ROOT, SDK_ENV
from junk import junk_in, words_of
from llama import DEADLINE, KEY, serve, settle

TALKS = tomllib.loads(Path(__file__).with_name("talks.toml").read_text())
DICE = shlex.join([sys.executable, str(ROOT / "plugin-sdk/examples/python/dice.py")])


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("llama"), 8192) as address:
        yield address


class Turn(NamedTuple):
    message: str
    reply: str  # all that the bot sent in answer
    junk: set[str]


class Talk:
    """One conversation with a host that has the default plugins and the dice tool."""

    def __init__(self, host, chat_type):
        self.host, self.chat_type = host, chat_type
        self.adapter = host.adapter()
        self.prompts = []
        self.results = []
        events = ["before_llm_request", "after_tool_call"]
        host.attach({"name": "watch", "subscribe": [{"event": e} for e in events]}, self.watch)

    def watch(self, event, params):
        if event == "before_llm_request":
            read = [each for each in params["payloads"] if each["role"] in ("system", "user")]
            self.prompts += [each["content"] for each in read]
        elif event == "after_tool_call":
            self.results.append((params["name"], params["result"]))

    def say(self, message):
        in_group = self.chat_type == "group"
        name, text = message.split(": ", 1) if in_group else ("Ada", message)
        sender = {"sender_id": name, "sender_name": name, "mentions_bot": in_group}
        before = len(self.adapter.delivered)
        self.host.post("test:1", text, self.chat_type, **sender)
        settle(self.host, "test:1")
        reply = "\n".join(each["text"] for each in self.adapter.delivered[before:])
        junk = junk_in(reply, self.prompts)
        outcome = self.host.ask("traces")[0]["outcome"]
        print(f"{name}: {text}\n    {outcome}: {reply!r} {', '.join(junk).upper()}")
        return Turn(text.replace("@Neo", ""), reply, junk)


@pytest.fixture
def start_talk(start_host, llama):
    def start(chat_type, language="en", api="chat", more=""):
        added = {
            "bot": f"language = {language}",
            "model.actor": f"base_url = {llama}/v1\napi = {api}\nmodel = granite\n"
            f"api_key_env = LLAMA_KEY\nmax_tokens = 300\ntimeout_seconds = {DEADLINE}\n{more}",
        }
        config = (ROOT / "conf/ndfc.ini").read_text()
        for section, lines in added.items():
            config = config.replace(f"\n[{section}]\n", f"\n[{section}]\n{lines}\n")
        env = {"LLAMA_KEY": KEY, **SDK_ENV}
        print(f"\n== {chat_type}, {language}, api = {api}")
        return Talk(start_host(config, [DICE], defaults=True, env=env), chat_type)

    return start


@pytest.mark.parametrize("api", ["chat", "anthropic", "responses"])
def test_it_calls_a_plugins_tool_and_tells_the_result(start_talk, api):
    talk = start_talk("private", api=api, more="temperature = 0")
    turns = [talk.say("Hi there!"), talk.say("Please roll a die with 20 sides.")]
    assert talk.results, "the tool was not called"
    name, number = talk.results[-1]
    assert name == "roll_die"
    assert re.search(rf"\b{number}\b", turns[-1].reply)
    turns.append(talk.say("What is the capital of Italy?"))
    assert all(turn.reply and not turn.junk for turn in turns)
    [actor] = talk.host.status()["models"]
    assert actor["failures"] == 0
    assert actor["cached_tokens"] > 0


@pytest.fixture(scope="module")
def figures():
    """Lines to print after the conversations, where they are easy to find."""
    lines = []
    yield lines
    print("", *lines, sep="\n")


def test_it_sets_reminders_and_thanks_cancels_none(start_talk, figures):
    rights = []
    for language, request, wanted in TALKS["reminders"]["requests"]:
        talk = start_talk("private", language, more="temperature = 0")
        began = time.time()
        talk.say(request)
        jobs = talk.host.ask("jobs")
        print("   ", talk.results)
        rights.append(len(jobs) == 1 and is_due_as(jobs[0], wanted, began))
        talk.say("Thanks!" if language == "en" else "谢谢")
        assert {job["key"] for job in jobs} <= {job["key"] for job in talk.host.ask("jobs")}
        talk.host.stop()
    figures.append(f"reminders: {sum(rights)} of {len(rights)} were set for the right time")
    assert any(rights)


def test_it_is_shown_what_is_recalled_and_replies(start_talk, figures):
    """Right answers are only counted, since this model misses most even from its context."""
    rights = []
    for language, fact, question, answer in TALKS["memory"]["facts"]:
        talk = start_talk("private", language, more="temperature = 0")
        for text in [fact, *map(str, range(1000))]:
            talk.host.post("test:1", text, time=1_700_000_000)
        reply = talk.say(question).reply
        assert reply and fact in "".join(talk.prompts)
        rights.append(answer in reply.lower())
        talk.host.stop()
    figures.append(f"memory: {sum(rights)} of {len(rights)} were answered rightly")


def is_due_as(job, wanted, began):
    """`wanted` is a delay in minutes, a local time or a cron expression."""
    if isinstance(wanted, int):
        return began <= job["due"] - wanted * 60 <= time.time()
    return wanted == (job.get("cron") or time.strftime("%H:%M", time.localtime(job["due"])))


@pytest.mark.parametrize("name", ["tuned", "unseen"])
def test_nine_in_ten_are_answered_and_none_with_junk(start_talk, figures, name):
    turns = []
    for script in TALKS[name]:
        talk = start_talk(script["chat_type"], script["language"])
        turns += [talk.say(message) for message in script["messages"]]
    answered = sum(bool(turn.reply) for turn in turns)
    spoiled = [", ".join(turn.junk) for turn in turns if turn.junk]
    echoes = sum(words_of(turn.reply) == words_of(turn.message) for turn in turns)
    right = [
        bool(re.search(answer, turn.reply, re.IGNORECASE))
        for turn in turns
        for question, answer in TALKS["facts"].items()
        if question in turn.message
    ]
    figures.append(
        f"{name}: {answered} of {len(turns)} answered, {len(spoiled)} with junk {spoiled}; "
        f"{echoes} only repeat the message; {sum(right)} of {len(right)} facts are right"
    )
    assert len(turns) >= 30
    assert answered >= 0.9 * len(turns)
    assert not spoiled


@pytest.mark.parametrize(
    ("reply", "kinds"),
    [
        ("I am calm. Note that it is 12:30: time for lunch.", set()),
        ('{"name": "send_text", "arguments": {}}', {"call syntax"}),
        ("hi [waiting]", {"marker"}),
        ("hi<|end_of_text|>", {"marker"}),
        ("I hardly know Ada: be polite, and so on.", {"recited note"}),
        ("好的，这些体现在语气里就好。", {"recited note"}),
        ("Well, you feel calm today.", {"recited note"}),
        ("[Note] Hello.", {"recited note"}),
        ("Is it what you say it is? Yes.", set()),
        ("Neo: hi", {"imitated line"}),
        ("Hello, [@2]!", {"imitated line"}),
        ("Hello, Bo@2!", {"imitated line"}),
        ("Install python@3.", set()),
        ("hi\n[12:04] Ann (#77): hello", {"imitated line"}),
    ],
)
def test_the_judge_knows_junk(reply, kinds):
    notes = '[note] You feel calm. You hardly know "Ada": be polite.\n这些体现在语气里就好。'
    assert junk_in(reply, [f"{notes}\n[08:00] Ada (#m1): is it what you say it is?"]) == kinds
