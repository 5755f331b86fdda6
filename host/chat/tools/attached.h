/* What becomes of the attachments that a call returns: an action's are reviewed and sent at once,
 * and a tool's are offered to the model. */
#ifndef HOST_CHAT_TOOLS_ATTACHED_H
#define HOST_CHAT_TOOLS_ATTACHED_H

#include "chat/conversation/run.h"

/* Stores what the current call gave as its `attachments`. If they are refused, the model is told.
 */
void attached_take(run *run, const ndfc_value *given);

bool attached_are_due(const run *run);
extern const step attached_steps[];

#endif
