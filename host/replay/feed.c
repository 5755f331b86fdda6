#include "replay/feed.h"

#include "chat/conversation/people.h"
#include "chat/inbox/images.h"
#include "chat/inbox/revisions.h"
#include "chat/outbox/outbox.h"
#include "store/revisions.h"
#include "store/values.h"

enum {
    MOST_HISTORY = 1000
};

/* Brings the message's files and people into the scratch store. */
static void import_contents(const feed *feed, message_row *row)
{
    ndfc_replace_take(&row->message, ndfc_copy(row->message));
    images_import(feed->conversation->chat, row->message, feed->source);
    people_note(feed->conversation, row->message);
}

static void copy(const feed *feed, message_row *row)
{
    conversation *conversation = feed->conversation;
    import_contents(feed, row);
    if (row->origin == ORIGIN_OWN)
        outbox_add_to_history(conversation, row);
    else if (store_add_message(conversation->chat->store, conversation->id, row))
        conversation->new_messages += row->origin == ORIGIN_LIVE;
}

bool feed_next(feed *feed, int64_t last_seq, bool wants_live)
{
    message_row row = store_next_posted(feed->source, feed->source_id, feed->seq, last_seq);
    if (!row.seq || (row.origin == ORIGIN_LIVE && !wants_live)) {
        message_row_clear(&row);
        return false;
    }
    if (row.message)
        copy(feed, &row);
    feed->seq = row.seq;
    ndfc_replace_take(&feed->intake, ndfc_share(row.intake));
    message_row_clear(&row);
    return true;
}

void feed_history(feed *feed, int64_t reset_seq, int64_t last_seq)
{
    conversation *conversation = feed->conversation;
    message_rows rows =
        store_history_between(feed->source, feed->source_id, reset_seq, last_seq, MOST_HISTORY);
    for (message_row *row = rows.items; row != rows.items + rows.count; row++) {
        row->origin = row->origin == ORIGIN_LIVE ? ORIGIN_PAST : row->origin;
        import_contents(feed, row);
        store_add_message(conversation->chat->store, conversation->id, row);
    }
    message_rows_clear(&rows);
    conversation->reset_seq = reset_seq;
    feed->seq = last_seq;
}

int64_t feed_seq_of(const feed *feed, const char *id)
{
    message_row row = store_message(feed->source, feed->source_id, id);
    int64_t seq = row.seq;
    message_row_clear(&row);
    return seq;
}

void feed_recall(const feed *feed, const char *id)
{
    conversation *conversation = feed->conversation;
    message_row row = store_message(conversation->chat->store, conversation->id, id);
    if (row.seq)
        revisions_recall(conversation, &row);
    message_row_clear(&row);
}

void feed_revise(feed *feed, int64_t turn)
{
    for (;;) {
        ndfc_value *next = store_next_revision(feed->source, feed->source_id, feed->revision);
        int64_t seq = ndfc_get_int(next, "seq");
        bool is_due = next && ndfc_get_int(next, "turn") <= turn && seq <= feed->seq;
        if (is_due) {
            feed->revision = ndfc_get_int(next, "id");
            revisions_repeat(feed->conversation, seq, ndfc_get(next, "change"));
        }
        ndfc_free(next);
        if (!is_due)
            return;
    }
}

/* Nothing is delivered in a replay, so its name can stand in for a file that has been swept. */
ndfc_value *feed_attachments(const feed *feed, const ndfc_value *recorded)
{
    ndfc_value *copies = recorded ? ndfc_list() : NULL;
    for (size_t i = 0; i < ndfc_count(recorded); i++) {
        ndfc_value *copy = ndfc_copy(ndfc_at(recorded, i));
        const char *name = outgoing_attachment_name(copy);
        ndfc_value *data = store_blob(feed->source, outgoing_attachment_ref(copy));
        if (!data)
            data = ndfc_bytes(name, strlen(name));
        ndfc_set_take(copy, FIELD_REF,
                      ndfc_int(store_add_blob(feed->conversation->chat->store, data)));
        ndfc_push_take(copies, copy);
        ndfc_free(data);
    }
    return copies;
}
