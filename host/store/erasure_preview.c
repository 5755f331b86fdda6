/* Counts what an erasure would remove, by the rules of erasure_parts.c. */
#include <inttypes.h>
#include <stdlib.h>

#include "proto/fields.h"
#include "store/documents.h"
#include "store/erasure.h"
#include "store/redaction.h"
#include "store/sql.h"
#include "store/timers.h"

/* In the statements that count, ?1 is the platform, ?2 the person's id, and ?3 what whole_chats
 * gives. */
#define IS_ON_PLATFORM "instr(stream, ?1 || ':') = 1"
#define IS_THEIRS "(sender = ?2 AND sender != '' OR instr(?3, ',' || c.id || ','))"

static void add_one(ndfc_value *counts, const char *name)
{
    ndfc_set_take(counts, name, ndfc_int(ndfc_get_int(counts, name) + 1));
}

static const char *kind_of_message(const erasure *erasure, const ndfc_value *message)
{
    if (redaction_is_theirs(erasure, message))
        return "messages";
    if (redaction_is_for_them(erasure, message))
        return "answers";
    return redaction_changes(erasure, message) ? "quotes" : NULL;
}

/* Also makes each stream in which they have written a key of `written_in`. */
static void count_messages(const erasure *erasure, ndfc_value *counts, ndfc_value *written_in)
{
    const char *sql = "SELECT seq, stream, body FROM messages"
                      " CROSS JOIN conversations c ON c.id = conversation WHERE seq > ?"
                      " AND instr(body, ?) AND instr(stream, ? || ':') = 1 ORDER BY seq LIMIT 500";
    ndfc_value *streams = ndfc_map();
    int64_t seq = 0;
    do {
        ndfc_value *rows =
            sql_marked_rows(erasure->store, sql,
                            WITH(NUMBER(seq), VALUE(erasure->sender), TEXT(erasure->platform)));
        for (size_t i = 0; i < ndfc_count(rows); i++) {
            const ndfc_value *message = ndfc_get(ndfc_at(rows, i), "body");
            const char *stream = ndfc_get_text(ndfc_at(rows, i), "stream");
            const char *kind = kind_of_message(erasure, message);
            if (!kind)
                continue;
            add_one(counts, kind);
            add_one(streams, stream);
            if (redaction_is_theirs(erasure, message))
                add_one(written_in, stream);
        }
        seq = ndfc_get_int(ndfc_last(rows), "seq");
        ndfc_free(rows);
    } while (seq);
    ndfc_set_take(counts, "conversations", ndfc_int((int64_t)ndfc_count(streams)));
    ndfc_free(streams);
}

static bool has_other_writer(const erasure *erasure, int64_t conversation)
{
    const char *sql = "SELECT seq, body FROM messages WHERE conversation = ? AND seq > ?"
                      " AND origin != 'own' AND state != 'erased' ORDER BY seq LIMIT 500";
    bool found = false;
    int64_t seq = 0;
    do {
        ndfc_value *rows =
            sql_marked_rows(erasure->store, sql, WITH(NUMBER(conversation), NUMBER(seq)));
        for (size_t i = 0; i < ndfc_count(rows); i++) {
            const ndfc_value *message = ndfc_get(ndfc_at(rows, i), "body");
            found |=
                message && !message_from_bot(message) && !redaction_is_theirs(erasure, message);
        }
        seq = ndfc_get_int(ndfc_last(rows), "seq");
        ndfc_free(rows);
    } while (seq && !found);
    return found;
}

/* The ids of their private chats, which go altogether, written as ",3,8,". */
static char *whole_chats(const erasure *erasure, const ndfc_value *written_in)
{
    const char *sql = "SELECT id, stream, substr(stream, -length(?2) - 1) = ':' || ?2 AS is_named"
                      " FROM conversations WHERE id > ?3 AND chat_type = 'private'"
                      " AND " IS_ON_PLATFORM " ORDER BY id LIMIT 500";
    const char *sender = ndfc_as_text(erasure->sender);
    ndfc_buffer ids = {0};
    ndfc_buffer_add_text(&ids, ",");
    int64_t id = 0;
    do {
        ndfc_value *rows =
            sql_rows(erasure->store, sql, WITH(TEXT(erasure->platform), TEXT(sender), NUMBER(id)));
        for (size_t i = 0; i < ndfc_count(rows); i++) {
            const ndfc_value *row = ndfc_at(rows, i);
            bool is_theirs =
                ndfc_get_int(row, "is_named") || ndfc_has(written_in, ndfc_get_text(row, "stream"));
            if (is_theirs && !has_other_writer(erasure, ndfc_get_int(row, "id")))
                ndfc_buffer_printf(&ids, "%" PRId64 ",", ndfc_get_int(row, "id"));
        }
        id = ndfc_get_int(ndfc_last(rows), "id");
        ndfc_free(rows);
    } while (id);
    return ndfc_buffer_finish(&ids);
}

/* A state that is not theirs counts too, if there is something about them to take out of it. */
static int64_t count_states(const erasure *erasure, const char *whole)
{
    const char *sql =
        "SELECT conversation, plugin, sender, body, " IS_THEIRS " AS is_theirs"
        " FROM states CROSS JOIN conversations c ON c.id = conversation"
        " WHERE (conversation, plugin, sender) > (?4, ?5, ?6) AND ?2 != '' AND " IS_ON_PLATFORM
        " AND (is_theirs OR instr(body, CAST(?2 AS BLOB))) ORDER BY 1, 2, 3 LIMIT 100";
    int64_t count = 0;
    ndfc_value *last = NULL;
    do {
        ndfc_value *rows = sql_marked_rows(
            erasure->store, sql,
            WITH(TEXT(erasure->platform), TEXT(ndfc_as_text(erasure->sender)), TEXT(whole),
                 NUMBER(ndfc_get_int(last, "conversation")), TEXT(ndfc_get_text(last, "plugin")),
                 TEXT(ndfc_get_text(last, "sender"))));
        for (size_t i = 0; i < ndfc_count(rows); i++) {
            const ndfc_value *row = ndfc_at(rows, i);
            ndfc_value *redacted = redaction_of_state(erasure, ndfc_get(row, "body"));
            count += ndfc_get_int(row, "is_theirs") || ndfc_has(row, "damaged") ||
                     !ndfc_equal(redacted, ndfc_get(row, "body"));
            ndfc_free(redacted);
        }
        ndfc_replace_take(&last, ndfc_share(ndfc_last(rows)));
        ndfc_free(rows);
    } while (last);
    return count;
}

ndfc_value *erasure_preview(store *store, const char *platform, const char *sender)
{
    const char *jobs = "SELECT count(*) FROM timers LEFT JOIN conversations c USING (stream)"
                       " WHERE " IS_THEIRS " AND (stream = '' OR " IS_ON_PLATFORM ")";
    const char *notes = "SELECT count(*) FROM documents JOIN shelves s ON s.id = shelf"
                        " JOIN conversations c ON c.id = conversation"
                        " WHERE " IS_THEIRS " AND " IS_ON_PLATFORM;
    erasure erasure = {store, .platform = (char *)platform, .sender = ndfc_text(sender)};
    ndfc_value *counts =
        NDFC_MAP({"messages", ndfc_int(0)}, {"answers", ndfc_int(0)}, {"quotes", ndfc_int(0)});
    ndfc_value *written_in = ndfc_map();
    count_messages(&erasure, counts, written_in);

    char *whole = whole_chats(&erasure, written_in);
    const sql_argument *person = WITH(TEXT(platform), TEXT(sender), TEXT(whole));
    ndfc_set_take(counts, "states", ndfc_int(count_states(&erasure, whole)));
    ndfc_set_take(counts, "jobs",
                  ndfc_int(store_has_timers(store) ? sql_number(store, jobs, person) : 0));
    ndfc_set_take(counts, "notes",
                  ndfc_int(store_has_documents(store) ? sql_number(store, notes, person) : 0));
    free(whole);
    ndfc_free(written_in);
    ndfc_free(erasure.sender);
    return counts;
}
