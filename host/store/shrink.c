#include "store/shrink.h"

#include <sys/stat.h>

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

/* A kill or a reader can keep a checkpoint from cutting the file. */
static bool is_uncut(store *store, int64_t pages)
{
    struct stat file;
    return stat(store->path, &file) == 0 &&
           file.st_size > pages * sql_number(store, "PRAGMA page_size", NULL);
}

bool shrink_is_worthwhile(store *store)
{
    int64_t pages = sql_number(store, "PRAGMA page_count", NULL);
    int64_t unused = free_pages(store);
    bool is_sparse = unused >= LEAST_FREE_PAGES && unused * 10 >= pages;
    return (is_sparse || is_uncut(store, pages)) && shrink_is_possible(store);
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
