"""A strict MCP server over streamable HTTP, written from the specification, for one era.

It is a MockSite whose routes are the JSON-RPC methods, "answer", "GET" and "DELETE". A fault may
give a Response, or `events(...)` for a stream of exactly those bytes.
"""

import base64
import json
import re
import select
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass

from mcp_stage import NEW
from mock_site import PATIENCE, Handler, MockSite, Response, require

META = "io.modelcontextprotocol/"
serving = threading.local()


@dataclass
class Stream:
    parts: tuple
    stays_open: bool


def events(*parts, stays_open=False):
    """A part is text to send, or a function to wait on."""
    return Stream(parts, stays_open)


def rpc(**fields):
    return {"jsonrpc": "2.0"} | fields


def event(message):
    return f"data: {json.dumps(message)}\n\n"


def marked(kind, header):
    return {"type": kind, "x-mcp-header": header}


def tool(name, **properties):
    return {"name": name, "inputSchema": {"type": "object", "properties": properties}}


def decoded(header):
    require(header is None or re.fullmatch("[ -~]*", header), "a header is plain ASCII")
    match = re.fullmatch(r"=\?base64\?(.*)\?=", header or "")
    return base64.b64decode(match[1], validate=True).decode() if match else header


class Streaming(Handler):
    do_DELETE = Handler.do_GET

    def setup(self):
        super().setup()
        serving.handler = self

    def send_stream(self, response):
        self.send_response(200)
        self.send_header("content-type", "Text/Event-Stream; charset=utf-8")
        self.send_header("Connection", "close")
        self.end_headers()
        with suppress(OSError):
            for part in response.parts:
                part() if callable(part) else self.wfile.write(part.encode())
        if response.stays_open and select.select([self.connection], [], [], PATIENCE)[0]:
            with self.server.site.changed:
                self.server.site.hung_up.append(response)
                self.server.site.changed.notify_all()


class MockMcp(MockSite):
    def __init__(self, version, token=None):
        super().__init__()
        self._server.RequestHandlerClass = Streaming
        self.version = version
        self.token = token
        self.tools = [tool("echo"), tool("other")]
        self.sessions = {}  # whether each has been initialized
        self.ran = []
        self.hung_up = []

    def dispatch(self, request):
        response = super().dispatch(request)
        return serving.handler.send_stream(response) if isinstance(response, Stream) else response

    def route(self, request):
        return request.body.get("method", "answer") if request.body else request.method

    def last(self, route):
        return self.requests[route][-1]

    def serve(self, route, request):
        if self.token and request.headers["Authorization"] != f"Bearer {self.token}":
            return Response(401, b"", {"WWW-Authenticate": "Bearer"})
        if request.method == "POST":
            accepted = set(request.headers["Accept"].split(", "))
            require(accepted >= {"application/json", "text/event-stream"}, "accept both forms")
            require(request.body["jsonrpc"] == "2.0", "it is JSON-RPC")
        return (self.serve_new if self.version == NEW else self.serve_old)(route, request)

    def answer(self, request, **result):
        done = {"resultType": "complete"} if self.version == NEW else {}
        message = rpc(id=request.body["id"], result=done | result)
        return Response(200, message, {"Content-Type": "application/json"})

    def refuse(self, request, status, code, message):
        error = {"code": code, "message": message}
        return Response(status, rpc(id=(request.body or {}).get("id"), error=error))

    def serve_tools(self, route, request):
        params = request.body["params"]
        if route == "tools/list":
            # A page has one tool. In the new era even an empty cursor leads on.
            cursors = ["" if self.version == NEW else "0", *map(str, range(1, len(self.tools)))]
            page = cursors.index(params["cursor"]) + 1 if "cursor" in params else 0
            more = {"nextCursor": cursors[page]} if page + 1 < len(self.tools) else {}
            return self.answer(request, tools=[self.tools[page]], **more)
        require(route == "tools/call", "the method is known")
        self.ran.append(params["arguments"])
        text = json.dumps(params["arguments"], ensure_ascii=False)
        return self.answer(request, content=[{"type": "text", "text": text}])

    def serve_new(self, route, request):
        require(request.method == "POST" and "id" in request.body, "there are only requests")
        headers, params = request.headers, request.body["params"]
        require("Mcp-Session-Id" not in headers, "there are no sessions")
        require(params["_meta"][META + "protocolVersion"] == NEW, "_meta has the version")
        require(params["_meta"][META + "clientCapabilities"] == {}, "_meta has capabilities")
        require(headers["MCP-Protocol-Version"] == NEW, "a header has the version")
        require(headers["Mcp-Method"] == route, "a header has the method")
        if route == "server/discover":
            return self.answer(request, supportedVersions=[NEW], capabilities={"tools": {}})
        if route == "tools/call" and not self.headers_match(headers, params):
            return self.refuse(request, 400, -32020, "Header mismatch")
        return self.serve_tools(route, request)

    def headers_match(self, headers, params):
        require(decoded(headers["Mcp-Name"]) == params["name"], "a header has the tool")
        (called,) = (each for each in self.tools if each["name"] == params["name"])
        wanted = {}
        for name, schema in called["inputSchema"]["properties"].items():
            value = params["arguments"].get(name)
            if "x-mcp-header" in schema and value is not None:
                text = value if isinstance(value, str) else json.dumps(value)
                wanted[f"Mcp-Param-{schema['x-mcp-header']}"] = text
        return wanted == {key: decoded(headers[key]) for key in headers if "Mcp-Param-" in key}

    def serve_old(self, route, request):
        session = request.headers["Mcp-Session-Id"]
        if route == "initialize":
            require(session is None, "a new session starts without the old one")
            session = uuid.uuid4().hex
            self.sessions[session] = False
            response = self.answer(
                request, protocolVersion=self.version, capabilities={"tools": {}}
            )
            response.headers["mcp-session-id"] = session
            return response
        if session is None:
            require(route == "server/discover", "the session is echoed")
            return self.refuse(request, 400, -32600, "Missing session ID")
        if session not in self.sessions:
            return Response(404, b"")
        require(request.headers["MCP-Protocol-Version"] == self.version, "the version is echoed")
        if route == "DELETE":
            del self.sessions[session]
            return Response(200, b"")
        if route == "notifications/initialized":
            self.sessions[session] = True
        require(self.sessions[session], "`initialized` comes first")
        if route == "GET":
            return Response(405, b"")
        require("_meta" not in request.body.get("params", {}), "the eras are not mixed")
        if route == "answer" or "id" not in request.body:
            return Response(202, b"")
        return self.answer(request) if route == "ping" else self.serve_tools(route, request)
