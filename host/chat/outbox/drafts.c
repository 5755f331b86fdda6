#include "chat/outbox/drafts.h"

#include <inttypes.h>
#include <stdlib.h>

#include <ndfc/text.h>

#include "base/sorted.h"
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

/* Folding drops the characters that cannot be seen, such as a space of no width. */
static bool is_blank(const char *text)
{
    char *visible = ndfc_text_fold(text);
    char *trimmed = ndfc_text_trim(visible);
    bool is_empty = !*trimmed;
    free(trimmed);
    free(visible);
    return is_empty;
}

/* `read` is the text that the operator saw, or NULL if they do not say. */
static bool check_text(const reply_row *row, const ndfc_value *read, ndfc_error *error)
{
    return !read || strcmp(ndfc_get_text(row->body, FIELD_TEXT), ndfc_as_text(read)) == 0 ||
           ndfc_fail(error, "reply %" PRId64 " has been edited since it was read", row->id);
}

static void save(store *store, int64_t id, const reply *reply)
{
    ndfc_value *body = reply_pack(reply);
    store_edit_reply(store, id, body);
    ndfc_free(body);
}

/* Editing */

static bool edit(chat *chat, const reply_row *row, const char *text, ndfc_error *error)
{
    int64_t limit = chat->config->limits.message_bytes;
    if (row->state != REPLY_STATE_DRAFT)
        return ndfc_fail(error, "reply %" PRId64 " is %s, not a draft", row->id,
                         reply_state_name(row->state));
    if (is_blank(text) && !ndfc_get(row->body, FIELD_ATTACHMENTS))
        return ndfc_fail(error, "draft %" PRId64 " cannot be empty; reject it instead", row->id);
    if (strlen(text) > (size_t)limit)
        return ndfc_fail(error,
                         "draft %" PRId64 " is over %" PRId64 " bytes ([limits] message_bytes)",
                         row->id, limit);
    reply reply = reply_unpack(row->body);
    ndfc_assign(&reply.text, is_blank(text) ? "" : text);
    ndfc_replace_take(&reply.parts, NULL);
    reply.scripted = true;
    save(chat->store, row->id, &reply);
    reply_clear(&reply);
    return true;
}

bool drafts_edit(chat *chat, const ndfc_value *params, ndfc_error *error)
{
    reply_row row;
    bool edited = find_reply(chat->store, ndfc_get_int(params, FIELD_ID), &row, error) &&
                  check_text(&row, ndfc_get(params, FIELD_IF_TEXT), error) &&
                  edit(chat, &row, ndfc_get_text(params, FIELD_TEXT), error);
    reply_row_clear(&row);
    return edited;
}

/* Deciding */

typedef struct decision {
    /* Whether it may be applied to this reply, which is at `place` in the params; or NULL. */
    bool (*check)(const reply_row *row, const ndfc_value *params, size_t place, ndfc_error *error);
    void (*apply)(chat *chat, const reply_row *row);
} decision;

static bool check_approval(const reply_row *row, const ndfc_value *params, size_t place,
                           ndfc_error *error)
{
    const ndfc_value *attempts = ndfc_at(ndfc_get(params, FIELD_IF_ATTEMPTS), place);
    if (attempts && ndfc_as_int(attempts) != row->attempts)
        return ndfc_fail(error, "reply %" PRId64 " has been sent again since it was read", row->id);
    if (is_blank(ndfc_get_text(row->body, FIELD_TEXT)) &&
        !ndfc_count(ndfc_get(row->body, FIELD_PARTS)) && !ndfc_get(row->body, FIELD_ATTACHMENTS))
        return ndfc_fail(error, "reply %" PRId64 " is empty; edit it or reject it", row->id);
    return check_text(row, ndfc_at(ndfc_get(params, FIELD_IF_TEXTS), place), error);
}

/* Replies go out by id. So a draft keeps its row only if that takes it ahead of nothing that is on
 * its way already, such as the parts of the draft before it. */
static void approve(chat *chat, const reply_row *row)
{
    conversation *conversation = conversation_open(chat, row->stream, CHAT_TYPE_NONE);
    if (!conversation)
        return;
    reply reply = reply_unpack(row->body);
    if (ndfc_count(reply.parts) ||
        (row->state == REPLY_STATE_DRAFT &&
         store_has_reply_after(chat->store, conversation->id, row->id))) {
        reply.queued_as = outbox_queue(conversation, &reply);
        save(chat->store, row->id, &reply);
        store_mark_reply(chat->store, row->id, REPLY_STATE_APPROVED, "");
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

static int oldest_first(const ndfc_value *left, const ndfc_value *right)
{
    return (ndfc_as_int(left) > ndfc_as_int(right)) - (ndfc_as_int(left) < ndfc_as_int(right));
}

static bool check_all(store *store, const ndfc_value *params, const decision *decision,
                      ndfc_error *error)
{
    const ndfc_value *ids = ndfc_get(params, FIELD_IDS);
    bool passes = ndfc_count(ids) <= MAX_IDS || ndfc_fail(error, "give at most %d ids", MAX_IDS);
    for (size_t i = 0; passes && i < ndfc_count(ids); i++) {
        reply_row row;
        passes = find_reply(store, ndfc_as_int(ndfc_at(ids, i)), &row, error) &&
                 (!decision->check || decision->check(&row, params, i, error));
        reply_row_clear(&row);
    }
    return passes;
}

static bool decide(chat *chat, const ndfc_value *params, const decision *decision, int64_t *count,
                   ndfc_error *error)
{
    if (!check_all(chat->store, params, decision, error))
        return false;
    ndfc_value *ids = sorted_take(ndfc_copy(ndfc_get(params, FIELD_IDS)), oldest_first);
    *count = 0;
    for (size_t i = 0; i < ndfc_count(ids); i++) {
        /* An id that is named twice is not found the second time. */
        reply_row row;
        if (!find_reply(chat->store, ndfc_as_int(ndfc_at(ids, i)), &row, NULL))
            continue;
        decision->apply(chat, &row);
        reply_row_clear(&row);
        ++*count;
    }
    ndfc_free(ids);
    unsent_recount(chat);
    return true;
}

static bool check_length(const ndfc_value *params, const char *key, ndfc_error *error)
{
    const ndfc_value *list = ndfc_get(params, key);
    return !list || ndfc_count(list) == ndfc_count(ndfc_get(params, FIELD_IDS)) ||
           ndfc_fail(error, "%s must have one item for each of ids", key);
}

bool drafts_approve(chat *chat, const ndfc_value *params, int64_t *count, ndfc_error *error)
{
    return check_length(params, FIELD_IF_TEXTS, error) &&
           check_length(params, FIELD_IF_ATTEMPTS, error) &&
           decide(chat, params, &(decision){check_approval, approve}, count, error);
}

bool drafts_reject(chat *chat, const ndfc_value *params, int64_t *count, ndfc_error *error)
{
    return decide(chat, params, &(decision){.apply = reject}, count, error);
}
