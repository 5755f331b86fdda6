#include "store/migrate.h"

#include <stdlib.h>

#include "base/log.h"
#include "store/sql.h"

enum {
    APPLICATION_ID = 0x4e444643
}; /* "NDFC" */

typedef struct identity {
    int version;
    int application;
    int tables;
} identity;

static bool identify(sqlite3 *database, identity *found, ndfc_error *error)
{
    const char *sql = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)"
                      " FROM pragma_user_version, pragma_application_id";
    sqlite3_stmt *query = NULL;
    bool read = sqlite3_prepare_v2(database, sql, -1, &query, NULL) == SQLITE_OK &&
                sqlite3_step(query) == SQLITE_ROW;
    if (read)
        *found = (identity){sqlite3_column_int(query, 0), sqlite3_column_int(query, 1),
                            sqlite3_column_int(query, 2)};
    else
        ndfc_fail(error, "%s", store_explain(database));
    sqlite3_finalize(query);
    return read;
}

bool migrate_check(sqlite3 *database, const migrations *all, bool may_migrate, ndfc_error *error)
{
    identity found = {0};
    if (!identify(database, &found, error))
        return false;
    if (found.version < 0 || (found.tables && found.application != APPLICATION_ID))
        return ndfc_fail(error, "it belongs to another program");
    if (found.version > all->count)
        return ndfc_fail(
            error, "it is version %d, from a newer ndfc-host; this one reads up to version %d",
            found.version, all->count);
    if (found.version < all->count && !may_migrate)
        return ndfc_fail(error, "it is version %d; start the host once to bring it to version %d",
                         found.version, all->count);
    return true;
}

bool migrate_apply(sqlite3 *database, const migrations *all, ndfc_error *error)
{
    identity found = {0};
    if (!identify(database, &found, error))
        return false;
    if (found.version == all->count)
        return true;
    int status = sqlite3_exec(database, "BEGIN IMMEDIATE", NULL, NULL, NULL);
    for (int step = found.version; status == SQLITE_OK && step < all->count; step++)
        status = sqlite3_exec(database, all->steps[step], NULL, NULL, NULL);
    char *stamp = ndfc_format("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                              APPLICATION_ID, all->count);
    if (status == SQLITE_OK)
        status = sqlite3_exec(database, stamp, NULL, NULL, NULL);
    free(stamp);
    if (status != SQLITE_OK) {
        ndfc_fail(error, "%s", store_explain(database));
        if (found.version)
            ndfc_fail(error, "it stays at version %d, since the change to version %d failed: %s",
                      found.version, all->count, error->text);
        sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
        return false;
    }
    if (found.version)
        log_info("the database went from version %d to %d", found.version, all->count);
    return true;
}
