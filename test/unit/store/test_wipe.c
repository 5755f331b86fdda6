#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/dice.h"
#include "base/scratch.h"
#include "store/messages.h"
#include "store/shrink.h"
#include "store/sql.h"
#include "store/views.h"
#include "store/wipe.h"
#include "test/support/manual_clock.h"
#include "test/support/values.h"

/* Rows of many sizes arrive out of order and grow, so that SQLite moves them between pages. */
static const char work[] =
    "CREATE TABLE t (key INTEGER PRIMARY KEY, words TEXT, more TEXT);"
    "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)"
    " INSERT INTO t SELECT i * 7919 % 5003, replace(hex(zeroblob(3 + i * 31 % 57)), '00',"
    "  iif(i % 5, 'others', 'SECRET')), NULL FROM n;"
    "UPDATE t SET more = words WHERE key % 3 = 0;"
    "DELETE FROM t WHERE words LIKE 'SECRET%'";

static bool holds_secret(const char *path)
{
    static char bytes[8 << 20];
    FILE *file = fopen(path, "rbe");
    cr_assert_not_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    cr_assert_lt(size, sizeof bytes);
    return memmem(bytes, size, "SECRET", strlen("SECRET"));
}

Test(wipe, secure_delete_alone_leaves_copies)
{
    char *folder = scratch_new(NULL);
    const char *path = keep_text(ndfc_format("%s/plain.db", folder));
    sqlite3 *database = NULL;
    sqlite3_open(path, &database);
    sqlite3_exec(database, "PRAGMA secure_delete = ON; PRAGMA synchronous = OFF", NULL, NULL, NULL);
    cr_assert_eq(sqlite3_exec(database, work, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
    cr_expect(holds_secret(path));
    scratch_free(folder);
    free_kept();
}

Test(wipe, the_store_leaves_none_not_even_through_its_cache)
{
    char *folder = scratch_new(NULL);
    const char *path = keep_text(ndfc_format("%s/ndfc.db", folder));
    const char *log = keep_text(ndfc_format("%s-wal", path));
    host_clock *clock = manual_clock_new(1);
    store *store = store_open(path, clock, NULL);
    cr_assert_eq(sqlite3_exec(store->database, work, NULL, NULL, NULL), SQLITE_OK);
    cr_expect(holds_secret(log));
    cr_assert(store_wipe_log(store));

    cr_expect_eq(sql_write(store, "UPDATE t SET words = upper(words)", NULL), 4000);
    store_commit(store);
    cr_expect_not(holds_secret(path));
    cr_expect_not(holds_secret(log));
    cr_expect_str_eq(ndfc_as_text(keep(sql_row(store, "PRAGMA integrity_check", NULL))), "ok");
    store_close(store);
    manual_clock_free(clock);
    scratch_free(folder);
    free_kept();
}

Test(wipe, a_shrinking_file_keeps_its_map_and_no_copies)
{
    /* A page of the map starts like a tree's branch if the page after it is a tree's. */
    static const char fill[] =
        "CREATE TABLE filler (words TEXT);"
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)"
        " INSERT INTO filler SELECT hex(zeroblob(1500)) FROM n";
    char *folder = scratch_new(NULL);
    const char *path = keep_text(ndfc_format("%s/ndfc.db", folder));
    host_clock *clock = manual_clock_new(1);
    store *store = store_open(path, clock, NULL);
    cr_assert_eq(sqlite3_exec(store->database, fill, NULL, NULL, NULL), SQLITE_OK);
    cr_assert_eq(sqlite3_exec(store->database, work, NULL, NULL, NULL), SQLITE_OK);
    cr_assert(store_wipe_log(store));
    cr_expect_str_eq(ndfc_as_text(keep(sql_row(store, "PRAGMA integrity_check", NULL))), "ok");

    sql_write(store, "DELETE FROM filler WHERE rowid % 2", NULL);
    cr_assert(shrink_is_worthwhile(store));
    while (shrink_piece(store))
        continue;
    cr_expect(shrink_is_worthwhile(store), "the file is as long as before");
    cr_assert(store_wipe_log(store));
    cr_expect_not(shrink_is_worthwhile(store));
    cr_expect_not(holds_secret(path));
    cr_expect_eq(sql_number(store, "SELECT count(*) FROM t", NULL), 4000);
    cr_expect_str_eq(ndfc_as_text(keep(sql_row(store, "PRAGMA integrity_check", NULL))), "ok");
    store_close(store);
    manual_clock_free(clock);
    scratch_free(folder);
    free_kept();
}

Test(wipe, a_file_that_was_just_rewritten_still_forgets_a_view_whose_message_changes)
{
    char *folder = scratch_new(NULL);
    const char *path = keep_text(ndfc_format("%s/ndfc.db", folder));
    host_clock *clock = manual_clock_new(1);
    store *store = store_open(path, clock, NULL);
    message_row row = {.origin = ORIGIN_LIVE, .message = NDFC_MAP({"id", ndfc_text("m1")})};
    int64_t seq = store_add_message(store, 1, &row);
    message_row_clear(&row);
    cr_assert(store_take_in(store, seq, MESSAGE_UNREAD, NULL, NULL));
    store_commit(store);
    sqlite3_exec(store->database, "PRAGMA auto_vacuum = NONE; VACUUM", NULL, NULL, NULL);
    cr_assert_not(shrink_is_possible(store));
    store_close(store);

    store = store_open(path, clock, NULL);
    cr_assert(shrink_is_possible(store));
    store_keep_view(store, &(store_view){.conversation = 1, .unread_seq = seq});
    store_recall_message(store, seq);
    cr_expect_eq(store_last_view(store, 1).id, 0);
    store_close(store);
    manual_clock_free(clock);
    scratch_free(folder);
    free_kept();
}

/* Churn, with kills. NDFC_LONG makes it longer. */

static const char churned_tables[] =
    "PRAGMA secure_delete = ON; PRAGMA synchronous = OFF; PRAGMA cache_size = 20;"
    "CREATE TABLE IF NOT EXISTS t (key INTEGER PRIMARY KEY, words TEXT, data BLOB);"
    "CREATE INDEX IF NOT EXISTS t_by_words ON t (words);"
    "CREATE TABLE IF NOT EXISTS u (words TEXT PRIMARY KEY, key) WITHOUT ROWID";

static void run(sqlite3 *database, char *sql)
{
    if (sqlite3_exec(database, sql, NULL, NULL, NULL) != SQLITE_OK)
        abort();
    free(sql);
}

static char *text_of(sqlite3 *database, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database, sql, -1, &statement, NULL);
    sqlite3_step(statement);
    char *text = ndfc_strdup((const char *)sqlite3_column_text(statement, 0));
    sqlite3_finalize(statement);
    return text ? text : ndfc_strdup("");
}

static int steps_done(sqlite3 *database)
{
    return (int)strtol(keep_text(text_of(database, "PRAGMA user_version")), NULL, 10);
}

/* Some rows overflow, and are full of the bytes with which a tree's pages start. */
static void churn(sqlite3 *database, int step)
{
    int roll = (int)(dice_mix(7, (uint64_t)step) % 100000);
    run(database,
        ndfc_format(
            "BEGIN; WITH RECURSIVE n (i) AS (SELECT %1$d UNION ALL SELECT i + 1 FROM n LIMIT 25)"
            " REPLACE INTO t SELECT i * 7919 %% 1009, printf('%%d%%.*c', i, i * 31 %% 300, 'w'),"
            "  CAST(printf('%%.*c', iif(i %% 9, i %% 50, i %% 20000),"
            "   substr(char(2, 5, 10, 13), i %% 4 + 1, 1)) AS BLOB) FROM n;"
            "REPLACE INTO u SELECT words, key FROM t WHERE key %% 17 = %1$d %% 17;"
            "UPDATE t SET words = substr(words || words, 1, 1500) WHERE key %% 29 = %1$d %% 29;"
            "DELETE FROM t WHERE key BETWEEN %1$d %% 1009 AND %1$d %% 1009 + %1$d %% 90;"
            "DELETE FROM u WHERE key %% 11 = %1$d %% 11;"
            "PRAGMA incremental_vacuum(3);"
            "PRAGMA user_version = %2$d; COMMIT; PRAGMA wal_checkpoint(%3$s)",
            roll, step + 1, roll % 3 ? "PASSIVE" : "TRUNCATE"));
}

static int writes_left;

static ssize_t write_or_die(int file, const void *data, size_t size, off_t offset)
{
    if (writes_left-- == 0)
        raise(SIGKILL);
    return pwrite(file, data, size, offset);
}

static sqlite3 *open_churned(const char *path, const char *format)
{
    sqlite3 *database = NULL;
    sqlite3_open_v2(path, &database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, wipe_vfs());
    run(database, ndfc_format("%s; PRAGMA journal_mode = WAL; %s", format, churned_tables));
    return database;
}

static void churn_until_killed(const char *path, const char *format, int writes)
{
    pid_t child = fork();
    if (child == 0) {
        sqlite3_vfs *system = sqlite3_vfs_find(NULL);
        writes_left = writes;
        if (system->xSetSystemCall(system, "pwrite64", (sqlite3_syscall_ptr)write_or_die))
            abort();
        sqlite3 *database = open_churned(path, format);
        for (int step = steps_done(database); step < 100000; step++)
            churn(database, step);
        abort();
    }
    int status = 0;
    waitpid(child, &status, 0);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

Test(wipe, a_kill_at_any_write_leaves_the_rows_that_were_committed)
{
    static const char *const formats[] = {
        "PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL",
        "PRAGMA page_size = 512",
        "PRAGMA page_size = 65536",
        "PRAGMA page_size = 1024; PRAGMA auto_vacuum = FULL",
    };
    static const char *const checks[] = {
        "PRAGMA integrity_check",
        "SELECT group_concat(key || words || hex(data)) FROM t",
        "SELECT group_concat(key || words) FROM u",
    };
    char *folder = scratch_new(NULL);
    for (size_t i = 0; i < NDFC_COUNT(formats); i++) {
        const char *path = keep_text(ndfc_format("%s/%zu.db", folder, i));
        sqlite3 *expected = open_churned(":memory:", "");
        for (uint64_t kill = 0; kill < (getenv("NDFC_LONG") ? 100 : 3); kill++) {
            churn_until_killed(path, formats[i], (int)(dice_mix(i, kill) % 3000));
            sqlite3 *found = open_churned(path, formats[i]);
            for (int step = steps_done(expected), end = steps_done(found); step < end; step++)
                churn(expected, step);
            for (size_t k = 0; k < NDFC_COUNT(checks); k++)
                cr_assert(strcmp(keep_text(text_of(found, checks[k])),
                                 keep_text(text_of(expected, checks[k]))) == 0,
                          "%s differs, with %s", checks[k], formats[i]);
            sqlite3_close(found);
        }
        cr_assert_gt(steps_done(expected), 0);
        sqlite3_close(expected);
    }
    scratch_free(folder);
    free_kept();
}
