/* The database's version, and how an older one is brought up to date. */
#ifndef HOST_STORE_MIGRATE_H
#define HOST_STORE_MIGRATE_H

#include <sqlite3.h>

#include <ndfc/value.h>

/* The SQL runs first, then the function; either may be NULL. The function does what SQL cannot,
 * such as rewriting msgpack. It runs inside the migration's transaction and must not end it. */
typedef struct migration_step {
    const char *sql;
    bool (*function)(sqlite3 *database, ndfc_error *error);
} migration_step;

/* Step N takes a database from version N to N + 1; an empty file is version 0. */
typedef struct migrations {
    const migration_step *steps;
    int count;
    int oldest_readable; /* the oldest version that can be read without migrating; 0 for none */
} migrations;

extern const migrations store_migrations;

/* Refuses a file that is newer or another program's, and one that is too old to read as it is,
 * unless `may_migrate`. */
bool migrate_check(sqlite3 *database, const migrations *all, bool may_migrate, ndfc_error *error);

/* Runs the missing steps in one transaction, so a failure leaves the file as it was. */
bool migrate_apply(sqlite3 *database, const migrations *all, ndfc_error *error);

/* Returns the new value for a row, or NULL to leave the row as it is. */
typedef ndfc_value *migrate_rewriter(void *context, int64_t rowid, const ndfc_value *stored);

/* For a step's function: passes a BLOB column through `rewrite` in rowid order, with one row in
 * memory at a time. NULLs are skipped. So are values that cannot be decoded, which are reported
 * when they are next read, so that one bad row does not prevent an upgrade. */
bool migrate_rewrite(sqlite3 *database, const char *table, const char *column,
                     migrate_rewriter *rewrite, void *context, ndfc_error *error);

#endif
