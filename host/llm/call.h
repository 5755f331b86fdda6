/* What client.c and call.c share. client.c knows which endpoints there are; call.c takes one
 * request through them. */
#ifndef HOST_LLM_CALL_H
#define HOST_LLM_CALL_H

#include "base/troubles.h"
#include "llm/endpoint.h"
#include "llm/model.h"
#include "proto/net/http.h"

typedef struct client {
    model model;
    host_clock *clock;
    http_client *http;
    troubles *troubles; /* or NULL */
    char *language;
    endpoint *endpoints;
    endpoint *actor;           /* serves the tasks that have no section */
    ndfc_value *unknown_tasks; /* task names that have been warned about */
    model_call *calls;
    size_t most_calls; /* in flight, of all tasks together */
    uint64_t seed;     /* for generated tool call ids */
} client;

/* NULL if the config has no such task. */
endpoint *client_endpoint(const client *client, const char *task);

model_call *call_begin(endpoint *endpoint, const model_request *request, model_answered *answered,
                       void *context);
void call_cancel(model_call *call);

/* Schedules a pass over the endpoint's queue, from the loop. */
void call_wake_queue(endpoint *endpoint);

#endif
