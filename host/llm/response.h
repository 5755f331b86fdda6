/* From what an endpoint sent to text, calls and usage, or to a fault. Pure. */
#ifndef HOST_LLM_RESPONSE_H
#define HOST_LLM_RESPONSE_H

#include "llm/fault.h"

/* The fields are those of model_answer. No secret stands in any of them. */
typedef struct response {
    fault fault;
    char *text; /* NULL with a fault */
    char *written;
    model_cut cut;
    ndfc_value *calls;
    ndfc_value *usage;
    ndfc_value *vendor;
} response;

/* `origin` marks the vendor fields. Ids for calls that have none are made from `seed`. */
response response_read(long status, const char *body, size_t size, const char *origin,
                       uint64_t seed);

/* The same for an assistant message alone. */
response response_of_message(const ndfc_value *message, const char *origin, uint64_t seed);

void response_clear(response *response);

#endif
