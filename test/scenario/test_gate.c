/* A gate that asks to be asked again, and one that fails. */
#include "world.h"

TestSuite(gate, .fini = world_close);

#define WAIT "{'decision': 'stop', 'set': {'proceed': false, 'ask_again_seconds': 60}}"
#define REFUSE "{'decision': 'stop', 'set': {'proceed': false}}"
#define HERE "{'stream_id': 't:group'}"

static const char silent[] = "[plugin]\nsilent_when_gate_fails = true";

static void begin_wait(const char *config, const char *replies)
{
    world_open(config);
    plugin("preprocess", replies);
    post(GROUP, "anyone?");
}

static void assert_asked(size_t times)
{
    cr_assert_eq(ndfc_count(calls_of("preprocess")), times);
}

Test(gate, is_asked_again_after_the_wait_and_may_then_proceed)
{
    begin_wait("", "[" WAIT ", " PASS "]");
    pass_time(59 * SECOND);
    assert_asked(1);
    pass_time(SECOND);
    assert_said("ok");
    assert_has(last_question(), "anyone?");
    cr_assert(ndfc_is(last_trace(), "cause", "recheck"));
    cr_assert_eq(ndfc_get_int(ndfc_at(calls_of("preprocess"), 0), "fresh"), 1);
    cr_assert_eq(ndfc_get_int(ndfc_at(calls_of("preprocess"), 1), "fresh"), 0);
}

Test(gate, is_asked_again_only_once_across_restarts)
{
    begin_wait("", WAIT);
    world_restart(10 * SECOND);
    assert_asked(1);
    pass_time(50 * SECOND);
    assert_asked(2);
    world_restart(SECOND);
    pass_time(DAY);
    assert_asked(2);
}

Test(gate, a_later_refusal_leaves_the_wait_alone)
{
    begin_wait("", "[" WAIT ", " REFUSE "]");
    pass_time(20 * SECOND);
    post(GROUP, "hm");
    const ndfc_value *second = ndfc_last(calls_of("preprocess"));
    cr_assert_eq(ndfc_get_int(second, "ask_again_seconds"), 40);
    cr_assert_eq(ndfc_get_int(second, "fresh"), 1);
    pass_time(40 * SECOND);
    assert_asked(3);
}

Test(gate, a_later_verdict_may_end_the_wait)
{
    const char *const verdicts[] = {
        PASS,
        "{'decision': 'stop', 'set': {'proceed': false, 'ask_again_seconds': 0}}",
        "{'decision': 'stop', 'set': {'proceed': false, 'force_stop_minutes': 5}}",
    };
    for (size_t i = 0; i < NDFC_COUNT(verdicts); i++) {
        begin_wait("", keep_text(ndfc_format("[" WAIT ", %s]", verdicts[i])));
        post(GROUP, "hm");
        pass_time(DAY);
        assert_asked(2);
        world_close();
    }
}

Test(gate, a_reset_a_mute_or_a_recall_ends_the_wait)
{
    const char *const requests[][2] = {
        {"reset", HERE},
        {"mute", HERE},
        {"recall", "{'stream_id': 't:group', 'message_id': 'm1'}"},
    };
    for (size_t i = 0; i < NDFC_COUNT(requests); i++) {
        begin_wait("", "[" WAIT ", " PASS "]");
        ask(requests[i][0], requests[i][1]);
        pass_time(DAY);
        assert_asked(1);
        assert_requests(0);
        world_close();
    }
}

Test(gate, is_not_asked_again_in_quiet_hours)
{
    begin_wait("[chat.t:*]\nquiet_hours = 08:01-09:00", "[" WAIT ", " PASS "]");
    pass_time(DAY);
    assert_outcome("quiet");
    assert_asked(1);
}

Test(gate, that_fails_keeps_the_bot_silent_in_a_group_unless_it_is_addressed)
{
    const char *const faults[] = {"{'fault': 'crash'}", "{'fault': 'late'}", "{'fault': 'absent'}",
                                  "{'error': 'broken'}"};
    for (size_t i = 0; i < NDFC_COUNT(faults); i++) {
        begin_wait(silent, faults[i]);
        pass_time(MINUTE);
        assert_outcome("refused");
        assert_has(last_reason(), "since preprocess failed");
        post_with(GROUP, "you", "{'mentions_bot': true}");
        post(PRIVATE, "hi");
        post(COMMENT, "hi");
        pass_time(MINUTE);
        assert_said("ok|ok|ok");
        world_close();
    }
}

Test(gate, that_has_never_started_counts_as_failing)
{
    world_open(silent);
    hooks_expect(world.hooks, true);
    post(GROUP, "hm");
    assert_has(last_reason(), "a plugin is not running");
    hooks_expect(world.hooks, false);
    post(GROUP, "hm");
    assert_said("ok");
}

Test(gate, that_fails_proceeds_without_the_setting)
{
    begin_wait("", "{'error': 'broken'}");
    assert_said("ok");
}
