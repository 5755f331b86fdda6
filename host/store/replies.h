/* The stored outbox, and the record of each attempt to answer.
 *
 * A reply's row is {id, stream_id, conversation, state, time, attempts, error, body}, where the
 * state is one of the schema's reply_state. */
#ifndef HOST_STORE_REPLIES_H
#define HOST_STORE_REPLIES_H

#include "store/store.h"

int64_t store_add_reply(store *store, int64_t conversation, const char *state,
                        const ndfc_value *body);
ndfc_value *store_reply(store *store, int64_t id);                /* or NULL */
ndfc_value *store_next_reply(store *store, int64_t conversation); /* the oldest queued, or NULL */
ndfc_value *store_replies_sending(store *store);
ndfc_value *store_streams_with_replies(store *store); /* the ids of those with any queued */

/* Moves a reply from queued to sending and counts the attempt. False if it is not queued: this is
 * the last guard against sending it twice. */
bool store_claim_reply(store *store, int64_t id);

void store_mark_reply(store *store, int64_t id, const char *state, const char *error);
void store_edit_reply(store *store, int64_t id, const ndfc_value *body);

/* Queues it again, as if it were written now. */
void store_requeue_reply(store *store, int64_t id);

void store_set_record(store *store, int64_t message_seq, const char *status, int64_t retry_count,
                      const char *error);

#endif
