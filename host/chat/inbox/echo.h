/* Some platforms show the bot its own messages. Those that the history holds already, or is about
 * to, must be told from what a person or another program writes on the bot's account. */
#ifndef HOST_CHAT_INBOX_ECHO_H
#define HOST_CHAT_INBOX_ECHO_H

#include "chat/conversation/conversation.h"

bool echo_has_own_id(const conversation *conversation, const ndfc_value *message);

/* Recognises an echo by its words, for one that comes before its id is known, or in pieces. */
bool echo_repeats_reply(const conversation *conversation, const ndfc_value *message);

#endif
