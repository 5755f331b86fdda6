#include "plugins/guard/budgets.h"

#include <math.h>
#include <string.h>

static const double millionths = 1e6;
static const double most_at_once = 1e12; /* the largest amount that `count` takes */
static const double well_below = 0.9;

typedef enum scope {
    SCOPE_SENDER,
    SCOPE_CONVERSATION,
    SCOPE_ALL,
} scope;

static const struct {
    const char *param; /* whose value selects the counter */
    const char *subject;
} scopes[] = {
    [SCOPE_SENDER] = {"sender_id", "this sender"},
    [SCOPE_CONVERSATION] = {"stream_id", "this conversation"},
    [SCOPE_ALL] = {"", "the bot"},
};

static const struct {
    const char *option;
    scope scope;
} caps[] = {
    {"daily_tokens_per_sender", SCOPE_SENDER},
    {"daily_tokens_per_conversation", SCOPE_CONVERSATION},
    {"daily_tokens", SCOPE_ALL},
    {"daily_cost_per_sender", SCOPE_SENDER},
    {"daily_cost_per_conversation", SCOPE_CONVERSATION},
    {"daily_cost", SCOPE_ALL},
};

/* One counter and its limit. */
typedef struct budget {
    const char *option;
    scope scope;
    const ndfc_value *config; /* the settings that gave it its limit */
    bool holds;               /* otherwise the chat only adds to it */
} budget;

typedef struct budget_list {
    budget items[2 * NDFC_COUNT(caps)];
    size_t count;
} budget_list;

const char *budget_option(size_t index)
{
    return index < NDFC_COUNT(caps) ? caps[index].option : NULL;
}

bool budget_is_money(const char *option)
{
    return strstr(option, "_cost") != NULL;
}

static budget_list budgets_of(guard_settings settings, const ndfc_value *params)
{
    budget_list list = {0};
    for (size_t i = 0; i < NDFC_COUNT(caps); i++) {
        const char *option = caps[i].option;
        bool is_overall = caps[i].scope == SCOPE_ALL;
        double overall = is_overall ? ndfc_get_float(settings.own, option) : 0;
        double here = ndfc_get_float(settings.chat, option);
        scope narrow = is_overall ? SCOPE_CONVERSATION : caps[i].scope;
        if (here > 0 && here != overall && *ndfc_get_text(params, scopes[narrow].param))
            list.items[list.count++] = (budget){option, narrow, settings.chat, true};
        if (overall > 0)
            list.items[list.count++] = (budget){option, SCOPE_ALL, settings.own, here > 0};
    }
    return list;
}

/* The counter's total at this share of the limit. */
static int64_t total_at(const budget *budget, int64_t percent)
{
    double limit = ndfc_get_float(budget->config, budget->option);
    double whole = round(budget_is_money(budget->option) ? limit * millionths : limit);
    return (int64_t)fmin(fmax(ceil(whole * (double)percent / 100), 1), (double)(INT64_MAX / 2));
}

static ndfc_value *limit_text(const budget *budget)
{
    return ndfc_textf("%.15g", ndfc_get_float(budget->config, budget->option));
}

static ndfc_value *mark(const budget *budget, const char *state, int64_t percent)
{
    return NDFC_MAP({"state", ndfc_text(state)}, {"total", ndfc_int(total_at(budget, percent))},
                    {"percent", ndfc_int(percent)});
}

static ndfc_value *describe(const budget *budget, const ndfc_value *key, const ndfc_value *params)
{
    const ndfc_value *config = budget->config;
    ndfc_value *marks = NDFC_LIST(mark(budget, "nearly", ndfc_get_int(config, "warn_percent")));
    if (*ndfc_get_text(config, "cheaper_task")) {
        ndfc_value *cheaper = mark(budget, "cheaper", ndfc_get_int(config, "cheaper_percent"));
        ndfc_set(cheaper, "task", ndfc_get(config, "cheaper_task"));
        ndfc_push_take(marks, cheaper);
    }
    ndfc_push_take(marks, mark(budget, "spent", 100));
    ndfc_value *described =
        NDFC_MAP({"key", ndfc_share(key)}, {"option", ndfc_text(budget->option)},
                 {"limit", limit_text(budget)}, {"marks", marks});
    if (budget->scope == SCOPE_CONVERSATION)
        ndfc_set(described, "stream_id", ndfc_get(params, "stream_id"));
    return described;
}

ndfc_value *budget_measure(const ndfc_value *budget)
{
    if (!ndfc_has(budget, "option"))
        return NULL;
    bool is_money = budget_is_money(ndfc_get_text(budget, "option"));
    return NDFC_MAP({"unit", ndfc_text(is_money ? "millionths" : "tokens")},
                    {"stream_id", ndfc_share(ndfc_get(budget, "stream_id"))});
}

static ndfc_value *request_for(const budget *budget, const ndfc_value *params, int64_t amount)
{
    const char *platform = budget->scope == SCOPE_ALL ? "" : ndfc_get_text(params, "platform");
    ndfc_value *key = ndfc_textf("guard:%s:%s:%s", budget->option, platform,
                                 ndfc_get_text(params, scopes[budget->scope].param));
    ndfc_value *request =
        NDFC_MAP({"key", key}, {"window_seconds", ndfc_int(BUDGET_WINDOW_SECONDS)},
                 {"amount", ndfc_int(amount)});
    if (budget->scope == SCOPE_SENDER)
        return request;
    ndfc_value *described = describe(budget, key, params);
    ndfc_set_take(request, "spent_today", budget_measure(described));
    ndfc_set_take(request, "budget", described);
    return request;
}

static ndfc_value *refusal_of(const budget *budget, int64_t percent)
{
    const char *subject = scopes[budget->scope].subject;
    bool is_money = budget_is_money(budget->option);
    ndfc_value *limit = limit_text(budget);
    ndfc_value *share = percent < 100 ? ndfc_textf("%d%% of ", (int)percent) : NULL;
    ndfc_value *refusal = ndfc_textf(
        "%s has %s %s%s%s or more in the last 24 hours (%s)", subject, is_money ? "spent" : "used",
        ndfc_as_text(share), ndfc_as_text(limit), is_money ? "" : " tokens", budget->option);
    ndfc_free(share);
    ndfc_free(limit);
    return refusal;
}

static ndfc_value *check(guard_settings settings, const ndfc_value *params, int64_t percent)
{
    budget_list list = budgets_of(settings, params);
    ndfc_value *requests = ndfc_list();
    for (const budget *each = list.items; each < list.items + list.count; each++) {
        if (!each->holds)
            continue;
        ndfc_value *request = request_for(each, params, 0);
        ndfc_set_take(request, "limit", ndfc_int(total_at(each, percent)));
        ndfc_set_take(request, "refusal", refusal_of(each, percent));
        ndfc_push_take(requests, request);
    }
    return requests;
}

ndfc_value *budgets_check(guard_settings settings, const ndfc_value *params)
{
    return check(settings, params, 100);
}

ndfc_value *budgets_check_for_switch(guard_settings settings, const ndfc_value *params)
{
    if (!*ndfc_get_text(settings.chat, "cheaper_task"))
        return ndfc_list();
    return check(settings, params, ndfc_get_int(settings.chat, "cheaper_percent"));
}

ndfc_value *budget_of_unpriced(const char *task)
{
    ndfc_value *only = NDFC_MAP({"state", ndfc_text("unpriced")}, {"total", ndfc_int(1)});
    return NDFC_MAP({"key", ndfc_textf("guard:unpriced:%s", task)}, {"task", ndfc_text(task)},
                    {"marks", NDFC_LIST(only)});
}

static ndfc_value *count_unpriced(const ndfc_value *params)
{
    ndfc_value *unpriced = budget_of_unpriced(ndfc_get_text(params, "task"));
    return NDFC_MAP({"key", ndfc_share(ndfc_get(unpriced, "key"))},
                    {"window_seconds", ndfc_int(BUDGET_WINDOW_SECONDS)}, {"budget", unpriced});
}

ndfc_value *budgets_spend(guard_settings settings, const ndfc_value *params)
{
    /* Embedding an old history takes millions of cheap tokens, which must not silence the bot. */
    bool is_vector = ndfc_is(params, "task", "embedding");
    int64_t tokens = is_vector ? 0 : ndfc_get_int(ndfc_get(params, "usage"), "total_tokens");
    double cost = ndfc_get_float(params, "cost");
    /* A call that costs less than a millionth counts as one, so that many of them add up. */
    int64_t money = cost > 0 ? (int64_t)fmin(fmax(round(cost * millionths), 1), most_at_once) : 0;
    budget_list list = budgets_of(settings, params);
    ndfc_value *requests = ndfc_list();
    bool counts_money = false;
    for (const budget *each = list.items; each < list.items + list.count; each++) {
        counts_money |= budget_is_money(each->option);
        int64_t amount = budget_is_money(each->option) ? money : tokens;
        if (amount <= 0)
            continue;
        ndfc_value *request = request_for(each, params, amount);
        ndfc_set(request, "once", ndfc_get(params, "usage_id"));
        ndfc_push_take(requests, request);
    }
    if (counts_money && !ndfc_get(params, "cost"))
        ndfc_push_take(requests, count_unpriced(params));
    return requests;
}

const ndfc_value *budget_mark(const ndfc_value *budget, int64_t total, bool was_in_trouble)
{
    const ndfc_value *marks = ndfc_get(budget, "marks");
    for (size_t i = ndfc_count(marks); i-- > 0;)
        if (total >= ndfc_get_int(ndfc_at(marks, i), "total"))
            return ndfc_at(marks, i);
    const ndfc_value *first = ndfc_at(marks, 0);
    return was_in_trouble && (double)total >= well_below * ndfc_get_float(first, "total") ? first
                                                                                          : NULL;
}
