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
    QUIRK_STREAM = 1 << 7,
    QUIRK_NO_EXTRAS = 1 << 8,
    QUIRK_NO_CACHE_MARKS = 1 << 9,
    QUIRK_NO_EFFORT = 1 << 10,
    QUIRK_ALWAYS_REASONING = 1 << 11,
    QUIRK_SIGNED_CALLS = 1 << 12,
    QUIRK_NO_OLD_REASONING = 1 << 13,
    QUIRK_NO_REASONING = 1 << 14,
    QUIRK_BAD_FORMAT = 1 << 15,
    QUIRK_NO_FORMAT = 1 << 16,
    QUIRK_PLAIN_TOOLS = 1 << 17,
    QUIRK_ONLY_ACTIONS = 1 << 18,
    QUIRK_NO_BASE64 = 1 << 19,
} quirk;

enum {
    QUIRKS_ALL = 2 * QUIRK_NO_BASE64 - 1,
    QUIRKS_OF_FORMAT = QUIRK_BAD_FORMAT | QUIRK_NO_FORMAT,
    QUIRKS_OF_TOOLS = QUIRK_PLAIN_TOOLS | QUIRK_ONLY_ACTIONS,
    QUIRKS_OF_REASONING = QUIRK_NO_OLD_REASONING | QUIRK_NO_REASONING,

    /* These are about what one request held, so the next starts without them. */
    QUIRKS_PASSING = QUIRK_NO_REASONING | QUIRK_BAD_FORMAT | QUIRK_ONLY_ACTIONS,
};

/* What the client does about one quirk, in words that follow "[model.TASK] ". */
const char *quirk_workaround(unsigned one);

#endif
