"""Plays the host for one plugin, in the test's own process."""

from __future__ import annotations

import asyncio
import types
import weakref
from collections.abc import Mapping
from typing import Any, Self

from .. import wire
from ..call import Call
from ..control import HostError
from ..plugin import Plugin
from ..routes import Routes
from . import rules, shapes
from .memory import NOW, Memory
from .shapes import SHAPES, PluginError, Values

ROLES = SHAPES["enums"]["command_role"]

# A test module has one plugin for all its tests, and each start may add to what it has declared.
_declared: dict[Plugin, Routes] = {}


def _carried(value: Any) -> Any:
    """What the other end of the wire would get."""
    try:
        return wire.decode(wire.encode(value))
    except ValueError as error:
        raise PluginError(f"the value cannot be sent: {error}") from None


def _is_wanted(wishes: Values, params: Values) -> bool:
    return all(params.get(key) == value for key, value in wishes.get("when", {}).items())


class Outcome(types.SimpleNamespace):
    """The event's fields after its handlers, and `decision`, `note`, `state` and `sender_state`."""


class FakeHost(Memory):
    """Starts the plugin, but not its background functions or watchers.

    A call comes from Ada (`ada`) in the group `test:1`, with a `roll` of 0.5. Keywords replace any
    field, and `config` gives the values of a `[chat.PATTERN]`. A failed call raises PluginError.
    """

    def __init__(
        self,
        plugin: Plugin,
        config: Mapping[str, Any] | None = None,
        *,
        answers: Mapping[str, Any] | None = None,
        **setup: Any,
    ) -> None:
        """`setup` replaces other params of `init`, such as `secrets`, `phrases` or `bot`."""
        super().__init__(plugin.name)
        self.answers = dict(answers or {})
        """By method: its answer, a HostError to raise, or a function of its params."""
        self._plugin = plugin
        self._requests: list[tuple[str, Values]] = []
        self._mistakes: list[PluginError] = []
        self._loop = asyncio.new_event_loop()
        weakref.finalize(self, self._loop.close)
        plugin._routes = _declared.setdefault(plugin, plugin._routes).copy()
        self._manifest = self._exchange({"event": "hello", "params": {}})
        self._state_version = self._manifest.get("state_version")
        started = self._exchange({"event": "init", "params": self._setup(config or {}, setup)})
        self._manifest |= {key: started[key] for key in started.keys() - {"decision"}}
        self._check_manifest()

    # Calls

    def event(self, event: type[Call] | str, /, **fields: Any) -> Outcome:
        """Offers an event to the plugin's handlers, from the highest weight down."""
        name = shapes.short_name(event if isinstance(event, str) else event.event)
        config = fields.pop("config", None)
        params = self._params(name, fields)
        replies: list[Values] = []
        for index, wishes in self._handlers(name, params):
            if _is_wanted(wishes, params):
                shown = ["stream_id", *wishes.get("fields", params)]
                frame: Values = {"event": name, "params": {key: params.get(key) for key in shown}}
                frame |= {} if index is None else {"subscription": index}
                replies.append(self._call(frame, params, config))
                if replies[-1]["decision"] == "stop":
                    break
        return self._outcome(name, params, replies)

    def tool(self, name: str, args: Values | None = None, /, **fields: Any) -> Outcome:
        return self.event("call_tool", name=name, args=args or {}, **fields)

    def command(self, name: str, args: str = "", /, **fields: Any) -> Outcome:
        """`name` may be an alias. The sender has the role that the command needs, or `role`."""
        commands = {
            word.lower(): command
            for command in self._manifest["commands"]
            for word in [command["name"], *command.get("aliases", ())]
        }
        shapes.check_name(name.lower(), commands, "the plugin has no command")
        command = commands[name.lower()]
        needed = command.get("role", "anyone")
        if fields.get("role") in ROLES[: ROLES.index(needed)]:
            raise PluginError(f"the host refuses {name}, which needs the role {needed}")
        usual = {"role": needed, "message": {"text": f"/{name} {args}".strip()}}
        return self.event("call_command", name=command["name"], args=args, **usual | fields)

    def timer(self, key: str, /, **fields: Any) -> Outcome:
        """Makes a job due that the plugin has set. One with `at` is then gone."""
        shapes.check_name(key, self.jobs, "the plugin has set no job")
        job = self.jobs[key] if "cron" in self.jobs[key] else self.jobs.pop(key)
        own = {name: job.get(name) for name in ("key", "data", "sender_id")}
        own |= {"stream_id": job.get("stream_id", ""), "due": job.get("at", NOW)}
        own["chat_type"] = self.chats.get(job.get("stream_id", ""), job.get("chat_type", "private"))
        outcome = self.event("on_timer", **own | fields)
        if not outcome.stream_id and (outcome.reply or outcome.attachments):
            raise PluginError(f"the reply would go nowhere: give the job {key} a stream_id")
        return outcome

    def requests(self, method: str) -> list[Values]:
        """The params of each request for this method, oldest first."""
        shapes.check_name(method, SHAPES["methods"], "there is no method")
        return [params for name, params in self._requests if name == method]

    def stop(self) -> None:
        """Runs the plugin's stop functions, as the end of a `with` block does."""
        self._run(self._plugin._stop())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    # The start

    def _setup(self, config: Mapping[str, Any], given: Values) -> Values:
        options = self._manifest["options"]
        if options:
            shapes.check_settings(config, options, "the plugin has no setting")
        bot = {"name": "Neo", "aliases": [], "language": "en", "owners": [], "timezone": "UTC"}
        own = {
            "config": {option["name"]: option["default"] for option in options} | dict(config),
            "bot": bot | {"command_prefix": "/"} | given.get("bot", {}),
        }
        setup = shapes.filled(given | own, SHAPES["records"]["init"], {})
        shapes.check_value(setup, "init", "init")
        return setup

    def _check_manifest(self) -> None:
        shapes.check_value(self._manifest, "manifest", "manifest")
        rules.check_manifest(self._manifest)
        for wishes in self._manifest["subscribe"]:
            event = shapes.short_name(wishes["event"])
            for name in [*wishes.get("fields", ()), *wishes.get("when", ())]:
                shapes.check_name(name, shapes.event_fields(event), f"{event} has no field")

    # One call

    def _params(self, event: str, given: Values) -> Values:
        stream_id = given.get("stream_id", "" if event == "on_erase" else "test:1")
        message = given.get("message") or {}
        sender_id = given.get("sender_id", message.get("sender_id", "ada"))
        usual = {
            "stream_id": stream_id,
            "platform": stream_id.partition(":")[0] or "test",
            "chat_type": self.chats.get(stream_id, "group"),
            "sender_id": sender_id,
            "sender_name": given.get(
                "sender_name", message.get("sender_name", sender_id and sender_id.title())
            ),
            "now": given.get("now", NOW),
            "roll": 0.5,
            "continue": True,
        }
        given = {name.removesuffix("_"): value for name, value in given.items()}
        params: Values = _carried(shapes.filled(given, shapes.event_fields(event), usual))
        shapes.check_fields(params, shapes.event_fields(event), event)
        if stream_id:
            self.chats.setdefault(stream_id, params["chat_type"])
        return params

    def _handlers(self, event: str, params: Values) -> list[tuple[int | None, Values]]:
        found: list[tuple[int | None, Values]] = [
            (index, wishes)
            for index, wishes in enumerate(self._manifest["subscribe"])
            if shapes.short_name(wishes["event"]) == event
        ]
        if event in SHAPES["lists"]["direct"]:
            return [each for each in found if _is_wanted(each[1], params)][:1] or [(None, {})]
        if not found:
            raise PluginError(f"the plugin does not handle {event}")
        return sorted(found, key=lambda each: -each[1].get("weight", 0))

    def _state_keys(self, event: str, params: Values) -> dict[str, tuple[str, str]]:
        stream_id, sender_id = params["stream_id"], params["sender_id"]
        if self._state_version is None or not stream_id or event in SHAPES["lists"]["stateless"]:
            return {}
        own = {"state": (stream_id, "")}
        return own | {"sender_state": (stream_id, sender_id)} if sender_id else own

    def _call(self, frame: Values, params: Values, config: Values | None) -> Values:
        """Applies the reply to `params` and to the states."""
        if config:
            options = [each for each in self._manifest["options"] if each.get("by_chat")]
            shapes.check_settings(config, options, "the plugin has no by_chat setting")
            frame["config"] = config
        keys = self._state_keys(frame["event"], params)
        reply = self._exchange(frame | {name: self.states.get(key) for name, key in keys.items()})
        shapes.check_changes(reply.get("set", {}), frame["event"])
        params |= reply.get("set", {})
        for name in reply.keys() & {"state", "sender_state"}:
            if name not in keys:
                cause = "this call has none" if self._state_version else "give a state_version"
                raise PluginError(f"the host would not keep {name}: {cause}")
            self.states[keys[name]] = reply[name]
        return reply

    def _outcome(self, event: str, params: Values, replies: list[Values]) -> Outcome:
        decisions = [reply["decision"] for reply in replies]
        keys = self._state_keys(event, params)
        fields = dict.fromkeys([*shapes.event_fields(event), "state", "sender_state"]) | params
        fields |= {name: self.states.get(key) for name, key in keys.items()}
        return Outcome(
            **{"continue_" if name == "continue" else name: fields[name] for name in fields},
            decision=max(decisions, key=SHAPES["enums"]["decision"].index, default="pass"),
            note="\n".join(reply["note"] for reply in replies if "note" in reply) or None,
        )

    def _exchange(self, frame: Values) -> Values:
        reply: Values = _carried(self._run(self._plugin._answer(_carried(frame))))
        if "error" in reply:
            raise PluginError(reply["error"])
        return reply

    def _run(self, work: Any) -> Any:
        """A wrong request fails the test even if the plugin does not wait for its answer."""
        vars(self._plugin.host)["ask"] = self._ask_later
        vars(self._plugin.host_sync)["ask"] = self._ask
        result = self._loop.run_until_complete(work)
        if self._mistakes:
            mistake, self._mistakes = self._mistakes[0], []
            raise mistake
        return result

    # The plugin's requests

    def _answer(self, method: str, given: Values) -> Any:
        shapes.check_name(method, SHAPES["methods"], "there is no method")
        params = _carried({key: value for key, value in given.items() if value is not None})
        shapes.check_fields(params, SHAPES["methods"][method], method)
        rules.check_request(method, params)
        self._requests.append((method, params))
        answer = self.answers.get(method, getattr(self, f"_answer_{method}", {}))
        is_known = method in self.answers or hasattr(self, f"_answer_{method}")
        if not is_known and method not in SHAPES["lists"]["answerless"]:
            raise PluginError(f'the plugin asked for {method}: set answers["{method}"]')
        if isinstance(answer, HostError):
            raise answer
        return _carried(answer(params) if callable(answer) else answer)

    def _ask(self, method: str, /, **params: Any) -> Any:
        try:
            return self._answer(method, params)
        except PluginError as mistake:
            self._mistakes.append(mistake)
            raise

    def _ask_later(self, method: str, /, **params: Any) -> asyncio.Future[Any]:
        future = self._loop.create_future()
        try:
            future.set_result(self._ask(method, **params))
        except HostError as error:
            future.set_exception(error)
        return future
