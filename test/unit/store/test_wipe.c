#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/scratch.h"
#include "store/sql.h"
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
