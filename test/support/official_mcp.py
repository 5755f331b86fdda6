"""Servers made with the official `mcp` package.

    official_mcp.py JOURNAL new|old              over stdio
    official_mcp.py JOURNAL DESCRIPTOR TOKEN     over HTTP, on a socket that is listening already

Over HTTP there are four, at /ERA-FORM/mcp, where FORM is `json` or `events`. The package serves
both eras at once, so an `old` server here is its handshake-only half. Each call of a tool is noted
in JOURNAL, with the revision that the package took it to be in.
"""

import json
import signal
import socket
import sys
from contextlib import AsyncExitStack
from typing import Annotated

import anyio
import uvicorn
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.runner import serve_loop
from mcp.server.stdio import stdio_server
from pydantic import Field
from starlette.responses import Response


def note(**fields):
    with open(sys.argv[1], "a") as journal:
        print(json.dumps(fields), file=journal)


def make_server():
    server = MCPServer("official", log_level="ERROR")

    @server.tool()
    async def greet(
        name: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Name"})], ctx: Context
    ) -> str:
        note(called=[name, ctx.protocol_version])
        await ctx.report_progress(1, 2)
        return f"Hello, {name}!"

    @server.tool()
    async def grow(ctx: Context) -> str:
        server.add_tool(lambda: "I am new", name="grown")
        if ctx.protocol_version >= "2026":
            await ctx.notify_tools_changed()
        else:
            await ctx.session.send_tool_list_changed()
        return "grown"

    return server


async def serve_stdio(era):
    server = make_server()
    if era == "new":
        await server.run_stdio_async()
        return
    async with stdio_server() as streams:
        await serve_loop(server._lowlevel_server, *streams, lifespan_state=None)


async def serve_http(descriptor, token):
    servers = {
        f"/{era}-{form}/mcp": make_server() for era in ("new", "old") for form in ("json", "events")
    }
    apps = {
        path: server.streamable_http_app(streamable_http_path=path, json_response="json" in path)
        for path, server in servers.items()
    }

    async def app(scope, receive, send):
        path = scope["path"].rstrip("/")
        headers = dict(scope["headers"])
        if headers.get(b"authorization") != f"Bearer {token}".encode():
            await Response(status_code=401)(scope, receive, send)
            return
        # The package picks the era by this header.
        if "old" in path and headers.get(b"mcp-protocol-version", b"") >= b"2026":
            del headers[b"mcp-protocol-version"]

        async def send_and_note(message):
            if message["type"] == "http.response.start":
                kind = dict(message["headers"]).get(b"content-type", b"").decode().split(";")[0]
                note(**{path: [scope["method"], message["status"], kind]})
            await send(message)

        await apps[path](scope | {"headers": list(headers.items())}, receive, send_and_note)

    async with AsyncExitStack() as stack:
        for server in servers.values():
            await stack.enter_async_context(server.session_manager.run())
        config = uvicorn.Config(app, lifespan="off", log_level="error", interface="asgi3")
        note(ready=True)
        await uvicorn.Server(config).serve([socket.socket(fileno=int(descriptor))])


if __name__ == "__main__":
    signal.alarm(600)
    anyio.run(serve_stdio if len(sys.argv) == 3 else serve_http, *sys.argv[2:])
