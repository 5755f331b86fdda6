#include "chat/tools/call.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "chat/outbox/review.h"
#include "chat/prompt/briefing.h"
#include "chat/prompt/window.h"
#include "chat/tools/execute.h"
#include "hook/abridge.h"

static const double result_share = 0.2;

static void prepare(run *run, seam *seam)
{
    (void)seam;
    tools *tools = run->tools;
    if (tools->index > 0 && !tools->running)
        run->kind->checkpoint(run); /* This sends the last call's reply without delay. */
    const ndfc_value *call = call_current(run);
    const ndfc_value *tool = ndfc_find(briefing_brief(run)->registry, FIELD_NAME, call_name(run));
    call_state_clear(&tools->call);
    tools->call = (call_state){
        .tool = tool,
        .args = ndfc_share(tool_call_args(call)),
        .kind = RESULT_KIND_NORMAL,
        .must_read = !tool_action(tool),
        .began_us = trace_elapsed_us(&run->trace),
    };
    if (tools->running) {
        call_conclude_uncertain(run, "The host stopped while it was running.");
    } else if (run->review->rejection) {
        call_conclude(run, "result_skipped", NULL);
        tools->call.repeatable = true;
    } else if (ndfc_get(call, FIELD_ERROR)) {
        call_conclude(run, "result_arguments", tool_call_error(call));
        tools->call.must_read = tools->call.repeatable = true;
    }
}

static ndfc_value *propose_duplicate(run *run)
{
    return NDFC_MAP({FIELD_CALL, ndfc_share(call_current(run))},
                    {FIELD_IS_DUPLICATE, ndfc_bool(false)});
}

static void find_duplicate(run *run, seam *seam)
{
    for (size_t i = 0; i < ndfc_count(run->tools->made_calls); i++) {
        const ndfc_value *made = ndfc_at(run->tools->made_calls, i);
        if (ndfc_is(made, FIELD_NAME, call_name(run)) &&
            ndfc_equal(ndfc_get(made, FIELD_ARGS), run->tools->call.args))
            seam_fill_take(seam, FIELD_IS_DUPLICATE, ndfc_bool(true));
    }
}

static void take_duplicate(run *run, const seam *seam)
{
    /* To wait a second time is harmless, and the model means it. */
    bool waits = strcmp(call_name(run), "pass_and_wait") == 0 && !run->tools->pause.passed;
    if (!ndfc_get_bool(seam->params, FIELD_IS_DUPLICATE) || (waits && !seam->acted))
        return;
    call_conclude(run, "result_duplicate", NULL);
    run->tools->call.kind = RESULT_KIND_DUPLICATE;
    run->tools->call.repeatable = true;
}

static bool is_listed(const ndfc_value *senders, const char *platform, const ndfc_value *message)
{
    const char *sender = message_sender_id(message);
    char *in_full = ndfc_format("%s:%s", platform, sender);
    bool listed = ndfc_holds_text(senders, in_full) ||
                  (*sender && !strchr(sender, ':') && ndfc_holds_text(senders, sender));
    free(in_full);
    return listed;
}

/* Anyone whose message is in this turn may have been the one who asked. */
static void check_senders(run *run, seam *seam)
{
    (void)seam;
    const ndfc_value *senders = ndfc_get(run->tools->call.tool, FIELD_SENDERS);
    const char *platform = conversation_platform(run->conversation);
    bool allowed = !senders || is_listed(senders, platform, run->subject.trigger);
    for (size_t i = 0; senders && i < ndfc_count(run->subject.unreads); i++)
        allowed = allowed && is_listed(senders, platform, ndfc_at(run->subject.unreads, i));
    if (allowed)
        return;
    call_conclude(
        run, "result_denied",
        "Only listed senders may ask for this tool, and someone else wrote in this turn.");
    run->tools->call.must_read = true;
}

static ndfc_value *propose_text(run *run)
{
    return NDFC_MAP({FIELD_CALL_NAME, ndfc_text(call_name(run))},
                    {FIELD_KIND, ndfc_text(result_kind_name(run->tools->call.kind))},
                    {FIELD_ARGS, ndfc_share(run->tools->call.args)},
                    {FIELD_RESULT, ndfc_share(run->tools->call.result)},
                    {FIELD_RESULT_TEXT, ndfc_text("")});
}

static void write_text(run *run, seam *seam)
{
    const ndfc_value *result = run->tools->call.result;
    ndfc_value *text = NULL;
    if (!result)
        text = ndfc_text(chat_phrase(run->chat, "result_done"));
    else if (ndfc_type_of(result) == NDFC_TYPE_TEXT)
        text = ndfc_share(result);
    else
        text = ndfc_text_take(ndfc_json_write(result, NDFC_JSON_COMPACT));
    seam_fill_take(seam, FIELD_RESULT_TEXT, text);
}

static void trace_call(run *run, const ndfc_value *text)
{
    const call_state *call = &run->tools->call;
    ndfc_value *step = trace_step(&run->trace, "tool");
    ndfc_set_take(step, "at_us", ndfc_int(call->began_us));
    ndfc_set_take(step, "us", ndfc_int(trace_elapsed_us(&run->trace) - call->began_us));
    ndfc_set_take(step, "name", ndfc_text(call_name(run)));
    ndfc_set_take(step, "args", hook_abridge(call->args));
    ndfc_set(step, "result", text);
    ndfc_set_take(step, "result_kind", ndfc_text(result_kind_name(call->kind)));
    if (schema_is_action(call_name(run)) && !call->replaced)
        return;

    /* The rest is for a replay, which does not run the call. */
    ndfc_set(step, "call_id", ndfc_get(call_current(run), FIELD_ID));
    if (call->attachments)
        ndfc_set(step, FIELD_ATTACHMENTS, call->attachments);
    else if (call->remark)
        ndfc_set_take(step, "remark", ndfc_text(call->remark));
    ndfc_set_take(step, "must_read", ndfc_bool(call->must_read));
    ndfc_set_take(step, "replaced", ndfc_bool(call->replaced));
    ndfc_value *returned = trace_bounded(call->returned);
    if ((returned || !call->returned) && !ndfc_equal(returned, text))
        ndfc_set(step, "returned", returned);
    ndfc_free(returned);
}

static void take_text(run *run, const seam *seam)
{
    const call_state *call = &run->tools->call;
    ndfc_value *texts = NDFC_LIST(ndfc_share(ndfc_get(seam->params, FIELD_RESULT_TEXT)));
    ndfc_value *fitted = window_fit_texts(texts, run->chat->config, result_share);
    trace_call(run, ndfc_at(fitted, 0));
    if (!call->repeatable)
        ndfc_push(run->tools->made_calls, call_current(run));
    run->tools->must_read |= call->must_read;
    if (call->remark)
        ndfc_push_take(fitted, ndfc_text(call->remark));
    char *answer = ndfc_text_join(fitted, "\n");
    if (tool_fleeting(call->tool)) {
        run->tools->fleeting = run->tools->fleeting ? run->tools->fleeting : ndfc_list();
        ndfc_push_take(run->tools->fleeting, ndfc_int(run->conversation->context.end));
    }
    call_answer(run, answer);
    free(answer);
    ndfc_free(fitted);
    ndfc_free(texts);
}

const step call_steps[] = {
    {"prepare it", .act = prepare},
    {"look for a duplicate", call_is_open, .event = EVENT_DEDUPE_TOOL_CALL, propose_duplicate,
     find_duplicate, .resume = take_duplicate},
    {"check who asked", call_is_open, .act = check_senders},
    {"run it", call_is_open, .inner = execute_steps},
    {"write its result", .event = EVENT_FORMAT_TOOL_RESULT, propose_text, write_text,
     .resume = take_text},
    {0},
};
