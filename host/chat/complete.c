/* `complete`: a model call for a plugin. The turn that waits for that plugin records it. */
#include "chat/methods.h"
#include "chat/notice.h"
#include "chat/trace.h"

static void record(const request *request, const model_answer *answer)
{
    chat *chat = request->chat;
    conversation *conversation =
        conversation_open(chat, ndfc_get_text(request->kept, "stream_id"), NULL);
    if (!conversation)
        return;
    turn *turn = conversation->turn;
    if (turn) {
        ndfc_value *step = trace_step(turn, "complete");
        ndfc_set_all(step, ndfc_get(request->kept, "step"));
        ndfc_set_take(step, "at_us", ndfc_int(request->began_us - turn->scope.began_us));
        ndfc_set_take(step, "us", ndfc_int(clock_ticks_us(chat->clock) - request->began_us));
        turn->tokens += trace_describe_answer(step, answer);
    }
    if (answer->usage && hooks_want(chat->hooks, EVENT_AFTER_COMPLETE)) {
        const ndfc_value *name = ndfc_get(ndfc_get(request->kept, "step"), "name");
        notice_send_take(
            conversation, EVENT_AFTER_COMPLETE, turn ? turn->scope.common : NULL,
            NDFC_MAP({"request_name", ndfc_share(name)}, {"usage", ndfc_share(answer->usage)}));
    }
}

static void completed(void *context, const model_answer *answer)
{
    request *request = context;
    request->asking = NULL;
    if (request->kept)
        record(request, answer);
    if (answer->outcome != MODEL_ANSWERED) {
        request_refuse(request, "%s", answer->error);
        return;
    }
    request_answer_take(
        request,
        NDFC_MAP({"text", ndfc_text(answer->text)},
                 {"tool_calls", answer->calls ? ndfc_share(answer->calls) : ndfc_list()},
                 {"usage", ndfc_share(answer->usage)}, {"model", ndfc_text(answer->model)}));
}

static ndfc_value *messages_of(const ndfc_value *params)
{
    if (ndfc_count(ndfc_get(params, "messages")))
        return ndfc_share(ndfc_get(params, "messages"));
    if (!*ndfc_get_text(params, "prompt"))
        return NULL;
    return NDFC_LIST(
        NDFC_MAP({"role", ndfc_text("user")}, {"content", ndfc_share(ndfc_get(params, "prompt"))}));
}

static const char *text_or(const ndfc_value *params, const char *key, const char *fallback)
{
    return *ndfc_get_text(params, key) ? ndfc_get_text(params, key) : fallback;
}

void method_complete(request *request, const ndfc_value *params)
{
    static const char *const overrides[] = {"temperature", "max_tokens"};
    chat *chat = request->chat;
    ndfc_value *messages = messages_of(params);
    if (!messages) {
        request_refuse(request, "complete needs messages or a prompt");
        return;
    }
    ndfc_value *options = ndfc_map();
    for (size_t i = 0; i < NDFC_COUNT(overrides); i++)
        if (ndfc_get(params, overrides[i]))
            ndfc_set(options, overrides[i], ndfc_get(params, overrides[i]));
    model_request asked = {
        .task = text_or(params, "task", chat->config->chatter.actor_task_name),
        .name = text_or(params, "request_name", "complete"),
        .stream_id = text_or(params, "stream_id", NULL),
        .messages = messages,
        .edited = true,
        .options = options,
        .deadline_ms = ndfc_get_int(params, "timeout_ms"),
    };
    if (asked.stream_id) {
        ndfc_value *step = ndfc_map();
        trace_describe_request(step, &asked, trace_bounded(messages));
        request->kept = NDFC_MAP({"stream_id", ndfc_text(asked.stream_id)}, {"step", step});
    }
    request->began_us = clock_ticks_us(chat->clock);
    request->asking = chat->model->ask(chat->model, &asked, completed, request);
    ndfc_free(options);
    ndfc_free(messages);
}
