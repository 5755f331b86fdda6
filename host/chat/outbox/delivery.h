/* Handing replies to their adapter, in order within a conversation.
 *
 * A reply is marked `sending`, and that is stored, before its adapter sees it. One found in that
 * state after a crash may have arrived, so it becomes `unknown` and is not sent again, unless its
 * adapter has promised that sending twice shows once. */
#ifndef HOST_CHAT_OUTBOX_DELIVERY_H
#define HOST_CHAT_OUTBOX_DELIVERY_H

#include "chat/conversation/conversation.h"
#include "chat/outbox/reply.h"

/* Starts on the next queued reply, unless one is under way. */
void delivery_advance(conversation *conversation);

/* Both end a reply's wait. The second leaves one that its adapter has asked for. */
void delivery_end_wait(conversation *conversation);
void delivery_reconsider(conversation *conversation);

void delivery_cancel(conversation *conversation);

/* Keeps a reply of the model's that is with the adapter out of the history. */
void delivery_put_aside(conversation *conversation);

/* The reply that is under way, or NULL. */
const reply *delivery_reply(const conversation *conversation);

/* Whether its adapter has promised that sending twice shows once. */
bool delivery_is_repeatable(const conversation *conversation);

#endif
