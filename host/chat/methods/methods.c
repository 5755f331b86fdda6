/* The table of methods, and the short ones. */
#include "chat/methods/methods.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "chat/conversation/conversation.h"
#include "chat/methods/report.h"
#include "chat/methods/search.h"
#include "chat/outbox/drafts.h"
#include "store/conversations.h"
#include "store/values.h"

enum {
    MAX_KEY_SIZE = 1024,
};

static void method_settle(request *request, const ndfc_value *params)
{
    conversation *conversation =
        conversation_open(request->chat, ndfc_get_text(params, FIELD_STREAM_ID), CHAT_TYPE_NONE);
    if (conversation)
        request_move(request, &conversation->settlers);
    else
        request_answer_take(request, ndfc_map());
}

void methods_answer_settlers(conversation *conversation, bool interrupted)
{
    while (conversation->settlers) {
        if (interrupted)
            request_refuse_for_now(conversation->settlers, "the conversation was interrupted");
        else
            request_answer_when_stored_take(conversation->settlers, ndfc_map());
    }
}

static void method_edit_draft(request *request, const ndfc_value *params)
{
    ndfc_error error;
    if (drafts_edit(request->chat, params, &error))
        request_answer_when_stored_take(request, ndfc_map());
    else
        request_refuse(request, "%s", error.text);
}

static void decide(request *request, const ndfc_value *params, drafts_decision *decision)
{
    ndfc_error error;
    int64_t count = 0;
    if (decision(request->chat, params, &count, &error))
        request_answer_when_stored_take(request, NDFC_MAP({"count", ndfc_int(count)}));
    else
        request_refuse(request, "%s", error.text);
}

static void method_approve(request *request, const ndfc_value *params)
{
    decide(request, params, drafts_approve);
}

static void method_reject(request *request, const ndfc_value *params)
{
    decide(request, params, drafts_reject);
}

static void method_image(request *request, const ndfc_value *params)
{
    ndfc_value *data = store_blob(request->chat->store, ndfc_get_int(params, FIELD_REF));
    if (ndfc_type_of(data) == NDFC_TYPE_BYTES)
        request_answer_take(request, NDFC_MAP({"data", ndfc_share(data)}));
    else
        request_refuse_not_found(request, "there is no image %" PRId64,
                                 ndfc_get_int(params, FIELD_REF));
    ndfc_free(data);
}

static void method_forget(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    const char *plugin = optional_text(params, FIELD_PLUGIN);
    const char *stream = optional_text(params, FIELD_STREAM_ID);
    const char *sender = optional_text(params, FIELD_SENDER_ID);
    if (!stream && !sender) {
        request_refuse(request, "forget needs a stream_id, a sender_id or both");
        return;
    }
    for (conversation *each = chat->conversations; each; each = each->hh.next)
        if (!stream || strcmp(each->stream, stream) == 0)
            states_forget(each, plugin, sender);
    int64_t count = store_forget(chat->store, plugin, stream, sender);
    request_answer_when_stored_take(request, NDFC_MAP({"count", ndfc_int(count)}));
}

static chat_method *find(const char *name)
{
    static const struct {
        const char *name;
        chat_method *handler;
    } methods[] = {
        {"post", method_post},
        {"count", method_count},
        {"complete", method_complete},
        {"embed", method_embed},
        {"search", method_search},
        {"recall", method_recall},
        {"resume", method_resume},
        {"send", method_send},
        {"schedule", method_schedule},
        {"cancel_job", method_cancel_job},
        {"try_recall", method_try_recall},
        {"trigger", method_trigger},
        {"answer_again", method_answer_again},
        {"dismiss", method_dismiss},
        {"settle", method_settle},
        {"load", method_load},
        {"save", method_save},
        {"save_document", method_save_document},
        {"image", method_image},
        {"forget", method_forget},
        {"erase", method_erase},
        {"reset", method_reset},
        {"mute", method_mute},
        {"unmute", method_unmute},
        {"set_persona", method_set_persona},
        {"controls", method_controls},
        {"commands", method_commands},
        {"approve", method_approve},
        {"reject", method_reject},
        {"edit_draft", method_edit_draft},
        {"notify", method_notify},
        {"platform_call", method_platform_call},
        {"edit", method_edit},
    };
    for (size_t i = 0; i < NDFC_COUNT(methods); i++)
        if (strcmp(methods[i].name, name) == 0)
            return methods[i].handler;
    return NULL;
}

bool chat_has_method(const char *method)
{
    return find(method) || report_has_method(method);
}

bool chat_method_needs_pid(const char *method)
{
    return find(method) == method_complete || find(method) == method_count ||
           find(method) == method_schedule || find(method) == method_erase ||
           find(method) == method_search;
}

/* Whether an adapter needs it to store what it has read, and how far it has read. */
static bool is_for_handing_over(chat_method *handler)
{
    return handler == method_post || handler == method_recall || handler == method_edit ||
           handler == method_notify || handler == method_save;
}

void chat_ask_from(chat *chat, int pid, const char *method, const ndfc_value *params,
                   chat_answered *answered, void *context)
{
    request *request = request_new(chat, answered, context);
    request->pid = pid;
    if (ndfc_size(ndfc_get(params, FIELD_KEY)) + ndfc_size(ndfc_get(params, FIELD_ONCE)) >
        MAX_KEY_SIZE) {
        request_refuse(request, "the key is over the limit of %d bytes", MAX_KEY_SIZE);
        return;
    }
    chat_method *handler = find(method);
    if (chat->stopped && !is_for_handing_over(handler))
        request_refuse_for_now(request, "the host is stopping");
    else if (handler)
        handler(request, params);
    else
        report_answer(request, method, params);
}

void chat_ask(chat *chat, const char *method, const ndfc_value *params, chat_answered *answered,
              void *context)
{
    chat_ask_from(chat, 0, method, params, answered, context);
}
