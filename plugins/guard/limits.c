#include "plugins/guard/limits.h"

#include <inttypes.h>

enum {
    HOUR = 60 * 60
};

/* Without a token the request checks the limit and counts nothing. `stream` is "" for the limit
 * over all conversations. */
static ndfc_value *hourly_request(int64_t limit, const char *stream, const ndfc_value *token)
{
    return NDFC_MAP({"key", ndfc_textf("guard:hourly%s%s", *stream ? ":" : "", stream)},
                    {"window_seconds", ndfc_int(HOUR)}, {"amount", ndfc_int(token ? 1 : 0)},
                    {"limit", ndfc_int(limit)}, {"once", ndfc_share(token)},
                    {"refusal", ndfc_textf("the bot has given its %" PRId64
                                           " answers%s in the last hour (hourly_limit)",
                                           limit, *stream ? " here" : "")});
}

static void add_hourly(ndfc_value *requests, guard_settings settings, const ndfc_value *params,
                       const ndfc_value *token)
{
    int64_t overall = ndfc_get_int(settings.own, "hourly_limit");
    int64_t here = ndfc_get_int(settings.chat, "hourly_limit");
    if (here && here != overall)
        ndfc_push_take(requests, hourly_request(here, ndfc_get_text(params, "stream_id"), token));
    if (here && overall)
        ndfc_push_take(requests, hourly_request(overall, "", token));
}

/* Refused messages stay unread, so the first of them identifies the turn on every retry. */
static ndfc_value *turn_token(const ndfc_value *params)
{
    return ndfc_textf("%s %s", ndfc_get_text(params, "stream_id"),
                      ndfc_get_text(ndfc_at(ndfc_get(params, "unreads"), 0), "id"));
}

static bool is_small_talk(const ndfc_value *params)
{
    const ndfc_value *unreads = ndfc_get(params, "unreads");
    for (size_t i = 0; i < ndfc_count(unreads); i++) {
        const ndfc_value *message = ndfc_at(unreads, i);
        if (ndfc_get_bool(message, "mentions_bot") || ndfc_get_bool(message, "reply_to_bot"))
            return false;
    }
    return ndfc_is(params, "chat_type", "group");
}

ndfc_value *limits_at_gate(guard_settings settings, const ndfc_value *params)
{
    ndfc_value *requests = budgets_check(settings, params);
    ndfc_value *token = is_small_talk(params) ? NULL : turn_token(params);
    add_hourly(requests, settings, params, token);
    ndfc_free(token);
    return requests;
}

ndfc_value *limits_uncounted(guard_settings settings, const ndfc_value *params)
{
    bool owes = ndfc_get_int(settings.chat, "hourly_limit") && is_small_talk(params);
    return owes ? turn_token(params) : NULL;
}

ndfc_value *limits_at_reply(guard_settings settings, const ndfc_value *params,
                            const ndfc_value *owed)
{
    ndfc_value *requests = ndfc_list();
    if (owed)
        add_hourly(requests, settings, params, owed);
    return requests;
}
