"""Welcomes each new member of a group, and pokes back on QQ."""

from ndfc import Plugin, events

plugin = Plugin("welcome")


@plugin.on(events.OnNotice, when={"kind": "joined"})
def welcome(call: events.OnNotice) -> None:
    call.reply = f"Welcome, {call.sender_name}!"


@plugin.on(events.OnNotice, when={"kind": "poke", "chat_type": "group"}, timeout_ms=10_000)
async def poke_back(call: events.OnNotice) -> None:
    if call.data.get("to_bot"):
        whom = {"user_id": call.sender_id}
        await plugin.host.platform_call(stream_id=call.stream_id, action="group_poke", params=whom)


plugin.run()
