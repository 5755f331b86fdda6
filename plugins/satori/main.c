/* The adapter for Satori, one protocol for many platforms: settings and wiring.
 *
 *   in    link.c is a connection to the server, and intake.c takes its events to the host
 *   out   send.c sends replies, and platform.c makes plugins' calls, by way of route.c and api.c
 *
 * The files in `satori_protocol` only translate. */
#include <stdlib.h>

#include "plugins/kit/options.h"
#include "plugins/satori/satori.h"
#include "plugins/satori/settings.h"

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"url", ndfc_text(""),
         "The Satori server's address, without /v1. Koishi's ends in /satori."},
        {"token_env", ndfc_text(""), "The environment variable that holds the access token."},
        {"max_chars", ndfc_int(2000), "A longer reply is sent as several messages.", 10, 100000,
         .by_chat = true},
        {"send_timeout_ms", ndfc_int(20000), "A send with no answer by then counts as unknown.",
         100, 60000},
        {"ping_interval_ms", ndfc_int(5000),
         "The time between pings. After three with no answer, it connects again.", 100, 10000},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
    kit_media_options(plugin);
}

/* The bot works without its owner, so only a check of the config refuses. */
static bool check_owners(const ndfc_plugin *plugin, ndfc_error *error)
{
    const char *stray =
        settings_stray_owner(ndfc_get(ndfc_get(ndfc_setup(plugin), "bot"), "owners"));
    if (!stray)
        return true;
    ndfc_fail(error, "write the owner %s with their platform and a slash, as in satori:discord/123",
              stray);
    if (!kit_is_dry(plugin))
        ndfc_log("%s", error->text);
    return !kit_is_dry(plugin);
}

static bool check(void *context, ndfc_error *error)
{
    satori *bot = context;
    const ndfc_value *config = ndfc_config(bot->plugin);
    bot->url = settings_url(ndfc_get_text(config, "url"), error);
    if (!bot->url)
        return false;
    bot->token = settings_token(ndfc_secret(bot->plugin, "token"));
    if (!bot->token)
        return ndfc_fail(error, "%s holds a line break or another character that no token has",
                         ndfc_get_text(config, "token_env"));
    if (!*bot->token)
        ndfc_assign(&bot->token, NULL);
    return check_owners(bot->plugin, error);
}

static bool start(void *context, ndfc_error *error)
{
    satori *bot = context;
    (void)error;
    bot->api = ndfc_format("%s/v1/", bot->url);
    bot->http = http_new(ndfc_loop(bot->plugin), (http_options){0});
    bot->media = kit_media_new(bot->plugin, KIT_MEDIA_ANYWHERE);
    kit_media_trust(bot->media, bot->api, bot->token);
    bot->intake = intake_new(bot);
    return true;
}

static void pause_intake(void *context, bool is_paused)
{
    satori *bot = context;
    intake_pause(bot->intake, is_paused);
}

static void hang_up(void *context)
{
    satori *bot = context;
    intake_free(bot->intake);
    bot->intake = NULL;
    http_free(bot->http);
    bot->http = NULL;
}

static void finish(void *context)
{
    satori *bot = context;
    kit_media_finish(bot->media);
    bot->media = NULL;
}

static void stop(void *context)
{
    satori *bot = context;
    kit_media_free(bot->media);
    recent_clear(&bot->chats);
    ndfc_free(bot->logins);
    free(bot->url);
    free(bot->api);
    free(bot->token);
}

int main(void)
{
    static const kit_platform platform = {
        .name = "satori",
        .description = "Connects the bot to the platforms of a Satori server, such as Koishi.",
        .accepts = "image audio file",
        .deliver = send_reply,
        .send_piece = send_piece,
        .call_platform = platform_call,
        .check = check,
        .start = start,
        .pause = pause_intake,
        .hang_up = hang_up,
        .hands_over = true,
        .finish = finish,
        .stop = stop,
    };
    satori bot = {0};
    bot.plugin = kit_adapter_plugin(&bot.adapter, &platform);
    declare_options(bot.plugin);
    return ndfc_run(bot.plugin);
}
