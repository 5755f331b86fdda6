/* Restarts, failing plugins, a failing store and a clock that jumps. */
#include "world.h"

#include <stdlib.h>

#include "chat/conversation/conversation.h"
#include "proto/codec.h"
#include "store/sql.h"
#include "store/values.h"

TestSuite(recovery, .fini = world_close);

static size_t count_in(const char *text, const char *piece)
{
    size_t count = 0;
    for (const char *found = strstr(text, piece); found; found = strstr(found + 1, piece))
        count++;
    return count;
}

/* Every handler, the tool and the model take 10 ms, so some restart falls inside each step. */
static void interrupt_a_turn(int64_t after_ms)
{
    static const char slow[] = "{'decision': 'pass', 'delay_ms': 10}";
    world_open("");
    for (event_id event = EVENT_NONE + 1; schema_events[event].name; event++)
        if (!schema_events[event].direct && event != EVENT_RUN_TOOL_CALL &&
            event != EVENT_AFTER_LLM_REQUEST)
            plugin(schema_events[event].short_name, slow);
    plugin_with("{'name': 'owner', 'tools': [{'name': 'act', 'action': true}]}", slow, false);
    for (int i = 0; i < 3; i++)
        model_will(
            "{'delay_ms': 10, 'calls': [{'name': 'send_text', 'args': {'content': 'one'}},"
            " {'name': 'act', 'args': {}}, {'name': 'send_text', 'args': {'content': 'two'}}]}");
    post(PRIVATE, "hello");
    pass_time(after_ms);
    world_restart(0);
    pass_time(MINUTE);
    cr_assert_str_eq(said(), "one|two", "after %d ms: %s", (int)after_ms, said());
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 1);
    cr_assert_eq(count_in(last_prompt(), "hello"), 1);
}

Test(recovery, a_restart_at_any_step_loses_and_repeats_nothing)
{
    for (int64_t after_ms = 5; after_ms < 400; after_ms += 10) {
        if (world.chat)
            world_close();
        interrupt_a_turn(after_ms);
    }
}

Test(recovery, state_is_stored_with_its_step_and_by_version)
{
    world_open("");
    const char *manifest = "{'name': 'p', 'state_version': 1, 'subscribe':"
                           " [{'event': 'on_message_received', 'weight': 200}]}";
    plugin_with(manifest, "{'decision': 'pass', 'state': 1, 'sender_state': 2}", false);
    plugin("on_message_received", "{'decision': 'pass', 'delay_ms': 100}");
    post(GROUP, "hello");
    pass_time(50);
    world_restart(0);
    cr_assert_null(ndfc_get(ndfc_at(world.calls, 2), "state"), "the first try was not stored");
    pass_time(SECOND);
    cr_assert_eq(ndfc_count(ask("state", "{'plugin': 'p'}")), 2);
    cr_assert_eq(ndfc_get_int(ask("forget", "{'sender_id': 'u1'}"), "count"), 1);

    plugin_with("{'name': 'p', 'state_version': 2, 'subscribe': [{'event': 'on_message_sent'}]}",
                "{'decision': 'pass'}", false);
    post(GROUP, "again");
    pass_time(SECOND);
    cr_assert(ndfc_has(ndfc_last(world.calls), "state") &&
              !ndfc_get(ndfc_last(world.calls), "state"));
}

static const char moderator[] = "{'name': 'moderator', 'subscribe': [{'event': 'review_reply'}]}";

Test(recovery, an_optional_plugin_is_skipped_and_a_required_one_is_waited_for)
{
    world_open("");
    plugin_with(moderator, "{'fault': 'absent'}", false);
    post(PRIVATE, "one");
    pass_time(2 * SECOND);
    assert_said("ok");
    plugin_with(moderator, "{'fault': 'absent'}", true);
    post(PRIVATE, "two");
    pass_time(10 * MINUTE);
    assert_said("ok");
    plugin_with(moderator, "{'decision': 'success', 'set': {'text': 'checked'}}", true);
    pass_time(2 * SECOND);
    assert_said("ok|checked");
}

Test(recovery, a_message_that_always_crashes_a_required_plugin_is_put_aside)
{
    static const char *const events[] = {"on_message_received", "neo_default_chatter:preprocess",
                                         "before_llm_request", "review_reply"};
    world_open("");
    for (size_t i = 0; i < NDFC_COUNT(events); i++) {
        plugin_with(ndfc_as_text(keep(
                        ndfc_textf("{'name': 'p', 'subscribe': [{'event': '%s'}]}", events[i]))),
                    "[{'fault': 'crash'}, {'fault': 'crash'}, {'decision': 'pass'}]", true);
        post(PRIVATE, "poison");
        assert_outcome("failed");
        cr_assert_eq(ndfc_count(ask("records", "{'status': 'FAIL'}")), i + 1);
        post(PRIVATE, "harmless");
        cr_assert_eq(ndfc_count(world.delivered), i + 1);
    }
}

static void set_writable(bool writable)
{
    store_commit(world.store);
    sqlite3_exec(world.store->database,
                 writable ? "PRAGMA query_only = 0" : "PRAGMA query_only = 1", NULL, NULL, NULL);
}

Test(recovery, a_store_that_fails_refuses_posts_and_work_resumes_by_itself)
{
    const char *second = "{'stream_id': 't:private', 'chat_type': 'private',"
                         " 'message': {'id': 'b', 'sender_id': 'u1', 'text': 'second'}}";
    world_open("");
    model_will("{'text': 'lost', 'delay_ms': 1000}");
    model_will_say("first");
    post(PRIVATE, "hello");
    set_writable(false);
    pass_time(10 * MINUTE);
    assert_has(refusal("post", second), "try again: cannot use the database");
    assert_said("");
    assert_requests(1);
    set_writable(true);
    pass_time(30 * SECOND);
    cr_assert_not(ndfc_get_bool(ask("post", second), "duplicate"));
    assert_said("first|ok");
}

Test(recovery, a_store_that_fails_as_a_message_is_taken_in_holds_up_nothing, .timeout = 60)
{
    world_open("[reply]\ndebounce_ms = 500");
    post(PRIVATE, "hello");
    set_writable(false);
    pass_time(SECOND);
    assert_requests(0);
    set_writable(true);
    pass_time(30 * SECOND);
    assert_said("ok");
}

Test(recovery, a_cooldown_keeps_its_length_when_the_clock_jumps)
{
    for (int direction = -1; direction <= 1; direction += 2) {
        if (world.chat)
            world_close();
        world_open("");
        model_will_call("stop_conversation", "{}");
        post(PRIVATE, "bye");
        pass_time(MINUTE);
        manual_clock_set(world.clock, clock_now_ms(world.clock) + ((int64_t)direction * DAY));
        int64_t now = clock_now_ms(world.clock) / SECOND;
        post_with(PRIVATE, "wait",
                  ndfc_as_text(keep(ndfc_textf("{'time': %lld}", (long long)now))));
        assert_has(ndfc_as_text(ndfc_last(world.log)), "the clock jumped");
        pass_time(4 * MINUTE - 1);
        assert_said("");
        pass_time(1);
        assert_said("ok");
    }
}

Test(recovery, idle_conversations_leave_memory_and_come_back_whole)
{
    world_open("");
    post(PRIVATE, "remember me");
    for (int i = 0; i < 1000; i++)
        ask("send", ndfc_as_text(keep(ndfc_textf("{'stream_id': 't:%d', 'text': 'hi'}", i))));
    cr_assert_null(conversation_in_memory(world.chat, PRIVATE));
    post(PRIVATE, "still there?");
    cr_assert(ndfc_is(ndfc_at(last_messages(), 1), "content", "[08:00] Ada (#m1): remember me"));
}

/* A trace or a turn under way gathers several answers, each of which may be near the limits. */
Test(recovery, a_row_larger_than_a_frame_is_no_damage)
{
    world_open("");
    ndfc_value *many = ndfc_list();
    for (int i = 0; i <= CODEC_MAX_ITEMS; i++)
        ndfc_push_take(many, NULL);
    void *zeroes = ndfc_alloc(CODEC_MAX_FRAME);
    const ndfc_value *row = keep(NDFC_LIST(many, ndfc_bytes(zeroes, CODEC_MAX_FRAME)));
    free(zeroes);
    store_save(world.store, "large", row);
    cr_assert(ndfc_equal(keep(store_load(world.store, "large")), row));
    post(PRIVATE, "hello");
    assert_said("ok");
}
