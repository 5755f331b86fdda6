#include "chat/methods/request.h"

#include <stdlib.h>

#include <ndfc/codes.h>
#include <utlist.h>

#include "chat/conversation/conversation.h"

enum {
    USUAL_LIMIT = 50,
    MAX_LIMIT = 500,
};

int64_t request_limit(const ndfc_value *params)
{
    int64_t limit = ndfc_get_int(params, FIELD_LIMIT);
    if (limit <= 0)
        return USUAL_LIMIT;
    return limit < MAX_LIMIT ? limit : MAX_LIMIT;
}

request *request_new(chat *chat, chat_answered *answered, void *context)
{
    request *request = ndfc_alloc(sizeof *request);
    *request = (struct request){chat, answered, context, .list = &chat->requests};
    DL_APPEND(chat->requests, request);
    return request;
}

void request_move(request *request, struct request **list)
{
    DL_DELETE(*request->list, request);
    request->list = list;
    DL_APPEND(*list, request);
}

static void end(request *request, const ndfc_value *answer, const char *error, const char *code)
{
    chat *chat = request->chat;
    DL_DELETE(*request->list, request);
    store_cancel(chat->store, request->waiter);
    if (request->asking)
        chat->model->cancel(chat->model, request->asking);
    if (request->call) {
        seam_close(&request->call->seam);
        ndfc_free(request->call->scope.common);
        free(request->call);
    }
    request->answered(request->context, error ? NULL : answer, error, code);
    ndfc_free(request->kept);
    free(request);
}

static void refuse(request *request, const char *code, const char *prefix, const char *format,
                   va_list arguments)
{
    char *cause = ndfc_vformat(format, arguments);
    char *error = ndfc_format("%s%s", prefix, cause);
    end(request, NULL, error, code);
    free(error);
    free(cause);
}

void request_refuse(request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse(request, NULL, "", format, arguments);
    va_end(arguments);
}

void request_refuse_for_now(request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse(request, NDFC_CODE_AGAIN, "try again: ", format, arguments);
    va_end(arguments);
}

void request_refuse_not_found(request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse(request, NDFC_CODE_NOT_FOUND, "", format, arguments);
    va_end(arguments);
}

void request_refuse_as_full(request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    refuse(request, NDFC_CODE_FULL, "", format, arguments);
    va_end(arguments);
}

void request_refuse_as_overtaken(request *request, const char *error)
{
    end(request, NULL, error, NDFC_CODE_OVERTAKEN);
}

void request_answer_take(request *request, ndfc_value *answer)
{
    end(request, answer, NULL, NULL);
    ndfc_free(answer);
}

static void stored(void *context, const char *error)
{
    request *request = context;
    request->waiter = NULL;
    if (error)
        request_refuse_for_now(request, "%s", error);
    else
        end(request, request->kept, NULL, NULL);
}

void request_answer_when_stored_take(request *request, ndfc_value *answer)
{
    request_move(request, &request->chat->requests);
    ndfc_replace_take(&request->kept, answer);
    request->waiter = store_await(request->chat->store, stored, request);
}

conversation *request_conversation(request *request, const ndfc_value *params)
{
    const char *stream = ndfc_get_text(params, FIELD_STREAM_ID);
    conversation *conversation = conversation_open(request->chat, stream, CHAT_TYPE_NONE);
    if (!conversation)
        request_refuse_not_found(request, "there is no conversation %.200s", stream);
    return conversation;
}

void request_answer_read_take(request *request, ndfc_value *answer)
{
    const store *store = request->chat->store;
    if (store_is_spoiled(store))
        request_refuse_for_now(request, "%s", store_error(store));
    else
        end(request, answer, NULL, NULL);
    ndfc_free(answer);
}

void request_refuse_as_off(request *request, const char *stream)
{
    request_refuse(request, "the bot is switched off there: [chat.%s] enabled is false",
                   config_chat_pattern(request->chat->config, stream, "enabled"));
}
