/* Group talk that the gate refuses: what it costs, and that nothing is lost by the savings. */
#include "base/dice.h"
#include "chat/conversation/conversation.h"
#include "erasing.h"
#include "store/sql.h"

TestSuite(chatter, .fini = world_close);

#define REASON "nobody has spoken to the bot for a while"
#define REFUSE "{'decision': 'stop', 'set': {'proceed': false, 'reason': '" REASON "'}}"
#define REST "{'decision': 'stop', 'set': {'proceed': false, 'force_stop_minutes': 5}}"

static void add_gate(const char *fields, const char *replies)
{
    plugin_with(keep_text(ndfc_format("{'name': 'gate', 'protocol': 1, 'subscribe': [{'event':"
                                      " 'neo_default_chatter:preprocess', 'fields': [%s]}]}",
                                      fields)),
                replies, false);
}

static void talk(int messages)
{
    for (int i = 0; i < messages; i++)
        post_with(GROUP, "the train is late again", BO);
}

static int count_read(unsigned kind, void *rows, void *statement, void *unused)
{
    (void)kind;
    (void)unused;
    *(int *)rows += strstr(sqlite3_sql(statement), "body FROM messages") != NULL;
    return 0;
}

static int messages_read_for_one(void)
{
    int rows = 0;
    sqlite3_trace_v2(world.store->database, SQLITE_TRACE_ROW, count_read, &rows);
    talk(1);
    sqlite3_trace_v2(world.store->database, 0, NULL, NULL);
    return rows;
}

Test(chatter, a_refusal_reads_no_earlier_message)
{
    world_open("[context]\nmax_unread = 10");
    add_gate("'latest', 'mentioned', 'one_sender', 'view'", REFUSE);
    talk(2);
    int at_first = messages_read_for_one();
    talk(20);
    cr_assert_leq(at_first, 2);
    cr_assert_eq(messages_read_for_one(), at_first);
    cr_assert_eq(ndfc_count(ndfc_get(ndfc_last(calls_of("preprocess")), "latest")), 1);
}

Test(chatter, a_cooldown_reads_no_earlier_message_and_then_gives_the_gate_all)
{
    world_open("");
    add_gate("'latest'", "[" REST ", " REFUSE "]");
    talk(10);
    assert_outcome("cooldown");
    cr_assert_leq(messages_read_for_one(), 2);
    pass_time((int64_t)5 * MINUTE);
    cr_assert_eq(ndfc_count(ndfc_get(ndfc_last(calls_of("preprocess")), "latest")), 10);
}

Test(chatter, a_turn_that_goes_on_reads_and_flushes_what_was_refused)
{
    world_open("");
    add_gate("'latest'", "[" REFUSE ", " REFUSE ", " PASS "]");
    post(GROUP, "apples");
    post(GROUP, "pears");
    post(GROUP, "plums");
    assert_has(last_question(), "apples");
    assert_has(last_question(), "pears");
    cr_assert_eq(ndfc_count(ndfc_get(last_trace(), "messages")), 3);
    cr_assert_eq(sql_number(world.store, "SELECT 1 FROM messages WHERE state = 'unread'", NULL), 0);
}

Test(chatter, a_refusals_trace_stays_small_however_much_is_unread)
{
    world_open("");
    add_gate("'unreads'", REFUSE);
    talk(20);
    cr_assert_eq(ndfc_count(ndfc_get(ndfc_last(calls_of("preprocess")), "unreads")), 20);
    cr_assert_lt(sql_number(world.store, "SELECT max(length(body)) FROM traces", NULL), 330);
}

/* The traces of the group's latest messages, from number `first` to `last`. */
static void assert_explained(int first, int last)
{
    const ndfc_value *traces = ask("traces", "{'stream_id': 't:group'}");
    for (int number = last; number >= first; number--) {
        const ndfc_value *trace = ndfc_at(traces, (size_t)(last - number));
        const ndfc_value *messages = ndfc_get(trace, "messages");
        const ndfc_value *step = ndfc_last(ndfc_get(trace, "steps"));
        cr_assert_eq(ndfc_count(messages), 1);
        cr_assert(ndfc_is(ndfc_at(messages, 0), "id", keep_text(ndfc_format("m%d", number))));
        cr_assert_str_eq(ndfc_get_text(trace, "reason"), "gate refused: " REASON);
        cr_assert(ndfc_is(step, "kind", "handler") && ndfc_is(step, "plugin", "gate"));
        cr_assert_str_eq(ndfc_get_text(ndfc_get(step, "set"), "reason"), REASON);
    }
}

Test(chatter, each_refusal_of_a_run_is_explained_after_a_restart_and_retention)
{
    world_open("[host]\nkeep_days = 2");
    add_gate("'latest'", REFUSE);
    talk(3);
    pass_time((int64_t)2 * DAY - MINUTE);
    talk(3);
    pass_time(SECOND);
    world_restart(SECOND);
    talk(1);
    assert_explained(1, 7);
    pass_time(DAY);
    cr_assert_eq(ndfc_count(ask("traces", "{'stream_id': 't:group'}")), 4);
    assert_explained(4, 7);
}

Test(chatter, an_erasure_leaves_each_refusal_its_verdict_and_none_of_their_words)
{
    world_open("");
    add_gate("'latest'", REFUSE);
    talk(1);
    pass_time(MINUTE);
    post(GROUP, "secret");
    talk(1);
    erase_as(0);
    assert_gone();
    talk(2);
    assert_explained(4, 5);
    const ndfc_value *rows = ask("messages", "{'stream_id': 't:group', 'turns': true}");
    cr_assert_eq(ndfc_count(rows), 4);
    for (size_t i = 0; i < ndfc_count(rows); i++) {
        const ndfc_value *turn = ndfc_at(ndfc_get(ndfc_at(rows, i), "turns"), 0);
        cr_assert(ndfc_is(turn, "outcome", "refused") && ndfc_is(turn, "decided_by", "gate"));
    }
}

/* Views */

static const ndfc_value *last_of(const ndfc_value *list, size_t skipped, int64_t most)
{
    ndfc_value *last = ndfc_list();
    for (size_t i = 0; i + skipped < ndfc_count(list); i++)
        if ((int64_t)(ndfc_count(list) - skipped - i) <= most)
            ndfc_push(last, ndfc_at(list, i));
    return keep(last);
}

/* It does what the schema says of `follows`. */
static void assert_follows(const ndfc_value *before, const ndfc_value *gate)
{
    const ndfc_value *view = ndfc_get(gate, "view");
    const ndfc_value *parts[] = {ndfc_get(before, "history"), ndfc_get(before, "unreads"),
                                 ndfc_get_int(gate, "fresh") ? ndfc_get(gate, "latest") : NULL};
    ndfc_value *all = ndfc_list();
    for (size_t i = 0; i < NDFC_COUNT(parts); i++)
        for (size_t j = 0; j < ndfc_count(parts[i]); j++)
            ndfc_push(all, ndfc_at(parts[i], j));
    int64_t unread = ndfc_get_int(view, "unread_count");
    cr_assert(ndfc_equal(last_of(all, 0, unread), ndfc_get(gate, "unreads")));
    cr_assert(ndfc_equal(last_of(all, (size_t)unread, ndfc_get_int(view, "history_limit")),
                         ndfc_get(gate, "history")));
    ndfc_free(all);
}

static void assert_sums_up(const ndfc_value *gate)
{
    const ndfc_value *unreads = ndfc_get(gate, "unreads");
    bool is_mentioned = false;
    for (size_t i = 0; i < ndfc_count(unreads); i++)
        is_mentioned |= ndfc_get_bool(ndfc_at(unreads, i), "mentions_bot");
    cr_assert_eq(ndfc_get_bool(gate, "mentioned"), is_mentioned);
    cr_assert_eq(ndfc_get_bool(gate, "one_sender"),
                 !ndfc_find(unreads, "sender_id", "u1") || !ndfc_find(unreads, "sender_id", "u2"));
}

static void disturb(int kind, int posted, int back)
{
    const char *about =
        keep_text(ndfc_format("{'stream_id': 't:group', 'message_id': 'm%d', 'text': 'oh %d'}",
                              posted > back ? posted - back : 1, posted));
    if (kind == 0)
        send_text("a reminder");
    else if (kind == 1)
        is_answered("recall", json(about));
    else if (kind == 2)
        is_answered("edit", json(about));
    else if (kind == 3)
        ask("reset", "{'stream_id': 't:group'}");
    else if (kind == 4)
        erase_as(0);
    else if (kind == 5)
        pass_time(MINUTE);
    else if (kind == 6)
        world_configure(keep_text(ndfc_format("[context]\nmax_unread = %d\nhistory_messages = %d",
                                              2 + back % 3, 1 + posted % 4)));
}

Test(chatter, a_view_follows_another_only_where_the_rest_is_unchanged)
{
    const char *const senders[] = {NULL, NULL, BO, "{'mentions_bot': true}", "{'from_bot': true}"};
    world_open("[context]\nmax_unread = 4\nhistory_messages = 3");
    plugin("preprocess", "{'decision': 'stop', 'set': {'proceed': false, 'ask_again_seconds': 9}}");
    for (int posted = 1; posted <= 250; posted++) {
        uint64_t dice = dice_mix(1, (uint64_t)posted);
        post_with(GROUP, "hm", senders[dice % (posted % 8 ? 4 : 5)]);
        disturb((int)((dice >> 8) % 40), posted, (int)((dice >> 16) % 7));
    }
    const ndfc_value *calls = calls_of("preprocess");
    size_t followers = 0;
    for (size_t i = 1; i < ndfc_count(calls); i++) {
        const ndfc_value *before = ndfc_at(calls, i - 1);
        const ndfc_value *gate = ndfc_at(calls, i);
        assert_sums_up(gate);
        if (ndfc_get_int(ndfc_get(gate, "view"), "follows") !=
            ndfc_get_int(ndfc_get(before, "view"), "id"))
            continue;
        assert_follows(before, gate);
        followers++;
    }
    cr_assert_gt(followers, ndfc_count(calls) / 2);
}

Test(chatter, no_view_follows_one_whose_history_has_lost_a_message_later_than_the_unread)
{
    world_open("");
    plugin("preprocess", "{'decision': 'stop', 'set': {'proceed': false, 'ask_again_seconds': 9}}");
    talk(1);
    post_with(GROUP, "an old remark", "{'time': 1000}");
    pass_time(MINUTE);
    cr_assert_eq(ndfc_count(ndfc_get(ndfc_last(calls_of("preprocess")), "history")), 1);
    ask("recall", "{'stream_id': 't:group', 'message_id': 'm2'}");
    talk(1);
    const ndfc_value *gate = ndfc_last(calls_of("preprocess"));
    cr_assert_eq(ndfc_count(ndfc_get(gate, "history")), 0);
    cr_assert_eq(ndfc_get_int(ndfc_get(gate, "view"), "follows"), 0);
}

Test(chatter, more_groups_stay_in_memory_than_private_chats_have_room_for)
{
    enum {
        GROUPS = 800
    };
    world_open("");
    for (int i = 0; i < GROUPS; i++)
        conversation_open(world.chat, keep_text(ndfc_format("t:group%d", i)), CHAT_TYPE_GROUP);
    pass_time(1);
    cr_assert_eq(HASH_COUNT(world.chat->conversations), GROUPS);
}
