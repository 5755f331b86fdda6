/* From the hits of a search to the text that the model reads: which of them fit the budget, and in
 * what order they stand. */
#ifndef PLUGINS_MEMORY_DIGEST_H
#define PLUGINS_MEMORY_DIGEST_H

#include <ndfc/text.h>

typedef enum digest_kind {
    DIGEST_KNOWLEDGE,
    DIGEST_NOTE,
    DIGEST_MESSAGE,
    DIGEST_KINDS,
} digest_kind;

typedef struct digest_order {
    const ndfc_value *language;
    const char *stream; /* the conversation that reads it */
    const char *query;
    const ndfc_value *unreads; /* the messages that the model sees already; may be NULL */
    int64_t max_tokens;
    bool is_remark; /* the query asks nothing */
} digest_order;

typedef struct digest {
    char *text; /* "" if nothing bears on the query; free() it */
    size_t counts[DIGEST_KINDS];
    size_t linked; /* how many of those are from other conversations */
    int64_t tokens;
} digest;

/* The relevance below which digest_write takes no hit, so the search need not give one. */
double digest_least_relevance(bool is_remark);

/* `hits` is the answer of `search`. Dates are in the process's time zone. */
digest digest_write(const digest_order *order, const ndfc_value *hits);

/* For the trace: "3 lines, 1 note, about 90 tokens". free() it. */
char *digest_describe(const digest *digest);

#endif
