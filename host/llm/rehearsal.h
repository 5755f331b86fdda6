/* The offline provider. It says that it is not a model, but answers as one would, so that the whole
 * pipeline and every plugin run. It echoes the last message through send_text and says yes to the
 * sub-agent. For `!tool NAME {json}` it makes that call and then reports the result. Pure. */
#ifndef HOST_LLM_REHEARSAL_H
#define HOST_LLM_REHEARSAL_H

#include "llm/model.h"

#define REHEARSAL_MODEL "rehearsal"

/* The assistant message that an endpoint would have sent. */
ndfc_value *rehearsal_answer(const model_request *request, const char *language);

#endif
