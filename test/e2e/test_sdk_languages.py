"""What the Python and Node SDKs do beyond the suite that all three share."""

import contextlib
import os
import shutil
import subprocess
import sys

import pytest
from sdk_stage import SDK, Stage, command_for

PYTHON = '''
import time
from typing import Annotated, Literal
from ndfc import HostError, Plugin, events

plugin = Plugin("own")

@plugin.on("review_reply")
def review(call):
    match call.text:
        case "raise": raise KeyError("gone")
        case "misspell": call.txet = "a"
        case "read-only": call.persona = "a"
        case "unsendable": call.state = {1, 2}
        case "half": call.text = "a\\ud83e"
        case "huge": call.state = {"\\ud83d": [51090942171709440000, -(10**19)]}
        case "same": call.text = call.text
        case "look": len(call.parts)
        case "return": return "a"
        case "hang":
            print("hanging")
            time.sleep(600)
        case "ask":
            try:
                call.text = plugin.host_sync.load(key="k")
            except HostError as error:
                call.text = str(error)

@plugin.tool(action=True)
def book(
    call: events.CallTool,
    city: Annotated[str, "Where."],
    seats: list[int] | None = None,
    cabin: Literal["first", "second"] = "second",
    price: float = 0,
):
    """Books a train."""
    return [call.stream_id, city, seats, cabin, price]

plugin.run()
'''

NODE = r"""
import { Plugin } from "ndfc";

const plugin = new Plugin("own");
const cases = {
  raise: () => { throw new RangeError("gone"); },
  misspell: (call) => (call.txet = "a"),
  "read-only": (call) => (call.persona = "a"),
  unsendable: (call) => (call.state = new Set([1, 2])),
  half: (call) => (call.text = "a🦊".slice(0, 2)),
  huge: (call) => (call.state = JSON.parse('{"\\ud83d": [51090942171709440000, -1e19]}')),
  same: (call) => (call.text = "same"),
  look: (call) => call.parts.length,
};
plugin.on("review_reply", (call) => cases[call.text](call));
plugin.tool({ name: "keys" }, (args) => Object.keys(args));
await plugin.run();
"""


@contextlib.contextmanager
def running(folder, suffix, source):
    (folder / f"own{suffix}").write_text(source, encoding="utf-8")
    with contextlib.closing(Stage(command_for(folder / f"own{suffix}", folder), folder)) as stage:
        stage.manifest = stage.call("hello")
        stage.call("init")
        yield stage


def review(text):
    params = {"text": text, "parts": [{"text": "a"}]}
    return {"event": "review_reply", "params": params, "subscription": 0}


@pytest.mark.parametrize(("suffix", "source"), [(".py", PYTHON), (".js", NODE)], ids=["py", "js"])
def test_half_a_character_and_a_huge_number_are_sent(tmp_path, suffix, source):
    with running(tmp_path, suffix, source) as stage:
        state = stage.exchange(review("huge"))["state"]
    assert state == {"\ufffd": [51090942171709440000.0, -1e19]}


@pytest.mark.parametrize(("suffix", "source"), [(".py", PYTHON), (".js", NODE)], ids=["py", "js"])
def test_a_mistake_fails_its_own_call_and_is_named(tmp_path, suffix, source):
    mistakes = {
        "raise": "gone",
        "misspell": "txet",
        "read-only": "persona is read-only in review_reply",
        "unsendable": "the reply cannot be sent",
    }
    with running(tmp_path, suffix, source) as stage:
        assert (stage.manifest["batch"], stage.manifest["max_in_flight"]) == (True, 1)
        *failed, half, same, look = stage.exchange(
            [review(text) for text in [*mistakes, "half", "same", "look"]]
        )
    for reply, cause in zip(failed, mistakes.values(), strict=True):
        assert cause in reply["error"]
    assert half["set"] == {"text": "a\ufffd"}
    assert same == {"decision": "success", "set": {"text": "same"}}
    assert look == {"decision": "pass"}


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        (".py", PYTHON.replace("def book", "async def book")),
        (".js", NODE.replace("(args)", "async (args)")),
    ],
    ids=["py", "js"],
)
def test_an_async_handler_turns_batches_into_a_window(tmp_path, suffix, source):
    with running(tmp_path, suffix, source) as stage:
        assert (stage.manifest["batch"], stage.manifest["max_in_flight"]) == (False, 64)


def test_node_reads_a_key_named_proto(tmp_path):
    with running(tmp_path, ".js", NODE) as stage:
        reply = stage.call("call_tool", {"name": "keys", "args": {"__proto__": 1, "nine_long": 2}})
    assert reply["set"] == {"result": ["$__proto__", "nine_long"]}


def test_a_python_signature_is_the_tools_schema(tmp_path):
    def book(**args):
        reply = stage.call("call_tool", {"stream_id": "a:1", "name": "book", "args": args})
        return reply["set"]["result"]

    with running(tmp_path, ".py", PYTHON) as stage:
        (tool,) = stage.manifest["tools"]
        assert (tool["description"], tool["action"]) == ("Books a train.", True)
        assert tool["parameters"]["required"] == ["city"]
        assert tool["parameters"]["properties"] == {
            "city": {"type": "string", "description": "Where."},
            "seats": {"type": "array", "items": {"type": "integer"}},
            "cabin": {"type": "string", "enum": ["first", "second"]},
            "price": {"type": "number"},
        }
        assert book(city="Oslo", cabin=None, price=3) == ["a:1", "Oslo", None, "second", 3]
        assert book() == "Wrong arguments: missing a required argument: 'city'"
        assert book(city=7) == "Wrong arguments: city must be of type string"
        assert "cabin must be one of" in book(city="Oslo", cabin="third")
        assert "'dog'" in book(city="Oslo", dog=True)


def test_a_sync_python_handler_asks_the_host_and_cannot_outlive_it(tmp_path):
    with running(tmp_path, ".py", PYTHON) as stage:
        assert "returns nothing" in stage.exchange(review("return"))["error"]
        for answer, text in (({"ok": "v"}, "v"), ({"error": "no"}, "no")):
            stage.send(review("ask"))
            request_id, request = stage.control.receive()
            assert request == {"method": "load", "params": {"key": "k"}}
            stage.control.send(request_id, answer)
            assert stage.calls.receive()[1]["set"] == {"text": text}
        stage.send(review("hang"))
        stage.wait_output("hanging")
        stage.process.stdin.close()
        assert stage.finish()[0] == 1


@pytest.mark.skipif(not os.environ.get("NDFC_LONG"), reason="needs the registries: set NDFC_LONG=1")
def test_the_sdks_install_from_their_folders(tmp_path):
    def run(*words):
        subprocess.run(words, cwd=tmp_path, check=True, timeout=300)

    run(sys.executable, "-m", "pip", "install", "--target", ".", SDK / "python")
    run(sys.executable, "-S", "-c", "from ndfc import Plugin, events")
    assert (tmp_path / "ndfc/py.typed").exists()
    if not shutil.which("npm"):
        pytest.skip("needs npm")
    run("npm", "install", "--install-links", "--prefix", ".", SDK / "node")
    run("node", "--input-type=module", "-e", 'import { Plugin } from "ndfc"')
