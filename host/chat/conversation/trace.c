#include "chat/conversation/trace.h"

#include <math.h>
#include <stdlib.h>

#include "chat/conversation/bill.h"
#include "chat/conversation/conversation.h"
#include "chat/conversation/notification.h"
#include "hook/abridge.h"
#include "proto/codec.h"
#include "proto/secret.h"
#include "store/traces.h"

enum {
    MAX_KEPT_SIZE = 512 * 1024,
    MAX_KEPT_DEPTH = 16,
    MAX_READINGS = 100,
};

const char *const cause_names[] = {
    [CAUSE_MESSAGE] = "message", [CAUSE_TIMER] = "timer",
    [CAUSE_JOB] = "job",         [CAUSE_RESUME] = "resume",
    [CAUSE_MANUAL] = "manual",   [CAUSE_RETRY] = "retry",
    [CAUSE_SEND] = "send",       [CAUSE_SENT] = "sent",
    [CAUSE_NOTICE] = "notice",   [CAUSE_EDIT] = "edit",
    [CAUSE_COMMAND] = "command", [CAUSE_CONTROL] = "control",
    [CAUSE_RECHECK] = "recheck", NULL,
};

const char *const cut_names[] = {
    [MODEL_CUT_NONE] = "",
    [MODEL_CUT_LENGTH] = "length",
    [MODEL_CUT_FILTER] = "filter",
    NULL,
};

const char *const refusal_names[] = {
    [MODEL_REFUSAL_NONE] = "",
    [MODEL_REFUSAL_UNCLEAR] = "unclear",
    [MODEL_REFUSAL_PICTURE] = "picture",
    [MODEL_REFUSAL_CONTENT] = "content",
    NULL,
};

const packed_field trace_fields[] = {
    PACKED_BY_NAME("cause", trace, cause, cause_names),
    PACKED("decided_by", trace, decided_by),
    PACKED("gate_reason", trace, gate_reason),
    PACKED("steps", trace, steps),
    PACKED("spoken", trace, replies),
    PACKED("tokens", trace, tokens),
    PACKED("began_ms", trace, began_ms),
    PACKED("seed", trace, seed),
    PACKED("horizon", trace, horizon),
    PACKED("errand", trace, job),
    PACKED("readings", trace, readings),
    PACKED("refreshed", trace, refreshed),
    PACKED("chosen_persona", trace, chosen_persona),
    PACKED("persona_ms", trace, persona_ms),
    PACKED("overlaps", trace, overlaps),
    PACKED("intake_steps", trace, intake_steps),
    PACKED("intake_us", trace, intake_us),
    {0},
};

static host_clock *clock_of(const trace *trace)
{
    return trace->conversation->chat->clock;
}

void trace_open(trace *trace, uint64_t seed, const ndfc_value *recorded)
{
    trace->seed = recorded ? ndfc_get_int(recorded, "seed") : (int64_t)seed;
    trace->began_ms = recorded ? llround(ndfc_get_float(recorded, "time") * SECOND_MS)
                               : clock_now_ms(clock_of(trace));
    trace->began_us = clock_ticks_us(clock_of(trace));
    trace->steps = ndfc_list();
}

void trace_clear(trace *trace)
{
    packed_clear(trace, trace_fields);
    ndfc_assign(&trace->reason, NULL);
}

int64_t trace_elapsed_us(const trace *trace)
{
    return clock_ticks_us(clock_of(trace)) - trace->began_us;
}

ndfc_value *trace_step(trace *trace, const char *kind)
{
    ndfc_value *step =
        NDFC_MAP({"kind", ndfc_text(kind)}, {"at_us", ndfc_int(trace_elapsed_us(trace))});
    ndfc_push_take(trace->steps, step);
    return step;
}

void trace_note(trace *trace, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ndfc_value *text = ndfc_text_take(ndfc_vformat(format, arguments));
    va_end(arguments);
    ndfc_set_take(trace_step(trace, "note"), "text", text);
}

bool trace_add_reading(trace *trace, const ndfc_value *reading)
{
    if (ndfc_count(trace->readings) >= MAX_READINGS)
        return false;
    if (!trace->readings)
        trace->readings = ndfc_list();
    ndfc_push(trace->readings, reading);
    return true;
}

void trace_add_intake(trace *trace, const ndfc_value *steps)
{
    int64_t length_us = 0;
    for (size_t i = 0; i < ndfc_count(steps); i++) {
        ndfc_value *step = ndfc_copy(ndfc_at(steps, i));
        int64_t at_us = ndfc_get_int(step, "at_us");
        length_us = at_us + ndfc_get_int(step, "us");
        ndfc_set_take(step, "at_us", ndfc_int(trace->intake_us + at_us));
        ndfc_push_take(trace->steps, step);
    }
    trace->intake_steps += (int64_t)ndfc_count(steps);
    trace->intake_us += length_us;
    trace->began_us -= length_us;
}

void trace_decide(trace *trace, outcome outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = ndfc_vformat(format, arguments);
    va_end(arguments);
    free(trace->reason);
    trace->reason = reason;
    trace->outcome = outcome;
}

ndfc_value *trace_bounded(const ndfc_value *value)
{
    ndfc_value *kept = hook_without_images(value);
    ndfc_buffer packed = {0};
    codec_encode(kept, &packed);
    if (packed.size > MAX_KEPT_SIZE || codec_depth(kept) > MAX_KEPT_DEPTH)
        ndfc_replace_take(&kept, NULL);
    free(packed.data);
    return kept;
}

void trace_describe_request_take(ndfc_value *step, const model_request *request, ndfc_value *prompt)
{
    ndfc_set_take(step, "name", ndfc_text(request->name));
    ndfc_set_take(step, "task", ndfc_text(request->task));
    ndfc_set_take(step, "prompt", prompt);
}

/* The usual bill has one item, which says no more than the step's `task` and `usage`. */
static void describe_bill(trace *trace, ndfc_value *step, const ndfc_value *bill)
{
    for (size_t i = 0; i < ndfc_count(bill); i++) {
        const ndfc_value *item = ndfc_at(bill, i);
        const ndfc_value *usage = ndfc_get(item, FIELD_USAGE);
        trace->tokens += usage_prompt_tokens(usage) + bill_written_tokens(usage);
        if (!ndfc_is(step, "task", ndfc_get_text(item, FIELD_TASK)) ||
            !ndfc_equal(usage, ndfc_get(step, "usage")) || i > 0)
            ndfc_set(step, "spent", bill);
    }
    ndfc_value *cost = bill_total_cost(bill);
    if (cost)
        ndfc_set_take(step, FIELD_COST, cost);
}

void trace_describe_answer(trace *trace, ndfc_value *step, const model_answer *answer,
                           const ndfc_value *bill)
{
    ndfc_set_take(step, "us", ndfc_int(trace_elapsed_us(trace) - ndfc_get_int(step, "at_us")));
    ndfc_set_take(step, "model", ndfc_text(answer->model));
    ndfc_set_take(step, "text", ndfc_text(answer->text));
    if (answer->written)
        ndfc_set_take(step, "written", ndfc_text(answer->written));
    if (answer->cut)
        ndfc_set_take(step, "cut", ndfc_text(cut_names[answer->cut]));
    if (answer->refusal)
        ndfc_set_take(step, "refusal", ndfc_text(refusal_names[answer->refusal]));
    if (ndfc_count(answer->calls))
        ndfc_set(step, "calls", answer->calls);
    if (answer->usage)
        ndfc_set(step, "usage", answer->usage);
    if (answer->outcome != MODEL_ANSWERED)
        ndfc_set_take(step, "error", ndfc_text(answer->error));
    if (answer->outcome == MODEL_OVERFLOW)
        ndfc_set_take(step, "overflow", ndfc_bool(true));
    if (answer->overtaken)
        ndfc_set_take(step, "overtaken", ndfc_bool(true));
    describe_bill(trace, step, bill);
}

static ndfc_value *cite(const ndfc_value *message)
{
    static const char *const extras[] = {FIELD_QUOTED, FIELD_IMAGES, FIELD_ATTACHMENTS};
    ndfc_value *cited =
        NDFC_MAP({FIELD_ID, ndfc_share(ndfc_get(message, FIELD_ID))},
                 {FIELD_SENDER_ID, ndfc_share(ndfc_get(message, FIELD_SENDER_ID))},
                 {FIELD_SENDER_NAME, ndfc_share(ndfc_get(message, FIELD_SENDER_NAME))},
                 {FIELD_TEXT, hook_abridge(ndfc_get(message, FIELD_TEXT))});
    for (size_t i = 0; i < NDFC_COUNT(extras); i++)
        if (ndfc_count(ndfc_get(message, extras[i])))
            ndfc_set_take(cited, extras[i], hook_abridge(ndfc_get(message, extras[i])));
    return cited;
}

static ndfc_value *list_or_empty(const ndfc_value *list)
{
    return list ? ndfc_share(list) : ndfc_list();
}

static ndfc_value *describe(const trace *trace, const ndfc_value *messages, const char *persona)
{
    return NDFC_MAP(
        {"time", ndfc_float((double)trace->began_ms / SECOND_MS)},
        {"ms", ndfc_float((double)trace_elapsed_us(trace) / 1000)},
        {FIELD_OUTCOME, ndfc_text(outcome_name(trace->outcome))},
        {FIELD_REASON, ndfc_text(trace->reason)}, {FIELD_TOKENS, ndfc_int(trace->tokens)},
        {FIELD_COST, bill_total_cost(trace->steps)},
        {"cause", ndfc_text(cause_names[trace->cause])},
        {FIELD_DECIDED_BY, ndfc_text(trace->decided_by)},
        {FIELD_GATE_REASON, ndfc_text(trace->gate_reason)}, {"persona", ndfc_text(persona)},
        {"messages", messages ? ndfc_transform(messages, cite) : ndfc_list()},
        {"replies", list_or_empty(trace->replies)}, {"steps", list_or_empty(trace->steps)});
}

static void save_take(conversation *conversation, const ndfc_value *message, ndfc_value *body)
{
    static const char *const told[] = {FIELD_OUTCOME,     FIELD_REASON, FIELD_DECIDED_BY,
                                       FIELD_GATE_REASON, FIELD_TOKENS, FIELD_COST};
    ndfc_value *sections = config_chat_sections(conversation->chat->config, conversation->stream);
    if (sections)
        ndfc_set_take(body, "sections", sections);
    ndfc_replace_take(&body, secret_redact_value(body));
    int64_t id = store_add_trace(conversation->chat->store, conversation->id, body);
    if (hooks_want(conversation->chat->hooks, EVENT_ON_TURN_END)) {
        ndfc_value *params = NDFC_MAP({FIELD_TRACE_ID, ndfc_int(id)});
        for (size_t i = 0; i < NDFC_COUNT(told); i++)
            ndfc_set(params, told[i], ndfc_get(body, told[i]));
        notification_send_take(conversation, EVENT_ON_TURN_END, message, params);
    }
    ndfc_free(body);
}

void trace_write_take(const trace *trace, const ndfc_value *messages, const char *persona,
                      ndfc_value *more)
{
    ndfc_value *body = describe(trace, messages, persona);
    ndfc_set_take(body, "seed", ndfc_int(trace->seed));
    ndfc_set_take(body, "horizon", ndfc_int(trace->horizon));
    ndfc_set(body, "readings", trace->readings);
    ndfc_set(body, TRACE_JOB_KEY, trace->job);
    ndfc_set_take(body, "refreshed", ndfc_bool(trace->refreshed));
    ndfc_set_take(body, TRACE_INTAKE_STEPS_KEY, ndfc_int(trace->intake_steps));
    if (trace->chosen_persona)
        ndfc_set_take(body, TRACE_PERSONA_KEY, ndfc_text(trace->chosen_persona));
    if (trace->persona_ms)
        ndfc_set_take(body, TRACE_PERSONA_TIME_KEY, ndfc_int(trace->persona_ms));
    if (trace->overlaps)
        ndfc_set(body, "overlaps", trace->overlaps);
    if (trace->intake_us)
        ndfc_set_take(body, "intake_us", ndfc_int(trace->intake_us));
    ndfc_set_all(body, more);
    ndfc_free(more);
    save_take(trace->conversation, ndfc_last(messages), body);
}

void trace_silence(conversation *conversation, const ndfc_value *message, outcome outcome,
                   const char *reason)
{
    trace trace = {conversation};
    ndfc_value *messages = NDFC_LIST(ndfc_share(message));
    trace_open(&trace, 0, NULL);
    trace_decide(&trace, outcome, "%s", reason);
    save_take(conversation, message, describe(&trace, messages, ""));
    trace_clear(&trace);
    ndfc_free(messages);
}
