#include "store/sweep.h"

#include "store/sql.h"

typedef enum age_limit {
    RECORDS,
    BLOBS,
    MESSAGES
} age_limit;

/* `next` finds the key after ?1 and `remove` deletes among the keys from ?1 up to ?2. Rows that
 * are in order of time need no look beyond the first that is young enough (?2 of `next`). */
typedef struct table {
    age_limit limit;
    int64_t span;
    const char *next;
    const char *remove;
} table;

#define NEXT_IF_OLD(table, key)                                                                    \
    "SELECT iif(time < ?2, " key ", 0) FROM " table " WHERE " key " >= ?1 ORDER BY " key " LIMIT " \
    "1"
#define NEXT(table, key) "SELECT min(" key ") FROM " table " WHERE " key " >= ?1"
#define REMOVE(table, key) \
    "DELETE FROM " table " WHERE " key " >= ?1 AND " key " < ?2 AND time < ?3"

static const table tables[] = {
    {RECORDS, 500, NEXT_IF_OLD("traces", "id"), REMOVE("traces", "id")},
    {RECORDS, 2000, NEXT("records", "id"), REMOVE("records", "id") " AND status != 'PENDING'"},
    {RECORDS, 2000, NEXT("replies", "id"),
     REMOVE("replies", "id") " AND state NOT IN ('draft', 'queued', 'sending')"},
    {RECORDS, 20, NEXT("passages", "conversation"),
     REMOVE("passages", "conversation") " AND (SELECT number < kept_from OR (c.time < ?3 AND NOT"
                                        " busy) FROM conversations c WHERE id = conversation)"},
    {BLOBS, 20, NEXT("blobs", "id"), REMOVE("blobs", "id")},
    {MESSAGES, 500, NEXT_IF_OLD("messages", "seq"),
     REMOVE("messages", "seq") " AND state != 'new'"},
};

bool store_sweep(store *store, sweep *sweep)
{
    const table *table = &tables[sweep->table];
    const int64_t limits[] = {sweep->records_before_ms, sweep->blobs_before_ms,
                              sweep->messages_before_ms};
    int64_t before = limits[table->limit];
    int64_t first =
        before ? sql_number(store, table->next, WITH(NUMBER(sweep->cursor), NUMBER(before))) : 0;
    if (!first) {
        sweep->cursor = 0;
        return ++sweep->table < NDFC_COUNT(tables);
    }
    sweep->cursor = first + table->span;
    if (sql_write(store, table->remove, WITH(NUMBER(first), NUMBER(sweep->cursor), NUMBER(before))))
        store_clear_cache(store);
    return true;
}
