"""The outside world of the crash test, as one plugin: an adapter, a tool with effects, a command,
jobs, and counts in its state. What reaches the world goes into the file $WITNESS_JOURNAL."""

import json
import os
import time
import zlib

from ndfc import Plugin, events, image

plugin = Plugin("witness", state_version=1, accepts=["image"])
journal = os.open(os.environ["WITNESS_JOURNAL"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)


def happen(**entry):
    os.write(journal, json.dumps(entry).encode() + b"\n")
    time.sleep(0.001)  # so that more kills fall between an effect and the news of it


@plugin.on(events.OnMessageReceived, timeout_ms=60000)
def count(call):
    seen, checksum = call.state or (0, 0)
    call.state = [seen + 1, zlib.crc32(call.message["id"].encode(), checksum)]


@plugin.on(events.OnMessageEdited, timeout_ms=60000)
def allow(call):
    """The host ignores edits while a required plugin sees messages but not their edits."""


@plugin.tool
def pay(call: events.CallTool, orders: str):
    """Pays for orders, and makes a picture of the receipt."""
    happen(kind="paid", stream=call.stream_id, text=orders)
    return "paid", image(orders.encode() * 100, "receipt.png")


@plugin.command
def tip(call):
    """Leaves a tip."""
    happen(kind="tipped", stream=call.stream_id, text=call.args)
    call.sender_state = (call.sender_state or 0) + 1
    return f"tipped {call.args}"


@plugin.on_timer
def ring(call):
    """Each job of a chain sets the next from inside its own handler. `data` counts down."""
    if call.data > 1:
        following = {"key": call.key, "stream_id": call.stream_id, "data": call.data - 1}
        plugin.host_sync.schedule(name="witness", at=call.due + 1, **following)
    call.state = (call.state or 0) + 1
    return f"{call.key}.{call.data}"


@plugin.adapter("test")
def deliver(call):
    pictures = [each["data"].decode() for each in call.attachments or ()]
    said = {"text": call.text, "reply_id": call.reply_id, "pictures": pictures}
    happen(kind="said", stream=call.stream_id, **said)


plugin.run()
