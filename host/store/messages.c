#include "store/messages.h"

#include "store/sql.h"

#define SELECT_ROWS "SELECT seq, state, origin, time, body FROM messages"

/* Some platforms number what is sent apart from what is received, so the two may share an id. */
#define OWN_ID(id) "char(31) || " id

int64_t store_add_message(store *store, int64_t conversation, message_origin origin,
                          int64_t time_ms, const ndfc_value *message)
{
    static const char *const origins[] = {"live", "past", "own"};
    return sql_insert(store,
                      "INSERT INTO messages (conversation, id, state, origin, time, body)"
                      " VALUES (?1, iif(?4 = 'own', " OWN_ID("?2") ", ?2), ?3, ?4, ?5, ?6)"
                                                                   " ON CONFLICT DO NOTHING",
                      WITH(NUMBER(conversation), TEXT(ndfc_get_text(message, "id")),
                           TEXT(origin == ORIGIN_LIVE ? "new" : "history"), TEXT(origins[origin]),
                           NUMBER(time_ms), VALUE(message)));
}

ndfc_value *store_message(store *store, int64_t conversation, const char *id)
{
    return sql_intact_row(store, SELECT_ROWS " WHERE conversation = ? AND id = ?",
                          WITH(NUMBER(conversation), TEXT(id)));
}

ndfc_value *store_own_message(store *store, int64_t conversation, const char *id)
{
    return sql_intact_row(store, SELECT_ROWS " WHERE conversation = ? AND id = " OWN_ID("?"),
                          WITH(NUMBER(conversation), TEXT(id)));
}

int64_t store_last_seq(store *store)
{
    return sql_number(store, "SELECT max(seq) FROM messages", NULL);
}

int64_t store_count_new(store *store, int64_t conversation)
{
    return sql_number(store,
                      "SELECT count(*) FROM messages INDEXED BY messages_open"
                      " WHERE conversation = ? AND state = 'new' AND state IN ('new', 'unread')",
                      WITH(NUMBER(conversation)));
}

ndfc_value *store_open_messages(store *store, int64_t conversation, const char *state,
                                int64_t limit)
{
    return sql_rows(store,
                    SELECT_ROWS " INDEXED BY messages_open"
                                " WHERE conversation = ? AND state = ?"
                                " AND state IN ('new', 'unread') ORDER BY seq LIMIT ?",
                    WITH(NUMBER(conversation), TEXT(state), NUMBER(limit)));
}

ndfc_value *store_history(store *store, int64_t conversation, int64_t after, int64_t limit)
{
    ndfc_value *latest =
        sql_intact_rows(store,
                        SELECT_ROWS " INDEXED BY messages_in_order"
                                    " WHERE conversation = ? AND seq > ?"
                                    " AND state = 'history' ORDER BY seq DESC LIMIT ?",
                        WITH(NUMBER(conversation), NUMBER(after), NUMBER(limit)));
    ndfc_value *rows = ndfc_list();
    for (size_t i = ndfc_count(latest); i-- > 0;)
        ndfc_push(rows, ndfc_at(latest, i));
    ndfc_free(latest);
    return rows;
}

bool store_take_in(store *store, int64_t seq, bool unread, const ndfc_value *changed)
{
    return sql_write(store,
                     "UPDATE messages SET state = ?1, body = coalesce(?2, body),"
                     " posted = iif(?2 IS NULL, NULL, body) WHERE seq = ?3 AND state = 'new'",
                     WITH(TEXT(unread ? "unread" : "history"), VALUE(changed), NUMBER(seq)));
}

void store_flush_message(store *store, int64_t conversation, const char *id)
{
    sql_write(store,
              "UPDATE messages SET state = 'history'"
              " WHERE conversation = ? AND id = ? AND state = 'unread'",
              WITH(NUMBER(conversation), TEXT(id)));
}

void store_recall_message(store *store, int64_t seq)
{
    sql_write(store, "UPDATE messages SET state = 'recalled' WHERE seq = ?", WITH(NUMBER(seq)));
}

ndfc_value *store_posted_messages(store *store, int64_t conversation, int64_t after, int64_t last)
{
    return sql_intact_rows(
        store,
        "SELECT seq, state, origin, time, coalesce(posted, body) AS body FROM messages"
        " WHERE conversation = ? AND seq > ? AND seq <= ? ORDER BY seq",
        WITH(NUMBER(conversation), NUMBER(after), NUMBER(last)));
}
