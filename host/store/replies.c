#include "store/replies.h"

#include <stdlib.h>

#include "store/sql.h"

/* A query must repeat the partial index's own condition for SQLite to use it. */
#define IS_QUEUED "state = 'queued' AND state != 'sent'"
#define IS_SENDING "state = 'sending' AND state != 'sent'"
#define SELECT_ROWS                                                  \
    "SELECT r.id, stream, state, r.time, due, attempts, error, body" \
    " FROM replies r JOIN conversations c ON c.id = conversation"

static reply_row typed_take(ndfc_value *row)
{
    if (!row)
        return (reply_row){0};
    reply_row result = {
        .id = ndfc_get_int(row, "id"),
        .stream = ndfc_strdup(ndfc_get_text(row, "stream")),
        .state = reply_state_named(ndfc_get_text(row, "state")),
        .time_ms = ndfc_get_int(row, "time"),
        .due_ms = ndfc_get_int(row, "due"),
        .attempts = ndfc_get_int(row, "attempts"),
        .error = ndfc_strdup(ndfc_get_text(row, "error")),
        .body = ndfc_share(ndfc_get(row, "body")),
    };
    ndfc_free(row);
    return result;
}

void reply_row_clear(reply_row *row)
{
    free(row->stream);
    free(row->error);
    ndfc_free(row->body);
    *row = (reply_row){0};
}

int64_t store_add_reply(store *store, int64_t conversation, reply_state state,
                        const ndfc_value *body)
{
    return sql_insert(
        store, "INSERT INTO replies (conversation, state, time, body) VALUES (?, ?, ?, ?)",
        WITH(NUMBER(conversation), TEXT(reply_state_name(state)), NOW(store), VALUE(body)));
}

reply_row store_reply(store *store, int64_t id)
{
    return typed_take(sql_intact_row(store, SELECT_ROWS " WHERE r.id = ?", WITH(NUMBER(id))));
}

reply_row store_next_reply(store *store, int64_t conversation)
{
    ndfc_value *rows = sql_rows(
        store, SELECT_ROWS " WHERE conversation = ? AND " IS_QUEUED " ORDER BY r.id LIMIT 2",
        WITH(NUMBER(conversation)));
    bool is_last = ndfc_count(rows) == 1;
    reply_row row = typed_take(sql_first_take(rows));
    row.is_last = is_last;
    return row;
}

ndfc_value *store_replies_sending(store *store)
{
    return sql_rows(store, "SELECT id FROM replies WHERE " IS_SENDING, NULL);
}

ndfc_value *store_replies_in(store *store, int64_t conversation, reply_state state)
{
    return sql_rows(
        store, "SELECT id FROM replies WHERE state = ? AND state != 'sent' AND conversation = ?",
        WITH(TEXT(reply_state_name(state)), NUMBER(conversation)));
}

/* It steps from one conversation to the next, however many replies each has. */
ndfc_value *store_streams_with_replies(store *store)
{
    return sql_rows(store,
                    "WITH RECURSIVE found (id) AS (SELECT 0 UNION ALL"
                    "  SELECT (SELECT min(conversation) FROM replies"
                    "   WHERE conversation > found.id AND " IS_QUEUED ")"
                    "  FROM found WHERE id IS NOT NULL)"
                    " SELECT stream FROM found CROSS JOIN conversations USING (id) ORDER BY"
                    "  (SELECT min(r.id) FROM replies r"
                    "   WHERE conversation = found.id AND " IS_QUEUED ")",
                    NULL);
}

int64_t store_count_held_replies(store *store, reply_state state, int64_t limit)
{
    return sql_number(store,
                      "SELECT count(*) FROM (SELECT iif(state = 'queued', error != '', 1) AS held"
                      " FROM replies WHERE state = ? AND state != 'sent' LIMIT ?) WHERE held",
                      WITH(TEXT(reply_state_name(state)), NUMBER(limit)));
}

bool store_claim_reply(store *store, int64_t id)
{
    return sql_write(store,
                     "UPDATE replies SET state = 'sending', attempts = attempts + 1"
                     " WHERE id = ? AND state = 'queued'",
                     WITH(NUMBER(id)));
}

void store_mark_reply(store *store, int64_t id, reply_state state, const char *error)
{
    sql_write(store, "UPDATE replies SET state = ?, error = ? WHERE id = ?",
              WITH(TEXT(reply_state_name(state)), TEXT(error), NUMBER(id)));
}

void store_set_reply_due(store *store, int64_t id, int64_t due_ms)
{
    sql_write(store, "UPDATE replies SET due = ? WHERE id = ?", WITH(NUMBER(due_ms), NUMBER(id)));
}

void store_edit_reply(store *store, int64_t id, const ndfc_value *body)
{
    sql_write(store, "UPDATE replies SET body = ? WHERE id = ?", WITH(VALUE(body), NUMBER(id)));
}

void store_requeue_reply(store *store, int64_t id)
{
    sql_write(store,
              "UPDATE replies SET state = 'queued', time = ?, due = 0, error = '' WHERE id = ?",
              WITH(NOW(store), NUMBER(id)));
}

bool store_has_reply_after(store *store, int64_t conversation, int64_t id)
{
    return sql_number(store,
                      "SELECT 1 FROM replies WHERE state IN ('queued', 'sending')"
                      " AND state != 'sent' AND conversation = ? AND id > ? LIMIT 1",
                      WITH(NUMBER(conversation), NUMBER(id)));
}
