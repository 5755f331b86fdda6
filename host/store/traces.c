#include "store/traces.h"

#include "store/activity.h"
#include "store/short_trace.h"
#include "store/sql.h"

#define SELECT_ROWS                                                \
    "SELECT t.id, conversation, stream AS stream_id, t.time, body" \
    " FROM traces t JOIN conversations c ON c.id = conversation"

bool store_trace_is_turn(const ndfc_value *trace)
{
    return !ndfc_is(trace, "cause", "notice") ||
           (!ndfc_is(trace, "outcome", "ignored") && !ndfc_is(trace, "outcome", "disabled"));
}

int64_t store_add_trace(store *store, int64_t conversation, const ndfc_value *trace)
{
    if (store_trace_is_turn(trace))
        store_add_activity(store, ndfc_get_text(trace, "outcome"), ndfc_get_int(trace, "tokens"));
    const ndfc_value *last = ndfc_last(ndfc_get(trace, "messages"));
    ndfc_value *body = short_trace_of(trace);
    int64_t id =
        sql_insert(store,
                   "INSERT INTO traces (conversation, time, body, seq) VALUES (?1, ?2, ?3,"
                   " coalesce((SELECT seq FROM messages WHERE conversation = ?1 AND id = ?4), ?5))",
                   WITH(NUMBER(conversation), NOW(store), VALUE(body),
                        TEXT(last ? ndfc_get_text(last, "id") : NULL),
                        NUMBER(ndfc_get_int(trace, "horizon"))));
    ndfc_free(body);
    return id;
}

static ndfc_value *expand_row(const ndfc_value *row)
{
    ndfc_value *expanded = ndfc_copy(row);
    ndfc_set_take(expanded, "body", short_trace_expand(ndfc_get(row, "body")));
    return expanded;
}

static ndfc_value *read_rows(store *store, const char *sql, const sql_argument *arguments)
{
    ndfc_value *rows = sql_marked_rows(store, sql, arguments);
    ndfc_replace_take(&rows, ndfc_transform(rows, expand_row));
    return rows;
}

ndfc_value *store_trace(store *store, int64_t id)
{
    return sql_first_take(read_rows(store, SELECT_ROWS " WHERE t.id = ?", WITH(NUMBER(id))));
}

ndfc_value *store_trace_after(store *store, int64_t conversation, int64_t id)
{
    const char *sql = SELECT_ROWS " WHERE conversation = ? AND t.id > ? ORDER BY t.id LIMIT 1";
    return sql_first_take(read_rows(store, sql, WITH(NUMBER(conversation), NUMBER(id))));
}

ndfc_value *store_last_erased_trace(store *store, int64_t conversation)
{
    const char *sql = SELECT_ROWS " WHERE conversation = ? AND t.id < ?"
                                  " AND instr(body, CAST('" TRACE_ERASED_KEY "' AS BLOB))"
                                  " ORDER BY t.id DESC LIMIT 1";
    for (int64_t before = INT64_MAX;;) {
        ndfc_value *row =
            sql_first_take(read_rows(store, sql, WITH(NUMBER(conversation), NUMBER(before))));
        if (!row || ndfc_get_bool(ndfc_get(row, "body"), TRACE_ERASED_KEY))
            return row;
        before = ndfc_get_int(row, "id");
        ndfc_free(row);
    }
}

ndfc_value *store_traces(store *store, int64_t conversation, int64_t before, int64_t limit)
{
    if (!conversation)
        return read_rows(store, SELECT_ROWS " WHERE t.id < ? ORDER BY t.id DESC LIMIT ?",
                         WITH(NUMBER(before), NUMBER(limit)));
    return read_rows(store,
                     SELECT_ROWS " WHERE conversation = ? AND t.id < ? ORDER BY t.id DESC LIMIT ?",
                     WITH(NUMBER(conversation), NUMBER(before), NUMBER(limit)));
}

int64_t store_next_listed_seq(store *store, int64_t conversation, int64_t seq)
{
    int64_t next = sql_number(store,
                              "SELECT seq FROM messages INDEXED BY messages_in_order"
                              " WHERE conversation = ? AND seq > ? AND state != 'erased'"
                              " ORDER BY seq LIMIT 1",
                              WITH(NUMBER(conversation), NUMBER(seq)));
    return next ? next : INT64_MAX;
}

ndfc_value *store_trace_places(store *store, int64_t conversation, int64_t first, int64_t end)
{
    return sql_rows(store,
                    "SELECT id, seq FROM traces INDEXED BY traces_by_seq"
                    " WHERE conversation = ? AND seq >= ? AND seq < ? ORDER BY id",
                    WITH(NUMBER(conversation), NUMBER(first), NUMBER(end)));
}
