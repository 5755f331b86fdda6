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

#define SQL(text) ((migration_step){.sql = (text)})

/* Today's steps and two more. */
static migrations with_steps(migration_step first, migration_step second)
{
    static migration_step steps[MOST_STEPS];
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
    migrations later = with_steps(SQL("ALTER TABLE messages ADD COLUMN runs INTEGER DEFAULT 0"),
                                  SQL("UPDATE messages SET runs = runs + 1"));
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
    migrations later = with_steps(SQL("DELETE FROM messages"), SQL("DROP TABLE missing"));
    cr_assert_not(migrate_apply(database, &later, &error));
    cr_assert(strstr(error.text, "it stays at version 1"), "%s", error.text);
    cr_assert(strstr(error.text, "no such table: missing"));
    cr_assert_eq(number("PRAGMA user_version"), 1);
    cr_assert_eq(number("SELECT count(*) FROM messages"), messages);
    cr_assert(migrate_apply(database, &store_migrations, &error));
}

static const char notes_sql[] = "SELECT group_concat(quote(body), ' ') FROM notes";
static const char add_notes[] = /* 1, nothing, a damaged value, 0 and 2 */
    "CREATE TABLE notes (body BLOB CHECK (length(body) < 9));"
    "INSERT INTO notes VALUES (x'01'), (NULL), (x'c1'), (x'00'), (x'02')";

static void expect_text(const char *sql, const char *expected)
{
    char *found = query(database, sql);
    cr_expect_str_eq(found, expected);
    free(found);
}

/* Turns each number but 0 into [rowid, number]. */
static ndfc_value *pair_with_rowid(void *context, int64_t rowid, const ndfc_value *stored)
{
    ++*(int *)context;
    return ndfc_as_int(stored) ? NDFC_LIST(ndfc_int(rowid), ndfc_share(stored)) : NULL;
}

static bool rewrite_notes(sqlite3 *target, ndfc_error *failure)
{
    int calls = 0;
    bool done = migrate_rewrite(target, "notes", "body", pair_with_rowid, &calls, failure);
    cr_expect_eq(calls, 3);
    return done;
}

Test(migrate, a_function_follows_the_sql_of_its_step_and_rewrites_each_sound_value_once)
{
    migrations later = with_steps((migration_step){add_notes, rewrite_notes}, (migration_step){0});
    for (int start = 0; start < 2; start++)
        cr_assert(migrate_apply(database, &later, &error), "%s", error.text);
    expect_text(notes_sql, "X'920101' NULL X'C1' X'00' X'920502'");
    cr_expect_eq(number("PRAGMA user_version"), later.count);
}

static bool rewrite_then_fail(sqlite3 *target, ndfc_error *failure)
{
    return rewrite_notes(target, failure) && ndfc_fail(failure, "a row makes no sense");
}

static ndfc_value *overfill_the_last(void *context, int64_t rowid, const ndfc_value *stored)
{
    (void)context;
    (void)stored;
    return ndfc_text(rowid == 5 ? "too long for the column" : "short");
}

static bool break_a_constraint(sqlite3 *target, ndfc_error *failure)
{
    return migrate_rewrite(target, "notes", "body", overfill_the_last, NULL, failure);
}

static bool name_a_missing_column(sqlite3 *target, ndfc_error *failure)
{
    return migrate_rewrite(target, "notes", "missing", overfill_the_last, NULL, failure);
}

Test(migrate, a_failing_function_leaves_every_byte_as_it_was)
{
    static const struct {
        migration_step step;
        const char *cause;
    } cases[] = {
        {{.function = rewrite_then_fail}, "a row makes no sense"},
        {{.function = break_a_constraint}, "CHECK constraint failed"},
        {{.function = name_a_missing_column}, "no such column: missing"},
    };
    cr_assert_eq(sqlite3_exec(database, add_notes, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_int64 size = 0;
    unsigned char *before = sqlite3_serialize(database, "main", &size, 0);
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        migrations later = with_steps(SQL("DELETE FROM messages"), cases[i].step);
        cr_assert_not(migrate_apply(database, &later, &error));
        cr_expect(strstr(error.text, "it stays at version 1"), "%s", error.text);
        cr_expect(strstr(error.text, cases[i].cause), "%s", error.text);
        sqlite3_int64 size_after = 0;
        unsigned char *after = sqlite3_serialize(database, "main", &size_after, 0);
        cr_expect(size_after == size && memcmp(before, after, (size_t)size) == 0);
        sqlite3_free(after);
    }
    sqlite3_free(before);
}
