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

/* Takes out a quote that quotes_resolve would, before its files are stored. */
void quotes_drop_if_gone(const conversation *conversation, ndfc_value *message);

/* For a message that is about to be taken in, and so follows the one that it quotes. If plugins
 * have rewritten that one, the quote must not bring back what they took out. */
void quotes_follow_rewrite(const conversation *conversation, message_row *quoting);

/* Takes out the quote of a message that a reset has hidden since this one was posted. */
void quotes_follow_reset(const conversation *conversation, message_row *quoting);

#endif
