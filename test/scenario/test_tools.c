/* Tool calls: duplicates, caps, failures, and who may ask. */
#include "world.h"

TestSuite(tools, .fini = world_close);

static const char seen[] = "{'decision': 'success', 'set': {'result': 'seen'}}";

static void offer_tool(const char *replies)
{
    plugin_with("{'name': 'owner', 'tools': [{'name': 'look'}]}", replies, false);
}

Test(tools, a_result_is_read_in_a_follow_up)
{
    world_open("");
    offer_tool(seen);
    model_will_call("look", "{}");
    post(PRIVATE, "hello");
    cr_assert(ndfc_is(ndfc_last(last_messages()), "content", "seen"));
    cr_assert_str_eq(moves(), "MODEL_TURN TOOL_EXEC FOLLOW_UP TOOL_EXEC WAIT_USER");
}

Test(tools, a_duplicate_is_the_same_arguments_in_any_order_within_one_turn)
{
    world_open("");
    offer_tool(seen);
    model_will_call("look", "{'a': 1, 'b': 2}");
    model_will_call("look", "{'b': 2, 'a': 1}");
    post(PRIVATE, "one");
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 1);
    assert_has(last_prompt(), "already made this call");
    model_will_call("look", "{'a': 1, 'b': 2}");
    post(PRIVATE, "two");
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 2);
}

Test(tools, rounds_and_sends_are_capped)
{
    world_open("[reply]\nmax_tool_rounds = 3\nmax_sends = 2");
    offer_tool(seen);
    for (int i = 0; i < 3; i++)
        model_will_call("look", "{}");
    post(PRIVATE, "one");
    assert_requests(3);
    assert_has(last_reason(), "max_tool_rounds");
    model_will("{'calls': [{'name': 'send_text', 'args': {'content': 'a'}},"
               " {'name': 'send_text', 'args': {'content': 'a'}},"
               " {'name': 'send_text', 'args': {'content': 7}},"
               " {'name': 'send_text', 'args': {'content': 'c'}}]}");
    post(PRIVATE, "two");
    assert_said("a|7");
}

Test(tools, calls_that_cannot_run_are_answered)
{
    world_open("");
    model_will("{'calls': [{'name': 'nothing', 'args': {}}, {'name': 'send_text', 'args': {}},"
               " {'name': 'send_text', 'args': {}, 'error': 'They are cut off.'}]}");
    post(PRIVATE, "hello");
    assert_has(last_prompt(), "no tool of that name");
    assert_has(last_prompt(), "content must hold");
    assert_has(last_prompt(), "They are cut off.");
    assert_said("ok");
}

Test(tools, one_that_fails_is_not_repeated)
{
    world_open("");
    offer_tool("{'fault': 'crash'}");
    model_will_call("look", "{}");
    model_will_call("look", "{}");
    post(PRIVATE, "hello");
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 1);
    assert_has(last_prompt(), "may or may not have taken effect");
}

Test(tools, no_default_runs_after_a_failed_handler_of_run_tool_call)
{
    world_open("");
    offer_tool(seen);
    plugin("run_tool_call", "[{'fault': 'crash'}, {'decision': 'pass'}]");
    model_will_call("look", "{}");
    post(PRIVATE, "hello");
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 0);
    assert_said("ok");
}

Test(tools, a_limited_tool_needs_every_sender_of_the_turn_listed)
{
    world_open("");
    plugin_with("{'name': 'owner', 'tools': [{'name': 'look', 'senders': ['t:boss']}]}", seen,
                false);
    plugin("preprocess", "[{'decision': 'stop', 'set': {'proceed': false}}, {'decision': 'pass'}]");
    post(GROUP, "run it");
    model_will_call("look", "{}");
    post_with(GROUP, "hello", "{'sender_id': 'boss'}");
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 0);
    model_will_call("look", "{}");
    post_with(GROUP, "run it", "{'sender_id': 'boss'}");
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 1);
}

Test(tools, send_text_quotes_only_real_messages_and_mentions_by_name)
{
    world_open("");
    model_will_call("send_text", "{'content': 'a', 'reply_to': '#m1', 'at': '@Ada'}");
    model_will_call("send_text", "{'content': 'b', 'reply_to': 'm99', 'at': 'all'}");
    post(GROUP, "one");
    post(GROUP, "two");
    const ndfc_value *first = ndfc_at(world.delivered, 0);
    const ndfc_value *second = ndfc_at(world.delivered, 1);
    cr_assert(ndfc_is(first, "reply_to", "m1") && ndfc_is(first, "at", "u1"));
    cr_assert(!ndfc_get(second, "reply_to") && !ndfc_get(second, "at"));
}

Test(tools, reasoning_goes_back_and_is_never_shown)
{
    world_open("");
    offer_tool(seen);
    model_will("{'calls': [{'name': 'look', 'args': {}}],"
               " 'vendor': {'origin': 'a', 'fields': {'reasoning_content': 'hidden thought'}}}");
    post(PRIVATE, "hello");
    assert_has(last_prompt(), "hidden thought");
    assert_said("ok");
    const ndfc_value *trace = ask_value("trace", last_trace());
    assert_lacks(as_json(trace), "hidden thought");
}

Test(tools, one_whose_required_owner_is_removed_meanwhile_has_failed)
{
    world_open("");
    plugin_with("{'name': 'owner', 'tools': [{'name': 'look'}]}", "{'fault': 'absent'}", true);
    model_will_call("look", "{}");
    post(PRIVATE, "hello");
    hooks_leave(world.hooks, "owner");
    pass_time(MINUTE);
    assert_has(ndfc_get_text(ndfc_last(last_messages()), "content"), "no plugin is there");
}

Test(tools, tools_run_for_the_sender_whom_a_handler_picks)
{
    world_open("[reply]\ndebounce_ms = 100");
    plugin("pick_trigger_message", "{'decision': 'stop', 'set': {'trigger':"
                                   " {'id': 'm1', 'sender_id': 'u1', 'sender_name': 'Ada'}}}");
    plugin("before_tool_call", "{'decision': 'pass'}");
    plugin_with("{'name': 'owner', 'state_version': 1, 'tools': [{'name': 'pay'}]}",
                "{'decision': 'pass', 'sender_state': 'paid', 'delay_ms': 100}", false);
    model_will("{'calls': [{'name': 'pay', 'args': {'n': 1}}, {'name': 'pay', 'args': {'n': 2}}]}");
    post(GROUP, "pay for me");
    post_with(GROUP, "hm", "{'sender_id': 'u2', 'sender_name': 'Bo'}");
    pass_time(150);
    world_restart(0);
    pass_time(MINUTE);
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 2);
    for (size_t i = 0; i < 2; i++) {
        cr_assert(ndfc_is(ndfc_at(calls_of("before_tool_call"), i), "sender_id", "u1"));
        cr_assert(ndfc_is(ndfc_at(calls_of("call_tool"), i), "sender_id", "u1"));
        cr_assert(ndfc_is(ndfc_at(calls_of("call_tool"), i), "sender_name", "Ada"));
    }
    cr_assert(ndfc_is(ndfc_at(ask("state", "{'plugin': 'owner'}"), 0), "sender_id", "u1"));
}
