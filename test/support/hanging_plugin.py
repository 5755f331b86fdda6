"""An adapter, a tool and handlers that write what they see into the file $JOURNAL.

With $HANG set, words in a text decide where its conversation gets stuck. That is how
test/fixtures/mid-work/record.py stops each conversation at a chosen step.
"""

import asyncio
import json
import os

from ndfc import Plugin, events

plugin = Plugin("hanging", state_version=1)
journal = os.open(os.environ["JOURNAL"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
HANGS = "HANG" in os.environ


async def note(kind, call, text):
    os.write(journal, json.dumps([kind, call.stream_id, text]).encode() + b"\n")
    if HANGS and f"hang-{kind}" in text:
        await asyncio.Event().wait()


@plugin.on(events.OnMessageReceived, timeout_ms=600000)
async def receive(call):
    await note("received", call, call.message["text"])
    call.state = [*(call.state or []), call.message["text"]]


@plugin.on(events.Preprocess, timeout_ms=600000)
async def gate(call):
    text = call.unreads[-1]["text"]
    await note("gate", call, text)
    if text.startswith("refuse"):
        call.proceed = False
        call.stop()


@plugin.on(events.ReviewReply, timeout_ms=600000)
def review(call):
    if "|" in call.text:
        call.parts = [{"text": part, "delay_ms": 0} for part in call.text.split("|")]
    if call.text.startswith("draft"):
        call.verdict = "draft"


@plugin.on(events.OnMessageSent, timeout_ms=600000)
async def sent(call):
    await note("sent", call, call.text)


@plugin.tool
async def pay(call: events.CallTool, order: str) -> str:
    """Pays for an order."""
    await note("paid", call, order)
    return f"paid for {order}"


@plugin.adapter("test")
async def deliver(call):
    await note("delivered", call, call.text)
    if HANGS and call.text == "unconfirmed":
        call.status = "unknown"


plugin.run()
