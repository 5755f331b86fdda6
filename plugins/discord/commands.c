/* Registers the host's commands as slash commands. No event tells of a change in them, so they are
 * asked for: soon at first, and then twice a minute. */
#include <stdlib.h>

#include "plugins/discord/discord.h"
#include "plugins/discord/slash.h"

enum {
    AFTER_OUTAGE_MS = 30 * 1000,
    AFTER_REFUSAL_MS = 600 * 1000,
};

typedef struct registration {
    discord *bot;
    ndfc_value *declarations;
} registration;

static void check(void *context);

static void check_later(discord *bot)
{
    ndfc_after(bot->plugin, kit_backoff_next(&bot->command_checks), check, bot);
}

static void registration_free(void *context)
{
    registration *registration = context;
    ndfc_free(registration->declarations);
    free(registration);
}

static void on_registered(void *context, const api_answer *answer)
{
    registration *registration = context;
    discord *bot = registration->bot;
    if (answer->is_ok) {
        ndfc_replace_take(&bot->saved.slash, ndfc_share(registration->declarations));
        saved_store(bot, NULL);
        check_later(bot);
    } else {
        ndfc_log("the slash commands are not registered, so commands must be typed as text: %s",
                 answer->problem.text);
        ndfc_after(bot->plugin, answer->status / 100 == 4 ? AFTER_REFUSAL_MS : AFTER_OUTAGE_MS,
                   check, bot);
    }
    registration_free(registration);
}

/* The list replaces all of the application's, so an empty one goes only to take back our own. */
static void on_commands(void *context, const ndfc_value *commands, const char *error)
{
    discord *bot = context;
    bool is_wanted = ndfc_get_bool(ndfc_config(bot->plugin), "slash_commands");
    const char *application = ndfc_get_text(bot->session, "application");
    ndfc_value *declarations = slash_declarations(is_wanted ? commands : NULL);
    bool is_known = bot->saved.slash ? ndfc_equal(declarations, bot->saved.slash)
                                     : ndfc_count(declarations) == 0;
    if (error || is_known || !bot->http || !bot->connection.is_ready || !*application) {
        ndfc_free(declarations);
        check_later(bot);
        return;
    }
    registration *registration = ndfc_alloc(sizeof *registration);
    *registration = (struct registration){bot, declarations};
    api_call_take(bot, (api_call){
                           .method = "PUT",
                           .path = ndfc_format("/applications/%s/commands", application),
                           .body = ndfc_share(declarations),
                           .repeatable = true,
                           .answered = on_registered,
                           .dropped = registration_free,
                           .context = registration,
                       });
}

static void check(void *context)
{
    discord *bot = context;
    ndfc_ask_take(bot->plugin, "commands", ndfc_map(), on_commands, bot);
}

static void await_host(void *context);

static void on_status(void *context, const ndfc_value *status, const char *error)
{
    discord *bot = context;
    if (!error && ndfc_get_bool(status, "ready"))
        check(bot);
    else
        ndfc_after(bot->plugin, kit_backoff_next(&bot->command_checks), await_host, bot);
}

/* Until every plugin has started the list is not whole, and a command that Discord has once lost
 * comes back without the permissions that a server had set for it. */
static void await_host(void *context)
{
    discord *bot = context;
    ndfc_ask_take(bot->plugin, "status", ndfc_map(), on_status, bot);
}

void commands_watch(discord *bot)
{
    if (!bot->watches_commands)
        await_host(bot);
    bot->watches_commands = true;
}
