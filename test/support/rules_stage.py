"""A host with the five default plugins and an adapter, for the tests of those plugins."""

import itertools
import json

from mock_model import content_text, prompt_text, text

# So that a busy machine skips no handler.
PATIENT = "".join(
    f"\n[process.{name}]\ntimeout_ms = 60000\n" for name in ("guard", "wakeword", "alive", "bypass")
)


def is_verdict_request(body):
    return '"respond"' in content_text(body["messages"][0])


def verdict(respond, reason="because"):
    return text(json.dumps({"respond": respond, "reason": reason}))


class Stage:
    def __init__(self, start_host, model, config="", **options):
        self.model = model
        self.host = start_host(config=config + PATIENT, defaults=True, **options)
        self.adapter = self.host.adapter()
        self._ids = itertools.count(1)

    def post(self, stream, words, sender="ada", page=None, **fields):
        """The stream's name starts with its chat type: "group", "private-2"."""
        message = {"id": f"m{next(self._ids)}", "sender_id": sender, "text": words}
        message |= {"sender_name": sender.title()} | fields
        params = {"stream_id": f"test:{stream}", "chat_type": stream.split("-")[0]}
        self.host.ask("post", message=message, page=page, **params)

    def restart(self):
        self.host.restart()
        self.adapter = self.host.adapter()

    def settle(self, stream):
        self.host.settle(f"test:{stream}")

    def trace(self, stream):
        return self.host.ask("traces", stream_id=f"test:{stream}", limit=1)[0]

    def say(self, stream, words, **fields):
        """Posts, waits for all that follows from it, and returns the trace."""
        self.post(stream, words, **fields)
        self.settle(stream)
        return self.trace(stream)

    def state(self, stream, sender=""):
        entries = self.host.ask("state", plugin="alive", stream_id=f"test:{stream}")
        return next((entry["state"] for entry in entries if entry["sender_id"] == sender), None)

    @property
    def sent(self):
        return [delivery["text"] for delivery in self.adapter.delivered]

    @property
    def prompt(self):
        return prompt_text(self.model.requests[-1])

    @property
    def verdict_requests(self):
        return [body for body in self.model.requests if is_verdict_request(body)]
