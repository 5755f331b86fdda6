"""A strict Telegram Bot API, after its reference and the source of its server."""

import time
from collections import Counter

from mock_site import MockSite, Response, require

TOKEN = "9:AAH-mock_secret_0123456789"
ME = {"id": 9, "is_bot": True, "first_name": "Fox", "username": "fox_bot"}
ADA = {"id": 7_000_000_007, "is_bot": False, "first_name": "Ada", "last_name": "King"}
GROUP = -1002251799813685

# parse_mode is real, and left out because it would make markup of the model's text.
ARGUMENTS = {
    "getMe": set(),
    "getUpdates": {"offset", "limit", "timeout", "allowed_updates"},
    "getFile": {"file_id"},
    "sendChatAction": {"chat_id", "message_thread_id", "action"},
    "sendMessage": {"chat_id", "message_thread_id", "text", "entities", "reply_parameters"},
}


def units(text):
    return len(text.encode("utf-16-le")) // 2


def refusal(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return Response(status, body | ({"parameters": parameters} if parameters else {}))


def success(result):
    return Response(200, {"ok": True, "result": result})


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
        self._message_ids = Counter()
        self._polls = 0

    def write(self, text=None, chat=ADA["id"], **fields):
        """Ada writes a message. Gives the message."""
        with self.changed:
            self._message_ids[chat] += 1
            message = {
                "message_id": self._message_ids[chat],
                "date": int(time.time()),
                "from": ADA,
                "chat": {"id": chat, "type": "private" if chat > 0 else "supergroup"},
                **({"text": text} if text else {}),
                **fields,
            }
            self.updates.append({"update_id": self.next_update_id, "message": message})
            self.next_update_id += 1
            self.changed.notify_all()
        return message

    def photo(self, data, width):
        file_id = f"file{len(self.files)}"
        self.files[file_id] = data
        return {"file_id": file_id, "width": width, "height": width, "file_size": len(data)}

    @property
    def texts(self):
        return [message["text"] for message in self.sent]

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
        require(request.body.keys() <= ARGUMENTS[route], f"arguments {list(request.body)}")
        return getattr(self, route)(**request.body)

    def getMe(self):
        return success(ME | {"can_read_all_group_messages": not self.privacy})

    def getUpdates(self, offset=0, limit=100, timeout=0, allowed_updates=()):
        require(offset >= 0, "a negative offset forgets every earlier update")
        self.updates = [update for update in self.updates if update["update_id"] >= offset]
        self._polls += 1
        poll = self._polls
        self.changed.notify_all()
        self.changed.wait_for(lambda: self.updates or self.closed or self._polls != poll, timeout)
        if self._polls != poll:
            return refusal(409, "Conflict: terminated by other getUpdates request")
        return success(self.updates[:limit])

    def getFile(self, file_id):
        if file_id not in self.files:
            return refusal(400, "Bad Request: invalid file_id")
        return success({"file_id": file_id, "file_path": f"photos/{file_id}"})

    def sendChatAction(self, **arguments):
        self.actions.append(arguments)
        return success(True)

    def sendMessage(self, chat_id, text, **more):
        require(text.strip() and units(text) <= 4096, "1 to 4096 characters")
        for entity in more.get("entities", []):
            require(entity["offset"] + entity["length"] <= units(text), "an entity in the text")
        if chat_id not in self._message_ids:
            return refusal(400, "Bad Request: chat not found")
        quote = more.get("reply_parameters", {"message_id": 0})
        if quote["message_id"] > self._message_ids[chat_id]:
            require(quote.get("allow_sending_without_reply"), "message to be replied not found")
        self._message_ids[chat_id] += 1
        message = {"message_id": self._message_ids[chat_id], "from": ME, "text": text}
        self.sent.append(message | {"chat_id": chat_id} | more)
        return success(message)
