/* A conversation while a person is erased from it. No run begins, and nothing is sent. Messages are
 * still accepted, and wait. */
#ifndef HOST_CHAT_ERASURE_FREEZE_H
#define HOST_CHAT_ERASURE_FREEZE_H

#include "chat/conversation/conversation.h"
#include "store/erasure.h"

/* Ends the work under way and the session, and drops what memory holds of the person. What was
 * being done for others is done again afterwards, unless it has had effects. */
void freeze_begin(conversation *conversation, erasure *erasure);

/* Writes the trace that tells of the erasure, and lets the conversation go on. */
void freeze_end(conversation *conversation, const erasure *erasure);

#endif
