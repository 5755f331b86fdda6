#include "store/records.h"

#include "store/sql.h"

void store_set_record(store *store, int64_t seq, record_status status, int64_t retry_count,
                      const char *error)
{
    const sql_argument *record = WITH(NUMBER(seq), NOW(store), TEXT(record_status_name(status)),
                                      NUMBER(retry_count), TEXT(error));
    /* A message that had no record was never listed as unanswered. */
    if (status == RECORD_STATUS_PASS &&
        sql_write(store, "INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?, ?)", record))
        return;
    sql_write(store, "REPLACE INTO records VALUES (?, ?, ?, ?, ?)", record);
    if (status == RECORD_STATUS_PASS)
        store_dismiss(store, seq);
    else
        sql_write(store,
                  "INSERT OR IGNORE INTO unanswered"
                  " SELECT seq, conversation FROM messages WHERE seq = ?",
                  WITH(NUMBER(seq)));
}

record_status store_record_status(store *store, int64_t seq)
{
    ndfc_value *name = sql_row(store, "SELECT status FROM records WHERE id = ?", WITH(NUMBER(seq)));
    record_status status = record_status_named(ndfc_as_text(name));
    ndfc_free(name);
    return status;
}

void store_fail_pending(store *store, int64_t conversation, const char *error)
{
    sql_write(store,
              "UPDATE records SET status = 'FAIL', error = ?"
              " WHERE status = 'PENDING' AND status != 'PASS'"
              " AND (SELECT conversation FROM messages WHERE seq = records.id) = ?",
              WITH(TEXT(error), NUMBER(conversation)));
}

ndfc_value *store_unanswered_in(store *store, int64_t conversation)
{
    return sql_rows(store,
                    "SELECT seq FROM unanswered WHERE conversation = ? ORDER BY seq DESC LIMIT 500",
                    WITH(NUMBER(conversation)));
}

bool store_is_unanswered(store *store, int64_t seq)
{
    return sql_number(store, "SELECT 1 FROM unanswered WHERE seq = ?", WITH(NUMBER(seq)));
}

ndfc_value *store_failed_between(store *store, int64_t first, int64_t last)
{
    return sql_rows(store,
                    "SELECT u.seq, stream" STORE_UNANSWERED
                    " AND u.seq BETWEEN ? AND ? AND status = 'FAIL'"
                    " ORDER BY min(u.seq) OVER (PARTITION BY u.conversation), u.seq",
                    WITH(NUMBER(first), NUMBER(last)));
}

void store_dismiss(store *store, int64_t seq)
{
    sql_write(store, "DELETE FROM unanswered WHERE seq = ?", WITH(NUMBER(seq)));
}

int64_t store_count_unanswered(store *store, const char *stream)
{
    return sql_number(store, "SELECT count(*)" STORE_UNANSWERED " AND stream = coalesce(?, stream)",
                      WITH(TEXT(stream)));
}

int64_t store_count_behind_retries(store *store)
{
    return sql_number(
        store,
        "SELECT count(*) FROM messages INDEXED BY messages_open"
        " WHERE state IN ('new', 'unread') AND seq NOT IN (SELECT seq FROM unanswered)"
        " AND conversation IN (SELECT conversation FROM unanswered"
        "  CROSS JOIN records ON id = seq WHERE status = 'PENDING')",
        NULL);
}

ndfc_value *store_list_unanswered(store *store, const store_filter *filter)
{
    return sql_marked_rows(
        store,
        "SELECT r.id, stream AS stream_id, m.id AS message_id, body AS message,"
        "  r.time / 1000.0 AS time, status, retry_count, error" STORE_UNANSWERED
        " AND stream = coalesce(?, stream) AND u.seq < ? ORDER BY u.seq DESC LIMIT ?",
        WITH(TEXT(filter->stream), NUMBER(filter->before), NUMBER(filter->limit)));
}
