"""A strict Discord, after its reference and its OpenAPI file: the REST API v10 at `.base_url`.

    discord.gateway.wait_live()
    question = discord.write(f"<@{ME['id']}> hello", GENERAL, by=BOB)
    [reply] = discord.wait_sent(1)       # the message, with `body`, `files` and `pinged` added
    discord.once("create_message", fail(502))

Routes have the names of the OpenAPI file's operations. The files mock_discord_*.py hold the rest:
objects (the cast), guilds (what people do), commands, gateway, limits and rules.
"""

import re

import mock_discord_objects as objects
from mock_discord_commands import Commands
from mock_discord_gateway import Gateway, without_content
from mock_discord_guilds import EVERY_MENTION, Guilds
from mock_discord_limits import Limits
from mock_discord_objects import GUILD_MEMBERS, ME, MESSAGE_CONTENT, PRIVILEGED
from mock_discord_rules import (
    MESSAGE_FIELDS,
    Refused,
    answer,
    check_message,
    is_id,
    no_content,
    only,
    read_body,
    refusal,
)
from mock_site import MockSite, Response, require

SECRET = "mock-secret_0123456789abcdefghijklmnop"
TOKEN = f"MTEwMDAwMDAwMDAwMDAwMDAwOQ.Gmock0.{SECRET}"
PNG = b"\x89PNG\r\n\x1a\n"

ID = r"(\d+)"
WORD = "([^/]+)"
MESSAGE = f"/channels/{ID}/messages/{ID}"
ORIGINAL = f"/webhooks/{ID}/{WORD}/messages/@original"
ROUTES = {
    "get_gateway": "GET /gateway",
    "get_bot_gateway": "GET /gateway/bot",
    "get_my_user": "GET /users/@me",
    "get_my_application": "GET /applications/@me",
    "get_my_oauth2_application": "GET /oauth2/applications/@me",
    "create_dm": "POST /users/@me/channels",
    "get_channel": f"GET /channels/{ID}",
    "list_messages": f"GET /channels/{ID}/messages",
    "create_message": f"POST /channels/{ID}/messages",
    "get_message": f"GET {MESSAGE}",
    "delete_message": f"DELETE {MESSAGE}",
    "add_my_message_reaction": f"PUT {MESSAGE}/reactions/{WORD}/@me",
    "trigger_typing_indicator": f"POST /channels/{ID}/typing",
    "get_guild": f"GET /guilds/{ID}",
    "list_guild_channels": f"GET /guilds/{ID}/channels",
    "list_guild_roles": f"GET /guilds/{ID}/roles",
    "get_guild_member": f"GET /guilds/{ID}/members/{ID}",
    "update_guild_member": f"PATCH /guilds/{ID}/members/{ID}",
    "list_application_commands": f"GET /applications/{ID}/commands",
    "bulk_set_application_commands": f"PUT /applications/{ID}/commands",
    "create_application_command": f"POST /applications/{ID}/commands",
    "delete_application_command": f"DELETE /applications/{ID}/commands/{ID}",
    "create_interaction_response": f"POST /interactions/{ID}/{WORD}/callback",
    "execute_webhook": f"POST /webhooks/{ID}/{WORD}",
    "get_original_webhook_message": f"GET {ORIGINAL}",
    "update_original_webhook_message": f"PATCH {ORIGINAL}",
    "delete_original_webhook_message": f"DELETE {ORIGINAL}",
}


def match(route, request):
    method, path = ROUTES[route].split()
    return re.fullmatch(f"{method} /api/v10{path}", f"{request.method} {request.path}")


def find(things, id, code, what):
    if id not in things:
        raise Refused(404, code, f"Unknown {what}")
    return things[id]


class MockDiscord(MockSite, Guilds, Commands):
    def __init__(self):
        MockSite.__init__(self)
        Guilds.__init__(self)
        Commands.__init__(self)
        self.token = TOKEN
        self.permitted = MESSAGE_CONTENT | GUILD_MEMBERS  # the intents that are switched on
        self.is_verified = False
        self.file_limit = 10 << 20
        self.read_only = set()  # channels in which the bot may not write
        self.text_only = set()  # channels in which it may attach nothing
        self.no_history = set()  # channels in which it may not read the history, and so not reply
        self.unreadable = set()  # channels whose history it is refused
        self.sent = []
        self.typing = []  # channel ids
        self.reactions = []  # (message id, emoji)
        self.nonces = {}  # Discord forgets them after a few minutes, and a test may clear them
        self.limits = Limits()
        self.gateway = Gateway(self)

    @property
    def base_url(self):
        return f"{self.url}/api/v10"

    @property
    def flags(self):
        return sum(PRIVILEGED[bit][self.is_verified] for bit in PRIVILEGED if bit & self.permitted)

    @property
    def texts(self):
        return [message["content"] for message in self.sent]

    def wait_sent(self, count):
        self.wait(lambda: len(self.sent) >= count)
        return self.sent

    def open(self, tls=None):
        super().open(tls)
        self.gateway.open(tls)
        if tls:
            self.gateway.advertise("wss://127.0.0.1")

    def close(self):
        self.gateway.close()
        super().close()

    def route(self, request):
        if request.path.startswith("/attachments/"):
            return "attachment"
        return next((route for route in ROUTES if match(route, request)), "unknown")

    def serve(self, route, request):
        if route == "attachment":
            return self.download(request)
        require(route != "unknown", f"there is no {request.method} {request.path}")
        is_sized = request.method in ("GET", "DELETE") or "Content-Length" in request.headers
        require(is_sized, "a Content-Length, even of 0")
        has_own_token = request.path.startswith(("/api/v10/interactions/", "/api/v10/webhooks/"))
        # discord.py leaves out the comma, and does not name itself when it answers an interaction.
        agent = request.headers.get("User-Agent", "")
        is_named = re.match(r"DiscordBot \(\S+,? \S+\)", agent)
        require(is_named or (agent and has_own_token), f"the User-Agent {agent!r}")
        if not has_own_token and route != "get_gateway":
            require(request.headers.get("Authorization", "").startswith("Bot "), "a bot's token")
            if request.headers["Authorization"] != f"Bot {self.token}":
                return refusal(401, 0, "401: Unauthorized")
        arguments = match(route, request).groups()
        resource = arguments[: 2 if has_own_token else 1]
        if limited := self.limits.admit(route, resource, not has_own_token):
            limited.headers["Via"] = "1.1 google"
            return limited
        try:
            if len(request.data) > 25 << 20:
                raise Refused(413, 40005, "Request entity too large")
            response = getattr(self, route)(request, *arguments)
        except Refused as refused:
            response = refused.response
        response.headers |= self.limits.headers(route, resource)
        return response

    def download(self, request):
        require("Authorization" not in request.headers, "the token is not for the file servers")
        if request.path not in self.files or "hm" not in request.query:
            return Response(404, b"This content is no longer available.")
        return Response(200, self.files[request.path])

    def own_user(self):
        return ME | {"mfa_enabled": False, "locale": "en-US", "verified": True}

    def get_gateway(self, request):
        return answer({"url": self.gateway.url})

    def get_bot_gateway(self, request):
        limit = {
            "total": 1000,
            "remaining": self.gateway.starts_left,
            "reset_after": self.gateway.starts_reset_after,
            "max_concurrency": 1,
        }
        return answer({"url": self.gateway.url, "shards": 1, "session_start_limit": limit})

    def get_my_user(self, request):
        return answer(self.own_user())

    def get_my_application(self, request):
        return answer(objects.application(self.flags))

    get_my_oauth2_application = get_my_application

    def create_dm(self, request):
        body, _ = read_body(request)
        only(body, {"recipient_id"}, "a new DM")
        require(is_id(str(body["recipient_id"])), "a user's id")
        user = find(self.users, str(body["recipient_id"]), 10013, "User")
        return answer(self.channels[self.dm_with(user)])

    def get_channel(self, request, channel):
        return answer(find(self.channels, channel, 10003, "Channel"))

    def get_guild(self, request, guild):
        return answer(find(self.guilds, guild, 10004, "Guild"))

    def list_guild_channels(self, request, guild):
        find(self.guilds, guild, 10004, "Guild")
        return answer(self.whole_guild(guild)["channels"])

    def list_guild_roles(self, request, guild):
        return answer(find(self.guilds, guild, 10004, "Guild")["roles"])

    def get_guild_member(self, request, guild, user):
        return answer(find(find(self.members, guild, 10004, "Guild"), user, 10007, "Member"))

    def update_guild_member(self, request, guild, user):
        member = self.get_guild_member(request, guild, user).body
        body, _ = read_body(request)
        only(body, {"nick", "roles", "communication_disabled_until"}, "a member's change")
        if self.permissions(guild, member["user"]) & objects.ADMINISTRATOR:
            raise Refused(403, 50013, "Missing Permissions")
        self.change_member(member["user"], guild, **body)
        return answer(member)

    def history(self, channel):
        find(self.channels, channel, 10003, "Channel")
        return {id: each for id, each in self.messages.items() if each["channel_id"] == channel}

    def as_read(self, message):
        """A nonce is optional, so a client cannot count on one in the history."""
        message = {key: value for key, value in message.items() if key != "nonce"}
        may_read = self.permitted & MESSAGE_CONTENT or not self.place(message["channel_id"])
        return message if may_read else without_content(message)

    def list_messages(self, request, channel):
        if channel in self.unreadable:
            raise Refused(403, 50001, "Missing Access")
        query = {key: int(value) for key, [value] in request.query.items()}
        limit = query.pop("limit", 50)
        only(query, {"before", "after"}, "the query")
        require(1 <= limit <= 100 and len(query) <= 1, "1 to 100 messages, before or after one")
        after, before = query.get("after", 0), query.get("before", 2**64)
        found = [each for id, each in self.history(channel).items() if after < int(id) < before]
        page = found[:limit] if "after" in query else found[-limit:]
        return answer([] if channel in self.no_history else list(map(self.as_read, page[::-1])))

    def get_message(self, request, channel, id):
        return answer(self.as_read(find(self.history(channel), id, 10008, "Message")))

    def delete_message(self, request, channel, id):
        self.delete(find(self.history(channel), id, 10008, "Message"))
        return no_content()

    def add_my_message_reaction(self, request, channel, id, emoji):
        message = find(self.history(channel), id, 10008, "Message")
        if emoji.isascii() and not re.fullmatch(r"\w+:\d+", emoji):
            raise Refused(400, 10014, "Unknown Emoji")
        self.reactions.append((id, emoji))
        self.react(message, emoji, by=ME)
        return no_content()

    def check_writable(self, channel):
        is_dm = find(self.channels, channel, 10003, "Channel")["type"] == 1
        if channel in self.read_only and is_dm:
            raise Refused(403, 50007, "Cannot send messages to this user")
        if channel in self.read_only:
            raise Refused(403, 50013, "Missing Permissions")

    def trigger_typing_indicator(self, request, channel):
        self.check_writable(channel)
        self.typing.append(channel)
        return no_content()

    def create_message(self, request, channel):
        body, files = read_body(request)
        check_message(body, files, MESSAGE_FIELDS)
        require(not (body.get("flags") or 0) & ~(4 | 1 << 12 | 1 << 13), "flags that may be set")
        self.check_writable(channel)
        if files and channel in self.text_only:
            raise Refused(403, 50013, "Missing Permissions")
        nonce = body.get("nonce")
        if body.get("enforce_nonce") and str(nonce) in self.nonces:
            return answer(self.nonces[str(nonce)])
        fields = {} if nonce is None else {"nonce": nonce}
        quoted = self.replied_to(channel, body.get("message_reference"))
        message = self.accept(channel, body, files, EVERY_MENTION, reply_to=quoted, **fields)
        if nonce is not None:
            self.nonces[str(nonce)] = message
        return answer(self.announce(message))

    def replied_to(self, channel, reference):
        if not reference:
            return None
        require(str(reference.get("channel_id", channel)) == channel, "a reply in the same channel")
        if channel in self.no_history:
            raise Refused(400, 160002, "Cannot reply without permission to read message history")
        quoted = self.history(channel).get(str(reference["message_id"]))
        require(
            quoted or reference.get("fail_if_not_exists") is False, "the quoted message is gone"
        )
        if quoted and quoted["type"] not in (0, 19, 20, 23):
            raise Refused(400, 50035, "Invalid Form Body")
        return quoted

    def accept(self, channel, body, files, usual_mentions, **fields):
        """Makes the bot's message and lists it in `sent`. Its `pinged` holds the ids of users and
        roles, and "everyone" for @everyone or @here."""
        if any(len(file.data) > self.file_limit for file in files.values()):
            raise Refused(413, 40005, "Request entity too large")
        for each in body.get("attachments") or []:
            file = files[str(each["id"])]
            file.name = each.get("filename", file.name)
        allowed = body.get("allowed_mentions")
        fields = {"flags": body.get("flags") or 0} | fields
        fields["allowed"] = usual_mentions if allowed is None else allowed
        fields["attachments"] = [self.attachment(file.data, file.name) for file in files.values()]
        message = self.compose((body.get("content") or "").strip(), channel, ME, **fields)
        pinged = {user["id"] for user in message["mentions"]} | set(message["mention_roles"])
        pinged |= {"everyone"} if message["mention_everyone"] else set()
        self.sent.append(message | {"body": body, "files": list(files.values()), "pinged": pinged})
        return message
