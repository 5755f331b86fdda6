#include "chat/outbox/drafts.h"

#include <inttypes.h>

#include "chat/outbox/outbox.h"
#include "chat/outbox/unsent.h"
#include "store/replies.h"

enum {
    MAX_IDS = 1000
};

static bool awaits_operator(reply_state state)
{
    return state == REPLY_STATE_DRAFT || state == REPLY_STATE_UNKNOWN ||
           state == REPLY_STATE_FAILED || state == REPLY_STATE_EXPIRED;
}

/* Leaves the row empty unless that reply waits for the operator. */
static bool find_reply(store *store, int64_t id, reply_row *row, ndfc_error *error)
{
    *row = store_reply(store, id);
    if (awaits_operator(row->state))
        return true;
    if (row->id)
        ndfc_fail(error, "reply %" PRId64 " is already %s", id, reply_state_name(row->state));
    else
        ndfc_fail(error, "there is no reply %" PRId64, id);
    reply_row_clear(row);
    return false;
}

static bool edit(chat *chat, const reply_row *row, const char *text, ndfc_error *error)
{
    int64_t limit = chat->config->limits.message_bytes;
    if (row->state != REPLY_STATE_DRAFT)
        return ndfc_fail(error, "reply %" PRId64 " is %s, not a draft", row->id,
                         reply_state_name(row->state));
    if ((!*text && !ndfc_get(row->body, FIELD_ATTACHMENTS)) || strlen(text) > (size_t)limit)
        return ndfc_fail(error, "a draft's text must have from 1 to %" PRId64 " bytes", limit);
    reply reply = reply_unpack(row->body);
    ndfc_assign(&reply.text, text);
    ndfc_replace_take(&reply.parts, NULL);
    reply.scripted = true;
    ndfc_value *body = reply_pack(&reply);
    store_edit_reply(chat->store, row->id, body);
    ndfc_free(body);
    reply_clear(&reply);
    return true;
}

bool drafts_edit(chat *chat, int64_t id, const char *text, ndfc_error *error)
{
    reply_row row;
    bool edited = find_reply(chat->store, id, &row, error) && edit(chat, &row, text, error);
    reply_row_clear(&row);
    return edited;
}

static void approve(chat *chat, const reply_row *row)
{
    conversation *conversation = conversation_open(chat, row->stream, CHAT_TYPE_NONE);
    if (!conversation)
        return;
    reply reply = reply_unpack(row->body);
    if (ndfc_count(reply.parts)) {
        store_mark_reply(chat->store, row->id, REPLY_STATE_APPROVED, "");
        outbox_queue(conversation, &reply);
    } else {
        store_requeue_reply(chat->store, row->id);
        conversation->has_replies = true;
    }
    reply_clear(&reply);
}

static void reject(chat *chat, const reply_row *row)
{
    store_mark_reply(chat->store, row->id, REPLY_STATE_REJECTED, row->error);
}

static bool decide(chat *chat, const ndfc_value *ids,
                   void (*apply)(struct chat *, const reply_row *), int64_t *count,
                   ndfc_error *error)
{
    reply_row row;
    if (ndfc_count(ids) > MAX_IDS)
        return ndfc_fail(error, "give at most %d ids", MAX_IDS);
    for (size_t i = 0; i < ndfc_count(ids); i++) {
        if (!find_reply(chat->store, ndfc_as_int(ndfc_at(ids, i)), &row, error))
            return false;
        reply_row_clear(&row);
    }
    *count = 0;
    for (size_t i = 0; i < ndfc_count(ids); i++) {
        /* An id that is named twice is not found the second time. */
        if (!find_reply(chat->store, ndfc_as_int(ndfc_at(ids, i)), &row, NULL))
            continue;
        apply(chat, &row);
        reply_row_clear(&row);
        ++*count;
    }
    unsent_recount(chat);
    return true;
}

bool drafts_approve(chat *chat, const ndfc_value *ids, int64_t *count, ndfc_error *error)
{
    return decide(chat, ids, approve, count, error);
}

bool drafts_reject(chat *chat, const ndfc_value *ids, int64_t *count, ndfc_error *error)
{
    return decide(chat, ids, reject, count, error);
}
