/* What `reset`, `mute` and `set_persona` do to a conversation. */
#include "world.h"

TestSuite(controls, .fini = world_close);

#define HERE "{'stream_id': 't:group'}"
#define PERSONAS "[persona.pirate]\nprompt = Talk like a pirate.\n"
#define HANGS "{'text': 'late', 'delay_ms': 100000}"
#define IN_PARTS                                                                           \
    "[{'decision': 'success', 'set': {'parts': [{'text': 'old one'}, {'text': 'old two', " \
    "'delay_ms': 5000}]}}, {'decision': 'pass'}]"

static void counter(const char *more, const char *replies)
{
    const ndfc_value *manifest = keep(ndfc_textf("{'name': 'counter', 'state_version': 1, %s "
                                                 "'subscribe': [{'event': 'on_message_received'}]}",
                                                 more));
    plugin_with(ndfc_as_text(manifest), replies, false);
}

Test(controls, nothing_from_before_a_reset_is_shown_even_after_a_restart)
{
    world_open("");
    plugin("preprocess", "[{'decision': 'pass'}, {'decision': 'stop', 'set': {'proceed': false}}, "
                         "{'decision': 'pass'}]");
    model_will_say("old answer");
    post(GROUP, "old question");
    post(GROUP, "old and unread");
    ask("reset", HERE);
    assert_outcome("reset");
    world_restart(SECOND);
    post_with(GROUP, "looked up", "{'reply_to': 'm1'}");
    post_with(GROUP, "supplied", "{'reply_to': 'm1', 'quoted': {'text': 'old question'}}");
    assert_has(last_prompt(), "supplied");
    assert_lacks(last_prompt(), "old ");
    cr_assert_eq(ndfc_count(ndfc_get(ndfc_last(calls_of("preprocess")), "history")), 2);
    assert_has(refusal("trigger", "{'stream_id': 't:group', 'message_id': 'm1'}"), "reset");
    cr_assert_geq(ndfc_count(ask("messages", HERE)), 7);
}

static void post_written(const char *text, int seconds_from_start, const char *more)
{
    post_with(
        GROUP, text,
        ndfc_as_text(keep(ndfc_textf("{'time': %d%s}", START_SECONDS + seconds_from_start, more))));
}

Test(controls, history_that_arrives_after_a_reset_counts_by_when_it_was_written)
{
    world_open("");
    post(GROUP, "hello");
    pass_time(60 * SECOND);
    ask("reset", HERE);
    world_restart(60 * SECOND);
    post_written("old remark", -3600, "");
    post_written("old answer", 30, ", 'from_bot': true");
    post_written("later answer", 90, ", 'from_bot': true");
    post(GROUP, "question");
    assert_has(last_prompt(), "later answer");
    assert_lacks(last_prompt(), "old ");
}

Test(controls, a_reset_leaves_other_conversations_alone)
{
    world_open("");
    post(PRIVATE, "old question");
    post(GROUP, "hello");
    ask("reset", HERE);
    post(PRIVATE, "and now");
    assert_has(last_prompt(), "old question");
    assert_has(refusal("reset", "{'stream_id': 't:nowhere'}"), "no conversation");
}

Test(controls, a_reset_ends_a_turn_that_waits_for_the_model_or_a_retry)
{
    static const char *const answers[] = {HANGS, "{'error': 'down'}"};
    world_open("");
    for (size_t i = 0; i < NDFC_COUNT(answers); i++) {
        model_will(answers[i]);
        post(GROUP, "old question");
        ask("reset", HERE);
        world_restart(SECOND);
        pass_time(10 * MINUTE);
        assert_requests(i + 1);
    }
    assert_said("");
    cr_assert_eq(ndfc_count(ask("records", "{'status': 'PENDING'}")), 0);
    post(GROUP, "hello");
    assert_lacks(last_prompt(), "old ");
}

Test(controls, a_reset_rejects_unsent_parts_and_drafts)
{
    world_open("");
    plugin("review_reply", IN_PARTS);
    post(GROUP, "hello");
    ask("reset", HERE);
    pass_time(MINUTE);
    assert_said("old one");
    world_configure("[reply]\nauto_publish = false");
    post(GROUP, "again");
    ask("reset", HERE);
    cr_assert_eq(ndfc_count(ask("replies", "{'state': 'rejected'}")), 2);
}

Test(controls, a_reply_that_is_with_the_adapter_at_a_reset_stays_out_of_the_prompt)
{
    world_open("");
    adapter_accepts("{'decision': 'success', 'delay_ms': 1000}");
    model_will_say("old answer");
    post(GROUP, "hello");
    ask("reset", HERE);
    pass_time(MINUTE);
    post(GROUP, "again");
    assert_has(said(), "old answer");
    assert_lacks(last_prompt(), "old ");
}

Test(controls, a_reset_deletes_state_and_keeps_messages_that_wait_for_intake)
{
    world_open("");
    counter("", "{'decision': 'pass', 'counts': true, 'delay_ms': 500}");
    post(GROUP, "old question");
    pass_time(SECOND);
    post(GROUP, "with a plugin");
    post_with(GROUP, "waiting", "{'reply_to': 'm1'}");
    ask("reset", HERE);
    pass_time(MINUTE);
    cr_assert_eq(count_of("", "on_message_received"), 1);
    assert_has(last_prompt(), "with a plugin");
    assert_has(last_prompt(), "waiting");
    assert_lacks(last_prompt(), "old ");
}

Test(controls, lasting_state_outlasts_a_reset)
{
    world_open("");
    counter("'lasting_state': true,", "{'decision': 'pass', 'counts': true}");
    post(GROUP, "one");
    ask("reset", HERE);
    post(GROUP, "two");
    cr_assert_eq(count_of("", "on_message_received"), 2);
}

Test(controls, a_mute_outlasts_a_restart_and_a_reset_and_leaves_no_backlog)
{
    world_open("");
    model_will(HANGS);
    post(GROUP, "hello");
    ask("mute", "{'stream_id': 't:group', 'by': 'Mod'}");
    ask("reset", HERE);
    world_restart(DAY);
    post(GROUP, "meanwhile");
    assert_outcome("muted");
    assert_has(last_reason(), "Mod muted the bot there until it is unmuted");
    assert_has(refusal("resume", HERE), "muted");
    send_text("announcement");
    cr_assert(ndfc_get_bool(ask("unmute", HERE), "was_muted"));
    pass_time(10 * MINUTE);
    assert_requests(1);
    assert_said("announcement");
    post(GROUP, "back");
    assert_has(last_prompt(), "meanwhile");
}

Test(controls, a_mute_ends_by_itself_and_stops_the_models_timer)
{
    world_open("");
    model_will_call("pass_and_wait", "{'seconds': 30}");
    post(GROUP, "hello");
    assert_has(refusal("mute", "{'stream_id': 't:group', 'seconds': 0}"), "above 0");
    ask("mute", "{'stream_id': 't:group', 'seconds': 60}");
    pass_time(59 * SECOND);
    post(GROUP, "meanwhile");
    pass_time(MINUTE);
    assert_requests(1);
    cr_assert_null(ndfc_get(ask("controls", HERE), "mute"));
    post(GROUP, "back");
    assert_said("ok");
}

Test(controls, a_persona_outlasts_a_restart_and_a_reset)
{
    world_open(PERSONAS);
    post(GROUP, "hello");
    assert_has(refusal("set_persona", "{'stream_id': 't:group', 'persona': 'x'}"), "[persona.x]");
    ask("set_persona", "{'stream_id': 't:group', 'persona': 'PIRATE'}");
    ask("resume", HERE);
    assert_has(last_prompt(), "like a pirate");
    ask("reset", HERE);
    world_restart(SECOND);
    post(GROUP, "again");
    assert_has(last_prompt(), "like a pirate");
    post(PRIVATE, "elsewhere");
    assert_lacks(last_prompt(), "like a pirate");
    world_configure("");
    cr_assert(ndfc_is(ask("controls", HERE), "persona", "default"));
}
