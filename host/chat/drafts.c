/* The operator's say over drafts, and over replies that did not go out. */
#include <inttypes.h>

#include "chat/methods.h"
#include "chat/outbox.h"
#include "store/replies.h"

enum {
    MAX_IDS = 1000
};

static bool awaits_operator(const ndfc_value *row)
{
    return ndfc_is(row, "state", "draft") || ndfc_is(row, "state", "unknown") ||
           ndfc_is(row, "state", "failed") || ndfc_is(row, "state", "expired");
}

static ndfc_value *find_reply(store *store, int64_t id, ndfc_error *error)
{
    ndfc_value *row = store_reply(store, id);
    if (row && awaits_operator(row))
        return row;
    if (row)
        ndfc_fail(error, "reply %" PRId64 " is already %s", id, ndfc_get_text(row, "state"));
    else
        ndfc_fail(error, "there is no reply %" PRId64, id);
    ndfc_free(row);
    return NULL;
}

void method_edit_draft(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    int64_t id = ndfc_get_int(params, "id");
    size_t size = ndfc_size(ndfc_get(params, "text"));
    ndfc_error error;
    ndfc_value *row = find_reply(chat->store, id, &error);
    if (!row) {
        request_refuse(request, "%s", error.text);
    } else if (!ndfc_is(row, "state", "draft")) {
        request_refuse(request, "reply %" PRId64 " is %s, not a draft", id,
                       ndfc_get_text(row, "state"));
    } else if (!size || size > (size_t)chat->config->limits.message_bytes) {
        request_refuse(request, "a draft's text must have from 1 to %" PRId64 " bytes",
                       chat->config->limits.message_bytes);
    } else {
        ndfc_value *body = ndfc_copy(ndfc_get(row, "body"));
        ndfc_set(body, "text", ndfc_get(params, "text"));
        ndfc_set_take(body, "scripted", ndfc_bool(true));
        ndfc_unset(body, "parts");
        store_edit_reply(chat->store, id, body);
        ndfc_free(body);
        request_answer_when_stored_take(request, ndfc_map());
    }
    ndfc_free(row);
}

static void approve(chat *chat, const ndfc_value *row)
{
    conversation *conversation = conversation_open(chat, ndfc_get_text(row, "stream_id"), NULL);
    const ndfc_value *body = ndfc_get(row, "body");
    if (!conversation)
        return;
    if (ndfc_count(ndfc_get(body, "parts"))) {
        store_mark_reply(chat->store, ndfc_get_int(row, "id"), "approved", "");
        outbox_add(conversation, false, body);
    } else {
        store_requeue_reply(chat->store, ndfc_get_int(row, "id"));
        conversation->has_mail = true;
    }
}

static void reject(chat *chat, const ndfc_value *row)
{
    store_mark_reply(chat->store, ndfc_get_int(row, "id"), "rejected", ndfc_get_text(row, "error"));
}

static void decide(request *request, const ndfc_value *ids,
                   void (*apply)(chat *chat, const ndfc_value *row))
{
    store *store = request->chat->store;
    ndfc_error error;
    bool sound = ndfc_count(ids) <= MAX_IDS || ndfc_fail(&error, "give at most %d ids", MAX_IDS);
    for (size_t i = 0; sound && i < ndfc_count(ids); i++) {
        ndfc_value *row = find_reply(store, ndfc_as_int(ndfc_at(ids, i)), &error);
        sound = row != NULL;
        ndfc_free(row);
    }
    if (!sound) {
        request_refuse(request, "%s", error.text);
        return;
    }
    int64_t count = 0;
    for (size_t i = 0; i < ndfc_count(ids); i++) {
        ndfc_value *row = find_reply(store, ndfc_as_int(ndfc_at(ids, i)), NULL);
        if (row) /* or it is named twice */
            apply(request->chat, row);
        count += row != NULL;
        ndfc_free(row);
    }
    request_answer_when_stored_take(request, NDFC_MAP({"count", ndfc_int(count)}));
}

void method_approve(request *request, const ndfc_value *params)
{
    decide(request, ndfc_get(params, "ids"), approve);
}

void method_reject(request *request, const ndfc_value *params)
{
    decide(request, ndfc_get(params, "ids"), reject);
}
