"""A strict Telegram Bot API, after its reference and the source of its server."""

import json
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from email.parser import BytesParser
from email.policy import HTTP
from itertools import combinations
from urllib.parse import urlsplit

from mock_site import MockSite, Response, require

TOKEN = "9:AAH-mock_secret_0123456789"
SECRET = TOKEN.partition(":")[2]
ME = {"id": 9, "is_bot": True, "first_name": "Fox", "username": "fox_bot"}
ADA = {"id": 7_000_000_007, "is_bot": False, "first_name": "Ada", "last_name": "King"}
BOB = {"id": 33003, "is_bot": False, "first_name": "Bob", "username": "Bob_B"}
GROUP = -1002251799813685
PNG = b"\x89PNG\r\n\x1a\n"

# parse_mode is real, and left out because it would make markup of the model's text.
TARGET = {"chat_id", "message_thread_id", "direct_messages_topic_id", "reply_parameters"}
UPLOADS = {
    f"send{field.title()}": field for field in ("photo", "animation", "voice", "audio", "document")
}
ARGUMENTS = {
    "getMe": set(),
    "getUpdates": {"offset", "limit", "timeout", "allowed_updates"},
    "getFile": {"file_id"},
    "getChatAdministrators": {"chat_id"},
    "banChatMember": {"chat_id", "user_id", "until_date"},
    "deleteMessage": {"chat_id", "message_id"},
    "sendChatAction": {"chat_id", "message_thread_id", "action"},
    "sendMessage": TARGET | {"text", "entities"},
} | {method: TARGET | {field, "caption", "caption_entities"} for method, field in UPLOADS.items()}

# A bot gets these only if it asks for them by name.
ON_REQUEST = {"chat_member", "message_reaction", "message_reaction_count"}

# What an entity may have besides its type and place. The last four cannot hold one another.
STYLES = {"bold": set(), "italic": set(), "strikethrough": set(), "blockquote": set()}
ATOMS = {"code": set(), "pre": {"language"}, "text_link": {"url"}, "text_mention": {"user"}}


@dataclass
class Upload:
    name: str
    data: bytes


class Refused(Exception):
    """What Telegram answers with 400 through no fault of the client's."""

    def __init__(self, description, **parameters):
        self.response = refusal(400, f"Bad Request: {description}", **parameters)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def under(text, entity):
    """The words that an entity covers. It fails for one that cuts a surrogate pair."""
    start = 2 * entity["offset"]
    return text.encode("utf-16-le")[start : start + 2 * entity["length"]].decode("utf-16-le")


def entity(text, words, kind, **more):
    return {"type": kind, "offset": units(text.partition(words)[0]), "length": units(words), **more}


def refusal(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return Response(status, body | ({"parameters": parameters} if parameters else {}))


def success(result):
    return Response(200, {"ok": True, "result": result})


def read_form(request):
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    form = BytesParser(policy=HTTP).parsebytes(head + request.data)
    require(form.get_content_type() == "multipart/form-data", "JSON or a form")
    fields = {}
    for part in form.iter_parts():
        name = part.get_param("name", header="Content-Disposition")
        data = part.get_payload(decode=True)
        if part.get_filename() is not None:
            fields[name] = Upload(part.get_filename(), data)
        else:
            fields[name] = data.decode() if name == "caption" else json.loads(data)
    return fields


def check_entities(text, entities):
    require(len(entities) <= 100, "Telegram ignores entities past 100")
    for each in entities:
        more = (STYLES | ATOMS)[each["type"]]
        require(each.keys() <= {"type", "offset", "length"} | more, f"the fields of {each}")
        require(each["offset"] >= 0 and each["length"] > 0, "an entity covers something")
        require(units(under(text, each)) == each["length"], "an entity in the text")
        if each["type"] == "text_link":
            url = urlsplit(each["url"])
            require(url.scheme in ("http", "https"), "a link to the web")
            if "." not in url.netloc:
                raise Refused(f"entity URL '{each['url']}' is invalid: Wrong HTTP URL")
    for pair in combinations(entities, 2):
        outer, inner = sorted(pair, key=lambda each: (each["offset"], -each["length"]))
        end = outer["offset"] + outer["length"]
        if inner["offset"] < end:
            require(inner["offset"] + inner["length"] <= end, "entities that meet are nested")
            require(not {outer["type"], inner["type"]} <= ATOMS.keys(), f"{inner} in {outer}")
            require(outer["type"] != inner["type"], "no style inside itself")


def check_upload(field, upload):
    require(isinstance(upload, Upload) and upload.name, "a file with a name")
    data = upload.data
    if not data:
        raise Refused("file must be non-empty")
    if field == "photo":
        require(len(data) <= 10 << 20, "a photo of at most 10 MB")
        if not data.startswith((PNG, b"\xff\xd8\xff", b"RIFF")):
            raise Refused("IMAGE_PROCESS_FAILED")
    require(field != "animation" or data.startswith(b"GIF8"), "an animation is a GIF")
    require(field != "voice" or b"OpusHead" in data, "a voice message is Opus")
    require(field != "audio" or data.startswith(b"ID3") or b"ftyp" in data, "music is MP3 or M4A")


class MockTelegram(MockSite):
    def __init__(self):
        super().__init__()
        self.token = TOKEN
        self.privacy = False
        self.updates = []  # not yet acknowledged
        self.next_update_id = 500
        self.sent = []
        self.actions = []
        self.files = {}
        self.chats = defaultdict(dict)  # more fields of a chat, by its id
        self.admins = defaultdict(list)
        self.moved = {}
        self.text_only = set()  # chats in which the bot may send no media
        self._allowed = []
        self._message_ids = Counter()
        self._polls = 0

    def chat(self, chat):
        kind = "private" if chat > 0 else "supergroup" if chat < -(10**12) else "group"
        return {"id": chat, "type": kind} | self.chats[chat]

    def update(self, kind, event):
        with self.changed:
            self.updates.append({"update_id": self.next_update_id, kind: event})
            self.next_update_id += 1
            self.changed.notify_all()
        return event

    def compose(self, text=None, chat=ADA["id"], by=ADA, **fields):
        """A message of which the bot is not told."""
        with self.changed:
            self._message_ids[chat] += 1
            return {
                "message_id": self._message_ids[chat],
                "date": int(time.time()),
                "from": by,
                "chat": self.chat(chat),
                **({"text": text} if text else {}),
                **fields,
            }

    def write(self, text=None, chat=ADA["id"], **fields):
        """Ada, or whoever `by` names, writes a message. Gives the message."""
        with self.changed:
            return self.update("message", self.compose(text, chat, **fields))

    def change_member(self, user, old, new, chat=GROUP, by=ADA, **fields):
        """`old` and `new` are statuses, or a ChatMember's fields."""
        change = {"chat": self.chat(chat), "from": by, "date": int(time.time())} | fields
        for key, member in (("old_chat_member", old), ("new_chat_member", new)):
            change[key] = {"user": user} | ({"status": member} if type(member) is str else member)
        self.update("my_chat_member" if user == ME else "chat_member", change)

    def upgrade(self, group, supergroup, tell=("to", "from")):
        with self.changed:
            self.moved[group] = supergroup
            farewell = self.compose(chat=group, migrate_to_chat_id=supergroup)
            greeting = self.compose(chat=supergroup, migrate_from_chat_id=group)
            for which in tell:
                self.update("message", {"to": farewell, "from": greeting}[which])

    def file(self, data, **fields):
        file_id = f"file{len(self.files)}"
        self.files[file_id] = data
        return {"file_id": file_id, "file_size": len(data), **fields}

    def photo(self, data, width):
        return self.file(data, width=width, height=width)

    @property
    def texts(self):
        return [message.get("text", message.get("caption")) for message in self.sent]

    def wait_sent(self, count):
        self.wait(lambda: len(self.sent) >= count)
        return self.sent

    def wait_acknowledged(self):
        self.wait(lambda: not self.updates)

    def route(self, request):
        return "file" if request.path.startswith("/file/") else request.path.rpartition("/")[2]

    def serve(self, route, request):
        if route == "file":
            file_id = request.path.removeprefix(f"/file/bot{self.token}/photos/")
            return Response(200, self.files[file_id])
        if request.path != f"/bot{self.token}/{route}":
            return refusal(401, "Unauthorized")
        arguments = read_form(request) if request.body is None else request.body
        require(arguments.keys() <= ARGUMENTS[route], f"arguments {list(arguments)}")
        try:
            if "chat_id" in arguments:
                self.check_chat(arguments["chat_id"])
            if route in UPLOADS:
                return self.send_file(UPLOADS[route], **arguments)
            return getattr(self, route)(**arguments)
        except Refused as refused:
            return refused.response

    def check_chat(self, chat):
        if chat in self.moved:
            moved = {"migrate_to_chat_id": self.moved[chat]}
            raise Refused("group chat was upgraded to a supergroup chat", **moved)
        if chat not in self._message_ids:
            raise Refused("chat not found")

    def getMe(self):
        return success(ME | {"can_read_all_group_messages": not self.privacy})

    def is_wanted(self, update):
        [kind] = update.keys() - {"update_id"}
        return kind in self._allowed if self._allowed else kind not in ON_REQUEST

    def getUpdates(self, offset=0, limit=100, timeout=0, allowed_updates=None):
        require(offset >= 0, "a negative offset forgets every earlier update")
        self._allowed = self._allowed if allowed_updates is None else allowed_updates
        self.updates = [update for update in self.updates if update["update_id"] >= offset]
        self._polls += 1
        poll = self._polls
        self.changed.notify_all()
        self.changed.wait_for(lambda: self.updates or self.closed or self._polls != poll, timeout)
        if self._polls != poll:
            return refusal(409, "Conflict: terminated by other getUpdates request")
        self.updates = list(filter(self.is_wanted, self.updates))
        return success(self.updates[:limit])

    def getFile(self, file_id):
        if file_id not in self.files:
            raise Refused("invalid file_id")
        return success({"file_id": file_id, "file_path": f"photos/{file_id}"})

    def getChatAdministrators(self, chat_id):
        require(chat_id < 0, "there are no administrators in a private chat")
        return success(self.admins[chat_id])

    def banChatMember(self, chat_id, user_id, until_date=0):
        if any(admin["user"]["id"] == int(user_id) for admin in self.admins[chat_id]):
            raise Refused("user is an administrator of the chat")
        return success(True)

    def deleteMessage(self, chat_id, message_id):
        if int(message_id) > self._message_ids[chat_id]:
            raise Refused("message to delete not found")
        return success(True)

    def sendChatAction(self, **arguments):
        self.actions.append(arguments)
        return success(True)

    def sendMessage(self, chat_id, text, **more):
        require(text.strip() and units(text) <= 4096, "1 to 4096 characters")
        check_entities(text, more.get("entities", []))
        return self.send(chat_id, {"text": text}, more)

    def send_file(self, field, chat_id, **more):
        require(units(more.get("caption", "")) <= 1024, "a caption of at most 1024 characters")
        check_entities(more.get("caption", ""), more.get("caption_entities", []))
        if chat_id in self.text_only:
            raise Refused(f"not enough rights to send {field}s to the chat")
        check_upload(field, more[field])
        return self.send(chat_id, {}, more)

    def send(self, chat_id, content, more):
        is_direct = self.chat(chat_id).get("is_direct_messages", False)
        require(is_direct == ("direct_messages_topic_id" in more), "direct messages need a topic")
        quote = more.get("reply_parameters", {"message_id": 0})
        require(quote["message_id"] < 2**31, "a message id has 31 bits")
        if quote["message_id"] > self._message_ids[chat_id]:
            require(quote.get("allow_sending_without_reply"), "message to be replied not found")
        self._message_ids[chat_id] += 1
        message = {"message_id": self._message_ids[chat_id], "from": ME} | content
        self.sent.append(message | {"chat_id": chat_id} | more)
        return success(message)
