#include "plugins/discord/notices.h"

#include <string.h>

#include "plugins/discord/words.h"

enum {
    MESSAGE_USER_JOIN = 7,
};

typedef struct reading {
    dispatch_reader *reader;
    const ndfc_value *event;
    const char *event_id;
    const char *guild;
} reading;

static void tell_take(const reading *reading, const char *channel, const char *kind,
                      const char *sender, ndfc_value *data)
{
    const dispatch_reader *reader = reading->reader;
    ndfc_value *notice = directory_chat(reader->directory, reading->guild, channel);
    if (notice) {
        ndfc_set_take(notice, "kind", ndfc_text(kind));
        ndfc_set_take(notice, "id", ndfc_text(reading->event_id));
        ndfc_set(notice, "data", data);
        if (*sender)
            ndfc_set_take(notice, "sender_id", ndfc_text(sender));
        reader->tell_take(reader->context, "notify", notice);
    }
    ndfc_free(data);
}

static bool is_another(const reading *reading, const char *user)
{
    return *user && strcmp(user, reading->reader->directory->me) != 0;
}

static void read_passage(const reading *reading, const char *channel, const char *kind,
                         const ndfc_value *user, const ndfc_value *member)
{
    if (is_another(reading, discord_id_in(user, "id")))
        tell_take(reading, channel, kind, discord_id_in(user, "id"),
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
    tell_take(reading, discord_id_in(event, "channel_id"), "reaction",
              discord_id_in(event, "user_id"), data);
}

/* Timeouts */

/* With `until` past, the server is forgotten. */
static void keep_timeout(const reading *reading, double until, const ndfc_value *channels)
{
    ndfc_value *timeouts = ndfc_map();
    ndfc_set_all(timeouts, reading->reader->timeouts);
    ndfc_unset(timeouts, reading->guild);
    if (until > reading->reader->now)
        ndfc_set_take(timeouts, reading->guild,
                      NDFC_MAP({"until", ndfc_float(until)}, {"channels", ndfc_share(channels)}));
    ndfc_replace_take(&reading->reader->timeouts, timeouts);
}

static void tell_timeout(const reading *reading, const char *channel, double until)
{
    double left = until - reading->reader->now;
    if (left > 0)
        tell_take(reading, channel, "muted", "",
                  NDFC_MAP({"seconds", ndfc_int((int64_t)left + 1)}));
    else
        tell_take(reading, channel, "unmuted", "", ndfc_map());
}

static void read_own_member(const reading *reading, const ndfc_value *member)
{
    const dispatch_reader *reader = reading->reader;
    const ndfc_value *known = ndfc_get(reader->timeouts, reading->guild);
    double before = ndfc_get_float(known, "until");
    double until = discord_time(ndfc_get_text(member, "communication_disabled_until"));
    if (!ndfc_is(ndfc_get(member, "user"), "id", reader->directory->me) || until == before)
        return;

    const guild *guild = directory_guild(reader->directory, reading->guild);
    ndfc_value *channels = ndfc_map();
    if (before > reader->now)
        ndfc_set_all(channels, ndfc_get(known, "channels"));
    if (until > reader->now && guild)
        ndfc_set_all(channels, guild->heard);
    for (size_t i = 0; i < ndfc_count(channels); i++)
        tell_timeout(reading, ndfc_key_at(channels, i), until);
    keep_timeout(reading, until, channels);
    ndfc_free(channels);
}

static void read_guild(reading *reading)
{
    const ndfc_value *members = ndfc_get(reading->event, "members");
    reading->guild = discord_id_in(reading->event, "id");
    for (size_t i = 0; i < ndfc_count(members); i++)
        read_own_member(reading, ndfc_at(members, i));
}

static void spread_timeout(const reading *reading, const char *channel)
{
    const ndfc_value *known = ndfc_get(reading->reader->timeouts, reading->guild);
    double until = ndfc_get_float(known, "until");
    if (until <= reading->reader->now || ndfc_has(ndfc_get(known, "channels"), channel))
        return;

    ndfc_value *channels = NDFC_MAP({channel, ndfc_bool(true)});
    ndfc_set_all(channels, ndfc_get(known, "channels"));
    tell_timeout(reading, channel, until);
    keep_timeout(reading, until, channels);
    ndfc_free(channels);
}

/* Without the Server Members intent, only Discord's own greeting tells of a newcomer. */
static void read_message(const reading *reading)
{
    const ndfc_value *event = reading->event;
    const char *channel = discord_id_in(event, "channel_id");
    if (ndfc_get_int(event, "type") != MESSAGE_USER_JOIN)
        spread_timeout(reading, channel);
    else if (!reading->reader->sees_members)
        read_passage(reading, channel, "joined", ndfc_get(event, "author"),
                     ndfc_get(event, "member"));
}

void discord_notices_read(dispatch_reader *reader, const char *type, const ndfc_value *event,
                          const char *event_id)
{
    reading reading = {reader, event, event_id, discord_id_in(event, "guild_id")};
    const guild *guild = directory_guild(reader->directory, reading.guild);
    const char *lobby = guild ? guild->system_channel : "";
    if (strcmp(type, "MESSAGE_CREATE") == 0)
        read_message(&reading);
    else if (strcmp(type, "MESSAGE_REACTION_ADD") == 0)
        read_reaction(&reading);
    else if (strcmp(type, "GUILD_MEMBER_ADD") == 0)
        read_passage(&reading, lobby, "joined", ndfc_get(event, "user"), event);
    else if (strcmp(type, "GUILD_MEMBER_REMOVE") == 0)
        read_passage(&reading, lobby, "left", ndfc_get(event, "user"), NULL);
    else if (strcmp(type, "GUILD_MEMBER_UPDATE") == 0)
        read_own_member(&reading, event);
    else if (strcmp(type, "GUILD_CREATE") == 0)
        read_guild(&reading);
}
