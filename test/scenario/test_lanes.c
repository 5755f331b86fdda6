/* Intake, the turn and delivery, side by side. */
#include "world.h"

#include "store/sql.h"

TestSuite(lanes, .fini = world_close);

static const char pass[] = "{'decision': 'pass'}";
static const char hang[] = "{'text': 'at last', 'delay_ms': 600000}";

static void send_text(const char *text)
{
    ask_value("send", keep(NDFC_MAP({"stream_id", ndfc_text(GROUP)}, {"text", ndfc_text(text)})));
}

static const char *received(void)
{
    const ndfc_value *calls = calls_of("on_message_received");
    ndfc_buffer texts = {0};
    for (size_t i = 0; i < ndfc_count(calls); i++)
        ndfc_buffer_join(&texts, "|",
                         ndfc_get_text(ndfc_get(ndfc_at(calls, i), "message"), "text"));
    return keep_text(ndfc_buffer_finish(&texts));
}

/* Leaves draft 1 waiting, and a plugin that sees every message. */
static void open_with_draft(const char *config)
{
    world_open(config);
    plugin("on_message_received", pass);
    plugin("on_message_sent", pass);
    plugin("review_reply",
           "[{'decision': 'stop', 'set': {'verdict': 'draft'}}, {'decision': 'pass'}]");
    ask("send", "{'stream_id': 't:group', 'chat_type': 'group', 'text': 'draft'}");
}

/* No time passes in here. */
static void assert_that_the_other_lanes_go_on(void)
{
    size_t requests = ndfc_count(world.requests);
    post(GROUP, "second");
    post(GROUP, "third");
    send_text("rolled");
    ask("approve", "{'ids': [1]}");
    cr_assert_str_eq(received(), "first|second|third");
    assert_said("rolled|draft");
    cr_assert_eq(ndfc_count(calls_of("on_message_sent")), 2);
    assert_requests(requests);

    pass_time(DAY);
    cr_assert_str_eq(received(), "first|second|third");
    assert_has(last_question(), "(#m2): second\n");
    assert_has(last_question(), "(#m3): third");
    assert_has(last_question(), "You: rolled");
}

Test(lanes, they_go_on_while_the_model_hangs)
{
    open_with_draft("");
    model_will(hang);
    post(GROUP, "first");
    assert_that_the_other_lanes_go_on();
    assert_said("rolled|draft|at last|ok");
}

Test(lanes, they_go_on_while_a_retry_waits)
{
    open_with_draft("");
    model_will("{'error': 'it is down'}");
    post(GROUP, "first");
    assert_outcome("retry");
    assert_that_the_other_lanes_go_on();
    assert_said("rolled|draft|ok|ok");
}

Test(lanes, they_go_on_in_a_cooldown)
{
    open_with_draft("");
    model_will_call("stop_conversation", "{}");
    post(GROUP, "first");
    assert_that_the_other_lanes_go_on();
    assert_said("rolled|draft|ok");
}

Test(lanes, they_go_on_while_the_gate_waits)
{
    open_with_draft("");
    plugin("preprocess", "[{'decision': 'pass', 'delay_ms': 1500}, {'decision': 'pass'}]");
    post(GROUP, "first");
    assert_that_the_other_lanes_go_on();
}

Test(lanes, they_go_on_while_a_tool_runs)
{
    open_with_draft("");
    plugin_with("{'name': 'owner', 'tools': [{'name': 'slow'}]}",
                "{'decision': 'pass', 'delay_ms': 20000}", false);
    model_will_call("slow", "{}");
    post(GROUP, "first");
    assert_that_the_other_lanes_go_on();
}

Test(lanes, they_go_on_while_a_picture_is_described)
{
    open_with_draft("[model.vision]\nbase_url = http://vision\nmodel = eyes");
    model_will(hang);
    ndfc_value *params = ndfc_copy(posting(GROUP, "first", NULL));
    ndfc_value *message = ndfc_copy(ndfc_get(params, "message"));
    ndfc_set_take(message, "images", NDFC_LIST(NDFC_MAP({"data", ndfc_bytes("GIF89a....", 10)})));
    ndfc_set_take(params, "message", message);
    ask_value("post", keep(params));
    cr_assert(ndfc_is(ndfc_last(world.requests), "task", "vision"));
    assert_that_the_other_lanes_go_on();
    assert_has(last_prompt(), "(at last)");
}

Test(lanes, a_turn_goes_on_while_a_send_is_reviewed)
{
    world_open("");
    plugin("review_reply", "[{'decision': 'pass', 'delay_ms': 1500}, {'decision': 'pass'}]");
    post_with(GROUP, "old", "{'from_bot': true}");
    send_text("slow");
    send_text("behind it");
    post(GROUP, "hello");
    assert_said("ok");
    pass_time(2 * SECOND);
    assert_said("ok|slow|behind it");
}

Test(lanes, a_flood_through_slow_intake_does_not_starve_the_turn)
{
    world_open("[context]\nmax_unread = 5");
    plugin("on_message_received", "{'decision': 'pass', 'delay_ms': 100}");
    for (int i = 0; i < 50; i++)
        post(GROUP, "flood");
    pass_time(600);
    assert_requests(2);
    assert_has(last_question(), "(#m6)");
    pass_time(MINUTE);
    assert_requests(11);
}

Test(lanes, an_ignored_message_is_explained_at_once_and_read_with_the_next_turn)
{
    world_open("");
    plugin("on_message_received", "[{'decision': 'pass'}, {'decision': 'stop', 'set': {'ignore': "
                                  "true}}, {'decision': 'pass'}]");
    model_will(hang);
    post(GROUP, "first");
    post(GROUP, "/roll");
    assert_outcome("ignored");
    cr_assert(ndfc_is(ndfc_last(ndfc_get(last_trace(), "messages")), "id", "m2"));
    pass_time(DAY);
    assert_requests(1);
    post(GROUP, "hello");
    assert_has(last_question(), "/roll\n\nNew:");
    cr_assert_null(ndfc_find(ndfc_get(last_trace(), "steps"), "kind", "note"));
}

Test(lanes, the_intake_of_a_message_that_waited_is_in_the_trace_of_its_turn)
{
    world_open("");
    plugin("on_message_received", "{'decision': 'pass', 'delay_ms': 10}");
    model_will(hang);
    post(GROUP, "first");
    pass_time(SECOND);
    post(GROUP, "second");
    post(GROUP, "third");
    pass_time(DAY);
    const ndfc_value *steps = ndfc_get(last_trace(), "steps");
    for (size_t i = 0; i < 3; i++) {
        cr_assert_eq(ndfc_is(ndfc_at(steps, i), "event", "on_message_received"), i < 2);
        cr_assert_eq(ndfc_get_int(ndfc_at(steps, i), "at_us"), 10000 * (int64_t)i);
    }
}

Test(lanes, a_mention_during_the_turn_that_stops_may_end_its_cooldown)
{
    world_open("[plugin]\nenable_stop_direct_message_wake = true\n"
               "stop_direct_message_wake_probability = 1");
    model_will("{'delay_ms': 1000, 'calls': [{'name': 'stop_conversation', 'args': {}}]}");
    post(GROUP, "bye");
    post_with(GROUP, "wait!", "{'mentions_bot': true}");
    pass_time(SECOND);
    assert_said("ok");
}

Test(lanes, a_message_recalled_behind_a_turn_frees_its_place_and_gets_no_answer)
{
    world_open("[limits]\nbacklog = 1");
    model_will(hang);
    post(GROUP, "first");
    post(GROUP, "oops");
    ask("recall", "{'stream_id': 't:group', 'message_id': 'm2'}");
    post(GROUP, "instead");
    pass_time(DAY);
    assert_said("at last|ok");
    assert_lacks(last_prompt(), "oops");
}

Test(lanes, work_that_always_crashes_a_required_plugin_holds_up_nothing_behind_it)
{
    static const char twice[] = "[{'fault': 'crash'}, {'fault': 'crash'}, {'decision': 'pass'}]";
    world_open("");
    plugin_with("{'name': 'a', 'subscribe': [{'event': 'on_media_recognize'}]}", twice, true);
    post_with(GROUP, "poison", "{'images': [{}]}");
    assert_outcome("failed");
    cr_assert_eq(ndfc_count(ask("records", "{'status': 'FAIL'}")), 1);
    plugin_with("{'name': 'b', 'subscribe': [{'event': 'review_reply'}]}", twice, true);
    send_text("poison");
    assert_outcome("failed");
    plugin_with("{'name': 'c', 'subscribe': [{'event': 'on_message_sent'}]}", twice, true);
    send_text("fine");
    post(GROUP, "hello");
    assert_said("fine|ok");
}

/* Plugins' state */

static int64_t count_of(const char *plugin, const char *sender, const char *event)
{
    const ndfc_value *params = keep(NDFC_MAP({"plugin", ndfc_text(plugin)}));
    const ndfc_value *row = ndfc_find(ask_value("state", params), "sender_id", sender);
    return ndfc_get_int(ndfc_get(row, "state"), event);
}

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

static void until_accepted(const char *method, const ndfc_value *params)
{
    while (!is_answered(method, params))
        pass_time(SECOND);
}

/* Three messages and two sends, at times that make the lanes overlap. */
static void talk_in_all_lanes(int64_t restart_ms)
{
    for (int64_t now_ms = 0; now_ms < 260; now_ms++) {
        if (now_ms == 0 || now_ms == 22 || now_ms == 55)
            until_accepted("post", posting(GROUP, "hello", NULL));
        if (now_ms == 28 || now_ms == 75)
            until_accepted("send", json("{'stream_id': 't:group', 'text': 'sent'}"));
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
        int64_t count = count_of("counter", expected[i].sender, expected[i].event);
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
    cr_assert_eq(sql_number(world.store, "SELECT count(counted) FROM conversations", NULL), 0);
}

Test(lanes, a_restart_at_any_moment_counts_every_call_once)
{
    for (int restart_ms = -1; restart_ms < 260; restart_ms += 2) {
        if (world.chat)
            world_close();
        open_with_counter();
        talk_in_all_lanes(restart_ms);
        assert_that_all_counts_once("with a restart at", restart_ms);
    }
}

static int commits_before_failure;

static int fail_when_due(void *unused)
{
    (void)unused;
    return commits_before_failure-- == 0;
}

Test(lanes, whichever_commit_fails_every_call_counts_once)
{
    int number = 0;
    for (commits_before_failure = -1; commits_before_failure < 0; number++) {
        if (world.chat)
            world_close();
        open_with_counter();
        commits_before_failure = number;
        sqlite3_commit_hook(world.store->database, fail_when_due, NULL);
        talk_in_all_lanes(-1);
        sqlite3_commit_hook(world.store->database, NULL, NULL);
        assert_that_all_counts_once("with a failure of commit", number);
    }
    cr_assert_geq(number, 9);
}

Test(lanes, a_repeated_call_gets_the_state_that_it_had_the_first_time)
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
    cr_assert_eq(count_of("counter", "", "before_llm_request"), 2);
    cr_assert_eq(count_of("counter", "", "on_message_received"), 2);
}

Test(lanes, only_a_plugin_with_state_gets_its_calls_one_at_a_time)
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

Test(lanes, a_call_that_waits_for_its_state_goes_on_when_the_plugin_leaves)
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
