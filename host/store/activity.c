#include "store/activity.h"

#include "store/records.h"
#include "store/sql.h"

enum {
    ALL_DAYS = 100 * 366,
    ALL_HOURS = ALL_DAYS * 24,
};

#define START_OF_HOUR(time) \
    "1000 * (" time " / 1000 - strftime('%s', " time " / 1000, 'unixepoch', 'localtime') % 3600)"
#define THIS_HOUR START_OF_HOUR("?1")
#define RECORDS_HOUR START_OF_HOUR("r.time")

void store_add_activity(store *store, const char *outcome, int64_t tokens)
{
    sql_write(store,
              "INSERT INTO activity VALUES (" THIS_HOUR ", ?2, 1, ?3)"
              " ON CONFLICT DO UPDATE SET turns = turns + 1, tokens = tokens + ?3",
              WITH(NOW(store), TEXT(outcome), NUMBER(tokens)));
}

/* The hours that start after ?1, with their days. */
#define WITH_HOURS                                                                      \
    "WITH hours AS (SELECT *, date(start / 1000, 'unixepoch', 'localtime') AS day FROM" \
    " (SELECT time AS start, outcome, turns, tokens, 0 AS messages FROM activity"       \
    "  WHERE time > ?1 UNION ALL"                                                       \
    "  SELECT " RECORDS_HOUR " AS start, 'unanswered', 0, 0, count(*)" STORE_UNANSWERED \
    "  AND start > ?1 GROUP BY start))"

static int64_t hours_ago(store *store, int64_t hours)
{
    return clock_now_ms(store->clock) - (hours < ALL_HOURS ? hours : ALL_HOURS) * 3600000;
}

ndfc_value *store_activity_by_hour(store *store, int64_t hours)
{
    return sql_rows(store,
                    WITH_HOURS " SELECT start / 1000 AS time, day, outcome, turns, tokens, messages"
                               " FROM hours ORDER BY start",
                    WITH(NUMBER(hours_ago(store, hours))));
}

/* It reads a day more than it needs, since a day may have 25 hours. */
ndfc_value *store_activity_by_day(store *store, int64_t days)
{
    days = days < ALL_DAYS ? days : ALL_DAYS;
    return sql_rows(store,
                    WITH_HOURS
                    " SELECT CAST(strftime('%s', day, 'utc') AS INTEGER) AS time, day,"
                    "  outcome, sum(turns) AS turns, sum(tokens) AS tokens,"
                    "  sum(messages) AS messages FROM hours"
                    " WHERE day > date(?2 / 1000, 'unixepoch', 'localtime', -?3 || ' days')"
                    " GROUP BY day, outcome ORDER BY day",
                    WITH(NUMBER(hours_ago(store, (days + 1) * 24)), NOW(store), NUMBER(days)));
}
