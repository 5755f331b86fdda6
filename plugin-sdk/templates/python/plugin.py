#!/usr/bin/env python3
"""A plugin for ndfc-host. It signs every reply; ndfc/events.py lists what else it could do."""

from ndfc import Plugin, events

plugin = Plugin("{plugin_name}")
signature = plugin.option("signature", "-- {plugin_name}", "Ends every reply.")


@plugin.on(events.ReviewReply, weight=100)
def sign(call: events.ReviewReply) -> None:
    call.text += f" {signature.value}"


if __name__ == "__main__":
    plugin.run()
