/* The one reader of endpoints' errors: what went wrong, and what would help. Pure. */
#ifndef HOST_LLM_FAULT_H
#define HOST_LLM_FAULT_H

#include "llm/model.h"

typedef enum fault_kind {
    FAULT_NONE,
    FAULT_OTHER,
    FAULT_OVERFLOW,
    FAULT_RATE_LIMIT,
    FAULT_QUOTA,
} fault_kind;

typedef struct fault {
    fault_kind kind;
    model_refusal refusal;
    unsigned quirks;   /* the quirks that the error suggests, to be tried one at a time */
    ndfc_error reason; /* one line, with secrets blanked */
} fault;

/* `body` is the response's JSON, or else its text. */
fault fault_read(long status, const ndfc_value *body);

#endif
