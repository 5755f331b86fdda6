/* Keeping the model from reading as its own what it has only drafted.
 *
 * The context holds a draft as the model wrote it. That is true only if it has gone out word for
 * word by the next turn. Otherwise that turn starts a new session from the history, which holds
 * what was really sent. The history alone decides this, so a replay decides it the same way. */
#ifndef HOST_CHAT_PROMPT_UNSAID_H
#define HOST_CHAT_PROMPT_UNSAID_H

#include "chat/conversation/run.h"

/* Whether the context holds a draft that was edited or rejected, or has yet to go out. */
bool unsaid_is_in_context(const run *run);

/* Whether this message of the bot's is a draft that the context holds already. */
bool unsaid_was_drafted(const session *session, const ndfc_value *message);

#endif
