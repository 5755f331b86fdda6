/* /reset, /mute, /unmute and /persona */
#include <stdlib.h>
#include <string.h>

#include "plugins/commands/commands.h"
#include "plugins/words/words.h"

enum {
    LONGEST_MUTE_SECONDS = 365 * 24 * 60 * 60
};

static const char *args_of(const ndfc_call *call)
{
    return ndfc_get_text(ndfc_params(call), "args");
}

static ndfc_answer on_reset(ndfc_call *call, const ndfc_value *answer)
{
    (void)answer;
    return say_take(call, "reset_done", NULL);
}

/* A reset cannot be undone, and someone who writes `/reset password` or `/reset @Bob` means
 * something else. So the only argument that is allowed is a mention of the bot. */
ndfc_answer command_reset(ndfc_call *call)
{
    const char *args = args_of(call);
    if (*args &&
        !(*args == '@' && ndfc_get_bool(ndfc_get(ndfc_params(call), "message"), "mentions_bot")))
        return say_take(call, "reset_usage", NULL);
    return ask_here_take(call, "reset", NULL, on_reset);
}

/* Mutes */

/* The seconds in "30", "30 min", "2h" or "1 day"; or 0 if it is no length of up to a year. */
static double mute_seconds(const ndfc_call *call)
{
    const ndfc_plugin *plugin = ndfc_plugin_of(call);
    char *text = ndfc_text_fold(args_of(call));
    char *end = NULL;
    double number = strtod(text, &end);
    bool is_plain = end == text + strspn(text, "0123456789.");
    const char *unit = end + strspn(end, " ");
    double seconds = 0;
    if (!*unit || is_listed(plugin, "minute_words", unit))
        seconds = number * 60;
    else if (is_listed(plugin, "hour_words", unit))
        seconds = number * 60 * 60;
    else if (is_listed(plugin, "day_words", unit))
        seconds = number * 24 * 60 * 60;
    free(text);
    return is_plain && seconds >= 0.001 && seconds <= LONGEST_MUTE_SECONDS ? seconds : 0;
}

static ndfc_answer on_muted(ndfc_call *call, const ndfc_value *answer)
{
    (void)answer;
    if (!*args_of(call))
        return say_take(call, "mute_done", NULL);
    return say_take(
        call, "mute_done_for",
        NDFC_MAP({"span", exact_duration_text(ndfc_plugin_of(call), mute_seconds(call))}));
}

ndfc_answer command_mute(ndfc_call *call)
{
    double seconds = mute_seconds(call);
    if (*args_of(call) && seconds == 0)
        return say_take(call, "mute_usage", NULL);
    return ask_here_take(call, "mute",
                         NDFC_MAP({"by", ndfc_share(ndfc_get(ndfc_params(call), "sender_name"))},
                                  {"seconds", seconds > 0 ? ndfc_float(seconds) : NULL}),
                         on_muted);
}

static ndfc_answer on_unmuted(ndfc_call *call, const ndfc_value *answer)
{
    return say_take(call, ndfc_get_bool(answer, "was_muted") ? "unmute_done" : "unmute_needless",
                    NULL);
}

ndfc_answer command_unmute(ndfc_call *call)
{
    return ask_here_take(call, "unmute", NULL, on_unmuted);
}

/* Personas */

static const ndfc_value *personas_of(const ndfc_call *call)
{
    return ndfc_get(ndfc_setup(ndfc_plugin_of(call)), "personas");
}

/* Ids are tried before names, since two personas may have the same name. */
static const ndfc_value *find_persona(const ndfc_value *personas, const char *written)
{
    static const char *const keys[] = {"id", "name"};
    for (size_t key = 0; key < NDFC_COUNT(keys); key++)
        for (size_t i = 0; i < ndfc_count(personas); i++)
            if (words_are_same(ndfc_get_text(ndfc_at(personas, i), keys[key]), written))
                return ndfc_at(personas, i);
    return NULL;
}

static char *title_of(const ndfc_value *persona)
{
    const char *id = ndfc_get_text(persona, "id");
    const char *name = ndfc_get_text(persona, "name");
    return words_are_same(id, name) ? ndfc_strdup(name) : ndfc_format("%s (%s)", name, id);
}

static ndfc_answer say_of_personas(ndfc_call *call, const char *key, const ndfc_value *controls)
{
    const ndfc_value *personas = personas_of(call);
    ndfc_buffer all = {0};
    for (size_t i = 0; i < ndfc_count(personas); i++) {
        char *title = title_of(ndfc_at(personas, i));
        ndfc_buffer_join(&all, ndfc_phrase(ndfc_plugin_of(call), "between_names"), title);
        free(title);
    }
    const ndfc_value *current = ndfc_find(personas, "id", ndfc_get_text(controls, "persona"));
    return say_take(call, key,
                    NDFC_MAP({"persona", ndfc_share(ndfc_get(current, "name"))},
                             {"personas", ndfc_text_take(ndfc_buffer_finish(&all))}));
}

static ndfc_answer show_persona(ndfc_call *call, const ndfc_value *controls)
{
    bool has_others = ndfc_count(personas_of(call)) > 1;
    return say_of_personas(call, has_others ? "persona_now" : "persona_only", controls);
}

static ndfc_answer on_persona_set(ndfc_call *call, const ndfc_value *controls)
{
    return say_of_personas(call, "persona_done", controls);
}

ndfc_answer command_persona(ndfc_call *call)
{
    if (!*args_of(call))
        return ask_here_take(call, "controls", NULL, show_persona);
    if (ndfc_is(ndfc_params(call), "role", "anyone"))
        return say_take(call, "persona_refused", NULL);
    const ndfc_value *persona = find_persona(personas_of(call), args_of(call));
    if (!persona)
        return say_of_personas(call, "persona_unknown", NULL);
    return ask_here_take(call, "set_persona",
                         NDFC_MAP({"persona", ndfc_share(ndfc_get(persona, "id"))}),
                         on_persona_set);
}
