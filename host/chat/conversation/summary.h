/* The rolling summary, which stands in for what has left a session's context.
 *
 * A turn queues passages for it shortly before they are trimmed (prompt/summary_use.h). Between
 * turns, a model call adds the oldest batch to the latest summary (prompt/summary_call.h). The
 * prompt takes that one up at the next trim, when its start changes anyway.
 *
 * Each summary is a row of `passages` with a number below zero, so traces can refer to it, and
 * erasure and retention reach it as they do the context. */
#ifndef HOST_CHAT_CONVERSATION_SUMMARY_H
#define HOST_CHAT_CONVERSATION_SUMMARY_H

#include "chat/conversation/packing.h"
#include "chat/conversation/shared.h"

typedef struct summary {
    int64_t lowest;   /* the number of the last row that was written, in any session */
    int64_t shown;    /* the row that the prompt has, or 0 */
    int64_t latest;   /* the row that the next call builds on, or 0 */
    int64_t since_ms; /* when the oldest passage in those was written */

    /* [{first, end, withheld, is_late}], oldest first, or NULL. A batch is late once the context
     * has been trimmed without it. */
    ndfc_value *batches;
    int64_t queued_end; /* the context's passages before this one have been in a batch */
    bool is_outdated;   /* it may hold what no model may read now, so the next turn forgets it */

    /* How the calls for the oldest batch have gone. */
    int64_t failures;
    int64_t overflows;
    int64_t turns_to_wait;
    char *problem; /* for the next turn's trace, or NULL */

    /* The call under way. Its outcome waits in memory until no turn is running. */
    model_call *asking;
    ndfc_value *noted_request;
    ndfc_value *outcome; /* {text} or {error, overflow} */
    int64_t asked_since_ms;
} summary;

extern const packed_field summary_fields[];

/* The part of the context's bounds that is kept for a summary; 0 where none is made. */
double summary_share(const conversation *conversation);

/* Whether a batch waits for nothing but its call. */
bool summary_is_due(const summary *summary);

/* The row's message, with its `content` for the prompt and its bare `text`; NULL if it is gone. */
ndfc_value *summary_read(store *store, int64_t conversation, int64_t number);

/* Stores such a message as the latest summary. */
void summary_write(conversation *conversation, const ndfc_value *message);

void summary_cancel_call(conversation *conversation);

/* Starts from nothing. The rows stay for the traces that refer to them. */
void summary_forget(conversation *conversation);

#endif
