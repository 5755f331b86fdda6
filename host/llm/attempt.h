/* One request's tries at one endpoint: how it is sent, and how it is changed after a response that
 * calls for another try at once. */
#ifndef HOST_LLM_ATTEMPT_H
#define HOST_LLM_ATTEMPT_H

#include "llm/endpoint.h"
#include "proto/net/http.h"

/* Start from {0}. */
typedef struct attempt {
    unsigned quirks;    /* being tried; the endpoint keeps them only if they help */
    ndfc_value *tools;  /* as they were last sent */
    ndfc_value *paused; /* as in response */
    int pauses;
    int refused_tools;
} attempt;

http_transfer *attempt_send(attempt *attempt, endpoint *endpoint, const model_request *request,
                            http_client *http, http_responded *responded, void *context);

/* `address` is the one that the request was sent to. */
response attempt_read(const attempt *attempt, const model_request *request,
                      const ndfc_value *address, const http_response *result, uint64_t seed);

/* True if it has been changed and should be sent again. */
bool attempt_adapt(attempt *attempt, endpoint *endpoint, const model_request *request,
                   const response *read);

void attempt_clear(attempt *attempt);

#endif
