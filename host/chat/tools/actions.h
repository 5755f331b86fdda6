/* The built-in actions: send_text, pass_and_wait and stop_conversation. */
#ifndef HOST_CHAT_TOOLS_ACTIONS_H
#define HOST_CHAT_TOOLS_ACTIONS_H

#include "chat/tools/tools.h"

/* As the schema's tool records. */
ndfc_value *actions_declare(const chat *chat);

/* Carries out the current call. send_text leaves a reply for review, and actions_report then tells
 * the model what came of it. */
void actions_run(run *run, seam *seam);
void actions_report(run *run, const seam *seam);

/* Gives the current call the result that says what review made of its reply. */
void actions_conclude_by_verdict(run *run);

/* A request's tools, in which send_text also takes `attachments`. Only a request that has some to
 * choose from gets these, so the usual ones stay short and the provider's cache of them holds. */
ndfc_value *actions_with_choice_take(const chat *chat, ndfc_value *declarations);

#endif
