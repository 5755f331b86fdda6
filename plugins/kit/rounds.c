#include "plugins/kit/rounds.h"

#include <stdlib.h>
#include <string.h>

#include "proto/prefix.h"

/* The token goes into a path or a header, and an environment file may leave a CR after it. */
static char *read_token(const ndfc_plugin *plugin, const char *scheme, ndfc_error *error)
{
    static const char legal[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789:._-=";
    const char *variable = ndfc_get_text(ndfc_config(plugin), "token_env");
    char *token = ndfc_text_trim(ndfc_secret(plugin, "token"));
    if (scheme && has_prefix_in_any_case(token, scheme))
        ndfc_assign(&token, token + strlen(scheme));
    if (!token[0])
        ndfc_fail(error, "there is no token: enter one in the console, or set %s in the env file",
                  *variable ? variable : "the variable that token_env names");
    else if (token[strspn(token, legal)])
        ndfc_fail(error, "%s holds a space, a quote or another character that no token has",
                  variable);
    else
        return token;
    free(token);
    return NULL;
}

char *kit_rounds_start(kit_rounds *rounds, const char *detail)
{
    ndfc_error error;
    char *token = read_token(rounds->plugin, rounds->scheme, &error);
    if (!token) {
        kit_rounds_report(rounds, KIT_UNAUTHORIZED, error.text);
        return NULL;
    }
    kit_rounds_report(rounds, KIT_STARTING, detail);
    kit_rounds_next(rounds, 0);
    return token;
}

void kit_rounds_report(kit_rounds *rounds, kit_health health, const char *detail)
{
    if (health != rounds->health || !rounds->detail.text[0])
        kit_rounds_announce(rounds, health, detail);
}

void kit_rounds_announce(kit_rounds *rounds, kit_health health, const char *detail)
{
    static const char *const words[] = {
        [KIT_STARTING] = "connecting",       [KIT_OK] = "ok",         [KIT_DOWN] = "down",
        [KIT_UNAUTHORIZED] = "unauthorized", [KIT_CONFLICT] = "down",
    };
    rounds->health = health;
    ndfc_fail(&rounds->detail, "%s", detail);
    bool reaches = health == KIT_OK && rounds->private_chat[0];
    ndfc_report_chats_take(rounds->plugin,
                           reaches ? NDFC_LIST(ndfc_text(rounds->private_chat)) : NULL,
                           words[health], "%s", detail);
}

void kit_rounds_next(kit_rounds *rounds, int64_t pause_ms)
{
    kit_backoff_reset(&rounds->backoff);
    ndfc_after(rounds->plugin, pause_ms, rounds->begin, rounds->context);
}

void kit_rounds_fail(kit_rounds *rounds, int64_t retry_after_ms)
{
    int64_t pause_ms = kit_backoff_next(&rounds->backoff);
    int64_t asked_ms = kit_retry_after(retry_after_ms);
    ndfc_after(rounds->plugin, pause_ms > asked_ms ? pause_ms : asked_ms, rounds->begin,
               rounds->context);
}

bool kit_rounds_in_outage(const kit_rounds *rounds)
{
    return rounds->health == KIT_DOWN || rounds->health == KIT_UNAUTHORIZED;
}
