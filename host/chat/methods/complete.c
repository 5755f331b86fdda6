/* `complete`: a model call for a plugin. The run that waits for that plugin records it. */
#include "chat/conversation/bill.h"
#include "chat/conversation/notification.h"
#include "chat/conversation/run.h"
#include "chat/conversation/spending.h"
#include "chat/methods/methods.h"
#include "chat/turn/priority.h"

/* The trace's step stays with the request until the answer comes, since the run may end first. */
static void begin_record(request *request, const model_request *asked, const run *run)
{
    request->lane = run ? run->kind->lane : LANE_TURN;
    ndfc_value *step = ndfc_map();
    trace_describe_request_take(step, asked, trace_bounded(asked->messages));
    ndfc_set_take(request->kept, "step", step);
    ndfc_set_take(request->kept, FIELD_STREAM_ID, ndfc_text(asked->stream_id));
    ndfc_set(request->kept, "sender", run ? run->scope.common : NULL);
}

static void end_record(const request *request, spender spender, const model_answer *answer,
                       const ndfc_value *bill)
{
    const ndfc_value *begun = ndfc_get(request->kept, "step");
    run *run = spender.conversation->runs[request->lane];
    if (run && !ndfc_get_bool(request->kept, "forgotten")) {
        ndfc_value *step = trace_step(&run->trace, "complete");
        ndfc_set_all(step, begun);
        ndfc_set_take(step, "at_us", ndfc_int(request->began_us - run->trace.began_us));
        trace_describe_answer(&run->trace, step, answer, bill);
        if (answer->overtaken)
            priority_void_gate(run);
    }
    if (answer->usage && hooks_want(request->chat->hooks, EVENT_AFTER_COMPLETE))
        notification_send_take(spender.conversation, EVENT_AFTER_COMPLETE, spender.message,
                               NDFC_MAP({FIELD_REQUEST_NAME, ndfc_share(ndfc_get(begun, "name"))},
                                        {FIELD_USAGE, ndfc_share(answer->usage)}));
}

void methods_forget_completions(conversation *conversation)
{
    for (request *each = conversation->chat->requests; each; each = each->next)
        if (each->asking && ndfc_is(each->kept, FIELD_STREAM_ID, conversation->stream))
            ndfc_set_take(each->kept, "forgotten", ndfc_bool(true));
}

static ndfc_value *present(const model_answer *answer, const ndfc_value *bill)
{
    return NDFC_MAP({"text", ndfc_text(answer->text)},
                    {"tool_calls", answer->calls ? ndfc_share(answer->calls) : ndfc_list()},
                    {"usage", ndfc_share(answer->usage)}, {"model", ndfc_text(answer->model)},
                    {FIELD_COST, bill_total_cost(bill)});
}

static void completed(void *context, const model_answer *answer)
{
    request *request = context;
    chat *chat = request->chat;
    request->asking = NULL;
    const char *stream = optional_text(request->kept, FIELD_STREAM_ID);
    spender spender = {stream ? conversation_open(chat, stream, CHAT_TYPE_NONE) : NULL,
                       ndfc_get(request->kept, "sender")};
    ndfc_value *bill = spending_count(chat, spender, ndfc_get(request->kept, "noted"), answer);
    if (spender.conversation)
        end_record(request, spender, answer, bill);
    if (answer->outcome == MODEL_ANSWERED)
        request_answer_take(request, present(answer, bill));
    else if (answer->overtaken)
        request_refuse_as_overtaken(request, answer->error);
    else
        request_refuse(request, "%s", answer->error);
    ndfc_free(bill);
}

static void overtake(request *request)
{
    if (request->asking)
        request->chat->model->cancel(request->chat->model, request->asking);
    completed(request, &(model_answer){.outcome = MODEL_FAILED,
                                       .error = "overtaken by a message for the bot",
                                       .model = "",
                                       .text = "",
                                       .overtaken = true});
}

void methods_overtake_gate(run *turn, const ndfc_value *message)
{
    priority_note_arrival(turn, message);
    if (!priority_is_overtaken(turn))
        return;
    request *next = NULL;
    for (request *each = turn->chat->requests; each; each = next) {
        next = each->next;
        if (each->asking && ndfc_is(each->kept, "gate_of", turn->conversation->stream))
            overtake(each);
    }
}

static ndfc_value *messages_of(const ndfc_value *params)
{
    if (ndfc_count(ndfc_get(params, FIELD_MESSAGES)))
        return ndfc_share(ndfc_get(params, FIELD_MESSAGES));
    if (!*ndfc_get_text(params, FIELD_PROMPT))
        return NULL;
    return NDFC_LIST(NDFC_MAP({"role", ndfc_text("user")},
                              {"content", ndfc_share(ndfc_get(params, FIELD_PROMPT))}));
}

static const char *text_or(const ndfc_value *params, const char *key, const char *fallback)
{
    return *ndfc_get_text(params, key) ? ndfc_get_text(params, key) : fallback;
}

static ndfc_value *format_for(const ndfc_value *schema)
{
    return NDFC_MAP(
        {"type", ndfc_text("json_schema")},
        {"json_schema", NDFC_MAP({"name", ndfc_text("answer")}, {"schema", ndfc_share(schema)})});
}

void method_complete(request *request, const ndfc_value *params)
{
    static const char *const overrides[] = {FIELD_TEMPERATURE, FIELD_MAX_TOKENS};
    chat *chat = request->chat;
    const char *stream = optional_text(params, FIELD_STREAM_ID);
    chat_config settings = config_chat(chat->config, stream);
    if (!settings.enabled) {
        request_refuse_as_off(request, stream);
        return;
    }
    ndfc_value *messages = messages_of(params);
    if (!messages) {
        request_refuse(request, "complete needs messages or a prompt");
        return;
    }
    ndfc_value *options = ndfc_map();
    for (size_t i = 0; i < NDFC_COUNT(overrides); i++)
        if (ndfc_get(params, overrides[i]))
            ndfc_set(options, overrides[i], ndfc_get(params, overrides[i]));
    if (ndfc_get(params, FIELD_SCHEMA))
        ndfc_set_take(options, "response_format", format_for(ndfc_get(params, FIELD_SCHEMA)));
    const conversation *conversation = stream ? conversation_in_memory(chat, stream) : NULL;
    run *run = conversation ? run_behind_request(conversation, request->pid) : NULL;
    model_request asked = {
        .task = text_or(params, FIELD_TASK, settings.model),
        .name = text_or(params, FIELD_REQUEST_NAME, "complete"),
        .stream_id = stream,
        .messages = messages,
        .edited = true,
        .options = options,
        .deadline_ms = ndfc_get_int(params, FIELD_TIMEOUT_MS),
        .priority = priority_of(run),
    };
    request->kept = NDFC_MAP({"noted", bill_note_request(&asked)});
    if (asked.stream_id)
        begin_record(request, &asked, run);
    /* A plugin that the gate is not waiting for asks on its own account. */
    bool is_gate =
        asked.priority == MODEL_PRIORITY_GATE && machine_called_us(run, request->pid) >= 0;
    if (is_gate)
        ndfc_set_take(request->kept, "gate_of", ndfc_text(stream));
    request->began_us = clock_ticks_us(chat->clock);
    if (is_gate && priority_is_overtaken(run))
        overtake(request);
    else
        request->asking = chat->model->ask(chat->model, &asked, completed, request);
    ndfc_free(options);
    ndfc_free(messages);
}
