#include "store/timers.h"

#include <stdlib.h>
#include <string.h>

#include "store/sql.h"

static timer_row row_take(ndfc_value *stored)
{
    return (timer_row){
        .id = ndfc_get_int(stored, "id"),
        .plugin = ndfc_get_text(stored, "plugin"),
        .key = ndfc_get_text(stored, "key"),
        .stream = ndfc_get_text(stored, "stream"),
        .sender = ndfc_get_text(stored, "sender"),
        .cron = ndfc_get_text(stored, "cron"),
        .data = ndfc_get(stored, "data"),
        .due_ms = ndfc_get_int(stored, "due"),
        .tries = ndfc_get_int(stored, "tries"),
        .is_superseded = ndfc_get_int(stored, "superseded") != 0,
        .stored = stored,
    };
}

timer_row store_timer(store *store, int64_t id)
{
    return row_take(sql_row(store, "SELECT * FROM timers WHERE id = ?", WITH(NUMBER(id))));
}

timer_row store_timer_named(store *store, const char *plugin, const char *key, bool superseded)
{
    return row_take(sql_row(store,
                            "SELECT * FROM timers WHERE plugin = ? AND key = ? AND superseded = ?",
                            WITH(TEXT(plugin), TEXT(key), NUMBER(superseded))));
}

timer_row store_timer_after(store *store, int64_t id)
{
    return row_take(
        sql_row(store, "SELECT * FROM timers WHERE id > ? ORDER BY id LIMIT 1", WITH(NUMBER(id))));
}

void timer_row_clear(timer_row *row)
{
    ndfc_free(row->stored);
    *row = row_take(NULL);
}

void store_add_timer(store *store, const timer_row *row)
{
    sql_write(store,
              "INSERT INTO timers (plugin, key, stream, sender, cron, due, next_try, data)"
              " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6, ?7)",
              WITH(TEXT(row->plugin), TEXT(row->key), TEXT(row->stream), TEXT(row->sender),
                   TEXT(row->cron), NUMBER(row->due_ms), VALUE(row->data)));
}

void store_amend_timer(store *store, int64_t id, const timer_row *row)
{
    sql_write(store, "UPDATE timers SET stream = ?, sender = ?, data = ? WHERE id = ?",
              WITH(TEXT(row->stream), TEXT(row->sender), VALUE(row->data), NUMBER(id)));
}

void store_set_timer_due(store *store, int64_t id, int64_t due_ms)
{
    sql_write(store, "UPDATE timers SET due = ?1, next_try = ?1, tries = 0 WHERE id = ?2",
              WITH(NUMBER(due_ms), NUMBER(id)));
}

void store_postpone_timer(store *store, int64_t id, int64_t next_try_ms)
{
    sql_write(store, "UPDATE timers SET next_try = ?, tries = tries + 1 WHERE id = ?",
              WITH(NUMBER(next_try_ms), NUMBER(id)));
}

void store_supersede_timer(store *store, int64_t id)
{
    sql_write(store, "UPDATE OR REPLACE timers SET superseded = 1 WHERE id = ?", WITH(NUMBER(id)));
}

void store_remove_timer(store *store, int64_t id)
{
    sql_write(store, "DELETE FROM timers WHERE id = ?", WITH(NUMBER(id)));
}

ndfc_value *store_timer_owner_after(store *store, const char *plugin)
{
    return sql_row(store, "SELECT plugin FROM timers WHERE plugin > ? ORDER BY plugin LIMIT 1",
                   WITH(TEXT(plugin)));
}

ndfc_value *store_timers_to_try(store *store, const char *plugin, int64_t now_ms, int64_t limit)
{
    return sql_rows(store,
                    "SELECT id, stream FROM timers t WHERE plugin = ?1 AND next_try <= ?2"
                    " AND (superseded OR NOT EXISTS ("
                    "   SELECT 1 FROM timers WHERE plugin = ?1 AND key = t.key AND superseded = 1))"
                    " ORDER BY next_try, id LIMIT ?3",
                    WITH(TEXT(plugin), NUMBER(now_ms), NUMBER(limit)));
}

int64_t store_next_try_ms(store *store, const char *plugin, int64_t now_ms)
{
    return sql_number(store, "SELECT min(next_try) FROM timers WHERE plugin = ? AND next_try > ?",
                      WITH(TEXT(plugin), NUMBER(now_ms)));
}

#define TIMER_COLUMNS                                                                        \
    "plugin AS name, key, nullif(stream, '') AS stream_id, nullif(sender, '') AS sender_id," \
    " due / 1000.0 AS due, nullif(cron, '') AS cron, data, tries"

#define LIST_TIMERS(condition)                                                \
    "SELECT " TIMER_COLUMNS " FROM timers"                                    \
    " WHERE id IN (SELECT id FROM timers WHERE NOT superseded AND " condition \
    "  AND plugin = coalesce(?1, plugin) AND stream = coalesce(?2, stream)"   \
    "  AND key = coalesce(?4, key) ORDER BY due, id LIMIT ?5 OFFSET ?6) ORDER BY timers.due, id"

/* A statement for each index, since SQLite chooses one before it knows which filters are given. */
static const char *listing_for(const store_filter *filter)
{
    if (filter->sender)
        return LIST_TIMERS("sender = ?3");
    if (filter->plugin && filter->search)
        return LIST_TIMERS("plugin = ?1 AND key = ?4");
    return filter->stream ? LIST_TIMERS("stream = ?2") : LIST_TIMERS("true");
}

bool store_has_timers(store *store)
{
    return sql_number(store, "SELECT 1 FROM sqlite_schema WHERE name = 'timers'", NULL);
}

ndfc_value *store_list_timers(store *store, const store_filter *filter)
{
    if (!store_has_timers(store))
        return ndfc_list();
    return sql_marked_rows(store, listing_for(filter),
                           WITH(TEXT(filter->plugin), TEXT(filter->stream), TEXT(filter->sender),
                                TEXT(filter->search), NUMBER(filter->limit),
                                NUMBER(filter->offset)));
}

/* ?5 and ?6 are the cursor. It goes by name and key, which a job keeps when it is replaced. */
#define PAGE_OF_TIMERS(condition)                                               \
    "SELECT " TIMER_COLUMNS ", plugin || '/' || key AS cursor FROM timers"      \
    " WHERE NOT superseded AND " condition " AND stream = coalesce(?2, stream)" \
    " AND key = coalesce(?4, key) ORDER BY plugin, key LIMIT ?7"

#define OF_ANY_PLUGIN "(plugin, key) > (?5, ?6)"
#define OF_ONE_PLUGIN "plugin = ?1 AND key > ?6"

static const char *page_for(const store_filter *filter)
{
    if (filter->sender)
        return filter->plugin ? PAGE_OF_TIMERS("sender = ?3 AND " OF_ONE_PLUGIN)
                              : PAGE_OF_TIMERS("sender = ?3 AND " OF_ANY_PLUGIN);
    if (filter->stream)
        return filter->plugin ? PAGE_OF_TIMERS("stream = ?2 AND " OF_ONE_PLUGIN)
                              : PAGE_OF_TIMERS("stream = ?2 AND " OF_ANY_PLUGIN);
    return filter->plugin ? PAGE_OF_TIMERS(OF_ONE_PLUGIN) : PAGE_OF_TIMERS(OF_ANY_PLUGIN);
}

ndfc_value *store_list_timers_after(store *store, const store_filter *filter, const char *cursor)
{
    cursor = *cursor ? cursor : "/";
    const char *slash = strchr(cursor, '/');
    if (!slash)
        return NULL;
    if (!store_has_timers(store))
        return ndfc_list();
    char *plugin = ndfc_format("%.*s", (int)(slash - cursor), cursor);
    ndfc_value *rows = sql_marked_rows(store, page_for(filter),
                                       WITH(TEXT(filter->plugin), TEXT(filter->stream),
                                            TEXT(filter->sender), TEXT(filter->search),
                                            TEXT(plugin), TEXT(slash + 1), NUMBER(filter->limit)));
    free(plugin);
    return rows;
}

int64_t store_erase_timers(store *store, const char *platform, const char *sender)
{
    return sql_write(store,
                     "DELETE FROM timers WHERE sender = ?2 AND sender != ''"
                     " AND (stream = '' OR instr(stream, ?1 || ':') = 1)",
                     WITH(TEXT(platform), TEXT(sender)));
}
