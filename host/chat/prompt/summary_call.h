/* Making the rolling summary (conversation/summary.h): one model call for each batch. */
#ifndef HOST_CHAT_PROMPT_SUMMARY_CALL_H
#define HOST_CHAT_PROMPT_SUMMARY_CALL_H

#include "chat/conversation/conversation.h"

/* Stores the outcome of the last call, and begins the next. No turn may be running, since this
 * saves the conversation. */
void summary_advance(conversation *conversation);

#endif
