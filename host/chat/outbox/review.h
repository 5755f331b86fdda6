/* A reply on its way to the outbox: what plugins make of it, and when it is stored. */
#ifndef HOST_CHAT_OUTBOX_REVIEW_H
#define HOST_CHAT_OUTBOX_REVIEW_H

#include "chat/conversation/run.h"
#include "chat/outbox/reply.h"

/* A run's replies. */
typedef struct review {
    reply reply;                     /* under review, if it has a text */
    verdict verdict;                 /* on the last one */
    struct accepted_reply *accepted; /* those that wait for the next checkpoint */
    int64_t sent;
    int64_t drafted;
    int64_t wordless; /* of those two, how many are only attachments */
    char *dropped;    /* why a reply was not sent */
    char *rejection;  /* why the generation must be tried again */
} review;

extern const packed_field review_fields[];

/* Reviews the reply that review_propose has made. */
extern const step review_steps[];

/* `reply_to` and `at` are as a model or a plugin wrote them. They and `attachments` may be NULL. */
void review_propose(run *run, const char *text, const char *reply_to, const char *at,
                    const ndfc_value *attachments);
bool review_is_due(const run *run);

/* As attachments_stash, and the run holds them until it ends. */
bool review_stash(run *run, const ndfc_value *given, ndfc_value **stashed, ndfc_error *error);

/* Queues the proposed reply as it stands, without review. */
void review_skip(run *run);

bool review_has_spoken(const review *review); /* sent or drafted anything */
bool review_has_said_words(const review *review);
bool review_is_full(const run *run); /* it has reached [reply] max_sends */

/* Moves the accepted replies into the outbox, as part of a checkpoint. */
void review_save(run *run);

/* Does that just before the trace is written, if there are drafts, so that it has their ids. */
void review_save_drafts(run *run);

/* The last checkpoint of a run that does one job: stores the plugins' state and the accepted
 * replies, removes the job and ends the run. */
void review_finish_job(run *run);

void review_clear(review *review);

#endif
