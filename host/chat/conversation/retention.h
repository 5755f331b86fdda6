/* The hourly sweep, which expires queued replies and deletes old rows. */
#ifndef HOST_CHAT_CONVERSATION_RETENTION_H
#define HOST_CHAT_CONVERSATION_RETENTION_H

#include "chat/conversation/shared.h"

/* Sweeps now, and then every hour. */
void retention_start(chat *chat);

/* The time before which what is kept for so many days is too old; 0 if it is kept for ever. */
int64_t retention_cut_off_ms(const chat *chat, double days);

#endif
