/* Events that belong to no run, and carry no state. */
#ifndef HOST_CHAT_CONVERSATION_NOTIFICATION_H
#define HOST_CHAT_CONVERSATION_NOTIFICATION_H

#include "chat/conversation/conversation.h"

/* `message` says who the sender is, and may be NULL. */
void notification_send_take(conversation *conversation, event_id event, const ndfc_value *message,
                            ndfc_value *params);
void notifications_cancel(conversation *conversation);

/* The same for what concerns no conversation. Its stream id is empty. */
void notification_send_for_nobody_take(chat *chat, event_id event, ndfc_value *params);
void notifications_cancel_for_nobody(chat *chat);

/* Makes a turn wait until its conversation's latest notification of this event, if one is under
 * way, has been through its handlers. */
void notification_await(run *turn, event_id event);

#endif
