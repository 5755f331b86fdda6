#include "store/untold.h"

#include "store/sql.h"

void store_add_untold(store *store, const char *plugin, const char *platform, const char *sender)
{
    sql_write(store, "REPLACE INTO untold (plugin, time, platform, sender) VALUES (?, ?, ?, ?)",
              WITH(TEXT(plugin), NOW(store), TEXT(platform), TEXT(sender)));
}

void store_remove_untold(store *store, int64_t id)
{
    sql_write(store, "DELETE FROM untold WHERE id = ?", WITH(NUMBER(id)));
}

ndfc_value *store_untold_plugins(store *store)
{
    return sql_rows(store, "SELECT DISTINCT plugin FROM untold", NULL);
}

ndfc_value *store_next_untold(store *store, const char *plugin)
{
    return sql_row(store,
                   "SELECT id, time, platform, sender FROM untold WHERE plugin = ?"
                   " ORDER BY id LIMIT 1",
                   WITH(TEXT(plugin)));
}
