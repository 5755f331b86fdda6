#include "store/version_2.h"

#include "proto/codec.h"
#include "store/sql.h"

static void job_kind(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const void *data = sqlite3_value_blob(arguments[0]);
    ndfc_value *job = NULL;
    codec_decode_stored(data, (size_t)sqlite3_value_bytes(arguments[0]), &job);
    sqlite3_result_text(call, ndfc_get_text(job, "kind"), -1, SQLITE_TRANSIENT);
    ndfc_free(job);
}

/* Version 1 had one queue of jobs for a conversation. Each now goes to the lane of its kind. */
static bool sort_jobs(sqlite3 *database)
{
    const char *sql = "UPDATE jobs SET lane = CASE job_kind(body)"
                      " WHEN 'sent' THEN 'intake' WHEN 'send' THEN 'delivery' ELSE 'turn' END";
    return sqlite3_create_function(database, "job_kind", 1, SQLITE_UTF8, NULL, job_kind, NULL,
                                   NULL) == SQLITE_OK &&
           sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

/* In version 1 it was the turn that took messages in, so a turn has collected all the unread. */
static ndfc_value *add_seen_seq(void *last_unread, int64_t conversation, const ndfc_value *memory)
{
    sqlite3_bind_int64(last_unread, 1, conversation);
    int64_t seq =
        sqlite3_step(last_unread) == SQLITE_ROW ? sqlite3_column_int64(last_unread, 0) : 0;
    sqlite3_reset(last_unread);
    if (!seq)
        return NULL;
    ndfc_value *session = ndfc_map();
    ndfc_set_all(session, ndfc_get(memory, "session"));
    ndfc_set_take(session, "seen_seq", ndfc_int(seq));
    ndfc_value *changed = ndfc_map();
    ndfc_set_all(changed, memory);
    ndfc_set_take(changed, "session", session);
    return changed;
}

bool version_2_rewrite(sqlite3 *database, ndfc_error *error)
{
    const char *sql = "SELECT max(seq) FROM messages INDEXED BY messages_open"
                      " WHERE conversation = ? AND state = 'unread' AND state IN ('new', 'unread')";
    sqlite3_stmt *last_unread = NULL;
    if (!sort_jobs(database) || sqlite3_prepare_v2(database, sql, -1, &last_unread, NULL))
        return ndfc_fail(error, "%s", store_explain(database));
    bool done =
        migrate_rewrite(database, "conversations", "memory", add_seen_seq, last_unread, error);
    sqlite3_finalize(last_unread);
    return done;
}
