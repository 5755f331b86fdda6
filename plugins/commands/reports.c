/* /help, /why and /cost */
#include <inttypes.h>
#include <stdlib.h>

#include "plugins/commands/commands.h"
#include "plugins/words/words.h"

enum {
    TRACES_READ = 100,
    COST_DAYS = 30,
};

/* /help */

static char *help_line(const ndfc_plugin *plugin, const ndfc_value *command)
{
    const char *prefix = ndfc_get_text(ndfc_get(ndfc_setup(plugin), "bot"), "command_prefix");
    const ndfc_value *aliases = ndfc_get(command, "aliases");
    ndfc_buffer others = {0};
    for (size_t i = 0; i < ndfc_count(aliases); i++)
        ndfc_buffer_printf(&others, " %s%s", prefix, ndfc_as_text(ndfc_at(aliases, i)));
    return phrase_take(plugin, *ndfc_get_text(command, "help") ? "help_line" : "help_bare_line",
                       NDFC_MAP({"name", ndfc_share(ndfc_get(command, "name"))},
                                {"aliases", ndfc_text_take(ndfc_buffer_finish(&others))},
                                {"help", ndfc_share(ndfc_get(command, "help"))}));
}

static ndfc_answer list_commands(ndfc_call *call, const ndfc_value *commands)
{
    ndfc_buffer lines = {0};
    for (size_t i = 0; i < ndfc_count(commands); i++) {
        char *line = help_line(ndfc_plugin_of(call), ndfc_at(commands, i));
        ndfc_buffer_join(&lines, "\n", line);
        free(line);
    }
    return say_take(call, "help_list",
                    NDFC_MAP({"lines", ndfc_text_take(ndfc_buffer_finish(&lines))}));
}

ndfc_answer command_help(ndfc_call *call)
{
    return ask_take(call, "commands",
                    NDFC_MAP({"role", ndfc_share(ndfc_get(ndfc_params(call), "role"))}),
                    list_commands);
}

/* /why. A trace's reasons may name an endpoint, a blacklist or what a model wrote, so the reply is
 * made of phrases alone. */

/* The latest trace since the last reset that is about a message: about this one, if `id` is set. */
static const ndfc_value *find_trace(const ndfc_value *traces, const char *id)
{
    for (size_t i = 0; i < ndfc_count(traces); i++) {
        const ndfc_value *trace = ndfc_at(traces, i);
        const ndfc_value *messages = ndfc_get(trace, "messages");
        if (ndfc_is(trace, "outcome", "reset"))
            break;
        if (ndfc_count(messages) && !ndfc_is(trace, "outcome", "command") &&
            (!*id || ndfc_find(messages, "id", id)))
            return trace;
    }
    return NULL;
}

/* The phrase for its outcome and the plugin that decided it, or else for its outcome alone. */
static ndfc_value *reason_for(const ndfc_plugin *plugin, const ndfc_value *trace)
{
    const char *outcome = ndfc_get_text(trace, "outcome");
    ndfc_value *keys =
        NDFC_LIST(ndfc_textf("why_%s_%s", outcome, ndfc_get_text(trace, "decided_by")),
                  ndfc_textf("why_%s", outcome), ndfc_text("why_other"));
    return ndfc_text(words_first_phrase_take(words_language(ndfc_setup(plugin)), keys));
}

static ndfc_answer explain_traces(ndfc_call *call, const ndfc_value *traces)
{
    const ndfc_plugin *plugin = ndfc_plugin_of(call);
    const ndfc_value *message = ndfc_get(ndfc_params(call), "message");
    const char *quoted =
        ndfc_get_bool(message, "reply_to_bot") ? "" : ndfc_get_text(message, "reply_to");
    const ndfc_value *trace = find_trace(traces, quoted);
    if (!trace)
        return say_take(call, "why_nothing", NULL);
    double age = ndfc_get_float(ndfc_params(call), "now") - ndfc_get_float(trace, "time");
    return say_take(
        call, *quoted ? "why_quoted" : "why_last",
        NDFC_MAP({"span", duration_text(plugin, age)}, {"reason", reason_for(plugin, trace)}));
}

static ndfc_answer explain_controls(ndfc_call *call, const ndfc_value *controls)
{
    const ndfc_value *mute = ndfc_get(controls, "mute");
    double left = ndfc_get_float(mute, "until") - ndfc_get_float(ndfc_params(call), "now");
    if (mute)
        return say_take(call, ndfc_get(mute, "until") ? "why_mute_for" : "why_mute",
                        NDFC_MAP({"by", ndfc_share(ndfc_get(mute, "by"))},
                                 {"span", duration_text(ndfc_plugin_of(call), left)}));
    if (ndfc_get_bool(controls, "answering"))
        return say_take(call, "why_answering", NULL);
    return ask_here_take(call, "traces", NDFC_MAP({"limit", ndfc_int(TRACES_READ)}),
                         explain_traces);
}

ndfc_answer command_why(ndfc_call *call)
{
    return ask_here_take(call, "controls", NULL, explain_controls);
}

/* /cost */

static ndfc_value *sum_in_words(const ndfc_plugin *plugin, const ndfc_value *costs)
{
    const ndfc_value *sum = ndfc_get(costs, "total");
    double cost = ndfc_get_float(sum, "cost");
    return ndfc_text_take(
        phrase_take(plugin, ndfc_get(sum, "cost") ? "cost_priced" : "cost_unpriced",
                    NDFC_MAP({"tokens", ndfc_textf("%" PRId64, ndfc_get_int(sum, "tokens"))},
                             {"cost", ndfc_textf("%.*f", cost < 1 ? 4 : 2, cost)})));
}

/* Holds today's sum while the month's is asked for. */
typedef struct cost_report {
    ndfc_call *call;
    ndfc_value *today;
} cost_report;

static void add_month(void *context, const ndfc_value *costs, const char *error)
{
    cost_report whole = *(cost_report *)context;
    free(context);
    if (error)
        ndfc_refuse(whole.call, "%s", error);
    else
        say_take(whole.call, "cost_sums",
                 NDFC_MAP({"today", ndfc_share(whole.today)},
                          {"month", sum_in_words(ndfc_plugin_of(whole.call), costs)}));
    ndfc_free(whole.today);
}

static ndfc_answer add_today(ndfc_call *call, const ndfc_value *costs)
{
    cost_report *whole = ndfc_alloc(sizeof *whole);
    *whole = (cost_report){call, sum_in_words(ndfc_plugin_of(call), costs)};
    ndfc_ask_take(ndfc_plugin_of(call), "costs",
                  NDFC_MAP({"stream_id", ndfc_share(ndfc_get(ndfc_params(call), "stream_id"))},
                           {"days", ndfc_int(COST_DAYS)}),
                  add_month, whole);
    return ndfc_defer(call);
}

ndfc_answer command_cost(ndfc_call *call)
{
    return ask_here_take(call, "costs", NDFC_MAP({"days", ndfc_int(1)}), add_today);
}
