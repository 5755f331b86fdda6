"""Counts notices in a shared value, for test/e2e/test_saved.py. So do tally.c and tally.js."""

from ndfc import Plugin, events

plugin = Plugin("tally-python", max_in_flight=4)


@plugin.on(events.OnNotice, timeout_ms=30000)
async def count(_call: events.OnNotice) -> None:
    held = await plugin.host.load(key="tally", stamped=True)
    while not held.get("stored"):
        value = held["value"] or {"count": 0}
        value["count"] += 1
        held = await plugin.host.save(key="tally", value=value, if_stamp=held["stamp"])


plugin.run()
