/* Messages that the bot failed to answer, and an operator's second try. */
#include "store/listings.h"
#include "world.h"

#define NO_RETRIES "[reply]\nmax_retries = 0\n"
#define ALL "{'through': 1000}"
#define SLOW "{'text': 'slow', 'delay_ms': 3000}"
#define OWED "{'decision': 'stop', 'set': {'proceed': false, 'unanswered': true}}"
#define BOB "{'sender_id': 'u2', 'sender_name': 'Bob'}"

TestSuite(unanswered, .fini = world_close);

static void fail_to_answer(const char *stream, const char *text, const char *fields)
{
    model_will("{'error': 'it is down'}");
    post_with(stream, text, fields);
}

/* Each as TEXT:STATUS, newest first. */
static void assert_listed(const char *expected)
{
    const ndfc_value *page = ask("unanswered", "{}");
    const ndfc_value *items = ndfc_get(page, "items");
    ndfc_buffer words = {0};
    for (size_t i = 0; i < ndfc_count(items); i++)
        ndfc_buffer_printf(&words, "%s%s:%s", i ? " " : "",
                           ndfc_get_text(ndfc_get(ndfc_at(items, i), "message"), "text"),
                           ndfc_get_text(ndfc_at(items, i), "status"));
    const char *listed = ndfc_as_text(keep(ndfc_text_take(ndfc_buffer_finish(&words))));
    cr_assert_str_eq(listed, expected, "it lists \"%s\"", listed);
    cr_assert_eq(ndfc_get_int(page, "total"), (int64_t)ndfc_count(items));
}

static int64_t count_of_call(const char *method, const char *params)
{
    return ndfc_get_int(ask(method, params), "count");
}

Test(unanswered, all_that_one_turn_read_together_are_listed)
{
    world_open("[reply]\nmax_retries = 1\ndebounce_ms = 1000");
    model_will("{'error': 'it is down'}");
    model_will("{'error': 'it is down'}");
    post(PRIVATE, "a");
    post(PRIVATE, "b");
    pass_time(SECOND);
    assert_listed("b:PENDING a:PENDING");
    pass_time(MINUTE);
    world_restart(SECOND);
    assert_listed("b:FAIL a:FAIL");
    const ndfc_value *older = ndfc_get(ask("unanswered", "{'before': 2}"), "items");
    cr_assert_eq(ndfc_count(older), 1);
    assert_has(ndfc_get_text(ndfc_at(older, 0), "error"), "it is down");
    cr_assert_eq(ndfc_get_int(ask("unanswered", "{'stream_id': 't:group'}"), "total"), 0);
}

static int64_t behind_retries(void)
{
    return ndfc_get_int(keep(store_totals(world.store)), "behind_retries");
}

Test(unanswered, one_that_waits_behind_a_retry_is_counted_until_its_own_turn)
{
    world_open("");
    fail_to_answer(PRIVATE, "a", NULL);
    cr_assert_eq(behind_retries(), 0);
    post(PRIVATE, "b");
    assert_listed("a:PENDING");
    cr_assert_eq(behind_retries(), 1);
    pass_time(MINUTE);
    cr_assert_eq(behind_retries(), 0);
}

Test(unanswered, a_retry_that_works_takes_them_all_off)
{
    world_open("[reply]\ndebounce_ms = 1000");
    fail_to_answer(PRIVATE, "a", NULL);
    post(PRIVATE, "b");
    pass_time(MINUTE);
    assert_said("ok");
    assert_listed("");
}

Test(unanswered, each_conversation_is_answered_once_and_in_order_across_a_restart)
{
    world_open(NO_RETRIES);
    fail_to_answer(PRIVATE, "first", NULL);
    fail_to_answer(GROUP, "other", NULL);
    fail_to_answer(PRIVATE, "second", NULL);
    fail_to_answer(GROUP, "late", NULL);
    model_will(SLOW);
    model_will(SLOW);
    cr_assert_eq(count_of_call("answer_again", "{'through': 3}"), 3);
    assert_listed("late:FAIL second:PENDING other:PENDING first:PENDING");
    const char *question =
        ndfc_get_text(ndfc_last(ndfc_get(ndfc_at(world.requests, 4), "messages")), "content");
    cr_assert(strstr(question, "first") && strstr(question, "first") < strstr(question, "second"));

    world_restart(SECOND);
    cr_assert_eq(count_of_call("answer_again", "{'ids': [3, 2, 1]}"), 0);
    pass_time(MINUTE);
    assert_said("ok|ok");
    assert_listed("late:FAIL");
    cr_assert_eq(count_of_call("answer_again", "{'through': 3}"), 0);
}

Test(unanswered, more_than_a_turn_may_read_take_further_turns)
{
    world_open(NO_RETRIES "[context]\nmax_unread = 2");
    for (int i = 0; i < 3; i++)
        fail_to_answer(PRIVATE, "a", NULL);
    ask("answer_again", ALL);
    assert_said("ok|ok");
    assert_listed("");
}

Test(unanswered, two_presses_under_a_slow_model_make_one_answer)
{
    static const char trigger[] = "{'stream_id': 't:private', 'message_id': 'm1'}";
    world_open(NO_RETRIES);
    fail_to_answer(PRIVATE, "a", NULL);
    model_will(SLOW);
    ask("trigger", trigger);
    pass_time(1500);
    cr_assert(ndfc_get_bool(ask("trigger", trigger), "duplicate"));
    cr_assert_eq(count_of_call("answer_again", "{'ids': [1, 1]}"), 0);
    cr_assert_eq(count_of_call("dismiss", ALL), 0);
    assert_listed("a:PENDING");
    pass_time(MINUTE);
    assert_said("slow");
    assert_listed("");
}

Test(unanswered, trigger_adds_nothing_to_a_first_try_that_is_under_way)
{
    world_open("");
    model_will(SLOW);
    post(PRIVATE, "a");
    ask("trigger", "{'stream_id': 't:private', 'message_id': 'm1'}");
    pass_time(MINUTE);
    assert_said("slow");
}

Test(unanswered, one_that_fails_again_can_be_tried_again)
{
    world_open(NO_RETRIES);
    fail_to_answer(PRIVATE, "a", NULL);
    fail_to_answer(PRIVATE, "b", NULL);
    model_will("{'error': 'still down'}");
    ask("answer_again", ALL);
    assert_listed("b:FAIL a:FAIL");
    cr_assert_eq(count_of_call("answer_again", "{'ids': [2]}"), 1);
    assert_listed("a:FAIL");
}

Test(unanswered, a_later_answer_to_the_same_person_takes_theirs_off)
{
    world_open(NO_RETRIES);
    fail_to_answer(GROUP, "ada", NULL);
    fail_to_answer(GROUP, "bob", BOB);
    fail_to_answer(COMMENT, "comment", NULL);
    model_will_call("pass_and_wait", "{}");
    post(GROUP, "hm");
    assert_listed("comment:FAIL bob:FAIL ada:FAIL");
    post(GROUP, "well?");
    post(COMMENT, "another");
    assert_listed("comment:FAIL bob:FAIL");
}

Test(unanswered, one_that_a_later_turn_did_not_see_stays)
{
    world_open(NO_RETRIES "[context]\nhistory_messages = 1");
    fail_to_answer(PRIVATE, "a", NULL);
    model_will_call("stop_conversation", "{'minutes': 0}");
    post(PRIVATE, "b");
    post(PRIVATE, "c");
    assert_said("ok");
    assert_listed("a:FAIL");
}

Test(unanswered, a_second_try_is_dropped_if_another_turn_answers_first)
{
    world_open(NO_RETRIES);
    fail_to_answer(PRIVATE, "a", NULL);
    model_will(SLOW);
    post(PRIVATE, "b");
    cr_assert_eq(count_of_call("answer_again", ALL), 1);
    pass_time(MINUTE);
    assert_said("slow");
    assert_listed("");
    cr_assert_eq(ndfc_count(ask("records", "{'status': 'PASS'}")), 2);
}

Test(unanswered, those_dismissed_recalled_or_reset_leave_for_good)
{
    world_open(NO_RETRIES);
    fail_to_answer(PRIVATE, "a", NULL);
    fail_to_answer(PRIVATE, "b", NULL);
    fail_to_answer(GROUP, "c", NULL);
    cr_assert_eq(count_of_call("dismiss", "{'ids': [1, 99]}"), 1);
    ask("recall", "{'stream_id': 't:private', 'message_id': 'm2'}");
    ask("reset", "{'stream_id': 't:group'}");
    world_restart(SECOND);
    assert_listed("");
    cr_assert_eq(count_of_call("answer_again", ALL), 0);
    assert_has(refusal("dismiss", "{}"), "either");
    assert_has(refusal("answer_again", "{'ids': [1], 'through': 1}"), "either");
}

Test(unanswered, none_stays_pending_when_its_turn_does_not_come)
{
    world_open(NO_RETRIES);
    fail_to_answer(GROUP, "a", BOB);
    model_will(SLOW);
    post(GROUP, "b");
    ask("answer_again", ALL);
    ask("mute", "{'stream_id': 't:group'}");
    assert_listed("a:FAIL");
    cr_assert_eq(ndfc_get_int(ask("answer_again", ALL), "silenced"), 1);
    ask("unmute", "{'stream_id': 't:group'}");
    plugin("on_chatter_step", "{'decision': 'success', 'set': {'continue': false}}");
    cr_assert_eq(count_of_call("answer_again", ALL), 1);
    assert_listed("a:FAIL");
    assert_said("");
}

Test(unanswered, erasing_one_person_leaves_the_second_try_of_the_others)
{
    world_open(NO_RETRIES);
    fail_to_answer(GROUP, "ada", NULL);
    fail_to_answer(GROUP, "bob", BOB);
    model_will(SLOW);
    ask("answer_again", ALL);
    ask_later(0, "erase", "{'platform': 't', 'sender_id': 'u2'}");
    pass_time(MINUTE);
    assert_said("ok");
    assert_lacks(last_prompt(), "bob");
    assert_listed("");
    cr_assert_eq(ndfc_count(ask("records", "{'status': 'PENDING'}")), 0);
}

Test(unanswered, trigger_adds_nothing_to_a_turn_that_is_still_at_the_gate)
{
    world_open("");
    plugin("preprocess", "{'decision': 'pass', 'delay_ms': 500}");
    post(PRIVATE, "a");
    ask("trigger", "{'stream_id': 't:private', 'message_id': 'm1'}");
    pass_time(MINUTE);
    assert_said("ok");
    assert_listed("");
    ask("trigger", "{'stream_id': 't:private', 'message_id': 'm1'}");
    assert_said("ok|ok");
}

Test(unanswered, those_that_a_gate_cannot_afford_are_listed_and_answered_once)
{
    world_open("");
    plugin("preprocess", "[" OWED ", " OWED ", " OWED ", " OWED ", " OWED ", " PASS "]");
    post(PRIVATE, "dismissed");
    ask("dismiss", ALL);
    post(PRIVATE, "private");
    post(GROUP, "chatter");
    post_with(GROUP, "asked", "{'mentions_bot': true}");
    post(GROUP, "more chatter");
    assert_listed("asked:FAIL private:FAIL");
    post(PRIVATE, "again");
    assert_listed("asked:FAIL");
    ask("answer_again", ALL);
    assert_listed("");
    post(GROUP, "later");
    assert_lacks(last_question(), "asked");
}

static bool answer_with_commit_failing(int number)
{
    world_open(NO_RETRIES);
    fail_to_answer(PRIVATE, "a", NULL);
    fail_to_answer(PRIVATE, "b", NULL);
    pass_time(SECOND);
    fail_commit_after(number);
    until_accepted("answer_again", keep(json_new(ALL)));
    pass_time(MINUTE);
    bool has_failed = stop_failing_commits();
    world_restart(SECOND);
    pass_time(MINUTE);
    cr_assert_str_eq(said(), "ok", "with commit %d failing: %s", number, said());
    assert_listed("");
    return has_failed;
}

Test(unanswered, whichever_commit_fails_they_are_answered_once)
{
    int number = 0;
    for (; answer_with_commit_failing(number); number++)
        world_close();
    cr_assert_geq(number, 2);
}
