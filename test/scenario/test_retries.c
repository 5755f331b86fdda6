/* Generations that fail, and their records. */
#include "world.h"

#include "proto/secret.h"

TestSuite(retries, .fini = world_close);

static void model_will_fail(int times)
{
    for (int i = 0; i < times; i++)
        model_will("{'error': 'it is down'}");
}

static void assert_record(const char *status, int64_t retry_count)
{
    const ndfc_value *record = ndfc_at(ask("records", "{}"), 0);
    cr_assert_str_eq(ndfc_get_text(record, "status"), status);
    cr_assert_eq(ndfc_get_int(record, "retry_count"), retry_count);
}

static void assert_next_try_after(int64_t seconds)
{
    size_t before = ndfc_count(world.requests);
    pass_time(seconds * SECOND - 1);
    assert_requests(before);
    pass_time(1);
    assert_requests(before + 1);
}

Test(retries, three_after_5_15_and_30_seconds_and_then_fail)
{
    world_open("");
    model_will_fail(4);
    post(PRIVATE, "hello");
    assert_record("PENDING", 1);
    assert_next_try_after(5);
    assert_next_try_after(15);
    assert_record("PENDING", 3);
    assert_next_try_after(30);
    pass_time(DAY);
    assert_requests(4);
    assert_record("FAIL", 3);
    assert_outcome("failed");
    assert_said("");

    ask("trigger", "{'stream_id': 't:private', 'message_id': 'm1'}");
    assert_record("PASS", 0);
    assert_said("ok");
}

Test(retries, ten_double_up_to_300_seconds_and_eleven_are_refused)
{
    static const int64_t delays[] = {5, 15, 30, 60, 120, 240, 300, 300, 300, 300};
    world_open("[reply]\nmax_retries = 10");
    model_will_fail(11);
    post(PRIVATE, "hello");
    for (size_t i = 0; i < NDFC_COUNT(delays); i++)
        assert_next_try_after(delays[i]);
    assert_record("FAIL", 10);
    ndfc_error error;
    cr_assert_null(config_parse("[reply]\nmax_retries = 11", "a.ini", NULL, NULL, &error));
}

Test(retries, none_at_all)
{
    world_open("[reply]\nmax_retries = 0");
    model_will_fail(1);
    post(PRIVATE, "hello");
    assert_record("FAIL", 0);
    post(PRIVATE, "again");
    assert_said("ok");
}

Test(retries, they_survive_a_restart_and_keep_the_order)
{
    world_open("");
    model_will_fail(1);
    model_will_say("first");
    post(PRIVATE, "one");
    post(PRIVATE, "two");
    world_restart(2 * SECOND);
    pass_time(3 * SECOND - 1);
    assert_said("");
    pass_time(1);
    assert_said("first|ok");
}

Test(retries, the_endpoint_may_ask_for_longer)
{
    world_open("");
    model_will("{'error': 'slow down', 'retry_after_ms': 20000}");
    post(PRIVATE, "hello");
    assert_next_try_after(20);
}

/* The model client strips `<think>hmm`, which leaves this. */
Test(retries, an_empty_answer_is_a_failure)
{
    world_open("");
    model_will("{'text': ''}");
    post(PRIVATE, "hello");
    assert_record("PENDING", 1);
    assert_next_try_after(5);
    assert_record("PASS", 1);
    assert_said("ok");
}

Test(retries, the_verdict_retry_asks_again_and_skips_the_later_calls)
{
    world_open("");
    plugin("review_reply",
           "[{'decision': 'stop', 'set': {'verdict': 'retry', 'reason': 'rude'}},"
           " {'decision': 'stop', 'set': {'verdict': 'retry'}}, {'decision': 'pass'}]");
    model_will("{'calls': [{'name': 'send_text', 'args': {'content': 'bad'}},"
               " {'name': 'send_text', 'args': {'content': 'worse'}}]}");
    model_will("{'text': 'bad in plain'}");
    post(PRIVATE, "hello");
    assert_has(ndfc_get_text(ndfc_at(ask("records", "{}"), 0), "error"), "rude");
    assert_next_try_after(5);
    assert_next_try_after(15);
    assert_said("ok");
}

Test(retries, a_key_reaches_neither_chat_log_nor_trace)
{
    world_open("");
    secret_add("sk-very-secret");
    model_will("{'error': 'bad key sk-very-secret'}");
    model_will_say("it is sk-very-secret");
    post(PRIVATE, "hello");
    const ndfc_value *pending = ask("records", "{}");
    pass_time(5 * SECOND);
    assert_said("it is [secret]");
    const ndfc_value *all = keep(NDFC_LIST(ndfc_share(world.log), ndfc_share(pending),
                                           ndfc_share(ask("trace", "{'id': 1}")),
                                           ndfc_share(ask("trace", "{'id': 2}"))));
    assert_lacks(as_json(all), "sk-very");
}

Test(retries, each_transition_starts_where_the_last_one_ended)
{
    world_open("");
    plugin("session_transition", "{'decision': 'pass'}");
    plugin("review_reply", "{'decision': 'success', 'set': {'verdict': 'retry'}}");
    post(PRIVATE, "hello");
    pass_time(MINUTE);
    const ndfc_value *transitions = calls_of("session_transition");
    const char *phase = "WAIT_USER";
    for (size_t i = 0; i < ndfc_count(transitions); i++) {
        cr_assert_str_eq(ndfc_get_text(ndfc_at(transitions, i), "from_phase"), phase);
        phase = ndfc_get_text(ndfc_at(transitions, i), "to_phase");
    }
    cr_assert_str_eq(phase, "WAIT_USER");
    assert_outcome("failed");
}
