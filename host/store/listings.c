#include "store/listings.h"

#include <stdlib.h>
#include <string.h>

#include "store/records.h"
#include "store/spending.h"
#include "store/sql.h"
#include "store/word_index.h"

int64_t store_find_conversation(store *store, const char *stream)
{
    return sql_number(store, "SELECT id FROM conversations WHERE stream = ?", WITH(TEXT(stream)));
}

/* SQL cannot read a message, so it only picks the latest whose bytes hold the id. */
ndfc_value *store_last_private_chat(store *store, const char *platform, const char *sender)
{
    ndfc_value *id = ndfc_text(sender);
    ndfc_value *rows = sql_intact_rows(
        store,
        "SELECT stream, body FROM conversations c CROSS JOIN messages ON seq = (SELECT seq FROM"
        "  (SELECT seq, body FROM messages INDEXED BY messages_in_order WHERE conversation = c.id"
        "   AND origin != 'own' ORDER BY seq DESC LIMIT 20) WHERE instr(body, ?2) LIMIT 1)"
        " WHERE chat_type = 'private' AND stream > ?1 || ':' AND stream < ?1 || ';'"
        " ORDER BY seq DESC",
        WITH(TEXT(platform), VALUE(id)));
    ndfc_value *stream = NULL;
    for (size_t i = 0; !stream && i < ndfc_count(rows); i++)
        if (ndfc_is(ndfc_get(ndfc_at(rows, i), "body"), "sender_id", sender))
            stream = ndfc_share(ndfc_get(ndfc_at(rows, i), "stream"));
    ndfc_free(rows);
    ndfc_free(id);
    return stream;
}

ndfc_value *store_list_messages(store *store, const store_filter *filter)
{
    return sql_marked_rows(
        store,
        "SELECT * FROM (SELECT seq, state, body AS message FROM messages"
        "  WHERE conversation = (SELECT id FROM conversations WHERE stream = ?)"
        "  AND state != 'erased' AND seq < ? ORDER BY seq DESC LIMIT ?) ORDER BY seq",
        WITH(TEXT(filter->stream), NUMBER(filter->before), NUMBER(filter->limit)));
}

ndfc_value *store_list_messages_after(store *store, const store_filter *filter, int64_t seq)
{
    return sql_marked_rows(store,
                           "SELECT seq, state, body AS message FROM messages"
                           " WHERE conversation = (SELECT id FROM conversations WHERE stream = ?)"
                           " AND state != 'erased' AND seq > ? ORDER BY seq LIMIT ?",
                           WITH(TEXT(filter->stream), NUMBER(seq), NUMBER(filter->limit)));
}

#define IN_STREAM "conversation = (SELECT id FROM conversations WHERE stream = ?2)"

#define REPLIES_FROM(condition, place)                                                        \
    "SELECT r.id, stream AS stream_id, r.time / 1000.0 AS time, state, attempts, error, body" \
    " FROM replies r CROSS JOIN conversations c ON c.id = conversation WHERE " condition      \
    " AND (?2 IS NULL OR " IN_STREAM ") AND " place " LIMIT ?4"
#define LIST_REPLIES(condition) REPLIES_FROM(condition, "r.id < ?3 ORDER BY r.id DESC")
#define LIST_REPLIES_AFTER(condition) REPLIES_FROM(condition, "r.id > ?3 ORDER BY r.id")

/* `outer` is the table that is walked, newest first, by its column `key`. */
#define LIST_RECORDS(outer, inner, key, condition)                                    \
    "SELECT r.id, stream AS stream_id, m.id AS message_id, body AS message,"          \
    "  r.time / 1000.0 AS time, status, retry_count, error"                           \
    " FROM " outer " CROSS JOIN " inner " ON seq = r.id"                              \
    " CROSS JOIN conversations c ON c.id = conversation WHERE " condition " AND " key \
    " < ?3 ORDER BY " key " DESC LIMIT ?4"

/* Every state but the usual one is in a partial index, whose condition a query must repeat. */
static bool wants_indexed_state(const store_filter *filter, const char *usual)
{
    return filter->state && sqlite3_stricmp(filter->state, usual) != 0;
}

static ndfc_value *list_by_state(store *store, const store_filter *filter, const char *sql)
{
    return sql_marked_rows(store, sql,
                           WITH(TEXT(filter->state), TEXT(filter->stream), NUMBER(filter->before),
                                NUMBER(filter->limit)));
}

/* A quiet conversation's replies take a scan. An index for that would slow down every reply. */
ndfc_value *store_list_replies(store *store, const store_filter *filter)
{
    if (wants_indexed_state(filter, "sent"))
        return list_by_state(store, filter, LIST_REPLIES("state = ?1 AND state != 'sent'"));
    return list_by_state(store, filter, LIST_REPLIES("state = coalesce(?1, state)"));
}

ndfc_value *store_list_replies_after(store *store, const store_filter *filter, int64_t id)
{
    const char *sql = wants_indexed_state(filter, "sent")
                          ? LIST_REPLIES_AFTER("state = ?1 AND state != 'sent'")
                          : LIST_REPLIES_AFTER("state = coalesce(?1, state)");
    return sql_marked_rows(
        store, sql,
        WITH(TEXT(filter->state), TEXT(filter->stream), NUMBER(id), NUMBER(filter->limit)));
}

ndfc_value *store_list_records(store *store, const store_filter *filter)
{
    static const char by_status[] =
        LIST_RECORDS("records r", "messages m", "r.id",
                     "status = ?1 AND status != 'PASS' AND (?2 IS NULL OR " IN_STREAM ")");
    static const char by_stream[] = LIST_RECORDS("messages m", "records r", "seq",
                                                 "status = coalesce(?1, status) AND " IN_STREAM);
    static const char latest[] =
        LIST_RECORDS("records r", "messages m", "r.id", "status = coalesce(?1, status)");
    if (wants_indexed_state(filter, "PASS"))
        return list_by_state(store, filter, by_status);
    return list_by_state(store, filter, filter->stream ? by_stream : latest);
}

#define STATE_COLUMNS                                            \
    "plugin, stream AS stream_id, sender AS sender_id, version," \
    " s.time / 1000.0 AS time, body AS state"

ndfc_value *store_list_states(store *store, const store_filter *filter)
{
    return sql_marked_rows(store,
                           "SELECT " STATE_COLUMNS
                           " FROM conversations c CROSS JOIN states s ON c.id = conversation"
                           " WHERE plugin = coalesce(?1, plugin) AND (?2 IS NULL OR stream = ?2)"
                           " AND sender = coalesce(?3, sender) ORDER BY s.time DESC LIMIT ?4",
                           WITH(TEXT(filter->plugin), TEXT(filter->stream), TEXT(filter->sender),
                                NUMBER(filter->limit)));
}

/* ?1 to ?3 are the filter, and ?4 to ?6 the cursor. `order` names the columns of the key that the
 * filter leaves open, as an index has them, so that SQLite starts at the cursor and never sorts. */
#define PAGE_OF_STATES(condition, order, cursor)                                         \
    "SELECT " STATE_COLUMNS ", conversation || '/' || plugin || '/' || sender AS cursor" \
    " FROM states s CROSS JOIN conversations c ON c.id = conversation"                   \
    " WHERE " condition " AND (" order ") >= (" cursor ")"                               \
    " AND (conversation, plugin, sender) != (?4, ?5, ?6) ORDER BY " order " LIMIT ?7"

#define OF_SENDER "sender = ?3 AND sender != '' AND plugin = coalesce(?1, plugin)"

static const char *page_of_states(const store_filter *filter)
{
    if (filter->sender && filter->stream)
        return PAGE_OF_STATES(OF_SENDER " AND " IN_STREAM, "plugin", "?5");
    if (filter->sender)
        return PAGE_OF_STATES(OF_SENDER, "conversation, plugin", "?4, ?5");
    if (filter->stream && filter->plugin)
        return PAGE_OF_STATES(IN_STREAM " AND plugin = ?1", "sender", "?6");
    if (filter->stream)
        return PAGE_OF_STATES(IN_STREAM, "plugin, sender", "?5, ?6");
    if (filter->plugin)
        return PAGE_OF_STATES("plugin = ?1", "conversation, sender", "?4, ?6");
    return PAGE_OF_STATES("true", "conversation, plugin, sender", "?4, ?5, ?6");
}

/* A cursor is a row's key, as CONVERSATION/PLUGIN/SENDER. A plugin's name has no slash. */
ndfc_value *store_list_states_after(store *store, const store_filter *filter, const char *cursor)
{
    char *rest = NULL;
    int64_t conversation = strtoll(*cursor ? cursor : "0//", &rest, 10);
    const char *slash = *rest == '/' ? strchr(rest + 1, '/') : NULL;
    if (!slash)
        return NULL;
    char *plugin = ndfc_format("%.*s", (int)(slash - rest - 1), rest + 1);
    ndfc_value *rows = sql_marked_rows(store, page_of_states(filter),
                                       WITH(TEXT(filter->plugin), TEXT(filter->stream),
                                            TEXT(filter->sender), NUMBER(conversation),
                                            TEXT(plugin), TEXT(slash + 1), NUMBER(filter->limit)));
    free(plugin);
    return rows;
}

static ndfc_value *tally(store *store, const char *sql)
{
    ndfc_value *rows = sql_rows(store, sql, NULL);
    ndfc_value *counts = ndfc_map();
    for (size_t i = 0; i < ndfc_count(rows); i++)
        ndfc_set(counts, ndfc_as_text(ndfc_at(ndfc_at(rows, i), 0)), ndfc_at(ndfc_at(rows, i), 1));
    ndfc_free(rows);
    return counts;
}

ndfc_value *store_totals(store *store)
{
    const char *waiting = "SELECT count(*) FROM messages WHERE state IN ('new', 'unread')";
    const char *replies = "SELECT state, count(*) FROM replies WHERE state != 'sent' GROUP BY 1";
    const char *records = "SELECT status, count(*) FROM records WHERE status != 'PASS' GROUP BY 1";
    const char *turns = "SELECT outcome, sum(turns) FROM activity GROUP BY 1";
    const char *earlier = "SELECT body FROM saved WHERE key = 'host:earlier_tokens'";
    ndfc_value *costs = store_spending_at_a_glance(store);
    int64_t tokens = ndfc_get_int(ndfc_get(costs, "total"), "tokens");
    return NDFC_MAP({"waiting", ndfc_int(sql_number(store, waiting, NULL))},
                    {"replies", tally(store, replies)}, {"records", tally(store, records)},
                    {"unanswered", ndfc_int(store_count_unanswered(store, NULL))},
                    {"behind_retries", ndfc_int(store_count_behind_retries(store))},
                    {"turns", tally(store, turns)},
                    {"tokens", ndfc_int(tokens + sql_number(store, earlier, NULL))},
                    {"costs", costs}, {"unindexed", ndfc_int(word_index_backlog(store))});
}
