/* The Telegram adapter: settings and wiring.
 *
 *   in    poll.c gets updates, intake.c makes jobs of them, and jobs.c takes each to the host, by
 *         way of roles.c and files.c
 *   out   send.c sends replies, and platform.c makes plugins' calls
 *
 * The files with a header of their own only translate. */
#include <stdlib.h>
#include <string.h>

#include "plugins/kit/options.h"
#include "plugins/kit/url.h"
#include "plugins/telegram/people.h"
#include "plugins/telegram/telegram.h"

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"token_env", ndfc_text("TELEGRAM_BOT_TOKEN"),
         "The variable that holds the token from @BotFather."},
        {"base_url", ndfc_text("https://api.telegram.org"), "The Bot API server."},
        {"allowed_chats", ndfc_list(), "The ids of the only chats to listen to. Empty allows all."},
        {"poll_seconds", ndfc_int(30), "How long a poll waits for news.", 1, 50},
        {"send_timeout_ms", ndfc_int(20000),
         "After this long with no answer, a reply is `unknown`.", 100, 60000},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
    kit_media_limits(plugin);
}

static const char *first_non_id(const ndfc_value *chats)
{
    for (size_t i = 0; i < ndfc_count(chats); i++) {
        const char *chat = ndfc_as_text(ndfc_at(chats, i));
        const char *digits = chat + (*chat == '-');
        if (!*digits || digits[strspn(digits, "0123456789")])
            return chat;
    }
    return NULL;
}

static bool check(void *context, ndfc_error *error)
{
    telegram *bot = context;
    const ndfc_value *config = ndfc_config(bot->plugin);
    bot->base_url = kit_base_url(ndfc_get_text(config, "base_url"), error);
    if (!bot->base_url)
        return false;
    /* The other entries still work, so a config that has such a one still starts. */
    const char *stray = first_non_id(ndfc_get(config, "allowed_chats"));
    if (stray && kit_is_dry(bot->plugin))
        return ndfc_fail(error, "allowed_chats takes numbers such as -1001234567890, not \"%s\"",
                         stray);
    if (stray)
        ndfc_log("\"%s\" in allowed_chats is not a number, so it matches no chat", stray);
    return true;
}

static bool start(void *context, ndfc_error *error)
{
    (void)error;
    telegram *bot = context;
    bot->http = http_new(ndfc_loop(bot->plugin), (http_options){0});
    bot->media = kit_media_new(bot->plugin, KIT_MEDIA_OWN_SERVER);

    bot->rounds = (kit_rounds){.plugin = bot->plugin, .begin = poll_begin, .context = bot};
    bot->token = kit_rounds_start(&bot->rounds, "asking Telegram about the bot");
    return true;
}

static ndfc_answer on_erase(ndfc_call *call)
{
    telegram *bot = ndfc_context(ndfc_plugin_of(call));
    if (ndfc_is(ndfc_params(call), "platform", "telegram"))
        people_forget(&bot->account, ndfc_get_text(ndfc_params(call), "sender_id"));
    return ndfc_pass(call);
}

static void hang_up(void *context)
{
    telegram *bot = context;
    http_free(bot->http);
}

static void stop(void *context)
{
    telegram *bot = context;
    kit_media_free(bot->media);
    jobs_free_all(bot);
    roles_free_all(bot);
    ndfc_free(bot->account.me);
    ndfc_free(bot->account.moves);
    ndfc_free(bot->account.people);
    ndfc_free(bot->loading_me);
    ndfc_free(bot->recent_joins);
    ndfc_free(bot->mutes);
    free(bot->token);
    free(bot->base_url);
}

int main(void)
{
    static const kit_platform platform = {
        .name = "telegram",
        .description = "Connects the bot to Telegram.",
        .accepts = "image audio file",
        .deliver = send_reply,
        .send_piece = send_piece,
        .call_platform = platform_call,
        .typing = {send_typing, .refresh_ms = 4500}, /* Telegram shows it for 5 s */
        .check = check,
        .start = start,
        .hang_up = hang_up,
        .stop = stop,
    };
    telegram bot = {0};
    bot.plugin = kit_adapter_plugin(&bot.adapter, &platform);
    declare_options(bot.plugin);
    ndfc_on(bot.plugin, "on_erase", 0, on_erase);
    return ndfc_run(bot.plugin);
}
