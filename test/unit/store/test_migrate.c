/* The version-1 fixture, brought up to today's version and to versions that are made up here. */
#include <stdlib.h>
#include <string.h>

#include <criterion/criterion.h>

#include <ndfc/text.h>

#include "config/document.h"
#include "store/migrate.h"

enum {
    MOST_STEPS = 100
};

static const char tables_sql[] = "SELECT group_concat(sql) FROM"
                                 " (SELECT sql FROM sqlite_schema ORDER BY name)";
static sqlite3 *database;
static ndfc_error error;

static void open_fixture(void)
{
    char *dump = document_read_text(SOURCE_DIR "/test/fixtures/version-1.sql", &error);
    cr_assert_not_null(dump, "%s", error.text);
    sqlite3_open(":memory:", &database);
    cr_assert_eq(sqlite3_exec(database, dump, NULL, NULL, NULL), SQLITE_OK);
    free(dump);
}

static void close_fixture(void)
{
    sqlite3_close(database);
}

TestSuite(migrate, .init = open_fixture, .fini = close_fixture);

static char *query(sqlite3 *source, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(source, sql, -1, &statement, NULL);
    cr_assert_eq(sqlite3_step(statement), SQLITE_ROW, "%s", sqlite3_errmsg(source));
    char *text = ndfc_strdup((const char *)sqlite3_column_text(statement, 0));
    sqlite3_finalize(statement);
    return text;
}

static long number(const char *sql)
{
    char *text = query(database, sql);
    long value = strtol(text, NULL, 10);
    free(text);
    return value;
}

/* Today's steps and two more. */
static migrations with_steps(const char *first, const char *second)
{
    static const char *steps[MOST_STEPS];
    int count = store_migrations.count;
    for (int i = 0; i < count; i++)
        steps[i] = store_migrations.steps[i];
    steps[count] = first;
    steps[count + 1] = second;
    return (migrations){steps, count + 2};
}

Test(migrate, an_old_database_ends_with_the_tables_of_a_new_one)
{
    sqlite3 *fresh = NULL;
    sqlite3_open(":memory:", &fresh);
    cr_assert(migrate_apply(fresh, &store_migrations, &error));
    cr_assert(migrate_check(database, &store_migrations, true, &error));
    cr_assert(migrate_apply(database, &store_migrations, &error));
    char *expected = query(fresh, tables_sql);
    char *found = query(database, tables_sql);
    cr_expect_str_eq(found, expected, "a released step has been edited: add a step instead");
    free(expected);
    free(found);
    sqlite3_close(fresh);
}

Test(migrate, added_steps_run_once_and_in_order_and_keep_the_rows)
{
    long messages = number("SELECT count(*) FROM messages");
    migrations later = with_steps("ALTER TABLE messages ADD COLUMN runs INTEGER DEFAULT 0",
                                  "UPDATE messages SET runs = runs + 1");
    cr_assert_not(migrate_check(database, &later, false, &error));
    cr_assert(strstr(error.text, "it is version 1; start the host once"));
    for (int start = 0; start < 2; start++)
        cr_assert(migrate_apply(database, &later, &error), "%s", error.text);
    cr_assert_gt(messages, 0);
    cr_assert_eq(number("SELECT sum(runs) FROM messages"), messages);
    cr_assert_eq(number("PRAGMA user_version"), later.count);

    cr_assert_not(migrate_check(database, &store_migrations, true, &error));
    cr_assert(strstr(error.text, "from a newer ndfc-host"));
}

Test(migrate, a_failing_step_undoes_those_before_it_and_is_named)
{
    long messages = number("SELECT count(*) FROM messages");
    migrations later = with_steps("DELETE FROM messages", "DROP TABLE missing");
    cr_assert_not(migrate_apply(database, &later, &error));
    cr_assert(strstr(error.text, "it stays at version 1"), "%s", error.text);
    cr_assert(strstr(error.text, "no such table: missing"));
    cr_assert_eq(number("PRAGMA user_version"), 1);
    cr_assert_eq(number("SELECT count(*) FROM messages"), messages);
    cr_assert(migrate_apply(database, &store_migrations, &error));
}
