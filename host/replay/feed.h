/* Copies a recorded conversation's messages into the scratch store, one at a time and under their
 * own seq. The bot's own are among them, as they were really sent, so one changed reply does not
 * change all that follows. */
#ifndef HOST_REPLAY_FEED_H
#define HOST_REPLAY_FEED_H

#include "chat/conversation/conversation.h"

typedef struct feed {
    store *source;
    int64_t source_id;
    conversation *conversation; /* in the scratch store */
    int64_t seq;                /* of the last one copied */
    ndfc_value *intake;         /* what was recorded of that one's intake, or NULL */
    int64_t revision;           /* the last edit or recall that has been repeated */
} feed;

/* Copies the next message. False if there is none up to `last_seq`, or if it is a live one and
 * `wants_live` is false. */
bool feed_next(feed *feed, int64_t last_seq, bool wants_live);

/* Goes on to `last_seq`, and copies as history the latest of the messages since the reset. */
void feed_history(feed *feed, int64_t reset_seq, int64_t last_seq);

/* The seq of a recorded message, or 0. */
int64_t feed_seq_of(const feed *feed, const char *id);

/* Recalls a message that has been copied. */
void feed_recall(const feed *feed, const char *id);

/* Repeats the edits and recalls that the turn with this number was the first to read. */
void feed_revise(feed *feed, int64_t turn);

/* Recorded attachments, under the refs that they now have in the scratch store. */
ndfc_value *feed_attachments(const feed *feed, const ndfc_value *recorded);

#endif
