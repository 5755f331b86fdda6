/* For each event, a handler that replaces it and so changes the outcome. */
#include "world.h"

static void open_plain_world(void)
{
    world_open("");
}

TestSuite(events, .init = open_plain_world, .fini = world_close);

static void replace(const char *event, const char *set)
{
    plugin(event, ndfc_as_text(keep(ndfc_textf("{'decision': 'stop', 'set': %s}", set))));
}

static void offer_tool(void)
{
    plugin_with("{'name': 'owner', 'tools': [{'name': 'look'}]}",
                "{'decision': 'success', 'set': {'result': 'seen'}}", false);
    model_will_call("look", "{'at': 'sky'}");
}

Test(events, preprocess)
{
    replace("preprocess", "{'proceed': true, 'mutations': 'Be merry.'}");
    post(GROUP, "one");
    assert_has(last_question(), "Be merry.");
    replace("preprocess", "{'proceed': false, 'reason': 'not today'}");
    post(GROUP, "two");
    assert_requests(1);
    assert_has(last_reason(), "not today");
    assert_has(ndfc_get_text(ndfc_last(calls_of("preprocess")), "history_text"), "You: ok");
}

Test(events, fetch_unreads)
{
    replace("fetch_unreads", "{'messages': [{'id': 'x', 'sender_id': 'bo', 'text': 'other'}]}");
    post(GROUP, "hello");
    assert_has(last_question(), "bo@2 (#x): other");
    assert_lacks(last_question(), "hello");
    replace("fetch_unreads", "{'messages': []}");
    post(GROUP, "more");
    assert_requests(1);
}

Test(events, format_unread_line)
{
    replace("format_unread_line", "{'formatted_line': 'A LINE'}");
    post(GROUP, "hello");
    assert_has(last_question(), "A LINE");
    assert_lacks(last_question(), "hello");
}

Test(events, flush_unreads)
{
    replace("flush_unreads", "{'flushed_count': 0}");
    post(GROUP, "first");
    post(GROUP, "second");
    assert_has(last_question(), "first");
    assert_requests(2);
}

Test(events, create_request)
{
    replace("create_request", "{'task_name': 'big', 'request_name': 'n', 'request': {'top_p': 1}}");
    post(GROUP, "hello");
    const ndfc_value *request = ndfc_last(world.requests);
    cr_assert(ndfc_is(request, "task", "big") && ndfc_is(request, "name", "n"));
    cr_assert_eq(ndfc_get_int(ndfc_get(request, "options"), "top_p"), 1);
}

Test(events, inject_usables)
{
    replace("inject_usables", "{'extra_tools': [{'name': 'only'}, {'name': 'not legal'}]}");
    post(GROUP, "hello");
    const ndfc_value *tools = ndfc_get(ndfc_last(world.requests), "tools");
    cr_assert_eq(ndfc_count(tools), 1);
    cr_assert(ndfc_is(ndfc_get(ndfc_at(tools, 0), "function"), "name", "only"));
    assert_has(last_prompt(), "There is no tool of that name.");
}

Test(events, inject_unread_payload)
{
    replace("inject_unread_payload", "{'formatted_text': 'JUST THIS'}");
    post(GROUP, "hello");
    cr_assert_str_eq(last_question(), "JUST THIS");
    replace("inject_unread_payload", "{'skip': true}");
    post(GROUP, "secret");
    assert_lacks(last_prompt(), "secret");
}

Test(events, build_history_text)
{
    post(GROUP, "hello");
    replace("build_history_text", "{'lines': ['A SUMMARY']}");
    post(GROUP, "again");
    assert_has(last_question(), "A SUMMARY");
    assert_lacks(last_prompt(), "hello");
}

Test(events, build_negative_extra)
{
    plugin("build_negative_extra", "{'decision': 'success', 'set': {'fragments': ['No puns.']}}");
    post(GROUP, "one");
    assert_has(last_question(), "No puns.\n[note] Do not repeat yourself");
    replace("build_negative_extra", "{'fragments': ['No puns.']}");
    post(GROUP, "two");
    assert_lacks(last_question(), "Do not repeat yourself");
}

Test(events, pick_trigger_message)
{
    replace("pick_trigger_message", "{'trigger': {'id': 'x', 'sender_id': 'bo'}}");
    post(GROUP, "hello");
    cr_assert(ndfc_is(ndfc_get(ndfc_last(world.delivered), "trigger"), "id", "x"));
}

Test(events, build_resume_prompt)
{
    replace("build_resume_prompt", "{'prompt': 'RISE'}");
    post(GROUP, "hello");
    ask("resume", "{'stream_id': 't:group'}");
    assert_has(last_question(), "RISE");
    assert_lacks(last_question(), "woken");
}

Test(events, dedupe_tool_call)
{
    replace("dedupe_tool_call", "{'is_duplicate': true}");
    post(GROUP, "hello");
    assert_said("");
}

Test(events, run_tool_call)
{
    offer_tool();
    plugin("run_tool_call", "[{'decision': 'success', 'set': {'results': [{'n': 4}]}},"
                            " {'decision': 'pass'}]");
    post(GROUP, "hello");
    assert_has(last_prompt(), "{\\\"n\\\":4}");
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 0);
    assert_said("ok");
}

Test(events, format_tool_result)
{
    offer_tool();
    replace("format_tool_result", "{'result_text': 'REWRITTEN'}");
    post(GROUP, "hello");
    assert_has(last_prompt(), "REWRITTEN");
    assert_lacks(last_prompt(), "seen");
}

Test(events, compute_cooldown)
{
    replace("compute_cooldown", "{'cooldown_seconds': 7}");
    model_will_call("stop_conversation", "{'minutes': 60}");
    post(GROUP, "bye");
    post(GROUP, "wait");
    pass_time(7 * SECOND - 1);
    assert_said("");
    pass_time(1);
    assert_said("ok");
}

Test(events, compute_stop_wake)
{
    replace("compute_stop_wake", "{'probability': 1}");
    model_will_call("stop_conversation", "{}");
    post(PRIVATE, "bye");
    post(PRIVATE, "wait");
    assert_said("ok");
}

Test(events, session_transition)
{
    plugin("session_transition", "{'decision': 'stop'}");
    post(GROUP, "hello");
    const ndfc_value *last = ndfc_last(calls_of("session_transition"));
    cr_assert(ndfc_is(last, "from_phase", "TOOL_EXEC") && ndfc_is(last, "turn_result", "replied"));
    cr_assert_eq(ndfc_count(calls_of("session_transition")), 3);
    cr_assert_str_eq(moves(), "");
}

Test(events, on_message_received)
{
    replace("on_message_received", "{'ignore': true, 'reason': 'spam'}");
    post(GROUP, "first");
    assert_outcome("ignored");
    replace("on_message_received", "{'message': {'id': 'x', 'sender_id': 'u1', 'text': 'edited'}}");
    post(GROUP, "second");
    assert_has(last_question(), "(#m1): first\n\nNew:\n\n[08:00] Ada@1 (#m2): edited");
}

Test(events, a_partial_message_changes_only_its_fields)
{
    replace("on_message_received", "{'message': {'text': 'edited', 'reply_to': null}}");
    post_with(GROUP, "hello", "{'mentions_bot': true, 'reply_to': 'q', 'extra': {'a': 1}}");
    const ndfc_value *stored = ndfc_at(ask("messages", "{'stream_id': 't:group'}"), 0);
    const ndfc_value *message = ndfc_get(stored, "message");
    cr_assert(ndfc_is(message, "text", "edited") && ndfc_is(message, "sender_name", "Ada"));
    cr_assert(ndfc_get_bool(message, "mentions_bot") && ndfc_get(message, "extra"));
    cr_assert_null(ndfc_get(message, "reply_to"));
}

Test(events, a_whole_message_drops_what_it_leaves_out)
{
    replace("on_message_received",
            "{'message': {'id': 'm1', 'sender_id': 'u1', 'sender_name': 'Ada', 'text': 'look',"
            " 'time': 1, 'mentions_bot': false, 'reply_to_bot': false, 'from_bot': false}}");
    post_with(GROUP, "look", "{'images': [{'description': 'a cat'}]}");
    assert_lacks(last_question(), "a cat");
}

Test(events, on_media_recognize)
{
    replace("on_media_recognize", "{'description': 'a cat'}");
    post_with(GROUP, "look", "{'images': [{}]}");
    assert_has(last_question(), "look [图片-1] (a cat)");
}

Test(events, on_prompt_build)
{
    replace("on_prompt_build", "{'template': 'Say {word}.', 'values': {'word': '{hi}', 'hi': 1}}");
    post(GROUP, "hello");
    cr_assert(ndfc_is(ndfc_at(last_messages(), 0), "content", "Say {hi}."));
    cr_assert_str_eq(last_question(), "Say {hi}.");
}

Test(events, before_llm_request)
{
    plugin("before_llm_request",
           "[{'decision': 'stop', 'set': {'payloads': [{'role': 'user', 'content': 'ONLY'}],"
           " 'tools': []}}, {'decision': 'pass'}]");
    post(GROUP, "hello");
    cr_assert_str_eq(last_prompt(), "[{\"role\":\"user\",\"content\":\"ONLY\"}]");
    cr_assert_eq(ndfc_count(ndfc_get(ndfc_last(world.requests), "tools")), 0);
    post(GROUP, "again");
    assert_lacks(last_prompt(), "ONLY");
    cr_assert(ndfc_equal(ndfc_get(ndfc_last(calls_of("before_llm_request")), "payloads"),
                         last_messages()));
}

Test(events, after_llm_request)
{
    replace("after_llm_request",
            "{'tool_calls': [{'name': 'send_text', 'args': {'content': 'instead'}}]}");
    post(GROUP, "one");
    post(GROUP, "two");
    assert_said("instead|instead");
}

Test(events, before_tool_call)
{
    offer_tool();
    replace("before_tool_call", "{'args': {'at': 'sea'}}");
    post(GROUP, "one");
    cr_assert(ndfc_is(ndfc_get(ndfc_last(calls_of("call_tool")), "args"), "at", "sea"));
    replace("before_tool_call", "{'deny': 'Too nosy.'}");
    model_will_call("look", "{}");
    post(GROUP, "two");
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 1);
    assert_has(last_prompt(), "Not allowed. Too nosy.");
}

Test(events, before_action_call)
{
    replace("before_action_call", "{'deny': true}");
    post(GROUP, "hello");
    assert_said("");
    assert_has(last_reason(), "denied send_text");
}

Test(events, after_tool_call)
{
    offer_tool();
    replace("after_tool_call", "{'result': 'CHANGED'}");
    post(GROUP, "hello");
    cr_assert(ndfc_is(ndfc_last(calls_of("after_tool_call")), "result", "seen"));
    assert_has(last_prompt(), "CHANGED");
}

Test(events, after_action_call)
{
    replace("after_action_call", "{'result': 'CHANGED'}");
    post(GROUP, "one");
    post(GROUP, "two");
    assert_has(last_prompt(), "CHANGED");
}

Test(events, on_chatter_step)
{
    replace("on_chatter_step", "{'continue': false}");
    post(GROUP, "hello");
    assert_requests(0);
    assert_outcome("refused");
}

/* These two have no field to set: what a handler can change is its state, and so later turns. */
Test(events, after_chatter_step_and_on_message_sent)
{
    plugin_with("{'name': 'p', 'state_version': 1, 'subscribe': [{'event': 'after_chatter_step'},"
                " {'event': 'on_message_sent'}]}",
                "[{'decision': 'stop', 'state': 1}, {'decision': 'stop', 'state': 2},"
                " {'decision': 'pass'}]",
                false);
    post(GROUP, "hello");
    cr_assert(ndfc_holds_text(ndfc_get(ndfc_last(calls_of("after_chatter_step")), "used_tools"),
                              "send_text"));
    cr_assert(ndfc_is(ndfc_last(calls_of("on_message_sent")), "text", "ok"));
    cr_assert_eq(ndfc_get_int(ndfc_last(world.calls), "state"), 1);
    post(GROUP, "again");
    cr_assert_eq(ndfc_get_int(ndfc_last(world.calls), "state"), 2);
}

Test(events, review_reply)
{
    replace("review_reply", "{'text': 'edited'}");
    post(GROUP, "one");
    replace("review_reply", "{'verdict': 'drop', 'reason': 'rude'}");
    post(GROUP, "two");
    assert_said("edited");
    assert_has(last_reason(), "rude");
}

Test(events, on_turn_end_and_after_complete)
{
    plugin("on_turn_end", "{'decision': 'pass'}");
    plugin("after_complete", "{'decision': 'pass'}");
    post(GROUP, "hello");
    cr_assert(ndfc_is(ndfc_last(calls_of("on_turn_end")), "outcome", "replied"));
    model_will("{'text': 'four'}");
    cr_assert(
        ndfc_is(ask("complete", "{'prompt': '2+2', 'stream_id': 't:group'}"), "text", "four"));
    cr_assert_eq(ndfc_count(calls_of("after_complete")), 1);
}

/* The chain itself */

static void subscribe(const char *name, int weight, const char *reply)
{
    plugin_with(
        ndfc_as_text(keep(ndfc_textf("{'name': '%s', 'subscribe': [{'event': 'neo_default_chatter:"
                                     "format_unread_line', 'weight': %d}]}",
                                     name, weight))),
        reply, false);
}

Test(events, handlers_run_by_weight_and_name_with_the_default_after_zero)
{
    subscribe("late", -1, "{'decision': 'pass'}");
    subscribe("b", 0, "{'decision': 'pass'}");
    subscribe("a", 0, "{'decision': 'pass'}");
    subscribe("z", 5, "{'decision': 'pass'}");
    post(GROUP, "hello");
    const ndfc_value *steps = ndfc_get(last_trace(), "steps");
    const char *const order[] = {"z", "a", "b", "late"};
    for (size_t i = 0; i < NDFC_COUNT(order); i++)
        cr_assert(ndfc_is(ndfc_at(steps, i), "plugin", order[i]));
    cr_assert(ndfc_is(ndfc_at(calls_of("format_unread_line"), 2), "formatted_line", ""));
    assert_has(ndfc_get_text(ndfc_at(calls_of("format_unread_line"), 3), "formatted_line"),
               "hello");
}

Test(events, a_bad_set_is_refused_whole)
{
    subscribe("bad", 1, "{'decision': 'stop', 'set': {'formatted_line': 'X', 'time_format': ''}}");
    post(GROUP, "hello");
    assert_has(last_question(), "hello");
    assert_has(ndfc_as_text(ndfc_at(world.log, 0)), "time_format");
}
