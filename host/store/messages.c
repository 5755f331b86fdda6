#include "store/messages.h"

#include <stdlib.h>

#include "proto/fields.h"
#include "store/sql.h"
#include "store/views.h"
#include "store/word_index.h"

#define SELECT_ROWS "SELECT seq, state, origin, time, body FROM messages"

/* A query must repeat the partial index's own condition for SQLite to use it. That condition comes
 * second, or SQLite would search by both its states and then sort. */
#define OPEN " INDEXED BY messages_open WHERE conversation = ?"
#define NEW OPEN " AND state = 'new' AND state IN ('new', 'unread')"
#define UNREAD OPEN " AND state = 'unread' AND state IN ('new', 'unread')"

/* Some platforms number what is sent apart from what is received, so the two may share an id. */
#define OWN_MARK "char(31) || "

static const char *const states[] = {
    [MESSAGE_NEW] = "new",           [MESSAGE_UNREAD] = "unread",     [MESSAGE_HISTORY] = "history",
    [MESSAGE_RECALLED] = "recalled", [MESSAGE_WITHHELD] = "withheld", [MESSAGE_ASIDE] = "aside",
};

static const char *const origins[] = {
    [ORIGIN_LIVE] = "live",
    [ORIGIN_PAST] = "past",
    [ORIGIN_OWN] = "own",
};

static int index_of(const char *name, const char *const *names, int count)
{
    while (--count && strcmp(names[count], name) != 0)
        ;
    return count;
}

static message_row typed(const ndfc_value *row)
{
    const char *state =
        ndfc_is(row, "state", "erased") ? states[MESSAGE_RECALLED] : ndfc_get_text(row, "state");
    return (message_row){
        .seq = ndfc_get_int(row, "seq"),
        .state = index_of(state, states, NDFC_COUNT(states)),
        .origin = index_of(ndfc_get_text(row, "origin"), origins, NDFC_COUNT(origins)),
        .time_ms = ndfc_get_int(row, "time"),
        .message = ndfc_share(ndfc_get(row, "body")),
    };
}

static message_row typed_take(ndfc_value *row)
{
    message_row result = typed(row);
    ndfc_free(row);
    return result;
}

static message_rows all_typed_take(ndfc_value *rows, bool reversed)
{
    size_t count = ndfc_count(rows);
    message_row *items = count ? ndfc_resize(NULL, count, sizeof *items) : NULL;
    for (size_t i = 0; i < count; i++)
        items[i] = typed(ndfc_at(rows, reversed ? count - 1 - i : i));
    ndfc_free(rows);
    return (message_rows){items, count};
}

void message_row_clear(message_row *row)
{
    ndfc_free(row->message);
    ndfc_free(row->intake);
    *row = (message_row){0};
}

void message_rows_clear(message_rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        message_row_clear(&rows->items[i]);
    free(rows->items);
    *rows = (message_rows){0};
}

int64_t store_add_message(store *store, int64_t conversation, const message_row *row)
{
    static const char sql[] =
        "INSERT INTO messages (seq, conversation, id, state, origin, time, body)"
        " VALUES (nullif(?1, 0), ?2, iif(?5 = 'own', " OWN_MARK "?3, ?3), ?4, ?5, ?6, ?7)"
        " ON CONFLICT DO NOTHING";
    message_state state = row->origin == ORIGIN_LIVE ? MESSAGE_NEW : MESSAGE_HISTORY;
    if (row->origin != ORIGIN_LIVE && row->state == MESSAGE_ASIDE)
        state = MESSAGE_ASIDE;
    int64_t seq =
        sql_insert(store, sql,
                   WITH(NUMBER(row->seq), NUMBER(conversation), TEXT(message_id(row->message)),
                        TEXT(states[state]), TEXT(origins[row->origin]), NUMBER(row->time_ms),
                        VALUE(row->message)));
    if (seq && state == MESSAGE_HISTORY)
        store_forget_view(store, conversation);
    if (store->last_seq && seq > store->last_seq)
        store->last_seq = seq;
    if (seq)
        word_index_note_message(store, conversation, seq, row->message);
    return seq;
}

message_row store_message(store *store, int64_t conversation, const char *id)
{
    return typed_take(sql_intact_row(store, SELECT_ROWS " WHERE conversation = ? AND id = ?",
                                     WITH(NUMBER(conversation), TEXT(id))));
}

message_row store_own_message(store *store, int64_t conversation, const char *id)
{
    return typed_take(sql_intact_row(store,
                                     SELECT_ROWS " WHERE conversation = ? AND id = " OWN_MARK "?",
                                     WITH(NUMBER(conversation), TEXT(id))));
}

message_row store_message_at(store *store, int64_t seq)
{
    return typed_take(sql_intact_row(store, SELECT_ROWS " WHERE seq = ?", WITH(NUMBER(seq))));
}

/* The range holds the ids that go on with an @ and a digit, since ':' follows '9'. */
message_row store_latest_with_id(store *store, int64_t conversation, const char *id)
{
    return typed_take(
        sql_intact_row(store,
                       SELECT_ROWS " WHERE seq = (SELECT max(seq) FROM ("
                                   "  SELECT seq FROM messages WHERE conversation = ?1 AND id = ?2"
                                   "  UNION ALL SELECT +seq FROM messages WHERE conversation = ?1"
                                   "   AND id >= ?2 || '@0' AND id < ?2 || '@:'"
                                   "   AND rtrim(id, '0123456789') = ?2 || '@'))",
                       WITH(NUMBER(conversation), TEXT(id))));
}

int64_t store_last_seq(store *store)
{
    return sql_number(store, "SELECT max(seq) FROM messages", NULL);
}

int64_t store_last_added_seq(store *store)
{
    if (!store->last_seq)
        store->last_seq = store_last_seq(store);
    return store->last_seq;
}

int64_t store_last_settled(store *store, int64_t conversation)
{
    int64_t first_open =
        sql_number(store, "SELECT min(seq) FROM messages" OPEN " AND state IN ('new', 'unread')",
                   WITH(NUMBER(conversation)));
    return first_open ? first_open - 1 : store_last_seq(store);
}

int64_t store_count_new(store *store, int64_t conversation)
{
    return sql_number(store, "SELECT count(*) FROM messages" NEW, WITH(NUMBER(conversation)));
}

message_row store_next_new(store *store, int64_t conversation)
{
    return typed_take(
        sql_row(store, SELECT_ROWS NEW " ORDER BY seq LIMIT 1", WITH(NUMBER(conversation))));
}

message_rows store_unread(store *store, int64_t conversation, int64_t after, int64_t last)
{
    return all_typed_take(sql_rows(store,
                                   SELECT_ROWS UNREAD " AND seq > ? AND seq <= ? ORDER BY seq",
                                   WITH(NUMBER(conversation), NUMBER(after), NUMBER(last))),
                          false);
}

ndfc_value *store_unread_seqs(store *store, int64_t conversation, int64_t after)
{
    return sql_rows(store, "SELECT seq FROM messages" UNREAD " AND seq > ? ORDER BY seq",
                    WITH(NUMBER(conversation), NUMBER(after)));
}

message_rows store_history(store *store, int64_t conversation, int64_t after, int64_t horizon,
                           int64_t limit)
{
    return all_typed_take(
        sql_intact_rows(store,
                        SELECT_ROWS
                        " INDEXED BY messages_in_order WHERE conversation = ?1"
                        " AND seq > max(?2, (SELECT reset_seq FROM conversations WHERE id = ?1))"
                        " AND (seq <= ?3 OR origin = 'own') AND state = 'history'"
                        " ORDER BY seq DESC LIMIT ?4",
                        WITH(NUMBER(conversation), NUMBER(after), NUMBER(horizon), NUMBER(limit))),
        true);
}

bool store_has_earlier(store *store, int64_t conversation, int64_t seq)
{
    return sql_number(store,
                      "SELECT EXISTS (SELECT 1 FROM messages INDEXED BY messages_in_order"
                      "  WHERE conversation = ?1 AND seq < ?2"
                      "  AND seq > (SELECT reset_seq FROM conversations WHERE id = ?1))"
                      " OR EXISTS (SELECT 1 FROM shelves s JOIN documents ON shelf = s.id"
                      "  WHERE conversation = ?1)",
                      WITH(NUMBER(conversation), NUMBER(seq)));
}

message_rows store_own_among(store *store, int64_t conversation, int64_t after, int64_t last,
                             int64_t among)
{
    return all_typed_take(
        sql_intact_rows(store,
                        SELECT_ROWS " WHERE origin = 'own' AND seq IN (SELECT seq FROM messages"
                                    "  INDEXED BY messages_in_order WHERE conversation = ?"
                                    "  AND seq > ? AND seq <= ? ORDER BY seq LIMIT ?) ORDER BY seq",
                        WITH(NUMBER(conversation), NUMBER(after), NUMBER(last), NUMBER(among))),
        false);
}

message_rows store_latest(store *store, int64_t conversation, int64_t limit)
{
    return all_typed_take(sql_intact_rows(store,
                                          SELECT_ROWS " INDEXED BY messages_in_order"
                                                      " WHERE conversation = ?"
                                                      " AND state IN ('history', 'aside')"
                                                      " ORDER BY seq DESC LIMIT ?",
                                          WITH(NUMBER(conversation), NUMBER(limit))),
                          true);
}

message_rows store_history_between(store *store, int64_t conversation, int64_t after, int64_t last,
                                   int64_t limit)
{
    return all_typed_take(
        sql_intact_rows(store,
                        SELECT_ROWS " INDEXED BY messages_in_order"
                                    " WHERE conversation = ? AND seq > ?"
                                    " AND seq <= ? AND state = 'history'"
                                    " ORDER BY seq DESC LIMIT ?",
                        WITH(NUMBER(conversation), NUMBER(after), NUMBER(last), NUMBER(limit))),
        true);
}

message_rows store_later_holding(store *store, int64_t conversation, int64_t after,
                                 const char *text, int64_t among)
{
    return all_typed_take(
        sql_intact_rows(store,
                        SELECT_ROWS
                        " WHERE seq IN (SELECT seq FROM messages"
                        "  INDEXED BY messages_in_order WHERE conversation = ? AND seq > ?"
                        "  ORDER BY seq DESC LIMIT ?)"
                        " AND instr(body, CAST(? AS BLOB)) ORDER BY seq",
                        WITH(NUMBER(conversation), NUMBER(after), NUMBER(among), TEXT(text))),
        false);
}

bool store_take_in(store *store, int64_t seq, message_state state, const ndfc_value *changed,
                   const ndfc_value *intake)
{
    bool was_new = sql_write(
        store, "UPDATE OR FAIL messages SET state = ?, intake = ? WHERE seq = ? AND state = 'new'",
        WITH(TEXT(states[state]), VALUE(intake), NUMBER(seq)));
    if (was_new && changed)
        store_edit_message(store, seq, changed);
    return was_new;
}

void store_edit_message(store *store, int64_t seq, const ndfc_value *message)
{
    sql_write(store,
              "UPDATE messages SET posted = coalesce(posted, body), body = ?1"
              " WHERE seq = ?2 AND body != ?1",
              WITH(VALUE(message), NUMBER(seq)));
}

void store_replace_posted(store *store, int64_t seq, const ndfc_value *message)
{
    sql_write(store, "UPDATE messages SET body = ?, posted = NULL WHERE seq = ?",
              WITH(VALUE(message), NUMBER(seq)));
}

void store_flush_message(store *store, int64_t conversation, const char *id)
{
    sql_write(store,
              "UPDATE OR FAIL messages SET state = 'history'"
              " WHERE conversation = ? AND id = ? AND state = 'unread'",
              WITH(NUMBER(conversation), TEXT(id)));
}

void store_flush_all(store *store, int64_t conversation)
{
    sql_write(store,
              "UPDATE messages SET state = 'history'"
              " WHERE seq IN (SELECT seq FROM messages" UNREAD ")",
              WITH(NUMBER(conversation)));
}

void store_put_history_aside(store *store, int64_t conversation, int64_t after)
{
    sql_write(store,
              "UPDATE messages INDEXED BY messages_in_order SET state = 'aside'"
              " WHERE conversation = ? AND seq > ? AND state = 'history'",
              WITH(NUMBER(conversation), NUMBER(after)));
}

void store_reopen_message(store *store, int64_t conversation, const char *id)
{
    sql_write(store,
              "UPDATE messages SET state = 'unread'"
              " WHERE conversation = ? AND id = ? AND state = 'history'",
              WITH(NUMBER(conversation), TEXT(id)));
}

void store_recall_message(store *store, int64_t seq)
{
    sql_write(store, "UPDATE messages SET state = 'recalled' WHERE seq = ?", WITH(NUMBER(seq)));
}

void store_withhold_message(store *store, int64_t seq)
{
    sql_write(store, "UPDATE messages SET state = 'withheld' WHERE seq = ?", WITH(NUMBER(seq)));
}

/* It selects `*` because a replay may read a file of version 1, which has no `intake`. */
message_row store_next_posted(store *store, int64_t conversation, int64_t after, int64_t last)
{
    ndfc_value *found =
        sql_first_take(sql_marked_rows(store,
                                       "SELECT * FROM messages INDEXED BY messages_in_order"
                                       " WHERE conversation = ? AND seq > ? AND seq <= ?"
                                       " ORDER BY seq LIMIT 1",
                                       WITH(NUMBER(conversation), NUMBER(after), NUMBER(last))));
    message_row row = typed(found);
    if (ndfc_is(found, "state", "erased"))
        ndfc_replace_take(&row.message, NULL);
    else if (ndfc_get(found, "posted"))
        ndfc_replace_take(&row.message, ndfc_share(ndfc_get(found, "posted")));
    row.intake = ndfc_share(ndfc_get(found, "intake"));
    ndfc_free(found);
    return row;
}
