#include "plugins/guard/limits.h"

#include <inttypes.h>

enum {
    HOUR = 60 * 60,
    DAY = 24 * HOUR
};

static const struct cap {
    const char *option;
    const char *whose; /* the param whose value selects the counter */
    const char *subject;
} caps[] = {
    {"daily_tokens_per_sender", "sender_id", "this sender"},
    {"daily_tokens_per_conversation", "stream_id", "this conversation"},
    {"daily_tokens", "", "the bot"},
};

bool limits_count_tokens(const ndfc_value *config)
{
    for (size_t i = 0; i < NDFC_COUNT(caps); i++)
        if (ndfc_get_int(config, caps[i].option))
            return true;
    return false;
}

/* NULL if the cap is off, or if it is for each sender and there is no sender. */
static ndfc_value *token_counter(const struct cap *cap, const ndfc_value *config,
                                 const ndfc_value *params, int64_t amount)
{
    const char *owner = ndfc_get_text(params, cap->whose);
    if (!ndfc_get_int(config, cap->option) || (*cap->whose && !*owner))
        return NULL;
    const char *platform = *cap->whose ? ndfc_get_text(params, "platform") : "";
    return NDFC_MAP({"key", ndfc_textf("guard:%s:%s:%s", cap->option, platform, owner)},
                    {"window_seconds", ndfc_int(DAY)}, {"amount", ndfc_int(amount)});
}

/* Without a token the request checks the limit and counts nothing. */
static ndfc_value *hourly_request(int64_t limit, const ndfc_value *token)
{
    return NDFC_MAP({"key", ndfc_text("guard:hourly")}, {"window_seconds", ndfc_int(HOUR)},
                    {"amount", ndfc_int(token ? 1 : 0)}, {"limit", ndfc_int(limit)},
                    {"once", ndfc_share(token)},
                    {"refusal", ndfc_textf("the bot has given its %" PRId64
                                           " answers in the last hour (hourly_limit)",
                                           limit)});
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

ndfc_value *limits_on_tokens(const ndfc_value *config, const ndfc_value *params)
{
    ndfc_value *requests = ndfc_list();
    for (const struct cap *cap = caps; cap < caps + NDFC_COUNT(caps); cap++) {
        ndfc_value *request = token_counter(cap, config, params, 0);
        if (!request)
            continue;
        int64_t limit = ndfc_get_int(config, cap->option);
        ndfc_set_take(request, "limit", ndfc_int(limit));
        ndfc_set_take(request, "refusal",
                      ndfc_textf("%s has used %" PRId64 " tokens or more in the last 24 hours (%s)",
                                 cap->subject, limit, cap->option));
        ndfc_push_take(requests, request);
    }
    return requests;
}

ndfc_value *limits_at_gate(const ndfc_value *config, const ndfc_value *params)
{
    ndfc_value *requests = limits_on_tokens(config, params);
    int64_t hourly_limit = ndfc_get_int(config, "hourly_limit");
    if (hourly_limit) {
        ndfc_value *token = is_small_talk(params) ? NULL : turn_token(params);
        ndfc_push_take(requests, hourly_request(hourly_limit, token));
        ndfc_free(token);
    }
    return requests;
}

ndfc_value *limits_uncounted(const ndfc_value *config, const ndfc_value *params)
{
    bool owes = ndfc_get_int(config, "hourly_limit") && is_small_talk(params);
    return owes ? turn_token(params) : NULL;
}

ndfc_value *limits_at_reply(const ndfc_value *config, const ndfc_value *owed)
{
    int64_t hourly_limit = ndfc_get_int(config, "hourly_limit");
    return hourly_limit && owed ? NDFC_LIST(hourly_request(hourly_limit, owed)) : ndfc_list();
}

ndfc_value *limits_spend(const ndfc_value *config, const ndfc_value *params)
{
    int64_t tokens = ndfc_get_int(ndfc_get(params, "usage"), "total_tokens");
    ndfc_value *requests = ndfc_list();
    for (size_t i = 0; tokens > 0 && i < NDFC_COUNT(caps); i++) {
        ndfc_value *request = token_counter(&caps[i], config, params, tokens);
        if (!request)
            continue;
        ndfc_set(request, "once", ndfc_get(params, "usage_id"));
        ndfc_push_take(requests, request);
    }
    return requests;
}
