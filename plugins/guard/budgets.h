/* The budgets in tokens and money, as requests to the host's `count`; see limits.h. Money is
 * counted in millionths.
 *
 * A request for a budget that the owners should hear of also holds `budget`: {key, option, limit,
 * stream_id, marks}. Each mark is {state, total, percent, task}, a state and the total from which
 * it holds. A sender's budget is nobody else's trouble, so it has none. */
#ifndef PLUGINS_GUARD_BUDGETS_H
#define PLUGINS_GUARD_BUDGETS_H

#include <ndfc/value.h>

enum {
    BUDGET_WINDOW_SECONDS = 24 * 60 * 60
};

/* If a chat sets its own value for a limit over all conversations, that value limits the chat
 * alone, and the plugin's limit applies as well. A chat that sets it to 0 is held to neither. */
typedef struct guard_settings {
    const ndfc_value *own;  /* those of [plugin.guard] */
    const ndfc_value *chat; /* those that hold in the call's chat */
} guard_settings;

/* The name of each budget's option, and then NULL. */
const char *budget_option(size_t index);
bool budget_is_money(const char *option);

/* Requests that are refused if a budget has no room. */
ndfc_value *budgets_check(guard_settings settings, const ndfc_value *params);

/* Requests that are refused from `cheaper_percent` on. There are none without a `cheaper_task`. */
ndfc_value *budgets_check_for_switch(guard_settings settings, const ndfc_value *params);

/* At `on_model_usage`: what the call has used, added to each. A call with no price is added to a
 * counter of its task's, whose `budget` has the one state `unpriced`. */
ndfc_value *budgets_spend(guard_settings settings, const ndfc_value *params);

/* The `budget` of that counter. */
ndfc_value *budget_of_unpriced(const char *task);

/* The `spent_today` of this budget's requests, or NULL. With it, a budget that has just been set
 * counts what the day has already used. The host keeps no such sum for a sender. */
ndfc_value *budget_measure(const ndfc_value *budget);

/* The last mark that this total has reached, or NULL. A budget that was in trouble keeps its first
 * mark until the total is well below it, so that a total which hovers there raises no new alert. */
const ndfc_value *budget_mark(const ndfc_value *budget, int64_t total, bool was_in_trouble);

#endif
