/* Gives messages and documents their vectors in the background, one batch at a time. It exists only
 * while the chat runs with a [model.embedding].
 *
 * A batch may fail because the model is down, or because of one text. A check, which is a request
 * with no item, tells which. While checks fail, it waits longer and longer. Once one is answered,
 * the batch is halved, until a text that fails alone is shortened or passed over. */
#ifndef HOST_CHAT_MEANING_EMBEDDER_H
#define HOST_CHAT_MEANING_EMBEDDER_H

#include "chat/meaning/backlog.h"

typedef struct embedder {
    chat *chat;
    ndfc_value *space;
    backlog backlog;
    timer *timer;

    /* The request that is out */
    model_call *call;
    ndfc_value *batch; /* from backlog_take */
    ndfc_value *noted;
    int64_t sent_us;

    size_t most_items; /* of a batch */
    bool needs_check;
    int64_t delay_ms;  /* after the last failure, or 0 */
    int64_t resume_us; /* Nothing is sent before then. */

    /* The item that has failed alone */
    int64_t suspect;
    int64_t strikes;
    size_t suspect_size; /* how much of its text is sent */
    int64_t passed_over;

    /* For query.h */
    bool is_down;
    bool is_slow;     /* A query has timed out, and no answer since has been quick. */
    int64_t rest_ms;  /* after the last query that failed, or 0 */
    int64_t ready_us; /* No query is sent before then. */
} embedder;

void embedder_start(chat *chat);
void embedder_stop(chat *chat);

/* Has the model asked soon, even if there is nothing to embed. */
void embedder_check(embedder *embedder);

/* Whether the model has refused what it was sent, and so is in working order. */
bool embedder_blames_text(const model_answer *answer);

/* {state, waiting, passed_over}, or NULL if there is no embedder. */
ndfc_value *embedder_status(const chat *chat);

#endif
