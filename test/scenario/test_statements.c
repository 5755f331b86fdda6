/* What a turn asks of the store, once its conversation is in memory. */
#include <string.h>

#include <criterion/criterion.h>

#include "store/sql.h"
#include "test/scenario/world.h"

static int64_t statements;

TestSuite(statements, .fini = world_close);

/* Triggers are reported too, under another text. BEGIN and COMMIT are shared among turns. */
static int count_statement(unsigned kind, void *context, void *statement, void *sql)
{
    (void)kind, (void)context;
    statements += sql == sqlite3_sql(statement) && !strstr("BEGIN IMMEDIATE, COMMIT", sql);
    return 0;
}

Test(statements, a_private_turn_with_no_plugins_state_takes_22)
{
    world_open("");
    post(PRIVATE, "one");
    pass_time(SECOND);
    sqlite3_trace_v2(world.store->database, SQLITE_TRACE_STMT, count_statement, NULL);
    post(PRIVATE, "two");
    pass_time(SECOND);
    assert_said("ok|ok");
    cr_expect_eq(statements, 22, "it took %ld", (long)statements);
}

Test(statements, a_name_that_changes_back_within_a_minute_is_still_stored)
{
    world_open("");
    post_with(GROUP, "one", "{'sender_name': 'Ada'}");
    post_with(GROUP, "two", "{'sender_name': 'Countess'}");
    post_with(GROUP, "three", "{'sender_name': 'Ada'}");
    const char *sql = "SELECT count(*) FROM writers JOIN people USING (name) WHERE name = 'Ada'";
    cr_expect_eq(sql_number(world.store, sql, NULL), 1);
}

Test(statements, someone_who_writes_right_after_their_erasure_is_stored_again)
{
    world_open("");
    post(GROUP, "one");
    ask_later(0, "erase", "{'platform': 't', 'sender_id': 'u1'}");
    pass_time(10L * SECOND);
    cr_assert_eq(sql_number(world.store, "SELECT count(*) FROM writers", NULL), 0);
    post(GROUP, "two");
    cr_expect_eq(sql_number(world.store, "SELECT count(*) FROM writers", NULL), 1);
}
