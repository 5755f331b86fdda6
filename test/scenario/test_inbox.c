/* What is accepted, what is history, and what is refused. */
#include "world.h"

TestSuite(inbox, .fini = world_close);

static void post_written(const char *text, int seconds_from_start)
{
    post_with(PRIVATE, text,
              ndfc_as_text(keep(ndfc_textf("{'time': %d}", START_SECONDS + seconds_from_start))));
}

static const char *refused_post(const char *stream, const char *text)
{
    const ndfc_value *params = posting(stream, text, NULL);
    return refusal("post", as_json(params));
}

Test(inbox, an_id_is_answered_once_even_after_a_restart)
{
    world_open("");
    const ndfc_value *params = posting(PRIVATE, "hello", NULL);
    cr_assert_not(ndfc_get_bool(ask_value("post", params), "duplicate"));
    world_restart(DAY);
    cr_assert(ndfc_get_bool(ask_value("post", params), "duplicate"));
    assert_said("ok");
}

Test(inbox, an_echo_is_history_only)
{
    world_open("");
    plugin("preprocess", "{'decision': 'pass'}");
    post(GROUP, "hello");
    post_with(GROUP, "ok", "{'from_bot': true, 'mentions_bot': true}");
    post_with(GROUP, "said elsewhere", "{'from_bot': true}");
    assert_requests(1);
    post(GROUP, "again");
    const ndfc_value *gate = ndfc_last(calls_of("preprocess"));
    cr_assert_eq(ndfc_count(ndfc_get(gate, "unreads")), 1);
    cr_assert_str_eq(ndfc_get_text(gate, "history_text"),
                     "[08:00] Ada@1 (#m1): hello\n[08:00] You: ok\n[08:00] You: said elsewhere");
}

Test(inbox, a_sent_message_may_share_its_id_with_a_later_one)
{
    world_open("");
    plugin_with("{'name': 'adapter', 'platform': 't'}",
                "{'decision': 'success', 'set': {'message_id': 'm2'}}", false);
    post(GROUP, "one");
    post_with(GROUP, "quoting", "{'id': 'q', 'reply_to': 'm2'}");
    assert_has(last_question(), "(#q, replies to you, quoting \"ok\")");
    post_with(GROUP, "two", "{'id': 'm2'}");
    assert_said("ok|ok|ok");
}

Test(inbox, what_was_written_before_the_first_start_is_history)
{
    world_open("");
    post_written("old", -6);
    assert_outcome("history");
    post_written("skewed", -4);
    assert_has(last_question(), "old\n\nNew:");
}

Test(inbox, downtime_is_caught_up_for_ten_minutes)
{
    world_open("");
    world_restart(60 * MINUTE);
    post_written("too old", 49 * 60);
    assert_outcome("history");
    post_written("recent", 51 * 60);
    assert_outcome("replied");
    world_configure("[reply]\ncatch_up_minutes = 0");
    post_written("a minute before the start", 59 * 60);
    assert_outcome("history");
}

Test(inbox, an_old_message_can_be_answered_by_hand)
{
    world_open("");
    plugin("preprocess", "{'decision': 'stop', 'set': {'proceed': false}}");
    post_written("old", -1000);
    ask("trigger", "{'stream_id': 't:private', 'message_id': 'm1'}");
    assert_said("ok");
    assert_lacks(last_question(), "Earlier");
    assert_has(refusal("trigger", "{'stream_id': 't:private', 'message_id': 'x'}"), "no message");
}

Test(inbox, a_disabled_bot_stores_and_starts_no_turn)
{
    world_open("[plugin]\nenabled = false");
    post(PRIVATE, "unheard");
    assert_outcome("disabled");
    world_configure("");
    pass_time(MINUTE);
    assert_requests(0);
    post(PRIVATE, "hello");
    assert_has(last_question(), "unheard\n\nNew:");
}

Test(inbox, a_message_recalled_while_it_waits_gets_no_answer)
{
    world_open("[reply]\ndebounce_ms = 100");
    post(PRIVATE, "oops");
    cr_assert(
        ndfc_get_bool(ask("recall", "{'stream_id': 't:private', 'message_id': 'm1'}"), "found"));
    pass_time(MINUTE);
    assert_requests(0);
    assert_outcome("recalled");
}

Test(inbox, a_message_recalled_at_the_gate_is_left_out)
{
    world_open("[reply]\ndebounce_ms = 100");
    plugin("preprocess", "{'decision': 'pass', 'delay_ms': 1000}");
    post(PRIVATE, "kept");
    post(PRIVATE, "oops");
    pass_time(500);
    ask("recall", "{'stream_id': 't:private', 'message_id': 'm2'}");
    pass_time(MINUTE);
    assert_requests(1);
    assert_has(last_prompt(), "kept");
    assert_lacks(last_prompt(), "oops");
}

Test(inbox, a_backlog_is_bounded_and_all_that_was_accepted_is_shown)
{
    world_open("[limits]\nbacklog = 10\n[context]\nmax_unread = 4");
    model_will("{'text': 'slow', 'delay_ms': 1000}");
    for (int i = 0; i < 11; i++)
        post(GROUP, "flood");
    assert_has(refused_post(GROUP, "one more"), "try again: 10 messages are waiting");
    post(PRIVATE, "another conversation");
    assert_said("ok");
    pass_time(SECOND);
    assert_said("ok|slow|ok|ok|ok");
    assert_has(last_question(), "(#m11)");
}

Test(inbox, refused_messages_age_into_history)
{
    world_open("[context]\nmax_unread = 3");
    plugin("preprocess", "{'decision': 'stop', 'set': {'proceed': false}}");
    for (int i = 0; i < 10; i++)
        post(GROUP, "chatter");
    cr_assert_eq(ndfc_count(ndfc_get(ndfc_last(calls_of("preprocess")), "unreads")), 3);
    cr_assert_eq(ndfc_count(ndfc_get(ndfc_last(calls_of("preprocess")), "history")), 7);
}

Test(inbox, limits_name_themselves)
{
    world_open("[limits]\nmessage_bytes = 1024\nposts_per_second = 2");
    char text[1026] = "";
    memset(text, 'x', 1025);
    assert_has(refused_post(GROUP, text), "message_bytes");
    assert_has(refused_post(":group", "hello"), "platform");
    post(GROUP, text + 1);
    post(GROUP, "two");
    assert_has(refused_post(GROUP, "three"), "try again: over 2 posts a second");
    pass_time(SECOND);
    post(GROUP, "four");
}

Test(inbox, a_counter_slides_and_counts_a_token_once)
{
    world_open("");
    const char *first = "{'key': 'k', 'window_seconds': 60, 'limit': 1, 'once': 'a'}";
    const char *second = "{'key': 'k', 'window_seconds': 60, 'limit': 1, 'once': 'b'}";
    cr_assert(ndfc_get_bool(ask("count", first), "allowed"));
    cr_assert(ndfc_get_bool(ask("count", first), "allowed"));
    world_restart(MINUTE - 1);
    cr_assert_not(ndfc_get_bool(ask("count", second), "allowed"));
    pass_time(1);
    cr_assert(ndfc_get_bool(ask("count", second), "allowed"));
}

Test(inbox, old_records_go_and_the_conversation_goes_on)
{
    world_open("[host]\nkeep_days = 2");
    post(PRIVATE, "long ago");
    pass_time(DAY);
    cr_assert_not_null(last_trace());
    pass_time((int64_t)3 * DAY);
    cr_assert_null(last_trace());
    cr_assert_eq(ndfc_count(ask("records", "{}")) + ndfc_count(ask("replies", "{}")), 0);
    cr_assert_eq(ndfc_count(ask("messages", "{'stream_id': 't:private'}")), 2);
    post(PRIVATE, "today");
    assert_has(last_question(), "[2027-01-15 08:00] Ada (#m1): long ago");
}

Test(inbox, a_message_recalled_after_it_was_triggered_is_not_answered)
{
    world_open("");
    plugin("on_chatter_step", "{'decision': 'pass', 'delay_ms': 100}");
    post_written("old", -60);
    ask("trigger", "{'stream_id': 't:private', 'message_id': 'm1'}");
    ask("recall", "{'stream_id': 't:private', 'message_id': 'm1'}");
    pass_time(MINUTE);
    assert_requests(0);
    assert_outcome("recalled");
}

Test(inbox, a_timer_still_wakes_when_a_message_is_recalled_under_it)
{
    world_open("");
    model_will_call("pass_and_wait", "{'seconds': 10}");
    post(GROUP, "one");
    plugin("preprocess", "{'decision': 'stop', 'set': {'proceed': false}}");
    post(GROUP, "withdrawn");
    plugin("build_resume_prompt", "{'decision': 'pass', 'delay_ms': 100}");
    pass_time(10 * SECOND);
    ask("recall", "{'stream_id': 't:group', 'message_id': 'm2'}");
    pass_time(SECOND);
    assert_said("ok");
    assert_lacks(last_prompt(), "withdrawn");
}

Test(inbox, a_message_ignored_beside_an_answered_one_is_explained)
{
    world_open("[reply]\ndebounce_ms = 500");
    plugin(
        "on_message_received",
        "[{'decision': 'stop', 'set': {'ignore': true, 'reason': 'spam'}}, {'decision': 'pass'}]");
    post(GROUP, "buy now");
    post(GROUP, "hello");
    pass_time(SECOND);
    assert_outcome("replied");
    const ndfc_value *note = ndfc_find(ndfc_get(last_trace(), "steps"), "kind", "note");
    assert_has(ndfc_get_text(note, "text"), "#m1: on_message_received ignored the message: spam");
}

static bool is_duplicate_at(const char *text, double seconds_from_start, bool has_exact_time)
{
    ndfc_value *params =
        ndfc_copy(posting(GROUP, text,
                          ndfc_as_text(keep(ndfc_textf("{'id': '5', 'time': %.3f}",
                                                       START_SECONDS + seconds_from_start)))));
    ndfc_set_take(params, "reuses_ids", ndfc_bool(true));
    ndfc_set_take(params, "exact_time", ndfc_bool(has_exact_time));
    return ndfc_get_bool(ask_value("post", keep(params)), "duplicate");
}

static void post_as_five(const char *text, int seconds_from_start)
{
    cr_assert_not(is_duplicate_at(text, seconds_from_start, false));
}

Test(inbox, with_an_exact_time_an_id_may_be_reused_sooner_or_for_the_same_words)
{
    world_open("");
    post_as_five("hi", 0);
    cr_assert(is_duplicate_at("edited", 0, true));
    cr_assert(is_duplicate_at("hi", 5, true));
    for (int exact = 0; exact <= 1; exact++) {
        cr_assert_eq(is_duplicate_at("other", 5, exact), !exact);
        cr_assert_eq(is_duplicate_at("hi", 100, exact), !exact);
    }
    cr_assert(is_duplicate_at("other", 5, true));
    cr_assert_not(is_duplicate_at("a third, in the same second", 5.001, true));
}

Test(inbox, a_reused_id_means_its_latest_message)
{
    world_open("[reply]\ndebounce_ms = 100");
    post_as_five("the old one", 0);
    pass_time(60 * MINUTE);
    post_as_five("the next one", 3600);
    post_with(GROUP, "quoting it", "{'id': '5@home', 'reply_to': '5'}");
    pass_time(60 * MINUTE);
    assert_has(last_question(), "replies to #5@1800003600");

    post_as_five("withdrawn", 7200);
    ask("recall", "{'stream_id': 't:group', 'message_id': '5'}");
    pass_time(MINUTE);
    assert_requests(2);
    const ndfc_value *rows = ask("messages", "{'stream_id': 't:group'}");
    for (size_t i = 0; i < ndfc_count(rows); i++)
        cr_assert_eq(ndfc_is(ndfc_at(rows, i), "state", "recalled"), i == ndfc_count(rows) - 1);
}
