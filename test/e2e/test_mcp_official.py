"""The MCP plugin against servers of the official `mcp` package, in each era."""

import socket
import subprocess
import sys

import pytest
from harness import wait_until
from mcp_stage import NEW, OLD, SUPPORT, Bot, Journal
from poller import wait_health

TOKEN = "token-5f1c9e77"
SERVERS = {"new-json": NEW, "new-events": NEW, "old-json": OLD, "old-events": OLD}


class Official:
    """The test holds the socket, so a restart keeps the port and refuses no connection."""

    def __init__(self, journal):
        self.journal = journal
        self.socket = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.socket.getsockname()[1]}"

    def start(self):
        starts = len(self.journal["ready"])
        number = self.socket.fileno()
        command = [sys.executable, "-B", SUPPORT / "official_mcp.py", self.journal.file]
        self.process = subprocess.Popen([*command, str(number), TOKEN], pass_fds=[number])
        wait_until(lambda: len(self.journal["ready"]) > starts)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def journal(tmp_path):
    return Journal(tmp_path / "journal")


@pytest.fixture
def official(journal):
    server = Official(journal)
    with server.socket:
        server.start()
        yield server
        server.kill()


def follow_change(bot, name):
    bot.use(f"{name}__grow")
    bot.wait_detail(f"{name}: 3 tools")
    assert bot.use(f"{name}__grown") == "I am new"


def test_tools_are_called_over_http_in_each_era_and_after_a_restart(
    official, start_host, model, journal
):
    # The package redirects a path that ends in a slash.
    config = "".join(
        f"[plugin.mcp.{name}]\nurl = {official.url}/{name}/mcp/\ntoken_env = MCP_TOKEN\n"
        for name in SERVERS
    )
    bot = Bot(start_host(config, ["mcp"], env={"MCP_TOKEN": TOKEN}), model)
    wait_health(bot.host, "mcp", "ok")
    for name, era in SERVERS.items():
        assert bot.use(f"{name}__greet", name=name) == f"Hello, {name}!"
        assert journal["called"][-1] == [name, era]
    assert ["POST", 200, "text/event-stream"] not in journal["/old-json/mcp"]
    assert ["POST", 200, "application/json"] not in journal["/old-events/mcp"]

    # The package refuses a call whose header does not decode to its argument.
    for odd in ["世界", " a\r\nX-Evil: 1", "=?base64?YQ==?=", ""]:
        assert bot.use("new-json__greet", name=odd) == f"Hello, {odd}!"
    follow_change(bot, "new-events")
    wait_until(lambda: ["GET", 200, "text/event-stream"] in journal["/old-events/mcp"])
    follow_change(bot, "old-events")

    official.kill()
    official.start()
    bot.wait_detail("new-events: 2 tools")
    bot.wait_detail("old-events: 2 tools")
    wait_health(bot.host, "mcp", "ok")
    called = len(journal["called"])
    for name in SERVERS:
        assert bot.use(f"{name}__greet", name="again") == "Hello, again!"
    assert journal["called"][called:] == [["again", era] for era in SERVERS.values()]
    assert ["POST", 404, "application/json"] in journal["/old-json/mcp"]


def test_tools_are_called_over_stdio_in_each_era(start_host, model, journal):
    config = "".join(
        f"[plugin.mcp.{name}]\n{journal.command(name, script='official_mcp.py')}\nprobe = true\n"
        for name in ("new", "old")
    )
    bot = Bot(start_host(config, ["mcp"]), model)
    for name in ("new", "old"):
        assert bot.use(f"{name}__greet", name="Ada") == "Hello, Ada!"
        follow_change(bot, name)
    assert journal["called"] == [["Ada", NEW], ["Ada", OLD]]
