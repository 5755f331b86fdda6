#include "plugins/discord/chat.h"

#include <stdlib.h>
#include <string.h>

#include "proto/prefix.h"

const char *discord_id_read(const char *text, discord_id id)
{
    size_t size = strspn(text, "0123456789");
    if (size == 0 || size > DISCORD_ID_DIGITS)
        return NULL;
    memcpy(id, text, size);
    id[size] = '\0';
    return text + size;
}

bool discord_is_id(const char *text)
{
    discord_id id;
    const char *rest = discord_id_read(text, id);
    return rest && !*rest;
}

uint64_t discord_id_number(const char *id)
{
    return strtoull(id, NULL, 10);
}

const char *discord_id_in(const ndfc_value *map, const char *key)
{
    const char *text = ndfc_get_text(map, key);
    return discord_is_id(text) ? text : "";
}

static const char *read_after(const char *text, const char *prefix, discord_id id)
{
    const char *rest = after_prefix(text, prefix);
    return rest ? discord_id_read(rest, id) : NULL;
}

bool discord_chat_read(const char *stream_id, discord_chat *chat)
{
    *chat = (discord_chat){0};
    const char *place = read_after(stream_id, "discord:", chat->bot);
    const char *rest = read_after(place, ":dm:", chat->user);
    if (!rest)
        rest = read_after(read_after(place, ":", chat->guild), ":", chat->channel);
    if (rest && *rest && chat->channel[0]) {
        discord_id_read(chat->channel, chat->parent);
        rest = read_after(rest, ":", chat->channel);
    }
    return rest && !*rest;
}
