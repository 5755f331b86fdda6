#include "store/version_2.h"

#include "proto/codec.h"
#include "proto/fields.h"
#include "store/functions.h"
#include "store/sql.h"

/* Version 1 had one queue of jobs for a conversation. Each now goes to the lane of its kind. */
static bool sort_jobs(sqlite3 *database)
{
    const char *sql = "UPDATE jobs SET lane = CASE text_of(body, 'kind')"
                      " WHEN 'sent' THEN 'intake' WHEN 'send' THEN 'delivery' ELSE 'turn' END";
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK;
}

/* `messages` stands at a row of its body, conversation, time and platform. */
static bool add_writer(sqlite3_stmt *insert, sqlite3_stmt *messages)
{
    const void *data = sqlite3_column_blob(messages, 0);
    ndfc_value *message = NULL;
    codec_decode_stored(data, (size_t)sqlite3_column_bytes(messages, 0), &message);
    if (*message_sender_id(message) && !message_from_bot(message)) {
        for (int column = 1; column <= 3; column++)
            sqlite3_bind_value(insert, column, sqlite3_column_value(messages, column));
        sqlite3_bind_text(insert, 4, message_sender_id(message), -1, SQLITE_TRANSIENT);
        sqlite3_bind_text(insert, 5, message_sender_name(message), -1, SQLITE_TRANSIENT);
        sqlite3_step(insert);
    }
    ndfc_free(message);
    return sqlite3_reset(insert) == SQLITE_OK;
}

/* The latest message comes first, so a person gets the name that they last wrote under. */
static bool list_writers(sqlite3 *database, ndfc_error *error)
{
    const char *read = "SELECT body, c.id, m.time, substr(stream, 1, instr(stream, ':') - 1)"
                       " FROM messages m CROSS JOIN conversations c ON c.id = conversation"
                       " WHERE origin != 'own' ORDER BY seq DESC";
    const char *write = "INSERT OR IGNORE INTO writers"
                        " VALUES (?3, ?4, ?1, ?5, fold(?5 || char(10) || ?4), ?2, false)";
    const char *mark_latest =
        "UPDATE writers SET is_latest = true FROM (SELECT platform, sender, conversation, max(time)"
        "  FROM writers GROUP BY 1, 2) latest WHERE (writers.platform, writers.sender,"
        "  writers.conversation) = (latest.platform, latest.sender, latest.conversation)";
    sqlite3_stmt *messages = NULL;
    sqlite3_stmt *insert = NULL;
    bool done = sqlite3_prepare_v2(database, read, -1, &messages, NULL) == SQLITE_OK &&
                sqlite3_prepare_v2(database, write, -1, &insert, NULL) == SQLITE_OK;
    while (done && sqlite3_step(messages) == SQLITE_ROW)
        done = add_writer(insert, messages);
    done = done && sqlite3_reset(messages) == SQLITE_OK &&
           sqlite3_exec(database, mark_latest, NULL, NULL, NULL) == SQLITE_OK;
    if (!done)
        ndfc_fail(error, "%s", store_explain(database));
    sqlite3_finalize(messages);
    sqlite3_finalize(insert);
    return done;
}

/* The id of the last message that a trace is about, or else its horizon. */
static void trace_place(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    (void)count;
    const void *data = sqlite3_value_blob(arguments[0]);
    ndfc_value *trace = NULL;
    codec_decode_stored(data, (size_t)sqlite3_value_bytes(arguments[0]), &trace);
    const ndfc_value *last = ndfc_last(ndfc_get(trace, "messages"));
    if (last)
        sqlite3_result_text(call, message_id(last), -1, SQLITE_TRANSIENT);
    else
        sqlite3_result_int64(call, ndfc_get_int(trace, "horizon"));
    ndfc_free(trace);
}

static bool place_traces(sqlite3 *database)
{
    const char *sql = "UPDATE traces SET seq = (SELECT iif(typeof(place) = 'integer', place,"
                      "  coalesce((SELECT seq FROM messages"
                      "   WHERE conversation = traces.conversation AND id = place), 0))"
                      " FROM (SELECT trace_place(traces.body) AS place))";
    return sqlite3_create_function(database, "trace_place", 1, SQLITE_UTF8, NULL, trace_place, NULL,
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
    if (!functions_add(database) || !sort_jobs(database) || !place_traces(database) ||
        sqlite3_prepare_v2(database, sql, -1, &last_unread, NULL))
        return ndfc_fail(error, "%s", store_explain(database));
    bool done =
        migrate_rewrite(database, "conversations", "memory", add_seen_seq, last_unread, error);
    sqlite3_finalize(last_unread);
    return done && list_writers(database, error);
}
