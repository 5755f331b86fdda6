/* The signs by which providers say what went wrong. Pure. */
#ifndef HOST_LLM_SIGNS_H
#define HOST_LLM_SIGNS_H

#include "llm/fault.h"

/* How an answer ended. */
typedef enum ending {
    ENDING_WHOLE,
    ENDING_LENGTH,
    ENDING_FILTER,
    ENDING_BROKEN,
    ENDING_PAUSED,
} ending;

/* Fills in the kind, the refusal and the quirks. */
fault signs_of_error(long status, const char *words);

ending signs_of_ending(const ndfc_value *completion, const ndfc_value *choice);

#endif
