#include "replay/compare.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "chat/conversation/trace.h"
#include "chat/outbox/attachments.h"

typedef struct comparison {
    const ndfc_value *recorded;
    ndfc_value *differences;
} comparison;

/* Adds a difference unless the texts are equal, and frees them. */
static void differ_take(const comparison *comparison, const char *kind, char *recorded,
                        char *replayed)
{
    const ndfc_value *trace = comparison->recorded;
    if (strcmp(recorded, replayed) != 0)
        ndfc_push_take(comparison->differences,
                       NDFC_MAP({"trace_id", ndfc_share(ndfc_get(trace, "id"))},
                                {"time", ndfc_share(ndfc_get(trace, "time"))},
                                {"message", ndfc_share(ndfc_last(ndfc_get(trace, "messages")))},
                                {"kind", ndfc_text(kind)}, {"recorded", ndfc_text(recorded)},
                                {"replayed", ndfc_text(replayed)}));
    free(recorded);
    free(replayed);
}

static char *decision_of(const ndfc_value *trace)
{
    if (!trace)
        return ndfc_strdup("no turn");
    const char *plugin = ndfc_get_text(trace, "decided_by");
    if (ndfc_is(trace, "outcome", "replied") && *plugin)
        return ndfc_format("replied: %s let it through. %s", plugin,
                           ndfc_get_text(trace, "gate_reason"));
    return ndfc_format("%s: %s", ndfc_get_text(trace, "outcome"), ndfc_get_text(trace, "reason"));
}

static void add_lines(ndfc_value *lines, const char *label, const char *text)
{
    while (*text) {
        size_t size = strcspn(text, "\n");
        if (size)
            ndfc_push_take(lines, ndfc_textf("%s: %.*s", label, (int)size, text));
        text += size + (text[size] != '\0');
    }
}

static void add_value(ndfc_value *lines, const char *label, const ndfc_value *value)
{
    bool is_text = !value || ndfc_type_of(value) == NDFC_TYPE_TEXT;
    char *json = is_text ? NULL : ndfc_json_write(value, NDFC_JSON_SORTED);
    add_lines(lines, label, json ? json : ndfc_as_text(value));
    free(json);
}

/* A request as lines. Earlier turns are left out: each was compared in its own time. */
static ndfc_value *request_lines(const ndfc_value *step)
{
    const ndfc_value *prompt = ndfc_get(step, "prompt");
    const ndfc_value *tools = ndfc_get(step, "tools");
    size_t question = 0;
    for (size_t i = 0; i < ndfc_count(prompt); i++)
        if (ndfc_is(ndfc_at(prompt, i), "role", "user"))
            question = i;

    ndfc_value *lines = ndfc_list();
    add_lines(lines, "task", ndfc_get_text(step, "task"));
    for (size_t i = 0; i < ndfc_count(prompt); i++) {
        const ndfc_value *message = ndfc_at(prompt, i);
        if (i < question && !ndfc_is(message, "role", "system"))
            continue;
        add_value(lines, ndfc_get_text(message, "role"), ndfc_get(message, "content"));
        add_value(lines, "calls", ndfc_get(message, "tool_calls"));
    }
    for (size_t i = 0; i < ndfc_count(tools); i++)
        add_value(lines, "offered", ndfc_get(ndfc_at(tools, i), "function"));
    ndfc_push_take(lines, ndfc_textf("earlier messages: %zu", question));
    return lines;
}

static char *lines_between(const ndfc_value *lines, size_t same_start, size_t same_end,
                           const ndfc_value *others)
{
    ndfc_buffer text = {0};
    for (size_t i = same_start; i + same_end < ndfc_count(lines); i++)
        if (!ndfc_holds_text(others, ndfc_as_text(ndfc_at(lines, i))))
            ndfc_buffer_join(&text, "\n", ndfc_as_text(ndfc_at(lines, i)));
    return ndfc_buffer_finish(&text);
}

/* Shows the lines that only one side has; or, if they were just moved about, all that differ. */
static bool compare_lines(const comparison *comparison, const ndfc_value *old,
                          const ndfc_value *new)
{
    if (ndfc_equal(old, new))
        return false;
    size_t fewer = ndfc_count(old) < ndfc_count(new) ? ndfc_count(old) : ndfc_count(new);
    size_t start = 0;
    size_t end = 0;
    while (start < fewer && ndfc_equal(ndfc_at(old, start), ndfc_at(new, start)))
        start++;
    while (start + end < fewer && ndfc_equal(ndfc_at(old, ndfc_count(old) - 1 - end),
                                             ndfc_at(new, ndfc_count(new) - 1 - end)))
        end++;
    size_t before = ndfc_count(comparison->differences);
    differ_take(comparison, "prompt", lines_between(old, start, end, new),
                lines_between(new, start, end, old));
    if (ndfc_count(comparison->differences) == before)
        differ_take(comparison, "prompt", lines_between(old, start, end, NULL),
                    lines_between(new, start, end, NULL));
    return true;
}

static ndfc_value *requests_of(const ndfc_value *trace, const char *kind, size_t first_step)
{
    const ndfc_value *steps = ndfc_get(trace, "steps");
    ndfc_value *requests = ndfc_list();
    for (size_t i = first_step; i < ndfc_count(steps); i++)
        if (ndfc_is(ndfc_at(steps, i), "kind", kind))
            ndfc_push_take(requests, request_lines(ndfc_at(steps, i)));
    return requests;
}

/* Only the first request that differs: the later ones repeat it. */
static void compare_prompts(const comparison *comparison, const ndfc_value *replayed,
                            const char *kind)
{
    /* A restart loses the steps of intake, so they are compared only where both have them. */
    size_t old_intake = (size_t)ndfc_get_int(comparison->recorded, TRACE_INTAKE_STEPS_KEY);
    size_t new_intake = (size_t)ndfc_get_int(replayed, TRACE_INTAKE_STEPS_KEY);
    bool skips = ndfc_has(comparison->recorded, TRACE_INTAKE_STEPS_KEY) && old_intake != new_intake;
    ndfc_value *old = requests_of(comparison->recorded, kind, skips ? old_intake : 0);
    ndfc_value *new = requests_of(replayed, kind, skips ? new_intake : 0);
    for (size_t i = 0; i < ndfc_count(old) && i < ndfc_count(new); i++)
        if (compare_lines(comparison, ndfc_at(old, i), ndfc_at(new, i)))
            break;
    ndfc_free(old);
    ndfc_free(new);
}

static char *reply_of(const ndfc_value *reply)
{
    const ndfc_value *parts = ndfc_get(reply, "parts");
    ndfc_buffer text = {0};
    if (reply && !ndfc_is(reply, "verdict", "send"))
        ndfc_buffer_printf(&text, "(%s)", ndfc_get_text(reply, "verdict"));
    for (size_t i = 0; i < ndfc_count(parts); i++)
        ndfc_buffer_join(&text, "\n", ndfc_get_text(ndfc_at(parts, i), "text"));
    if (!ndfc_count(parts))
        ndfc_buffer_join(&text, "\n", ndfc_get_text(reply, "text"));
    char *names = attachments_names(ndfc_get(reply, "attachments"));
    ndfc_buffer_join(&text, "\n", names);
    free(names);
    return ndfc_buffer_finish(&text);
}

void compare_turns(const ndfc_value *recorded, const ndfc_value *replayed,
                   const ndfc_value *missing, ndfc_value *differences)
{
    const comparison comparison = {recorded, differences};
    compare_prompts(&comparison, replayed, "complete");
    compare_prompts(&comparison, replayed, "model");
    if (ndfc_count(missing)) {
        char *asked = ndfc_text_join(missing, " or for ");
        differ_take(&comparison, "unanswered", decision_of(recorded),
                    ndfc_format("It goes further, and the recording has no answer for %s.", asked));
        free(asked);
        return;
    }
    if (!ndfc_is(replayed, "outcome", ndfc_get_text(recorded, "outcome")) ||
        !ndfc_is(replayed, "decided_by", ndfc_get_text(recorded, "decided_by")))
        differ_take(&comparison, "decision", decision_of(recorded), decision_of(replayed));

    const ndfc_value *old = ndfc_get(recorded, "replies");
    const ndfc_value *new = ndfc_get(replayed, "replies");
    for (size_t i = 0; i < ndfc_count(old) || i < ndfc_count(new); i++)
        differ_take(&comparison, "reply", reply_of(ndfc_at(old, i)), reply_of(ndfc_at(new, i)));
}
