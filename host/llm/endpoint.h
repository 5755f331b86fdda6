/* One [model.TASK]: its settings, what has been learnt of it, and its counts. */
#ifndef HOST_LLM_ENDPOINT_H
#define HOST_LLM_ENDPOINT_H

#include "base/clock.h"
#include "config/config.h"
#include "llm/apis/api.h"
#include "llm/queue.h"
#include "llm/response.h"
#include "llm/toolbox.h"

typedef struct endpoint {
    char *task;
    bool retired; /* gone from the config; kept for the calls that still point here */

    /* {url, audio_url, embedding_url, shown_url, headers, model, origin, key}. Replaced, never
     * changed, so that a request can keep the one that it was sent with. */
    ndfc_value *address;
    bool rehearsal;
    bool has_price;
    const api *api;
    unsigned configured_quirks;
    ndfc_value *body;
    bool has_twin; /* its fallback gives the same vectors */
    char *fallback;
    int64_t timeout_ms;
    size_t max_in_flight;

    unsigned quirks;
    toolbox toolbox;
    int64_t paused_until_us;
    char *pause_reason;
    bool out_of_quota;

    int64_t calls, failures, failures_in_a_row;
    int64_t prompt_tokens, completion_tokens, cached_tokens;
    char *last_error; /* NULL once it has answered again */
    int64_t last_error_ms;
    int64_t slowest_us; /* the longest that an answer from this address has taken */

    /* Only client.c and call.c use these. */
    struct client *client;
    queue waiting;
    size_t in_flight;
    timer *wake;
    struct endpoint *next;
} endpoint;

endpoint *endpoint_new(const char *task);
void endpoint_free(endpoint *endpoint);

/* A new URL, model or key ends a pause and forgets the quirks. Returns whether anything has changed
 * that decides if a request succeeds. */
bool endpoint_configure(endpoint *endpoint, const model_config *config);

void endpoint_forget_failures(endpoint *endpoint);

/* Keeps quirks with which a request has succeeded, and logs each new one. */
void endpoint_learn(endpoint *endpoint, unsigned quirks);

/* Pauses the endpoint if this fault or its Retry-After calls for that. */
void endpoint_back_off(endpoint *endpoint, const fault *fault, int64_t asked_seconds,
                       int64_t now_us);

/* What is left of the pause, or 0. */
int64_t endpoint_pause_ms(const endpoint *endpoint, int64_t now_us);

void endpoint_count(endpoint *endpoint, const response *response, int64_t now_ms);
ndfc_value *endpoint_status(const endpoint *endpoint, int64_t now_us);

#endif
