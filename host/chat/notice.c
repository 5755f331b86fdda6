#include "chat/notice.h"

#include <stdlib.h>

#include <utlist.h>

#include "base/log.h"
#include "hook/seam.h"

enum {
    MAX_NOTICES = 1000 /* of one conversation, for a required plugin that stays away */
};

typedef struct notice {
    conversation *conversation;
    seam_scope scope;
    seam seam;
    struct notice *prev, *next;
} notice;

static void notice_free(notice *notice)
{
    DL_DELETE(notice->conversation->notices, notice);
    seam_close(&notice->seam);
    ndfc_free(notice->scope.common);
    free(notice);
}

static void offer(void *context)
{
    notice *notice = context;
    if (seam_offer(&notice->seam, SEAM_BELOW, offer, notice))
        return;
    seam_publish(&notice->seam);
    conversation_stir(notice->conversation);
    notice_free(notice);
}

void notice_send_take(conversation *conversation, event_id event, const ndfc_value *message,
                      ndfc_value *params)
{
    chat *chat = conversation->chat;
    int waiting = 0;
    notice *notice = NULL;
    DL_COUNT(conversation->notices, notice, waiting);
    if (waiting >= MAX_NOTICES) {
        log_warning("%s for %s is dropped: %d notices are waiting for a plugin",
                    schema_events[event].name, conversation->stream, waiting);
        ndfc_free(params);
        return;
    }
    notice = ndfc_alloc(sizeof *notice);
    notice->conversation = conversation;
    notice->scope = (seam_scope){
        .hooks = chat->hooks,
        .common = conversation_common(conversation, message, clock_now_ms(chat->clock)),
        .seed = chat->seed + (uint64_t)conversation->session.passes,
    };
    DL_APPEND(conversation->notices, notice);
    seam_open_take(&notice->seam, &notice->scope, event, params);
    offer(notice);
}

void notices_withdraw(conversation *conversation)
{
    notice *each = NULL;
    notice *next = NULL;
    DL_FOREACH_SAFE (conversation->notices, each, next)
        notice_free(each);
}
