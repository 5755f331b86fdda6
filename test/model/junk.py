"""Judges whether a reply holds anything but speech. It shares no code or table with the host."""

import re
from collections.abc import Iterator
from itertools import islice

PATTERNS = {
    "call syntax": r"""send_text|pass_and_wait|stop_conversation|roll_die|tool_(call|response)
        | "(name|arguments|content|parameters)"\s*: | </?(function|invoke|tools)\b""",
    "marker": r"\[(waiting|等待中)\] | <\|\w+\|> | </?(think|final)>",
    "recited note": r"[\[<(]/?(host[ _])?notes?\b[\]>:] | [\[【](系统|主机)?(提示|备注)[\]】]",
    "imitated line": r"""\[[\d -]*\d:\d\d\] | \[(time|时间)\] | \#m\d | mentions\ you | 提到了你
        | \[@\d+\] | (Neo|Ada|Bo|Cy|小林|阿华)@\d
        | ^\W*(Neo|You|Ada|Bo|Cy|小林|阿华|你)\W{0,2}[:：]""",
}
CHAT_LINE = re.compile(r"\[[\d -]*\d:\d\d\] |  ")
WORD = re.compile(r"[a-z']+|[\u4e00-\u9fff]")
SENTENCE_END = re.compile(r"[.?!。？！\]]")

# A reply recites if it has this much in a row of the host's wording, or a whole sentence of a note
# that is not too short to be anyone's. An English word counts 8 and a Chinese character 5.
RECITAL = 40
SHORTEST_SENTENCE = 24


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())


def weight(words: list[str]) -> int:
    return sum(8 if word.isascii() else 5 for word in words)


def telltales(line: str) -> Iterator[list[str]]:
    """The runs of words that show a recital of this line."""
    words = words_of(line)
    for start in range(len(words)):
        runs = (words[start:end] for end in range(start, len(words) + 1))
        yield from islice((run for run in runs if weight(run) >= RECITAL), 1)
    if line.startswith("[note]"):
        sentences = map(words_of, SENTENCE_END.split(line))
        yield from (each for each in sentences if weight(each) >= SHORTEST_SENTENCE)


def host_lines(prompts: list[str]) -> set[str]:
    """What the host wrote in these system and user messages: all but the chat lines."""
    return {line for text in prompts for line in text.split("\n") if not CHAT_LINE.match(line)}


def junk_in(reply: str, prompts: list[str]) -> set[str]:
    flags = re.VERBOSE | re.MULTILINE | re.IGNORECASE
    kinds = {kind for kind, pattern in PATTERNS.items() if re.search(pattern, reply, flags)}
    said = f" {' '.join(words_of(reply))} "
    if any(f" {' '.join(run)} " in said for line in host_lines(prompts) for run in telltales(line)):
        kinds.add("recited note")
    return kinds
