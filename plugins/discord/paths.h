/* The addresses of Discord's API and gateway, and the request that a plugin asks for. Pure. free()
 * the texts that these return. */
#ifndef PLUGINS_DISCORD_PATHS_H
#define PLUGINS_DISCORD_PATHS_H

#include <ndfc/value.h>

/* `base_url` with a version at its end, or NULL if it is no address. */
char *discord_api_url(const char *base_url, ndfc_error *error);

/* The address that the API has named, with our version and encoding. NULL if the token would be
 * less safe on its way there than on its way to the API. */
char *discord_gateway_url(const char *api_url, const char *named);

typedef struct discord_action {
    const char *method; /* a literal */
    char *path;         /* which may still hold {channel_id} */
    ndfc_value *body;   /* or NULL */
} discord_action;

/* Reads an action such as "PUT /guilds/{guild_id}/bans/7". The params of a GET or a DELETE become
 * its query, and those of any other its body. `guild` is "" in private. */
bool discord_action_read(const char *text, const ndfc_value *params, const char *guild,
                         discord_action *action, ndfc_error *error);

#endif
