/* Events that nothing waits for. */
#ifndef HOST_CHAT_NOTICE_H
#define HOST_CHAT_NOTICE_H

#include "chat/conversation.h"

/* `message` says who the sender is, and may be NULL. */
void notice_send_take(conversation *conversation, event_id event, const ndfc_value *message,
                      ndfc_value *params);
void notices_withdraw(conversation *conversation);

#endif
