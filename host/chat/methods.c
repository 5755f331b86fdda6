/* The table of methods, and the short ones. */
#include "chat/methods.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "chat/limits.h"
#include "chat/report.h"
#include "chat/turn.h"
#include "store/conversations.h"
#include "store/messages.h"
#include "store/values.h"

enum {
    MAX_KEY_SIZE = 1024,
};

/* `params` holds the fields that `names` lists. */
static void add_errand(request *request, conversation *conversation, const char *kind,
                       const ndfc_value *params, const char *const *names)
{
    const config *config = request->chat->config;
    ndfc_value *chore = NDFC_MAP({"kind", ndfc_text(kind)});
    size_t size = 0;
    for (; *names; names++) {
        ndfc_set(chore, *names, ndfc_get(params, *names));
        size += ndfc_size(ndfc_get(params, *names));
    }
    if (size > (size_t)config->limits.message_bytes) {
        request_refuse(request, "the text is over %" PRId64 " bytes ([limits] message_bytes)",
                       config->limits.message_bytes);
    } else if (conversation->chores >= config->limits.backlog) {
        request_refuse_for_now(request, "%" PRId64 " requests are waiting ([limits] backlog)",
                               conversation->chores);
    } else if (!config->chatter.enabled && strcmp(kind, "send") != 0) {
        request_refuse(request, "the bot is switched off: [plugin] enabled is false");
    } else {
        conversation_add_chore_take(conversation, ndfc_share(chore));
        request_answer_when_stored_take(request, ndfc_map());
    }
    ndfc_free(chore);
}

static void method_resume(request *request, const ndfc_value *params)
{
    conversation *conversation = request_conversation(request, params);
    if (!conversation)
        return;
    ndfc_value *filled = ndfc_copy(params);
    if (!*ndfc_get_text(params, "source"))
        ndfc_set_take(filled, "source", ndfc_text("plugin"));
    add_errand(request, conversation, "resume", filled, (const char *[]){"source", "text", NULL});
    ndfc_free(filled);
}

static void method_send(request *request, const ndfc_value *params)
{
    const char *stream = ndfc_get_text(params, "stream_id");
    const char *chat_type = ndfc_get_text(params, "chat_type");
    ndfc_error error = {"the text is empty"};
    if (!limits_check_stream(stream, &error) || !*ndfc_get_text(params, "text")) {
        request_refuse(request, "%s", error.text);
        return;
    }
    add_errand(request,
               conversation_open(request->chat, stream, *chat_type ? chat_type : "private"), "send",
               params, (const char *[]){"text", "reply_to", "at", "persona", NULL});
}

static void method_trigger(request *request, const ndfc_value *params)
{
    conversation *conversation = request_conversation(request, params);
    if (!conversation)
        return;
    const char *id = ndfc_get_text(params, "message_id");
    ndfc_value *row = store_message(request->chat->store, conversation->id, id);
    if (!row)
        request_refuse(request, "%s has no message %.200s", conversation->stream, id);
    else if (ndfc_is(row, "state", "recalled"))
        request_refuse(request, "the message %s was recalled", id);
    else
        add_errand(request, conversation, "manual", params, (const char *[]){"message_id", NULL});
    ndfc_free(row);
}

static void method_settle(request *request, const ndfc_value *params)
{
    conversation *conversation =
        conversation_open(request->chat, ndfc_get_text(params, "stream_id"), NULL);
    if (conversation)
        request_move(request, &conversation->settlers);
    else
        request_answer_take(request, ndfc_map());
}

static void method_load(request *request, const ndfc_value *params)
{
    char *key = ndfc_format("plugin:%s", ndfc_get_text(params, "key"));
    request_answer_read_take(request, store_load(request->chat->store, key));
    free(key);
}

static void method_save(request *request, const ndfc_value *params)
{
    char *key = ndfc_format("plugin:%s", ndfc_get_text(params, "key"));
    store_save(request->chat->store, key, ndfc_get(params, "value"));
    request_answer_when_stored_take(request, ndfc_map());
    free(key);
}

static void method_image(request *request, const ndfc_value *params)
{
    ndfc_value *data = store_blob(request->chat->store, ndfc_get_int(params, "ref"));
    if (ndfc_type_of(data) == NDFC_TYPE_BYTES)
        request_answer_take(request, NDFC_MAP({"data", ndfc_share(data)}));
    else
        request_refuse(request, "there is no image %" PRId64, ndfc_get_int(params, "ref"));
    ndfc_free(data);
}

static void method_forget(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    const char *plugin = report_filter_text(params, "plugin");
    const char *stream = report_filter_text(params, "stream_id");
    const char *sender = report_filter_text(params, "sender_id");
    if (!stream && !sender) {
        request_refuse(request, "forget needs a stream_id, a sender_id or both");
        return;
    }
    for (const conversation *each = chat->conversations; each; each = each->hh.next)
        if (each->turn && (!stream || strcmp(each->stream, stream) == 0))
            states_forget(each->turn, plugin, sender);
    int64_t count = store_forget(chat->store, plugin, stream, sender);
    request_answer_when_stored_take(request, NDFC_MAP({"count", ndfc_int(count)}));
}

static chat_method *find(const char *name)
{
    static const struct {
        const char *name;
        chat_method *run;
    } methods[] = {
        {"post", method_post},       {"count", method_count},   {"complete", method_complete},
        {"recall", method_recall},   {"resume", method_resume}, {"send", method_send},
        {"trigger", method_trigger}, {"settle", method_settle}, {"load", method_load},
        {"save", method_save},       {"image", method_image},   {"forget", method_forget},
        {"approve", method_approve}, {"reject", method_reject}, {"edit_draft", method_edit_draft},
    };
    for (size_t i = 0; i < NDFC_COUNT(methods); i++)
        if (strcmp(methods[i].name, name) == 0)
            return methods[i].run;
    return NULL;
}

bool chat_has_method(const char *method)
{
    return find(method) || report_has_method(method);
}

void chat_ask(chat *chat, const char *method, const ndfc_value *params, chat_answered *answered,
              void *context)
{
    request *request = request_new(chat, answered, context);
    if (ndfc_size(ndfc_get(params, "key")) + ndfc_size(ndfc_get(params, "once")) > MAX_KEY_SIZE) {
        request_refuse(request, "the key is over the limit of %d bytes", MAX_KEY_SIZE);
        return;
    }
    chat_method *run = find(method);
    if (run)
        run(request, params);
    else
        report_answer(request, method, params);
}
