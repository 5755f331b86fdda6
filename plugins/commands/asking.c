/* Asking the host, and wording the reply. */
#include <math.h>
#include <stdlib.h>

#include "plugins/commands/commands.h"
#include "plugins/words/words.h"

typedef struct request {
    ndfc_call *call;
    continuation *then;
} request;

static void answered(void *context, const ndfc_value *answer, const char *error)
{
    request asked = *(request *)context;
    free(context);
    if (error)
        ndfc_refuse(asked.call, "%s", error);
    else
        asked.then(asked.call, answer);
}

ndfc_answer ask_take(ndfc_call *call, const char *method, ndfc_value *params, continuation *then)
{
    request *asked = ndfc_alloc(sizeof *asked);
    *asked = (request){call, then};
    ndfc_ask_take(ndfc_plugin_of(call), method, params, answered, asked);
    return ndfc_defer(call);
}

ndfc_answer ask_here_take(ndfc_call *call, const char *method, ndfc_value *params,
                          continuation *then)
{
    params = params ? params : ndfc_map();
    ndfc_set(params, "stream_id", ndfc_get(ndfc_params(call), "stream_id"));
    return ask_take(call, method, params, then);
}

char *phrase_take(const ndfc_plugin *plugin, const char *key, ndfc_value *values)
{
    values = values ? values : ndfc_map();
    ndfc_set(values, "prefix", ndfc_get(ndfc_get(ndfc_setup(plugin), "bot"), "command_prefix"));
    char *text = ndfc_render(ndfc_phrase(plugin, key), values);
    ndfc_free(values);
    return text;
}

ndfc_answer say_take(ndfc_call *call, const char *key, ndfc_value *values)
{
    ndfc_change_take(call, "reply", ndfc_text_take(phrase_take(ndfc_plugin_of(call), key, values)));
    return ndfc_success(call);
}

bool is_listed(const ndfc_plugin *plugin, const char *key, const char *text)
{
    ndfc_value *words = words_of_phrases(ndfc_get(ndfc_setup(plugin), "phrases"), key);
    char *folded = ndfc_text_fold(text);
    bool found = ndfc_holds_text(words, folded);
    free(folded);
    ndfc_free(words);
    return found;
}

static const struct {
    const char *one;
    const char *many;
    double seconds;
} units[] = {
    {"day", "days", 86400},
    {"hour", "hours", 3600},
    {"minute", "minutes", 60},
    {"second", "seconds", 1},
};

ndfc_value *exact_duration_text(const ndfc_plugin *plugin, double seconds)
{
    seconds = fmax(1, round(seconds));
    size_t unit = 0;
    while (unit + 1 < NDFC_COUNT(units) && fmod(seconds, units[unit].seconds) != 0)
        unit++;
    double count = seconds / units[unit].seconds;
    return ndfc_text_take(phrase_take(plugin, count == 1 ? units[unit].one : units[unit].many,
                                      NDFC_MAP({"count", ndfc_textf("%.0f", count)})));
}

ndfc_value *duration_text(const ndfc_plugin *plugin, double seconds)
{
    size_t unit = 0;
    while (unit + 1 < NDFC_COUNT(units) && seconds < 2 * units[unit].seconds)
        unit++;
    return exact_duration_text(plugin, round(seconds / units[unit].seconds) * units[unit].seconds);
}
