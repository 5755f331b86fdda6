/* The date as the chat sees it, and what the database remembers of its own first start. */
#ifndef HOST_CHAT_CONVERSATION_DATE_H
#define HOST_CHAT_CONVERSATION_DATE_H

#include "chat/conversation/shared.h"

/* Notes the time of this start, and loads or makes up the database's identity. */
void chat_note_start(chat *chat);

/* Stores the tag and the time of the first start. */
void chat_save_identity(chat *chat);

/* The time in Unix milliseconds. If the clock has jumped, every deadline is first moved with it. */
int64_t chat_now_ms(chat *chat);

#endif
