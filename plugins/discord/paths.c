#include "plugins/discord/paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "plugins/discord/pieces.h"
#include "plugins/kit/url.h"
#include "proto/prefix.h"

char *discord_api_url(const char *base_url, ndfc_error *error)
{
    char *base = kit_base_url(base_url, error);
    if (!base)
        return NULL;
    const char *last = strrchr(base, '/');
    if (last[-1] != '/' && has_prefix_in_any_case(last, "/v") && discord_is_id(last + 2))
        return base;

    char *url =
        ndfc_format("%s%s/v10", base, strcasecmp(base, "https://discord.com") ? "" : "/api");
    free(base);
    return url;
}

char *discord_gateway_url(const char *api_url, const char *named)
{
    if (!has_prefix_in_any_case(named, "wss://") &&
        !(has_prefix_in_any_case(named, "ws://") && has_prefix_in_any_case(api_url, "http://")))
        return NULL;
    const char *joint = strchr(strchr(named, '/') + 2, '/') ? "?" : "/?";
    return ndfc_format("%s%sv=10&encoding=json", named, strchr(named, '?') ? "&" : joint);
}

/* Actions */

static const char *method_of(const char *text)
{
    static const char *const methods[] = {"GET", "POST", "PUT", "PATCH", "DELETE"};
    for (size_t i = 0; i < NDFC_COUNT(methods); i++)
        if (has_prefix_in_any_case(text, methods[i]) &&
            has_prefix_in_any_case(text + strlen(methods[i]), " /"))
            return methods[i];
    return NULL;
}

/* An emoji may stand in the path as it is. */
static bool add_path(ndfc_buffer *path, const char *at, const char *guild, ndfc_error *error)
{
    static const char guild_mark[] = "{guild_id}";
    static const char channel_mark[] = "{channel_id}";
    if (strstr(at, "..") || strcasestr(at, "%2e"))
        return ndfc_fail(error, "the action's path must stay below base_url");
    while (*at) {
        if (*guild && has_prefix(at, guild_mark)) {
            ndfc_buffer_add_text(path, guild);
            at += strlen(guild_mark);
        } else if (has_prefix(at, channel_mark)) {
            ndfc_buffer_add_text(path, channel_mark);
            at += strlen(channel_mark);
        } else if (*at == '{') {
            return ndfc_fail(error, "only {channel_id}, and in a server {guild_id}, is filled in");
        } else {
            unsigned char byte = (unsigned char)*at++;
            ndfc_buffer_printf(path, isalnum(byte) || strchr("/-_.@%?&=:,", byte) ? "%c" : "%%%02X",
                               byte);
        }
    }
    return true;
}

static void add_query(ndfc_buffer *path, const ndfc_value *params)
{
    bool has_query = strchr(path->data, '?') != NULL;
    for (size_t i = 0; i < ndfc_count(params); i++) {
        const ndfc_value *value = ndfc_at(params, i);
        if (!value)
            continue;
        char *json = ndfc_json_write(value, NDFC_JSON_COMPACT);
        char *key = kit_url_escape(ndfc_key_at(params, i));
        char *text = kit_url_escape(*json == '"' ? ndfc_as_text(value) : json);
        ndfc_buffer_printf(path, "%s%s=%s", has_query ? "&" : "?", key, text);
        has_query = true;
        free(text);
        free(key);
        free(json);
    }
}

/* A plugin that means to ping says so itself. */
static ndfc_value *body_of(const ndfc_value *params)
{
    if (ndfc_count(params) == 0)
        return NULL;
    ndfc_value *body = ndfc_copy(params);
    if ((ndfc_get(body, "content") || ndfc_get(body, "components")) &&
        !ndfc_get(body, "allowed_mentions"))
        ndfc_set_take(body, "allowed_mentions", discord_no_mentions());
    /* The first message of a post in a forum stands inside the call that makes the post. */
    if (ndfc_type_of(ndfc_get(body, "message")) == NDFC_TYPE_MAP)
        ndfc_set_take(body, "message", body_of(ndfc_get(params, "message")));
    return body;
}

bool discord_action_read(const char *text, const ndfc_value *params, const char *guild,
                         discord_action *action, ndfc_error *error)
{
    const char *method = method_of(text);
    if (!method)
        return ndfc_fail(error, "the action must be a method and a path of Discord's API, such as "
                                "PUT /guilds/{guild_id}/bans/80351110224678912");
    ndfc_buffer path = {0};
    if (!add_path(&path, text + strlen(method) + 1, guild, error)) {
        free(path.data);
        return false;
    }
    bool has_body = *method == 'P';
    if (!has_body)
        add_query(&path, params);
    *action =
        (discord_action){method, ndfc_buffer_finish(&path), has_body ? body_of(params) : NULL};
    return true;
}
