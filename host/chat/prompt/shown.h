/* Which stored messages the model's context holds, so that a search can leave them out.
 *
 * Each question notes the first message that it shows. From there on the context holds every
 * message, but for those that a later question has skipped because there were too many. */
#ifndef HOST_CHAT_PROMPT_SHOWN_H
#define HOST_CHAT_PROMPT_SHOWN_H

#include "chat/conversation/run.h"

/* Notes what the turn's question shows, in the passage that it has just become. */
void shown_note(const run *run, passage *question);

/* [[first, last]], in seqs, for the next request of the turn under way, if there is one. */
ndfc_value *shown_ranges(conversation *conversation);

#endif
