#include "store/spending.h"

#include "store/directory.h"
#include "store/sql.h"

enum {
    EVERYWHERE = 0, /* in place of a conversation, in the rows that sum up all calls */
    ALL_DAYS = 100 * 366,
    GLANCE_DAYS = 7,
    GLANCE_CONVERSATIONS = 10,
};

/* It adds to the row of all calls, and to the conversation's if there is one. */
void store_add_charge(store *store, int64_t conversation, const charge *charge)
{
    sql_write(store,
              "INSERT OR FAIL INTO spending SELECT NULL, ?1, id,"
              "  date(?1 / 1000, 'unixepoch', 'localtime'), ?3, 1, ?7, ?8 IS NULL, ?4, ?5, ?6, ?8"
              " FROM (SELECT 0 AS id UNION ALL SELECT ?2 WHERE ?2) WHERE true"
              " ON CONFLICT DO UPDATE SET calls = calls + 1,"
              "  estimated_calls = estimated_calls + ?7,"
              "  unpriced_calls = unpriced_calls + (?8 IS NULL),"
              "  prompt_tokens = prompt_tokens + ?4, completion_tokens = completion_tokens + ?5,"
              "  cached_tokens = cached_tokens + ?6, cost = coalesce(cost + ?8, cost, ?8)",
              WITH(NOW(store), NUMBER(conversation), TEXT(charge->task),
                   NUMBER(charge->prompt_tokens), NUMBER(charge->completion_tokens),
                   NUMBER(charge->cached_tokens), NUMBER(charge->is_estimated),
                   {charge->is_priced ? SQL_REAL : SQL_NULL, .real = charge->cost}));
}

/* The sum of no costs is NULL, so what has no price never reads as free. */
#define SUMS                                                                                   \
    " coalesce(sum(calls), 0) AS calls, coalesce(sum(estimated_calls), 0) AS estimated_calls," \
    " coalesce(sum(unpriced_calls), 0) AS unpriced_calls,"                                     \
    " coalesce(sum(prompt_tokens), 0) AS prompt_tokens,"                                       \
    " coalesce(sum(completion_tokens), 0) AS completion_tokens,"                               \
    " coalesce(sum(cached_tokens), 0) AS cached_tokens,"                                       \
    " coalesce(sum(prompt_tokens + completion_tokens), 0) AS tokens, sum(cost) AS cost"

/* In each query ?1 is the time, ?2 the number of days and ?3 the conversation. ?4 to ?6 are the
 * filter's limit, offset and search. */
#define IN_PERIOD " day > date(?1 / 1000, 'unixepoch', 'localtime', -?2 || ' days')"
#define OF_ONE " FROM spending WHERE conversation = ?3 AND" IN_PERIOD
#define OF_FOUND                                                                                  \
    " FROM spending INDEXED BY spending_by_day CROSS JOIN conversations c ON c.id = conversation" \
    " WHERE" IN_PERIOD " AND ?3 IN (0, conversation)"                                             \
    " AND (?6 IS NULL OR " STORE_IS_FOUND("c.id", "?6") ")"
#define DEAREST_FIRST " ORDER BY sum(cost) DESC, tokens DESC, 1"

static const char in_all[] = "SELECT" SUMS OF_ONE;
static const char by_day[] = "SELECT day," SUMS OF_ONE " GROUP BY day ORDER BY day DESC";
static const char by_task[] = "SELECT task," SUMS OF_ONE " GROUP BY task" DEAREST_FIRST;
static const char by_conversation[] = "SELECT stream AS stream_id," SUMS OF_FOUND
                                      " GROUP BY conversation" DEAREST_FIRST " LIMIT ?4 OFFSET ?5";
static const char how_many[] = "SELECT count(DISTINCT conversation)" OF_FOUND;

static ndfc_value *sums(store *store, const char *sql, int64_t conversation, int64_t days,
                        const store_filter *filter)
{
    /* A store of version 1 is read without being migrated. */
    if (!sql_number(store, "SELECT 1 FROM sqlite_schema WHERE name = 'spending'", NULL))
        return ndfc_list();
    return sql_rows(store, sql,
                    WITH(NOW(store), NUMBER(days < ALL_DAYS ? days : ALL_DAYS),
                         NUMBER(conversation), NUMBER(filter->limit), NUMBER(filter->offset),
                         TEXT(filter->search)));
}

ndfc_value *store_list_spending(store *store, const store_filter *filter, int64_t days)
{
    int64_t id = filter->stream ? store_find_conversation(store, filter->stream) : EVERYWHERE;
    return NDFC_MAP(
        {"total", sql_first_take(sums(store, in_all, id, days, filter))},
        {"days", sums(store, by_day, id, days, filter)},
        {"tasks", sums(store, by_task, id, days, filter)},
        {"conversations", sums(store, by_conversation, id, days, filter)},
        {"conversation_count", sql_first_take(sums(store, how_many, id, days, filter))});
}

ndfc_value *store_spending_at_a_glance(store *store)
{
    const store_filter first = {.limit = GLANCE_CONVERSATIONS};
    ndfc_value *glance =
        NDFC_MAP({"total", sql_first_take(sums(store, in_all, EVERYWHERE, ALL_DAYS, &first))},
                 {"today", sql_first_take(sums(store, in_all, EVERYWHERE, 1, &first))},
                 {"days", sums(store, by_day, EVERYWHERE, GLANCE_DAYS, &first)},
                 {"tasks", sums(store, by_task, EVERYWHERE, ALL_DAYS, &first)},
                 {"conversations", sums(store, by_conversation, EVERYWHERE, 1, &first)});
    ndfc_value *calendar =
        sql_row(store,
                "SELECT date(?1 / 1000, 'unixepoch', 'localtime') AS day,"
                " strftime('%s', ?1 / 1000, 'unixepoch', 'localtime') - ?1 / 1000 AS utc_offset",
                WITH(NOW(store)));
    ndfc_set_all(glance, calendar);
    ndfc_free(calendar);
    return glance;
}

/* ?2 is a stream id, or NULL for everywhere. */
#define OF_TODAY                                                                              \
    " FROM spending WHERE day = date(?1 / 1000, 'unixepoch', 'localtime') AND conversation =" \
    " iif(?2 IS NULL, 0, (SELECT id FROM conversations WHERE stream = ?2))"

int64_t store_tokens_today(store *store, const char *stream, const char *except_task)
{
    return sql_number(store,
                      "SELECT sum(prompt_tokens + completion_tokens)" OF_TODAY " AND task != ?3",
                      WITH(NOW(store), TEXT(stream), TEXT(except_task)));
}

int64_t store_millionths_today(store *store, const char *stream)
{
    return sql_number(store, "SELECT CAST(round(min(sum(cost), 1e12) * 1e6) AS INTEGER)" OF_TODAY,
                      WITH(NOW(store), TEXT(stream)));
}
