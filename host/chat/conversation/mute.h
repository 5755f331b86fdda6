/* The mute that the method `mute` sets. Unlike a platform's, it stops only turns. */
#ifndef HOST_CHAT_CONVERSATION_MUTE_H
#define HOST_CHAT_CONVERSATION_MUTE_H

#include "chat/conversation/conversation.h"

/* `by` may be NULL, and `until_ms` is 0 for no end. */
void mute_set(conversation *conversation, const char *by, int64_t until_ms);
void mute_forget_name(conversation *conversation); /* of whoever set it */
void mute_end(conversation *conversation);
bool mute_holds(const conversation *conversation);

/* The start of a sentence, such as "Ada muted the bot there until 2027-01-15 08:30". */
char *mute_describe(const conversation *conversation);

/* A stored mute as methods give it, or NULL for none. */
ndfc_value *mute_show(const ndfc_value *stored);

#endif
