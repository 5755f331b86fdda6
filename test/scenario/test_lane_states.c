/* Plugins' state, which all of a conversation's lanes share. */
#include "world.h"

#include "store/sql.h"

TestSuite(lane_states, .fini = world_close);

static const char hang[] = "{'text': 'at last', 'delay_ms': 600000}";

/* A plugin that counts its calls in every lane, with slow ones behind it, so that its changes are
 * unsaved while another lane needs them. */
static void open_with_counter(void)
{
    static const char *const slow[] = {"on_message_received", "preprocess", "review_reply",
                                       "on_message_sent"};
    world_open("");
    plugin_with("{'name': 'counter', 'state_version': 1, 'subscribe': ["
                " {'event': 'on_message_received', 'weight': 200},"
                " {'event': 'neo_default_chatter:preprocess', 'weight': 200},"
                " {'event': 'before_llm_request', 'weight': 200},"
                " {'event': 'review_reply', 'weight': 200},"
                " {'event': 'on_message_sent', 'weight': 200}]}",
                "{'decision': 'pass', 'counts': true, 'delay_ms': 3}", true);
    for (size_t i = 0; i < NDFC_COUNT(slow); i++)
        plugin(slow[i], "{'decision': 'pass', 'delay_ms': 17}");
    plugin_with("{'name': 'adapter', 'platform': 't', 'idempotent': true}",
                "{'decision': 'success', 'delay_ms': 5}", false);
    for (int i = 0; i < 20; i++)
        model_will("{'text': 'answer', 'delay_ms': 30}");
}

/* Three messages and two sends, at times that make the lanes overlap. */
static void talk_in_all_lanes(int64_t restart_ms)
{
    for (int64_t now_ms = 0; now_ms < 260; now_ms++) {
        if (now_ms == 0 || now_ms == 22 || now_ms == 55)
            until_accepted("post", posting(GROUP, "hello", NULL));
        if (now_ms == 28 || now_ms == 75)
            send_text("sent");
        if (now_ms == restart_ms)
            world_restart(0);
        pass_time(1);
    }
    pass_time(MINUTE);
}

static void assert_that_all_counts_once(const char *fault, int when)
{
    int64_t turns = (int64_t)ndfc_count(ask("records", "{'status': 'PASS'}"));
    const struct {
        const char *sender;
        const char *event;
        int64_t count;
    } expected[] = {
        {"", "on_message_received", 3},     {"u1", "on_message_received", 3},
        {"", "preprocess", turns},          {"u1", "preprocess", turns},
        {"", "before_llm_request", turns},  {"", "review_reply", turns + 2},
        {"", "on_message_sent", turns + 2},
    };
    for (size_t i = 0; i < NDFC_COUNT(expected); i++) {
        int64_t count = count_of(expected[i].sender, expected[i].event);
        cr_assert_eq(count, expected[i].count, "%s %d: %s counted %d times", fault, when,
                     expected[i].event, (int)count);
    }
    cr_assert_eq((int64_t)ndfc_count(ask("replies", "{'state': 'sent'}")), turns + 2);
    cr_assert_eq((int64_t)ndfc_count(ask("replies", "{}")), turns + 2);
    static const char *const lines[] = {"(#m1)", "(#m2)", "(#m3)"};
    for (size_t i = 0; i < NDFC_COUNT(lines); i++) {
        assert_has(last_prompt(), lines[i]);
        assert_lacks(strstr(last_prompt(), lines[i]) + 1, lines[i]);
    }
    cr_assert_eq(sql_number(world.store, "SELECT count(early_calls) FROM conversations", NULL), 0);
}

Test(lane_states, a_restart_at_any_moment_counts_every_call_once)
{
    for (int restart_ms = -1; restart_ms < 260; restart_ms += 3) {
        if (world.chat)
            world_close();
        open_with_counter();
        talk_in_all_lanes(restart_ms);
        assert_that_all_counts_once("with a restart at", restart_ms);
    }
}

Test(lane_states, whichever_commit_fails_every_call_counts_once)
{
    int number = 0;
    for (bool has_failed = true; has_failed; number++) {
        if (world.chat)
            world_close();
        open_with_counter();
        fail_commit_after(number);
        talk_in_all_lanes(-1);
        has_failed = stop_failing_commits();
        assert_that_all_counts_once("with a failure of commit", number);
    }
    cr_assert_geq(number, 9);
}

Test(lane_states, a_repeated_call_gets_the_state_that_it_had_the_first_time)
{
    world_open("");
    plugin_with("{'name': 'counter', 'state_version': 1, 'subscribe':"
                " [{'event': 'on_message_received'}, {'event': 'before_llm_request'}]}",
                "{'decision': 'pass', 'counts': true}", false);
    model_will(hang);
    post(GROUP, "first");
    post(GROUP, "second");
    cr_assert_eq(ndfc_get_int(ndfc_get(ndfc_at(world.calls, 2), "state"), "before_llm_request"), 1);
    world_restart(0);
    cr_assert(ndfc_is(ndfc_at(world.calls, 3), "event", "before_llm_request"));
    cr_assert(ndfc_equal(ndfc_get(ndfc_at(world.calls, 3), "state"),
                         ndfc_get(ndfc_at(world.calls, 1), "state")));
    cr_assert_eq(count_of("", "before_llm_request"), 2);
    cr_assert_eq(count_of("", "on_message_received"), 2);
}

Test(lane_states, only_a_plugin_with_state_gets_its_calls_one_at_a_time)
{
    static const char *const manifests[] = {
        "{'name': 'p', 'subscribe': [{'event': 'on_message_received'}, {'event': 'review_reply'}]}",
        "{'name': 'p', 'subscribe': [{'event': 'on_message_received'}, {'event': 'review_reply'}],"
        " 'state_version': 1}",
    };
    for (size_t has_state = 0; has_state < 2; has_state++) {
        if (world.chat)
            world_close();
        world_open("");
        plugin_with(manifests[has_state], "{'decision': 'pass', 'delay_ms': 100}", false);
        post(GROUP, "hello");
        post(PRIVATE, "elsewhere");
        send_text("sent");
        cr_assert_eq(ndfc_count(world.calls), 3 - has_state);
        pass_time(SECOND);
        cr_assert_eq(ndfc_count(world.delivered), 3);
    }
}

Test(lane_states, a_call_that_waits_for_its_state_goes_on_when_the_plugin_leaves)
{
    world_open("");
    plugin_with("{'name': 'p', 'state_version': 1, 'subscribe':"
                " [{'event': 'on_message_received'}, {'event': 'review_reply'}]}",
                "{'decision': 'pass', 'delay_ms': 100}", false);
    post(GROUP, "hello");
    send_text("sent");
    hooks_leave(world.hooks, "p");
    pass_time(SECOND);
    assert_said("sent|ok");
}

/* Ada's gate has changed her state and waits, and Bob's message has made that change be stored. */
static void interrupt_adas_gate(void)
{
    world_open("");
    plugin_with("{'name': 'counter', 'state_version': 1, 'subscribe': ["
                " {'event': 'on_message_received', 'weight': 200},"
                " {'event': 'neo_default_chatter:preprocess', 'weight': 200}]}",
                "{'decision': 'pass', 'counts': true}", true);
    plugin("preprocess", "{'decision': 'pass', 'delay_ms': 1000}");
    post(GROUP, "from Ada");
    post_with(GROUP, "from Bob", "{'sender_id': 'u2'}");
}

Test(lane_states, a_repeated_call_about_someone_else_carries_their_own_state)
{
    for (int by_recall = 0; by_recall < 2; by_recall++) {
        if (world.chat)
            world_close();
        interrupt_adas_gate();
        if (by_recall)
            ask("recall", "{'stream_id': 't:group', 'message_id': 'm1'}");
        else
            world_restart(0);
        pass_time(MINUTE);
        cr_assert_eq(count_of("", "preprocess"), 1);
        cr_assert_eq(count_of("u2", "preprocess"), 1);
        cr_assert_eq(count_of("u2", "on_message_received"), 1);
    }
}

Test(lane_states, forget_reaches_the_copies_that_a_repeat_would_get)
{
    static const char copies[] = "SELECT instr(early_calls, CAST('on_message_received' AS BLOB))"
                                 " FROM conversations";
    interrupt_adas_gate();
    cr_assert_gt(sql_number(world.store, copies, NULL), 0);
    ask("forget", "{'stream_id': 't:group'}");
    cr_assert_eq(sql_number(world.store, copies, NULL), 0);
}
