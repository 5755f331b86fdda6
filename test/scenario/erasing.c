#include "erasing.h"

#include "store/sql.h"

void erase_as(int pid)
{
    const ndfc_value *answer = ask_later(pid, "erase", ADA);
    while (!ndfc_count(answer))
        pass_time(1);
    cr_assert(ndfc_has(answer, "ok"), "%s", ndfc_get_text(answer, "error"));
}

const ndfc_value *tables(void)
{
    return keep(sql_rows(world.store,
                         "SELECT name FROM sqlite_schema WHERE type = 'table'"
                         " AND name NOT LIKE 'sqlite_%'",
                         NULL));
}

static int check_row(void *table, int count, char **values, char **names)
{
    for (int i = 0; i < count; i++)
        cr_assert(!values[i] || !(strstr(values[i], "736563726574") || strstr(values[i], "416461")),
                  "%s.%s holds \"secret\" or \"Ada\"", (const char *)table, names[i]);
    return 0;
}

void assert_gone(void)
{
    const ndfc_value *names = tables();
    for (size_t i = 0; i < ndfc_count(names); i++) {
        const char *table = ndfc_as_text(ndfc_at(names, i));
        const ndfc_value *columns =
            keep(sql_row(world.store,
                         "SELECT group_concat(printf('hex(\"%w\") AS \"%w\"', name, name))"
                         " FROM pragma_table_info(?)",
                         WITH(TEXT(table))));
        const char *sql = keep_text(ndfc_format("SELECT %s FROM %s", ndfc_as_text(columns), table));
        cr_assert_eq(sqlite3_exec(world.store->database, sql, check_row, (void *)table, NULL), 0);
    }
}
