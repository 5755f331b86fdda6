/* How many bytes of attachments may be with one adapter at a time.
 *
 * Each adapter has its own allowance, so a slow platform holds up no other. Replies get their share
 * in the order in which they ask, and a conversation asks for one at a time. They take at most half
 * of the adapter's calls in flight, which leaves the rest to replies that are only text. */
#ifndef HOST_CHAT_OUTBOX_ALLOWANCE_H
#define HOST_CHAT_OUTBOX_ALLOWANCE_H

#include "chat/conversation/shared.h"

typedef struct share share;

/* `granted` runs once the bytes may be loaded, and never from inside one of these functions. */
share *allowance_ask(chat *chat, const char *platform, size_t bytes, void (*granted)(void *context),
                     void *context);

/* Gives the share back, or stops waiting for it, and empties the slot. Accepts an empty one. */
void allowance_return(share **slot);

#endif
