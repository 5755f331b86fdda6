#include "chat/trace.h"

#include <stdlib.h>

#include "base/secret.h"
#include "chat/notice.h"
#include "hook/abridge.h"
#include "proto/codec.h"
#include "store/traces.h"

enum {
    MAX_KEPT_SIZE = 512 * 1024,
    MAX_KEPT_DEPTH = 16,
};

static int64_t elapsed_us(const turn *turn)
{
    return clock_ticks_us(turn->chat->clock) - turn->scope.began_us;
}

ndfc_value *trace_step(turn *turn, const char *kind)
{
    ndfc_value *step = NDFC_MAP({"kind", ndfc_text(kind)}, {"at_us", ndfc_int(elapsed_us(turn))});
    ndfc_push_take(turn->steps, step);
    return step;
}

void trace_note(turn *turn, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ndfc_value *text = ndfc_text_take(ndfc_vformat(format, arguments));
    va_end(arguments);
    ndfc_set_take(trace_step(turn, "note"), "text", text);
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

void trace_describe_request(ndfc_value *step, const model_request *request, ndfc_value *prompt)
{
    ndfc_set_take(step, "name", ndfc_text(request->name));
    ndfc_set_take(step, "task", ndfc_text(request->task));
    ndfc_set_take(step, "prompt", prompt);
}

int64_t trace_describe_answer(ndfc_value *step, const model_answer *answer)
{
    ndfc_set_take(step, "model", ndfc_text(answer->model));
    ndfc_set_take(step, "text", ndfc_text(answer->text));
    if (ndfc_count(answer->calls))
        ndfc_set(step, "calls", answer->calls);
    if (answer->usage)
        ndfc_set(step, "usage", answer->usage);
    if (answer->outcome != MODEL_ANSWERED)
        ndfc_set_take(step, "error", ndfc_text(answer->error));
    if (answer->outcome == MODEL_OVERFLOW)
        ndfc_set_take(step, "overflow", ndfc_bool(true));
    return ndfc_get_int(answer->usage, "total_tokens");
}

void trace_request(turn *turn, const char *kind, const model_request *request, ndfc_value *prompt)
{
    ndfc_replace_take(&turn->model_step, ndfc_share(trace_step(turn, kind)));
    trace_describe_request(turn->model_step, request, prompt);
}

void trace_answer(turn *turn, const model_answer *answer)
{
    ndfc_value *step = turn->model_step;
    ndfc_set_take(step, "us", ndfc_int(elapsed_us(turn) - ndfc_get_int(step, "at_us")));
    turn->tokens += trace_describe_answer(step, answer);
}

static ndfc_value *cite(const ndfc_value *message)
{
    return NDFC_MAP({"id", ndfc_share(ndfc_get(message, "id"))},
                    {"sender_id", ndfc_share(ndfc_get(message, "sender_id"))},
                    {"sender_name", ndfc_share(ndfc_get(message, "sender_name"))},
                    {"text", hook_abridge(ndfc_get(message, "text"))});
}

static void file_take(conversation *conversation, const ndfc_value *message, ndfc_value *trace)
{
    static const char *const told[] = {"outcome", "reason", "decided_by", "gate_reason", "tokens"};
    ndfc_replace_take(&trace, secret_redact_value(trace));
    int64_t id = store_add_trace(conversation->chat->store, conversation->id, trace);
    if (hooks_want(conversation->chat->hooks, EVENT_ON_TURN_END)) {
        ndfc_value *params = NDFC_MAP({"trace_id", ndfc_int(id)});
        for (size_t i = 0; i < NDFC_COUNT(told); i++)
            ndfc_set(params, told[i], ndfc_get(trace, told[i]));
        notice_send_take(conversation, EVENT_ON_TURN_END, message, params);
    }
    ndfc_free(trace);
}

void trace_write(turn *turn)
{
    bool about_arrivals = !ndfc_count(turn->unreads) || !turn->lines;
    const ndfc_value *messages =
        about_arrivals && ndfc_count(turn->received) ? turn->received : turn->unreads;
    turn->conversation->session.passes++;
    file_take(
        turn->conversation, ndfc_last(messages),
        NDFC_MAP(
            {"time", ndfc_float((double)turn->began_ms / SECOND_MS)},
            {"ms", ndfc_float((double)elapsed_us(turn) / 1000)},
            {"outcome", ndfc_text(turn->outcome)}, {"reason", ndfc_text(turn->reason)},
            {"tokens", ndfc_int(turn->tokens)}, {"cause", ndfc_text(turn->cause)},
            {"decided_by", ndfc_text(turn->decided_by)},
            {"gate_reason", ndfc_text(turn->gate_reason)}, {"persona", ndfc_text(turn->persona)},
            {"messages", messages ? ndfc_transform(messages, cite) : ndfc_list()},
            {"replies", ndfc_share(turn->spoken)}, {"steps", ndfc_share(turn->steps)},
            {"pass", ndfc_int(turn->conversation->session.passes)}, {"seed", ndfc_int(turn->seed)},
            {"horizon", ndfc_int(turn->horizon)}, {"readings", ndfc_share(turn->readings)},
            {"errand", ndfc_share(turn->errand)}, {"refreshed", ndfc_bool(turn->refreshed)}));
}

void trace_silence(conversation *conversation, const ndfc_value *message, const char *outcome,
                   const char *reason)
{
    int64_t now_ms = clock_now_ms(conversation->chat->clock);
    file_take(conversation, message,
              NDFC_MAP({"time", ndfc_float((double)now_ms / SECOND_MS)}, {"ms", ndfc_float(0)},
                       {"outcome", ndfc_text(outcome)}, {"reason", ndfc_text(reason)},
                       {"tokens", ndfc_int(0)}, {"cause", ndfc_text("message")},
                       {"decided_by", ndfc_text("")}, {"gate_reason", ndfc_text("")},
                       {"persona", ndfc_text("")}, {"messages", NDFC_LIST(cite(message))},
                       {"replies", ndfc_list()}, {"steps", ndfc_list()}));
}
