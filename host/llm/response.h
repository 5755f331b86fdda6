/* From what an endpoint sent to text, calls and usage, or to a fault. Pure. */
#ifndef HOST_LLM_RESPONSE_H
#define HOST_LLM_RESPONSE_H

#include "llm/fault.h"

/* The fields are those of model_answer. No secret stands in any that the host sees. */
typedef struct response {
    fault fault;
    char *text; /* NULL with a fault */
    char *written;
    model_cut cut;
    ndfc_value *calls;
    ndfc_value *usage;
    ndfc_value *vendor;
    ndfc_value *vectors;

    /* The content so far of an answer that the endpoint will go on with if it is sent this back.
     * The fault is what to report otherwise. */
    ndfc_value *paused;
} response;

/* The body is in the form of any of the APIs, whole or as an event stream. `origin` marks the
 * vendor fields. Ids for calls that have none are made from `seed`. The body goes on from
 * `paused`, unless that is NULL. */
response response_read(const ndfc_value *paused, long status, const char *body, size_t size,
                       const char *origin, uint64_t seed);

/* The same for an assistant message alone. */
response response_of_message(const ndfc_value *message, const char *origin, uint64_t seed);

/* The same for the answer to a request with `audio`. */
response response_of_transcript(long status, const char *body, size_t size);

/* The same for the answer to a request with `count` texts. */
response response_of_vectors(long status, const char *body, size_t size, size_t count);

void response_clear(response *response);

#endif
