#include "chat/tools/tools.h"

#include <stdlib.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "chat/prompt/summary_use.h"

const packed_field tools_fields[] = {
    PACKED("rounds", tools, rounds),
    PACKED("calls", tools, calls),
    PACKED("aside", tools, aside),
    PACKED("call_index", tools, index),
    PACKED("running", tools, running),
    PACKED("made_calls", tools, made_calls),
    PACKED("used_tools", tools, used_tools),
    PACKED("fleeting", tools, fleeting),
    PACKED("must_read", tools, must_read),
    PACKED("offered", tools, made.offered),
    PACKED("spare", tools, made.spare),
    PACKED("passed", tools, pause.passed),
    PACKED("wait_seconds", tools, pause.wait_seconds),
    PACKED("stopped", tools, pause.stopped),
    PACKED("stop_minutes", tools, pause.stop_minutes),
    {0},
};

void call_state_clear(call_state *call)
{
    ndfc_free(call->args);
    ndfc_free(call->result);
    ndfc_free(call->returned);
    ndfc_free(call->attachments);
    free(call->remark);
    *call = (call_state){0};
}

void tools_clear(tools *tools)
{
    call_state_clear(&tools->call);
    ndfc_free(tools->made.chosen);
    packed_clear(tools, tools_fields);
}

const ndfc_value *call_current(const run *run)
{
    return ndfc_at(run->tools->calls, (size_t)run->tools->index);
}

const char *call_name(const run *run)
{
    return tool_call_name(call_current(run));
}

void call_conclude(run *run, const char *phrase, const char *detail)
{
    char *text = chat_phrase_with(run->chat, phrase, "detail", detail ? detail : "");
    ndfc_replace_take(&run->tools->call.result, ndfc_text_take(ndfc_text_trim(text)));
    run->tools->call.concluded = true;
    free(text);
}

void call_conclude_uncertain(run *run, const char *problem)
{
    call_conclude(run, "result_uncertain", problem);
    run->tools->call.must_read = true;
    /* A built-in action is stored whole or not at all, so it is safe to make again. */
    run->tools->call.repeatable = schema_is_action(call_name(run));
}

bool call_is_open(const run *run)
{
    return !run->tools->call.concluded;
}

static ndfc_value *signature(const ndfc_value *call)
{
    char *args = ndfc_json_write(ndfc_get(call, FIELD_ARGS), NDFC_JSON_SORTED);
    ndfc_value *signature = ndfc_textf("%s:%s", tool_call_name(call), args);
    free(args);
    return signature;
}

ndfc_value *call_signatures(const run *run)
{
    return ndfc_transform(run->tools->made_calls, signature);
}

void call_answer(run *run, const char *text)
{
    context_add_take(&run->conversation->context, PASSAGE_TOOL,
                     NDFC_MAP({"role", ndfc_text("tool")},
                              {"tool_call_id", ndfc_share(ndfc_get(call_current(run), FIELD_ID))},
                              {"content", ndfc_text(text)}));
    run->tools->index++;
    run->tools->running = false;
}

static bool is_fleeting(const tools *tools, int64_t number)
{
    for (size_t i = 0; i < ndfc_count(tools->fleeting); i++)
        if (ndfc_as_int(ndfc_at(tools->fleeting, i)) == number)
            return true;
    return false;
}

/* To replace a passage gives them all new numbers, so the old ones are read from a copy. */
void tools_forget_fleeting(run *run)
{
    if (!run->tools->fleeting)
        return;
    size_t queued = summary_count_queued(run->conversation);
    context before = context_copy(&run->conversation->context);
    for (size_t i = 0; i < before.count; i++) {
        if (!is_fleeting(run->tools, before.passages[i].number))
            continue;
        ndfc_value *message = ndfc_json(ndfc_as_text(before.passages[i].json));
        ndfc_set_take(message, "content", ndfc_text(chat_phrase(run->chat, "result_gone")));
        context_replace(&run->conversation->context, i, message);
        ndfc_free(message);
    }
    context_unload(&before);
    summary_keep_queued(run->conversation, queued);
}
