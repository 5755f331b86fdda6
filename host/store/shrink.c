#include "store/shrink.h"

#include "store/background.h"
#include "store/sql.h"

enum {
    AUTO_VACUUM_INCREMENTAL = 2,
    LEAST_FREE_PAGES = 256,
};

static int64_t free_pages(store *store)
{
    return sql_number(store, "PRAGMA freelist_count", NULL);
}

bool shrink_is_possible(store *store)
{
    return sql_number(store, "PRAGMA auto_vacuum", NULL) == AUTO_VACUUM_INCREMENTAL;
}

bool shrink_is_worthwhile(store *store)
{
    int64_t pages = free_pages(store);
    return pages >= LEAST_FREE_PAGES &&
           pages * 10 >= sql_number(store, "PRAGMA page_count", NULL) && shrink_is_possible(store);
}

bool shrink_piece(store *store)
{
    sql_write(store, "PRAGMA incremental_vacuum(64)", NULL);
    store_hurry(store);
    if (store_is_spoiled(store))
        return false;
    if (free_pages(store))
        return true;
    store_checkpoint(store, NULL, NULL); /* Only a checkpoint cuts the file. */
    return false;
}
