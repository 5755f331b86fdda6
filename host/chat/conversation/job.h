/* Jobs: stored work, other than a message, that one of a conversation's lanes has yet to do.
 *
 *     kind     lane       what it does
 *     sent     intake     tells plugins that a reply went out
 *     edit     intake     shows plugins a message's new words, and stores them
 *     resume   turn       a turn with no gate
 *     manual   turn       the same, for stored messages that an operator names
 *     job      timer      hands a timer to its plugin; only a replay stores one
 *     send     delivery   reviews a text and puts it in the outbox
 *     notice   delivery   tells plugins of it, and puts their reply in the outbox
 *     command  command    calls its plugin, or refuses it, and puts the reply in the outbox */
#ifndef HOST_CHAT_CONVERSATION_JOB_H
#define HOST_CHAT_CONVERSATION_JOB_H

#include "chat/conversation/trace.h"

typedef struct job {
    int64_t id; /* 0 for no job */
    cause kind;

    char *text; /* send, resume and edit */

    char *reply_to; /* send */
    char *at;
    char *persona;
    ndfc_value *attachments;
    bool markdown;
    bool verbatim;
    bool aside;

    /* Who asked for a resume, whose timer it is, or which plugin replied to a notice. */
    char *source;

    /* manual: the seqs of the messages. A job from `trigger` also has its message's id. One that
     * store version 1 left has only the id. */
    ndfc_value *seqs;
    char *message_id;

    int64_t seq; /* sent and edit: the message */

    /* sent: when the reply went out, the message that it answered, and the params of
     * on_message_sent. A notice keeps its own params in `event`, and whom it is about in
     * `trigger`. */
    int64_t sent_ms;
    ndfc_value *trigger;
    ndfc_value *event;

    /* A command has its message in `trigger` and `seq`, and its params in `event`. If it is
     * refused, `text` is the reply and `source` the reason. */
    ndfc_value *command; /* as it was declared, with `plugin` */
    bool has_begun;      /* it may have reached its plugin */
} job;

lane job_lane(const job *job);

/* Stores the job, and clears it. */
void job_add_take(conversation *conversation, job *job);

/* The lane's oldest job. It stays in the store until job_finish. */
job job_next(conversation *conversation, lane lane);

/* Deletes the job from the store, and clears it. A job whose id is 0 is only cleared. */
void job_finish(conversation *conversation, job *job);

void job_save(conversation *conversation, const job *job); /* after a change to it */
void jobs_drop(conversation *conversation, lane lane);

ndfc_value *job_pack(const job *job);
job job_unpack(const ndfc_value *packed);
void job_clear(job *job);

/* Sets the conversation's counts of jobs from the store. */
void jobs_count(conversation *conversation);

#endif
