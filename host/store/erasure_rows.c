/* What the parts of an erasure do to one row. A row that holds the person's id and cannot be
 * decoded counts as theirs. */
#include "proto/fields.h"
#include "store/conversations.h"
#include "store/erasure_parts.h"
#include "store/redaction.h"
#include "store/short_trace.h"
#include "store/sql.h"
#include "store/timers.h"
#include "store/values.h"

static const ndfc_value *body_of(const ndfc_value *row)
{
    return ndfc_get(row, "body");
}

static int64_t key_of(const ndfc_value *row)
{
    return ndfc_get_int(row, "key");
}

static bool is_damaged(const ndfc_value *row)
{
    return ndfc_has(row, "damaged");
}

/* The search */

/* `has_written` makes a private chat theirs, unless somebody else has written in it too. */
static void note_conversation(erasure *erasure, const ndfc_value *row, bool has_written)
{
    store *store = erasure->store;
    int64_t time_ms = ndfc_has(row, "time") ? ndfc_get_int(row, "time") : INT64_MAX;
    if (erasure->has_gaps)
        time_ms = 0;
    int64_t seq = ndfc_has(row, "seq") ? ndfc_get_int(row, "seq") : erasure->search_seq;
    int64_t conversation = ndfc_get_int(row, "conversation");
    erasure_count(erasure, "conversations",
                  sql_write(store,
                            "INSERT OR IGNORE INTO erasing VALUES ('conversation', ?, ?, ?, false)",
                            WITH(NUMBER(conversation), NOW(store), NUMBER(seq))));
    sql_write(store,
              "UPDATE erasing SET since = min(since, ?2), first_seq = min(first_seq, ?3),"
              " is_whole = is_whole OR ?4 WHERE kind = 'conversation' AND item = ?1"
              " AND (?2 < since OR ?3 < first_seq OR ?4 > is_whole)",
              WITH(NUMBER(conversation), NUMBER(time_ms), NUMBER(seq), NUMBER(has_written)));
}

/* Returns whether the message or quote is theirs. */
static bool note_name(erasure *erasure, const ndfc_value *message)
{
    if (!redaction_is_theirs(erasure, message))
        return false;
    if (*message_sender_name(message))
        sql_write(erasure->store, "INSERT OR IGNORE INTO erasing (kind, item) VALUES ('name', ?)",
                  WITH(TEXT(message_sender_name(message))));
    return true;
}

int64_t erase_find_person(erasure *erasure, const ndfc_value *row)
{
    const ndfc_value *posted = ndfc_get(row, "posted");
    bool has_written = note_name(erasure, posted);
    has_written |= note_name(erasure, body_of(row));
    note_name(erasure, message_quoted(body_of(row)));
    if (has_written || is_damaged(row) || redaction_is_for_them(erasure, body_of(row)) ||
        redaction_changes(erasure, body_of(row)) || redaction_changes(erasure, posted))
        note_conversation(erasure, row, has_written);
    return 0;
}

int64_t erase_find_forward(erasure *erasure, const ndfc_value *row)
{
    if (redaction_changes(erasure, body_of(row)))
        note_conversation(erasure, row, false);
    return 0;
}

int64_t erase_find_in_state(erasure *erasure, const ndfc_value *row)
{
    ndfc_value *redacted = redaction_of_state(erasure, body_of(row));
    if (ndfc_is(row, "sender", ndfc_as_text(erasure->sender)) || is_damaged(row) ||
        !ndfc_equal(redacted, body_of(row)))
        note_conversation(erasure, row, false);
    ndfc_free(redacted);
    return 0;
}

int64_t erase_find_conversation(erasure *erasure, const ndfc_value *row)
{
    note_conversation(erasure, row, false);
    return 0;
}

static bool is_their_note(const erasure *erasure, const ndfc_value *row)
{
    const char *id = ndfc_as_text(erasure->sender);
    return ndfc_is(row, "sender", id) || redaction_text_names(ndfc_as_text(body_of(row)), id);
}

int64_t erase_find_note(erasure *erasure, const ndfc_value *row)
{
    if (is_their_note(erasure, row))
        note_conversation(erasure, row, false);
    return 0;
}

/* Files */

/* Runs the statement for each file and brief that the value refers to. */
static void for_each_blob(store *store, const char *sql, const ndfc_value *value)
{
    static const char *const keys[] = {FIELD_REF, "brief"};
    for (size_t i = 0; i < NDFC_COUNT(keys); i++)
        if (ndfc_get_int(value, keys[i]))
            sql_write(store, sql, WITH(NUMBER(ndfc_get_int(value, keys[i]))));
    for (size_t i = 0; i < ndfc_count(value); i++)
        if (ndfc_count(ndfc_at(value, i)))
            for_each_blob(store, sql, ndfc_at(value, i));
}

void erasure_note_files(erasure *erasure, const ndfc_value *value)
{
    for_each_blob(erasure->store, "INSERT OR IGNORE INTO erasing (kind, item) VALUES ('blob', ?)",
                  value);
}

int64_t erase_keep_files(erasure *erasure, const ndfc_value *row)
{
    for_each_blob(erasure->store, STORE_KEEP_BLOB, row);
    return 0;
}

int64_t erase_file(erasure *erasure, const ndfc_value *row)
{
    bool is_file = store_file_head(erasure->store, key_of(row)).size;
    if (is_file && erasure->files.deleting)
        erasure->files.deleting(erasure->files.context, key_of(row));
    sql_write(erasure->store, "DELETE FROM blobs WHERE id = ?", WITH(NUMBER(key_of(row))));
    store_clear_cache(erasure->store);
    return is_file;
}

/* One conversation */

int64_t erase_check_others(erasure *erasure, const ndfc_value *row)
{
    if (!erasure->is_whole || is_damaged(row) || message_from_bot(body_of(row)) ||
        redaction_is_theirs(erasure, body_of(row)))
        return 0;
    erasure->is_whole = false;
    sql_write(erasure->store,
              "UPDATE erasing SET is_whole = false WHERE kind = 'conversation' AND item = ?",
              WITH(NUMBER(erasure->conversation)));
    return 0;
}

static void leave_stub(erasure *erasure, const ndfc_value *row)
{
    store *store = erasure->store;
    ndfc_value *stub = redaction_stub(body_of(row));
    erasure_note_files(erasure, row);
    sql_write(store,
              "UPDATE messages SET state = 'erased', body = ?, posted = NULL, intake = NULL"
              " WHERE seq = ?",
              WITH(VALUE(stub), NUMBER(key_of(row))));
    sql_write(store, "DELETE FROM revisions WHERE seq = ?", WITH(NUMBER(key_of(row))));
    sql_write(store, "DELETE FROM records WHERE id = ?", WITH(NUMBER(key_of(row))));
    ndfc_free(stub);
}

static bool goes_whole(const erasure *erasure, const ndfc_value *row)
{
    if (key_of(row) > erasure->last_seq)
        return redaction_is_for_them(erasure, body_of(row));
    if (is_damaged(row))
        return erasure->is_whole ||
               sql_number(
                   erasure->store,
                   "SELECT instr(body, ?1) OR instr(posted, ?1) FROM messages WHERE seq = ?2",
                   WITH(VALUE(erasure->sender), NUMBER(key_of(row))));
    return erasure->is_whole || redaction_is_theirs(erasure, body_of(row)) ||
           redaction_is_theirs(erasure, ndfc_get(row, "posted")) ||
           redaction_is_for_them(erasure, body_of(row));
}

int64_t erase_message(erasure *erasure, const ndfc_value *row)
{
    if (goes_whole(erasure, row)) {
        leave_stub(erasure, row);
        return 1;
    }
    if (is_damaged(row) || redaction_is_theirs(erasure, body_of(row)))
        return 0;
    ndfc_value *redacted = redaction_of(erasure, row);
    if (!ndfc_equal(redacted, row)) {
        erasure_note_files(erasure, row);
        sql_write(erasure->store,
                  "UPDATE messages SET body = ?, posted = ?, intake = NULL WHERE seq = ?",
                  WITH(VALUE(body_of(redacted)), VALUE(ndfc_get(redacted, "posted")),
                       NUMBER(key_of(row))));
        erasure_count(erasure, "quotes", 1);
    }
    ndfc_free(redacted);
    return 0;
}

int64_t erase_answers(erasure *erasure, const ndfc_value *row)
{
    ndfc_value *intake = ndfc_map();
    ndfc_set_all(intake, body_of(row));
    ndfc_unset(intake, "steps");
    sql_write(erasure->store, "UPDATE messages SET intake = ? WHERE seq = ?",
              WITH(VALUE(intake), NUMBER(key_of(row))));
    ndfc_free(intake);
    return 0;
}

/* Whether a job or a reply is about a message that has been erased. */
static bool follows_erased(const erasure *erasure, const ndfc_value *row)
{
    const ndfc_value *body = body_of(row);
    return sql_number(erasure->store,
                      "SELECT 1 FROM messages WHERE state = 'erased' AND"
                      " (seq = ? OR conversation = ? AND id IN (?, ?))",
                      WITH(NUMBER(ndfc_get_int(body, "seq")),
                           NUMBER(ndfc_get_int(row, "conversation")),
                           TEXT(ndfc_get_text(body, FIELD_REPLY_TO)),
                           TEXT(ndfc_get_text(body, FIELD_MESSAGE_ID))));
}

/* `removal` deletes the row and `update` sets its body. Returns whether it was deleted. */
static bool erase_work(erasure *erasure, const ndfc_value *row, bool goes, const char *removal,
                       const char *update)
{
    ndfc_value *redacted = goes ? NULL : redaction_of(erasure, body_of(row));
    if (goes)
        sql_write(erasure->store, removal, WITH(NUMBER(key_of(row))));
    else if (!ndfc_equal(redacted, body_of(row)))
        sql_write(erasure->store, update, WITH(VALUE(redacted), NUMBER(key_of(row))));
    if (!ndfc_equal(redacted, body_of(row)))
        erasure_note_files(erasure, row);
    ndfc_free(redacted);
    return goes;
}

static bool concerns_them(const erasure *erasure, const ndfc_value *row)
{
    return redaction_is_for_them(erasure, body_of(row)) || follows_erased(erasure, row);
}

int64_t erase_job(erasure *erasure, const ndfc_value *row)
{
    bool goes =
        key_of(row) != erasure->kept_job && (erasure->is_whole || concerns_them(erasure, row));
    return erase_work(erasure, row, goes, "DELETE FROM jobs WHERE id = ?",
                      "UPDATE jobs SET body = ? WHERE id = ?");
}

int64_t erase_reply(erasure *erasure, const ndfc_value *row)
{
    int64_t in_hand = erasure->conversation;
    erasure->conversation = ndfc_get_int(row, "conversation");
    bool went =
        erase_work(erasure, row,
                   ndfc_get_int(row, "is_whole") || is_damaged(row) || concerns_them(erasure, row),
                   "DELETE FROM replies WHERE id = ?", "UPDATE replies SET body = ? WHERE id = ?");
    erasure->conversation = in_hand;
    return went;
}

int64_t erase_error(erasure *erasure, const ndfc_value *row)
{
    return sql_write(erasure->store, "UPDATE records SET error = ? WHERE id = ?",
                     WITH(TEXT(REDACTION_REASON), NUMBER(key_of(row))));
}

int64_t erase_state(erasure *erasure, const ndfc_value *row)
{
    ndfc_value *redacted = redaction_of_state(erasure, body_of(row));
    bool differs = is_damaged(row) || !ndfc_equal(redacted, body_of(row));
    if (differs)
        sql_write(erasure->store,
                  "UPDATE states SET body = ? WHERE conversation = ? AND plugin = ? AND sender = ?",
                  WITH(VALUE(redacted), NUMBER(erasure->conversation),
                       TEXT(ndfc_get_text(row, "plugin")), TEXT(ndfc_get_text(row, "sender"))));
    ndfc_free(redacted);
    return differs;
}

/* A model may have noted it from their words while it answered somebody else. */
int64_t erase_note(erasure *erasure, const ndfc_value *row)
{
    const char *text = ndfc_as_text(body_of(row));
    ndfc_value *names =
        sql_rows(erasure->store, "SELECT item FROM erasing WHERE kind = 'name'", NULL);
    bool goes = erasure->is_whole || is_their_note(erasure, row) ||
                redaction_text_names(text, ndfc_get_text(row, "known_as"));
    for (size_t i = 0; !goes && i < ndfc_count(names); i++)
        goes = redaction_text_names(text, ndfc_as_text(ndfc_at(names, i)));
    ndfc_free(names);
    return goes ? sql_write(erasure->store, "DELETE FROM documents WHERE id = ?",
                            WITH(NUMBER(key_of(row))))
                : 0;
}

int64_t erase_timers(erasure *erasure, const ndfc_value *row)
{
    (void)row;
    return store_erase_timers(erasure->store, erasure->platform, ndfc_as_text(erasure->sender));
}

/* A timer with no sender may still name the person in its data. */
int64_t erase_timer(erasure *erasure, const ndfc_value *row)
{
    ndfc_value *data = erasure->is_whole ? NULL : redaction_of_state(erasure, body_of(row));
    if (!data)
        return sql_write(erasure->store, "DELETE FROM timers WHERE id = ?",
                         WITH(NUMBER(key_of(row))));
    sql_write(erasure->store, "UPDATE timers SET data = ? WHERE id = ?",
              WITH(VALUE(data), NUMBER(key_of(row))));
    ndfc_free(data);
    return 0;
}

int64_t erase_trace(erasure *erasure, const ndfc_value *row)
{
    erasure_note_files(erasure, row);
    if (erasure->is_whole || is_damaged(row))
        return sql_write(erasure->store, "DELETE FROM traces WHERE id = ?",
                         WITH(NUMBER(key_of(row))));
    ndfc_value *trace = short_trace_expand(body_of(row));
    ndfc_value *redacted = redaction_of_trace(erasure, trace);
    bool differs = !ndfc_equal(redacted, trace);
    ndfc_free(trace);
    if (differs)
        sql_write(erasure->store, "UPDATE traces SET body = ? WHERE id = ?",
                  WITH(VALUE(redacted), NUMBER(key_of(row))));
    ndfc_free(redacted);
    return differs;
}
