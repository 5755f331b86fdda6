#include "chat/outbox/resume.h"

#include <inttypes.h>
#include <string.h>

#include "base/log.h"
#include "chat/outbox/delivery.h"
#include "chat/outbox/unsent.h"
#include "proto/prefix.h"
#include "store/replies.h"

static void recover(chat *chat, int64_t id)
{
    static const char error[] = "the host was interrupted between sending it and the answer";
    reply_row row = store_reply(chat->store, id);
    const conversation *conversation =
        row.id ? conversation_open(chat, row.stream, CHAT_TYPE_NONE) : NULL;
    if (conversation && delivery_is_repeatable(conversation)) {
        store_mark_reply(chat->store, id, REPLY_STATE_QUEUED, "");
    } else if (conversation) {
        log_warning("reply %" PRId64 " in %s is listed as unknown and not sent again: %s", id,
                    row.stream, error);
        store_mark_reply(chat->store, id, REPLY_STATE_UNKNOWN, error);
    }
    reply_row_clear(&row);
}

void deliveries_recover(chat *chat)
{
    ndfc_value *ids = store_replies_sending(chat->store);
    for (size_t i = 0; i < ndfc_count(ids); i++)
        recover(chat, ndfc_as_int(ndfc_at(ids, i)));
    ndfc_free(ids);
    unsent_recount(chat);
    deliveries_retry(chat, NULL, false);
}

static bool is_on_platform(const char *stream, const char *platform)
{
    return after_prefix(after_prefix(stream, platform), ":") != NULL;
}

void deliveries_retry(chat *chat, const char *platform, bool reconnected)
{
    ndfc_value *streams = store_streams_with_replies(chat->store);
    for (size_t i = 0; i < ndfc_count(streams); i++) {
        const char *stream = ndfc_as_text(ndfc_at(streams, i));
        conversation *conversation = !platform || is_on_platform(stream, platform)
                                         ? conversation_open(chat, stream, CHAT_TYPE_NONE)
                                         : NULL;
        if (!conversation)
            continue;
        conversation->has_replies = true;
        if (reconnected)
            delivery_end_wait(conversation);
        else
            delivery_reconsider(conversation);
    }
    ndfc_free(streams);
}
