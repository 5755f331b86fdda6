#include "chat/conversation/notification.h"

#include <stdlib.h>

#include <utlist.h>

#include "base/log.h"
#include "chat/conversation/schedule.h"

enum {
    MAX_NOTIFICATIONS = 1000 /* of one conversation, for a required plugin that stays away */
};

typedef struct notification {
    conversation *conversation;
    seam_scope scope;
    seam seam;
    struct notification *prev, *next;
} notification;

static void notification_free(notification *notification)
{
    DL_DELETE(notification->conversation->notifications, notification);
    seam_close(&notification->seam);
    ndfc_free(notification->scope.common);
    free(notification);
}

static void offer(void *context)
{
    notification *notification = context;
    if (seam_offer(&notification->seam, SEAM_BELOW, offer, notification))
        return;
    seam_publish(&notification->seam);
    conversation_schedule(notification->conversation);
    notification_free(notification);
}

void notification_send_take(conversation *conversation, event_id event, const ndfc_value *message,
                            ndfc_value *params)
{
    chat *chat = conversation->chat;
    int waiting = 0;
    notification *notification = NULL;
    DL_COUNT(conversation->notifications, notification, waiting);
    if (waiting >= MAX_NOTIFICATIONS) {
        log_warning("%s for %s is dropped: %d notifications are waiting for a plugin",
                    schema_events[event].name, conversation->stream, waiting);
        ndfc_free(params);
        return;
    }
    notification = ndfc_alloc(sizeof *notification);
    notification->conversation = conversation;
    notification->scope = (seam_scope){
        .hooks = chat->hooks,
        .common = conversation_common(conversation, message, clock_now_ms(chat->clock)),
        .seed = chat->seed + (uint64_t)conversation->session.turns,
    };
    DL_APPEND(conversation->notifications, notification);
    seam_open_take(&notification->seam, &notification->scope, event, params);
    offer(notification);
}

void notifications_cancel(conversation *conversation)
{
    notification *each = NULL;
    notification *next = NULL;
    DL_FOREACH_SAFE (conversation->notifications, each, next)
        notification_free(each);
}
