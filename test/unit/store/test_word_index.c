#include "base/dice.h"
#include "store/messages.h"
#include "store/search.h"
#include "store/sql.h"
#include "store/word_index.h"
#include "test/support/manual_clock.h"
#include "test/support/values.h"

enum {
    STEPS = 3000,
    WORDS = 12,
};

static const char *const words[WORDS] = {"plum", "pear", "fig",  "lime", "kiwi", "date",
                                         "火锅", "锅炉", "火车", "车站", "猫",   "🎉"};

static host_clock *test_clock;
static store *tested;
static uint64_t seed;

/* For each seq, a bit for each word by which it should be found. */
static unsigned holds[STEPS + 1];
static int64_t last_seq;

static void begin(void)
{
    test_clock = manual_clock_new(1);
    tested = store_open(":memory:", test_clock, NULL);
    sql_write(tested,
              "INSERT INTO conversations (stream, chat_type, time)"
              " VALUES ('t:1', 'group', 0), ('t:2', 'group', 0)",
              NULL);
}

static void end(void)
{
    store_close(tested);
    manual_clock_free(test_clock);
    free_kept();
}

TestSuite(word_index, .init = begin, .fini = end);

static unsigned roll(int64_t sides)
{
    seed = dice_mix(seed, 1);
    return (unsigned)(seed % (uint64_t)sides);
}

/* A few are long enough to fill a block by themselves. */
static const ndfc_value *make_message(int64_t seq)
{
    ndfc_buffer text = {0};
    ndfc_buffer_printf(&text, "%*s", roll(300) ? 0 : 33000, "");
    holds[seq] = 0;
    for (unsigned count = roll(4); count > 0; count--) {
        unsigned word = roll(WORDS);
        ndfc_buffer_join(&text, " ", words[word]);
        holds[seq] |= 1U << word;
    }
    return keep(NDFC_MAP({"id", ndfc_textf("%lld", (long long)seq)}, {"time", ndfc_int(seq * 60)},
                         {"text", ndfc_text_take(ndfc_buffer_finish(&text))}));
}

static void add_message(void)
{
    message_row row = {.origin = roll(2) ? ORIGIN_LIVE : ORIGIN_PAST};
    row.message = (ndfc_value *)make_message(++last_seq);
    cr_assert_eq(store_add_message(tested, 1 + !roll(4), &row), last_seq);
}

static void change_message(void)
{
    static const char *const removals[] = {
        "UPDATE messages SET state = 'recalled' WHERE seq = ?",
        "UPDATE messages SET state = 'withheld' WHERE seq = ?",
        "UPDATE messages SET state = 'aside' WHERE seq = ?",
        "UPDATE messages SET state = 'erased' WHERE seq = ?",
        "DELETE FROM messages WHERE seq = ?",
    };
    int64_t seq = 1 + roll(last_seq);
    if (!holds[seq])
        return;
    if (roll(2)) {
        store_edit_message(tested, seq, make_message(seq));
    } else {
        sql_write(tested, removals[roll(NDFC_COUNT(removals))], WITH(NUMBER(seq)));
        holds[seq] = 0;
    }
}

static const ndfc_value *search_for(const char *query, bool nearby)
{
    search_request request = {.query = query, .limit = nearby ? 50 : STEPS, .nearby = nearby};
    ndfc_value *damaged = ndfc_list();
    const ndfc_value *results = keep(store_search(tested, &request, damaged, NULL));
    cr_assert_eq(ndfc_count(keep(damaged)), 0);
    return results;
}

static void check_results(void)
{
    unsigned word = roll(WORDS);
    const ndfc_value *results = search_for(words[word], false);
    size_t holders = 0;
    for (int64_t seq = 1; seq <= last_seq; seq++)
        holders += (holds[seq] >> word) & 1;
    cr_assert_eq(ndfc_count(results), holders);
    for (size_t i = 0; i < holders; i++)
        if (!((holds[ndfc_get_int(ndfc_at(results, i), "seq")] >> word) & 1))
            cr_assert_fail("%s found %s", words[word], as_json(ndfc_at(results, i)));

    const char *query = keep_text(ndfc_format("%s%s", words[word], words[6 + roll(6)]));
    const ndfc_value *indexed = search_for(query, true);
    sql_write(tested, "SAVEPOINT whole", NULL);
    sql_write(tested, "DELETE FROM word_blocks", NULL);
    cr_assert(ndfc_equal(indexed, search_for(query, true)));
    sql_write(tested, "ROLLBACK TO whole", NULL);
    sql_write(tested, "RELEASE whole", NULL);
    free_kept();
}

Test(word_index, a_search_finds_the_same_whenever_the_indexer_has_run)
{
    seed = 15;
    add_message();
    for (int step = 1; step < STEPS; step++) {
        if (roll(8))
            add_message();
        else
            change_message();
        if (!roll(15))
            word_index_fill(tested);
        if (step % 150 == 0)
            check_results();
    }
    while (word_index_fill(tested))
        ;
    check_results();
    cr_expect_eq(word_index_backlog(tested), 0);
    cr_expect_gt(sql_number(tested, "SELECT count(body) FROM word_blocks", NULL), 5);
    cr_expect_null(store_error(tested));
}

Test(word_index, a_turn_makes_no_block_stale)
{
    message_row row = {.message = (ndfc_value *)json("{'id': '1', 'text': 'plum'}")};
    int64_t seq = store_add_message(tested, 1, &row);
    sql_write(tested, WORD_INDEX_MARK, WITH(NUMBER(1), NUMBER(seq)));
    cr_expect_eq(word_index_backlog(tested), 1);
    cr_expect_not(word_index_fill(tested));
    cr_assert(store_take_in(tested, seq, MESSAGE_UNREAD, NULL, json("{}")));
    store_flush_all(tested, 1);
    cr_expect_eq(word_index_backlog(tested), 0);
}

static void note_keys(void *keys, const ndfc_value *block)
{
    block_entry entry;
    for (size_t offset = 0; block_next(block, &offset, &entry);)
        ndfc_push_take(keys, ndfc_int(entry.key));
}

Test(word_index, a_short_allowance_goes_to_the_latest_messages)
{
    sql_write(tested,
              "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)"
              " INSERT INTO messages (conversation, id, state, origin, time, body)"
              " SELECT 1, i, 'history', 'past', 0, ? FROM n",
              WITH(VALUE(json("{'text': 'plum'}"))));
    sql_write(tested, WORD_INDEX_MARK, WITH(NUMBER(1), NUMBER(1990)));
    ndfc_value *keys = ndfc_list();
    word_reader reader = {
        tested, splitter_new(tested->database, NULL), true, note_keys, keys, .allowance = 64000};
    word_index_read(&reader, 1, 0);
    splitter_free(reader.splitter);
    cr_expect_eq(ndfc_count(keep(keys)), 110);
    cr_expect_eq(ndfc_as_int(ndfc_at(keys, 0)), 1891);
    cr_expect_eq(ndfc_as_int(ndfc_last(keys)), 2000);
}
