/* Faults that last or strike at the worst moment: of the disk, the model and the clock. */
#include "world.h"

#include "store/sql.h"

TestSuite(faults, .fini = world_close);

/* Gives whether the commit of this number came at all. */
static bool fail_one_commit(int number)
{
    static const char slow[] = "{'decision': 'success', 'delay_ms': 100}";
    world_open("");
    plugin_with("{'name': 'adapter', 'platform': 't'}", slow, false);
    plugin_with("{'name': 'owner', 'tools': [{'name': 'act', 'action': true}]}", slow, false);
    for (int i = 0; i < 3; i++)
        model_will(
            "{'delay_ms': 100, 'calls': [{'name': 'send_text', 'args': {'content': 'one'}},"
            " {'name': 'act', 'args': {}}, {'name': 'send_text', 'args': {'content': 'two'}}]}");
    /* An old record, so that one of the commits is the sweep's. */
    sql_write(world.store, "INSERT INTO records VALUES (99, 0, 'PASS', 0, '')", NULL);
    fail_commit_after(number);
    until_accepted("post", posting(PRIVATE, "hello", NULL));
    pass_time(MINUTE);
    bool has_failed = stop_failing_commits();

    cr_assert_str_eq(said(), "one|two", "with commit %d failing: %s", number, said());
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 1, "with commit %d failing", number);
    cr_assert_eq(ndfc_count(ask("replies", "{}")), 2);
    cr_assert_eq(ndfc_count(ask("records", "{'status': 'PASS'}")), 1);
    return has_failed;
}

Test(faults, whichever_commit_fails_nothing_is_lost_or_repeated)
{
    int number = 0;
    for (; fail_one_commit(number); number++)
        world_close();
    cr_assert_geq(number, 5);
}

static bool fail_one_commit_beside_turns(int number)
{
    static const char *const requests[][2] = {
        {"notify", "{'stream_id': 't:group', 'kind': 'muted', 'id': 'a'}"},
        {"post", "{'stream_id': 't:group', 'chat_type': 'group',"
                 " 'message': {'id': 'x', 'sender_id': 'u', 'text': 'five'}}"},
        {"send", "{'stream_id': 't:group', 'text': 'see', 'once': 'a',"
                 " 'attachments': [{'kind': 'image', 'name': 'a.png', 'data': 'a'}]}"},
        {"edit", "{'stream_id': 't:group', 'message_id': 'x', 'text': 'six'}"},
        {"notify", "{'stream_id': 't:group', 'kind': 'joined', 'id': 'b'}"},
        {"notify", "{'stream_id': 't:group', 'kind': 'unmuted', 'id': 'c'}"},
    };
    world_open("");
    adapter_accepts("{'decision': 'success'}");
    plugin("on_message_edited", "{'decision': 'pass', 'delay_ms': 100}");
    plugin_with("{'name': 'p', 'subscribe': [{'event': 'on_notice', 'when': {'kind': 'joined'}}]}",
                "{'decision': 'success', 'delay_ms': 100, 'set': {'reply': 'hi'}}", true);
    fail_commit_after(number);
    for (size_t i = 0; i < NDFC_COUNT(requests); i++)
        until_accepted(requests[i][0], with_files(requests[i][1]));
    pass_time(MINUTE);
    bool has_failed = stop_failing_commits();

    cr_assert_str_eq(said(), "see|hi", "with commit %d failing: %s", number, said());
    assert_files("a.png|");
    assert_has(as_json(ask("messages", "{'stream_id': 't:group'}")), "six");
    return has_failed;
}

Test(faults, nor_is_a_notice_an_edit_or_a_picture_that_waits_out_a_mute)
{
    int number = 0;
    for (; fail_one_commit_beside_turns(number); number++)
        world_close();
    cr_assert_geq(number, 6);
}

Test(faults, an_hour_without_a_model_is_on_record_and_no_message_is_forgotten)
{
    enum {
        MESSAGES = 6,
        TRIES = 4,
    };
    world_open("");
    for (int i = 0; i < MESSAGES * TRIES; i++)
        model_will("{'error': 'connection refused'}");
    for (int i = 0; i < MESSAGES; i++) {
        post(PRIVATE, ndfc_as_text(keep(ndfc_textf("question %d", i))));
        pass_time(10 * MINUTE);
    }
    assert_requests(MESSAGES * TRIES);
    assert_said("");
    assert_has(ndfc_as_text(ndfc_last(world.log)), "after 3 retries");
    assert_has(last_reason(), "connection refused");
    cr_assert_eq(ndfc_count(ask("records", "{'status': 'FAIL'}")), MESSAGES);

    post(PRIVATE, "are you back?");
    assert_said("ok");
    for (int i = 0; i < MESSAGES; i++)
        assert_has(last_prompt(), ndfc_as_text(keep(ndfc_textf("question %d", i))));
}

Test(faults, enough_retries_outlast_an_hour_without_a_model)
{
    world_open("[reply]\nmax_retries = 7\nretry_delays = 5, 15, 30, 300, 900, 1800, 3600");
    for (int i = 0; i < 7; i++)
        model_will("{'error': 'connection refused'}");
    post(PRIVATE, "hello");
    pass_time(60 * MINUTE);
    assert_said("");
    pass_time(60 * MINUTE);
    assert_said("ok");
}

static void jump(int64_t milliseconds)
{
    manual_clock_set(world.clock, clock_now_ms(world.clock) + milliseconds);
}

Test(faults, a_retry_keeps_its_distance_when_the_clock_jumps)
{
    for (int64_t days = -400; days <= 400; days += 800) {
        if (world.chat)
            world_close();
        world_open("");
        model_will("{'error': 'it is down'}");
        post(PRIVATE, "hello");
        jump(days * DAY);
        pass_time(5 * SECOND - 1);
        assert_said("");
        pass_time(1);
        assert_said("ok");
        assert_has(ndfc_as_text(ndfc_last(world.log)), "the clock jumped");
    }
}

Test(faults, a_counter_keeps_its_window_when_the_clock_is_set_back)
{
    static const char look[] = "{'key': 'k', 'amount': 0, 'window_seconds': 3600}";
    world_open("");
    ask("count", "{'key': 'k', 'amount': 1, 'window_seconds': 3600}");
    jump(-DAY);
    post(PRIVATE, "hello");
    pass_time(59 * MINUTE);
    cr_assert_eq(ndfc_get_int(ask("count", look), "total"), 1);
    pass_time(2 * MINUTE);
    cr_assert_eq(ndfc_get_int(ask("count", look), "total"), 0);
}
