#include "store/store.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <utlist.h>

#include "base/log.h"
#include "store/functions.h"
#include "store/log_writes.h"
#include "store/migrate.h"
#include "store/shrink.h"
#include "store/sql.h"
#include "store/views.h"
#include "store/wipe.h"

enum {
    LAZY_COMMIT_MS = 50
};

const char store_damage[] =
    "it is damaged, or is no database. To restore a backup, stop the host, move this file away"
    " together with its -wal and -shm files, and copy the backup to its name; without the copy,"
    " the host starts anew";

const char *store_explain(sqlite3 *database)
{
    switch (sqlite3_errcode(database) & 0xff) {
    case SQLITE_FULL:
        return "the disk is full";
    case SQLITE_READONLY:
        return "it is read-only; check its permissions and its file system";
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return store_damage;
    case SQLITE_BUSY:
        return "another program holds it locked";
    case SQLITE_IOERR:
        return "the disk failed, or is full";
    default:
        return sqlite3_errmsg(database);
    }
}

/* SQLite applies whatever log it finds beside a file, even the log of another file. A backup can be
 * told from the file that it replaced: its header says that it uses no log, and the host changes
 * that before it writes one. The header is read through SQLite's descriptor, because closing
 * another one would release the process's locks. */
static bool is_backup_beside_log(sqlite3 *database)
{
    enum {
        FORMAT_OFFSET = 18,
        FORMAT_WITHOUT_LOG = 1
    };
    const char *path = sqlite3_db_filename(database, "main");
    struct stat log;
    if (!*path || stat(sqlite3_filename_wal(path), &log) != 0 || log.st_size == 0)
        return false;
    sqlite3_file *file = NULL;
    unsigned char format = 0;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file->pMethods->xRead(file, &format, 1, FORMAT_OFFSET) == SQLITE_OK &&
           format == FORMAT_WITHOUT_LOG;
}

static bool configure(store *store, ndfc_error *error)
{
    /* A checkpoint waits for the disk, so they are rare: one for every 32 MiB of log. */
    static const char *const settings[] = {
        [STORE_WRITER] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                         "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 67108864;"
                         "PRAGMA wal_autocheckpoint = 8000; PRAGMA secure_delete = ON",
        [STORE_READER] = "",
        [STORE_BACKGROUND] = "PRAGMA query_only = true; PRAGMA temp_store = MEMORY",
    };
    bool writing = store->role == STORE_WRITER;
    sqlite3_busy_timeout(store->database, STORE_BUSY_WAIT_MS);
    if (is_backup_beside_log(store->database))
        return ndfc_fail(error, "it is a backup, and the -wal file beside it is left from the"
                                " database that it replaced. To restore the backup, move the -wal"
                                " and -shm files away");
    if (writing && sqlite3_db_readonly(store->database, "main"))
        return ndfc_fail(error, "it is read-only; check its permissions and its file system");
    if (!migrate_check(store->database, &store_migrations, writing, error))
        return false;
    if (writing && !sql_number(store, "PRAGMA page_count", NULL))
        sqlite3_exec(store->database, SHRINK_PREPARATION, NULL, NULL, NULL);
    if (!functions_add(store->database) ||
        sqlite3_exec(store->database, settings[store->role], NULL, NULL, NULL))
        return ndfc_fail(error, "%s", store_explain(store->database));
    if (!writing)
        return true;
    store->has_log =
        sql_number(store, "SELECT journal_mode = 'wal' FROM pragma_journal_mode", NULL);
    if (!migrate_apply(store->database, &store_migrations, error))
        return false;
    wipe_old_file(store); /* It changes temp_store, which would drop the views' triggers. */
    return store_watch_views(store) || ndfc_fail(error, "%s", store_explain(store->database));
}

static store *open_database(const char *path, host_clock *clock, store_role role, ndfc_error *error)
{
    static const int modes[] = {
        [STORE_WRITER] = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
        [STORE_READER] = SQLITE_OPEN_READONLY,
        [STORE_BACKGROUND] = SQLITE_OPEN_READWRITE, /* a checkpoint writes to the file */
    };
    /* This spares a lock around each allocation. It has an effect only before the first open. */
    if (role != STORE_BACKGROUND)
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    store *store = ndfc_alloc(sizeof *store);
    store->role = role;
    store->path = ndfc_strdup(path);
    store->clock = clock;
    if (sqlite3_open_v2(path, &store->database, modes[role] | SQLITE_OPEN_NOMUTEX, wipe_vfs()))
        ndfc_fail(error, "%s", strerror(sqlite3_system_errno(store->database)));
    else if (configure(store, error))
        return store;
    ndfc_fail(error, "cannot use the database %s: %s", path, error->text);
    store_close(store);
    return NULL;
}

store *store_open(const char *path, host_clock *clock, ndfc_error *error)
{
    return open_database(path, clock, STORE_WRITER, error);
}

store *store_open_reading(const char *path, host_clock *clock, ndfc_error *error)
{
    return open_database(path, clock, STORE_READER, error);
}

store *store_open_background(const store *writer, ndfc_error *error)
{
    return open_database(writer->path, writer->clock, STORE_BACKGROUND, error);
}

void store_clear_cache(store *store)
{
    free(store->views);
    store->views = NULL;
    store->last_seq = 0;
    for (size_t i = 0; i < STORE_CACHE_SLOTS; i++) {
        store->cache[i].id = 0;
        ndfc_replace_take(&store->cache[i].value, NULL);
    }
}

void store_close(store *store)
{
    if (!store)
        return;
    store_close_background(store);
    store_commit(store);
    clock_cancel(store->clock, &store->commit_timer);
    store_clear_cache(store);
    sql_forget_statements(store);
    sqlite3_close(store->database);
    free(store->last_error);
    free(store->failure);
    free(store->path);
    free(store);
}

void store_set_durability(store *store, bool full)
{
    store_commit(store); /* SQLite refuses this inside a transaction */
    sqlite3_exec(store->database,
                 full ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL", NULL, NULL,
                 NULL);
}

static void commit_due(void *context)
{
    store *store = context;
    store->commit_timer = NULL;
    store_commit(store);
}

void store_hurry(store *store)
{
    if (store->commit_is_urgent || !store->clock || store->role == STORE_BACKGROUND)
        return;
    store->commit_is_urgent = true;
    clock_arm(store->clock, &store->commit_timer, 0, commit_due, store);
}

void store_begin(store *store)
{
    if (store->in_transaction)
        return;
    store->in_transaction = true;
    if (store->is_damaged)
        store_spoil(store, store_damage);
    sql_write(store, "BEGIN IMMEDIATE", NULL);
    if (!store->commit_timer)
        clock_arm(store->clock, &store->commit_timer, LAZY_COMMIT_MS, commit_due, store);
}

void store_spoil(store *store, const char *cause)
{
    store->is_damaged |= cause == store_damage;
    if (!store->failure)
        store->failure = ndfc_format("cannot use the database %s: %s", store->path, cause);
    store_hurry(store);
}

static void roll_back(store *store, const char *failure)
{
    sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
    store_clear_cache(store);
    /* Truncating the log frees some space, in case the disk is full. */
    sqlite3_wal_checkpoint_v2(store->database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    if (!store->last_error || strcmp(store->last_error, failure) != 0)
        log_error("%s. New messages are refused until it works again.", failure);
    ndfc_assign(&store->last_error, failure);
    if (store->failed)
        store->failed(store->failed_context, failure);
}

void store_commit(store *store)
{
    bool wrote = store->in_transaction;
    if (wrote) {
        log_writes *writes = store->has_log ? log_writes_gather(store->database) : NULL;
        sql_write(store, "COMMIT", NULL);
        log_writes_end(writes);
    }
    char *failure = store->failure;
    store->failure = NULL;
    store->in_transaction = false;
    store->commit_is_urgent = false;
    store->hits_expired = 0;
    clock_cancel(store->clock, &store->commit_timer);

    /* A waiter may wait again, for the next transaction, or cancel one that is yet to be told. */
    for (store_waiter *waiter = store->waiters; waiter; waiter = waiter->next)
        waiter->list = &store->settling;
    DL_CONCAT(store->settling, store->waiters);
    store->waiters = NULL;

    if (failure) {
        roll_back(store, failure);
    } else if (wrote && store->last_error) {
        log_info("the database %s works again", store->path);
        ndfc_assign(&store->last_error, NULL);
    }
    while (store->settling) {
        store_waiter told = *store->settling;
        store_cancel(store, store->settling);
        told.settled(told.context, failure);
    }
    free(failure);
}

static store_waiter *add_waiter(store *store, store_settled *settled, void *context)
{
    store_waiter *waiter = ndfc_alloc(sizeof *waiter);
    *waiter = (store_waiter){.settled = settled, .context = context, .list = &store->waiters};
    DL_APPEND(store->waiters, waiter);
    return waiter;
}

store_waiter *store_await(store *store, store_settled *settled, void *context)
{
    store_hurry(store);
    return add_waiter(store, settled, context);
}

/* Timers of 0 ms that set one another would keep the loop from polling. */
store_waiter *store_yield(store *store, store_settled *settled, void *context)
{
    if (!store->commit_is_urgent)
        clock_arm(store->clock, &store->commit_timer, 1, commit_due, store);
    return add_waiter(store, settled, context);
}

void store_cancel(store *store, store_waiter *waiter)
{
    (void)store;
    if (!waiter)
        return;
    DL_DELETE(*waiter->list, waiter);
    ndfc_free(waiter->params);
    free(waiter);
}

void store_on_failure(store *store, store_settled *failed, void *context)
{
    store->failed = failed;
    store->failed_context = context;
}

const char *store_error(const store *store)
{
    return store->failure ? store->failure : store->last_error;
}

bool store_is_spoiled(const store *store)
{
    return store->failure != NULL;
}
