"""A OneBot v11 implementation, as the bot's side sees one: it dials the reverse WebSocket, pushes
events, and answers actions. It is stricter than the standard, which also allows CQ strings.
Where NapCat and Lagrange differ it behaves as NapCat does, unless `lagrange` is set.

An action that breaks a rule gets retcode 1400 and makes `.close()` fail.
"""

import base64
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
SEGMENT_KEYS = {"text": "text", "at": "qq", "reply": "id", "image": "file", "record": "file"}
TARGET_KEYS = {"send_group_msg": "group_id", "send_private_msg": "user_id"}
# The parameters that each action needs. One that is not here gets "no such action".
NEEDS = {
    "send_group_msg": {"group_id": int, "message": list},
    "send_private_msg": {"user_id": int, "message": list},
    "upload_group_file": {"group_id": int, "file": str, "name": str},
    "upload_private_file": {"user_id": int, "file": str, "name": str},
    "delete_msg": {"message_id": int},
    "send_like": {"user_id": int},
    "group_poke": {"group_id": int, "user_id": int},
    "friend_poke": {"user_id": int},
    "set_group_ban": {"group_id": int, "user_id": int},
    "set_group_kick": {"group_id": int, "user_id": int},
    "set_group_whole_ban": {"group_id": int},
    "set_group_add_request": {"flag": str, "sub_type": str},
    "set_friend_add_request": {"flag": str},
    "get_msg": {"message_id": int},
    "get_forward_msg": {"id": str},
    "get_record": {"file": str, "out_format": str},
    "get_group_file_url": {"group_id": int, "file_id": str},
    "get_private_file_url": {"user_id": int, "file_id": str},
    "get_group_member_info": {"group_id": int, "user_id": int},
    "get_stranger_info": {"user_id": int},
    "get_login_info": {},
}
MESSAGE_IDS = itertools.count(-(2**31), 7919)


def segment(kind, **data):
    return {"type": kind, "data": data}


def escape(text):
    return text.replace("&", "&amp;").replace("[", "&#91;").replace("]", "&#93;")


def cq_string(segments):
    def write(part):
        if part["type"] == "text":
            return escape(part["data"]["text"])
        pairs = (f",{k}={escape(str(v)).replace(',', '&#44;')}" for k, v in part["data"].items())
        return f"[CQ:{part['type']}{''.join(pairs)}]"

    return "".join(map(write, segments))


def text_of(action):
    return "".join(part["data"].get("text", "") for part in action["params"]["message"])


def decode(file):
    assert file.startswith("base64://")
    return base64.b64decode(file.removeprefix("base64://"), validate=True)


def files_of(action, kind="image"):
    """The bytes of each picture that an action sends, or of each `record`."""
    parts = action["params"]["message"]
    return [decode(part["data"]["file"]) for part in parts if part["type"] == kind]


def success(data):
    return {"status": "ok", "retcode": 0, "data": data}


def failure(retcode, wording):
    return {"status": "failed", "retcode": retcode, "data": None, "wording": wording}


def check_message(action):
    params = action["params"]
    assert set(params) == {TARGET_KEYS[action["action"]], "message"}
    assert text_of(action).strip() or files_of(action) or files_of(action, "record")
    for place, part in enumerate(params["message"]):
        assert set(part["data"]) == {SEGMENT_KEYS[part["type"]]}
        assert all(isinstance(value, str) for value in part["data"].values())
        assert part["type"] != "reply" or place == 0
        assert part["type"] != "record" or len(params["message"]) == 1


def check_action(action):
    assert set(action) == {"action", "params", "echo"}
    for key, kind in NEEDS.get(action["action"], {}).items():
        assert type(action["params"][key]) is kind
    if action["action"] in TARGET_KEYS:
        check_message(action)


class MockOneBot:
    """Actions that start with `get_` are kept in `lookups`, and answered from `messages`,
    `forwards`, `records`, `file_urls` and `members`, or by `answers[action]`. All others are kept
    in `actions`, and `script` holds answers for the coming ones. SILENCE gives no answer."""

    def __init__(
        self, port, account, token=None, role="Universal", path="/ws", strings=False, lagrange=False
    ):
        headers = {"X-Self-ID": str(account), "x-client-role": role}
        if token:
            headers["authorization"] = f"Bearer {token}"
        self.account = account
        self.strings = strings
        self.lagrange = lagrange
        self.script = []
        self.actions = []
        self.lookups = []
        self.answers = {}
        self.messages = {}  # id: the event
        self.forwards = {}  # id: a list of events, as from .message()
        self.records = {}  # file: the bytes once converted
        self.file_urls = {}  # file_id: its address
        self.members = {}  # QQ number: what differs from an ordinary member
        self._role = role
        self._unseen = queue.Queue()
        self._faults = []
        self.socket = connect(
            f"ws://127.0.0.1:{port}{path}",
            additional_headers=headers,
            user_agent_header="Lagrange.OneBot" if lagrange else "OneBot/11",
            proxy=None,
            open_timeout=PATIENCE,
            ping_interval=None,
            max_size=50 * 2**20,
        ).__enter__()
        self._reader = threading.Thread(target=self._serve, daemon=True)
        self._reader.start()
        if role != "API":
            self.push(post_type="meta_event", meta_event_type="lifecycle", sub_type="connect")

    def push(self, **fields):
        event = {"time": int(time.time()), "self_id": self.account} | fields
        self.socket.send(json.dumps(event, ensure_ascii=False))
        return event

    def notice(self, notice_type, **fields):
        return self.push(post_type="notice", notice_type=notice_type, **fields)

    def join(self, user, group, by=1):
        fields = {"group_id": group, "user_id": user, "operator_id": by}
        return self.notice("group_increase", sub_type="approve", **fields)

    def ban(self, user, group, seconds, by=1):
        """User 0 is the whole group, whose ban lasts -1 seconds. 0 seconds lift a ban."""
        fields = {"group_id": group, "user_id": user, "operator_id": by, "duration": seconds}
        return self.notice("group_ban", sub_type="ban" if seconds else "lift_ban", **fields)

    def heartbeat(self, online):
        status = {"online": online, "good": True}
        self.push(post_type="meta_event", meta_event_type="heartbeat", status=status, interval=5000)

    def say(self, *parts, **fields):
        """Pushes a message of texts and segments, and returns the event."""
        return self.push(**self.message(*parts, **fields))

    def message(self, *parts, user=7, group=None, **fields):
        """A message that `get_msg` can find, but that is not pushed."""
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
        event |= fields
        self.messages[event["message_id"]] = event
        return event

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
        is_lookup = str(action.get("action")).startswith("get_")
        try:
            assert isinstance(frame, str) and self._role != "Event"
            check_action(action)
            answer = self._look_up(action) if is_lookup else self._act(action, message_id)
        except (AssertionError, KeyError, TypeError, ValueError):
            self._faults.append(frame[:1000])
            answer = failure(1400, "bad request")
        (self.lookups if is_lookup else self.actions).append(action)
        if answer is not SILENCE:
            self.socket.send(json.dumps(answer | {"echo": action.get("echo")}))
        if not is_lookup:
            self._unseen.put(action | {"message_id": message_id})

    def _error(self, words):
        """Any exception in the client. Lagrange gives no words."""
        if self.lagrange:
            return {"status": "failed", "retcode": 200, "data": None}
        return failure(1200, words)

    def _no_such_action(self, name):
        if self.lagrange:
            return {"status": "failed", "retcode": 404, "data": None}
        return failure(1404, f"no such action: {name}")

    def _act(self, action, message_id):
        name, params = action["action"], action["params"]
        if self.script:
            return self.script.pop(0)
        if name not in NEEDS:
            return self._no_such_action(name)
        if name.startswith("upload_"):
            assert decode(params["file"])
            return self._error("no such path") if self.lagrange else success({"file_id": "/f"})
        if name not in TARGET_KEYS:
            return success(None)
        first = params["message"][0]
        quotes_unknown = first["type"] == "reply" and int(first["data"]["id"]) not in self.messages
        if self.lagrange and quotes_unknown:
            return self._error("no such message")
        where = {"user": self.account, "group": params.get("group_id")}
        self.message(*params["message"], message_id=message_id, **where)
        return success({"message_id": message_id})

    def _look_up(self, action):
        name = action["action"]
        if name in self.answers:
            return self.answers[name]
        if name not in NEEDS or (self.lagrange and name == "get_record"):
            return self._no_such_action(name)
        try:
            return success(getattr(self, f"_{name}")(**action["params"]))
        except KeyError:
            return self._error("not found")

    def _get_msg(self, message_id, **_):
        event = self.messages[message_id]
        kept = ["message_type", "message_id", "sender", "message"] if self.lagrange else event
        return {key: event[key] for key in kept}

    def _get_forward_msg(self, id, **_):
        if not self.lagrange:
            return {"messages": self.forwards[id]}
        authors = [(str(m["user_id"]), m["sender"]["nickname"], m) for m in self.forwards[id]]
        nodes = [
            segment("node", user_id=u, nickname=n, content=m["message"]) for u, n, m in authors
        ]
        return {"message": nodes}

    def _get_record(self, file, out_format, **_):
        path = f"/var/qq/{file}.{out_format}"
        return {"file": path, "url": path, "base64": base64.b64encode(self.records[file]).decode()}

    def _get_group_file_url(self, file_id, **_):
        return {"url": self.file_urls[file_id]}

    _get_private_file_url = _get_group_file_url

    def _get_stranger_info(self, user_id, **_):
        return {"user_id": user_id, "nickname": f"user {user_id}"}

    def _get_group_member_info(self, group_id, user_id, **_):
        ordinary = {"group_id": group_id, "card": "", "role": "member"}
        return self._get_stranger_info(user_id) | ordinary | self.members.get(user_id, {})

    def _get_login_info(self, **_):
        return self._get_stranger_info(self.account)
