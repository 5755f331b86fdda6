"""A chat-completions server on loopback that rejects what real providers reject.

    with MockModel() as model:             # or .close()
        model.script(say("hi"), error(500, "down"), call("dice", sides=6) + say("rolled"))
        model.respond = lambda body: text("yes")    # after the script; None gives the default
        gate = Gate(); model.script(gate.hold(say("late"))); ...; gate.open()
        model.wait_requests(2)[-1]["messages"]

By default it answers with a send_text call of "echo: " and the last unread message, with the text
"ok" where send_text is not offered, and with pass_and_wait after its own send_text.
A request that breaks a rule gets 400, is listed in `.rejected`, and makes `.close()` fail.
It streams where that is asked for, or always with `.streams = True`. mock_anthropic.py and
mock_responses.py serve the other two APIs in the same way.
"""

import json
import re
import socket
import threading
from collections import deque
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mock_rules import CALL_KEYS, MESSAGE_KEYS, Rejected, check_request, read_body

PATIENCE = 60
UNREAD_LINE = re.compile(r"^\[[^\]\n]*\] .*? \(#[^\n]*?\)[^:\n]*: (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Answer:
    """One HTTP response. `a + b` joins the text and the calls of two."""

    message: dict = field(default_factory=dict)
    status: int = 200
    body: object = None  # bytes, or anything for JSON, in place of a completion
    headers: dict = field(default_factory=dict)
    usage: dict | None = None
    gate: "Gate | None" = None
    hang_up: bool = False
    finish: str | None = None  # the finish_reason, where it is not the usual one
    lost_events: int = 0  # how many are missing from the end of a stream

    def __add__(self, other):
        message = self.message | other.message
        if calls := self.message.get("tool_calls", []) + other.message.get("tool_calls", []):
            message["tool_calls"] = calls
        return replace(self, message=message)

    def ending(self, finish_reason):
        return replace(self, finish=finish_reason)

    def losing(self, events):
        return replace(self, lost_events=events)

    def using(self, prompt_tokens, completion_tokens, **more):
        usage = {"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens}
        total = prompt_tokens + completion_tokens
        return replace(self, usage=usage | {"total_tokens": total} | more)


def text(content, **vendor):
    """Plain text. Keywords are further fields of the message, such as reasoning_content."""
    return Answer({"content": content, **vendor})


def raw_call(name, arguments, **fields):
    """A call whose arguments go out as given. Keywords are further fields, such as id."""
    function = {"name": name, "arguments": arguments}
    return Answer({"tool_calls": [{"type": "function", "function": function, **fields}]})


def call(name, /, **args):
    return raw_call(name, json.dumps(args, ensure_ascii=False))


def say(content, **args):
    return call("send_text", content=content, **args)


def error(status, message, code=None, retry_after=None):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    body = {"error": {"message": message, "type": "mock_error", "code": code}}
    return Answer(status=status, body=body, headers=headers)


def raw(body, status=200, **headers):
    return Answer(status=status, body=body, headers=headers)


def hang_up():
    return Answer(hang_up=True)


class Gate:
    """Holds answers back until it is opened."""

    def __init__(self):
        self._opened = threading.Event()

    def hold(self, answer=None):
        """`answer`, or the default one, held behind this gate."""
        return replace(answer or Answer(), gate=self)

    def open(self):
        self._opened.set()

    def wait(self):
        self._opened.wait(PATIENCE * 5)


def content_text(message):
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if part["type"] == "text")


def prompt_text(body):
    """The text of every message of a request."""
    return "\n".join(content_text(message) for message in body["messages"])


def last_user_text(body):
    """What the last unread line says; with no such line, the whole last user message."""
    prompts = [content_text(m) for m in body["messages"] if m["role"] == "user"] or [""]
    for prompt in reversed(prompts):
        if lines := UNREAD_LINE.findall(prompt):
            return lines[-1]
    return prompts[-1]


def tool_names(body):
    return [tool["function"]["name"] for tool in body.get("tools", [])]


def default_answer(body):
    offered = tool_names(body)
    if "send_text" not in offered:
        asks_verdict = '"respond"' in prompt_text(body)
        return text('{"respond": true, "reason": "the mock agrees"}' if asks_verdict else "ok")
    if body["messages"][-1]["role"] == "tool" and "pass_and_wait" in offered:
        calls = next(m["tool_calls"] for m in reversed(body["messages"]) if "tool_calls" in m)
        if any(made["function"]["name"] == "send_text" for made in calls):
            return call("pass_and_wait")
    return say(f"echo: {last_user_text(body)}")


def pieces(whole, size=3):
    return [whole[start : start + size] for start in range(0, len(whole), size)]


def event_text(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def chat_deltas(message):
    yield {"role": "assistant"}
    for key, value in message.items():
        if key == "tool_calls":
            for index, made in enumerate(value):
                named = {"index": index, "function": made["function"] | {"arguments": ""}}
                yield {key: [made | named]}
                for piece in pieces(made["function"]["arguments"]):
                    yield {key: [{"index": index, "function": {"arguments": piece}}]}
        elif key != "role":
            yield from ({key: part} for part in (pieces(value) if type(value) is str else [value]))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_POST(self):
        size = int(self.headers.get("Content-Length", 0))
        data = self.rfile.read(size)
        answer = hang_up()
        if len(data) == size:
            answer = self.server.mock._serve(self.path, self.headers, data)
        if answer.hang_up:
            self.close_connection = True
            return
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        for name, value in ({"Content-Type": "application/json"} | answer.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def process_request(self, request, address):
        self.mock._sockets.append(request)
        super().process_request(request, address)

    def handle_error(self, *_):
        """A client that leaves before its answer is no fault of the test."""


class MockModel:
    """`key`, where given, must come as a bearer token. `vision=False` refuses images.
    `tls` is an ssl.SSLContext to serve HTTPS with."""

    route = "/v1/chat/completions"

    def __init__(self, key=None, vision=True, tls=None):
        self.key = key
        self.vision = vision
        self.respond = None
        self.streams = False
        self.requests = []  # the accepted bodies
        self.headers = []  # and their headers
        self.rejected = []  # why each of the others was refused
        self.in_flight = 0
        self.peak_in_flight = 0
        self._script = deque()
        self._issued = []
        self._calls = 0
        self._gates = set()
        self._sockets = []
        self._faults = []
        self._changed = threading.Condition()
        self._server = Server(("127.0.0.1", 0), Handler)
        self._server.mock = self
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}/v1"
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    @property
    def connections(self):
        return len(self._sockets)

    def script(self, *answers):
        """Queues one answer for each coming request: an Answer, or a function of the body."""
        self._script.extend(answers)

    def allow(self, key, value):
        """Accepts this vendor field, though the server never sent it."""
        self._issued.append((key, value))

    def wait_requests(self, count, timeout=PATIENCE):
        """Waits until that many have come, answered or not, and returns all."""
        with self._changed:
            self._changed.wait_for(lambda: len(self.requests) >= count or self.rejected, timeout)
            seen = len(self.requests)
            assert seen >= count, f"{seen} of {count} model requests; rejected: {self.rejected}"
            return list(self.requests)

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        for connection in self._sockets:
            try:
                connection.shutdown(socket.SHUT_RDWR)
            except OSError:
                pass
        for gate in list(self._gates):
            gate.open()
        if self._faults:
            raise self._faults[0]
        assert not self.rejected, f"a real provider would have refused: {self.rejected}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _serve(self, path, headers, data):
        if path != self.route:
            return error(404, "File Not Found")
        given = self._key_in(headers)
        if self.key and given != self.key:
            return error(401, f"Incorrect API key provided: {given}", "invalid_api_key")
        try:
            body = self._read(headers, data)
            self._check(body, headers)
        except Rejected as problem:
            with self._changed:
                self.rejected.append(str(problem))
                self._changed.notify_all()
            return error(400, str(problem), "invalid_request_error")
        with self._changed:
            answer = self._script.popleft() if self._script else self.respond
            self.requests.append(body)
            self.headers.append(headers)
            self.in_flight += 1
            self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
            self._changed.notify_all()
        try:
            return self._answer(answer(body) if callable(answer) else answer, body)
        except Exception as fault:
            self._faults.append(fault)
            return error(500, f"the test's own function failed: {fault!r}")
        finally:
            with self._changed:
                self.in_flight -= 1

    def _answer(self, answer, body):
        answer = text(answer) if isinstance(answer, str) else answer or Answer()
        if answer.gate:
            self._gates.add(answer.gate)
            answer.gate.wait()
        if answer.body is not None or answer.hang_up:
            return answer
        message = self._issue(answer.message or default_answer(self._as_chat(body)).message)
        whole = self._complete(message, answer, body)
        if not (self.streams or body.get("stream")):
            return replace(answer, body=whole)
        events = list(self._events(whole, body))
        stream = "".join(map(event_text, events[: len(events) - answer.lost_events]))
        return replace(answer, body=stream.encode(), headers={"Content-Type": "text/event-stream"})

    # The mocks of the other APIs replace some of the next six.

    def _read(self, headers, data):
        if headers.get("Content-Type") != "application/json":
            raise Rejected("the Content-Type must be application/json")
        return read_body(data)

    def _key_in(self, headers):
        return headers.get("Authorization", "").removeprefix("Bearer ")

    def _check(self, body, headers):
        check_request(body, self._issued, self.vision)

    def _as_chat(self, body):
        return body

    def _complete(self, message, answer, body):
        finish = answer.finish or ("tool_calls" if message.get("tool_calls") else "stop")
        return {
            "id": "chatcmpl-mock",
            "object": "chat.completion",
            "model": body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": answer.usage or answer.using(100, 10).usage,
        }

    def _events(self, whole, body):
        [choice] = whole["choices"]
        chunk = whole | {"object": "chat.completion.chunk", "usage": None}
        for delta in chat_deltas(choice["message"]):
            yield chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
        last = {"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}
        yield chunk | {"choices": [last]}
        if body.get("stream_options", {}).get("include_usage"):
            yield chunk | {"choices": [], "usage": whole["usage"]}
        yield "[DONE]"

    def _issue(self, message):
        """Gives each call an id, and remembers the vendor fields that may now come back."""
        message = {"role": "assistant", "content": None} | message
        with self._changed:
            calls = []
            for made in message.get("tool_calls", []):
                self._calls += 1
                calls.append({"id": f"call_{self._calls}"} | made)
                self._issued += [item for item in made.items() if item[0] not in CALL_KEYS]
            self._issued += [i for i in message.items() if i[0] not in MESSAGE_KEYS["assistant"]]
        return message | {"tool_calls": calls} if calls else message
