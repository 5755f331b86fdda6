"""When the bot speaks in a busy room, and what its silence costs. See docs/evaluation.md."""

import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import bot
from mock_model import Answer, call, text

LINE = re.compile(r".*?\[(\d\d):(\d\d)(?::\d\d)?\] +<([^>]+)> ?(.*)")
LEAD_IN = 50  # lines that are played before the first labelled one, and not counted
CHANNEL_BOTS = {"ubotu", "ubottu"}
LULL_SECONDS = 45  # as shipped
SHORT_LULL = 0.1  # stands for it, since a log is played much faster than it was written
KINDS = ("named", "unnamed", "rest")


@dataclass
class Line:
    seconds: int
    sender: str
    text: str
    answers: set[str]  # the senders of the lines that it replies to
    is_counted: bool

    def kind(self, name: str) -> str:
        if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", self.text, re.IGNORECASE):
            return "named"
        return "unnamed" if name in self.answers else "rest"


def read_links(path: Path) -> dict[int, set[int]]:
    """For each labelled line's number, the numbers of those that it replies to."""
    links: dict[int, set[int]] = defaultdict(set)
    for row in filter(str.strip, path.read_text().splitlines()):
        parent, child = sorted(map(int, row.split()[:2]))
        links[child] |= {parent} - {child}
    return dict(links)


def read_log(path: Path) -> list[Line]:
    """The logs give minutes alone, some on a 12-hour clock."""
    links = read_links(path.with_name(path.name.replace(".ascii.", ".annotation.")))
    first, last = min(links), max(links)
    lines: dict[int, Line] = {}
    seconds, before = 0, None
    for number, row in enumerate(path.read_text(errors="replace").split("\n")[: last + 1]):
        if match := LINE.match(row):
            minute = int(match[1]) * 60 + int(match[2])
            seconds += 1 if before is None else max(1, (minute - before) % 720 * 60 - 5)
            before = minute
            answers = {lines[each].sender for each in links.get(number, ()) if each in lines}
            lines[number] = Line(seconds, match[3].strip(), match[4], answers, number >= first)
    return [line for number, line in lines.items() if number >= first - LEAD_IN]


@dataclass
class Trial:
    oracle: bool
    lulls: bool
    settings: str


def play(lines: list[Line], name: str, trial: Trial) -> Counter[str]:
    """The bot takes the place of `name`."""
    count: Counter[str] = Counter()
    requests: list[bot.Request] = []
    is_for_bot = False

    def respond(request: bot.Request) -> Answer:
        requests.append(request)
        if request["model"] == "judge":
            verdict = "true" if trial.oracle and is_for_bot else "false"
            return text(f'{{"respond": {verdict}, "reason": "scripted"}}')
        return call("pass_and_wait") if request.get("tools") else text("A summary.")

    lull = SHORT_LULL if trial.lulls else 0
    settings = f"[plugin.attention]\nlull_seconds = {lull}\n{trial.settings}"
    with bot.running(name, respond, settings) as host:
        start = time.time() - lines[0].seconds
        for number, line in enumerate(lines):
            requests.clear()
            kind, is_own = line.kind(name), line.sender == name
            is_for_bot = kind != "rest"
            bot.post(
                host,
                "group",
                id=f"m{number}",
                sender_id=line.sender.lower(),
                sender_name=line.sender,
                text=line.text,
                time=start + line.seconds,
                from_bot=is_own,
                mentions_bot=kind == "named" and not is_own,
            )
            following = lines[min(number + 1, len(lines) - 1)]
            if trial.lulls and following.seconds - line.seconds >= LULL_SECONDS:
                is_for_bot = False
                time.sleep(1.5 * SHORT_LULL)
                host.settle(bot.STREAM)
            models = [request["model"] for request in requests]
            if line.is_counted:
                count["judged"] += models.count("judge")
            if line.is_counted and not is_own:
                count[kind] += 1
                count[f"{kind} heard"] += "actor" in models
                count[f"{kind} tokens"] += round(sum(map(bot.tokens, requests)))
    return count


def measure(logs: list[Path], roles: int, trial: Trial) -> bot.Figures:
    count: Counter[str] = Counter()
    for path in logs:
        lines = read_log(path)
        senders = (line.sender for line in lines if line.is_counted)
        talkers = Counter(sender for sender in senders if sender not in CHANNEL_BOTS)
        for name, _ in talkers.most_common(roles):
            count += play(lines, name, trial)
    messages = sum(count[kind] for kind in KINDS)
    heard = {f"{kind}_heard": count[f"{kind} heard"] / count[kind] for kind in KINDS if count[kind]}
    return {
        "messages": messages,
        **heard,
        "judge_calls_a_message": count["judged"] / messages,
        "tokens_a_message_of_the_rest": round(count["rest tokens"] / max(count["rest"], 1)),
    }
