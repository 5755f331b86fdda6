#include "plugins/guard/watch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/guard/budgets.h"

enum {
    READ_EVERY_MS = 5 * 60 * 1000
};

struct watch {
    ndfc_plugin *plugin;
    const ndfc_value *config;
    ndfc_value *raised; /* the params of `trouble`, by the counter's key */
    ndfc_timer *timer;
};

typedef struct reading {
    watch *watch;
    ndfc_value *budget;
} reading;

static void read_all(void *context);

/* Raising and ending */

static ndfc_value *subject_of(const ndfc_value *budget)
{
    if (!ndfc_has(budget, "option"))
        return ndfc_textf("price of %s", ndfc_get_text(budget, "task"));
    if (!ndfc_has(budget, "stream_id"))
        return ndfc_share(ndfc_get(budget, "option"));
    return ndfc_textf("%s in %s", ndfc_get_text(budget, "option"),
                      ndfc_get_text(budget, "stream_id"));
}

static ndfc_value *detail_of(const ndfc_value *data)
{
    const char *task = ndfc_get_text(data, "task");
    const char *limit = ndfc_get_text(data, "limit");
    int percent = (int)ndfc_get_int(data, "percent");
    if (ndfc_is(data, "state", "unpriced"))
        return ndfc_textf("[model.%s] has no price, so no budget in money counts its calls", task);
    if (ndfc_is(data, "state", "spent"))
        return ndfc_textf("all of %s is used, so the bot is silent", limit);
    if (ndfc_is(data, "state", "cheaper"))
        return ndfc_textf("%d%% of %s is used, so [model.%s] answers", percent, limit, task);
    return ndfc_textf("about %d%% of %s or more is used", percent, limit);
}

/* With no mark, these params end the trouble. */
static ndfc_value *trouble_of(const ndfc_value *budget, const ndfc_value *mark)
{
    ndfc_value *trouble = NDFC_MAP({"name", ndfc_text("guard")}, {"kind", ndfc_text("budget")},
                                   {"subject", subject_of(budget)});
    if (!mark)
        return trouble;
    ndfc_value *data = ndfc_copy(budget);
    ndfc_set_all(data, mark);
    ndfc_set(trouble, "state", ndfc_get(mark, "state"));
    ndfc_set_take(trouble, "detail", detail_of(data));
    ndfc_set_take(trouble, "data", data);
    return trouble;
}

void watch_note(watch *self, const ndfc_value *budget, int64_t total)
{
    const char *key = ndfc_get_text(budget, "key");
    const ndfc_value *before = ndfc_get(self->raised, key);
    const ndfc_value *mark = budget_mark(budget, total, before);
    if (!mark && !before)
        return;
    ndfc_value *trouble = trouble_of(budget, mark);
    if (!ndfc_equal(trouble, before))
        ndfc_ask_take(self->plugin, "trouble", ndfc_share(trouble), NULL, NULL);
    if (mark)
        ndfc_set(self->raised, key, trouble);
    else
        ndfc_unset(self->raised, key);
    ndfc_free(trouble);
    if (mark && !self->timer)
        self->timer = ndfc_after(self->plugin, READ_EVERY_MS, read_all, self);
}

/* Reading again */

static void on_read(void *context, const ndfc_value *answer, const char *error)
{
    reading *reading = context;
    if (!error)
        watch_note(reading->watch, reading->budget, ndfc_get_int(answer, "total"));
    ndfc_free(reading->budget);
    free(reading);
}

static bool counts_money(const watch *self)
{
    for (size_t i = 0; budget_option(i); i++)
        if (budget_is_money(budget_option(i)) && ndfc_set_anywhere(self->plugin, budget_option(i)))
            return true;
    return false;
}

/* The lowest limit that this option has anywhere, or infinity. */
static double strictest(const watch *self, const char *option)
{
    const ndfc_value *values = ndfc_get(ndfc_get(ndfc_setup(self->plugin), "chat_values"), option);
    double own = ndfc_get_float(self->config, option);
    double least = own > 0 ? own : INFINITY;
    for (size_t i = 0; i < ndfc_count(values); i++)
        if (ndfc_as_float(ndfc_at(values, i)) > 0)
            least = fmin(least, ndfc_as_float(ndfc_at(values, i)));
    return least;
}

/* The budget under the present settings, or NULL if it is off. A chat's own settings come only with
 * a call about that chat, so until the next call its budget stays as it was. But if every limit now
 * set is higher than its old one, it must have been raised, and the lowest of them is assumed. */
static ndfc_value *as_now_set(const watch *self, const ndfc_value *old)
{
    if (!ndfc_has(old, "option"))
        return counts_money(self) ? budget_of_unpriced(ndfc_get_text(old, "task")) : NULL;
    const ndfc_value *by_chat = ndfc_get(ndfc_setup(self->plugin), "chat_values");
    const char *stream = ndfc_get_text(old, "stream_id");
    const char *option = ndfc_get_text(old, "option");
    bool may_differ = ndfc_has(by_chat, option) || ndfc_has(by_chat, "cheaper_task") ||
                      ndfc_has(by_chat, "cheaper_percent") || ndfc_has(by_chat, "warn_percent");
    double least = *stream && may_differ ? strictest(self, option) : INFINITY;
    if (least <= strtod(ndfc_get_text(old, "limit"), NULL))
        return ndfc_share(old);

    ndfc_value *chat = ndfc_copy(self->config);
    if (isfinite(least))
        ndfc_set_take(chat, option, ndfc_float(least));
    ndfc_value *params = NDFC_MAP({"stream_id", ndfc_text(stream)},
                                  {"platform", ndfc_text_sized(stream, strcspn(stream, ":"))});
    ndfc_value *requests = budgets_check((guard_settings){self->config, chat}, params);
    const ndfc_value *request = ndfc_find(requests, "key", ndfc_get_text(old, "key"));
    ndfc_value *budget = ndfc_share(ndfc_get(request, "budget"));
    ndfc_free(requests);
    ndfc_free(params);
    ndfc_free(chat);
    return budget;
}

static void read_one(watch *self, const ndfc_value *old)
{
    ndfc_value *budget = as_now_set(self, old);
    if (!budget) {
        watch_note(self, old, 0);
        return;
    }
    reading *asked = ndfc_alloc(sizeof *asked);
    *asked = (reading){self, budget};
    ndfc_ask_take(self->plugin, "count",
                  NDFC_MAP({"key", ndfc_share(ndfc_get(budget, "key"))}, {"amount", ndfc_int(0)},
                           {"window_seconds", ndfc_int(BUDGET_WINDOW_SECONDS)},
                           {"spent_today", budget_measure(budget)}),
                  on_read, asked);
}

static void read_all(void *context)
{
    watch *self = context;
    ndfc_value *raised = ndfc_copy(self->raised);
    self->timer =
        ndfc_count(raised) ? ndfc_after(self->plugin, READ_EVERY_MS, read_all, self) : NULL;
    for (size_t i = 0; i < ndfc_count(raised); i++)
        read_one(self, ndfc_get(ndfc_at(raised, i), "data"));
    ndfc_free(raised);
}

/* Reads the budgets over all conversations, since one that has just been set or lowered may be
 * spent already. */
static void read_overall(watch *self)
{
    ndfc_value *requests = budgets_check((guard_settings){self->config, self->config}, NULL);
    for (size_t i = 0; i < ndfc_count(requests); i++)
        if (!ndfc_has(self->raised, ndfc_get_text(ndfc_at(requests, i), "key")))
            read_one(self, ndfc_get(ndfc_at(requests, i), "budget"));
    ndfc_free(requests);
}

static void take_over(void *context, const ndfc_value *troubles, const char *error)
{
    watch *self = context;
    if (error)
        return;
    for (size_t i = 0; i < ndfc_count(troubles); i++) {
        const ndfc_value *trouble = ndfc_at(troubles, i);
        const char *key = ndfc_get_text(ndfc_get(trouble, "data"), "key");
        if (ndfc_is(trouble, "name", "guard") && *key && !ndfc_has(self->raised, key))
            ndfc_set(self->raised, key, trouble);
    }
    ndfc_timer_cancel(self->timer);
    read_all(self);
    read_overall(self);
}

watch *watch_new(ndfc_plugin *plugin)
{
    watch *self = ndfc_alloc(sizeof *self);
    *self = (watch){plugin, ndfc_config(plugin), ndfc_map()};
    ndfc_ask_take(plugin, "troubles", ndfc_map(), take_over, self);
    return self;
}

void watch_free(watch *self)
{
    if (!self)
        return;
    ndfc_free(self->raised);
    free(self);
}
