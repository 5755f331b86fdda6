/* Every transition of the state machine. */
#include "world.h"

TestSuite(phases, .fini = world_close);

static const char refuse[] = "{'decision': 'stop', 'set': {'proceed': false, 'reason': 'no'}}";

Test(phases, an_action_alone_suspends)
{
    world_open("");
    post(PRIVATE, "hello");
    assert_said("ok");
    cr_assert_str_eq(moves(), "MODEL_TURN TOOL_EXEC WAIT_USER");
    assert_has(last_question(), "[08:00] Ada (#m1): hello");
    post(PRIVATE, "again");
    assert_has(last_prompt(), "[waiting]");
    assert_said("ok|ok");
}

Test(phases, an_action_follows_up_when_suspending_is_off)
{
    world_open("[plugin]\nenable_action_suspend = false");
    model_will_say("one");
    model_will_call("pass_and_wait", "{}");
    post(PRIVATE, "hello");
    assert_said("one");
    cr_assert_str_eq(moves(), "MODEL_TURN TOOL_EXEC FOLLOW_UP TOOL_EXEC WAIT_USER");
}

Test(phases, plain_text_is_the_reply_unless_one_was_sent)
{
    world_open("[plugin]\nenable_action_suspend = false");
    model_will("{'text': 'plain'}");
    post(PRIVATE, "one");
    cr_assert_str_eq(moves(), "MODEL_TURN WAIT_USER");
    model_will("{'text': 'beside', 'calls': [{'name': 'send_text', 'args': {'content': 'sent'}}]}");
    model_will("{'text': 'I have answered.'}");
    post(PRIVATE, "two");
    cr_assert_str_eq(moves(), "MODEL_TURN TOOL_EXEC FOLLOW_UP WAIT_USER");
    assert_said("plain|sent");
}

Test(phases, plain_text_can_be_dropped)
{
    world_open("[reply]\nplain_text = drop");
    model_will("{'text': 'plain'}");
    post(PRIVATE, "hello");
    assert_said("");
    assert_outcome("dropped");
}

Test(phases, the_suspend_marker_is_never_sent)
{
    world_open("");
    model_will("{'text': '[waiting]'}");
    model_will_say("[waiting]");
    post(PRIVATE, "one");
    post(PRIVATE, "two");
    assert_said("");
    assert_outcome("silent");
}

Test(phases, refused_messages_stay_unread_until_a_new_one_asks_again)
{
    world_open("");
    plugin("preprocess", "[{'decision': 'stop', 'set': {'proceed': false}}, {'decision': 'pass'}]");
    post(GROUP, "first");
    assert_outcome("refused");
    world_restart(DAY);
    cr_assert_eq(ndfc_count(calls_of("preprocess")), 1);
    post(GROUP, "second");
    assert_has(last_question(), "(#m1): first\n");
    assert_has(last_question(), "(#m2): second");
    cr_assert_not(ndfc_get_bool(ndfc_last(calls_of("preprocess")), "proceed"));
}

Test(phases, a_forced_stop_flushes_and_rests)
{
    world_open("");
    plugin("preprocess",
           "[{'decision': 'stop', 'set': {'proceed': false, 'force_stop_minutes': 2}},"
           " {'decision': 'pass'}]");
    post(GROUP, "first");
    post(GROUP, "second");
    pass_time(2 * MINUTE - 1);
    assert_requests(0);
    pass_time(1);
    cr_assert_eq(ndfc_count(ndfc_get(ndfc_last(calls_of("preprocess")), "unreads")), 1);
    assert_said("ok");
}

Test(phases, a_timer_wakes_it_without_the_gate_and_survives_a_restart)
{
    world_open("");
    model_will_call("pass_and_wait", "{'seconds': '90'}");
    post(PRIVATE, "hello");
    assert_outcome("passed");
    plugin("preprocess", refuse);
    world_restart(MINUTE);
    pass_time(30 * SECOND - 1);
    assert_requests(1);
    pass_time(1);
    assert_has(last_question(), "The time that you chose to wait is up");
    assert_said("ok");
}

Test(phases, a_message_cancels_the_timer)
{
    world_open("");
    model_will_call("pass_and_wait", "{'seconds': 60}");
    post(PRIVATE, "one");
    post(PRIVATE, "two");
    pass_time(DAY);
    assert_requests(2);
}

Test(phases, a_model_cannot_wake_itself_for_ever)
{
    world_open("");
    for (int i = 0; i < 30; i++)
        model_will_call("pass_and_wait", "{'seconds': 1}");
    post(PRIVATE, "hello");
    pass_time(DAY);
    assert_requests(21);
}

Test(phases, resume_skips_the_gate_and_brings_the_unread)
{
    world_open("");
    plugin("preprocess", refuse);
    post(GROUP, "refused");
    ask("resume", "{'stream_id': 't:group', 'source': 'cron', 'text': 'Say {name}.'}");
    assert_has(last_question(), "refused");
    assert_has(last_question(), "You were woken by cron. Say {name}.");
    assert_has(refusal("resume", "{'stream_id': 't:none'}"), "no conversation");
}

Test(phases, a_message_during_the_turn_starts_the_next_at_once)
{
    world_open("");
    model_will(
        "{'delay_ms': 1000, 'calls': [{'name': 'pass_and_wait', 'args': {'seconds': 600}}]}");
    post(PRIVATE, "first");
    post(PRIVATE, "while it thinks");
    assert_requests(1);
    pass_time(SECOND);
    assert_has(last_question(), "while it thinks");
    assert_lacks(last_question(), "first");
    assert_said("ok");
}

Test(phases, a_stop_ends_the_session_and_messages_wait_out_the_cooldown)
{
    world_open("");
    plugin("create_request", "{'decision': 'pass'}");
    model_will_call("stop_conversation", "{}");
    post(PRIVATE, "bye");
    assert_outcome("stopped");
    post(PRIVATE, "wait");
    assert_outcome("cooldown");
    world_restart(MINUTE);
    pass_time(4 * MINUTE - 1);
    assert_requests(1);
    pass_time(1);
    cr_assert_eq(ndfc_count(last_messages()), 2);
    assert_has(last_question(), "Earlier in this chat:\n[08:00] Ada (#m1): bye");
    cr_assert_eq(ndfc_count(calls_of("create_request")), 2);
}

Test(phases, the_cooldown_can_be_off)
{
    world_open("[plugin]\nenable_cooldown = false");
    model_will_call("stop_conversation", "{'minutes': 60}");
    post(PRIVATE, "bye");
    post(PRIVATE, "wait");
    assert_said("ok");
}

Test(phases, only_a_direct_message_ends_a_cooldown)
{
    world_open("[plugin]\nenable_stop_direct_message_wake = true\n"
               "stop_direct_message_wake_probability = 1");
    model_will_call("stop_conversation", "{}");
    post(GROUP, "bye");
    post(GROUP, "chatter");
    assert_said("");
    post_with(GROUP, "you there?", "{'mentions_bot': true}");
    assert_said("ok");
}

Test(phases, stop_wake_follows_its_probability)
{
    world_open("[plugin]\nenable_stop_direct_message_wake = true\n"
               "stop_direct_message_wake_probability = 0.25");
    size_t woken = 0;
    for (int i = 0; i < 400; i++) {
        size_t before = ndfc_count(world.delivered);
        model_will_call("stop_conversation", "{}");
        post(PRIVATE, "bye");
        post(PRIVATE, "wait");
        woken += ndfc_count(world.delivered) - before;
        pass_time(5 * MINUTE);
    }
    cr_assert(woken > 70 && woken < 130, "%zu of 400", woken);
}

Test(phases, debounce_waits_for_a_sender_who_is_still_typing)
{
    world_open("[reply]\ndebounce_ms = 1000");
    post(PRIVATE, "one");
    pass_time(900);
    post(PRIVATE, "two");
    pass_time(999);
    assert_requests(0);
    pass_time(1);
    assert_requests(1);
    assert_has(last_question(), "one\n");
    for (int i = 0; i < 20; i++) {
        post(PRIVATE, "more");
        pass_time(500);
    }
    assert_requests(2);
}

Test(phases, a_change_of_persona_starts_a_session)
{
    world_open("[persona.cat]\nprompt = You purr.");
    plugin("preprocess",
           "[{'decision': 'pass'}, {'decision': 'success', 'set': {'persona': 'cat'}}]");
    post(PRIVATE, "one");
    assert_lacks(last_prompt(), "purr");
    post(PRIVATE, "two");
    assert_has(last_prompt(), "You are cat. You purr.");
    cr_assert(ndfc_is(ndfc_last(world.delivered), "persona", "cat"));
}

Test(phases, a_new_config_refreshes_the_session_and_keeps_its_context)
{
    world_open("[plugin.theme_guide]\nprivate = Old guide.\ngroup = Group guide.");
    post(PRIVATE, "one");
    assert_has(last_prompt(), "Old guide.");
    assert_has(last_question(), "Do not repeat yourself");
    world_configure("[plugin]\nreinforce_negative_behaviors = no\nactor_task_name = other\n"
                    "[plugin.theme_guide]\nprivate = New guide.\ngroup = Group guide.");
    post(PRIVATE, "two");
    assert_has(last_prompt(), "New guide.");
    assert_lacks(last_prompt(), "Do not repeat yourself");
    cr_assert_eq(ndfc_count(last_messages()), 6);
    cr_assert(ndfc_is(ndfc_last(world.requests), "task", "other"));
    post(GROUP, "three");
    assert_has(last_prompt(), "Group guide.");
}
