/* Registers the host's commands as slash commands. No event tells of a change in them, so they are
 * asked for: soon at first, and then twice a minute. Each is made or deleted by itself, since
 * Discord's call for a whole list would delete those of any other program with the same token. */
#include <stdlib.h>

#include "plugins/discord/discord.h"
#include "plugins/discord/slash.h"

enum {
    AFTER_OUTAGE_MS = 30 * 1000,
    AFTER_REFUSAL_MS = 600 * 1000,
};

typedef struct registration {
    discord *bot;
    char *path;
    ndfc_value *declared;
    ndfc_value *plan; /* NULL until Discord has listed what there is */
    size_t next_step;
} registration;

static void check(void *context);

static void check_later(discord *bot)
{
    ndfc_after(bot->plugin, kit_backoff_next(&bot->command_checks), check, bot);
}

static void registration_free(void *context)
{
    registration *registration = context;
    free(registration->path);
    ndfc_free(registration->declared);
    ndfc_free(registration->plan);
    free(registration);
}

static void on_answer(void *context, const api_answer *answer);

static void call_take(registration *registration, api_call call)
{
    call.repeatable = true;
    call.answered = on_answer;
    call.dropped = registration_free;
    call.context = registration;
    api_call_take(registration->bot, call);
}

/* A command may be used as soon as it is made, so the names are saved first. */
static void make_plan(registration *registration, const ndfc_value *existing)
{
    discord *bot = registration->bot;
    registration->plan = slash_plan(registration->declared, existing);
    const ndfc_value *taken = ndfc_get(registration->plan, "taken");
    for (size_t i = 0; i < ndfc_count(taken); i++)
        ndfc_log("/%s must be typed as text, since another program's slash commands take its place",
                 ndfc_as_text(ndfc_at(taken, i)));
    ndfc_replace_take(&bot->saved.commands, ndfc_share(ndfc_get(registration->plan, "names")));
    saved_store(bot, NULL);
}

static void take_step(registration *registration)
{
    discord *bot = registration->bot;
    const ndfc_value *step =
        ndfc_at(ndfc_get(registration->plan, "steps"), registration->next_step++);
    if (ndfc_has(step, "id")) {
        char *path = ndfc_format("%s/%s", registration->path, ndfc_get_text(step, "id"));
        call_take(registration, (api_call){"DELETE", path});
    } else if (step) {
        call_take(registration, (api_call){"POST", ndfc_strdup(registration->path),
                                           ndfc_share(ndfc_get(step, "body"))});
    } else {
        bot->registered = ndfc_share(registration->declared);
        registration_free(registration);
        check_later(bot);
    }
}

/* Discord takes only a few new commands at a time, so its rate limit is no fault. */
static int64_t pause_after(const api_answer *answer)
{
    if (answer->retry_after_ms > 0)
        return answer->retry_after_ms;
    ndfc_log("the slash commands are not registered, so commands must be typed as text: %s",
             answer->is_ok ? "Discord's answer is no list" : answer->problem.text);
    return api_is_final(answer) ? AFTER_REFUSAL_MS : AFTER_OUTAGE_MS;
}

static void on_answer(void *context, const api_answer *answer)
{
    registration *registration = context;
    if (!registration->plan && ndfc_type_of(answer->result) == NDFC_TYPE_LIST)
        make_plan(registration, answer->result);
    if (answer->is_ok && registration->plan) {
        take_step(registration);
        return;
    }
    ndfc_after(registration->bot->plugin, pause_after(answer), check, registration->bot);
    registration_free(registration);
}

static void on_commands(void *context, const ndfc_value *commands, const char *error)
{
    discord *bot = context;
    bool is_wanted = ndfc_get_bool(ndfc_config(bot->plugin), "slash_commands");
    const char *application = ndfc_get_text(bot->session, "application");
    ndfc_value *declared = slash_declarations(is_wanted ? commands : NULL);
    bool is_settled =
        bot->saved.commands ? ndfc_equal(declared, bot->registered) : ndfc_count(declared) == 0;
    if (error || is_settled || !bot->http || !bot->connection.is_ready || !*application) {
        ndfc_free(declared);
        check_later(bot);
        return;
    }
    ndfc_replace_take(&bot->registered, NULL);
    registration *registration = ndfc_alloc(sizeof *registration);
    *registration =
        (struct registration){bot, ndfc_format("/applications/%s/commands", application), declared};
    call_take(registration, (api_call){"GET", ndfc_strdup(registration->path)});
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
