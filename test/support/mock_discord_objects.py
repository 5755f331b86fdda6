"""The objects of Discord's API v10, with every field that its OpenAPI file requires, and the
people and places of the tests. Ids are strings, as they are on the wire."""

import itertools
import time
from datetime import UTC, datetime

EPOCH_MS = 1420070400000
LONG_AGO = "2020-01-02T03:04:05.678000+00:00"

# Intents.
GUILDS = 1 << 0
GUILD_MEMBERS = 1 << 1
GUILD_MODERATION = 1 << 2
GUILD_PRESENCES = 1 << 8
GUILD_MESSAGES = 1 << 9
GUILD_MESSAGE_REACTIONS = 1 << 10
GUILD_MESSAGE_TYPING = 1 << 11
DIRECT_MESSAGES = 1 << 12
DIRECT_MESSAGE_REACTIONS = 1 << 13
DIRECT_MESSAGE_TYPING = 1 << 14
MESSAGE_CONTENT = 1 << 15

# The application flags that permit a privileged intent: for a small bot, and for a verified one.
PRIVILEGED = {
    GUILD_PRESENCES: (1 << 13, 1 << 12),
    GUILD_MEMBERS: (1 << 15, 1 << 14),
    MESSAGE_CONTENT: (1 << 19, 1 << 18),
}

# Permissions. USUAL is to see channels, write, react, attach files and read the history.
ADMINISTRATOR = 1 << 3
MANAGE_GUILD = 1 << 5
MENTION_EVERYONE = 1 << 17
USUAL = 1 << 6 | 1 << 10 | 1 << 11 | 1 << 15 | 1 << 16 | 1 << 38

# Message flags.
EPHEMERAL = 1 << 6
LOADING = 1 << 7

_serials = itertools.count()


def snowflake():
    """A new id, which holds the time and is greater than all before it."""
    now_ms = int(time.time() * 1000) - EPOCH_MS
    return str(now_ms << 22 | next(_serials) % (1 << 22))


def now():
    return datetime.now(UTC).isoformat(timespec="microseconds")


def user(id, username, global_name=None, **fields):
    names = {"username": username, "global_name": global_name, "discriminator": "0"}
    empty = {"avatar": None, "primary_guild": None, "public_flags": 0, "flags": 0}
    return {"id": id} | names | empty | fields


def role(id, name, permissions=0, **fields):
    return {
        "id": id,
        "name": name,
        "permissions": str(permissions),
        "colors": {"primary_color": 0, "secondary_color": None, "tertiary_color": None},
        **dict.fromkeys(("position", "color", "flags"), 0),
        **dict.fromkeys(("hoist", "managed", "mentionable"), False),
        **dict.fromkeys(("icon", "unicode_emoji")),
    } | fields


def member(user, roles=(), **fields):
    return {
        "user": user,
        "roles": list(roles),
        "joined_at": LONG_AGO,
        "flags": 0,
        **dict.fromkeys(("pending", "mute", "deaf"), False),
        **dict.fromkeys(("avatar", "banner", "nick", "premium_since")),
        "communication_disabled_until": None,
    } | fields


def text_channel(id, name, guild_id, **fields):
    place = {"guild_id": guild_id, "parent_id": None, "position": 0, "permission_overwrites": []}
    return {"id": id, "type": 0, "name": name, "flags": 0, "nsfw": False} | place | fields


def thread(id, name, parent, **fields):
    state = {"archived": False, "locked": False}
    archive = {"archive_timestamp": LONG_AGO, "auto_archive_duration": 1440}
    return {
        "id": id,
        "type": 11,
        "name": name,
        "guild_id": parent["guild_id"],
        "parent_id": parent["id"],
        "owner_id": ADA["id"],
        "thread_metadata": state | archive,
        **dict.fromkeys(("flags", "message_count", "member_count", "total_message_sent"), 0),
    } | fields


def dm_channel(id, recipient):
    return {"id": id, "type": 1, "flags": 0, "last_message_id": None, "recipients": [recipient]}


def guild(id, name, owner, roles):
    nulls = """icon description home_header splash discovery_splash banner application_id
        afk_channel_id system_channel_id widget_channel_id max_presences vanity_url_code
        rules_channel_id safety_alerts_channel_id public_updates_channel_id incidents_data"""
    zeros = """system_channel_flags verification_level default_message_notifications mfa_level
        explicit_content_filter premium_tier premium_subscription_count nsfw_level"""
    return {
        "id": id,
        "name": name,
        "owner_id": owner["id"],
        "roles": roles,
        "region": "deprecated",
        "preferred_locale": "en-US",
        "afk_timeout": 300,
        "max_members": 500000,
        "max_stage_video_channel_users": 50,
        "max_video_channel_users": 25,
        **dict.fromkeys(nulls.split()),
        **dict.fromkeys(zeros.split(), 0),
        **dict.fromkeys(("widget_enabled", "premium_progress_bar_enabled", "nsfw"), False),
        **{key: [] for key in ("features", "emojis", "stickers")},
    }


def application(flags):
    counts = ("guild", "user_install", "user_authorization")
    return {
        "id": APPLICATION,
        "name": "Fox",
        "description": "",
        "verify_key": "0" * 64,
        "flags": flags,
        "flags_new": str(flags),
        "owner": OLGA,
        "bot": ME,
        "bot_public": False,
        "bot_require_code_grant": False,
        "redirect_uris": [],
        "eligible_oauth2_scopes": [],
        "explicit_content_filter": 0,
        **{f"approximate_{what}_count": 1 for what in counts},
        **dict.fromkeys(("icon", "type", "team", "interactions_endpoint_url")),
        "role_connections_verification_url": None,
    }


def message(channel_id, author, content, **fields):
    return {
        "id": snowflake(),
        "type": 0,
        "channel_id": channel_id,
        "author": author,
        "content": content,
        "timestamp": now(),
        "edited_timestamp": None,
        "flags": 0,
        **dict.fromkeys(("pinned", "tts", "mention_everyone"), False),
        **{key: [] for key in ("mentions", "mention_roles", "attachments", "embeds", "components")},
    } | fields


# An old bot's application and user have different ids, so a client must keep them apart.
APPLICATION = "1100000000000000008"
ME = user("1100000000000000009", "Fox", bot=True, discriminator="4821")
ADA = user("1200000000000000001", "ada.k", "Ada")
BOB = user("1200000000000000002", "bob_b")
MIA = user("1200000000000000003", "mia", "Mia")  # has ADMIN_ROLE
OLGA = user("1200000000000000004", "olga", "Olga")  # owns the guild

GUILD = "1300000000000000000"  # which is also the id of its role @everyone
BOT_ROLE = "1300000000000000001"  # the one that Discord manages for the bot
ADMIN_ROLE = "1300000000000000002"
FANS_ROLE = "1300000000000000003"  # Bob has it

GENERAL = "1400000000000000001"
RANDOM = "1400000000000000002"
THREAD = "1400000000000000003"  # in GENERAL
DM = "1400000000000000004"  # with Ada
