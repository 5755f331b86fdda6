/* `post`, `recall` and `edit`: what adapters tell the host. */
#include "chat/conversation/date.h"
#include "chat/conversation/job.h"
#include "chat/inbox/inbox.h"
#include "chat/inbox/limits.h"
#include "chat/inbox/revisions.h"
#include "chat/methods/methods.h"

void method_post(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    chat_type type = chat_type_named(ndfc_get_text(params, FIELD_CHAT_TYPE));
    int64_t now_ms = chat_now_ms(chat);
    ndfc_error error;
    if (!limits_check_post(chat->config, params, &error)) {
        request_refuse(request, "%s", error.text);
        return;
    }
    conversation *conversation =
        conversation_open(chat, ndfc_get_text(params, FIELD_STREAM_ID), type);
    if (!limits_has_room(conversation, now_ms, &error)) {
        request_refuse_for_now(request, "%s", error.text);
        return;
    }
    conversation_set_type(conversation, type);
    bool added = inbox_post(conversation, params, now_ms);
    request_answer_when_stored_take(request, NDFC_MAP({"duplicate", ndfc_bool(!added)}));
}

/* `conversation` may be NULL. A moderator can recall the bot's own message too. */
static message_row find_message(const conversation *conversation, const ndfc_value *params,
                                bool may_be_own)
{
    if (!conversation)
        return (message_row){0};
    store *store = conversation->chat->store;
    const char *id = ndfc_get_text(params, FIELD_MESSAGE_ID);
    message_row row = store_latest_with_id(store, conversation->id, id);
    return row.seq || !may_be_own ? row : store_own_message(store, conversation->id, id);
}

void method_recall(request *request, const ndfc_value *params)
{
    conversation *conversation =
        conversation_open(request->chat, ndfc_get_text(params, FIELD_STREAM_ID), CHAT_TYPE_NONE);
    message_row row = find_message(conversation, params, true);
    if (row.seq)
        revisions_recall(conversation, &row);
    request_answer_when_stored_take(request, NDFC_MAP({"found", ndfc_bool(row.seq)}));
    message_row_clear(&row);
}

static void add_edit(conversation *conversation, const message_row *row, const char *text)
{
    job_add_take(conversation,
                 &(job){.kind = CAUSE_EDIT, .seq = row->seq, .text = ndfc_strdup(text)});
    /* The batch that takes the message in takes its edit too, so that no turn comes between. */
    conversation->batch_left += row->state == MESSAGE_NEW;
}

void method_edit(request *request, const ndfc_value *params)
{
    chat *chat = request->chat;
    const char *text = ndfc_get_text(params, FIELD_TEXT);
    ndfc_error error;
    if (!limits_check_text(chat->config, strlen(text), FIELD_TEXT, &error)) {
        request_refuse(request, "%s", error.text);
        return;
    }
    conversation *conversation =
        conversation_open(chat, ndfc_get_text(params, FIELD_STREAM_ID), CHAT_TYPE_NONE);
    if (conversation && !limits_has_room(conversation, chat_now_ms(chat), &error)) {
        request_refuse_for_now(request, "%s", error.text);
        return;
    }
    if (conversation && conversation->jobs[LANE_INTAKE] >= chat->config->limits.backlog) {
        request_refuse_for_now(request, "too many edits are waiting ([limits] backlog)");
        return;
    }
    message_row row = find_message(conversation, params, false);
    if (row.seq)
        add_edit(conversation, &row, text);
    request_answer_when_stored_take(request, NDFC_MAP({"found", ndfc_bool(row.seq)}));
    message_row_clear(&row);
}
