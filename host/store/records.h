/* The record of the latest attempt to answer each message, and the list of unanswered messages.
 *
 * A message joins that list when its record fails or is pending. It leaves when a record passes, a
 * later turn answers it, or an operator dismisses it. While it is recalled or behind a reset, it is
 * not counted. */
#ifndef HOST_STORE_RECORDS_H
#define HOST_STORE_RECORDS_H

#include "proto/fields.h"
#include "store/listings.h"

/* The end of a query for that list, in which `r` is a message's record. */
#define STORE_UNANSWERED                                      \
    " FROM unanswered u CROSS JOIN records r ON r.id = u.seq" \
    " CROSS JOIN messages m ON m.seq = u.seq"                 \
    " CROSS JOIN conversations c ON c.id = u.conversation"    \
    " WHERE m.state NOT IN ('recalled', 'erased', 'aside') AND u.seq > reset_seq"

void store_set_record(store *store, int64_t seq, record_status status, int64_t retry_count,
                      const char *error);

/* RECORD_STATUS_NONE if the message has no record. */
record_status store_record_status(store *store, int64_t seq);

/* Fails all of the conversation's records that are pending. */
void store_fail_pending(store *store, int64_t conversation, const char *error);

/* The seqs of a conversation's latest 500 unanswered messages. It bounds the work of a turn. */
ndfc_value *store_unanswered_in(store *store, int64_t conversation);
bool store_is_unanswered(store *store, int64_t seq);

/* The unanswered messages from `first` to `last` whose records have failed, as {seq, stream}.
 * Each conversation's stand together, oldest first. */
ndfc_value *store_failed_between(store *store, int64_t first, int64_t last);

/* Takes a message off the list, and leaves its record as it is. */
void store_dismiss(store *store, int64_t seq);

/* These two are listings, under the rules of listings.h. */
int64_t store_count_unanswered(store *store, const char *stream); /* NULL counts everywhere */
ndfc_value *store_list_unanswered(store *store, const store_filter *filter);

/* Messages that have had no turn yet, because an earlier one is still being tried. */
int64_t store_count_behind_retries(store *store);

#endif
