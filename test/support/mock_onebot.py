"""A OneBot v11 implementation, as the bot's side sees one: it dials the reverse WebSocket, pushes
events, and answers actions. It is stricter than the standard, which also allows CQ strings.

An action that breaks a rule gets retcode 1400 and makes `.close()` fail.
"""

import itertools
import json
import queue
import socket
import threading
import time
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

PATIENCE = 60
SILENCE = object()
SEGMENT_KEYS = {"text": "text", "at": "qq", "reply": "id"}
TARGET_KEYS = {"send_group_msg": "group_id", "send_private_msg": "user_id"}
MESSAGE_IDS = itertools.count(-(2**31), 7919)


def segment(kind, **data):
    return {"type": kind, "data": data}


def escape(text):
    return text.replace("&", "&amp;").replace("[", "&#91;").replace("]", "&#93;")


def cq_string(segments):
    def write(part):
        if part["type"] == "text":
            return escape(part["data"]["text"])
        pairs = (f",{k}={escape(v).replace(',', '&#44;')}" for k, v in part["data"].items())
        return f"[CQ:{part['type']}{''.join(pairs)}]"

    return "".join(map(write, segments))


def text_of(action):
    return "".join(part["data"].get("text", "") for part in action["params"]["message"])


def failure(retcode, wording):
    return {"status": "failed", "retcode": retcode, "data": None, "wording": wording}


def check_action(action):
    assert set(action) == {"action", "params", "echo"}
    params = action["params"]
    assert type(params[TARGET_KEYS[action["action"]]]) is int
    assert set(params) == {TARGET_KEYS[action["action"]], "message"}
    assert isinstance(params["message"], list) and text_of(action).strip()
    for place, part in enumerate(params["message"]):
        assert set(part["data"]) == {SEGMENT_KEYS[part["type"]]}
        assert all(isinstance(value, str) for value in part["data"].values())
        assert part["type"] != "reply" or place == 0


class MockOneBot:
    """`script` holds answers for the coming actions; SILENCE gives none."""

    def __init__(self, port, account, token=None, role="Universal", path="/ws", strings=False):
        headers = {"X-Self-ID": str(account), "x-client-role": role}
        if token:
            headers["authorization"] = f"Bearer {token}"
        self.account = account
        self.strings = strings
        self.script = []
        self.actions = []
        self._role = role
        self._unseen = queue.Queue()
        self._faults = []
        self.socket = connect(
            f"ws://127.0.0.1:{port}{path}",
            additional_headers=headers,
            proxy=None,
            open_timeout=PATIENCE,
            ping_interval=None,
        ).__enter__()
        self._reader = threading.Thread(target=self._serve, daemon=True)
        self._reader.start()
        if role != "API":
            self.push(post_type="meta_event", meta_event_type="lifecycle", sub_type="connect")

    def push(self, **fields):
        event = {"time": int(time.time()), "self_id": self.account} | fields
        self.socket.send(json.dumps(event, ensure_ascii=False))
        return event

    def say(self, *parts, user=7, group=None, **fields):
        """Pushes a message of texts and segments, and returns the event."""
        segments = [segment("text", text=p) if isinstance(p, str) else p for p in parts]
        event = {
            "post_type": "message",
            "message_type": "group" if group else "private",
            "sub_type": "normal" if group else "friend",
            "message_id": next(MESSAGE_IDS),
            "user_id": user,
            "message": cq_string(segments) if self.strings else segments,
            "raw_message": cq_string(segments),
            "font": 0,
            "sender": {"user_id": user, "nickname": f"user {user}"},
        }
        if group:
            event |= {"group_id": group, "anonymous": None}
        return self.push(**event | fields)

    def next(self):
        """The next action, with the `message_id` that it was given."""
        action = self._unseen.get(timeout=PATIENCE)
        assert not self._faults, self._faults
        return action

    def drop(self):
        """Ends the connection with no goodbye."""
        self.socket.socket.shutdown(socket.SHUT_RDWR)
        self._reader.join(PATIENCE)

    def close(self):
        self.socket.close()
        self._reader.join(PATIENCE)
        assert not self._faults, self._faults

    def _serve(self):
        with suppress(ConnectionClosed):
            for frame in self.socket:
                self._answer(frame)

    def _answer(self, frame):
        action = json.loads(frame)
        message_id = next(MESSAGE_IDS)
        answer = {"status": "ok", "retcode": 0, "data": {"message_id": message_id}}
        try:
            assert isinstance(frame, str) and self._role != "Event"
            check_action(action)
            answer = self.script.pop(0) if self.script else answer
        except (AssertionError, KeyError, TypeError):
            self._faults.append(frame)
            answer = failure(1400, "bad request")
        if answer is not SILENCE:
            self.socket.send(json.dumps(answer | {"echo": action.get("echo")}))
        self.actions.append(action)
        self._unseen.put(action | {"message_id": message_id})
