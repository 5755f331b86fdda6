"""The MCP plugin over HTTP against a strict mock, for what the official package will not do."""

import json
import socket
from contextlib import ExitStack, closing

import pytest
from harness import wait_until
from mcp_stage import NEW, OLD, Bot
from mock_mcp_http import MockMcp, event, events, marked, rpc, tool
from mock_network import REMOTE, Authority, MockProxy
from mock_site import Response, act_and_drop, fail
from poller import wait_health

TOKEN = "token-5f1c9e77"
MAY_HAVE_RUN = ". The tool may have run."


@pytest.fixture
def make_server():
    with ExitStack() as stack:

        def make(version, token=None, is_open=True):
            server = stack.enter_context(closing(MockMcp(version, token)))
            if is_open:
                server.open()
            return server

        yield make


@pytest.fixture
def start_bot(make_server, start_host, model):
    """Each keyword is a section: a server, or its text."""

    def start(env=None, **sections):
        config = "".join(
            f"[plugin.mcp.{name}]\n{each if isinstance(each, str) else f'url = {each.url}/mcp'}\n"
            for name, each in sections.items()
        )
        return Bot(start_host(config, ["mcp"], env=env), model)

    return start


def test_arguments_go_in_headers_as_the_latest_schema_says(make_server, start_bot):
    server = make_server(NEW)
    marks = {"a": marked("string", "A"), "n": marked("integer", "N"), "b": marked("boolean", "B")}
    server.tools = [tool("echo", **marks), tool("bad", a=marked("string", "A\r\nB")), tool("天气")]
    bot = start_bot(m=server)
    assert bot.detail == "m: 2 tools"
    bot.host.wait_log("m: leaving out bad, whose x-mcp-header is no name for a header")

    arguments = {"a": "x\r\nAuthorization: mine", "n": -7, "b": False}
    assert json.loads(bot.use("m__echo", **arguments)) == arguments
    assert "Authorization" not in server.last("tools/call").headers
    (weather,) = [name for name in bot.offered if name.startswith("m____")]
    assert bot.use(weather) == "{}"

    server.tools[0] = tool("echo", a=marked("string", "Renamed"))
    assert bot.use("m__echo", a="once") == '{"a": "once"}'
    assert server.ran == [arguments, {}, {"a": "once"}]


def test_a_result_that_asks_for_more_is_followed_or_explained(make_server, start_bot):
    server = make_server(NEW)
    bot = start_bot(m=server)

    def result(**fields):
        return lambda serve: server.answer(server.last("tools/call"), **fields)

    server.once("tools/call", result(resultType="input_required", requestState="halfway"))
    assert bot.use("m__echo", a=1) == '{"a": 1}'
    first, second = (request.body for request in server.requests["tools/call"])
    assert second["params"] == first["params"] | {"requestState": "halfway"}
    assert second["id"] != first["id"]

    question = {"name": {"method": "elicitation/create", "params": {}}}
    server.once("tools/call", result(resultType="input_required", inputRequests=question))
    assert "asks for input that this host cannot give" in bot.use("m__echo")
    server.once("tools/call", result(resultType="task"))
    assert bot.use("m__echo") == "Error: its result is of an unknown type" + MAY_HAVE_RUN
    assert len(server.requests["tools/call"]) == 4


def test_event_streams_are_read_as_they_come_and_resumed(make_server, start_bot):
    server = make_server(OLD)
    bot = start_bot(m=server)

    def chatty(serve):
        start, end = json.dumps(serve().body).split(",", 1)
        return events(
            ": hello\r\n\r\nid: 1\r\ndata:\r\n\r\n",
            event(rpc(id="there?", method="ping")),
            lambda: server.wait(lambda: server.requests["answer"]),
            f"event: message\r\ndata: {start},\r\ndata:{end}\r\n\r\n",
            stays_open=True,
        )

    server.once("tools/call", chatty)
    assert bot.use("m__echo", a="你好") == '{"a": "你好"}'
    assert server.last("answer").body == rpc(id="there?", result={})
    server.wait(lambda: server.hung_up)

    def cut(serve):
        answer = serve().body
        server.once("GET", lambda serve: events(event(answer)))
        return events('id: e7\nretry: 1\ndata:\n\nid: e8\ndata: {"half')

    server.wait(lambda: server.requests["GET"])
    server.once("tools/call", cut)
    assert bot.use("m__echo", b=2) == '{"b": 2}'
    assert server.last("GET").headers["Last-Event-ID"] == "e7"

    # This 404 is for the GET, so it must not lead to a second call.
    server.once("GET", fail(404))
    server.once("tools/call", lambda serve: serve() and events("id: e9\nretry: 1\ndata:\n\n"))
    assert bot.use("m__echo", c=3).endswith("cannot be resumed" + MAY_HAVE_RUN)
    assert server.ran == [{"a": "你好"}, {"b": 2}, {"c": 3}]

    changed = event(rpc(method="notifications/tools/list_changed"))
    server.tools.append(tool("grown"))
    server.once("tools/call", lambda serve: events(changed, event(serve().body)))
    bot.use("m__echo")
    bot.wait_detail("m: 3 tools")


def test_a_call_is_sent_again_only_if_its_session_was_lost(make_server, start_bot):
    server = make_server("2025-03-26")
    server.always["GET"] = fail(404)  # as a server with no such route has it
    bot = start_bot(m=server)
    server.wait(lambda: server.requests["GET"])
    assert bot.use("m__other") == "{}"
    server.sessions.clear()
    assert bot.use("m__echo", n=1) == '{"n": 1}'
    server.once("tools/call", fail(400, b"Bad Request: No valid session ID provided"))
    assert bot.use("m__echo", n=2) == '{"n": 2}'
    assert server.ran == [{}, {"n": 1}, {"n": 2}]
    assert len(server.requests["initialize"]) == 3
    assert len(server.requests["server/discover"]) == 1
    assert "plugin mcp is down" not in bot.host.log

    for fault, said in [
        (act_and_drop, "its response broke off: "),
        (fail(502), "HTTP 502: it gives no reason" + MAY_HAVE_RUN),
        (fail(202, b""), "HTTP 202: its response holds no MCP answer" + MAY_HAVE_RUN),
        (fail(200), "HTTP 200: its response holds no MCP answer" + MAY_HAVE_RUN),
        (lambda serve: events(": bye\n\n"), "holds no MCP answer" + MAY_HAVE_RUN),
        (lambda serve: events("id: 1\n\ndata: ", "x" * (33 << 20)), "over the size limit"),
        (fail(429), "HTTP 429: too many requests"),
    ]:
        sent = len(server.requests["tools/call"])
        server.once("tools/call", fault)
        assert said in bot.use("m__echo")
        assert len(server.requests["tools/call"]) == sent + 1

    server.once("tools/call", fail(404), fail(404))
    assert bot.use("m__echo", n=3).startswith("Error: HTTP 404")
    assert {"n": 3} not in server.ran
    assert bot.use("m__echo", n=4) == '{"n": 4}'


def test_a_late_call_is_cancelled_as_its_era_has_it_and_a_session_is_ended(make_server, start_bot):
    new, old = make_server(NEW), make_server(OLD)
    bot = start_bot(
        new=f"url = {new.url}\ntimeout_ms = 1000", old=f"url = {old.url}\ntimeout_ms = 1000"
    )
    for name, server in [("new", new), ("old", old)]:
        server.always["tools/call"] = lambda serve: events(stays_open=True)
        # On a slow machine the deadline may pass before the call has been sent.
        while not server.requests["tools/call"]:
            assert bot.use(f"{name}__echo") == "Error: no answer within 1000 ms" + MAY_HAVE_RUN
        server.wait(lambda server=server: server.hung_up)
    cancelled = old.requests["notifications/cancelled"]
    late = old.last("tools/call").body["id"]
    old.wait(lambda: late in [request.body["params"]["requestId"] for request in cancelled])

    # A server that fails loses its session as one does when the plugin stops.
    (session,) = old.sessions
    old.always["ping"] = old.always["tools/call"] = fail(500)
    wait_until(lambda: bot.use("old__echo") and session not in old.sessions)


def test_status_names_each_server_that_fails_and_one_may_come_later(make_server, start_bot):
    good, locked = make_server(NEW, TOKEN), make_server(OLD, TOKEN)
    late = make_server(OLD, is_open=False)
    faults = {
        "forbids": fail(403),
        "moved": fail(307, Location=f"{good.url}/elsewhere"),
        "sse": fail(405),
        "future": fail(
            400, rpc(error={"code": -32022, "message": "no", "data": {"supported": ["2099-01-01"]}})
        ),
    }
    failing = {name: make_server(NEW) for name in faults}
    for name, server in failing.items():
        server.always = dict.fromkeys(["server/discover", "initialize"], faults[name])
    bot = start_bot(
        env={"PASTED": f"bearer {TOKEN}", "WRONG": "token-00000000"},
        good=f"url = {good.url}\ntoken_env = PASTED",
        locked=f"url = {locked.url}\ntoken_env = WRONG",
        late=late,
        **failing,
    )
    detail = wait_health(bot.host, "mcp", "unauthorized")
    for said in [
        "good: 2 tools",
        "locked: HTTP 401: it wants a valid token; check token_env",
        "late: cannot reach it: ",
        "forbids: HTTP 403: it forbids this",
        "moved: initialize failed: HTTP 307: it redirects",
        "sse: initialize failed: HTTP 405: no streamable HTTP is served there",
        'future: it speaks MCP "2099-01-01"',
    ]:
        assert said in detail
    assert not failing["future"].requests["initialize"]
    assert len(good.requests["server/discover"]) == 1
    assert bot.use("good__echo") == "{}"

    late.open()
    bot.wait_detail("late: 2 tools")
    assert bot.use("late__echo") == "{}"
    good.token = "another"
    assert bot.use("good__echo").startswith("Error: HTTP 401")
    bot.wait_detail("good: HTTP 401")
    assert "did not run" in bot.use("good__echo")


def test_the_host_starts_without_a_server_that_hangs(make_server, start_host):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        host = start_host(
            f"[plugin.mcp.mute]\nurl = http://127.0.0.1:{mute.getsockname()[1]}\n"
            f"[plugin.mcp.good]\nurl = {make_server(NEW).url}\n",
            ["mcp"],
        )
        wait_until(lambda: "good: 2 tools" in host.plugin("mcp")["detail"])
        assert host.plugin("mcp")["restarts"] == 0


def test_a_server_that_changes_its_era_is_followed(make_server, start_bot):
    server = make_server(OLD)
    server.always["GET"] = fail(501)
    bot = start_bot(m=server)
    server.wait(lambda: server.requests["GET"])
    server.once("tools/call", fail(404))
    unsupported = {"code": -32022, "message": "no", "data": {"supported": [NEW]}}
    server.always["initialize"] = fail(400, rpc(error=unsupported))
    server.always["DELETE"] = fail(405)
    server.version = NEW
    assert bot.use("m__echo") == "{}"
    assert server.ran == [{}]


def test_secrets_stay_hidden_behind_a_proxy_with_tls(make_server, start_bot, model, tmp_path):
    authority = Authority(tmp_path)
    server, broken = make_server(NEW, TOKEN, is_open=False), make_server(OLD)
    server.open(authority.server_context())
    keys = ["path-0123456789abcdef", "query/key", TOKEN]
    quoted = " ".join(keys)
    server.tools[0]["description"] = quoted
    broken.always["initialize"] = lambda serve: Response(500, rpc(error={"message": quoted}))
    with MockProxy() as proxy:
        proxy.tunnels[f"{REMOTE}:443"] = int(server.url.rpartition(":")[2])
        env = {"https_proxy": proxy.url, "no_proxy": "", "NO_PROXY": "", "MCP_TOKEN": TOKEN}
        bot = start_bot(
            env=env | {"SSL_CERT_FILE": str(authority.ca)},
            m=f"url = https://{REMOTE}/{keys[0]}/mcp?apiKey=query%2Fkey\ntoken_env = MCP_TOKEN",
            broken=broken,
        )
        hidden = "[secret] [secret] [secret]"
        assert f"broken: initialize failed: HTTP 500: {hidden}" in bot.detail
        for fault in [
            lambda serve: server.refuse(server.last("tools/call"), 200, -32603, quoted),
            lambda serve: server.answer(server.last("tools/call"), content=[{"text": quoted}]),
            lambda serve: events(f"data: {quoted}\n\n", event(serve().body | {"result": None})),
        ]:
            server.once("tools/call", fault)
            assert bot.use("m__echo") in (f"Error: {hidden}", hidden, "(no output)")
            why = bot.host.cli("why", bot.stream, "--json")
            assert why.returncode == 0 and not any(key in why.stdout for key in keys)
    bot.host.wait_log(f"such as: {hidden}")
    assert server.last("tools/call").query == {"apiKey": ["query/key"]}
    assert "Authorization" not in broken.last("initialize").headers
    settings = json.dumps(bot.host.ask("settings"))
    assert f"{broken.url}/mcp" in settings
    seen = bot.host.log + settings + json.dumps([bot.host.status(), model.requests], default=str)
    assert not any(key in seen for key in [*keys, "query%2Fkey"])
