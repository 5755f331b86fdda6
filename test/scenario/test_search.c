#include "store/sql.h"
#include "store/word_index.h"
#include "world.h"

#define LONG_AGO 1685793600 /* 2023-06-03 12:00 UTC */

static int64_t now;
static int told;

static void begin(void)
{
    world_open("[host]\nkeep_history_days = 30\n");
    now = LONG_AGO;
}

TestSuite(search, .init = begin, .fini = world_close);

/* It is history, and starts no turn. Its id is n1, n2 and so on. */
static void tell_as(const char *stream, const char *name, const char *text)
{
    ask("post",
        keep_text(ndfc_format("{'stream_id': '%s', 'chat_type': 'group', 'message': {'id': 'n%d',"
                              " 'text': '%s', 'time': %lld, 'sender_id': '%s'}}",
                              stream, ++told, text, (long long)now++, name)));
}

static void tell(const char *text)
{
    tell_as(GROUP, "Ada", text);
}

static void tell_apart(const char *name, const char *text)
{
    now += DAY / SECOND;
    tell_as(GROUP, name, text);
}

/* The texts of the results, joined by |. */
static const char *found_with(const char *query, const char *params)
{
    ndfc_value *all = json_new(params);
    ndfc_set_take(all, "query", ndfc_text(query));
    const ndfc_value *results = ask_value("search", keep(all));
    ndfc_buffer texts = {0};
    for (size_t i = 0; i < ndfc_count(results); i++) {
        const ndfc_value *message = ndfc_get(ndfc_at(results, i), "message");
        const ndfc_value *document = ndfc_get(ndfc_at(results, i), "document");
        ndfc_buffer_join(&texts, "|", ndfc_get_text(message ? message : document, "text"));
    }
    return keep_text(ndfc_buffer_finish(&texts));
}

static void expect_with(const char *query, const char *params, const char *wanted)
{
    const char *found = found_with(query, params);
    cr_expect_str_eq(found, wanted, "\"%s\" found \"%s\", not \"%s\"", query, found, wanted);
}

static void expect_found(const char *query, const char *wanted)
{
    expect_with(query, "{}", wanted);
}

static void expect_best(const char *query, const char *wanted)
{
    expect_with(query, "{'limit': 1, 'nearby': true}", wanted);
}

static int64_t count_blocks(void)
{
    return sql_number(world.store, "SELECT count(body) FROM word_blocks", NULL);
}

static void index_all(void)
{
    pass_time(61L * MINUTE);
    cr_assert_gt(count_blocks(), 0);
    cr_assert_eq(word_index_backlog(world.store), 0);
}

Test(search, words_are_found_in_any_form)
{
    static const char *const cases[][2] = {
        {"paints", "She PAINTED it"}, {"CAFE", "a café"},
        {"gpu", "ＧＰＵ坏了"},        {"ｉｐｈｏｎｅ", "我的iPhone丢了"},
        {"привет", "ПРИВЕТ всем"},    {"火锅", "今晚吃火锅。"},
        {"猫", "我养了一只猫"},       {"カメラ", "ｶﾒﾗを買った"},
        {"학교", "학교에서 만나요"},  {"แมว", "ฉันรักแมวมาก"},
        {"किताब", "मेरी किताब"},       {"🎉", "done🎉"},
        {"4711", "order #4711"},      {"酒吧", "去酒吧"},
        {"the who", "The Who"},
    };
    tell("火车上的锅，火，锅");
    tell("喝酒");
    tell("कि ताब");
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        tell(cases[i][1]);
    for (int is_indexed = 0; is_indexed < 2; is_indexed++) {
        for (size_t i = 0; i < NDFC_COUNT(cases); i++)
            expect_found(cases[i][0], cases[i][1]);
        index_all();
    }
}

Test(search, a_query_is_only_text)
{
    tell("a kitten");
    tell("what is the time");
    expect_found("what is the kitten", "a kitten");
    expect_found("NOT \"kitten* (NEAR) text: ^ % _ '; --", "a kitten");
    expect_found("", "");
    expect_found("?! *", "");
    assert_has(refusal("search", keep_text(ndfc_format("{'query': '%065537d'}", 0))),
               "over the limit of 65536 bytes");
    assert_has(refusal("search", "{'query': 'a', 'linked': ['*']}"), "needs a stream_id");

    ndfc_buffer long_query = {0};
    for (int i = 0; i < 2000; i++)
        ndfc_buffer_printf(&long_query, "kitten w%d 十十 ", i);
    expect_found(keep_text(long_query.data), "a kitten");
}

Test(search, lone_characters_serve_only_a_sentence_that_finds_nothing_else)
{
    tell_apart("Ada", "我养了一只猫，名字是团子");
    tell_apart("Ada", "火车晚点了");
    expect_found("火锅", "");
    expect_found("火锅店", "");
    expect_found("我的猫叫什么", "我养了一只猫，名字是团子");
    expect_found("我的猫坐过火车吗", "火车晚点了");
    assert_has(found_with("我的猫坐过火车吗", "{'nearby': true}"), "团子");
}

Test(search, files_and_pictures_are_found_by_their_words)
{
    post_with(
        GROUP, "see",
        "{'time': 1, 'attachments': [{'kind': 'file', 'name': 'budget.txt', 'text': 'rent'}]}");
    expect_found("budget", "see");
    expect_found("rent", "see");
    sql_write(world.store, "UPDATE messages SET body = ?",
              WITH(VALUE(json("{'text': 'look', 'images': [{'description': 'a heron'}]}"))));
    expect_found("herons", "look");
}

Test(search, it_keeps_to_the_conversations_and_shelves_that_it_is_given)
{
    tell_as("t:a", "Ada", "plum a");
    tell_as("t:b1", "Ada", "plum b");
    tell_as("t:c", "Ada", "plum c");
    ask("save_document", "{'stream_id': 't:b1', 'parts': ['plum note']}");
    ask("save_document", "{'shelf': 's', 'name': 'jam.md', 'parts': ['plum part', 'other']}");
    for (int is_indexed = 0; is_indexed < 2; is_indexed++) {
        expect_found("plum", "plum c|plum b|plum a");
        expect_with("plum", "{'limit': 1}", "plum c");
        expect_with("plum", "{'stream_id': 't:a', 'notes': true}", "plum a");
        expect_with("plum", "{'stream_id': 't:a', 'linked': ['t:B*', 't:a']}", "plum b|plum a");
        expect_with("note", "{'stream_id': 't:a', 'linked': ['t:b1'], 'notes': true}", "plum note");
        expect_with("plum", "{'stream_id': 't:none'}", "");
        expect_with("plum", "{'stream_id': 't:none', 'shelves': ['s', 's', 'x']}", "plum part");
        expect_with("jam", "{'shelves': ['s']}", "other|plum part");
        index_all();
    }
    ask("save_document", "{'shelf': 's', 'name': 'jam.md', 'parts': ['quince']}");
    expect_with("part quince", "{'shelves': ['s']}", "quince");
}

Test(search, neighbours_come_only_when_asked_for_and_not_across_a_pause)
{
    tell("yesterday");
    tell_apart("Ada", "Which city were you born in?");
    tell("Lisbon");
    tell_as("t:other", "Ada", "elsewhere");
    expect_found("born", "Which city were you born in?");
    expect_with("born", "{'nearby': true}", "Lisbon|Which city were you born in?");
}

Test(search, a_named_speaker_comes_first)
{
    tell_apart("Caroline", "I like tea");
    tell_apart("小明", "I like tea too");
    tell_apart("Bo", "Hello Caroline");
    tell_apart("Bo", "like tea");
    expect_best("Who likes tea?", "like tea");
    expect_best("Does Caroline like tea?", "I like tea");
    expect_best("小明 like tea", "I like tea too");
    expect_found("Caroline", "Hello Caroline");
}

Test(search, neither_a_nickname_nor_the_bots_address_names_a_speaker)
{
    tell_apart("Python Fan", "install it");
    tell_apart("Bo", "python");
    tell_apart("Bo", "python again");
    tell_apart("Bo", "install python");
    expect_best("install python", "install python");

    post_with(GROUP, "some tea", "{'time': 1, 'sender_name': 'Mai', 'from_bot': true}");
    tell_apart("Bo", "tea");
    expect_best("Mai, what about tea?", "tea");
    expect_best("What did Mai say about tea?", "some tea");
}

Test(search, a_date_favours_what_was_said_then)
{
    static const char *const then[] = {
        "3 June, 2023", "June 3rd",  "the 3rd of jun", "2023-06-03", "June 2023",    "june",
        "6月3日",       "2023年6月", "六月三号",       "May 31",     "五月三十一日",
    };
    static const char *const not_then[] = {"June 2024", "may", "June 20", "3 6", "十六月", "junk"};
    tell("we went hiking");
    now += 100L * DAY / SECOND;
    tell("hiking");
    for (size_t i = 0; i < NDFC_COUNT(then); i++)
        expect_best(keep_text(ndfc_format("hiking %s", then[i])), "we went hiking");
    for (size_t i = 0; i < NDFC_COUNT(not_then); i++)
        expect_best(keep_text(ndfc_format("hiking %s", not_then[i])), "hiking");
    expect_best("what happened on 3 June", "we went hiking");
    expect_found("what happened on 3 June", "");
}

Test(search, an_edit_a_recall_and_a_reset_reach_the_index)
{
    tell("plum one");
    tell("plum two");
    tell("plum three");
    index_all();
    ask("edit", "{'stream_id': 't:group', 'message_id': 'n1', 'text': 'pear one'}");
    expect_found("pear", "pear one");
    index_all();
    ask("recall", "{'stream_id': 't:group', 'message_id': 'n2'}");
    expect_with("plum", "{'limit': 1}", "plum three");
    expect_found("two", "");
    index_all();
    ask("reset", "{'stream_id': 't:group'}");
    expect_found("plum pear", "");
    model_will_say("fine");
    post_with(GROUP, "plum four", "{'mentions_bot': true}");
    expect_with("plum", "{'nearby': true}", "plum four|fine");
}

Test(search, retention_leaves_no_block)
{
    tell("plum");
    index_all();
    pass_time(31L * DAY);
    expect_found("plum", "");
    cr_expect_eq(sql_number(world.store, "SELECT count(*) FROM word_blocks", NULL), 0);
}

Test(search, a_slow_conversation_keeps_to_one_block)
{
    for (int hour = 0; hour < 5; hour++) {
        tell("plum");
        index_all();
    }
    cr_expect_eq(count_blocks(), 1);
    expect_found("plum", "plum|plum|plum|plum|plum");
}

Test(search, a_damaged_block_is_passed_over_and_made_again)
{
    static const char *const damage[] = {
        "UPDATE word_blocks SET body = x'c1'",
        "UPDATE word_blocks SET body = x'c40100'",
        "UPDATE word_blocks SET body = 'a text, and no block'",
        "UPDATE word_blocks SET body = CAST(substr(body, 1, 22) || '!' || substr(body, 24) AS "
        "BLOB)",
    };
    tell("plum");
    index_all();
    const ndfc_value *sound = keep(sql_row(world.store, "SELECT body FROM word_blocks", NULL));
    for (size_t i = 0; i < NDFC_COUNT(damage); i++) {
        sql_write(world.store, damage[i], NULL);
        expect_found("plum", "plum");
        pass_time(SECOND);
        cr_expect(
            ndfc_equal(keep(sql_row(world.store, "SELECT body FROM word_blocks", NULL)), sound));
    }
}
