#include "store/migrate.h"

#include <stdlib.h>

#include "base/log.h"
#include "proto/codec.h"
#include "store/sql.h"

enum {
    APPLICATION_ID = 0x4e444643, /* "NDFC" */
};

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
    if (found.version < (all->oldest_readable ? all->oldest_readable : all->count) && !may_migrate)
        return ndfc_fail(error, "it is version %d; start the host once to bring it to version %d",
                         found.version, all->count);
    return true;
}

static bool execute(sqlite3 *database, const char *sql, ndfc_error *error)
{
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK ||
           ndfc_fail(error, "%s", store_explain(database));
}

static bool run_step(sqlite3 *database, const migration_step *step, ndfc_error *error)
{
    return (!step->sql || execute(database, step->sql, error)) &&
           (!step->function || step->function(database, error));
}

bool migrate_apply(sqlite3 *database, const migrations *all, ndfc_error *error)
{
    identity found = {0};
    if (!identify(database, &found, error))
        return false;
    if (found.version == all->count)
        return true;
    bool done = execute(database, "BEGIN IMMEDIATE", error);
    for (int step = found.version; done && step < all->count; step++)
        done = run_step(database, &all->steps[step], error);
    char *stamp = ndfc_format("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                              APPLICATION_ID, all->count);
    done = done && execute(database, stamp, error);
    free(stamp);
    if (!done) {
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

static bool write_value(sqlite3_stmt *update, int64_t rowid, const ndfc_value *value)
{
    ndfc_buffer packed = {0};
    codec_encode(value, &packed);
    sqlite3_bind_blob64(update, 1, packed.data, packed.size, free);
    sqlite3_bind_int64(update, 2, rowid);
    sqlite3_step(update);
    return sqlite3_reset(update) == SQLITE_OK;
}

/* Each row is found by a new seek, because a scan may meet a row again after it was updated. */
static bool rewrite_rows(sqlite3_stmt *next, sqlite3_stmt *update, migrate_rewriter *rewrite,
                         void *context)
{
    bool written = true;
    sqlite3_bind_int64(next, 1, INT64_MIN);
    while (written && sqlite3_step(next) == SQLITE_ROW) {
        int64_t rowid = sqlite3_column_int64(next, 0);
        const void *data = sqlite3_column_blob(next, 1);
        ndfc_value *stored = NULL;
        bool decoded = codec_decode_stored(data, (size_t)sqlite3_column_bytes(next, 1), &stored);
        sqlite3_reset(next);
        sqlite3_bind_int64(next, 1, rowid);
        ndfc_value *changed = decoded ? rewrite(context, rowid, stored) : NULL;
        written = !changed || write_value(update, rowid, changed);
        ndfc_free(changed);
        ndfc_free(stored);
    }
    return written && sqlite3_reset(next) == SQLITE_OK;
}

bool migrate_rewrite(sqlite3 *database, const char *table, const char *column,
                     migrate_rewriter *rewrite, void *context, ndfc_error *error)
{
    char *next_sql = ndfc_format("SELECT rowid, %s FROM %s WHERE rowid > ? AND typeof(%s) = 'blob'"
                                 " ORDER BY rowid LIMIT 1",
                                 column, table, column);
    char *update_sql = ndfc_format("UPDATE %s SET %s = ? WHERE rowid = ?", table, column);
    sqlite3_stmt *next = NULL;
    sqlite3_stmt *update = NULL;
    bool done = sqlite3_prepare_v2(database, next_sql, -1, &next, NULL) == SQLITE_OK &&
                sqlite3_prepare_v2(database, update_sql, -1, &update, NULL) == SQLITE_OK &&
                rewrite_rows(next, update, rewrite, context);
    if (!done)
        ndfc_fail(error, "%s", store_explain(database));
    sqlite3_finalize(next);
    sqlite3_finalize(update);
    free(next_sql);
    free(update_sql);
    return done;
}
