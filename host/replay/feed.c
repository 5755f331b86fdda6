#include "replay/feed.h"

#include "chat/conversation/people.h"
#include "chat/inbox/images.h"
#include "chat/inbox/inbox.h"
#include "chat/outbox/outbox.h"

static void copy(const feed *feed, message_row *row)
{
    conversation *conversation = feed->conversation;
    ndfc_replace_take(&row->message, ndfc_copy(row->message));
    images_import(conversation->chat, row->message, feed->source);
    people_note(conversation, row->message);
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
        inbox_recall(conversation, &row);
    message_row_clear(&row);
}
