/* What adapters post: what is accepted, and what counts as history from the start. */
#ifndef HOST_CHAT_INBOX_INBOX_H
#define HOST_CHAT_INBOX_INBOX_H

#include "chat/conversation/conversation.h"
#include "store/messages.h"

/* Stores the message of a `post` that has passed the limits. False for a duplicate. */
bool inbox_post(conversation *conversation, const ndfc_value *params, int64_t now_ms);

#endif
