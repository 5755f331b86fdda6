"""What there is on the mock Discord, and what its people do. MockDiscord inherits all this."""

import mimetypes
from urllib.parse import quote

import mock_discord_objects as objects
from mock_discord_objects import ADA, BOB, DM, GENERAL, GUILD, ME, MIA, OLGA, RANDOM, THREAD
from mock_discord_rules import mentioned

# What holds for a message without allowed_mentions. The reference leaves out the author who is
# replied to, but discord.py takes them to be pinged, and that is the stricter reading.
EVERY_MENTION = {"parse": ["users", "roles", "everyone"], "replied_user": True}


class Guilds:
    def __init__(self):
        everyone = objects.USUAL | objects.MENTION_EVERYONE
        roles = [
            objects.role(GUILD, "@everyone", everyone),
            objects.role(objects.BOT_ROLE, "Fox", managed=True, tags={"bot_id": ME["id"]}),
            objects.role(objects.ADMIN_ROLE, "admins", objects.ADMINISTRATOR, position=2),
            objects.role(objects.FANS_ROLE, "fans", mentionable=True, position=1),
        ]
        members = [
            objects.member(ME, [objects.BOT_ROLE]),
            objects.member(ADA),
            objects.member(BOB, [objects.FANS_ROLE], nick="Bobby"),
            objects.member(MIA, [objects.ADMIN_ROLE]),
            objects.member(OLGA),
        ]
        general = objects.text_channel(GENERAL, "general", GUILD)
        channels = [
            general,
            objects.text_channel(RANDOM, "random", GUILD),
            objects.thread(THREAD, "plans", general),
            objects.dm_channel(DM, ADA),
        ]
        self.guilds = {GUILD: objects.guild(GUILD, "The Den", OLGA, roles)}
        self.members = {GUILD: {each["user"]["id"]: each for each in members}}
        self.users = {each["user"]["id"]: each["user"] for each in members}
        self.channels = {each["id"]: each for each in channels}
        self.messages = {}
        self.files = {}  # by path

    def whole_guild(self, id):
        """What GUILD_CREATE holds. Without GUILD_PRESENCES, the only member in it is the bot."""
        places = [each for each in self.channels.values() if each.get("guild_id") == id]
        lists = "voice_states presences stage_instances guild_scheduled_events soundboard_sounds"
        return self.guilds[id] | {
            "joined_at": objects.LONG_AGO,
            "large": False,
            "unavailable": False,
            "member_count": len(self.members[id]),
            "members": [self.members[id][ME["id"]]],
            "channels": [each for each in places if "thread_metadata" not in each],
            "threads": [each for each in places if "thread_metadata" in each],
            **{key: [] for key in lists.split()},
        }

    def place(self, channel):
        """The `guild_id` that an event in this channel has, if it has one."""
        guild = self.channels[channel].get("guild_id")
        return {"guild_id": guild} if guild else {}

    def permissions(self, guild, user):
        held = [guild, *self.members[guild][user["id"]]["roles"]]
        bits = 0
        for role in self.guilds[guild]["roles"]:
            bits |= int(role["permissions"]) if role["id"] in held else 0
        has_all = bits & objects.ADMINISTRATOR or user["id"] == self.guilds[guild]["owner_id"]
        return (1 << 51) - 1 if has_all else bits

    def dm_with(self, user):
        """The id of the DM channel. The bot gets no event when one is opened."""
        with self.changed:
            for channel in self.channels.values():
                if channel.get("recipients") == [user]:
                    return channel["id"]
            id = objects.snowflake()
            self.channels[id] = objects.dm_channel(id, user)
            return id

    def attachment(self, data, filename="picture.png", **fields):
        """For a message's `attachments`. Its address is signed, as Discord's are."""
        id = objects.snowflake()
        self.files[f"/attachments/{id}/{filename}"] = data
        url = f"{self.url}/attachments/{id}/{quote(filename)}?ex=7fffffff&is=65d903de&hm={id}&"
        file = {"id": id, "filename": filename, "size": len(data), "url": url, "proxy_url": url}
        kind = mimetypes.guess_type(filename)[0]
        return file | ({"content_type": kind} if kind else {}) | fields

    def compose(self, text="", channel=DM, by=ADA, reply_to=None, allowed=None, **fields):
        """A message of which the bot is not told. `allowed` is its allowed_mentions."""
        allowed = EVERY_MENTION if allowed is None else allowed
        users, roles, everyone = mentioned(text, allowed)
        message = objects.message(channel, by, text, mention_roles=roles, mention_everyone=everyone)
        message["mentions"] = [self.users[id] for id in users if id in self.users]
        if reply_to:
            reference = {"type": 0, "channel_id": channel, "message_id": reply_to["id"]}
            message["type"] = 19
            message["message_reference"] = reference | self.place(channel)
            message["referenced_message"] = {
                key: value for key, value in reply_to.items() if key != "referenced_message"
            }
            if allowed.get("replied_user") and reply_to["author"] not in message["mentions"]:
                message["mentions"].append(reply_to["author"])
        with self.changed:
            self.messages[message["id"]] = message = message | fields
            self.channels[channel]["last_message_id"] = message["id"]
        return message

    def announce(self, message, event="MESSAGE_CREATE"):
        """Dispatches a message, with the fields that it has only on the gateway."""
        channel = self.channels[message["channel_id"]]
        members = self.members.get(channel.get("guild_id"), {})

        def membership(user):
            if user["id"] not in members:
                return {}
            return {"member": {k: v for k, v in members[user["id"]].items() if k != "user"}}

        more = self.place(channel["id"]) | membership(message["author"])
        more["mentions"] = [user | membership(user) for user in message["mentions"]]
        self.gateway.dispatch(event, message | more | {"channel_type": channel["type"]})
        return message

    def write(self, text="", channel=DM, **fields):
        """Ada, or whoever `by` names, writes a message. Gives the message."""
        with self.changed:
            return self.announce(self.compose(text, channel, **fields))

    def edit(self, message, text):
        message.update(content=text, edited_timestamp=objects.now())
        self.announce(message, "MESSAGE_UPDATE")

    def delete(self, message):
        del self.messages[message["id"]]
        gone = {"id": message["id"], "channel_id": message["channel_id"]}
        self.gateway.dispatch("MESSAGE_DELETE", gone | self.place(message["channel_id"]))

    def react(self, message, emoji, by=ADA):
        """`emoji` is the character, or NAME:ID for one of a guild's own."""
        name, _, id = emoji.partition(":")
        event = self.place(message["channel_id"])
        if event:
            event["member"] = self.members[event["guild_id"]][by["id"]]
        event |= {
            "user_id": by["id"],
            "channel_id": message["channel_id"],
            "message_id": message["id"],
            "message_author_id": message["author"]["id"],
            "emoji": {"id": id or None, "name": name},
            "burst": False,
            "type": 0,
        }
        self.gateway.dispatch("MESSAGE_REACTION_ADD", event)

    def join(self, user, guild=GUILD):
        self.users[user["id"]] = user
        member = self.members[guild][user["id"]] = objects.member(user, joined_at=objects.now())
        self.gateway.dispatch("GUILD_MEMBER_ADD", member | {"guild_id": guild})

    def leave(self, user, guild=GUILD):
        del self.members[guild][user["id"]]
        self.gateway.dispatch("GUILD_MEMBER_REMOVE", {"guild_id": guild, "user": user})

    def change_member(self, user, guild=GUILD, **fields):
        member = self.members[guild][user["id"]]
        member.update(fields)
        self.gateway.dispatch("GUILD_MEMBER_UPDATE", member | {"guild_id": guild})

    def start_thread(self, name, parent=GENERAL):
        """Gives its id."""
        thread = objects.thread(objects.snowflake(), name, self.channels[parent])
        with self.changed:
            self.channels[thread["id"]] = thread
        self.gateway.dispatch("THREAD_CREATE", thread | {"newly_created": True})
        return thread["id"]
