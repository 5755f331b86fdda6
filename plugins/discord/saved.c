/* What the adapter keeps with the host, in one value for each bot.
 *
 * The position in it is never ahead of what the host has stored. After a restart Discord sends
 * again all that follows it, and the host recognises duplicates by their ids. So it may lag, and
 * need not be saved at once. The same holds for the bookmarks. */
#include "plugins/discord/discord.h"

enum {
    SAVE_DELAY_MS = 1000,
};

static ndfc_value *key_of(const discord *bot)
{
    return ndfc_textf("discord.session.%s", ndfc_get_text(bot->me, "id"));
}

static void on_loaded(void *context, const ndfc_value *state, const char *error)
{
    discord *bot = context;
    if (error) {
        kit_rounds_fail(&bot->rounds, 0);
        return;
    }
    bot->directory = directory_new(ndfc_get_text(bot->me, "id"));
    bot->position = ndfc_share(ndfc_get(state, "position"));
    bot->session = ndfc_share(ndfc_get(bot->position, "session"));
    bot->sequence = ndfc_get_int(bot->position, "sequence");
    bot->saved.commands = ndfc_share(ndfc_get(state, "commands"));
    bot->saved.bookmarks = ndfc_copy(ndfc_get(state, "bookmarks"));
    bot->saved.identifies = (kit_pace){ndfc_get_int(state, "identifies_refilled_at"),
                                       ndfc_get_int(state, "identifies_held_until")};
    if (bot->http)
        holds_catch_up(bot);
    kit_rounds_next(&bot->rounds, 0);
}

void saved_load(discord *bot)
{
    ndfc_ask_take(bot->plugin, "load", NDFC_MAP({"key", key_of(bot)}), on_loaded, bot);
}

static void on_stored(void *context, const ndfc_value *answer, const char *error)
{
    discord *bot = context;
    (void)answer;
    if (error && bot->http)
        saved_store_soon(bot);
}

void saved_store(discord *bot, ndfc_asked *stored)
{
    ndfc_timer_cancel(bot->saved.timer);
    bot->saved.timer = NULL;
    ndfc_value *state =
        NDFC_MAP({"position", ndfc_share(jobs_stored_position(bot))},
                 {"commands", ndfc_share(bot->saved.commands)},
                 {"bookmarks", ndfc_copy(bot->saved.bookmarks)},
                 {"identifies_refilled_at", ndfc_int(bot->saved.identifies.refilled_at)},
                 {"identifies_held_until", ndfc_int(bot->saved.identifies.held_until)});
    ndfc_ask_take(bot->plugin, "save", NDFC_MAP({"key", key_of(bot)}, {"value", state}),
                  stored ? stored : on_stored, bot);
}

static void on_due(void *context)
{
    discord *bot = context;
    bot->saved.timer = NULL;
    saved_store(bot, NULL);
}

void saved_store_next(discord *bot)
{
    ndfc_timer_cancel(bot->saved.timer);
    bot->saved.timer = ndfc_after(bot->plugin, 0, on_due, bot);
}

void saved_store_soon(discord *bot)
{
    if (!bot->saved.timer)
        bot->saved.timer = ndfc_after(bot->plugin, SAVE_DELAY_MS, on_due, bot);
}
