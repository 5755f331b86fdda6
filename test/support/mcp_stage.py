"""What the tests of the MCP plugin share."""

import itertools
import json
import sys
from pathlib import Path

from harness import wait_until
from mock_model import call, content_text, say, tool_names

SUPPORT = Path(__file__).resolve().parent
STREAMS = itertools.count()
NEW = "2026-07-28"
OLD = "2025-11-25"


class Bot:
    """A host whose model does as it is told: `use` has it call one tool."""

    def __init__(self, host, model):
        self.host = host
        self.model = model
        self.adapter = host.adapter(accepts=["image", "audio", "file"])
        wait_until(lambda: host.plugin("mcp").get("health") not in (None, "", "connecting"))
        wait_until(lambda: ": starting" not in self.detail)

    @property
    def detail(self):
        return self.host.plugin("mcp")["detail"]

    def wait_detail(self, text):
        wait_until(lambda: text in self.detail)

    def use(self, tool, sender="ada", **args):
        self.stream = f"test:{next(STREAMS)}"
        asked = len(self.model.requests)
        self.model.script(call(tool, **args), say("done"))
        self.host.post(self.stream, "go", sender_id=sender)
        self.adapter.next()
        self.host.settle(self.stream)
        self.offered = tool_names(self.model.requests[asked])
        results = [m for m in self.model.requests[asked + 1]["messages"] if m["role"] == "tool"]
        return content_text(results[0])


class Journal:
    """What a server in another process has noted."""

    def __init__(self, file):
        self.file = file
        file.touch()

    def command(self, *words, script="mock_mcp.py"):
        return " ".join([f"command = {sys.executable} {SUPPORT / script} {self.file}", *words])

    def __getitem__(self, key):
        notes = map(json.loads, self.file.read_text().split("\n")[:-1])
        return [note[key] for note in notes if key in note]
