"""Write a plugin for ndfc-host in Python.

from ndfc import Plugin, events

plugin = Plugin("sign")

@plugin.on(events.ReviewReply, weight=100)
def sign(call: events.ReviewReply) -> None:
    call.text += " -- the bot"

plugin.run()
"""

from . import events, records
from .attachment import audio, file, image
from .call import Call
from .control import HostError
from .option import Option
from .plugin import Plugin
from .routes import Refusal

__all__ = [
    "Call",
    "HostError",
    "Option",
    "Plugin",
    "Refusal",
    "audio",
    "events",
    "file",
    "image",
    "records",
]
