"""Greets every group at nine, and only once, even if the host stops half-way."""

from ndfc import Plugin, events

plugin = Plugin("morning")


@plugin.cron("0 9 * * *")
async def greet(call: events.OnTimer) -> None:
    async for group in plugin.each_conversation("group"):
        stream_id = group["stream_id"]
        once = f"morning:{int(call.due)}:{stream_id}"
        await plugin.host.send(stream_id=stream_id, text="Good morning!", once=once, verbatim=True)


if __name__ == "__main__":
    plugin.run()
