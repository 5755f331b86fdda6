/* Jobs from `schedule`. */
#include <stdlib.h>

#include "store/timers.h"
#include "world.h"

TestSuite(timers, .fini = world_close);

#define OWNER "{'name': 'counter', 'state_version': 1, 'max_in_flight': 8}"
#define RING "{'decision': 'success', 'set': {'reply': 'Ring.'}, 'counts': true}"
#define SLOW_RING \
    "{'decision': 'success', 'set': {'reply': 'Ring.'}, 'counts': true, 'delay_ms': 5000}"
#define ERROR "{'error': 'broken'}"
#define IN_GROUP "'stream_id': 't:group', 'chat_type': 'group', "
#define DAILY IN_GROUP "'cron': '0 9 * * *'"

enum {
    HOUR = 60 * MINUTE,
    OWNER_PID = 2,
};

static const char *job(const char *key, const char *fields)
{
    return ndfc_as_text(
        keep(ndfc_textf("{'name': 'counter', 'key': '%s'%s%s}", key, *fields ? ", " : "", fields)));
}

static const char *job_in(const char *key, int seconds, const char *fields)
{
    int64_t at = clock_now_ms(world.clock) / SECOND + seconds;
    return job(key, ndfc_as_text(keep(ndfc_textf("%s'at': %lld", fields, (long long)at))));
}

static void ignore(void *context, const ndfc_value *answer, const char *error, const char *code)
{
    (void)context, (void)answer, (void)code;
    cr_assert_null(error, "%s", error);
}

static void schedule_from_handler(const char *params)
{
    chat_ask_from(world.chat, OWNER_PID, "schedule", json(params), ignore, NULL);
    pass_time(0);
}

static size_t firings(void)
{
    return ndfc_count(calls_of("on_timer"));
}

static int64_t due_of_first(void)
{
    return ndfc_get_int(ndfc_at(ask("jobs", "{}"), 0), "due");
}

static void open_with(const char *config, const char *replies)
{
    world_open(config);
    plugin_with(OWNER, replies, true);
}

Test(timers, one_fires_on_time_and_its_reply_goes_out_whole)
{
    open_with("[reply]\nauto_publish = false",
              "{'decision': 'success', 'set': {'reply': 'Tea, *now*.', 'at': '1'}}");
    plugin("review_reply", "{'decision': 'success', 'set': {'verdict': 'drop'}}");
    const ndfc_value *answer =
        ask("schedule", job_in("tea", 600, IN_GROUP "'sender_id': '1', 'data': [7], "));
    cr_assert_eq(ndfc_get_int(answer, "due"), START_SECONDS + 600);
    pass_time(600 * SECOND - 1);
    assert_said("");
    pass_time(DAY);
    assert_said("Tea, *now*.");
    cr_assert(ndfc_is(ndfc_last(world.delivered), "at", "1"));
    const ndfc_value *call = ndfc_last(calls_of("on_timer"));
    cr_assert(ndfc_is(call, "key", "tea") && ndfc_is(call, "sender_id", "1") &&
              ndfc_is(call, "chat_type", "group") &&
              ndfc_equal(ndfc_get(call, "data"), json("[7]")));
    cr_assert_eq(ndfc_get_int(call, "now"), START_SECONDS + 600);
    cr_assert_eq(ndfc_count(ask("jobs", "{}")), 0);
    assert_outcome("replied");
    post(GROUP, "thanks");
    assert_has(last_question(), "Tea, *now*.");
}

Test(timers, one_fires_while_the_model_hangs)
{
    open_with("", RING);
    model_will("{'text': 'at last', 'delay_ms': 60000}");
    post(GROUP, "hello");
    ask("schedule", job_in("a", 10, IN_GROUP));
    pass_time(10 * SECOND);
    assert_said("Ring.");
}

Test(timers, a_slow_handler_holds_up_nothing_else)
{
    world_open("");
    plugin_with("{'name': 'counter'}", "{'fault': 'late'}", true);
    ask("schedule", job_in("a", 0, IN_GROUP));
    send_text("sent");
    post(GROUP, "hello");
    pass_time(SECOND);
    assert_said("sent|ok");
}

Test(timers, many_that_wait_in_one_conversation_do_not_hold_up_anothers)
{
    open_with("", SLOW_RING);
    for (int i = 0; i < 100; i++)
        ask("schedule", job_in(keep_text(ndfc_format("%d", i)), 1, IN_GROUP));
    ask("schedule", job_in("other", 2, "'stream_id': 't:private', "));
    pass_time((int64_t)4 * SECOND);
    cr_assert_eq(firings(), 2);
    pass_time(HOUR);
    cr_assert_eq(firings(), 101);
}

Test(timers, what_fell_due_in_downtime_fires_once_even_if_it_is_scheduled_again)
{
    open_with("", SLOW_RING);
    ask("schedule", job("daily", DAILY));
    ask("schedule", job_in("once", 60, IN_GROUP));
    world_restart((int64_t)5 * DAY);
    for (int i = 0; i < 3; i++) { /* while it waits, while it is in flight, and afterwards */
        ask("schedule", job("daily", DAILY));
        pass_time(6 * SECOND);
    }
    assert_said("Ring.|Ring.");
    cr_assert_eq(due_of_first(), START_SECONDS + (5 * DAY + HOUR) / SECOND);
}

Test(timers, one_that_a_crash_cut_off_takes_effect_once)
{
    open_with("", SLOW_RING);
    ask("schedule", job_in("a", 0, IN_GROUP));
    world_restart(SECOND);
    pass_time(6 * SECOND);
    world_restart(SECOND);
    pass_time(MINUTE);
    assert_said("Ring.");
    cr_assert_eq(count_of("", "on_timer"), 1);
}

Test(timers, failures_back_off_until_one_try_is_answered)
{
    open_with("", "[" ERROR ", {'fault': 'crash'}, " ERROR ", " RING "]");
    ask("schedule", job_in("a", 0, IN_GROUP));
    pass_time(7 * SECOND - 1);
    cr_assert_eq(firings(), 3);
    assert_outcome("retry");
    assert_has(last_reason(), "broken");
    cr_assert_eq(ndfc_get_int(ndfc_at(ask("jobs", "{}"), 0), "tries"), 3);
    pass_time(DAY);
    assert_said("Ring.");
    cr_assert_eq(firings(), 4);
    cr_assert_eq(ndfc_get_int(ndfc_last(calls_of("on_timer")), "due"), START_SECONDS);
}

Test(timers, one_that_always_fails_is_tried_every_ten_minutes_and_lets_others_by)
{
    open_with("", ERROR);
    ask("schedule", job_in("a", 0, IN_GROUP));
    pass_time(HOUR);
    size_t before = firings();
    ask("schedule", job_in("b", 0, IN_GROUP));
    cr_assert(ndfc_is(ndfc_last(calls_of("on_timer")), "key", "b"));
    ask("schedule", job("b", ""));
    pass_time(HOUR);
    cr_assert_eq(firings() - before, 1 + 6);
}

Test(timers, one_whose_plugin_is_gone_waits_for_it_through_the_sweep)
{
    world_open("[host]\nkeep_days = 1\nkeep_history_days = 1");
    ask("schedule", job_in("a", 0, IN_GROUP));
    pass_time((int64_t)3 * DAY);
    cr_assert_eq(ndfc_get_int(ndfc_at(ask("jobs", "{}"), 0), "tries"), 0);
    plugin_with(OWNER, RING, false);
    pass_time(0);
    assert_said("Ring.");
    cr_assert(ndfc_is(ndfc_last(world.delivered), "chat_type", "group"));
}

Test(timers, one_with_no_stream_has_no_state_and_no_reply)
{
    open_with("", "[" ERROR ", " RING "]");
    ask("schedule", job("a", "'cron': '30 * * * *'"));
    pass_time(2 * HOUR);
    cr_assert_eq(firings(), 3);
    cr_assert(ndfc_is(ndfc_last(calls_of("on_timer")), "stream_id", ""));
    cr_assert_not(ndfc_has(ndfc_last(world.calls), "state"));
    assert_said("");
}

Test(timers, a_handler_that_sets_its_next_time_loses_nothing_in_a_crash)
{
    open_with("", SLOW_RING);
    ask("schedule", job_in("a", 0, IN_GROUP));
    const char *next = job_in("a", 60, IN_GROUP);
    schedule_from_handler(next);
    cr_assert_eq(ndfc_count(ask("jobs", "{}")), 1);
    world_restart(2 * MINUTE);
    cr_assert_eq(ndfc_get_int(ndfc_last(calls_of("on_timer")), "due"), START_SECONDS);
    schedule_from_handler(next);
    pass_time(DAY);
    assert_said("Ring.|Ring.");
    cr_assert_eq(count_of("", "on_timer"), 2);
}

Test(timers, a_handler_that_cancels_its_job_has_the_last_word)
{
    open_with("", SLOW_RING);
    ask("schedule", job("a", DAILY));
    pass_time(HOUR);
    schedule_from_handler(job("a", ""));
    cr_assert_eq(ndfc_count(ask("jobs", "{}")), 0);
    pass_time((int64_t)2 * DAY);
    assert_said("Ring.");
}

Test(timers, a_handler_that_cancels_its_job_and_keeps_failing_is_given_up)
{
    open_with("", "{'error': 'broken', 'delay_ms': 100}");
    ask("schedule", job_in("a", 0, IN_GROUP));
    schedule_from_handler(job("a", ""));
    pass_time(DAY);
    cr_assert_eq(firings(), 5);
    assert_outcome("failed");
}

Test(timers, one_that_another_cancels_in_flight_is_not_tried_again)
{
    open_with("", "{'error': 'broken', 'delay_ms': 100}");
    ask("schedule", job_in("a", 0, IN_GROUP));
    ask("schedule", job("a", ""));
    pass_time(DAY);
    cr_assert_eq(firings(), 1);
}

Test(timers, one_that_is_replaced_in_flight_leaves_its_successor_alone)
{
    open_with("", SLOW_RING);
    ask("schedule", job_in("a", 0, IN_GROUP));
    ask("schedule", job_in("a", 60, IN_GROUP));
    pass_time(30 * SECOND);
    cr_assert_eq(due_of_first(), START_SECONDS + 60);
    pass_time(DAY);
    assert_said("Ring.|Ring.");
}

Test(timers, one_that_is_cancelled_before_its_plugin_has_it_never_fires)
{
    world_open("");
    plugin_with("{'name': 'counter', 'state_version': 1, 'subscribe': [{'event': 'on_notice'}]}",
                "{'decision': 'pass', 'delay_ms': 1000}", false);
    ask("notify", "{'stream_id': 't:group', 'kind': 'poke'}");
    ask("schedule", job_in("a", 0, IN_GROUP)); /* It waits for the plugin's state. */
    ask("schedule", job("a", ""));
    pass_time(MINUTE);
    cr_assert_eq(firings(), 0);
}

Test(timers, a_jump_of_the_date_neither_loses_nor_repeats_one)
{
    open_with("", RING);
    ask("schedule", job("a", DAILY));
    int64_t start_ms = (int64_t)START_SECONDS * SECOND;
    manual_clock_set(world.clock, start_ms + (int64_t)400 * DAY + HOUR + MINUTE);
    pass_time(MINUTE);
    cr_assert_eq(firings(), 1);
    manual_clock_set(world.clock, clock_now_ms(world.clock) - HOUR);
    pass_time(2 * HOUR);
    cr_assert_eq(firings(), 1);
    manual_clock_set(world.clock, start_ms);
    pass_time(2 * HOUR);
    cr_assert_eq(firings(), 2);
}

/* Berlin's clocks go forward on 28 March 2027, and back on 31 October. */
Test(timers, a_daily_job_keeps_its_hour_across_a_change_to_summer_time_and_back)
{
    open_with("[bot]\ntimezone = Europe/Berlin", "{'decision': 'pass'}");
    const int64_t eves[] = {1806141600 /* 27 March */, 1824890400 /* 30 October */};
    const int64_t utc_hours[][3] = {{8, 7, 7}, {7, 8, 8}};
    for (size_t i = 0; i < NDFC_COUNT(eves); i++) {
        world_restart(eves[i] * SECOND - clock_now_ms(world.clock) - DAY);
        ask("schedule", job("a", DAILY));
        size_t before = firings();
        pass_time((int64_t)3 * DAY);
        const ndfc_value *calls = calls_of("on_timer");
        cr_assert_eq(firings() - before, 3);
        for (size_t day = 0; day < 3; day++)
            cr_assert_eq(ndfc_get_int(ndfc_at(calls, before + day), "now") * SECOND % DAY,
                         utc_hours[i][day] * HOUR);
        ask("schedule", job("a", ""));
    }
}

Test(timers, a_changed_time_zone_moves_recurring_jobs_only)
{
    world_open("[bot]\ntimezone = UTC");
    for (int i = 0; i < 250; i++)
        ask("schedule", job(ndfc_as_text(keep(ndfc_textf("%d", i))), DAILY));
    ask("schedule", job_in("once", 7200, IN_GROUP));
    world_configure("[bot]\ntimezone = Asia/Shanghai");
    pass_time(SECOND);
    const ndfc_value *jobs = ask("jobs", "{'limit': 500}");
    cr_assert_eq(ndfc_get_int(ndfc_at(jobs, 0), "due"), START_SECONDS + 7200);
    cr_assert_eq(ndfc_get_int(ndfc_at(jobs, 1), "due"), START_SECONDS + 17 * 3600);
    cr_assert_eq(ndfc_get_int(ndfc_last(jobs), "due"), START_SECONDS + 17 * 3600);
}

Test(timers, in_a_chat_that_is_switched_off_the_reply_is_dropped)
{
    open_with("[chat.t:*]\nenabled = false", RING);
    ask("schedule", job_in("a", 0, IN_GROUP));
    assert_said("");
    assert_outcome("disabled");
    assert_has(last_reason(), "[chat.t:*]");
    cr_assert_eq(count_of("", "on_timer"), 1);
    cr_assert_eq(ndfc_count(ask("jobs", "{}")), 0);
}

Test(timers, a_reply_is_sent_in_quiet_hours_and_under_the_chats_own_mute)
{
    open_with("[chat.t:*]\nquiet_hours = 00:00-23:59", RING);
    ask("schedule", job_in("a", 60, IN_GROUP));
    ask("mute", "{'stream_id': 't:group'}");
    pass_time(MINUTE);
    assert_said("Ring.");
}

Test(timers, a_reply_waits_while_the_platform_has_muted_the_bot)
{
    open_with("", RING);
    ask("notify", "{'stream_id': 't:group', 'kind': 'muted', 'data': {'seconds': 60}}");
    ask("schedule", job_in("a", 0, IN_GROUP));
    assert_said("");
    pass_time(2 * MINUTE);
    assert_said("Ring.");
}

Test(timers, they_are_listed_the_soonest_first_and_erased_with_their_person)
{
    world_open("");
    ask("schedule", job_in("c", 30, IN_GROUP "'sender_id': 'u1', "));
    ask("schedule", job_in("b", 20, "'stream_id': 'other:1', 'sender_id': 'u1', "));
    ask("schedule", job_in("a", 10, IN_GROUP "'sender_id': 'u2', "));
    cr_assert(ndfc_is(ndfc_at(ask("jobs", "{'offset': 1, 'limit': 1}"), 0), "key", "b"));
    cr_assert_eq(ndfc_count(ask("jobs", "{'sender_id': 'u1'}")), 2);
    cr_assert_eq(ndfc_count(ask("jobs", "{'sender_id': 'u1', 'stream_id': 't:group'}")), 1);
    cr_assert_eq(ndfc_count(ask("jobs", "{'name': 'counter', 'key': 'a'}")), 1);
    cr_assert_eq(ndfc_count(ask("jobs", "{'name': 'another'}")), 0);
    cr_assert_eq(store_erase_timers(world.store, "t", "u1"), 1);
    cr_assert_null(ndfc_find(ask("jobs", "{}"), "key", "c"));
}

Test(timers, a_bad_one_is_refused_and_leaves_the_old_one)
{
    world_open("");
    ask("schedule", job("a", DAILY));
    assert_has(refusal("schedule", job("a", "'cron': '0 0 30 feb *'")), "none of its months");
    assert_has(refusal("schedule", job("a", "'cron': ''")), "five fields");
    assert_has(refusal("schedule", job("a", "'cron': '* * * * *', 'at': 1")), "not both");
    assert_has(refusal("schedule", job("a", "'at': 1800000000000")), "Unix seconds");
    assert_has(refusal("schedule", job("a", "'at': 1, 'stream_id': 'x'")), "platform");
    assert_has(refusal("schedule", job("", "'at': 1")), "empty");
    const char *key = ndfc_as_text(keep(ndfc_textf("%0513d", 0)));
    assert_has(refusal("schedule", job(key, "'at': 1")), "512 bytes");
    const char *data = ndfc_as_text(keep(ndfc_textf("'at': 1, 'data': '%017000d'", 0)));
    assert_has(refusal("schedule", job("a", data)), "16384 bytes");
    cr_assert_eq(due_of_first(), START_SECONDS + HOUR / SECOND);
}
