/* Starting and stopping work, and taking it up again after a crash or a failure of the store. */
#ifndef HOST_CHAT_CONVERSATION_RECOVERY_H
#define HOST_CHAT_CONVERSATION_RECOVERY_H

#include "chat/conversation/shared.h"

/* Loads every conversation that has something left to do, and lets runs begin. */
void chat_recover(chat *chat);

/* Sets its counts of messages and jobs, and its arrivals, from the store. */
void conversation_count_work(conversation *conversation);

/* Drops every conversation from memory, with whatever it had not yet stored. */
void chat_halt(chat *chat);

/* For store_on_failure, with the chat as its context. It halts, and recovers once the store takes a
 * write again. */
void chat_store_failed(void *context, const char *error);

/* Ends a drain if no delivery and no call with effects is under way. Call it when one has ended. */
void chat_check_drained(chat *chat);

#endif
