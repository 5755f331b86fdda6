/* Slash commands. The host's commands are registered with Discord, and one that is used is posted
 * as if it had been typed. Discord wants an answer within 3 s, so it is told to show a placeholder,
 * and the first piece of the host's reply fills that. */
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

#include "plugins/discord/discord.h"
#include "plugins/discord/slash.h"
#include "plugins/kit/url.h"

enum {
    ANSWER_LATER = 5,
    ACKNOWLEDGE_TIMEOUT_MS = 5000,
    PLACEHOLDER_MS = 35 * 1000, /* a little more than the host gives a command */
    REGISTER_AGAIN_MS = 600 * 1000,
};

/* Registering. No event tells of a change in the host's commands, so they are asked for: soon at
 * first, and then twice a minute. */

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
        ndfc_after(bot->plugin, REGISTER_AGAIN_MS, check, bot);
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

/* Answering */

typedef struct placeholder {
    discord *bot;
    discord_id id;
    char *path;
    kit_place *place;
    ndfc_value *params;
    ndfc_timer *timer;
    struct placeholder *prev, *next;
} placeholder;

static void placeholder_free(discord *bot, placeholder *placeholder)
{
    DL_DELETE(bot->placeholders, placeholder);
    ndfc_timer_cancel(placeholder->timer);
    free(placeholder->path);
    free(placeholder);
}

/* The host has no reply to a command in a chat that is switched off, or to a flood of them. */
static void on_unanswered(void *context)
{
    placeholder *placeholder = context;
    discord *bot = placeholder->bot;
    placeholder->timer = NULL;
    api_call_take(bot, (api_call){.method = "DELETE", .path = ndfc_strdup(placeholder->path)});
    placeholder_free(bot, placeholder);
}

/* The reply then goes as an ordinary message. */
static void post_without_placeholder(void *context)
{
    placeholder *placeholder = context;
    kit_place_fill_take(placeholder->place, "post", placeholder->params);
    placeholder_free(placeholder->bot, placeholder);
}

static void on_acknowledged(void *context, const api_answer *answer)
{
    placeholder *placeholder = context;
    if (!answer->is_ok) {
        post_without_placeholder(placeholder);
        return;
    }
    placeholder->timer =
        ndfc_after(placeholder->bot->plugin, PLACEHOLDER_MS, on_unanswered, placeholder);
    kit_place_fill_take(placeholder->place, "post", placeholder->params);
}

void commands_post_take(discord *bot, const ndfc_value *event, kit_place *place, ndfc_value *params)
{
    if (!bot->http) {
        kit_place_fill_take(place, "post", params);
        return;
    }
    char *token = kit_url_escape(ndfc_get_text(event, "token"));
    placeholder *placeholder = ndfc_alloc(sizeof *placeholder);
    *placeholder = (struct placeholder){
        .bot = bot,
        .path = ndfc_format("/webhooks/%s/%s/messages/@original",
                            discord_id_in(event, "application_id"), token),
        .place = place,
        .params = params,
    };
    discord_id_read(discord_id_in(event, "id"), placeholder->id);
    DL_APPEND(bot->placeholders, placeholder);
    api_call_take(bot,
                  (api_call){
                      .method = "POST",
                      .path = ndfc_format("/interactions/%s/%s/callback", placeholder->id, token),
                      .body = NDFC_MAP({"type", ndfc_int(ANSWER_LATER)}),
                      .timeout_ms = ACKNOWLEDGE_TIMEOUT_MS,
                      .repeatable = true,
                      .answered = on_acknowledged,
                      .dropped = post_without_placeholder,
                      .context = placeholder,
                  });
    free(token);
}

char *commands_claim_placeholder(discord *bot, const char *message_id)
{
    for (placeholder *each = bot->placeholders; each; each = each->next) {
        if (!each->timer || strcmp(each->id, message_id) != 0)
            continue;
        char *path = ndfc_strdup(each->path);
        placeholder_free(bot, each);
        return path;
    }
    return NULL;
}

void commands_free_all(discord *bot)
{
    while (bot->placeholders)
        placeholder_free(bot, bot->placeholders);
}
