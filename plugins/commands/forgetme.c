/* /forgetme. The time of the question is kept in the sender's state, so only they can confirm. */
#include <stdlib.h>
#include <string.h>

#include <sha2.h>

#include "plugins/commands/commands.h"

enum {
    MOST_IN_AN_HOUR = 3 /* An erasure holds up every chat that the person was in. */
};

/* The counter outlasts the erasure, so its key holds a short digest in place of the id. */
static ndfc_value *counter_of(const ndfc_value *params)
{
    char digest[SHA256_DIGEST_STRING_LENGTH];
    char *person =
        ndfc_format("%s:%s", ndfc_get_text(params, "platform"), ndfc_get_text(params, "sender_id"));
    SHA256Data((const uint8_t *)person, strlen(person), digest);
    free(person);
    return ndfc_textf("commands:forgetme:%.8s", digest);
}

static ndfc_answer on_erased(ndfc_call *call, const ndfc_value *answer)
{
    (void)answer;
    return say_take(call, "forgetme_done", NULL);
}

static ndfc_answer erase_if_allowed(ndfc_call *call, const ndfc_value *count)
{
    const ndfc_value *params = ndfc_params(call);
    if (!ndfc_get_bool(count, "allowed"))
        return say_take(call, "forgetme_too_often", NULL);
    return ask_take(call, "erase",
                    NDFC_MAP({"platform", ndfc_share(ndfc_get(params, "platform"))},
                             {"sender_id", ndfc_share(ndfc_get(params, "sender_id"))}),
                    on_erased);
}

ndfc_answer command_forgetme(ndfc_call *call)
{
    const ndfc_plugin *plugin = ndfc_plugin_of(call);
    const ndfc_value *params = ndfc_params(call);
    const ndfc_value *asked = ndfc_get(ndfc_sender_state(call), "asked");
    const char *args = ndfc_get_text(params, "args");
    double now = ndfc_get_float(params, "now");
    double confirm_seconds = ndfc_get_float(ndfc_config(plugin), "confirm_seconds");
    bool is_open = asked && now - ndfc_as_float(asked) <= confirm_seconds;

    ndfc_keep_sender_state_take(call, NULL);
    if (is_listed(plugin, "no_words", args))
        return say_take(call, "forgetme_cancelled", NULL);
    if (is_open && is_listed(plugin, "yes_words", args))
        return ask_take(call, "count",
                        NDFC_MAP({"key", counter_of(params)}, {"window_seconds", ndfc_float(3600)},
                                 {"limit", ndfc_int(MOST_IN_AN_HOUR)}),
                        erase_if_allowed);
    ndfc_keep_sender_state_take(call, NDFC_MAP({"asked", ndfc_float(now)}));
    return say_take(call, "forgetme_question",
                    NDFC_MAP({"span", exact_duration_text(plugin, confirm_seconds)}));
}
