"""Slash commands on the mock Discord: their list, and the answers to their use. MockDiscord
inherits all this. The 3 seconds for a first answer pass only when a test sets `has_expired`."""

import secrets
from dataclasses import dataclass, field

import mock_discord_objects as objects
from mock_discord_objects import ADA, APPLICATION, DM, EPHEMERAL, LOADING, ME
from mock_discord_rules import (
    COMMON_FIELDS,
    Refused,
    answer,
    check_commands,
    check_message,
    no_content,
    only,
    read_body,
)
from mock_site import require

WITH_MESSAGE, DEFERRED = 4, 5


@dataclass
class Interaction:
    event: dict
    has_expired: bool = False
    callback: dict | None = None  # the body of the first answer
    original: dict | None = None  # the message that it made, until that is deleted
    sent: list = field(default_factory=list)  # what was said through its token

    @property
    def is_thinking(self):
        return bool(self.original and self.original["flags"] & LOADING)


class Commands:
    def __init__(self):
        self.commands = {}  # by name
        self.interactions = {}  # by token

    def use_command(self, name, channel=DM, by=ADA, **options):
        """Someone picks a slash command, which the bot must have registered."""
        command = self.wait(lambda: self.commands.get(name))
        types = {each["name"]: each["type"] for each in command.get("options") or []}
        data = {"id": command["id"], "name": name, "type": command["type"]}
        if options:
            data["options"] = [{"name": k, "type": types[k], "value": options[k]} for k in options]
        event = {
            "id": objects.snowflake(),
            "application_id": APPLICATION,
            "type": 2,
            "data": data,
            "channel": self.channels[channel],
            "channel_id": channel,
            "token": "aW50ZXJhY3Rpb246" + secrets.token_urlsafe(120),
            "version": 1,
            "app_permissions": str(objects.USUAL),
            "locale": "en-US",
            "entitlements": [],
            "attachment_size_limit": self.file_limit,
        }
        if guild := self.channels[channel].get("guild_id"):
            permissions = {"permissions": str(self.permissions(guild, by))}
            event["member"] = self.members[guild][by["id"]] | permissions
            event["guild"] = {"id": guild, "locale": "en-US", "features": []}
            event |= {"guild_id": guild, "guild_locale": "en-US", "context": 0}
        else:
            event |= {"user": by, "context": 1}
        event["authorizing_integration_owners"] = {"0": guild or "0"}
        with self.changed:
            interaction = self.interactions[event["token"]] = Interaction(event)
            self.gateway.dispatch("INTERACTION_CREATE", event)
        return interaction

    def list_application_commands(self, request, application):
        require(application == APPLICATION, "the application's id, which is not the bot's")
        return answer(list(self.commands.values()))

    def bulk_set_application_commands(self, request, application):
        require(application == APPLICATION, "the application's id, which is not the bot's")
        commands, _ = read_body(request)
        check_commands(commands)
        self.commands = {each["name"]: self._command(each) for each in commands}
        return answer(list(self.commands.values()))

    def create_application_command(self, request, application):
        require(application == APPLICATION, "the application's id, which is not the bot's")
        command, _ = read_body(request)
        check_commands([command])
        is_new = command["name"] not in self.commands
        if is_new and sum(each["type"] == 1 for each in self.commands.values()) >= 100:
            raise Refused(400, 30032, "Maximum number of application commands reached")
        response = answer(self.add_command(**command))
        response.status = 201 if is_new else 200
        return response

    def delete_application_command(self, request, application, id):
        require(application == APPLICATION, "the application's id, which is not the bot's")
        names = [name for name, each in self.commands.items() if each["id"] == id]
        if not names:
            raise Refused(404, 10063, "Unknown application command")
        del self.commands[names[0]]
        return no_content()

    def add_command(self, **command):
        """As another program would that has the token."""
        self.commands[command["name"]] = self._command(command)
        return self.commands[command["name"]]

    def _command(self, command):
        usual = {"application_id": APPLICATION, "type": 1, "default_member_permissions": None}
        id = self.commands.get(command["name"], {}).get("id") or objects.snowflake()
        given = {key: value for key, value in command.items() if value is not None}
        if "default_member_permissions" in given:
            given["default_member_permissions"] = str(given["default_member_permissions"])
        return usual | given | {"id": id, "version": id}

    def create_interaction_response(self, request, id, token):
        interaction = self.interactions[token]
        require(id == interaction.event["id"], "the interaction's id")
        body, files = read_body(request)
        only(body, {"type", "data"}, "a callback")
        require(body["type"] in (WITH_MESSAGE, DEFERRED), "a callback that suits a command")
        if interaction.callback:
            raise Refused(400, 40060, "Interaction has already been acknowledged.")
        if interaction.has_expired:
            raise Refused(404, 10062, "Unknown interaction")
        data = body.get("data") or {}
        if body["type"] == DEFERRED:
            flags = data.get("flags") or 0
            require(flags in (0, EPHEMERAL), "a deferral's only flag is EPHEMERAL")
            fields = self._origin(interaction) | {"flags": flags | LOADING}
            message = self.compose("", interaction.event["channel_id"], ME, **fields)
            self._show(message, "MESSAGE_CREATE")
        else:
            message = self._say(interaction, data, files)
        interaction.callback, interaction.original = body, message
        if request.query.get("with_response", ["0"])[0] not in ("1", "true", "True"):
            return no_content()
        state = {
            "response_message_id": message["id"],
            "response_message_loading": interaction.is_thinking,
            "response_message_ephemeral": bool(message["flags"] & EPHEMERAL),
        }
        result = {"interaction": {"id": id, "type": 2} | state}
        if body["type"] == WITH_MESSAGE:
            result["resource"] = {"type": WITH_MESSAGE, "message": message}
        return answer(result)

    def execute_webhook(self, request, application, token):
        interaction = self._answered(application, token)
        replaced = interaction.original if interaction.is_thinking else None
        return answer(self._say(interaction, *read_body(request), replaced))

    def get_original_webhook_message(self, request, application, token):
        return answer(self._with_original(application, token).original)

    def update_original_webhook_message(self, request, application, token):
        interaction = self._with_original(application, token)
        return answer(self._say(interaction, *read_body(request), interaction.original))

    def delete_original_webhook_message(self, request, application, token):
        interaction = self._with_original(application, token)
        if not interaction.original["flags"] & EPHEMERAL:
            self.delete(interaction.original)
        interaction.original = None
        return no_content()

    def _answered(self, application, token):
        require(application == APPLICATION, "the application's id, which is not the bot's")
        interaction = self.interactions[token]
        if not interaction.callback:
            raise Refused(404, 10015, "Unknown Webhook")
        if interaction.has_expired:
            raise Refused(401, 50027, "Invalid Webhook Token")
        return interaction

    def _with_original(self, application, token):
        interaction = self._answered(application, token)
        if not interaction.original:
            raise Refused(404, 10008, "Unknown Message")
        return interaction

    def _origin(self, interaction):
        event = interaction.event
        metadata = {key: event[key] for key in ("id", "type", "authorizing_integration_owners")}
        metadata["user"] = event.get("member", event)["user"]
        ids = {"webhook_id": APPLICATION, "application_id": APPLICATION}
        return ids | {"type": 20, "interaction_metadata": metadata}

    def _show(self, message, event):
        if not message["flags"] & EPHEMERAL:
            self.announce(message, event)

    def _say(self, interaction, body, files, replaced=None):
        check_message(body, files, COMMON_FIELDS | {"tts"})
        fields = self._origin(interaction)
        if replaced:
            fields |= {"id": replaced["id"], "flags": replaced["flags"] & EPHEMERAL}
        channel = interaction.event["channel_id"]
        message = self.accept(channel, body, files, {"parse": ["users"]}, **fields)
        interaction.sent.append(self.sent[-1])
        if replaced:
            interaction.original = message
        self._show(message, "MESSAGE_UPDATE" if replaced else "MESSAGE_CREATE")
        return message
