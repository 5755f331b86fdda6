/* The stored outbox. */
#ifndef HOST_STORE_REPLIES_H
#define HOST_STORE_REPLIES_H

#include "proto/fields.h"
#include "store/store.h"

/* A row that was not found is all zero. */
typedef struct reply_row {
    int64_t id;
    char *stream;
    reply_state state;
    int64_t time_ms;
    int64_t due_ms; /* its adapter has asked for no try before then; or 0 */
    int64_t attempts;
    char *error;
    ndfc_value *body;
    bool is_last; /* from store_next_reply: no other is queued behind it */
} reply_row;

void reply_row_clear(reply_row *row);

int64_t store_add_reply(store *store, int64_t conversation, reply_state state,
                        const ndfc_value *body);
reply_row store_reply(store *store, int64_t id);
reply_row store_next_reply(store *store, int64_t conversation); /* the oldest that is queued */

ndfc_value *store_replies_sending(store *store); /* their ids */

/* The stream ids of the conversations that have queued replies, starting with the one whose reply
 * is the oldest. */
ndfc_value *store_streams_with_replies(store *store);

/* The ids of the conversation's replies in this state, which must not be `sent`. */
ndfc_value *store_replies_in(store *store, int64_t conversation, reply_state state);

/* Counts among the first `limit` replies in this state, which is not `sent`. A queued one counts
 * only if something has held it back. */
int64_t store_count_held_replies(store *store, reply_state state, int64_t limit);

/* Moves a reply from queued to sending and counts the attempt. False if it is not queued: this is
 * the last guard against sending it twice. */
bool store_claim_reply(store *store, int64_t id);

void store_mark_reply(store *store, int64_t id, reply_state state, const char *error);
void store_set_reply_due(store *store, int64_t id, int64_t due_ms);
void store_edit_reply(store *store, int64_t id, const ndfc_value *body);

/* Queues it again, as if it were written now. */
void store_requeue_reply(store *store, int64_t id);

/* Whether a reply with a higher id is on its way in that conversation. */
bool store_has_reply_after(store *store, int64_t conversation, int64_t id);

#endif
