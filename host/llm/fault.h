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
    int status; /* of the HTTP response; 0 if there was none, or it held an answer */
    bool blames_key;
    unsigned quirks;   /* the quirks that the error suggests, to be tried one at a time */
    ndfc_error reason; /* one line, with secrets blanked */
} fault;

/* Whether this part of a 200 response holds an error. Some relays always send a blank one. */
bool fault_is_in(const ndfc_value *map);

/* `body` is the response's JSON, or else its text. */
fault fault_read(long status, const ndfc_value *body);

/* The reason, for whatever outlasts the call or reaches another chat. A provider that has read the
 * prompt may quote it, and an erasure could not follow those words there. It is yours to free(). */
char *fault_summary(const fault *fault);

#endif
