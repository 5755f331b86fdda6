/* What a message quotes. It is settled before the message is taken in and stored with it, so
 * plugins, the model and a replay all see the same. */
#ifndef HOST_CHAT_INBOX_QUOTES_H
#define HOST_CHAT_INBOX_QUOTES_H

#include "chat/conversation/conversation.h"
#include "store/messages.h"

/* Sets `reply_to` to the id under which the quoted message is stored, and fills in `reply_to_bot`
 * and `quoted`. The platform's own quote comes first, and the stored message supplies what that
 * lacks. One that was recalled or withheld is not quoted. The message must have been stashed. */
void quotes_resolve(const conversation *conversation, ndfc_value *message);

/* Removes a quote that quotes_resolve would remove. Call it before stashing, so that the quote's
 * files are not stored. */
void quotes_drop_if_gone(const conversation *conversation, ndfc_value *message);

/* Call it just before a message is taken in, when the one that it quotes already has been. If
 * plugins rewrote that one, the quote is rebuilt, so that it does not bring back what they took
 * out. */
void quotes_follow_rewrite(const conversation *conversation, message_row *quoting);

/* Takes out the quote of a message that a reset has hidden since this one was posted. */
void quotes_follow_reset(const conversation *conversation, message_row *quoting);

#endif
