"""A plugin with work in every lane. It answers /roll with `send`, counts its calls in its state,
and shows those counts in each prompt and reply. Given $WITNESS_JOURNAL, it is the adapter too."""

import json
import os
import time

from ndfc import Plugin, events

plugin = Plugin("lanes", state_version=1)


def count(call, name):
    call.state = (call.state or {}) | {name: (call.state or {}).get(name, 0) + 1}
    return " ".join(f"{key}={value}" for key, value in sorted(call.state.items()))


@plugin.on(events.OnMessageReceived, timeout_ms=60000)
def hear(call):
    count(call, "heard")
    if call.message["text"] == "/roll":
        call.ignore = True
        plugin.host_sync.send(stream_id=call.stream_id, text=f"rolled {1 + int(6 * call.roll)}")
    else:
        call.message = call.message | {"text": f"{call.message['text']} ({call.roll:.3f})"}


@plugin.on(events.Preprocess, weight=500, timeout_ms=60000)
def gate(call):
    call.mutations += count(call, "gated")


@plugin.on(events.BeforeLlmRequest, fields=[], timeout_ms=60000)
def request(call):
    count(call, "asked")


@plugin.on(events.ReviewReply, timeout_ms=60000)
def review(call):
    call.text += f" [{count(call, 'reviewed')}]"


@plugin.on(events.OnMessageSent, timeout_ms=60000)
def sent(call):
    count(call, "sent")


def deliver(call):
    entry = {"stream": call.stream_id, "text": call.text, "reply_id": call.reply_id}
    os.write(journal, json.dumps(entry).encode() + b"\n")
    time.sleep(0.001)  # so that more kills fall between an effect and the news of it


if "WITNESS_JOURNAL" in os.environ:
    journal = os.open(os.environ["WITNESS_JOURNAL"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    plugin.adapter("test")(deliver)
plugin.run()
