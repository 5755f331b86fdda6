#include "replay/feed.h"

#include "chat/inbox/images.h"
#include "chat/inbox/inbox.h"
#include "chat/outbox/outbox.h"
#include "store/values.h"

static ndfc_value *with_own_images(const feed *feed, const ndfc_value *posted)
{
    const ndfc_value *images = message_images(posted);
    ndfc_value *message = ndfc_copy(posted);
    ndfc_value *filled = ndfc_list();
    for (size_t i = 0; i < ndfc_count(images); i++) {
        ndfc_value *image = ndfc_copy(ndfc_at(images, i));
        ndfc_set_take(image, FIELD_DATA, store_blob(feed->source, image_ref(image)));
        ndfc_unset(image, FIELD_REF);
        ndfc_push_take(filled, image);
    }
    if (images)
        ndfc_set(message, FIELD_IMAGES, filled);
    ndfc_free(filled);
    images_stash(feed->conversation->chat, message);
    return message;
}

static void copy(const feed *feed, message_row *row)
{
    conversation *conversation = feed->conversation;
    ndfc_replace_take(&row->message, with_own_images(feed, row->message));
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
