#include "plugins/discord/notices.h"

#include <string.h>

#include "plugins/discord/words.h"
#include "plugins/kit/instant.h"

enum {
    MESSAGE_USER_JOIN = 7,
};

typedef struct reading {
    dispatch_reader *reader;
    const ndfc_value *event;
    const char *event_id;
    const char *guild;
} reading;

/* Takes `chat` too, which is NULL if the conversation is not known. */
static void tell_take(const reading *reading, ndfc_value *chat, const char *kind,
                      const char *sender, ndfc_value *data)
{
    if (!chat) {
        ndfc_free(data);
        return;
    }
    ndfc_set_take(chat, "kind", ndfc_text(kind));
    ndfc_set_take(chat, "id", ndfc_text(reading->event_id));
    ndfc_set_take(chat, "data", data);
    if (*sender)
        ndfc_set_take(chat, "sender_id", ndfc_text(sender));
    reading->reader->tell_take(reading->reader->context, "notify", chat);
}

static ndfc_value *chat_of(const reading *reading, const char *channel)
{
    return directory_chat(reading->reader->directory, reading->guild, channel);
}

static bool is_another(const reading *reading, const char *user)
{
    return *user && strcmp(user, reading->reader->directory->me) != 0;
}

static void read_join_or_leave(const reading *reading, const char *channel, const char *kind,
                               const ndfc_value *user, const ndfc_value *member)
{
    if (is_another(reading, discord_id_in(user, "id")))
        tell_take(reading, chat_of(reading, channel), kind, discord_id_in(user, "id"),
                  NDFC_MAP({"name", discord_person_name(user, member)},
                           {"event", ndfc_share(reading->event)}));
}

static void read_reaction(const reading *reading)
{
    const ndfc_value *event = reading->event;
    const ndfc_value *member = ndfc_get(event, "member");
    const ndfc_value *emoji = ndfc_get(event, "emoji");
    if (!is_another(reading, discord_id_in(event, "user_id")))
        return;

    const char *colon = ndfc_get(emoji, "id") ? ":" : "";
    ndfc_value *data =
        NDFC_MAP({"message_id", ndfc_text(discord_id_in(event, "message_id"))},
                 {"emoji", ndfc_textf("%s%s%s", colon, ndfc_get_text(emoji, "name"), colon)},
                 {"event", ndfc_share(event)});
    if (member)
        ndfc_set_take(data, "name", discord_person_name(ndfc_get(member, "user"), member));
    tell_take(reading, chat_of(reading, discord_id_in(event, "channel_id")), "reaction",
              discord_id_in(event, "user_id"), data);
}

/* Timeouts */

/* With `until` past, the server is forgotten. */
static void keep_timeout(const reading *reading, double until, const ndfc_value *streams)
{
    ndfc_value *timeouts = ndfc_map();
    ndfc_set_all(timeouts, reading->reader->timeouts);
    ndfc_unset(timeouts, reading->guild);
    if (until > reading->reader->now)
        ndfc_set_take(timeouts, reading->guild,
                      NDFC_MAP({"until", ndfc_float(until)}, {"streams", ndfc_share(streams)}));
    ndfc_replace_take(&reading->reader->timeouts, timeouts);
}

static void tell_timeout(const reading *reading, const char *stream_id, double until)
{
    ndfc_value *chat =
        NDFC_MAP({"stream_id", ndfc_text(stream_id)}, {"chat_type", ndfc_text("group")});
    double left = until - reading->reader->now;
    if (left > 0)
        tell_take(reading, chat, "muted", "", NDFC_MAP({"seconds", ndfc_int((int64_t)left + 1)}));
    else
        tell_take(reading, chat, "unmuted", "", ndfc_map());
}

static void read_own_member(const reading *reading, const ndfc_value *member)
{
    const dispatch_reader *reader = reading->reader;
    const ndfc_value *known = ndfc_get(reader->timeouts, reading->guild);
    double before = ndfc_get_float(known, "until");
    double until = kit_instant(ndfc_get_text(member, "communication_disabled_until"));
    if (!ndfc_is(ndfc_get(member, "user"), "id", reader->directory->me) || until == before)
        return;

    const guild *guild = directory_guild(reader->directory, reading->guild);
    ndfc_value *streams = ndfc_map();
    if (before > reader->now)
        ndfc_set_all(streams, ndfc_get(known, "streams"));
    if (until > reader->now && guild)
        ndfc_set_all(streams, guild->active_streams);
    for (size_t i = 0; i < ndfc_count(streams); i++)
        tell_timeout(reading, ndfc_key_at(streams, i), until);
    keep_timeout(reading, until, streams);
    ndfc_free(streams);
}

static void read_guild(reading *reading)
{
    const ndfc_value *members = ndfc_get(reading->event, "members");
    reading->guild = discord_id_in(reading->event, "id");
    for (size_t i = 0; i < ndfc_count(members); i++)
        read_own_member(reading, ndfc_at(members, i));
}

static void spread_timeout(const reading *reading, const char *stream_id)
{
    const ndfc_value *known = ndfc_get(reading->reader->timeouts, reading->guild);
    double until = ndfc_get_float(known, "until");
    if (until <= reading->reader->now || ndfc_has(ndfc_get(known, "streams"), stream_id))
        return;

    ndfc_value *streams = NDFC_MAP({stream_id, ndfc_bool(true)});
    ndfc_set_all(streams, ndfc_get(known, "streams"));
    tell_timeout(reading, stream_id, until);
    keep_timeout(reading, until, streams);
    ndfc_free(streams);
}

/* Without the Server Members intent, only Discord's own greeting tells of a newcomer. One from the
 * history may be days old. */
static void read_message(const reading *reading)
{
    const ndfc_value *event = reading->event;
    const char *channel = discord_id_in(event, "channel_id");
    ndfc_value *chat = chat_of(reading, channel);
    if (chat && ndfc_get_int(event, "type") != MESSAGE_USER_JOIN)
        spread_timeout(reading, ndfc_get_text(chat, "stream_id"));
    else if (!reading->reader->sees_members && !reading->reader->is_late)
        read_join_or_leave(reading, channel, "joined", ndfc_get(event, "author"),
                           ndfc_get(event, "member"));
    ndfc_free(chat);
}

void discord_notices_read(dispatch_reader *reader, const char *type, const ndfc_value *event,
                          const char *event_id)
{
    reading reading = {reader, event, event_id, discord_id_in(event, "guild_id")};
    const guild *guild = directory_guild(reader->directory, reading.guild);
    const char *system_channel = guild ? guild->system_channel : "";
    if (strcmp(type, "MESSAGE_CREATE") == 0)
        read_message(&reading);
    else if (strcmp(type, "MESSAGE_REACTION_ADD") == 0)
        read_reaction(&reading);
    else if (strcmp(type, "GUILD_MEMBER_ADD") == 0)
        read_join_or_leave(&reading, system_channel, "joined", ndfc_get(event, "user"), event);
    else if (strcmp(type, "GUILD_MEMBER_REMOVE") == 0)
        read_join_or_leave(&reading, system_channel, "left", ndfc_get(event, "user"), NULL);
    else if (strcmp(type, "GUILD_MEMBER_UPDATE") == 0)
        read_own_member(&reading, event);
    else if (strcmp(type, "GUILD_CREATE") == 0)
        read_guild(&reading);
}
