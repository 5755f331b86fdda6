/* Events that nothing waits for. */
#ifndef HOST_CHAT_CONVERSATION_NOTIFICATION_H
#define HOST_CHAT_CONVERSATION_NOTIFICATION_H

#include "chat/conversation/conversation.h"

/* `message` says who the sender is, and may be NULL. */
void notification_send_take(conversation *conversation, event_id event, const ndfc_value *message,
                            ndfc_value *params);
void notifications_cancel(conversation *conversation);

#endif
