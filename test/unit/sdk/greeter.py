"""The same as greeter.c."""

from ndfc import Plugin, events

plugin = Plugin("greeter")
word = plugin.option("word", "Hello", "What it says.", by_chat=True)
plugin.option("end", ".", "What follows that.")


@plugin.on(events.OnNotice, weight=1)
def greet(call: events.OnNotice) -> None:
    call.reply = word.value + plugin.config["end"]


@plugin.on(events.OnNotice)
async def greet_later(call: events.OnNotice) -> None:
    await plugin.host.complete(prompt="wait")
    call.reply = plugin.config["word"] + plugin.config["end"]


plugin.run()
