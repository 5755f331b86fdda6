/* The hourly sweep, which expires queued replies and deletes old rows. */
#ifndef HOST_CHAT_CONVERSATION_RETENTION_H
#define HOST_CHAT_CONVERSATION_RETENTION_H

#include "chat/conversation/shared.h"

/* Sweeps now, and then every hour. */
void retention_start(chat *chat);

#endif
