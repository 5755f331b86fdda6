"""Has commands and jobs, for test/e2e/test_sdk_commands.py. bell.c and bell.js do the same."""

from ndfc import Plugin, events, file

plugin = Plugin("bell")
plugin.option("loud", False, "Rings louder.", by_chat=True)


@plugin.command(role="admin", aliases=["r"])
def ring(call):
    """Rings the bell.

    This line is not part of the help."""
    return f"Ding {call.args}"


def announce(call):
    plugin.host.send(stream_id=call.stream_id, text="Hear ye.", once="bell:news", verbatim=True)


@plugin.on_timer
def chime(call):
    return f"It is {call.key}."


@plugin.on(events.OnErase)
def forget(call):
    print(f"forgot {call.sender_id}")


@plugin.on_start
def start():
    plugin.command(help=plugin.phrase("announce"))(announce)
    plugin.schedule("noon", cron="0 12 * * *")
    if when := plugin.config.get("dawn"):

        @plugin.cron(when, "test:1")
        async def dawn():
            return "Wake up.", file(b"la", "tune.txt")


plugin.run()
