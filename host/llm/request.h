/* From a request to the body that one endpoint accepts. Pure. */
#ifndef HOST_LLM_REQUEST_H
#define HOST_LLM_REQUEST_H

#include "llm/apis/api.h"
#include "llm/body.h"
#include "llm/model.h"
#include "llm/quirk.h"

typedef struct request_target {
    const char *model;
    const char *origin;     /* it is sent only vendor fields with this origin */
    const ndfc_value *body; /* the task's own body fields, or NULL */
    unsigned quirks;
    const api *api;           /* NULL is chat completions */
    const ndfc_value *paused; /* as in response, or NULL */
} request_target;

/* The URL without its password and query, for people to read. */
char *request_public_url(const char *url);

void request_write_body(request_body *out, const model_request *request,
                        const request_target *target);

#endif
