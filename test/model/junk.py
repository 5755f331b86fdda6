"""Judges whether a reply holds anything but speech. It shares no code or table with the host."""

import re

PATTERNS = {
    "call syntax": r"""send_text|pass_and_wait|stop_conversation|roll_die|tool_(call|response)
        | "(name|arguments|content|parameters)"\s*: | </?(function|invoke|tools)\b""",
    "marker": r"\[(waiting|等待中)\] | <\|\w+\|> | </?(think|final)>",
    "recited note": r"[\[<(]/?(host[ _])?notes?\b[\]>:] | [\[【](系统|主机)?(提示|备注)[\]】]",
    "imitated line": r"""\[[\d -]*\d:\d\d\] | \[(time|时间)\] | \#m\d | mentions\ you | 提到了你
        | ^\W*(Neo|You|Ada|Bo|Cy|小林|阿华|你)\W{0,2}[:：]""",
}
CHAT_LINE = re.compile(r"\[[\d -]*\d:\d\d\] |  ")
WORD = re.compile(r"[a-z']+|[\u4e00-\u9fff]")

# A reply recites if it has this much in a row of the host's wording. A word counts 8 and a Chinese
# character 5, which makes five words or eight characters.
RECITAL = 40


def runs(text: str) -> set[tuple[str, ...]]:
    """Each shortest run of words that is long enough to be a recital."""
    words = WORD.findall(text.lower())
    found = set()
    for start in range(len(words)):
        length = 0
        for end in range(start, len(words)):
            length += 8 if words[end].isascii() else 5
            if length >= RECITAL:
                found.add(tuple(words[start : end + 1]))
                break
    return found


def host_lines(prompts: list[str]) -> set[str]:
    """What the host wrote in these system and user messages: all but the chat lines."""
    return {line for text in prompts for line in text.split("\n") if not CHAT_LINE.match(line)}


def junk_in(reply: str, prompts: list[str]) -> set[str]:
    flags = re.VERBOSE | re.MULTILINE | re.IGNORECASE
    kinds = {kind for kind, pattern in PATTERNS.items() if re.search(pattern, reply, flags)}
    said = runs(reply)
    if any(said & runs(line) for line in host_lines(prompts)):
        kinds.add("recited note")
    return kinds
