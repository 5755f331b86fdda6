"""Discord's gateway, after its reference. MockDiscord has one as `.gateway`.

    gateway.wait_live()                  # until a connection has identified or resumed
    gateway.dispatch("GUILD_ROLE_UPDATE", {...})
    gateway.live.drop()                  # or close(4009), reconnect(), invalidate(), go_silent()
    gateway.once("identify", lambda connection: connection.close(4000))  # or "hello", "resume"

An event is kept by every session that has not ended, and is lost if there is none.
"""

import asyncio
import contextlib
import json
import secrets
import socket
import threading
import time
import zlib
from collections import defaultdict, deque
from urllib.parse import parse_qsl, urlsplit

import mock_discord_objects as objects
from mock_discord_objects import ME, MESSAGE_CONTENT, PRIVILEGED
from mock_site import PATIENCE, Violation
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

DISPATCH, HEARTBEAT, IDENTIFY, PRESENCE, RESUME = 0, 1, 2, 3, 6
RECONNECT, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 7, 9, 10, 11
USUAL_INTERVAL = 41250  # between heartbeats, in milliseconds
KNOWN_INTENTS = (1 << 17) - 1 | 1 << 20 | 1 << 21 | 1 << 24 | 1 << 25
IDENTIFY_FIELDS = set("token properties intents compress large_threshold shard presence".split())
ENDS_SESSION = {4003, 4004, 4007, 4009, 4010, 4011, 4012, 4013, 4014}

# How the names of events begin, and the intent that they need in a guild and in a DM.
INTENTS = [
    ("GUILD_MEMBER_", objects.GUILD_MEMBERS, 0),
    ("GUILD_BAN_", objects.GUILD_MODERATION, 0),
    ("PRESENCE_", objects.GUILD_PRESENCES, 0),
    ("MESSAGE_REACTION_", objects.GUILD_MESSAGE_REACTIONS, objects.DIRECT_MESSAGE_REACTIONS),
    ("MESSAGE_", objects.GUILD_MESSAGES, objects.DIRECT_MESSAGES),
    ("TYPING_", objects.GUILD_MESSAGE_TYPING, objects.DIRECT_MESSAGE_TYPING),
    (("GUILD_", "CHANNEL_", "THREAD_"), objects.GUILDS, objects.GUILDS),
]


class Fatal(Violation):
    """A violation that Discord answers by closing with `code`."""

    def __init__(self, code, rule):
        super().__init__(f"{code}: {rule}")
        self.code = code


def insist(condition, code, rule):
    if not condition:
        raise Fatal(code, rule)


def is_wanted(intents, name, data):
    if name == "GUILD_MEMBER_UPDATE" and data["user"]["id"] == ME["id"]:
        return True
    for start, in_guild, in_dm in INTENTS:
        if name.startswith(start):
            return bool(intents & (in_guild if "guild_id" in data else in_dm))
    return True


def without_content(message):
    """A guild's message as a bot sees it that lacks MESSAGE_CONTENT."""
    if quoted := message.get("referenced_message"):
        message = message | {"referenced_message": without_content(quoted)}
    if ME["id"] in [each["id"] for each in (message["author"], *message["mentions"])]:
        return message
    kept = {key: value for key, value in message.items() if key != "poll"}
    return kept | {"content": "", "embeds": [], "attachments": [], "components": []}


class Session:
    def __init__(self, intents):
        self.id = secrets.token_hex(16)
        self.intents = intents
        self.events = []  # as JSON; the first has the number 1
        self.connection = None
        self.has_ended = False

    def dispatch(self, name, data):
        if self.has_ended or not is_wanted(self.intents, name, data):
            return
        is_guild_message = name in ("MESSAGE_CREATE", "MESSAGE_UPDATE") and "guild_id" in data
        if is_guild_message and not self.intents & MESSAGE_CONTENT:
            data = without_content(data)
        payload = {"t": name, "s": len(self.events) + 1, "op": DISPATCH, "d": data}
        self.events.append(json.dumps(payload))
        if self.connection:
            self.connection.send_text(self.events[-1])


class Connection:
    """Any thread may call its methods, which take effect in order."""

    def __init__(self, gateway, websocket, is_at_resume_url):
        self.websocket = websocket
        self.is_at_resume_url = is_at_resume_url
        self.query = dict(parse_qsl(urlsplit(websocket.request.path).query))
        self.opened_at = time.monotonic()
        self.session = None
        self.heartbeat_interval = USUAL_INTERVAL
        self.heartbeats = []  # the number that each held
        self.acknowledges = True
        self.is_silent = False
        self.is_leaving = False  # the gateway has ended it, or has told the client to
        self.is_closed = False
        self.client_code = None  # if the client was first to send a close frame
        self.received_at = deque(maxlen=121)
        self._changed = gateway.changed
        self._loop = asyncio.get_running_loop()
        self._steps = asyncio.Queue()
        self._zlib = zlib.compressobj() if "compress" in self.query else None

    async def run_steps(self):
        with contextlib.suppress(ConnectionClosed):
            while True:
                await (await self._steps.get())()

    def _queue(self, step):
        self._loop.call_soon_threadsafe(self._steps.put_nowait, step)

    def send_text(self, text):
        with self._changed:
            if self.is_silent:
                return
            if self._zlib:
                text = self._zlib.compress(text.encode()) + self._zlib.flush(zlib.Z_SYNC_FLUSH)
            self._queue(lambda: self.websocket.send(text))

    def send(self, op, data=None):
        self.send_text(json.dumps({"t": None, "s": None, "op": op, "d": data}))

    def leave(self, ends_session=False):
        with self._changed:
            self.is_leaving = True
            if self.session and self.session.connection is self:
                self.session.connection = None
            if self.session and ends_session:
                self.session.has_ended = True

    def drop(self):
        """Cuts the connection, with no close frame."""

        async def abort():
            self.websocket.transport.abort()

        self.leave()
        self._queue(abort)

    def close(self, code, reason=""):
        self.leave(ends_session=code in ENDS_SESSION)
        self._queue(lambda: self.websocket.close(code, reason))

    def reconnect(self):
        self.leave()
        self.send(RECONNECT)

    def invalidate(self, resumable=False):
        self.leave(ends_session=not resumable)
        self.send(INVALID_SESSION, resumable)

    def go_silent(self):
        """Stays open and sends nothing more, as when a network has forgotten it."""
        self.is_silent = True

    def greet(self, heartbeat_interval=USUAL_INTERVAL):
        self.heartbeat_interval = heartbeat_interval
        self.send(HELLO, {"heartbeat_interval": heartbeat_interval})

    def ask_heartbeat(self):
        self.send(HEARTBEAT)


class Gateway:
    def __init__(self, discord):
        self.discord = discord
        self.changed = discord.changed
        self.heartbeat_interval = USUAL_INTERVAL
        self.identify_spacing = 0  # Discord's is 5 seconds: an Identify that is sooner gets op 9
        self.starts_left = 1000
        self.starts_reset_after = 14_400_000  # in milliseconds
        self.connections = []
        self.sessions = []
        self.identifies = []  # each one's data, with the time `at` added
        self.resumes = []
        self.always = {}
        self._faults = defaultdict(deque)
        self._last_start = None
        self._listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
        self.ports = [listener.getsockname()[1] for listener in self._listeners]
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = None
        self.advertise("ws://127.0.0.1")

    def advertise(self, origin):
        self.url, self.resume_url = (f"{origin}:{port}" for port in self.ports)

    def open(self, tls=None):
        if not self._thread:
            run = self._loop.run_until_complete
            self._thread = threading.Thread(target=run, args=[self._serve(tls)])
            self._thread.start()

    def close(self):
        if self._thread:
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join(PATIENCE)
        self._loop.close()
        for listener in self._listeners:
            listener.close()

    def once(self, step, *faults):
        """A fault is given the connection, in place of "hello", "identify" or "resume"."""
        self._faults[step].extend(faults)

    @property
    def live(self):
        """The newest connection that is getting a session's events, or None."""
        with self.changed:
            held = [each.connection for each in self.sessions if each.connection]
            return next((each for each in reversed(held) if not each.is_silent), None)

    def wait_live(self, after=None):
        """`after` is a connection that will not do."""
        return self.discord.wait(lambda: self.live is not after and self.live)

    def dispatch(self, name, data):
        with self.changed:
            for session in self.sessions:
                session.dispatch(name, data)

    def end_sessions(self):
        """As when a client has stayed away for minutes."""
        with self.changed:
            for session in self.sessions:
                session.has_ended = True

    async def _serve(self, tls):
        options = {
            "ssl": tls,
            "ping_interval": None,
            "compression": None,
            "close_timeout": PATIENCE,
        }
        servers = [await serve(self._talk, sock=each, **options) for each in self._listeners]
        await self._closing.wait()
        for connection in self.connections:
            connection.websocket.transport.abort()
        for server in servers:
            server.close()
            await server.wait_closed()

    async def _talk(self, websocket):
        connection = Connection(self, websocket, websocket.local_address[1] == self.ports[1])
        steps = asyncio.create_task(connection.run_steps())
        self._strictly(self._greet, connection)
        with contextlib.suppress(ConnectionClosed):
            async for text in websocket:
                self._strictly(self._receive, connection, text)
        steps.cancel()
        self._strictly(self._part, connection)

    def _strictly(self, handle, connection, *arguments):
        with self.changed:
            try:
                handle(connection, *arguments)
            except Exception as error:
                self.discord.violations.append(f"gateway: {error!r}")
                connection.close(error.code if isinstance(error, Fatal) else 4002)
            self.changed.notify_all()

    def _misbehaves(self, step, connection):
        fault = self._faults[step].popleft() if self._faults[step] else self.always.get(step)
        if fault:
            fault(connection)
        return bool(fault)

    def _greet(self, connection):
        self.connections.append(connection)
        query = connection.query
        insist(urlsplit(connection.websocket.request.path).path == "/", 4000, "the path is /")
        insist(query.get("v") == "10", 4012, "v=10")
        insist(query.get("encoding") == "json", 4002, "encoding=json")
        insist(query.get("compress", "zlib-stream") == "zlib-stream", 4002, "zlib-stream or none")
        if not self._misbehaves("hello", connection):
            connection.greet(self.heartbeat_interval)

    def _part(self, connection):
        protocol = connection.websocket.protocol
        if protocol.close_rcvd and protocol.close_rcvd_then_sent is not False:
            connection.client_code = protocol.close_rcvd.code
        connection.leave(ends_session=connection.client_code in (1000, 1001))
        connection.is_closed = True

    def _receive(self, connection, text):
        insist(isinstance(text, str) and len(text.encode()) <= 4096, 4002, "4096 bytes of text")
        times = connection.received_at
        times.append(time.monotonic())
        # A test that hurries the heartbeat shortens the minute alike.
        minute = 60 * min(1, connection.heartbeat_interval / USUAL_INTERVAL)
        insist(len(times) <= 120 or times[-1] - times[0] > minute, 4008, "120 payloads a minute")
        payload = json.loads(text)
        op, data = payload["op"], payload["d"]
        insist(op in (HEARTBEAT, IDENTIFY, RESUME, PRESENCE), 4001, f"the opcode {op!r}")
        if op == HEARTBEAT:
            self._heartbeat(connection, data)
        elif op == PRESENCE:
            insist(connection.session, 4003, "Identify comes first")
        else:
            insist(not connection.session, 4005, "one Identify or Resume to a connection")
            (self._identify if op == IDENTIFY else self._resume)(connection, data)

    def _heartbeat(self, connection, number):
        insist(number is None or type(number) is int, 4002, "a heartbeat holds a number or null")
        connection.heartbeats.append(number)
        if connection.acknowledges:
            connection.send(HEARTBEAT_ACK)

    def _is_authentic(self, connection, data):
        if data["token"] != self.discord.token:
            connection.close(4004, "Authentication failed.")
        return data["token"] == self.discord.token

    def _identify(self, connection, data):
        arrived = time.monotonic()
        self.identifies.append(data | {"at": arrived})
        intents = data["intents"]
        insist(data.keys() <= IDENTIFY_FIELDS, 4002, f"the fields {list(data)}")
        insist(data["properties"].keys() >= {"os", "browser", "device"}, 4002, "the properties")
        insist(type(intents) is int and not intents & ~KNOWN_INTENTS, 4013, "known intents")
        insist(data.get("shard", [0, 1]) == [0, 1], 4010, "one shard")
        insist(50 <= data.get("large_threshold", 50) <= 250, 4002, "a threshold of 50 to 250")
        insist(self.starts_left > 0, 4004, "no Identify is left today, so the token is reset")
        self.starts_left -= 1
        if self._misbehaves("identify", connection) or not self._is_authentic(connection, data):
            return
        if intents & sum(PRIVILEGED) & ~self.discord.permitted:
            connection.close(4014, "Disallowed intent(s).")
        elif self._last_start and arrived - self._last_start < self.identify_spacing:
            connection.invalidate()
        else:
            self._last_start = arrived
            self._start_session(connection, intents)

    def _start_session(self, connection, intents):
        session = connection.session = Session(intents)
        session.connection = connection
        self.sessions.append(session)
        ready = {
            "v": 10,
            "user": self.discord.own_user(),
            "guilds": [{"id": id, "unavailable": True} for id in self.discord.guilds],
            "session_id": session.id,
            "resume_gateway_url": self.resume_url,
            "application": {"id": objects.APPLICATION, "flags": self.discord.flags},
        }
        session.dispatch("READY", ready)
        for id in self.discord.guilds:
            session.dispatch("GUILD_CREATE", self.discord.whole_guild(id))

    def _resume(self, connection, data):
        self.resumes.append(data | {"at": time.monotonic()})
        insist(data.keys() == {"token", "session_id", "seq"}, 4002, f"the fields {list(data)}")
        insist(type(data["seq"]) is int, 4002, "seq is a number")
        # The reference sends a client back to the first address only when a reconnect has failed.
        has_tried = any(each.is_at_resume_url for each in self.connections)
        insist(has_tried, 4000, "Resume belongs at resume_gateway_url")
        if self._misbehaves("resume", connection) or not self._is_authentic(connection, data):
            return
        session = next((each for each in self.sessions if each.id == data["session_id"]), None)
        if not session or session.has_ended:
            connection.invalidate()
            return
        insist(0 <= data["seq"] <= len(session.events), 4007, "a seq that was sent")
        if session.connection:
            session.connection.drop()
        connection.session, session.connection = session, connection
        for event in session.events[data["seq"] :]:
            if json.loads(event)["t"] != "RESUMED":
                connection.send_text(event)
        session.dispatch("RESUMED", {})
