/* Delivery, in order within a conversation.
 *
 * A reply is marked `sending`, and that is stored, before its adapter sees it. One found in that
 * state after a crash may have arrived, so it becomes `unknown` and is not sent again, unless its
 * adapter has promised that sending twice shows once. */
#ifndef HOST_CHAT_OUTBOX_H
#define HOST_CHAT_OUTBOX_H

#include "chat/conversation.h"

/* `body` is {text, parts, reply_to, at, persona, trigger, scripted}. A draft is one row; anything
 * else is a row for each part. */
void outbox_add(conversation *conversation, bool draft, const ndfc_value *body);

/* Adds a message that was sent to the history, and has plugins told of it. */
void outbox_remember(conversation *conversation, const ndfc_value *message, int64_t now_ms);

void outbox_advance(conversation *conversation);
void outbox_withdraw(conversation *conversation);

/* True if it has nothing to send, or waits for a platform that is down. */
bool outbox_is_settled(const conversation *conversation);
bool outbox_is_sending(const conversation *conversation);
const char *outbox_text_in_hand(const conversation *conversation); /* or NULL */

void outbox_recover(chat *chat); /* deals with those that were left `sending` */
void outbox_rouse(chat *chat);   /* tries at once all that wait for an adapter */

#endif
