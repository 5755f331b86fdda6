"""The far end of a timed seam call, in Python."""

from ndfc import Plugin, events

plugin = Plugin("echo")


@plugin.on(events.ReviewReply, weight=100, fields=["text"])
def echo(call: events.ReviewReply) -> None:
    call.text = call.text


plugin.run()
