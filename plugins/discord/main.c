/* The Discord adapter: settings and wiring.
 *
 *   in    dial.c and gateway.c keep a connection, intake.c takes its events to the host, and
 *         saved.c keeps the position from which a restart resumes; where it cannot, holds.c
 *         reads the channels' history
 *   out   send.c sends replies, and platform.c makes plugins' calls, both through api.c
 *
 * commands.c registers slash commands, and placeholders.c answers them. The files with a header of
 * their own only translate. */
#include <stdlib.h>

#include "plugins/discord/discord.h"
#include "plugins/discord/paths.h"
#include "plugins/kit/options.h"

enum {
    HISTORY_CHECK_MS = 20 * 1000, /* If keep_as_history times out, a bot gets an answer. */
};

static void declare_options(ndfc_plugin *plugin)
{
    const kit_option options[] = {
        {"token_env", ndfc_text("DISCORD_BOT_TOKEN"),
         "The variable that holds the bot's token from the Developer Portal."},
        {"base_url", ndfc_text("https://discord.com/api/v10"), "Discord's API."},
        {"message_content", ndfc_bool(true),
         "Read all messages in a server, and not only mentions. It needs the Message Content "
         "intent."},
        {"server_members", ndfc_bool(false),
         "Notice everyone who joins or leaves. It needs the Server Members intent."},
        {"answer_bots", ndfc_bool(false),
         "Let other bots and webhooks start a turn. Otherwise their messages are history.",
         .by_chat = true},
        {"slash_commands", ndfc_bool(true),
         "Offer the bot's commands as slash commands, beside any that the application has."},
        {"send_timeout_ms", ndfc_int(20000), "How long each of a send's three tries may take.", 100,
         60000},
    };
    kit_options_declare_take(plugin, options, NDFC_COUNT(options));
    kit_media_limits(plugin);
}

static ndfc_answer keep_as_history(ndfc_call *call)
{
    const ndfc_value *extra = ndfc_get(ndfc_get(ndfc_params(call), "message"), "extra");
    const char *reason = NULL;
    if (ndfc_get_bool(extra, "starter"))
        reason = "it is the message from which the thread was made";
    else if (ndfc_get_bool(extra, "bot") && !ndfc_get_bool(ndfc_call_config(call), "answer_bots"))
        reason = "another bot or a webhook wrote it, and answer_bots is off";
    if (!reason)
        return ndfc_pass(call);
    ndfc_change_take(call, "ignore", ndfc_bool(true));
    ndfc_change_take(call, "reason", ndfc_text(reason));
    return ndfc_stop(call);
}

static bool check(void *self, ndfc_error *error)
{
    discord *bot = self;
    bot->api_url = discord_api_url(ndfc_get_text(ndfc_config(bot->plugin), "base_url"), error);
    return bot->api_url != NULL;
}

static bool start(void *self, ndfc_error *error)
{
    discord *bot = self;
    (void)error;
    bot->http = http_new(ndfc_loop(bot->plugin), (http_options){0});
    bot->media = kit_media_new(bot->plugin, KIT_MEDIA_OWN_SERVER);
    bot->rounds =
        (kit_rounds){.plugin = bot->plugin, .begin = dial_begin, .context = bot, .scheme = "Bot "};
    bot->token = kit_rounds_start(&bot->rounds, "asking Discord about the bot");
    return true;
}

static void hang_up(void *self)
{
    discord *bot = self;
    gateway_close(bot);
    api_hang_up(bot);
    placeholders_free_all(bot);
}

static void save_at_last(void *self)
{
    discord *bot = self;
    if (bot->directory)
        saved_store(bot, NULL);
}

static void finish(void *self)
{
    discord *bot = self;
    intake_advance(bot);
    kit_poster_when_drained(bot->adapter.poster, save_at_last, bot);
}

static void stop(void *self)
{
    discord *bot = self;
    kit_media_free(bot->media);
    holds_free_all(bot);
    intake_free_all(bot);
    directory_free(bot->directory);
    buckets_clear(&bot->buckets);
    ndfc_free(bot->position);
    ndfc_free(bot->session);
    ndfc_free(bot->saved.commands);
    ndfc_free(bot->saved.bookmarks);
    ndfc_free(bot->registered);
    ndfc_free(bot->me);
    free(bot->token);
    free(bot->api_url);
}

int main(void)
{
    static const kit_platform platform = {
        .name = "discord",
        .description = "Connects the bot to Discord.",
        .accepts = "image audio file",
        .deliver = send_reply,
        .send_piece = send_piece,
        .call_platform = platform_call,
        .typing = {send_typing, .refresh_ms = 9000}, /* Discord shows it for 10 s */
        .check = check,
        .start = start,
        .pause = gateway_pause,
        .hang_up = hang_up,
        .hands_over = true,
        .finish = finish,
        .stop = stop,
    };
    discord bot = {0};
    bot.plugin = kit_adapter_plugin(&bot.adapter, &platform);
    declare_options(bot.plugin);
    ndfc_subscription *received = ndfc_on(bot.plugin, "on_message_received", 500, keep_as_history);
    ndfc_only_fields(received, "message");
    ndfc_deadline(received, HISTORY_CHECK_MS);
    ndfc_only_when_take(received, "platform", ndfc_text("discord"));
    ndfc_only_when_take(received, "chat_type", ndfc_text("group"));
    return ndfc_run(bot.plugin);
}
