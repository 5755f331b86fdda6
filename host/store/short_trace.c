#include "store/short_trace.h"

#include <string.h>

/* These are part of the store's format. */
static const char values_key[] = "short";
static const char *const trace_keys[] = {
    "time",  "ms",         "outcome",     "reason",  "tokens",    "cost",
    "cause", "decided_by", "gate_reason", "persona", "replies",   "steps",
    "seed",  "horizon",    "readings",    "errand",  "refreshed", "intake_steps",
};
static const char *const handler_keys[] = {"event",    "plugin", "at_us", "us",
                                           "decision", "note",   "set"};

typedef ndfc_value *reason_change(const ndfc_value *reason, const char *gate_reason);

/* A text that ends with the gate's reason becomes a list that holds what comes before that. */
static ndfc_value *cut_reason(const ndfc_value *reason, const char *gate_reason)
{
    size_t size = strlen(gate_reason);
    const char *text = ndfc_as_text(reason);
    if (!size || strlen(text) < size || strcmp(text + strlen(text) - size, gate_reason) != 0)
        return ndfc_share(reason);
    return NDFC_LIST(ndfc_text_sized(text, strlen(text) - size));
}

static ndfc_value *restore_reason(const ndfc_value *reason, const char *gate_reason)
{
    if (ndfc_type_of(reason) != NDFC_TYPE_LIST)
        return ndfc_share(reason);
    return ndfc_textf("%s%s", ndfc_as_text(ndfc_at(reason, 0)), gate_reason);
}

static ndfc_value *with_reason(const ndfc_value *map, reason_change *change,
                               const char *gate_reason)
{
    ndfc_value *copy = ndfc_copy(map);
    if (ndfc_has(map, "reason"))
        ndfc_set_take(copy, "reason", change(ndfc_get(map, "reason"), gate_reason));
    return copy;
}

/* A handler's step becomes a list, with nil for what it lacks. */
static ndfc_value *shorten_step(const ndfc_value *step, const char *gate_reason)
{
    ndfc_value *values = ndfc_list();
    size_t found = 0;
    for (size_t i = 0; i < NDFC_COUNT(handler_keys); i++) {
        const ndfc_value *value = ndfc_get(step, handler_keys[i]);
        ndfc_push_take(values, with_reason(value, cut_reason, gate_reason));
        found += value != NULL;
    }
    if (!ndfc_is(step, "kind", "handler") || found + 1 != ndfc_count(step))
        ndfc_replace_take(&values, ndfc_share(step));
    return values;
}

static ndfc_value *expand_step(const ndfc_value *values, const char *gate_reason)
{
    if (ndfc_type_of(values) != NDFC_TYPE_LIST)
        return ndfc_share(values);
    ndfc_value *step = NDFC_MAP({"kind", ndfc_text("handler")});
    for (size_t i = 0; i < NDFC_COUNT(handler_keys); i++)
        if (ndfc_at(values, i))
            ndfc_set_take(step, handler_keys[i],
                          with_reason(ndfc_at(values, i), restore_reason, gate_reason));
    return step;
}

static ndfc_value *change_steps(const ndfc_value *trace,
                                ndfc_value *(*change)(const ndfc_value *step, const char *))
{
    const ndfc_value *steps = ndfc_get(trace, "steps");
    ndfc_value *changed = ndfc_list();
    for (size_t i = 0; i < ndfc_count(steps); i++)
        ndfc_push_take(changed, change(ndfc_at(steps, i), ndfc_get_text(trace, "gate_reason")));
    return changed;
}

ndfc_value *short_trace_of(const ndfc_value *trace)
{
    if (ndfc_count(ndfc_get(trace, "replies")) || ndfc_get_int(trace, "tokens"))
        return ndfc_share(trace);
    ndfc_value *rest = with_reason(trace, cut_reason, ndfc_get_text(trace, "gate_reason"));
    ndfc_set_take(rest, "steps", change_steps(trace, shorten_step));
    ndfc_value *values = ndfc_list_sized(NDFC_COUNT(trace_keys));
    for (size_t i = 0; i < NDFC_COUNT(trace_keys) && ndfc_has(rest, trace_keys[i]); i++) {
        ndfc_push(values, ndfc_get(rest, trace_keys[i]));
        ndfc_unset(rest, trace_keys[i]);
    }
    ndfc_set_take(rest, values_key, values);
    return rest;
}

ndfc_value *short_trace_expand(const ndfc_value *stored)
{
    const ndfc_value *values = ndfc_get(stored, values_key);
    if (!values)
        return ndfc_share(stored);
    ndfc_value *fields = ndfc_map();
    for (size_t i = 0; i < NDFC_COUNT(trace_keys) && i < ndfc_count(values); i++)
        ndfc_set(fields, trace_keys[i], ndfc_at(values, i));
    ndfc_set_all(fields, stored);
    ndfc_unset(fields, values_key);
    ndfc_value *trace = with_reason(fields, restore_reason, ndfc_get_text(fields, "gate_reason"));
    ndfc_set_take(trace, "steps", change_steps(fields, expand_step));
    ndfc_free(fields);
    return trace;
}
