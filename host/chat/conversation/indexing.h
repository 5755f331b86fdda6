/* When the word index is filled: a moment after it has work, and then piece by piece. */
#ifndef HOST_CHAT_CONVERSATION_INDEXING_H
#define HOST_CHAT_CONVERSATION_INDEXING_H

#include "chat/conversation/shared.h"

void indexing_start(chat *chat);
void indexing_stop(chat *chat);

#endif
