/* What a model call has used and cost. Pure. */
#ifndef HOST_CHAT_CONVERSATION_BILL_H
#define HOST_CHAT_CONVERSATION_BILL_H

#include "config/config.h"
#include "llm/model.h"

/* What a bill needs of a request. It shares the request's values, and outlives it. */
ndfc_value *bill_note_request(const model_request *request);

/* [{task, usage, estimated, cost}]: an item for each task that has used tokens on the request,
 * whether or not it answered. An answer that came with no usage gets an estimate. `cost` is absent
 * for a task with no price. */
ndfc_value *bill_of(const config *config, const ndfc_value *noted, const model_answer *answer);

/* The sum of the items' `cost`, or NULL if none has one. */
ndfc_value *bill_total_cost(const ndfc_value *items);

/* The tokens that were not the prompt's. Some providers count reasoning only in the total. */
int64_t bill_written_tokens(const ndfc_value *usage);

#endif
