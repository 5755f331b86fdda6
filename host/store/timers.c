#include "store/timers.h"

#include "store/sql.h"

int64_t store_erase_timers(store *store, const char *platform, const char *sender)
{
    return sql_write(store,
                     "DELETE FROM timers WHERE sender = ?2 AND sender != ''"
                     " AND (stream = '' OR instr(stream, ?1 || ':') = 1)",
                     WITH(TEXT(platform), TEXT(sender)));
}
