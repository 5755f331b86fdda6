#include "store/activity.h"

#include "store/sql.h"

enum {
    ALL_DAYS = 100 * 366,
};

void store_add_activity(store *store, const char *outcome, int64_t tokens)
{
    sql_write(store,
              "INSERT INTO activity VALUES (1000 * (?1 / 1000"
              "  - strftime('%s', ?1 / 1000, 'unixepoch', 'localtime') % 3600), ?2, 1, ?3)"
              " ON CONFLICT DO UPDATE SET turns = turns + 1, tokens = tokens + ?3",
              WITH(NOW(store), TEXT(outcome), NUMBER(tokens)));
}

#define DAY "date(a.time / 1000, 'unixepoch', 'localtime')"

ndfc_value *store_activity_by_hour(store *store, int64_t hours)
{
    return sql_rows(store,
                    "SELECT a.time / 1000 AS time, " DAY " AS day, outcome, turns, tokens"
                    " FROM activity a WHERE a.time > ? - ? * 3600000 ORDER BY a.time",
                    WITH(NOW(store), NUMBER(hours)));
}

/* The first condition is for the index. It takes a day more, since a day may have 25 hours. */
ndfc_value *store_activity_by_day(store *store, int64_t days)
{
    return sql_rows(store,
                    "SELECT CAST(strftime('%s', " DAY ", 'utc') AS INTEGER) AS time, " DAY
                    " AS day,"
                    "  outcome, sum(turns) AS turns, sum(tokens) AS tokens FROM activity a"
                    " WHERE a.time > ?1 - (?2 + 1) * 86400000"
                    " AND day > date(?1 / 1000, 'unixepoch', 'localtime', -?2 || ' days')"
                    " GROUP BY day, outcome ORDER BY day",
                    WITH(NOW(store), NUMBER(days < ALL_DAYS ? days : ALL_DAYS)));
}
