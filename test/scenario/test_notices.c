/* Notices, the mute, and calls to the platform. */
#include "world.h"

TestSuite(notices, .fini = world_close);

#define JOINED                                                                                    \
    "{'stream_id': 't:group', 'kind': 'joined', 'sender_id': 'u9', 'id': 'n1', 'data': {'name': " \
    "'Bo'}}"
#define MUTED "{'stream_id': 't:group', 'kind': 'muted'}"
#define MUTED_A_MINUTE "{'stream_id': 't:group', 'kind': 'muted', 'data': {'seconds': 60}}"
#define UNMUTED "{'stream_id': 't:group', 'kind': 'unmuted'}"
#define WELCOME "{'decision': 'success', 'set': {'reply': 'Hi, *Bo*. Sit down.'}}"
#define KICK "{'stream_id': 't:group', 'action': 'kick', 'params': {'user_id': 9}}"

static const ndfc_value *last_reply(void)
{
    return ndfc_at(ask("replies", "{}"), 0);
}

Test(notices, a_reply_goes_out_whole_and_as_it_stands)
{
    world_open("[reply]\nauto_publish = false");
    plugin("review_reply", "{'decision': 'success', 'set': {'verdict': 'drop'}}");
    plugin("on_notice", WELCOME);
    ask("notify", JOINED);
    assert_said("Hi, *Bo*. Sit down.");
    cr_assert_not(ndfc_get_bool(ndfc_last(world.delivered), "markdown"));
    const ndfc_value *call = ndfc_last(calls_of("on_notice"));
    cr_assert(ndfc_is(call, "kind", "joined") && ndfc_is(call, "sender_id", "u9") &&
              ndfc_is(call, "sender_name", "Bo") && ndfc_is(call, "chat_type", "group"));
    assert_outcome("replied");
    assert_requests(0);
}

Test(notices, the_model_reads_what_a_plugin_replied)
{
    world_open("");
    plugin("on_notice", WELCOME);
    post(GROUP, "before");
    ask("notify", JOINED);
    post(GROUP, "after");
    assert_has(last_question(), "Sit down.");
}

Test(notices, a_second_one_with_the_same_id_is_a_duplicate_across_a_restart)
{
    world_open("");
    plugin("on_notice", WELCOME);
    cr_assert_not(ndfc_get_bool(ask("notify", JOINED), "duplicate"));
    world_restart(SECOND);
    cr_assert(ndfc_get_bool(ask("notify", JOINED), "duplicate"));
    assert_said("Hi, *Bo*. Sit down.");
}

Test(notices, one_that_a_crash_cut_off_is_answered_and_counted_once)
{
    world_open("");
    plugin_with("{'name': 'counter', 'state_version': 1, 'subscribe': [{'event': 'on_notice'}]}",
                "{'decision': 'success', 'set': {'reply': 'hi'}, 'counts': true, 'delay_ms': 500}",
                true);
    ask("notify", JOINED);
    world_restart(SECOND);
    pass_time(SECOND);
    world_restart(SECOND);
    pass_time(SECOND);
    assert_said("hi");
    cr_assert_eq(count_of("u9", "on_notice"), 1);
}

Test(notices, one_is_answered_while_the_model_thinks)
{
    world_open("");
    plugin("on_notice", WELCOME);
    model_will("{'text': 'late', 'delay_ms': 60000}");
    post(GROUP, "hello");
    ask("notify", JOINED);
    assert_said("Hi, *Bo*. Sit down.");
}

Test(notices, only_one_that_a_plugin_saw_is_traced)
{
    world_open("");
    ask("notify", JOINED);
    cr_assert_eq(ndfc_count(ask("traces", "{}")), 0);
    plugin("on_notice", "{'decision': 'pass'}");
    ask("notify", "{'stream_id': 't:group', 'kind': 'poke'}");
    assert_has(last_reason(), "reply to the notice \"poke\"");
    assert_said("");
}

Test(notices, a_reply_that_cannot_be_sent_is_explained)
{
    world_open("");
    plugin("on_notice", "{'decision': 'success', 'set': {'reply': 'see',"
                        " 'attachments': [{'kind': 'image', 'ref': 404}]}}");
    ask("notify", JOINED);
    assert_outcome("dropped");
    assert_has(last_reason(), "404");
    assert_said("");
}

Test(notices, data_is_bounded)
{
    world_open("[limits]\nmessage_bytes = 1024");
    char *params = ndfc_format("{'stream_id': 't:g', 'kind': 'poke', 'data': {'a': '%02000d'}}", 0);
    assert_has(refusal("notify", params), "notify.data is over the limit");
    free(params);
}

/* The mute */

Test(notices, six_mentions_of_a_muted_bot_cost_nothing)
{
    world_open("");
    ask("notify", MUTED);
    for (int i = 0; i < 6; i++) {
        post_with(GROUP, "are you there?", "{'mentions_bot': true}");
        assert_outcome("muted");
        world_restart(DAY);
    }
    ask("notify", UNMUTED);
    pass_time(MINUTE);
    assert_requests(0);
    assert_said("");

    post(GROUP, "and now?");
    assert_said("ok");
    assert_has(last_question(), "are you there?");
}

Test(notices, a_mute_ends_with_its_time_and_holds_in_one_conversation)
{
    world_open("");
    ask("notify", MUTED_A_MINUTE);
    const ndfc_value *listed = ndfc_at(ndfc_get(ask("conversations", "{}"), "items"), 0);
    cr_assert_eq(ndfc_get_int(listed, "muted_until"), START_SECONDS + 60);
    post(PRIVATE, "hello");
    assert_said("ok");
    pass_time(MINUTE - 1);
    post(GROUP, "early");
    assert_requests(1);
    pass_time(1);
    post(GROUP, "on time");
    assert_said("ok|ok");
}

Test(notices, a_reply_that_was_being_written_waits_for_the_end_of_the_mute)
{
    world_open("");
    model_will("{'text': 'late', 'delay_ms': 500}");
    post(GROUP, "hello");
    ask("notify", MUTED);
    pass_time(10 * MINUTE);
    assert_said("");
    cr_assert_str_eq(ndfc_get_text(last_reply(), "error"), "the bot is muted there");
    ask("notify", UNMUTED);
    assert_said("late");
}

Test(notices, a_mute_stops_a_split_reply_between_its_parts)
{
    world_open("");
    plugin("review_reply", "{'decision': 'success', 'set': {'parts':"
                           " [{'text': 'a'}, {'text': 'b', 'delay_ms': 800}]}}");
    post(GROUP, "hello");
    ask("notify", MUTED_A_MINUTE);
    pass_time(MINUTE - 1);
    assert_said("a");
    pass_time(SECOND);
    assert_said("a|b");
}

Test(notices, a_reply_does_not_outlast_a_long_mute)
{
    world_open("");
    ask("notify", MUTED);
    send_text("stale");
    pass_time(DAY);
    ask("notify", UNMUTED);
    assert_said("");
    cr_assert_str_eq(ndfc_get_text(last_reply(), "state"), "expired");
}

Test(notices, a_turn_that_falls_due_in_a_mute_waits)
{
    world_open("[reply]\ndebounce_ms = 1000");
    post(GROUP, "hello");
    ask("notify", MUTED_A_MINUTE);
    ask("resume", "{'stream_id': 't:group'}");
    ask("settle", "{'stream_id': 't:group'}");
    pass_time(MINUTE - 1);
    assert_requests(0);
    pass_time(1);
    assert_said("ok");
}

/* The platform's own calls */

static void adapter_will(const char *replies, bool required)
{
    plugin_with("{'name': 'adapter', 'platform': 't'}", replies, required);
}

Test(notices, a_platform_call_is_answered_with_its_result)
{
    world_open("");
    adapter_will("{'decision': 'success', 'set': {'result': {'done': true}}}", false);
    cr_assert(ndfc_get_bool(ask("platform_call", KICK), "done"));
    const ndfc_value *call = ndfc_last(calls_of("call_platform"));
    cr_assert(ndfc_is(call, "action", "kick") && ndfc_is(call, "stream_id", GROUP));
    cr_assert_eq(ndfc_get_int(ndfc_get(call, "params"), "user_id"), 9);
}

Test(notices, a_platform_call_that_fails_is_explained_and_never_repeated)
{
    static const char *const cases[][2] = {
        {"{'error': 'not an admin'}", "not an admin"},
        {"{'fault': 'crash'}", "died"},
        {"{'decision': 'pass'}", "does not take call_platform"},
    };
    world_open("");
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        adapter_will(cases[i][0], true);
        assert_has(refusal("platform_call", KICK), cases[i][1]);
        pass_time(MINUTE);
        cr_assert_eq(ndfc_count(calls_of("call_platform")), i + 1);
    }
    assert_has(refusal("platform_call", "{'stream_id': 'qq:1', 'action': 'kick'}"),
               "no adapter for the platform qq");
}
