/* The database's version, and how an older one is brought up to date. */
#ifndef HOST_STORE_MIGRATE_H
#define HOST_STORE_MIGRATE_H

#include <sqlite3.h>

#include <ndfc/memory.h>

/* Step N takes a database from version N to N + 1; an empty file is version 0. */
typedef struct migrations {
    const char *const *steps;
    int count;
} migrations;

extern const migrations store_migrations;

/* Refuses a file that is newer or another program's, and an older one unless `may_migrate`. */
bool migrate_check(sqlite3 *database, const migrations *all, bool may_migrate, ndfc_error *error);

/* Runs the missing steps in one transaction, so a failure leaves the file as it was. */
bool migrate_apply(sqlite3 *database, const migrations *all, ndfc_error *error);

#endif
