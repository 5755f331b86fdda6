"""Numbered messages in several conversations, a model that names each one that it answers, and the
audit of what came of them. The other end is witness.py."""

import contextlib
import json
import random
import re
import sqlite3
import sys
import threading
import zlib
from collections import Counter, defaultdict

from harness import PATIENCE, ROOT, SDK_ENV, Refused, wait_until
from mock_model import call, content_text, say
from rules_stage import PATIENT, is_verdict_request, verdict

STREAMS = [f"test:{kind}-{n}" for kind in ("private", "group") for n in range(3)]
TIPS = "test:tips"  # where a command goes with some of the messages
TIP_EVERY = 8  # Commands run one at a time, so more would fill the backlog in a long run.
MOST_UNREAD = 3
CONFIG = f"""
[plugin.guard]
max_rounds = 0
max_group_rounds = 0
[plugin.alive]
typing_ms_per_char = 0
[process.witness]
command = "{sys.executable}" -B "{ROOT}/test/support/witness.py"
required = true
{PATIENT}
"""


def numbers_in(text):
    return [int(number) for number in re.findall(r"rder (\d+)", text)]


def check_integrity(database):
    with contextlib.closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def every_page(host, method, **params):
    """A whole listing, oldest first."""
    rows = []
    while page := host.ask(method, limit=500, before=rows[-1]["id"] if rows else None, **params):
        rows += page
    return rows[::-1]


class Traffic:
    def __init__(self, model, folder, seed=1):
        self.journal = folder / "journal"
        self.env = {
            "WITNESS_JOURNAL": str(self.journal),
            **SDK_ENV,
        }
        self.accepted = {stream: [] for stream in STREAMS}
        self.posted = defaultdict(list)  # the confirmed messages of each stream
        self.requests = 0
        self.refusal = None
        self._dice = random.Random(seed)
        self._last = 0
        self._unconfirmed = None
        self._has_receipt = {}  # by a turn's words, as the model last heard
        self._unread = set()
        self._posting = False
        self._insisting = False
        self._changed = threading.Condition()
        self._model = model
        model.respond = self._respond

    def _respond(self, body):
        """Says a sentence for each new message. A third of turns pay first and pass on the
        receipt, and a third pay while they speak."""
        messages = body["messages"]
        question = next(each for each in reversed(messages) if each["role"] == "user")
        numbers = numbers_in(content_text(question).rpartition("\nNew:")[2])
        if is_verdict_request(body):
            return verdict(bool(numbers))
        assert numbers, "the gate has let through a turn with no order"
        with self._changed:
            self._model.requests.clear()
            self._unread -= set(numbers)
            self.requests += 1
            self._changed.notify_all()
        words = " ".join(f"Order {number} is here." for number in numbers)
        way, paying = numbers[0] % 3, call("pay", orders=words)
        if messages[-1] is question:
            return [say(words), paying, say(words) + paying][way]
        self._has_receipt[words] = way == 1 and "[receipt.png]" in content_text(messages[-1])
        return say(words) if way == 1 else call("pass_and_wait")

    def wait_requests(self, more):
        with self._changed:
            goal = self.requests + more
            arrived = self._changed.wait_for(lambda: self.requests >= goal, PATIENCE)
            assert arrived, self.refusal or "it has stalled"

    def wait_refusal(self, meanwhile=lambda: None):
        """Posts past MOST_UNREAD until one is refused: a host that cannot store reads nothing, so
        the poster would wait for room for ever."""

        def refusal():
            meanwhile()
            with self._changed:
                self._insisting = True
                self._changed.notify_all()
            return self.refusal

        return wait_until(refusal)

    def _posts_for(self, stream, number):
        """The order, and whatever is posted with it, each as (stream, message)."""
        order = {"id": str(number), "sender_id": "ada", "text": f"order {number}"}
        order["mentions_bot"] = True
        tip = order | {"text": f"/tip {number}"}
        return [(stream, order), (TIPS, tip)] if number % TIP_EVERY == 0 else [(stream, order)]

    def _send(self, peer, posts):
        for stream, message in posts:
            chat_type = "group" if "group" in stream else "private"
            peer.ask("post", stream_id=stream, chat_type=chat_type, message=message)

    def _post(self, peer):
        """Like an adapter, it posts a message again until the host has confirmed it."""
        if not self._unconfirmed:
            self._last += 1
            self._unconfirmed = self._dice.choice(STREAMS), self._last
            with self._changed:
                self._unread.add(self._last)
        stream, number = self._unconfirmed
        posts = self._posts_for(stream, number)
        self._send(peer, posts)
        for where, message in posts:
            self.posted[where].append(message)
        self.accepted[stream].append(number)
        self._unconfirmed = None

    def _may_go_on(self):
        has_room = len(self._unread) < MOST_UNREAD * len(STREAMS)
        return has_room or self._insisting or self._unconfirmed or not self._posting

    def _keep_posting(self, peer):
        with peer, contextlib.suppress(OSError):
            while self._posting:
                try:
                    self._post(peer)
                except Refused as refusal:
                    self.refusal = str(refusal)
                    return
                with self._changed:
                    self._changed.wait_for(self._may_go_on)

    @contextlib.contextmanager
    def flowing(self, host):
        """Posts from a thread, until the block ends, the host dies or it refuses one."""
        self._posting, self._insisting, self.refusal = True, False, None
        poster = threading.Thread(target=self._keep_posting, args=(host.control(),))
        poster.start()
        try:
            yield
        finally:
            with self._changed:
                self._posting = False
                self._changed.notify_all()
            poster.join()

    def answered(self, host, stream):
        """The numbers that the outbox names, in its order."""
        replies = every_page(host, "replies", stream_id=stream)
        return [number for reply in replies for number in numbers_in(reply["text"])]

    def audit(self, host):
        """Lets the host finish, checks every promise, and gives the totals."""
        if self._unconfirmed:
            with host.control() as peer:
                self._post(peer)
        for stream in STREAMS:
            host.settle(stream)
        totals = Counter()
        for stream in STREAMS:
            totals += self._audit(host, stream)
        totals += self._audit_commands(host)
        check_integrity(host.state_dir / "ndfc.db")
        return totals

    def _happened(self, kind, stream):
        journal = map(json.loads, self.journal.read_text().splitlines())
        return [entry for entry in journal if (entry["kind"], entry["stream"]) == (kind, stream)]

    def audit_deliveries(self, host, stream):
        """What was sent has arrived once and in order, and all else is listed as `unknown`."""
        replies = every_page(host, "replies", stream_id=stream)
        assert {reply["state"] for reply in replies} <= {"sent", "unknown"}
        said = [entry["reply_id"] for entry in self._happened("said", stream)]
        arrived = set(said)
        due = [r["reply_id"] for r in replies if r["state"] == "sent" or r["reply_id"] in arrived]
        assert said == due
        unknown = {reply["reply_id"] for reply in replies if reply["state"] == "unknown"}
        return Counter(
            replies=len(replies), unknown=len(unknown), unknown_but_arrived=len(unknown & arrived)
        )

    def audit_state(self, host, stream):
        """The witness has counted each message once, in order."""
        ids = [message["id"] for message in self.posted[stream]]
        states = [entry["state"] for entry in host.ask("state", plugin="witness", stream_id=stream)]
        assert states == ([[len(ids), zlib.crc32("".join(ids).encode())]] if ids else [])

    def _audit_commands(self, host):
        """Each command runs once, or at most once with its sender told so."""
        host.settle(TIPS)
        self.audit_deliveries(host, TIPS)
        ran = [int(entry["text"]) for entry in self._happened("tipped", TIPS)]
        given = sorted(n for each in self.accepted.values() for n in each if n % TIP_EVERY == 0)
        replies = [reply["text"] for reply in every_page(host, "replies", stream_id=TIPS)]
        pairs = list(zip(given, replies, strict=True))
        done = [number for number, text in pairs if text == f"tipped {number}"]
        assert len(done) + sum("may not have" in text for text in replies) == len(given)
        assert ran == sorted(set(ran)) and set(done) <= set(ran)
        states = host.ask("state", plugin="witness", stream_id=TIPS, sender_id="ada")
        assert sum(entry["state"] for entry in states) == len(done)
        return Counter(commands=len(done), commands_in_doubt=len(given) - len(done))

    def _audit_pictures(self, host, stream):
        """Each receipt that the model passed on is in one reply, and arrives whole with it."""
        held = {
            reply["reply_id"]: [
                host.ask("image", ref=each["ref"])["data"].decode() for each in reply["attachments"]
            ]
            for reply in every_page(host, "replies", stream_id=stream)
        }
        accepted = set(self.accepted[stream])
        receipts = [
            words * 100
            for words, has_receipt in self._has_receipt.items()
            if has_receipt and numbers_in(words)[0] in accepted
        ]
        assert [picture for pictures in held.values() for picture in pictures] == receipts
        for entry in self._happened("said", stream):
            assert entry["pictures"] == held[entry["reply_id"]]
        return len(receipts)

    def _audit(self, host, stream):
        assert self.answered(host, stream) == self.accepted[stream]
        self.audit_state(host, stream)
        payments = self._happened("paid", stream)
        paid = [number for entry in payments for number in numbers_in(entry["text"])]
        assert paid == sorted(set(paid)), "no tool runs twice"
        return self.audit_deliveries(host, stream) + Counter(
            orders=len(self.accepted[stream]),
            pictures_out=self._audit_pictures(host, stream),
            tool_runs=len(payments),
        )
