"""A stdio MCP server that checks its client's manners and has tools for misbehaving.

    mock_mcp.py JOURNAL [MANNER]

It appends what happens to JOURNAL, a line of JSON each. It is of the older era, and refuses the
probe of the new one, unless it has one of these manners:

    ignores    does not answer the probe
    exits      exits at the probe
    breaks     answers nothing after the probe, and exits at its third line
    agrees     answers the probe with an empty result
    fussy      refuses `initialize` for a version that it does not know
    new        is of the new era alone
    slow       is too, and takes so long to start that `initialize` has come
    stubborn   has a child, and both ignore SIGTERM and the end of their input
"""

import json
import os
import signal
import sys

PAGE = 3
NEW = "2026-07-28"
MANNER = "".join(sys.argv[2:])
tools = ["echo", "variable", "never", "freeze", "crash", "grow", "refuse", "odd.name/1"]
postponed = []
DISCOVERED = {"result": {"supportedVersions": [NEW], "capabilities": {"tools": {}}}}


def note(**fields):
    with open(sys.argv[1], "a") as journal:
        print(json.dumps(fields), file=journal)


def send(**message):
    print(json.dumps({"jsonrpc": "2.0"} | message), flush=True)


def said(text):
    return {"result": {"content": [{"type": "text", "text": text}]}}


def list_tools(params):
    start = int(params.get("cursor", 0))
    page = [{"name": name, "inputSchema": {"type": "object"}} for name in tools[start:][:PAGE]]
    more = {"nextCursor": str(start + PAGE)} if start + PAGE < len(tools) else {}
    return {"result": {"tools": page} | more}


def call_tool(request, name, arguments):
    note(called=name)
    match name:
        case "variable":
            return said(f"{len(os.environb.get(arguments['name'].encode(), b''))} bytes")
        case "never":
            postponed.append(request)
            return None
        case "freeze":
            signal.pause()
        case "crash":
            sys.exit(3)
        case "grow":
            tools.append("grown")
            send(method="notifications/tools/list_changed")
        case "echo" if "unfit" in arguments:
            return {"result": {"structuredContent": {"n": 51090942171709440000, "text": "a\ud83d"}}}
        case "echo" if "result" in arguments:
            return {"result": arguments["result"]}
        case "refuse":
            return {"error": {"code": -32602, "message": "bad arguments"}}
    while postponed:
        send(id=postponed.pop(), **said("a late answer"))
    return said(f"{name} got {json.dumps(arguments)}")


def read():
    line = sys.stdin.readline()
    message = json.loads(line) if line else None
    assert message is None or message["jsonrpc"] == "2.0"
    return message


def read_past_pings():
    while (message := read()).get("method") == "ping":
        send(id=message["id"], result={})
    return message


def meet_probe(probe):
    match MANNER:
        case "exits":
            sys.exit(1)
        case "breaks":
            read(), read()
            sys.exit(1)
        case "agrees":
            send(id=probe["id"], result={})
        case "ignores":
            pass
        case _:
            send(id=probe["id"], error={"code": -32601, "message": "Method not found"})


def start_slowly():
    probe, hello = read(), read()
    assert (probe["method"], hello["method"]) == ("server/discover", "initialize")
    send(id=probe["id"], **DISCOVERED)
    send(id=hello["id"], error={"code": -32601, "message": f"only {NEW} is spoken"})


def refuse_handshake():
    hello = read()
    assert hello["method"] == "initialize"
    send(id=hello["id"], error={"code": -32601, "message": f"only {NEW} is spoken"})


def shake_hands():
    print("a banner that does not belong on stdout", flush=True)
    hello = read()
    if hello["method"] == "server/discover":
        note(probed=True)
        meet_probe(hello)
        hello = read()
    assert hello["method"] == "initialize"
    assert set(hello["params"]) == {"protocolVersion", "capabilities", "clientInfo"}
    note(asked=hello["params"]["protocolVersion"])
    if MANNER == "fussy" and hello["params"]["protocolVersion"] > "2025-06-18":
        send(id=hello["id"], error={"code": -32602, "message": "Unsupported protocol version"})
        while message := read():
            send(id=message["id"], error={"code": -32600, "message": "Not initialized"})
        sys.exit()
    send(id="are you there", method="ping")
    assert read_past_pings() == {"jsonrpc": "2.0", "id": "are you there", "result": {}}
    send(id=hello["id"], method="sampling/createMessage", params={})
    assert read_past_pings()["error"]["code"] == -32601
    result = {
        "protocolVersion": "2024-11-05",
        "capabilities": {"tools": {"listChanged": True}},
        "serverInfo": {"name": "mock", "version": "1"},
    }
    send(id=hello["id"], result=result)
    assert read_past_pings()["method"] == "notifications/initialized"


def serve():
    while message := read():
        params = message.get("params", {})
        answer = None
        version = params.get("_meta", {}).get("io.modelcontextprotocol/protocolVersion")
        assert message["method"] == "ping" or version == (
            NEW if MANNER in ("new", "slow") else None
        )
        match message["method"]:
            case "server/discover":
                answer = DISCOVERED
            case "tools/list":
                answer = list_tools(params)
            case "tools/call":
                answer = call_tool(message["id"], params["name"], params["arguments"])
            case "ping":
                answer = {"result": {}}
            case "notifications/cancelled":
                note(cancelled=params["requestId"] in postponed)
        if answer:
            send(id=message["id"], **answer)


def main():
    is_stubborn = MANNER == "stubborn"
    note(pid=os.getpid())
    if is_stubborn:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if not (child := os.fork()):
            signal.alarm(300)
            signal.pause()
        note(pid=child)
    signal.alarm(300)
    {"new": refuse_handshake, "slow": start_slowly}.get(MANNER, shake_hands)()
    serve()
    if is_stubborn:
        signal.pause()


if __name__ == "__main__":
    main()
