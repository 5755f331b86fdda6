/* Keeping the model from reading as its own what it has only drafted.
 *
 * The context holds a draft as the model wrote it. That is true only if it has gone out word for
 * word by the next turn. Otherwise that turn puts what was really sent in the place of the answer,
 * and a draft that goes out later comes as history. All before that answer stays, so the summary
 * and a provider's cache hold. The history alone decides this, so a replay decides it alike. */
#ifndef HOST_CHAT_PROMPT_DRAFTED_H
#define HOST_CHAT_PROMPT_DRAFTED_H

#include "chat/conversation/run.h"

/* Whether this message of the bot's was a draft of the last turn. It then needs no line. */
bool drafted_last_turn(const session *session, const ndfc_value *message);

/* Corrects the last answer if a draft of it was edited or rejected, or has yet to go out. */
void drafted_correct_answer(run *run);

#endif
