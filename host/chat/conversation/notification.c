#include "chat/conversation/notification.h"

#include <stdlib.h>

#include <utlist.h>

#include "base/log.h"
#include "chat/conversation/run.h"
#include "chat/conversation/schedule.h"

enum {
    MAX_NOTIFICATIONS = 1000 /* in one list, for a required plugin that stays away */
};

typedef struct notification {
    conversation *conversation; /* or NULL */
    seam_scope scope;
    seam seam;
    struct notification **list;
    struct notification *prev, *next;
} notification;

static void notification_free(notification *notification)
{
    DL_DELETE(*notification->list, notification);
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
    conversation *conversation = notification->conversation;
    run *turn = conversation ? conversation->runs[LANE_TURN] : NULL;
    bool is_awaited = turn && turn->awaited == notification;
    notification_free(notification);
    if (conversation)
        conversation_schedule(conversation);
    if (is_awaited) {
        turn->awaited = NULL;
        machine_wake(turn);
    }
}

/* Takes `params`, and the common fields in the draft's scope. */
static void send_take(notification draft, event_id event, ndfc_value *params)
{
    int waiting = 0;
    notification *notification = NULL;
    DL_COUNT(*draft.list, notification, waiting);
    if (waiting >= MAX_NOTIFICATIONS) {
        log_warning("%s for %s is dropped: %d notifications are waiting for a plugin",
                    schema_events[event].name,
                    draft.conversation ? draft.conversation->stream : "no conversation", waiting);
        ndfc_free(draft.scope.common);
        ndfc_free(params);
        return;
    }
    notification = ndfc_alloc(sizeof *notification);
    *notification = draft;
    DL_APPEND(*draft.list, notification);
    seam_open_take(&notification->seam, &notification->scope, event, params);
    offer(notification);
}

void notification_send_take(conversation *conversation, event_id event, const ndfc_value *message,
                            ndfc_value *params)
{
    chat *chat = conversation->chat;
    seam_scope scope = {
        .hooks = chat->hooks,
        .common = conversation_common(conversation, message, clock_now_ms(chat->clock)),
        .seed = chat->seed + (uint64_t)conversation->session.turns,
    };
    send_take((notification){conversation, scope, .list = &conversation->notifications}, event,
              params);
}

void notification_send_for_nobody_take(chat *chat, event_id event, ndfc_value *params)
{
    int64_t now_ms = clock_now_ms(chat->clock);
    seam_scope scope = {
        .hooks = chat->hooks,
        .common = common_for_nobody(chat),
        .seed = chat->seed + (uint64_t)now_ms,
    };
    send_take((notification){NULL, scope, .list = &chat->notifications}, event, params);
}

static void cancel_all(notification *list)
{
    notification *each = NULL;
    notification *next = NULL;
    DL_FOREACH_SAFE (list, each, next)
        notification_free(each);
}

void notifications_cancel(conversation *conversation)
{
    cancel_all(conversation->notifications);
}

void notifications_cancel_for_nobody(chat *chat)
{
    cancel_all(chat->notifications);
}

void notification_await(run *turn, event_id event)
{
    for (const notification *each = turn->conversation->notifications; each; each = each->next)
        if (each->seam.event == event)
            turn->awaited = each;
    if (turn->awaited)
        machine_wait(turn);
}
