#include "chat/outbox/outbox.h"

#include "chat/conversation/job.h"
#include "chat/outbox/unsent.h"
#include "hook/seam.h"
#include "proto/items.h"
#include "store/holds.h"
#include "store/redaction.h"
#include "store/replies.h"
#include "store/values.h"

static int64_t add_row(const conversation *conversation, reply_state state, const reply *reply)
{
    ndfc_value *body = reply_pack(reply);
    store *store = conversation->chat->store;
    int64_t id = store_add_reply(store, conversation->id, state, body);
    store_hold(store, HOLDER_REPLY, id, reply->attachments);
    ndfc_free(body);
    return id;
}

int64_t outbox_add_draft(conversation *conversation, const reply *reply)
{
    unsent_recount(conversation->chat);
    return add_row(conversation, REPLY_STATE_DRAFT, reply);
}

int64_t outbox_queue(conversation *conversation, const reply *reply)
{
    size_t count = ndfc_count(reply->parts);
    int64_t first = 0;
    conversation->has_replies = true;
    if (!count)
        return add_row(conversation, REPLY_STATE_QUEUED, reply);
    for (size_t i = 0; i < count; i++) {
        struct reply part = *reply; /* It borrows all that it points to. */
        part.parts = NULL;
        part.text = (char *)part_text(ndfc_at(reply->parts, i));
        part.delay_ms = part_delay_ms(ndfc_at(reply->parts, i));
        part.part = (int64_t)i;
        part.part_count = (int64_t)count;
        if (i + 1 < count)
            part.attachments = NULL;
        if (i > 0)
            part.at = NULL;
        if (i > 0 && conversation->type != CHAT_TYPE_COMMENT)
            part.reply_to = NULL;
        int64_t id = add_row(conversation, REPLY_STATE_QUEUED, &part);
        first = first ? first : id;
    }
    return first;
}

/* A message keeps its pictures apart from what else it holds. */
static void add_attachment(const chat *chat, ndfc_value *message, const ndfc_value *attachment)
{
    if (!ndfc_is(attachment, FIELD_KIND, outgoing_kind_name(OUTGOING_KIND_IMAGE))) {
        items_push_under_take(message, FIELD_ATTACHMENTS, ndfc_share(attachment));
        return;
    }
    int64_t ref = outgoing_attachment_ref(attachment);
    file_head head = store_file_head(chat->store, ref);
    ndfc_media media = ndfc_media_of(head.bytes, sizeof head.bytes);
    items_push_under_take(message, FIELD_IMAGES,
                          NDFC_MAP({FIELD_REF, ndfc_int(ref)},
                                   {FIELD_TYPE, media.is_picture ? ndfc_text(media.type) : NULL}));
}

ndfc_value *outbox_message_of(const chat *chat, const reply *reply, const char *reply_id,
                              const char *platform_id)
{
    int64_t now_ms = clock_now_ms(chat->clock);
    const ndfc_value *trigger = reply->trigger;
    ndfc_value *to =
        NDFC_MAP({FIELD_SENDER_ID, ndfc_share(ndfc_get(trigger, FIELD_SENDER_ID))},
                 {FIELD_SENDER_NAME, ndfc_share(ndfc_get(trigger, FIELD_SENDER_NAME))});
    ndfc_value *extra =
        NDFC_MAP({FIELD_REPLY_ID, ndfc_text(reply_id)}, {FIELD_PART, ndfc_int(reply->part)},
                 {FIELD_PARTS, ndfc_int(reply->part_count ? reply->part_count : 1)}, {"to", to},
                 {"trigger_id", ndfc_share(ndfc_get(trigger, FIELD_ID))},
                 {EXTRA_SCRIPTED, ndfc_bool(reply->scripted || reply->drafted)});
    if (reply->at)
        ndfc_set_take(extra, FIELD_AT, ndfc_text(reply->at));
    if (reply->also_to)
        ndfc_set(extra, REDACTION_ALSO_TO, reply->also_to);
    if (reply->attachments)
        ndfc_set(extra, FIELD_ATTACHMENTS, reply->attachments);
    ndfc_value *message = NDFC_MAP(
        {FIELD_ID, ndfc_text(*platform_id ? platform_id : reply_id)},
        {FIELD_SENDER_ID, ndfc_text("bot")}, {FIELD_SENDER_NAME, ndfc_text(reply->persona)},
        {FIELD_TEXT, ndfc_text(reply->text)}, {FIELD_TIME, ndfc_float((double)now_ms / SECOND_MS)},
        {FIELD_FROM_BOT, ndfc_bool(true)}, {FIELD_EXTRA, extra});
    for (size_t i = 0; i < ndfc_count(reply->attachments); i++)
        add_attachment(chat, message, ndfc_at(reply->attachments, i));
    return message;
}

static int64_t add_own_message(const conversation *conversation, const message_row *row)
{
    store *store = conversation->chat->store;
    int64_t seq = store_add_message(store, conversation->id, row);
    if (seq)
        return seq;

    /* The platform has given that id before, so the message goes by its reply_id. */
    message_row renamed = *row;
    renamed.message = ndfc_copy(row->message);
    ndfc_set(renamed.message, FIELD_ID, ndfc_get(message_extra(row->message), FIELD_REPLY_ID));
    seq = store_add_message(store, conversation->id, &renamed);
    ndfc_free(renamed.message);
    return seq;
}

void outbox_add_to_history(conversation *conversation, const message_row *row)
{
    int64_t seq = add_own_message(conversation, row);
    if (!hooks_want(conversation->chat->hooks, EVENT_ON_MESSAGE_SENT))
        return;
    const ndfc_value *extra = message_extra(row->message);
    job sent = {
        .kind = CAUSE_SENT,
        .seq = seq,
        .sent_ms = row->time_ms,
        .trigger = ndfc_share(ndfc_get(extra, "to")),
        .event = NDFC_MAP({FIELD_REPLY_ID, ndfc_share(ndfc_get(extra, FIELD_REPLY_ID))},
                          {FIELD_TEXT, ndfc_text(message_text(row->message))},
                          {FIELD_ATTACHMENTS, ndfc_share(ndfc_get(extra, FIELD_ATTACHMENTS))},
                          {FIELD_PART, ndfc_share(ndfc_get(extra, FIELD_PART))},
                          {FIELD_PARTS, ndfc_share(ndfc_get(extra, FIELD_PARTS))}),
    };
    job_add_take(conversation, &sent);
}
