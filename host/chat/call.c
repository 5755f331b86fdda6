/* One call of the model's, from the check for duplicates to the result that it reads. Every call
 * gets a result, whatever becomes of it: providers refuse a request that leaves one open. */
#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "chat/steps.h"
#include "chat/trace.h"
#include "hook/abridge.h"

static const double result_share = 0.2;

const ndfc_value *call_in_hand(const turn *turn)
{
    return ndfc_at(turn->calls, (size_t)turn->call_index);
}

const char *call_name(const turn *turn)
{
    return ndfc_get_text(call_in_hand(turn), "name");
}

void call_settle(turn *turn, const char *phrase, const char *detail)
{
    char *text = chat_phrase_with(turn->chat, phrase, "detail", detail ? detail : "");
    ndfc_replace_take(&turn->call.result, ndfc_text_take(ndfc_text_trim(text)));
    turn->call.settled = true;
    free(text);
}

void call_settle_uncertain(turn *turn, const char *problem)
{
    call_settle(turn, "result_uncertain", problem);
    turn->call.must_read = true;
    turn->call.repeatable = actions_have(call_name(turn)); /* the host's own are never half done */
}

static void prepare(turn *turn, seam *seam)
{
    (void)seam;
    if (turn->call_index > 0 && !turn->running)
        turn_checkpoint(turn); /* what the last call said need not wait for this one */
    if (!turn->brief)
        turn->brief = session_brief(turn);
    const ndfc_value *call = call_in_hand(turn);
    const ndfc_value *tool = ndfc_find(ndfc_get(turn->brief, "registry"), "name", call_name(turn));
    ndfc_free(turn->call.args);
    ndfc_free(turn->call.result);
    ndfc_free(turn->call.returned);
    turn->call = (turn_call){
        .tool = tool,
        .args = ndfc_share(ndfc_get(call, "args")),
        .kind = "normal",
        .must_read = !ndfc_get_bool(tool, "action"),
        .began_us = clock_ticks_us(turn->chat->clock),
    };
    if (turn->running) {
        call_settle_uncertain(turn, "The host stopped while it was running.");
    } else if (turn->rejection) {
        call_settle(turn, "result_skipped", NULL);
        turn->call.repeatable = true;
    } else if (ndfc_get(call, "error")) {
        call_settle(turn, "result_arguments", ndfc_get_text(call, "error"));
        turn->call.must_read = turn->call.repeatable = true;
    }
}

bool call_is_open(const turn *turn)
{
    return !turn->call.settled;
}

static ndfc_value *signature(const ndfc_value *call)
{
    char *args = ndfc_json_write(ndfc_get(call, "args"), NDFC_JSON_SORTED);
    ndfc_value *signature = ndfc_textf("%s:%s", ndfc_get_text(call, "name"), args);
    free(args);
    return signature;
}

ndfc_value *call_signatures(const turn *turn)
{
    return ndfc_transform(turn->made_calls, signature);
}

static ndfc_value *propose_duplicate(turn *turn)
{
    return NDFC_MAP({"call", ndfc_share(call_in_hand(turn))}, {"is_duplicate", ndfc_bool(false)});
}

static void find_duplicate(turn *turn, seam *seam)
{
    for (size_t i = 0; i < ndfc_count(turn->made_calls); i++) {
        const ndfc_value *made = ndfc_at(turn->made_calls, i);
        if (ndfc_is(made, "name", call_name(turn)) &&
            ndfc_equal(ndfc_get(made, "args"), turn->call.args))
            seam_fill_take(seam, "is_duplicate", ndfc_bool(true));
    }
}

static void heed_duplicate(turn *turn, const seam *seam)
{
    /* To wait a second time is harmless, and the model means it. */
    bool waits = strcmp(call_name(turn), "pass_and_wait") == 0 && !turn->passed;
    if (!ndfc_get_bool(seam->params, "is_duplicate") || (waits && !seam->acted))
        return;
    call_settle(turn, "result_duplicate", NULL);
    turn->call.kind = "duplicate";
    turn->call.repeatable = true;
}

static bool is_listed(const ndfc_value *senders, const char *platform, const ndfc_value *message)
{
    const char *sender = ndfc_get_text(message, "sender_id");
    char *in_full = ndfc_format("%s:%s", platform, sender);
    bool listed = ndfc_holds_text(senders, in_full) ||
                  (*sender && !strchr(sender, ':') && ndfc_holds_text(senders, sender));
    free(in_full);
    return listed;
}

/* Anyone whose message is in this turn may have been the one who asked. */
static void check_senders(turn *turn, seam *seam)
{
    (void)seam;
    const ndfc_value *senders = ndfc_get(turn->call.tool, "senders");
    const char *platform = ndfc_get_text(turn->conversation->identity, "platform");
    bool allowed = !senders || is_listed(senders, platform, turn->trigger);
    for (size_t i = 0; senders && i < ndfc_count(turn->unreads); i++)
        allowed = allowed && is_listed(senders, platform, ndfc_at(turn->unreads, i));
    if (allowed)
        return;
    call_settle(turn, "result_denied",
                "Only listed senders may ask for this tool, and someone else wrote in this turn.");
    turn->call.must_read = true;
}

static ndfc_value *propose_text(turn *turn)
{
    return NDFC_MAP({"call_name", ndfc_text(call_name(turn))}, {"kind", ndfc_text(turn->call.kind)},
                    {"args", ndfc_share(turn->call.args)},
                    {"result", ndfc_share(turn->call.result)}, {"result_text", ndfc_text("")});
}

static void write_text(turn *turn, seam *seam)
{
    const ndfc_value *result = turn->call.result;
    ndfc_value *text = NULL;
    if (!result)
        text = ndfc_text(chat_phrase(turn->chat, "result_done"));
    else if (ndfc_type_of(result) == NDFC_TYPE_TEXT)
        text = ndfc_share(result);
    else
        text = ndfc_text_take(ndfc_json_write(result, NDFC_JSON_COMPACT));
    seam_fill_take(seam, "result_text", text);
}

void call_answer(turn *turn, const char *text)
{
    context_add_take(&turn->conversation->context, PASSAGE_TOOL,
                     NDFC_MAP({"role", ndfc_text("tool")},
                              {"tool_call_id", ndfc_share(ndfc_get(call_in_hand(turn), "id"))},
                              {"content", ndfc_text(text)}));
    turn->call_index++;
    turn->running = false;
}

static void trace_call(turn *turn, const ndfc_value *text)
{
    const turn_call *call = &turn->call;
    ndfc_value *step = trace_step(turn, "tool");
    ndfc_set_take(step, "at_us", ndfc_int(call->began_us - turn->scope.began_us));
    ndfc_set_take(step, "us", ndfc_int(clock_ticks_us(turn->chat->clock) - call->began_us));
    ndfc_set_take(step, "name", ndfc_text(call_name(turn)));
    ndfc_set_take(step, "args", hook_abridge(call->args));
    ndfc_set(step, "result", text);
    ndfc_set_take(step, "result_kind", ndfc_text(call->kind));
    if (actions_have(call_name(turn)) && !call->replaced)
        return;

    /* For a replay, which does not run it. */
    ndfc_set(step, "call_id", ndfc_get(call_in_hand(turn), "id"));
    ndfc_set_take(step, "must_read", ndfc_bool(call->must_read));
    ndfc_set_take(step, "replaced", ndfc_bool(call->replaced));
    ndfc_value *returned = trace_bounded(call->returned);
    if ((returned || !call->returned) && !ndfc_equal(returned, text))
        ndfc_set(step, "returned", returned);
    ndfc_free(returned);
}

static void take_text(turn *turn, const seam *seam)
{
    const turn_call *call = &turn->call;
    ndfc_value *texts = NDFC_LIST(ndfc_share(ndfc_get(seam->params, "result_text")));
    ndfc_value *fitted = context_fit_texts(texts, turn->chat->config, result_share);
    trace_call(turn, ndfc_at(fitted, 0));
    if (!call->repeatable)
        ndfc_push(turn->made_calls, call_in_hand(turn));
    turn->must_read |= call->must_read;
    call_answer(turn, ndfc_as_text(ndfc_at(fitted, 0)));
    ndfc_free(fitted);
    ndfc_free(texts);
}

const step call_steps[] = {
    {"prepare it", .act = prepare},
    {"look for a duplicate", call_is_open, .event = EVENT_DEDUPE_TOOL_CALL, propose_duplicate,
     find_duplicate, .resume = heed_duplicate},
    {"check who asked", call_is_open, .act = check_senders},
    {"run it", call_is_open, .inner = run_steps},
    {"write its result", .event = EVENT_FORMAT_TOOL_RESULT, propose_text, write_text,
     .resume = take_text},
    {0},
};
