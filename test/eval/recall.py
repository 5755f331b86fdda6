"""Whether the model gets to read what was said long ago. See docs/evaluation.md."""

import itertools
import re
from collections.abc import Iterator
from datetime import datetime
from statistics import mean
from typing import Any

import bot
from harness import Host, wait_until
from mock_model import Answer, prompt_text, say, text

ADVERSARIAL = 5  # the category of questions that the chat does not answer
SMALL_CONTEXT = "[context]\nmax_tokens = 4000\n"  # so that the whole chat cannot stand in it
EMBEDDING_SECONDS = 900

Chat = dict[str, Any]


def letters(words: str) -> str:
    """Leaves out what a prompt may escape or wrap."""
    return re.sub(r"\W+", "", words.replace("\\n", " "))


def timed_lines(talk: Chat) -> Iterator[tuple[float, Chat]]:
    """The data dates only each session's start."""
    for number in itertools.count(1):
        if f"session_{number}" not in talk:
            return
        began = datetime.strptime(talk[f"session_{number}_date_time"], "%I:%M %p on %d %B, %Y")
        for place, line in enumerate(talk[f"session_{number}"]):
            yield began.timestamp() + 30 * place, line


def post_history(host: Host, talk: Chat) -> dict[str, str]:
    """Gives each line's letters, by its id."""
    said = {}
    for time, line in timed_lines(talk):
        said[line["dia_id"]] = letters(line["text"])
        bot.post(
            host,
            "private",
            id=f"m{len(said)}",
            sender_id=line["speaker"],
            text=line["text"],
            time=time,
            from_bot=line["speaker"] == talk["speaker_b"],
        )
    wait_until(lambda: is_embedded(host), EMBEDDING_SECONDS)
    return said


def is_embedded(host: Host) -> bool:
    """Words need no wait, since a search finds a message as soon as it is stored."""
    vectors = host.status()["chat"].get("vectors") or {"state": "ready"}
    if vectors["state"] == "down":
        raise SystemExit(f"eval: the embedding model does not answer:\n{host.log}")
    return bool(vectors["state"] == "ready")


def play(chat: Chat, every: int, settings: str) -> Iterator[tuple[float, float, float]]:
    """For each question: the share of its evidence that the prompt has the start of, the share that
    it has whole, and the request's tokens."""
    talk = chat["conversation"]
    requests: list[bot.Request] = []

    def respond(request: bot.Request) -> Answer:
        if not request.get("tools"):
            return text("A summary.")
        requests.append(request)
        return say("I see.")

    with bot.running(talk["speaker_b"], respond, SMALL_CONTEXT + settings) as host:
        said = post_history(host, talk)
        questions = [
            each
            for each in chat["qa"]
            if each["category"] != ADVERSARIAL
            and each["evidence"]
            and set(each["evidence"]) <= set(said)
        ]
        for number, each in enumerate(questions[::every]):
            requests.clear()
            asker = talk["speaker_a"]
            bot.post(host, "private", id=f"q{number}", sender_id=asker, text=each["question"])
            prompt = letters(prompt_text(requests[0]))
            yield (
                mean(said[line][:60] in prompt for line in each["evidence"]),
                mean(said[line] in prompt for line in each["evidence"]),
                bot.tokens(requests[0]),
            )


def measure(chats: list[Chat], every: int, settings: str) -> bot.Figures:
    results = [result for chat in chats for result in play(chat, every, settings)]
    starts, wholes, sizes = zip(*results, strict=True)
    return {
        "questions": len(results),
        "evidence_in_prompt": mean(starts),
        "evidence_whole": mean(wholes),
        "tokens_a_request": round(mean(sizes)),
        "tokens_at_most": round(max(sizes)),
    }
