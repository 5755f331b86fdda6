#include "store/wipe.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "store/shrink.h"
#include "store/sql.h"
#include "store/values.h"

/* From SQLite's file format. A page of a tree starts with its kind. Its header is followed by two
 * bytes for each row, and the rows themselves fill the page from its end. */
enum {
    INDEX_BRANCH = 2,
    TABLE_BRANCH = 5,
    INDEX_LEAF = 10,
    TABLE_LEAF = 13,
    LEAF_HEADER_SIZE = 8,
    BRANCH_HEADER_SIZE = 12,
    ROW_COUNT_OFFSET = 3,
    CONTENT_START_OFFSET = 5,
    SMALLEST_PAGE = 512,
    RESERVED_SIZE_OFFSET = 20, /* in the file's header */
    MAP_ENTRY_SIZE = 5,
    FIRST_MAP_PAGE = 2,
    LOCK_OFFSET = 1 << 30, /* the page that holds this byte is skipped, by the map too */
};

/* Any other page in use starts with a page number, whose first byte is below 2 in a file of fewer
 * pages than this. The exception is auto-vacuum's map, whose pages have fixed places. */
static const int64_t most_pages = (int64_t)1 << 25;

/* It lies behind the system's own sqlite3_file. */
typedef struct wiping_methods {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *system;
} wiping_methods;

static size_t number_at(const unsigned char *bytes)
{
    return (size_t)bytes[0] << 8 | bytes[1];
}

/* A copy whose unused middle is zero, or NULL if the page has nothing there. */
static unsigned char *wiped_copy(const unsigned char *page, size_t size)
{
    bool is_leaf = *page == INDEX_LEAF || *page == TABLE_LEAF;
    if (!is_leaf && *page != INDEX_BRANCH && *page != TABLE_BRANCH)
        return NULL;
    size_t start =
        (is_leaf ? LEAF_HEADER_SIZE : BRANCH_HEADER_SIZE) + 2 * number_at(page + ROW_COUNT_OFFSET);
    size_t end = number_at(page + CONTENT_START_OFFSET);
    if (start >= end || end > size ||
        (!page[start] && memcmp(page + start, page + start + 1, end - start - 1) == 0))
        return NULL;
    unsigned char *copy = memcpy(ndfc_alloc(size), page, size);
    memset(copy + start, 0, end - start);
    return copy;
}

/* Each page of the map is followed by the pages that it describes. The header is not asked whether
 * there is a map, since it may reach the file later than the map's first pages. */
static bool is_place_of_map(int page_size, sqlite3_int64 offset)
{
    int64_t number = offset / page_size + 1;
    int64_t past_map = (number - FIRST_MAP_PAGE) % (page_size / MAP_ENTRY_SIZE + 1);
    return past_map == 0 || (past_map == 1 && offset - page_size == LOCK_OFFSET);
}

/* Whether a page's first byte tells for certain that it belongs to a tree. */
static bool has_telling_pages(sqlite3_file *file, int page_size)
{
    sqlite3_int64 size = 0;
    unsigned char header[RESERVED_SIZE_OFFSET + 1] = {0};
    return file->pMethods->xFileSize(file, &size) == SQLITE_OK &&
           size / page_size < most_pages / 2 && /* The log may lead the file. */
           file->pMethods->xRead(file, header, sizeof header, 0) == SQLITE_OK &&
           *header &&                     /* A new file's header may be written last. */
           !header[RESERVED_SIZE_OFFSET]; /* That would move the map. */
}

static int write_page(sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
    bool is_page = size >= SMALLEST_PAGE && offset % size == 0 && !is_place_of_map(size, offset);
    unsigned char *copy = is_page ? wiped_copy(data, (size_t)size) : NULL;
    const void *written = copy && has_telling_pages(file, size) ? copy : data;
    int status = ((wiping_methods *)file->pMethods)->system->xWrite(file, written, size, offset);
    free(copy);
    return status;
}

static sqlite3_vfs *system_vfs;

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *used)
{
    (void)vfs;
    int status = system_vfs->xOpen(system_vfs, name, file, flags, used);
    if (status != SQLITE_OK || !(flags & SQLITE_OPEN_MAIN_DB))
        return status;
    wiping_methods *own = (wiping_methods *)((char *)file + system_vfs->szOsFile);
    *own = (wiping_methods){*file->pMethods, file->pMethods};
    own->methods.xWrite = write_page;
    file->pMethods = &own->methods;
    return status;
}

const char *wipe_vfs(void)
{
    static sqlite3_vfs vfs;
    if (!system_vfs) {
        system_vfs = ndfc_must(sqlite3_vfs_find(NULL));
        vfs = *system_vfs;
        vfs.zName = "wiping";
        vfs.szOsFile += (int)sizeof(wiping_methods);
        vfs.xOpen = open_file;
        sqlite3_vfs_register(&vfs, false);
    }
    return vfs.zName;
}

void wipe_old_file(store *store)
{
    /* The copy that VACUUM works on is as large as the file, so it must not be in memory. */
    static const char rewrite[] = "PRAGMA temp_store = FILE;" SHRINK_PREPARATION "; VACUUM;"
                                  "DELETE FROM saved WHERE key = '" STORE_UNWIPED_KEY "'";
    ndfc_value *mark = store_load(store, STORE_UNWIPED_KEY);
    if (!mark && shrink_is_possible(store))
        return;
    ndfc_free(mark);
    if (sqlite3_exec(store->database, rewrite, NULL, NULL, NULL) != SQLITE_OK)
        log_warning("the database %s could not be rewritten (%s), so `erase` may leave old copies "
                    "of words in it, and it may not shrink. The next start tries again",
                    store->path, store_explain(store->database));
    sqlite3_exec(store->database, "PRAGMA temp_store = MEMORY", NULL, NULL, NULL);
    store_wipe_log(store);
}

bool store_wipe_log(store *store)
{
    store_commit(store);
    if (store->in_transaction || store_error(store))
        return false;
    sqlite3_busy_timeout(store->database, 0);
    int status =
        sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(store->database, STORE_BUSY_WAIT_MS);
    /* The cached pages still have their old middles, and would take them back into the log. */
    sqlite3_db_release_memory(store->database);
    return status == SQLITE_OK;
}
