/* Stored messages. One goes from `new` (posted) to `unread` (taken in) to `history`, or is
 * `recalled`. A row is {seq, state, origin, time, body}; `time` is when it arrived. */
#ifndef HOST_STORE_MESSAGES_H
#define HOST_STORE_MESSAGES_H

#include "store/store.h"

typedef enum message_origin {
    ORIGIN_LIVE, /* starts as new */
    ORIGIN_PAST, /* history from the start: too old, or echoed */
    ORIGIN_OWN,  /* history too: sent from the outbox */
} message_origin;

/* Returns its seq, or 0 if the conversation has that id already. */
int64_t store_add_message(store *store, int64_t conversation, message_origin origin,
                          int64_t time_ms, const ndfc_value *message);

/* A row, or NULL: of a message that was posted, and of one sent from the outbox. */
ndfc_value *store_message(store *store, int64_t conversation, const char *id);
ndfc_value *store_own_message(store *store, int64_t conversation, const char *id);

int64_t store_last_seq(store *store);
int64_t store_count_new(store *store, int64_t conversation);

/* Rows, oldest first. */
ndfc_value *store_open_messages(store *store, int64_t conversation, const char *state,
                                int64_t limit);

/* The rows of the latest history with a seq above `after`, oldest first. */
ndfc_value *store_history(store *store, int64_t conversation, int64_t after, int64_t limit);

/* Moves a new message on. `changed` is what plugins made of it, or NULL. False if it is no longer
 * new, having been recalled. */
bool store_take_in(store *store, int64_t seq, bool unread, const ndfc_value *changed);

void store_flush_message(store *store, int64_t conversation, const char *id);
void store_recall_message(store *store, int64_t seq);

/* For a replay: rows as they were posted, with seq above `after` and up to `last`. */
ndfc_value *store_posted_messages(store *store, int64_t conversation, int64_t after, int64_t last);

#endif
