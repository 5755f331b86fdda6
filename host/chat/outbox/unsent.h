/* The drafts and the replies that have not gone out, as troubles. */
#ifndef HOST_CHAT_OUTBOX_UNSENT_H
#define HOST_CHAT_OUTBOX_UNSENT_H

#include "chat/conversation/shared.h"

/* Some may have come or gone, so they are counted again in a moment. While there are any, they are
 * also counted once a minute, which covers those that the sweep or an erasure removes. */
void unsent_recount(chat *chat);

#endif
