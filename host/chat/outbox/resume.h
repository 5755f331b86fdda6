/* Taking up the stored replies of all conversations: at a start, and when an adapter is back. */
#ifndef HOST_CHAT_OUTBOX_RESUME_H
#define HOST_CHAT_OUTBOX_RESUME_H

#include "chat/conversation/shared.h"

/* Deals with the replies that were left `sending`, and takes up those that are queued. */
void deliveries_recover(chat *chat);

/* Tries at once the waiting replies of a platform, or with NULL of all, the oldest first. A wait
 * that the adapter asked for holds, unless that adapter has `reconnected`. */
void deliveries_retry(chat *chat, const char *platform, bool reconnected);

#endif
