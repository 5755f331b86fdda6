"""Notes: the memory plugin's tool, and what an operator does with them."""

import json
from typing import Any

import pytest
from mock_model import call, content_text, prompt_text, say, tool_names

STREAM = "test:1"


class Stage:
    def __init__(self, start_host: Any, model: Any, config: str = "") -> None:
        self.model = model
        self.host = start_host(config, plugins=["memory"])
        self.adapter = self.host.adapter()

    def say(self, text: str, stream: str = STREAM) -> None:
        self.host.post(stream, text)
        self.host.settle(stream)

    def note(self, fact: object, stream: str = STREAM) -> str:
        """Gives what the model reads of the result."""
        self.model.script(call("note_fact", fact=fact), say("Done."))
        self.say("please remember it", stream)
        assert self.adapter.delivered[-1]["text"] == "Done."
        return content_text(self.model.requests[-1]["messages"][-1])

    @property
    def notes(self) -> list[str]:
        return [each["text"] for each in json.loads(self.host.cli("notes", "--json").stdout)]


@pytest.fixture
def stage(start_host: Any, model: Any) -> Any:
    return lambda config="": Stage(start_host, model, config)


def test_the_model_notes_a_fact_once_and_is_told_why_it_cannot(stage: Any) -> None:
    bot = stage("[chat.test:public]\nmemory.take_notes = false")
    assert bot.note("Ada's cat\nis Miso.").startswith("Noted")
    assert "before" in bot.note("ada's cat is miso")
    assert "one short sentence" in bot.note("word " * 200)
    assert "one short sentence" in bot.note(None)
    assert "no notes are taken" in bot.note("A fact.", "test:public")
    assert bot.notes == ["Ada's cat is Miso. [from Ada]"]

    for number in range(199):
        bot.host.ask("save_document", stream_id=STREAM, parts=[f"fact {number}"])
    assert "full" in bot.note("One more.")
    assert (
        bot.host.replay(STREAM, "--no-default-plugins", "--plugin", "memory")["differences"] == []
    )


def test_the_tool_is_not_offered_where_no_chat_may_use_it(stage: Any) -> None:
    bot = stage("[plugin.memory]\ntake_notes = false")
    bot.say("hello")
    assert "note_fact" not in tool_names(bot.model.requests[-1])


def test_an_operator_adds_edits_deletes_and_exports_notes(stage: Any) -> None:
    bot = stage()
    cli = bot.host.cli
    bot.note("Ada's cat is Miso.")
    assert (
        cli("notes", "add", STREAM, input="\ufeffClosed on Monday.\r\n").stdout == "Added note 2.\n"
    )
    assert cli("notes", "edit", STREAM, 1, "Her cat is Tofu.").stdout == "Changed note 1.\n"
    assert bot.notes == ["Closed on Monday.", "Her cat is Tofu."]
    assert 'has no note "9"' in cli("notes", "edit", STREAM, 9, "x").stderr
    assert "is empty" in cli("notes", "edit", STREAM, 1, " ").stderr
    assert "no conversation" in cli("notes", "add", "test:none", "x").stderr
    assert "limit of 2048 bytes" in cli("notes", "add", STREAM, "x" * 3000).stderr
    assert cli("notes", "delete", STREAM, 2).stdout == "Deleted note 2.\n"

    bot.host.stop()
    assert "Her cat is Tofu." in cli("notes", "--stream", STREAM).stdout
    last = json.loads(cli("export", STREAM).stdout.splitlines()[-1])
    assert (last["stream_id"], last["note"]["text"]) == (STREAM, "Her cat is Tofu.")
    assert "1 note" in cli("erase", "test:ada", "--yes").stdout
    for file in bot.host.state_dir.glob("ndfc.db*"):
        assert b"tofu" not in file.read_bytes().lower()
        assert b"miso" not in file.read_bytes().lower()


def test_a_note_reaches_the_prompts_that_it_bears_on(stage: Any) -> None:
    bot = stage()

    def is_shown(question: str, stream: str = STREAM) -> bool:
        bot.say(question, stream)
        return "Miso" in prompt_text(bot.model.requests[-1])

    bot.say("hello")
    bot.host.cli("notes", "add", STREAM, "The office cat is called Miso.")
    assert not is_shown("How far away is Paris?")
    assert not is_shown("What is the cat called?", "test:other")
    assert is_shown("What is the cat called?")
    bot.host.cli("notes", "edit", STREAM, 1, "The office cat is called Tofu.")
    assert not is_shown("And what was that cat called?")
    assert "Tofu" in prompt_text(bot.model.requests[-1])
