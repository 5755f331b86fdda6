"""What the mocks of polled platforms share: a JSON server on loopback whose routes can misbehave.

    site.once("sendMessage", fail(502))                # in place of the next such request
    site.once("sendMessage", lambda serve: serve())    # a fault is given the real handler
    site.always["getUpdates"] = drop                   # until it is deleted
    site.wait(lambda: len(site.sent) == 2)

A request that breaks the platform's rules is listed in `.violations` and makes `.close()` fail.
"""

import json
import socket
import threading
from collections import defaultdict, deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

PATIENCE = 60


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    body: object
    data: bytes = b""  # the body as it came


@dataclass
class Response:
    status: int
    body: object  # bytes, or anything for JSON
    headers: dict = field(default_factory=dict)


class Violation(Exception):
    pass


def require(condition, rule):
    if not condition:
        raise Violation(rule)


def drop(serve):
    """Hangs up without acting."""


def act_and_drop(serve):
    serve()


def fail(status, body=b"<html>no</html>", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda serve: Response(status, body, headers)


def behave(serve):
    return serve()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        size = int(self.headers.get("Content-Length", 0))
        data = self.rfile.read(size)
        if len(data) < size:  # the client was killed
            self.close_connection = True
            return
        is_json = self.headers.get("Content-Type") == "application/json"
        url = urlsplit(self.path)
        body = json.loads(data) if is_json and data else None
        query = parse_qs(url.query)
        request = Request(self.command, unquote(url.path), query, self.headers, body, data)
        response = self.server.site.dispatch(request)
        if response is None:
            self.close_connection = True
            return
        data = response.body
        data = data if isinstance(data, bytes) else json.dumps(data).encode()
        self.send_response(response.status)
        for name, value in (response.headers | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """A client that was killed is no error. The mock's own faults are caught in dispatch."""


class MockSite:
    """A subclass has `route(request)`, which names it, and `serve(route, request)`."""

    def __init__(self):
        self.changed = threading.Condition()
        self.requests = defaultdict(list)
        self.violations = []
        self.always = {}
        self.closed = False
        self._faults = defaultdict(deque)
        # Bound but not listening: the port is ours, and refuses connections until `open`.
        self._server = Server(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self._server.server_bind()
        self._server.site = self
        self._thread = threading.Thread(target=self._server.serve_forever, args=[PATIENCE])
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def open(self, tls=None):
        """`tls` is an ssl.SSLContext to serve HTTPS with, which changes `.url`."""
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
            self.url = self.url.replace("http:", "https:")
        if self._thread.ident is None:
            self._server.server_activate()
            self._thread.start()

    def once(self, route, *faults):
        self._faults[route].extend(faults)

    def hang(self, serve):
        """A fault: never answers."""
        with self.changed:
            self.changed.wait_for(lambda: self.closed, PATIENCE)

    def wait(self, predicate):
        with self.changed:
            result = self.changed.wait_for(predicate, PATIENCE)
        assert result, f"the mock waited in vain; violations: {self.violations}"
        return result

    def wait_more(self, route, count):
        goal = len(self.requests[route]) + count
        self.wait(lambda: len(self.requests[route]) >= goal)

    def dispatch(self, request):
        route = self.route(request)
        with self.changed:
            self.requests[route].append(request)
            faults = self._faults[route]
            fault = faults.popleft() if faults else self.always.get(route, behave)
            self.changed.notify_all()
        return fault(lambda: self._serve_strictly(route, request))

    def _serve_strictly(self, route, request):
        with self.changed:
            try:
                return self.serve(route, request)
            except Exception as error:
                self.violations.append(f"{route}: {error!r}")
                return Response(400, {"ok": False, "description": f"Bad Request: {error}"})
            finally:
                self.changed.notify_all()

    def close(self):
        with self.changed:
            self.closed = True
            self.changed.notify_all()
        if self._thread.is_alive():
            self._server.socket.shutdown(socket.SHUT_RDWR)  # wakes the thread
            self._server.shutdown()
        self._server.server_close()
        assert not self.violations, self.violations
