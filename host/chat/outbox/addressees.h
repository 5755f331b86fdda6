/* Whom a reply quotes, whom it mentions, and whom else it is for. */
#ifndef HOST_CHAT_OUTBOX_ADDRESSEES_H
#define HOST_CHAT_OUTBOX_ADDRESSEES_H

#include "chat/conversation/run.h"
#include "chat/outbox/reply.h"

/* Sets `reply_to`, `at` and `also_to` in a new reply that has its trigger. The last two arguments
 * are as a model or a plugin wrote them, or NULL. */
void addressees_fill(const run *run, reply *reply, const char *reply_to, const char *at);

#endif
