"""The crash test's traffic. To the orders of traffic.py it adds jobs, files, and group talk that is
not for the bot, some of it edited later. Each text has a number, by which a search must find it."""

import contextlib
import json
import random
import re
import sqlite3
from collections import Counter
from itertools import groupby

import traffic
from harness import wait_until
from sample_files import picture
from traffic import STREAMS, Traffic

LOUNGES = [f"test:group-lounge-{n}" for n in range(2)]  # where nobody addresses the bot
GROUPS = LOUNGES + [stream for stream in STREAMS if "group" in stream]
JOBS = "test:jobs"
LINKS = 4  # jobs in a chain
REMARK, FILE, EDIT = 1_000_000, 2_000_000, 3_000_000  # added to the number of an order
PASTE = " and so on" * 3300  # So long a message always gives the indexer work.
EDIT_DISTANCE = 10  # in a group's messages, so that some have been indexed by then
QUERY_RANGE = 400  # A stream has at most about a fifth of these numbers, and a query takes 128.

# The gate is the shipped one. Turns wait for it, so that a busy machine changes no verdict.
CONFIG = f"""{traffic.CONFIG}
[host]
plugins = guard, wakeword, alive, bypass, attention, subagent
[plugin.preprocess_probability_bypass]
base_bypass_probability = 0
alias_mention_bonus = 0
unread_message_bonus = 0
always_on_mention = true
[process.attention]
required = true
timeout_ms = 60000
[process.subagent]
required = true
"""


def files_for(number):
    """A picture of several database pages, and a text file, which the host reads."""
    data = picture() + random.Random(number).randbytes(20_000)
    text = {"kind": "file", "name": "list.txt", "data": f"item {FILE + number}".encode()}
    return {"images": [{"data": data}], "attachments": [text]}


def files_of(message):
    return message.get("images", []) + message.get("attachments", [])


def numbered_words(message):
    texts = [message["text"], *(each.get("text", "") for each in message.get("attachments", []))]
    return set(re.findall(r"\d+", " ".join(texts)))


def queries_for(words):
    """A message's words are a million apart, so that no query holds two of them."""
    ordered = sorted(words, key=int)
    return [list(query) for _, query in groupby(ordered, lambda word: int(word) // QUERY_RANGE)]


def every_message(host, stream):
    rows = []
    while page := host.ask(
        "messages", stream_id=stream, limit=500, after=rows[-1]["seq"] if rows else 0
    ):
        rows += page
    return [row["message"] for row in rows]


def every_turn(host, stream):
    """As `why` gives them, oldest first."""
    turns = []
    while True:
        before = ["--before", turns[0]["id"]] if turns else []
        done = host.cli("why", stream, "--json", "--turns", 500, *before)
        assert done.returncode == 0, done.stderr
        if not (page := json.loads(done.stdout)["turns"]):
            return turns
        turns = page + turns


def count_index_blocks(host):
    uri = f"file:{host.state_dir}/ndfc.db?mode=ro"
    with contextlib.closing(sqlite3.connect(uri, uri=True)) as database:
        return database.execute("SELECT count(body) FROM word_blocks").fetchone()[0]


class MixedTraffic(Traffic):
    def __init__(self, model, folder, seed):
        super().__init__(model, folder, seed)
        self._edits = {}  # the new text, by the message's id
        self._chains = []

    def start_jobs(self, host):
        key = f"chain {len(self._chains)}"
        host.ask("schedule", name="witness", key=key, stream_id=JOBS, at=1, data=LINKS)
        self._chains.append(key)

    def _posts_for(self, stream, number):
        (_, order), *tips = super()._posts_for(stream, number)
        remark = {"id": f"r{number}", "sender_id": "bob", "text": f"remark {REMARK + number}"}
        group = GROUPS[number % len(GROUPS)]
        if number % 4 == 1:  # The sub-agent decides about the bot's name without a mention.
            order |= {"text": f"I left {order['text']} with Neo today", "mentions_bot": False}
        if number % 7 == 2:
            order |= files_for(number)
        if number % 7 == 5:
            remark |= files_for(number)
        if number % 40 == 10:
            remark["text"] += PASTE
        return [(stream, order), *tips, (group, remark)]

    def _send(self, peer, posts):
        super()._send(peer, posts)
        group, _ = posts[-1]
        if self._last % 3 or len(self.posted[group]) < EDIT_DISTANCE:
            return
        earlier = self.posted[group][-EDIT_DISTANCE]
        if earlier["sender_id"] == "bob" and earlier["id"] not in self._edits:
            text = f"correction {EDIT + self._last}"
            assert peer.ask("edit", stream_id=group, message_id=earlier["id"], text=text)["found"]
            self._edits[earlier["id"]] = text

    def audit(self, host):
        totals = self._audit_jobs(host) + super().audit(host)
        for stream in LOUNGES:
            host.settle(stream)
            self.audit_state(host, stream)
            assert not host.ask("replies", stream_id=stream)
            assert "attention refused" in host.cli("why", stream).stdout
        wait_until(lambda: not host.status()["chat"]["unindexed"])
        for stream in STREAMS + LOUNGES:
            stored = every_message(host, stream)
            totals += self._audit_history(host, stream, stored)
            totals += self._audit_search(host, stream, stored)
        for stream in GROUPS:
            totals += self._audit_silences(host, stream)
        return totals + Counter(edits=len(self._edits), index_blocks=count_index_blocks(host))

    def _audit_jobs(self, host):
        """Each job has replied once, and has counted once in the plugin's state."""
        wait_until(lambda: not host.ask("jobs"))
        host.settle(JOBS)
        said = [reply["text"] for reply in traffic.every_page(host, "replies", stream_id=JOBS)]
        due = [f"{key}.{n + 1}" for key in self._chains for n in range(LINKS)]
        assert sorted(said) == sorted(due)
        states = host.ask("state", plugin="witness", stream_id=JOBS)
        assert [each["state"] for each in states] == [len(due)]
        self.audit_deliveries(host, JOBS)
        return Counter(jobs=len(due))

    def _audit_history(self, host, stream, stored):
        """Each message is stored once and in order, with its latest words and its files whole."""
        posted = self.posted[stream]
        written = [message for message in stored if not message["from_bot"]]
        assert [(each["id"], each["text"]) for each in written] == [
            (each["id"], self._edits.get(each["id"], each["text"])) for each in posted
        ]
        for kept, given in zip(written, posted, strict=True):
            held = [host.ask("image", ref=each["ref"])["data"] for each in files_of(kept)]
            assert held == [each["data"] for each in files_of(given)], kept["id"]
            texts = [each.get("text") for each in kept.get("attachments", [])]
            assert texts == [each["data"].decode() for each in given.get("attachments", [])]
        sent = traffic.every_page(host, "replies", stream_id=stream, state="sent")
        said = [message["text"] for message in stored if message["from_bot"]]
        assert said == [reply["text"] for reply in sent]
        return Counter(files_in=sum(len(files_of(message)) for message in posted))

    def _audit_search(self, host, stream, stored):
        """A number finds each message that holds it once, and none from which it was edited out."""
        holds = [(message["id"], numbered_words(message)) for message in stored]
        ever = {word for each in stored + self.posted[stream] for word in numbered_words(each)}
        found = set()
        for query in queries_for(ever):
            hits = host.ask("search", stream_id=stream, query=" ".join(query), limit=500)
            ids = sorted(hit["message"]["id"] for hit in hits)
            assert ids == sorted(name for name, words in holds if words.intersection(query))
            found.update(ids)
        assert len(found) == len(stored)
        return Counter(found_by_search=len(found))

    def _audit_silences(self, host, stream):
        """`why` has the turn that first read each remark. It says why that was refused,
        unless an order came with it. No turn is on record twice."""
        unexplained = {each["id"] for each in self.posted[stream]}
        refused = 0
        for turn in every_turn(host, stream):
            if turn["outcome"] == "recalled":  # An edit has made it begin again.
                continue
            new = unexplained.intersection(each["id"] for each in turn["messages"])
            assert new, turn
            unexplained -= new
            if turn["outcome"] == "refused":
                assert turn["reason"], turn
                refused += sum(not name.isdecimal() for name in new)
            else:
                assert any(name.isdecimal() for name in new), turn
        assert not unexplained
        return Counter(refused=refused)
