/* Ending a conversation's turn and session from outside, for `mute` and `reset`. */
#ifndef HOST_CHAT_TURN_INTERRUPTION_H
#define HOST_CHAT_TURN_INTERRUPTION_H

#include "chat/conversation/conversation.h"

/* The turn under way ends, what is unread becomes history, and the model's unsent replies are
 * rejected. Each writes a trace with this reason. */
void interrupt_for_mute(conversation *conversation, const char *reason);

/* Also hides all that has been taken in, and deletes plugins' state. */
void interrupt_for_reset(conversation *conversation, const char *reason);

/* For a replay: does again what such a trace records. */
void interrupt_as_recorded(conversation *conversation, const ndfc_value *trace);

#endif
