"""Asks the model from an async handler, and has a setting: `language` in [plugin.translate]."""

from ndfc import Plugin, events

plugin = Plugin("translate")
language = plugin.option("language", "French", "What every reply is translated into.")


@plugin.on(events.ReviewReply, weight=100, timeout_ms=30_000)
async def translate(call: events.ReviewReply) -> None:
    messages = [
        {"role": "system", "content": f"Translate the user's text into {language.value}."},
        {"role": "user", "content": call.text},
    ]
    call.text = (await plugin.host.complete(messages=messages, stream_id=call.stream_id))["text"]


plugin.run()
