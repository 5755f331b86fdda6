"""Attachments going out through a whole host: the commands, its plugins, kills and replay."""

import json
import sys
import threading

from harness import SDK_ENV, wait_until
from mock_model import call, say, text

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
KINDS = ["image", "audio", "file"]
PAINTER = """
import ndfc
plugin = ndfc.Plugin("painter")
@plugin.tool
def paint():
    return ndfc.image(b"GIF89a", "cat.gif")
plugin.run()
"""


def picture(name="cat.png", data=PNG):
    return {"kind": "image", "name": name, "data": data}


def files_of(delivery):
    return [(each["kind"], each["name"], each["data"]) for each in delivery["attachments"]]


def states(host):
    return [reply["state"] for reply in host.ask("replies")][::-1]


def test_the_operator_sends_files_and_decides_on_their_draft(start_host, tmp_path):
    host = start_host("[reply]\nauto_publish = false\n", defaults=True)
    adapter = host.adapter(accepts=KINDS)
    (tmp_path / "cat.dat").write_bytes(PNG)
    (tmp_path / "notes.png").write_bytes(b"words")
    flags = ["--attach", tmp_path / "cat.dat", "--attach", tmp_path / "notes.png"]
    assert host.cli("send", "test:1", *flags, "--once", "a").returncode == 0
    assert "Not sent" in host.cli("send", "test:1", *flags, "--once", "a").stdout
    host.settle("test:1")
    assert "[image cat.dat] [file notes.png]" in host.cli("drafts").stdout

    assert host.cli("drafts", "edit", "1", "Look.", "--approve").returncode == 0

    sent = adapter.next()
    assert sent["text"] == "Look."
    assert files_of(sent) == [("image", "cat.dat", PNG), ("file", "notes.png", b"words")]
    assert "[image cat.dat] [file notes.png] Look." in host.cli("outbox", "--limit", "1").stdout


def test_the_command_names_the_file_that_it_cannot_send(start_host, tmp_path):
    host = start_host()
    (tmp_path / "empty").touch()
    with (tmp_path / "large").open("wb") as large:
        large.truncate(11 << 20)

    def error(*names):
        flags = [word for name in names for word in ("--attach", tmp_path / name)]
        done = host.cli("send", "test:1", *flags)
        assert done.returncode != 0
        return done.stderr

    assert "needs a TEXT, or --attach" in error()
    assert "missing: No such file" in error("missing")
    assert "empty is empty" in error("empty")
    assert "over 20 MiB together" in error("large", "large")
    assert host.ask("replies") == []


def test_the_largest_reply_fits_a_frame(start_host):
    host = start_host()
    adapter = host.adapter(accepts=KINDS)
    data = PNG.ljust(20 << 20, b"x")
    host.ask("send", stream_id="test:1", text="a" * 65536, attachments=[picture(data=data)])
    assert adapter.next()["attachments"][0]["data"] == data


def test_no_secret_and_no_byte_reaches_a_watcher_or_a_trace(start_host, model):
    config = f"[model.actor]\nbase_url = {model.url}\nmodel = mock\napi_key_env = KEY\n"
    host = start_host(config, env={"KEY": "sk-0123456789abcdef"})
    adapter = host.adapter(accepts=KINDS)
    added = {"decision": "success", "set": {"attachments": [picture("sk-0123456789abcdef.png")]}}
    manifest = {"name": "adder", "subscribe": [{"event": "review_reply"}]}
    host.attach(manifest, lambda event, params: added if event == "review_reply" else None)
    with host.events() as watcher:
        host.adapter("other")  # Meanwhile the host takes the watcher on.
        host.ask("send", stream_id="test:1", text="look")
        seen = [watcher.event()]
        while seen[-1][0] != "deliver":
            seen.append(watcher.event())
    assert "0123456789" not in adapter.next()["attachments"][0]["name"]
    assert "0123456789" not in json.dumps([seen, host.ask("traces")])  # Bytes are not JSON.


def test_a_turn_with_a_picture_replays_the_same(start_host, model, tmp_path):
    (tmp_path / "painter.py").write_text(PAINTER)
    painter = f"{sys.executable} {tmp_path}/painter.py"
    host = start_host(plugins=[painter], defaults=True, env=SDK_ENV)
    adapter = host.adapter(accepts=KINDS)
    model.script(call("paint"), text("Here is **a cat**."), say("Gladly."))
    host.post("test:1", "paint a cat")
    sent = adapter.next()
    assert files_of(sent) == [("image", "cat.gif", b"GIF89a")] and sent["markdown"]
    host.settle("test:1")
    host.ask("send", stream_id="test:1", attachments=[picture("dog.png")])
    host.settle("test:1")
    host.post("test:1", "thanks")
    host.settle("test:1")

    result = host.replay("test:1", "--plugin", painter)

    assert (result["turns"], result["differences"]) == (3, [])


def test_tools_that_make_large_files_at_once_share_no_frame(start_host, model):
    host = start_host()
    adapter = host.adapter(accepts=KINDS)
    asked = threading.Event()

    def paint(event, params):
        if event == "call_tool" and params["stream_id"] != "test:0":
            asked.wait()
            return {"decision": "success", "set": {"attachments": [picture(data=PNG * 70000)]}}
        return None

    host.attach({"name": "painter", "batch": True, "tools": [{"name": "paint"}]}, paint)
    model.respond = lambda body: (
        text("Here.") if body["messages"][-1]["role"] == "tool" else call("paint")
    )
    host.post("test:0", "paint")  # From this the host learns that the plugin is quick.
    adapter.next()
    for number in (1, 2, 3):
        host.post(f"test:{number}", "paint")
    wait_until(
        lambda: [c["phase"] for c in host.ask("conversations")["items"]].count("TOOL_EXEC") == 3
    )
    asked.set()
    assert [len(adapter.next()["attachments"]) for _ in range(3)] == [1, 1, 1]


def test_a_kill_while_a_picture_is_queued_loses_nothing(start_host):
    host = start_host()
    host.ask("send", stream_id="test:1", attachments=[picture()])
    host.kill()
    adapter = host.start().adapter(accepts=KINDS)
    assert files_of(adapter.next()) == [("image", "cat.png", PNG)]
    host.settle("test:1")
    assert states(host) == ["sent"]


def test_a_kill_while_a_picture_is_being_sent_doubles_nothing(start_host):
    host = start_host()
    first = host.adapter(accepts=KINDS)
    killed = threading.Event()
    first.respond = lambda params: killed.wait() and None
    for name in ("a.png", "b.png"):
        host.ask("send", stream_id="test:1", attachments=[picture(name)])
    under_way = first.next()
    host.kill()
    killed.set()

    second = host.start().adapter(accepts=KINDS)

    assert files_of(second.next()) == [("image", "b.png", PNG)]
    wait_until(lambda: states(host) == ["unknown", "sent"])
    assert host.cli("outbox", "resend", "1").returncode == 0
    again = second.next()
    assert (again["reply_id"], files_of(again)) == (under_way["reply_id"], files_of(under_way))
