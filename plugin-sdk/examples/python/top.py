from ndfc import Plugin, events

plugin = Plugin("top", state_version=1, lasting_state=True)


@plugin.on(events.OnMessageReceived, when={"chat_type": "group"})
def count(call: events.OnMessageReceived) -> None:
    call.state = (call.state or 0) + 1


@plugin.command(role="owner")
async def top() -> str:
    """Shows the ten groups that have written the most."""
    scores = [(row["state"], row["stream_id"]) async for row in plugin.each_state()]
    lines = [f"{group}: {count}" for count, group in sorted(scores, reverse=True)[:10]]
    return "\n".join(lines) or "No group has written yet."


if __name__ == "__main__":
    plugin.run()
