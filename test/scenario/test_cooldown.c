/* How long the rest after a stop is, and whom it never keeps waiting. */
#include "world.h"

TestSuite(cooldown, .fini = world_close);

static const char always_wake[] = "[plugin]\nalways_wake_when_addressed = true";

static const struct {
    const char *stream;
    const char *fields;
    bool is_addressed;
} messages[] = {
    {PRIVATE, "{}", true},
    {GROUP, "{'mentions_bot': true}", true},
    {GROUP, "{'reply_to': 'x', 'reply_to_bot': true}", true},
    {COMMENT, "{}", true},
    {COMMENT, "{'reply_to': 'x', 'reply_to_bot': true}", true},
    {COMMENT, "{'reply_to': 'x', 'mentions_bot': true}", true},
    {GROUP, "{}", false},
    {GROUP, "{'reply_to': 'x'}", false},
    {COMMENT, "{'reply_to': 'x'}", false},
};

/* Posts each kind of message after a stop, or while the model is still deciding on one. */
static void expect_answers(bool wakes, int thinking_ms)
{
    for (size_t i = 0; i < NDFC_COUNT(messages); i++) {
        size_t before = ndfc_count(world.delivered);
        model_will(keep_text(
            ndfc_format("{'delay_ms': %d, 'calls': [{'name': 'stop_conversation', 'args': {}}]}",
                        thinking_ms)));
        post(messages[i].stream, "bye");
        post_with(messages[i].stream, "one more thing", messages[i].fields);
        pass_time(thinking_ms);
        cr_expect_eq(ndfc_count(world.delivered) - before, wakes && messages[i].is_addressed,
                     "%s in %s", messages[i].fields, messages[i].stream);
        pass_time(5 * MINUTE);
        cr_expect_eq(ndfc_count(world.delivered) - before, 1);
    }
}

Test(cooldown, ends_for_a_message_to_the_bot)
{
    world_open(always_wake);
    expect_answers(true, 0);
}

Test(cooldown, ends_for_one_that_came_during_the_turn_that_stopped)
{
    world_open(always_wake);
    expect_answers(true, SECOND);
}

Test(cooldown, holds_for_everyone_where_the_key_is_absent)
{
    world_open("");
    expect_answers(false, 0);
}

Test(cooldown, ends_whatever_the_die_would_say)
{
    world_open("[plugin]\nalways_wake_when_addressed = true\n"
               "enable_stop_direct_message_wake = true\n"
               "stop_direct_message_wake_probability = 0.01");
    expect_answers(true, 0);
}

Test(cooldown, ends_after_a_restart_and_brings_what_was_held)
{
    world_open(always_wake);
    model_will_call("stop_conversation", "{}");
    post(GROUP, "bye");
    post(GROUP, "chatter");
    assert_outcome("cooldown");
    world_restart(MINUTE);
    post_with(GROUP, "you there?", "{'mentions_bot': true}");
    assert_said("ok");
    assert_has(last_question(), "(#m2): chatter");
    assert_has(as_json(last_trace()), "A message to the bot ended the cooldown.");
}

static void expect_rest(int64_t milliseconds)
{
    size_t before = ndfc_count(world.delivered);
    post(GROUP, "chatter");
    pass_time(milliseconds - 1);
    cr_assert_eq(ndfc_count(world.delivered), before);
    pass_time(1);
    cr_assert_eq(ndfc_count(world.delivered), before + 1);
}

Test(cooldown, is_no_longer_than_max_stop_minutes)
{
    world_open("[plugin]\nmax_stop_minutes = 30\ndefault_stop_minutes = 60");
    const char *const too_long[] = {"{'minutes': 31}", "{'minutes': 1e300}", "{'minutes': 'inf'}",
                                    "{}"};
    for (size_t i = 0; i < NDFC_COUNT(too_long); i++) {
        model_will_call("stop_conversation", too_long[i]);
        post(GROUP, "bye");
        assert_has(as_json(last_trace()), "was cut to max_stop_minutes, which is 30.");
        expect_rest(30 * MINUTE);
    }
    model_will_call("stop_conversation", "{'minutes': 29}");
    post(GROUP, "bye");
    expect_rest(29 * MINUTE);
}

Test(cooldown, may_last_a_week_where_the_key_is_absent)
{
    world_open("");
    model_will_call("stop_conversation", "{'minutes': 99999}");
    post(GROUP, "bye");
    expect_rest(7LL * DAY);
}

Test(cooldown, that_the_gate_forces_is_as_long_as_it_says)
{
    world_open("[plugin]\nmax_stop_minutes = 30");
    plugin("preprocess",
           "[{'decision': 'stop', 'set': {'proceed': false, 'force_stop_minutes': 90}},"
           " {'decision': 'pass'}]");
    post(GROUP, "spam");
    expect_rest(90 * MINUTE);
}
