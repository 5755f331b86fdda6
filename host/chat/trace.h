/* The record of a pass: who decided what, and why. docs/behaviour.md gives its form. */
#ifndef HOST_CHAT_TRACE_H
#define HOST_CHAT_TRACE_H

#include "chat/turn.h"

/* Adds a step, and lends it to be filled in. */
ndfc_value *trace_step(turn *turn, const char *kind);
void trace_note(turn *turn, const char *format, ...) NDFC_PRINTF(2, 3);

/* A model call of the turn's own. This takes `prompt`: messages, or the places that hold them. */
void trace_request(turn *turn, const char *kind, const model_request *request, ndfc_value *prompt);
void trace_answer(turn *turn, const model_answer *answer);

/* The same for any step. */
void trace_describe_request(ndfc_value *step, const model_request *request, ndfc_value *prompt);
int64_t trace_describe_answer(ndfc_value *step, const model_answer *answer); /* gives its tokens */

/* A copy without images, or NULL if even that is too large to keep. */
ndfc_value *trace_bounded(const ndfc_value *value);

/* Stores the turn's trace, and tells plugins. */
void trace_write(turn *turn);

/* The same for a message that comes to no pass. */
void trace_silence(conversation *conversation, const ndfc_value *message, const char *outcome,
                   const char *reason);

#endif
