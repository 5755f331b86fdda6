/* Bringing the context up to date with edits and recalls. Only the lines of those messages change,
 * so a provider's cache holds up to the first of them. */
#ifndef HOST_CHAT_PROMPT_CORRECTIONS_H
#define HOST_CHAT_PROMPT_CORRECTIONS_H

#include "chat/conversation/run.h"

/* The new lines of the messages that the model may have read and that have changed since; or NULL.
 */
ndfc_value *corrections_due(const run *run);

/* Puts each in place of the line with the same id, and notes in the session that it is done. */
void corrections_make(run *run, const ndfc_value *lines);

#endif
