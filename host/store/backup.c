/* A copy of the database, made while it is in use. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "store/sql.h"
#include "store/wipe.h"

/* A reply_id is the tag and a number. With the original's tag, a restored copy would reuse ids that
 * the original gave out after the backup, and an idempotent adapter would drop those replies.
 * The copy's pages may also hold old copies of rows (wipe.h). */
static bool mark_as_copy(const char *path, ndfc_error *error)
{
    sqlite3 *copy = NULL;
    const char *sql = "DELETE FROM saved WHERE key = '" STORE_TAG_KEY "';"
                      "REPLACE INTO saved VALUES ('" STORE_UNWIPED_KEY "', x'c3')";
    bool done = sqlite3_open_v2(path, &copy, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
                sqlite3_exec(copy, sql, NULL, NULL, NULL) == SQLITE_OK;
    if (!done)
        ndfc_fail(error, "%s", store_explain(copy));
    sqlite3_close(copy);
    return done;
}

bool store_backup(store *store, const char *path, ndfc_error *error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return ndfc_fail(error, "cannot create %s: %s", path, strerror(errno));
    close(file);
    char *sql = ndfc_must(sqlite3_mprintf("VACUUM INTO %Q", path));
    int status = sqlite3_exec(store->database, sql, NULL, NULL, NULL);
    sqlite3_free(sql);
    if (status != SQLITE_OK)
        ndfc_fail(error, "%s", store_explain(store->database));
    else if (mark_as_copy(path, error))
        return true;
    unlink(path);
    return ndfc_fail(error, "cannot copy %s to %s: %s", store->path, path, error->text);
}
