/* The messages of a request to the model: the system prompt, the context and the question. */
#ifndef HOST_CHAT_PROMPT_MESSAGES_H
#define HOST_CHAT_PROMPT_MESSAGES_H

#include "chat/conversation/run.h"

/* Trims the context if it is full, and readies the summary of what has left. */
void prompt_fit(run *run);

/* Trims this context if it is full. It may be a copy. Returns whether anything went. */
bool prompt_trim(run *run, context *context);

/* Makes the prompt shorter, after a model has refused it. False if nothing could go. */
bool prompt_shorten(run *run);

/* As model_request takes them: all but the question are JSON already. */
ndfc_value *prompt_messages(run *run);

/* The messages and the tools as a handler sees them. */
ndfc_value *prompt_payloads(run *run);
ndfc_value *prompt_tools(run *run);

/* Where the store holds the prompt, so that a trace need not repeat it. methods/reports/thread.c
 * puts it together again. */
ndfc_value *prompt_places(const run *run, const ndfc_value *messages);

#endif
