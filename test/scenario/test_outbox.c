/* Delivery and drafts. */
#include "world.h"

TestSuite(outbox, .fini = world_close);

static void adapter_will(const char *replies)
{
    plugin_with("{'name': 'adapter', 'platform': 't'}", replies, false);
}

static void assert_state(const char *state)
{
    cr_assert_str_eq(ndfc_get_text(ndfc_at(ask("replies", "{}"), 0), "state"), state);
}

static bool have_same_id(size_t left, size_t right)
{
    return ndfc_equal(ndfc_get(ndfc_at(world.delivered, left), "reply_id"),
                      ndfc_get(ndfc_at(world.delivered, right), "reply_id"));
}

Test(outbox, parts_go_in_order_after_their_delays)
{
    world_open("");
    plugin("review_reply", "{'decision': 'success', 'set': {'parts':"
                           " [{'text': 'a'}, {'text': 'b', 'delay_ms': 800}]}}");
    post(PRIVATE, "hello");
    pass_time(799);
    assert_said("a");
    pass_time(1);
    assert_said("a|b");
    cr_assert_not(have_same_id(0, 1));
}

Test(outbox, a_failed_send_is_tried_again_and_holds_back_the_next)
{
    world_open("");
    adapter_will("[{'decision': 'success', 'set': {'status': 'failed', 'retry_after_ms': 3000}},"
                 " {'decision': 'success'}]");
    model_will_say("first");
    post(PRIVATE, "one");
    post(PRIVATE, "two");
    pass_time(2999);
    assert_said("first");
    pass_time(1);
    assert_said("first|first|ok");
    cr_assert(have_same_id(0, 1));
}

Test(outbox, a_permanent_failure_is_listed)
{
    world_open("");
    adapter_will("{'decision': 'success', 'set': {'status': 'failed', 'permanent': true}}");
    post(PRIVATE, "hello");
    pass_time(MINUTE);
    assert_said("ok");
    assert_state("failed");
}

Test(outbox, a_timeout_is_unknown_until_the_operator_decides)
{
    world_open("");
    adapter_will("[{'fault': 'late'}, {'decision': 'success'}]");
    post(PRIVATE, "hello");
    pass_time(10 * MINUTE);
    assert_said("ok");
    assert_state("unknown");
    ask("approve", "{'ids': [1]}");
    assert_state("sent");
}

Test(outbox, a_crash_between_send_and_answer_is_unknown)
{
    world_open("");
    adapter_will("{'decision': 'success', 'delay_ms': 1000}");
    post(PRIVATE, "hello");
    world_restart(0);
    pass_time(MINUTE);
    assert_said("ok");
    assert_state("unknown");
}

Test(outbox, an_idempotent_adapter_gets_it_again)
{
    world_open("");
    plugin_with("{'name': 'adapter', 'platform': 't', 'idempotent': true}",
                "[{'fault': 'crash'}, {'decision': 'success', 'delay_ms': 5000}]", false);
    post(PRIVATE, "hello");
    pass_time(2 * SECOND);
    world_restart(0);
    pass_time(MINUTE);
    assert_said("ok|ok|ok");
    cr_assert(have_same_id(0, 2));
    assert_state("sent");
}

Test(outbox, a_reply_waits_for_its_adapter_until_it_is_stale)
{
    world_open("");
    hooks_leave(world.hooks, "adapter");
    model_will_say("stale");
    post(PRIVATE, "one");
    pass_time(59 * MINUTE);
    post(PRIVATE, "two");
    assert_state("queued");
    pass_time(2 * MINUTE);
    adapter_will("{'decision': 'success'}");
    pass_time(0);
    assert_said("ok");
    cr_assert_eq(ndfc_count(ask("replies", "{'state': 'expired'}")), 1);
}

Test(outbox, drafts_survive_a_restart_and_are_edited_approved_or_rejected)
{
    world_open("[reply]\nauto_publish = false");
    for (int i = 0; i < 3; i++)
        post(PRIVATE, "hello");
    assert_outcome("drafted");
    world_restart(DAY);
    ask("edit_draft", "{'id': 1, 'text': 'edited'}");
    assert_has(refusal("approve", "{'ids': [1, 9]}"), "no reply 9");
    assert_said("");
    cr_assert_eq(ndfc_get_int(ask("approve", "{'ids': [2, 1, 1]}"), "count"), 2);
    ask("reject", "{'ids': [3]}");
    assert_said("edited|ok");
    assert_has(refusal("approve", "{'ids': [1]}"), "already sent");
    assert_has(refusal("approve", "{'ids': [3]}"), "already rejected");
}

Test(outbox, the_verdict_draft_keeps_its_parts)
{
    world_open("");
    plugin("review_reply", "{'decision': 'success', 'set': {'verdict': 'draft',"
                           " 'parts': [{'text': 'a'}, {'text': 'b'}]}}");
    post(PRIVATE, "hello");
    assert_said("");
    ask("approve", "{'ids': [1]}");
    assert_said("a|b");
}

Test(outbox, send_speaks_first_through_the_review)
{
    world_open("");
    plugin("review_reply", "{'decision': 'success', 'set': {'text': 'REVIEWED'}}");
    ask("send", "{'stream_id': 't:new', 'text': 'hello'}");
    assert_said("REVIEWED");
    assert_requests(0);
}

Test(outbox, a_reply_enters_the_history_even_under_an_id_that_was_used)
{
    world_open("");
    plugin_with("{'name': 'adapter', 'platform': 't'}",
                "{'decision': 'success', 'set': {'message_id': 'same'}}", false);
    model_will_say("one");
    model_will_say("two");
    post(COMMENT, "a");
    post(COMMENT, "b");
    post(COMMENT, "c");
    assert_has(last_question(), "You: one");
    assert_has(last_question(), "You: two");
}

Test(outbox, state_from_a_delivery_reaches_the_turn_under_way)
{
    world_open("[plugin]\nenable_action_suspend = false");
    plugin_with("{'name': 'adapter', 'platform': 't', 'state_version': 1,"
                " 'subscribe': [{'event': 'after_llm_request'}]}",
                "[{'decision': 'pass', 'state': 1}, {'decision': 'success', 'state': 2},"
                " {'decision': 'pass'}]",
                false);
    model_will_say("one");
    model_will("{'text': 'done', 'delay_ms': 1000}");
    post(PRIVATE, "hello");
    pass_time(SECOND);
    cr_assert(ndfc_is(ndfc_at(world.calls, 1), "event", "deliver"));
    cr_assert_eq(ndfc_get_int(ndfc_at(world.calls, 2), "state"), 2);
}

Test(outbox, an_adapter_that_only_passes_is_told_why_that_is_unknown)
{
    world_open("");
    plugin_with("{'name': 'adapter', 'platform': 't'}", "{'decision': 'pass'}", false);
    post(PRIVATE, "hello");
    const ndfc_value *reply = ndfc_at(ask("replies", "{'state': 'unknown'}"), 0);
    assert_has(ndfc_get_text(reply, "error"), "the adapter answered pass");
}

static void fail_once(const char *fields)
{
    world_open("");
    adapter_will(ndfc_as_text(keep(ndfc_textf(
        "[{'decision': 'success', 'set': {'status': 'failed'%s}}, {'decision': 'success'}]",
        fields))));
    post(PRIVATE, "hello");
}

Test(outbox, the_wait_that_an_adapter_asks_for_holds)
{
    fail_once(", 'retry_after_ms': 1800000");
    plugin("preprocess", "{'decision': 'pass'}");
    plugin_with("{'name': 'other', 'platform': 'other'}", "{'decision': 'success'}", false);
    hooks_reconnected(world.hooks, "other");
    hooks_leave(world.hooks, "preprocess");
    adapter_will("{'decision': 'success'}");
    pass_time(10 * MINUTE);
    world_restart(10 * MINUTE);
    pass_time(10 * MINUTE - 1);
    assert_said("ok");
    pass_time(1);
    assert_said("ok|ok");
}

Test(outbox, an_adapter_that_reconnects_ends_its_own_wait)
{
    fail_once(", 'retry_after_ms': 1800000");
    hooks_reconnected(world.hooks, "t");
    pass_time(0);
    assert_state("sent");
}

Test(outbox, an_adapter_that_starts_ends_the_hosts_back_off)
{
    fail_once("");
    plugin("preprocess", "{'decision': 'pass'}");
    pass_time(0);
    assert_state("queued");
    adapter_will("{'decision': 'success'}");
    pass_time(0);
    assert_state("sent");
}
