#include "plugins/satori/chats.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>

#include "plugins/satori/ids.h"
#include "proto/items.h"
#include "proto/prefix.h"

enum {
    CHANNEL_DIRECT = 1,
    MAX_KEPT_DEPTH = 12,
    MAX_KEPT_BYTES = 16 * 1024,
};

const ndfc_value *chats_part(const ndfc_value *event, const char *name)
{
    const ndfc_value *part = ndfc_get(event, name);
    if (!part)
        part = ndfc_get(ndfc_get(event, "message"), name);
    return part ? part : ndfc_get(ndfc_get(event, "member"), name);
}

bool chats_can_keep(const ndfc_value *value)
{
    char *json = ndfc_json_write(value, NDFC_JSON_COMPACT);
    bool is_small = strlen(json) <= MAX_KEPT_BYTES;
    free(json);
    return is_small && items_fit_depth(value, MAX_KEPT_DEPTH);
}

static void set_id(ndfc_value *route, const char *key, const ndfc_value *resource)
{
    ndfc_value *id = ids_of(resource);
    if (ndfc_size(id))
        ndfc_set(route, key, id);
    ndfc_free(id);
}

ndfc_value *chats_route_of(const ndfc_value *event)
{
    ndfc_value *route = ndfc_map();
    set_id(route, "channel_id", chats_part(event, "channel"));
    set_id(route, "guild_id", chats_part(event, "guild"));
    const ndfc_value *referrer = chats_part(event, "referrer");
    if (referrer && chats_can_keep(referrer))
        ndfc_set(route, "referrer", referrer);
    return route;
}

/* A channel or a guild is filed under the stream id that a group of that id would have. */
static void file_under(recent **known, const char *kind, const ndfc_value *account, const char *id,
                       const char *stream_id)
{
    ndfc_value *key = ids_group(account, id);
    ndfc_value *stream = ndfc_text(stream_id);
    recent_set(known, kind, ndfc_as_text(key), stream);
    ndfc_free(stream);
    ndfc_free(key);
}

static ndfc_value *look_up(recent *known, const char *kind, const ndfc_value *account,
                           const char *id)
{
    ndfc_value *key = ids_group(account, id);
    ndfc_value *stream = ndfc_share(recent_get(known, kind, ndfc_as_text(key)));
    ndfc_free(key);
    return stream;
}

void chats_learn(recent **known, const char *stream_id, const ndfc_value *route)
{
    const char *channel = ndfc_get_text(route, "channel_id");
    const char *guild = ndfc_get_text(route, "guild_id");
    ndfc_value *chat = ids_read_stream(stream_id);
    ndfc_value *kept = ndfc_copy(route);
    if (*channel && ndfc_has(chat, "id")) {
        ndfc_unset(kept, "referrer");
        recent_set(known, "route", stream_id, kept);
        if (ndfc_has(chat, "user_id"))
            file_under(known, "direct", chat, channel, stream_id);
        else if (*guild)
            file_under(known, "guild", chat, guild, stream_id);
    }
    ndfc_free(kept);
    ndfc_free(chat);
}

const ndfc_value *chats_route(recent *known, const char *stream_id)
{
    return recent_get(known, "route", stream_id);
}

static ndfc_value *chat_take(ndfc_value *stream, const char *type)
{
    return stream ? NDFC_MAP({"stream_id", stream}, {"chat_type", ndfc_text(type)}) : NULL;
}

static ndfc_value *find_in_channel(recent *known, const ndfc_value *account,
                                   const ndfc_value *event, const char *channel, const char *other)
{
    /* Many servers name a private channel after its person in this way. */
    static const char prefix[] = "private:";
    bool is_named = has_prefix(channel, prefix) && channel[strlen(prefix)];
    const ndfc_value *type = ndfc_get(chats_part(event, "channel"), "type");
    bool is_direct = type ? ndfc_as_int(type) == CHANNEL_DIRECT : is_named;
    if (is_direct && other)
        return chat_take(ids_private(account, other), "private");

    ndfc_value *stream = is_direct || !type ? look_up(known, "direct", account, channel) : NULL;
    if (!stream && is_direct && is_named)
        stream = ids_private(account, channel + strlen(prefix));
    if (stream || is_direct)
        return chat_take(stream, "private");
    return chat_take(ids_group(account, channel), "group");
}

/* News of a guild goes to the channel that was written in last. Until there is one, the guild's id
 * stands for it, which is right wherever a group has one channel. */
static ndfc_value *find_in_guild(recent *known, const ndfc_value *account, const char *guild)
{
    ndfc_value *stream = look_up(known, "guild", account, guild);
    return chat_take(stream ? stream : ids_group(account, guild), "group");
}

ndfc_value *chats_find(recent *known, const ndfc_value *account, const ndfc_value *event)
{
    ndfc_value *channel = ids_of(chats_part(event, "channel"));
    ndfc_value *guild = ids_of(chats_part(event, "guild"));
    ndfc_value *user = ids_of(chats_part(event, "user"));
    bool is_other = ndfc_size(user) && !ndfc_equal(user, ndfc_get(account, "id"));
    const char *other = is_other ? ndfc_as_text(user) : NULL;
    ndfc_value *chat = NULL;
    if (ndfc_size(channel))
        chat = find_in_channel(known, account, event, ndfc_as_text(channel), other);
    else if (ndfc_size(guild))
        chat = find_in_guild(known, account, ndfc_as_text(guild));
    else if (other)
        chat = chat_take(ids_private(account, other), "private");
    ndfc_free(channel);
    ndfc_free(guild);
    ndfc_free(user);
    return chat;
}
