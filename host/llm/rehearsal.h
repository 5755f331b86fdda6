/* The offline provider. It is no model and says so, but it answers as one would, so that the whole
 * pipeline and every plugin run: it echoes the last message through send_text, says yes to the
 * sub-agent, and for `!tool NAME {json}` makes that call and then reports its result. Pure. */
#ifndef HOST_LLM_REHEARSAL_H
#define HOST_LLM_REHEARSAL_H

#include "llm/model.h"

#define REHEARSAL_MODEL "rehearsal"

/* The assistant message that an endpoint would have sent. */
ndfc_value *rehearsal_answer(const model_request *request, const char *language);

#endif
