/* Intake, the turn and delivery, side by side. */
#include "world.h"

TestSuite(lanes, .fini = world_close);

static const char pass[] = "{'decision': 'pass'}";
static const char hang[] = "{'text': 'at last', 'delay_ms': 600000}";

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

Test(lanes, commands_in_a_flood_do_not_starve_the_turn)
{
    world_open("[context]\nmax_unread = 5");
    plugin("on_message_received", "{'decision': 'pass', 'delay_ms': 100}");
    plugin("on_message_sent", pass);
    for (int i = 0; i < 40; i++)
        post(GROUP, "flood");
    pass_time(50);
    for (int i = 0; i < 30; i++) {
        send_text("rolled");
        pass_time(100);
    }
    cr_assert_geq(ndfc_count(world.requests), 6);
}

Test(lanes, a_send_during_the_first_gate_is_read_once)
{
    world_open("");
    plugin("preprocess", "{'decision': 'pass', 'delay_ms': 1000}");
    post(GROUP, "first");
    send_text("rolled");
    pass_time(MINUTE);
    post(GROUP, "second");
    pass_time(MINUTE);
    assert_has(last_prompt(), "rolled");
    assert_lacks(strstr(last_prompt(), "rolled") + 1, "rolled");
}

Test(lanes, messages_that_come_during_the_gate_are_debounced_anew)
{
    world_open("[reply]\ndebounce_ms = 1000");
    plugin("preprocess", "{'decision': 'pass', 'delay_ms': 1500}");
    for (size_t i = 0; i < 12; i++) {
        post(GROUP, "typing");
        pass_time(999);
        cr_assert_eq(ndfc_count(calls_of("preprocess")), i);
        pass_time(1201);
    }
}

Test(lanes, an_image_is_described_once_although_its_turn_begins_again)
{
    world_open("[reply]\ndebounce_ms = 100");
    plugin("on_media_recognize", "{'decision': 'success', 'set': {'description': 'a cat'}}");
    plugin("preprocess", "{'decision': 'pass', 'delay_ms': 1000}");
    post_with(GROUP, "look", "{'images': [{}]}");
    post(GROUP, "oops");
    pass_time(500);
    ask("recall", "{'stream_id': 't:group', 'message_id': 'm2'}");
    pass_time(SECOND);
    world_restart(0);
    pass_time(MINUTE);
    cr_assert_eq(ndfc_count(calls_of("on_media_recognize")), 1);
    assert_has(last_question(), "(a cat)");
}

static void ignore_answer(void *context, const ndfc_value *answer, const char *error,
                          const char *code)
{
    (void)context, (void)answer, (void)error, (void)code;
}

Test(lanes, a_model_call_is_charged_to_the_run_that_waits_for_its_plugin)
{
    static const char *const senders[] = {[2] = "u2", [3] = "u1"};
    world_open("");
    plugin("on_message_received", "[{'decision': 'pass'}, {'decision': 'pass', 'delay_ms': 500}]");
    plugin("preprocess", "{'decision': 'pass', 'delay_ms': 1000}");
    plugin("after_complete", pass);
    post(GROUP, "at the gate");
    pass_time(10);
    post_with(GROUP, "in intake", "{'sender_id': 'u2'}");
    for (int pid = 2; pid <= 3; pid++) {
        chat_ask_from(world.chat, pid, "complete", json("{'stream_id': 't:group', 'prompt': '?'}"),
                      ignore_answer, NULL);
        pass_time(0);
        cr_assert(ndfc_is(ndfc_last(calls_of("after_complete")), "sender_id", senders[pid]));
    }
}
