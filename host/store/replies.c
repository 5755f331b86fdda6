#include "store/replies.h"

#include "store/sql.h"

/* A query must repeat the partial index's own condition for SQLite to use it. */
#define IS(state) " state = '" state "' AND state != 'sent'"
#define SELECT_ROWS                                                                        \
    "SELECT r.id, stream AS stream_id, conversation, state, r.time, attempts, error, body" \
    " FROM replies r JOIN conversations c ON c.id = conversation"

int64_t store_add_reply(store *store, int64_t conversation, const char *state,
                        const ndfc_value *body)
{
    return sql_insert(store,
                      "INSERT INTO replies (conversation, state, time, body) VALUES (?, ?, ?, ?)",
                      WITH(NUMBER(conversation), TEXT(state), NOW(store), VALUE(body)));
}

ndfc_value *store_reply(store *store, int64_t id)
{
    return sql_intact_row(store, SELECT_ROWS " WHERE r.id = ?", WITH(NUMBER(id)));
}

ndfc_value *store_next_reply(store *store, int64_t conversation)
{
    return sql_row(store,
                   SELECT_ROWS " WHERE conversation = ? AND" IS("queued") " ORDER BY r.id LIMIT 1",
                   WITH(NUMBER(conversation)));
}

ndfc_value *store_replies_sending(store *store)
{
    return sql_rows(store, SELECT_ROWS " WHERE" IS("sending"), NULL);
}

ndfc_value *store_streams_with_replies(store *store)
{
    /* It steps from one conversation to the next, however many replies each has. */
    static const char sql[] =
        "WITH RECURSIVE found (id) AS (SELECT 0 UNION ALL"
        "  SELECT (SELECT min(conversation) FROM replies WHERE conversation > found.id AND" IS(
            "queued") ")"
                      "  FROM found WHERE id IS NOT NULL)"
                      " SELECT stream FROM found CROSS JOIN conversations USING (id)";
    return sql_rows(store, sql, NULL);
}

bool store_claim_reply(store *store, int64_t id)
{
    return sql_write(store,
                     "UPDATE replies SET state = 'sending', attempts = attempts + 1"
                     " WHERE id = ? AND state = 'queued'",
                     WITH(NUMBER(id)));
}

void store_mark_reply(store *store, int64_t id, const char *state, const char *error)
{
    sql_write(store, "UPDATE replies SET state = ?, error = ? WHERE id = ?",
              WITH(TEXT(state), TEXT(error), NUMBER(id)));
}

void store_edit_reply(store *store, int64_t id, const ndfc_value *body)
{
    sql_write(store, "UPDATE replies SET body = ? WHERE id = ?", WITH(VALUE(body), NUMBER(id)));
}

void store_requeue_reply(store *store, int64_t id)
{
    sql_write(store, "UPDATE replies SET state = 'queued', time = ?, error = '' WHERE id = ?",
              WITH(NOW(store), NUMBER(id)));
}

void store_set_record(store *store, int64_t message_seq, const char *status, int64_t retry_count,
                      const char *error)
{
    sql_write(
        store, "REPLACE INTO records VALUES (?, ?, ?, ?, ?)",
        WITH(NUMBER(message_seq), NOW(store), TEXT(status), NUMBER(retry_count), TEXT(error)));
}
