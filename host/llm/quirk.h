/* Ways in which an endpoint departs from its API, and what the client does about each. */
#ifndef HOST_LLM_QUIRK_H
#define HOST_LLM_QUIRK_H

/* Where an error suggests several, they are tried in this order. */
typedef enum quirk {
    QUIRK_COMPLETION_TOKENS = 1 << 0, /* max_tokens is called max_completion_tokens */
    QUIRK_NO_TEMPERATURE = 1 << 1,
    QUIRK_NO_TOOLS = 1 << 2,
    QUIRK_NO_IMAGES = 1 << 3,
    QUIRK_NO_VENDOR = 1 << 4,   /* it refuses even the fields that it sent */
    QUIRK_PLAIN_IDS = 1 << 5,   /* a call's id is nine letters and digits */
    QUIRK_ALTERNATING = 1 << 6, /* no role speaks twice in a row */
} quirk;

/* What the client does about one quirk, in words that follow "[model.TASK] ". */
const char *quirk_workaround(unsigned one);

#endif
