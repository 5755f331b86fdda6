/* What a large store costs the loop thread, counted in SQLite's steps and pages. */
#include "world.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/scratch.h"
#include "store/listings.h"
#include "store/sql.h"
#include "store/timers.h"

enum {
    ROWS = 50000,
    FEW_STEPS = 1000,
    PIECE_STEPS = 25000, /* a scan of ROWS takes at least three steps a row */
    PIECE_PAGES = 300,
    PICTURE_PAGES = 1250,
};

/* The statements below repeat for each i from 1 to ROWS. */
#define EACH "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000) "
#define NOW_MS "1800000000000"

static char *folder;
static int64_t steps;
static int64_t worker_delay_ms;

/* A worker on the manual clock. It runs one item for each queue at a time. */
static struct work_item {
    worker_call *work;
    worker_call *done;
    void *context;
    timer *timer;
} items[STORE_QUEUE_COUNT + 1];

static void run_item(void *context)
{
    struct work_item item = *(struct work_item *)context;
    ((struct work_item *)context)->timer = NULL;
    item.work(item.context);
    item.done(item.context);
}

static void start_item(store_worker *worker, worker_call *work, worker_call *done, void *context)
{
    (void)worker;
    struct work_item *item = items;
    while (item->timer)
        item++;
    *item = (struct work_item){work, done, context};
    clock_arm(world.clock, &item->timer, worker_delay_ms, run_item, item);
}

static void finish_items(store_worker *worker)
{
    (void)worker;
    for (size_t i = 0; i < NDFC_COUNT(items); i++) {
        if (items[i].timer) {
            clock_cancel(world.clock, &items[i].timer);
            run_item(&items[i]);
        }
    }
}

static int count_step(void *unused)
{
    (void)unused;
    steps++;
    return 0;
}

static int64_t pages_written(void)
{
    int pages = 0;
    int unused = 0;
    sqlite3_db_status(world.store->database, SQLITE_DBSTATUS_CACHE_WRITE, &pages, &unused, false);
    return pages;
}

/* A world whose store is a file, in which t:private has had one turn. */
static void open_on_disk(const char *config)
{
    static store_worker worker = {start_item, finish_items};
    world_open(config);
    folder = scratch_new(NULL);
    store *in_memory = world.store;
    world.store = store_open(keep_text(ndfc_format("%s/ndfc.db", folder)), world.clock, NULL);
    store_use_worker_take(world.store, &worker);
    world_restart(0);
    store_close(in_memory);
    post(PRIVATE, "hello");
    pass_time(SECOND);
    sqlite3_progress_handler(world.store->database, 1, count_step, NULL);
}

static void close_on_disk(void)
{
    world_close();
    scratch_free(folder);
}

TestSuite(large_store, .fini = close_on_disk);

static void execute(const char *sql)
{
    sqlite3 *database = world.store->database;
    store_commit(world.store);
    cr_assert_eq(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK, "%s",
                 sqlite3_errmsg(database));
    sqlite3_wal_checkpoint_v2(database, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    steps = 0;
}

static int64_t number(const char *sql)
{
    return sql_number(world.store, sql, NULL);
}

static void add_conversations(void)
{
    execute(EACH "INSERT INTO conversations (stream, chat_type, time)"
                 " SELECT 'away:' || i, 'group', " NOW_MS " FROM n");
}

static const ndfc_value *ask_cheaply(const char *method, const char *params)
{
    steps = 0;
    const ndfc_value *answer = ask(method, params);
    cr_expect_lt(steps, FEW_STEPS, "%s %s took %ld steps", method, params, (long)steps);
    return answer;
}

Test(large_store, no_listing_is_read_on_the_loop)
{
    static const char quiet[] = "{'stream_id': 't:private'}";
    open_on_disk("");
    add_conversations();
    execute(EACH "INSERT INTO replies (conversation, state, time, body)"
                 " SELECT 2, iif(i % 2, 'sent', 'rejected'), " NOW_MS ", x'80' FROM n;" EACH
                 "INSERT INTO messages (seq, conversation, id, state, origin, time, body)"
                 " SELECT 10 + i, 2, i, 'unread', 'live', " NOW_MS ", x'80' FROM n;" EACH
                 "INSERT INTO records SELECT 10 + i, " NOW_MS ", 'FAIL', 0, '' FROM n;" EACH
                 "INSERT INTO states SELECT 2, 'p', i, 1, i, x'01' FROM n;" EACH
                 "INSERT INTO activity SELECT i * 3600000, 'silent', 1, 0 FROM n");

    cr_expect_eq(ndfc_count(ask_cheaply("replies", quiet)), 1);
    cr_expect_eq(ndfc_count(ask_cheaply("records", quiet)), 1);
    cr_expect_eq(ndfc_count(ask_cheaply("records", "{'stream_id': 't:private', 'status': 'FAIL'}")),
                 0);
    cr_expect_eq(ndfc_count(ask_cheaply("messages", "{'stream_id': 'away:1', 'limit': 500}")), 500);
    cr_expect_eq(ndfc_count(ask_cheaply("state", "{}")), 50);
    cr_expect_eq(ndfc_count(ask_cheaply("activity", "{'hours': 1000000}")), ROWS + 1);
    const ndfc_value *page = ask_cheaply("conversations", "{'search': 'away', 'offset': 49999}");
    cr_expect_eq(ndfc_get_int(page, "total"), ROWS);
    cr_expect_eq(ndfc_get_int(ndfc_at(ndfc_get(page, "items"), 0), "unread"), ROWS);
    steps = 0;
    keep(chat_status(world.chat));
    cr_expect_lt(steps, FEW_STEPS);
}

static void keep_answer(void *context, const ndfc_value *answer, const char *error,
                        const char *code)
{
    (void)code;
    *(const ndfc_value **)context = keep(error ? ndfc_text(error) : ndfc_share(answer));
}

Test(large_store, a_page_of_states_costs_the_same_wherever_it_starts)
{
    static const struct {
        store_filter filter;
        const char *cursor;
        const char *next;
    } pages[] = {
        {{0}, "2/p/7", "2/p/70"},
        {{.plugin = "p"}, "2/p/7", "2/p/70"},
        {{.plugin = "q"}, "25000/q/ada", "25001/q/ada"},
        {{.plugin = "rare"}, "", "49000/rare/"},
        {{.stream = "away:1"}, "2/p/7", "2/p/70"},
        {{.stream = "away:1", .plugin = "p"}, "2/p/7", "2/p/70"},
        {{.stream = "away:1", .sender = "ada"}, "", "2/q/ada"},
        {{.sender = "ada"}, "25000/q/ada", "25001/q/ada"},
        {{.sender = "ada", .plugin = "q"}, "25000/q/ada", "25001/q/ada"},
    };
    open_on_disk("");
    add_conversations();
    execute(EACH "INSERT INTO states SELECT 2, 'p', i, 1, i, x'01' FROM n;" EACH
                 "INSERT INTO states SELECT 1 + i, 'q', 'ada', 1, i, x'01' FROM n;"
                 "INSERT INTO states VALUES (49000, 'rare', '', 1, 0, x'01')");
    for (size_t i = 0; i < NDFC_COUNT(pages); i++) {
        store_filter filter = pages[i].filter;
        filter.limit = 10;
        steps = 0;
        const ndfc_value *rows =
            keep(store_list_states_after(world.store, &filter, pages[i].cursor));
        cr_expect_str_eq(ndfc_get_text(ndfc_at(rows, 0), "cursor"), pages[i].next, "page %zu", i);
        cr_expect_lt(steps, FEW_STEPS, "page %zu", i);
    }
}

Test(large_store, a_page_of_jobs_costs_the_same_wherever_it_starts)
{
    open_on_disk("");
    execute(EACH "INSERT INTO timers (plugin, key, stream, sender, cron, due, next_try)"
                 " SELECT 'p', i, 'away:1', 'ada', '', i, i FROM n");
    for (int chosen = 0; chosen < 8; chosen++) {
        store_filter filter = {.plugin = chosen & 1 ? "p" : NULL,
                               .stream = chosen & 2 ? "away:1" : NULL,
                               .sender = chosen & 4 ? "ada" : NULL,
                               .limit = 10};
        steps = 0;
        const ndfc_value *rows = keep(store_list_timers_after(world.store, &filter, "p/7"));
        cr_expect_str_eq(ndfc_get_text(ndfc_at(rows, 0), "cursor"), "p/70", "filter %d", chosen);
        cr_expect_lt(steps, FEW_STEPS, "filter %d", chosen);
    }
}

/* Half are overdue for a plugin that is gone, and half are yet to come. */
Test(large_store, many_jobs_are_never_scanned_and_move_with_the_zone_in_pieces)
{
    open_on_disk("[bot]\ntimezone = UTC");
    plugin_with("{'name': 'here'}", "{'decision': 'success', 'set': {'reply': 'Ring.'}}", false);
    execute(EACH "INSERT INTO timers (plugin, key, stream, sender, cron, due, next_try)"
                 " SELECT 'gone', i, '', '', '', i, i FROM n UNION ALL"
                 " SELECT 'here', i, '', '', '0 9 * * *', 1800003600000, 1800003600000 FROM n");
    ask_cheaply("schedule",
                "{'name': 'here', 'key': 'a', 'stream_id': 't:private', 'at': 1800000030}");
    steps = 0;
    pass_time(MINUTE);
    assert_said("ok|Ring.");
    cr_expect_lt(steps, 3 * FEW_STEPS);

    world_configure("[bot]\ntimezone = Asia/Shanghai");
    for (int i = 0; i < 10; i++) {
        steps = 0;
        pass_time(1);
        cr_expect(steps > 0 && steps < PIECE_STEPS, "%ld steps", (long)steps);
    }
}

Test(large_store, a_slow_listing_holds_up_neither_a_turn_nor_the_totals)
{
    const ndfc_value *listing = NULL;
    const ndfc_value *totals = NULL;
    open_on_disk("");
    worker_delay_ms = MINUTE;
    chat_ask(world.chat, "replies", json("{}"), keep_answer, &listing);
    post(PRIVATE, "again");
    worker_delay_ms = 0;
    chat_ask(world.chat, "totals", json("{}"), keep_answer, &totals);
    pass_time(0);
    assert_said("ok|ok");
    cr_expect_eq(ndfc_get_int(ndfc_get(totals, "turns"), "replied"), 2);
    cr_expect_null(listing);
    pass_time(MINUTE);
    cr_expect_eq(ndfc_count(listing), 2);
}

Test(large_store, a_listing_sees_what_was_written_before_it_was_asked_for)
{
    const ndfc_value *listings[2] = {0};
    open_on_disk("");
    worker_delay_ms = 1;
    for (size_t i = 0; i < NDFC_COUNT(listings); i++) {
        sql_write(world.store, "INSERT INTO states VALUES (1, 'p', ?, 1, 0, x'01')",
                  WITH(NUMBER(i)));
        chat_ask(world.chat, "state", json("{}"), keep_answer, &listings[i]);
        pass_time(0);
    }
    pass_time(2);
    cr_expect_geq(ndfc_count(listings[0]), 1);
    cr_expect_eq(ndfc_count(listings[1]), 2);
}

Test(large_store, listings_that_run_or_wait_at_a_stop_are_refused_once)
{
    const ndfc_value *answers[2] = {0};
    open_on_disk("");
    worker_delay_ms = SECOND;
    for (size_t i = 0; i < NDFC_COUNT(answers); i++)
        chat_ask(world.chat, "replies", json("{}"), keep_answer, &answers[i]);
    pass_time(0);
    world_restart(MINUTE);
    for (size_t i = 0; i < NDFC_COUNT(answers); i++)
        assert_has(ndfc_as_text(answers[i]), "the host is stopping");
}

Test(large_store, forgetting_looks_only_at_the_state_that_it_names)
{
    open_on_disk("");
    add_conversations();
    execute(EACH "INSERT INTO states SELECT 1 + i, 'p', 'u' || (i / 2), 1, 0, x'01' FROM n");
    cr_expect_eq(ndfc_get_int(ask_cheaply("forget", "{'sender_id': 'u7'}"), "count"), 2);
    cr_expect_eq(ndfc_get_int(ask_cheaply("forget", "{'stream_id': 'away:99'}"), "count"), 1);
    cr_expect_eq(number("SELECT count(*) FROM states"), ROWS - 3);
}

Test(large_store, an_adapter_joins_without_a_look_at_each_queued_reply)
{
    open_on_disk("");
    add_conversations();
    execute(EACH "INSERT INTO replies (conversation, state, time, body)"
                 " SELECT 2 + i % 2, 'queued', " NOW_MS ", x'81a474657874a178' FROM n");
    plugin_with("{'name': 'away', 'platform': 'away'}", "{'decision': 'success', 'delay_ms': 1}",
                false);
    pass_time(0);
    cr_expect_lt(steps, FEW_STEPS);
    cr_expect_eq(number("SELECT count(*) FROM replies WHERE state = 'sending'"), 2);
}

static int longest_log;

static int note_log_length(void *unused, sqlite3 *database, const char *name, int pages)
{
    (void)unused;
    (void)database;
    (void)name;
    longest_log = pages > longest_log ? pages : longest_log;
    return SQLITE_OK;
}

/* Returns the length at which a commit would have made a checkpoint. */
static int64_t watch_log_length(void)
{
    int64_t checkpoint_length = number("PRAGMA wal_autocheckpoint");
    sqlite3_wal_hook(world.store->database, note_log_length, NULL);
    return checkpoint_length;
}

/* Passes the time in milliseconds, and checks the work of each. */
static void pass_in_pieces(int64_t milliseconds, int64_t most_pages)
{
    for (; milliseconds > 0; milliseconds--) {
        int64_t pages = pages_written();
        steps = 0;
        pass_time(1);
        cr_assert_lt(steps, PIECE_STEPS, "%ld steps at once", (long)steps);
        pages = pages_written() - pages;
        cr_assert_lt(pages, most_pages, "%ld pages at once", (long)pages);
    }
}

Test(large_store, stale_replies_expire_in_pieces_and_the_fresh_one_behind_them_is_sent)
{
    open_on_disk("");
    execute(EACH "INSERT INTO replies (conversation, state, time, body)"
                 " SELECT 1, 'queued', iif(i = 5000, " NOW_MS ", 0), x'81a474657874a178' FROM n"
                 " LIMIT 5000");
    plugin_with("{'name': 'adapter', 'platform': 't'}", "{'decision': 'success'}", false);
    pass_in_pieces(SECOND, PIECE_PAGES);
    assert_said("ok|x");
    cr_expect_eq(number("SELECT count(*) FROM replies WHERE state = 'expired'"), 4999);
}

Test(large_store, a_count_waits_while_many_hits_expire_and_is_then_exact)
{
    static const ndfc_value *answers[20];
    open_on_disk("");
    ask("count", "{'key': 'k', 'amount': 2, 'window_seconds': 3600}");
    execute(EACH "INSERT INTO hits SELECT 'k', i, 1, (i % 60) || '-' || i FROM n");
    int64_t checkpoint_length = watch_log_length();
    for (size_t i = 0; i < NDFC_COUNT(answers); i++)
        chat_ask(world.chat, "count", json("{'key': 'k', 'window_seconds': 60}"), keep_answer,
                 &answers[i]);
    cr_expect_lt(steps, PIECE_STEPS);
    pass_in_pieces(SECOND, PIECE_PAGES);
    for (size_t i = 0; i < NDFC_COUNT(answers); i++)
        cr_expect_eq(ndfc_get_int(answers[i], "total"), 3 + (int64_t)i);
    cr_expect_lt(longest_log, checkpoint_length);
}

static void note_erased(void *done, const ndfc_value *answer, const char *error, const char *code)
{
    (void)code;
    cr_assert_null(error, "%s", error);
    *(const ndfc_value **)done = keep(ndfc_share(answer));
}

Test(large_store, an_erasure_goes_in_small_pieces)
{
    open_on_disk("");
    execute(EACH "INSERT INTO messages (conversation, id, state, origin, time, body)"
                 " SELECT 1, 'copy' || i, state, origin, time, body FROM n, messages WHERE seq = 1"
                 " LIMIT 10000");
    const ndfc_value *removed = NULL;
    chat_ask(world.chat, "erase", json("{'platform': 't', 'sender_id': 'u1'}"), note_erased,
             &removed);
    while (!removed) {
        steps = 0;
        pass_time(1);
        cr_assert_lt(steps, 100000);
    }
    cr_expect_eq(ndfc_get_int(removed, "messages"), 10002);
}

static void pass_to_next_sweep(void)
{
    pass_time(60 * MINUTE - SECOND);
}

Test(large_store, the_sweep_goes_in_small_pieces_and_spares_what_is_in_use)
{
    open_on_disk("[host]\nkeep_history_days = 30");
    pass_to_next_sweep();
    execute(
        "INSERT INTO conversations (stream, chat_type, time, kept_from)"
        " VALUES ('away:1', 'group', " NOW_MS ", 49991);"
        "UPDATE traces SET time = 0; UPDATE messages SET time = 0;" EACH
        "INSERT INTO passages SELECT 2, i, 0, 0, 25, printf('%100s', ''), 0, 0 FROM n;" EACH
        "INSERT INTO traces (conversation, time, body) SELECT 2, 0, zeroblob(40000) FROM n LIMIT "
        "200;" EACH "INSERT INTO messages (seq, conversation, id, state, origin, time, body)"
        " SELECT 10 + i, 2, i, 'history', 'live', 0, x'80' FROM n;" EACH
        "INSERT INTO records SELECT 10 + i, 0, iif(i = 7, 'PENDING', 'PASS'), 0, '' FROM n;" EACH
        "INSERT INTO replies (conversation, state, time, body)"
        " SELECT 2, iif(i = 7, 'draft', 'queued'), iif(i = 8, " NOW_MS " - 1, 0), x'80' FROM n");
    pass_in_pieces(10 * SECOND, PIECE_PAGES);
    cr_expect_eq(number("SELECT count(*) FROM passages WHERE conversation = 2"), 10);
    cr_expect_eq(number("SELECT min(number) FROM passages WHERE conversation = 2"), 49991);
    cr_expect_gt(number("SELECT count(*) FROM passages WHERE conversation = 1"), 0);
    cr_expect_eq(number("SELECT count(*) FROM traces"), 0);
    cr_expect_eq(number("SELECT count(*) FROM messages"), 0);
    cr_expect_eq(number("SELECT count(*) FROM records"), 2);
    const char *states = "SELECT group_concat(state) FROM replies";
    cr_expect_str_eq(ndfc_as_text(keep(sql_row(world.store, states, NULL))), "sent,draft,expired");
    assert_has(ndfc_as_text(ndfc_last(world.log)), "49999 replies have expired");
}

Test(large_store, pictures_go_one_at_a_time_and_the_loop_makes_no_checkpoint_for_them)
{
    open_on_disk("");
    pass_to_next_sweep();
    execute("PRAGMA secure_delete = true;" EACH
            "INSERT INTO blobs (hash, time, body) SELECT i, 0, zeroblob(5000000) FROM n LIMIT 10");
    int64_t checkpoint_length = watch_log_length();
    worker_delay_ms = 100;
    pass_in_pieces(10 * SECOND, PICTURE_PAGES + PIECE_PAGES);
    cr_expect_eq(number("SELECT count(*) FROM blobs WHERE time = 0"), 0);
    cr_expect_gt(longest_log, PICTURE_PAGES / 2);
    cr_expect_lt(longest_log, checkpoint_length);
}

static int64_t file_pages(void)
{
    struct stat file;
    cr_assert_eq(stat(world.store->path, &file), 0);
    return file.st_size / number("PRAGMA page_size");
}

Test(large_store, the_file_shrinks_in_pieces_once_a_tenth_of_it_is_free)
{
    open_on_disk("");
    pass_to_next_sweep();
    execute(EACH "INSERT INTO blobs (hash, time, body)"
                 " SELECT i, iif(i % 20, " NOW_MS ", 0), zeroblob(30000) FROM n LIMIT 1000");
    int64_t before = file_pages();
    pass_time(10 * SECOND);
    cr_expect_gt(number("PRAGMA freelist_count"), 256);
    cr_expect_eq(number("PRAGMA page_count"), before);

    pass_time(60 * MINUTE - 15 * SECOND);
    execute("UPDATE blobs SET time = 0 WHERE length(body) = 30000 AND hash % 2 = 0");
    int64_t checkpoint_length = watch_log_length();
    pass_in_pieces(15 * SECOND, PIECE_PAGES);
    cr_expect_lt(file_pages(), before * 55 / 100);
    cr_expect_lt(longest_log, checkpoint_length);
    cr_expect_eq(number("SELECT count(*) FROM blobs WHERE body = zeroblob(30000)"), 500);
    cr_expect_str_eq(ndfc_as_text(keep(sql_row(world.store, "PRAGMA integrity_check", NULL))),
                     "ok");
}

Test(large_store, the_loop_makes_no_checkpoint_for_a_sweep_beside_a_slow_listing)
{
    const ndfc_value *listing = NULL;
    open_on_disk("");
    pass_to_next_sweep();
    execute("PRAGMA secure_delete = true;" EACH
            "INSERT INTO blobs (hash, time, body) SELECT i, 0, zeroblob(5000000) FROM n LIMIT 10");
    int64_t checkpoint_length = watch_log_length();
    worker_delay_ms = 5 * SECOND;
    chat_ask(world.chat, "replies", json("{}"), keep_answer, &listing);
    pass_time(0);
    worker_delay_ms = 0;

    /* This worker reads only at the end of its delay, so a second reader holds the snapshot. */
    store *reader = store_open_reading(world.store->path, world.clock, NULL);
    sqlite3_exec(reader->database, "BEGIN; SELECT count(*) FROM replies", NULL, NULL, NULL);
    pass_time(5 * SECOND - 1);
    store_close(reader);

    pass_time(5 * SECOND);
    cr_expect_eq(ndfc_count(listing), 1);
    cr_expect_eq(number("SELECT count(*) FROM blobs WHERE time = 0"), 0);
    cr_expect_lt(longest_log, checkpoint_length);
}
