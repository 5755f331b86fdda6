/* From a request to the URL and body that one endpoint accepts. Pure. */
#ifndef HOST_LLM_REQUEST_H
#define HOST_LLM_REQUEST_H

#include <ndfc/text.h>

#include "llm/model.h"

/* Ways in which an endpoint departs from the common dialect. */
typedef enum quirk {
    QUIRK_COMPLETION_TOKENS = 1 << 0, /* max_tokens is called max_completion_tokens */
    QUIRK_NO_TEMPERATURE = 1 << 1,
    QUIRK_NO_TOOLS = 1 << 2,
    QUIRK_NO_IMAGES = 1 << 3,
    QUIRK_NO_VENDOR = 1 << 4,   /* it refuses even the fields that it sent */
    QUIRK_PLAIN_IDS = 1 << 5,   /* a call's id is nine letters and digits */
    QUIRK_ALTERNATING = 1 << 6, /* no role speaks twice in a row */
} quirk;

typedef struct request_target {
    const char *model;
    const char *origin;     /* it is sent only vendor fields with this origin */
    const ndfc_value *body; /* the task's own body fields, or NULL */
    unsigned quirks;
} request_target;

char *request_url(const char *base_url);

/* The URL without its password and query, for people to read. */
char *request_public_url(const char *url);

void request_write_body(ndfc_buffer *out, const model_request *request,
                        const request_target *target);

#endif
