#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/scratch.h"
#include "store/sql.h"
#include "test/support/manual_clock.h"
#include "test/support/values.h"

static char *folder;
static const char *path;
static host_clock *clock_of_test;

static void prepare(void)
{
    folder = scratch_new(NULL);
    path = keep_text(ndfc_format("%s/ndfc.db", folder));
    clock_of_test = manual_clock_new(0);
}

static void clean_up(void)
{
    manual_clock_free(clock_of_test);
    scratch_free(folder);
}

TestSuite(log_writes, .init = prepare, .fini = clean_up);

/* Each row fills a page. */
static void write_pages(store *store, int64_t count, const char *letter)
{
    sql_write(store,
              "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)"
              " REPLACE INTO records SELECT i, 0, 'PASS', 0, printf('%.3000c', ?) FROM n",
              WITH(NUMBER(count), TEXT(letter)));
}

static int64_t pages_with(store *store, const char *letter)
{
    return sql_number(store, "SELECT count(*) FROM records WHERE error = printf('%.3000c', ?)",
                      WITH(TEXT(letter)));
}

static const sqlite3_io_methods *system_methods;
static int writes;
static bool is_full;

static int count_write(sqlite3_file *file, const void *data, int size, sqlite3_int64 offset)
{
    writes++;
    return is_full ? SQLITE_FULL : system_methods->xWrite(file, data, size, offset);
}

static store *open_with_counted_log(void)
{
    static sqlite3_io_methods counting;
    store *store = store_open(path, clock_of_test, NULL);
    write_pages(store, 1, "a");
    store_commit(store);
    sqlite3_file *log = NULL;
    sqlite3_file_control(store->database, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
    system_methods = log->pMethods;
    counting = *system_methods;
    counting.xWrite = count_write;
    log->pMethods = &counting;
    return store;
}

Test(log_writes, ten_pages_take_one_write_and_another_connection_sees_them)
{
    store *store = open_with_counted_log();
    write_pages(store, 10, "b");
    store_commit(store);
    cr_expect_eq(writes, 1, "%d writes", writes);
    struct store *reader = store_open_reading(path, clock_of_test, NULL);
    cr_expect_eq(pages_with(reader, "b"), 10);
    store_close(reader);
    store_close(store);
}

Test(log_writes, a_write_that_fails_fails_the_commit)
{
    store *store = open_with_counted_log();
    write_pages(store, 10, "b");
    is_full = true;
    store_commit(store);
    is_full = false;
    cr_expect_not_null(store_error(store));
    cr_expect_eq(pages_with(store, "b"), 0);
    write_pages(store, 3, "c");
    store_commit(store);
    cr_expect_null(store_error(store));
    cr_expect_eq(pages_with(store, "c"), 3);
    store_close(store);
}

/* SQLite then writes pages before the commit, overwrites them, and mends their checksums. */
Test(log_writes, a_commit_larger_than_the_cache_is_whole_after_a_kill)
{
    pid_t child = fork();
    if (!child) {
        store *store = store_open(path, clock_of_test, NULL);
        store_set_durability(store, true);
        write_pages(store, 2000, "a");
        write_pages(store, 2000, "b");
        store_commit(store);
        raise(SIGKILL);
    }
    waitpid(child, NULL, 0);
    store *store = store_open(path, clock_of_test, NULL);
    cr_expect_eq(pages_with(store, "b"), 2000);
    cr_expect(sql_number(store, "SELECT integrity_check = 'ok' FROM pragma_integrity_check", NULL));
    store_close(store);
}
