/* Drafts: what an approval sends, what a trace tells of it, and what the model reads afterwards. */
#include "world.h"

#define DRAFTS "[reply]\nauto_publish = false\n"
#define SPLIT \
    "{'decision': 'success', 'set': {'parts': [{'text': 'a'}, {'text': 'b', 'delay_ms': 900}]}}"

TestSuite(drafts, .fini = world_close);

static void draft(const char *text)
{
    model_will_say(text);
    post(PRIVATE, "hello");
}

static int times_in_prompt(const char *piece)
{
    int count = 0;
    for (const char *at = last_prompt(); (at = strstr(at, piece)); at++)
        count++;
    return count;
}

Test(drafts, they_go_out_in_their_order_when_some_are_split)
{
    world_open(DRAFTS);
    plugin("review_reply", "[" SPLIT ", " PASS ", " SPLIT ", " PASS "]");
    draft("a b");
    draft("short");
    draft("a b");
    draft("last");
    ask("approve", "{'ids': [2, 1]}");
    ask("approve", "{'ids': [3]}");
    ask("approve", "{'ids': [4]}");
    pass_time(MINUTE);
    assert_said("a|b|short|a|b|last");
}

Test(drafts, they_are_listed_from_the_oldest_with_the_parts_that_would_go_out)
{
    world_open(DRAFTS);
    plugin("review_reply", "[" PASS ", " SPLIT ", " PASS "]");
    for (int i = 0; i < 4; i++)
        draft("a b");
    const ndfc_value *page = ask("replies", "{'state': 'draft', 'after': 1, 'limit': 2}");
    cr_assert_eq(ndfc_count(page), 2);
    cr_assert_eq(ndfc_get_int(ndfc_at(page, 1), "id"), 3);
    cr_assert_str_eq(as_json(ndfc_get(ndfc_at(page, 0), "part_texts")), "[\"a\",\"b\"]");
    cr_assert_eq(ndfc_get_int(ndfc_at(ask("replies", "{'after': 0}"), 0), "id"), 1);
}

Test(drafts, only_the_text_that_was_read_is_changed_or_sent)
{
    world_open(DRAFTS);
    draft("one");
    draft("two");
    ask("edit_draft", "{'id': 2, 'text': 'theirs', 'if_text': 'two'}");
    assert_has(refusal("edit_draft", "{'id': 2, 'text': 'mine', 'if_text': 'two'}"), "edited");
    assert_has(refusal("approve", "{'ids': [1, 2], 'if_texts': ['one', 'two']}"), "reply 2 has");
    assert_has(refusal("approve", "{'ids': [1, 2], 'if_texts': ['one']}"), "one item for each");
    assert_said("");
    ask("approve", "{'ids': [2, 1], 'if_texts': ['theirs', 'one']}");
    assert_said("one|theirs");
}

Test(drafts, a_blank_one_is_refused_by_name)
{
    world_open(DRAFTS);
    draft("one");
    ask("send", "{'stream_id': 't:private', 'text': '  '}");
    assert_has(refusal("edit_draft", "{'id': 1, 'text': ' \\n\\u3000'}"),
               "draft 1 cannot be empty");
    assert_has(refusal("edit_draft", "{'id': 1, 'text': ''}"), "draft 1 cannot be empty");
    assert_has(refusal("edit_draft", "{'id': 1, 'text': '\\u200b \\ufeff\\u3164'}"),
               "draft 1 cannot be empty");
    assert_has(refusal("approve", "{'ids': [1, 2]}"), "reply 2 is empty");
    assert_said("");
}

Test(drafts, a_second_resend_does_nothing_though_the_first_has_failed_again)
{
    static const char resend[] = "{'ids': [1], 'if_attempts': [1]}";
    world_open("");
    plugin_with("{'name': 'adapter', 'platform': 't'}",
                "{'decision': 'success', 'set': {'status': 'unknown'}}", false);
    post(PRIVATE, "hello");
    ask("approve", resend);
    assert_has(refusal("approve", resend), "reply 1 has been sent again");
    cr_assert_eq(ndfc_count(calls_of("deliver")), 2);
}

Test(drafts, the_model_does_not_read_one_that_waits_or_was_rejected)
{
    world_open(DRAFTS);
    draft("waiting words");
    model_will_call("send_text", "{'content': 'rejected words'}");
    post(PRIVATE, "second");
    assert_lacks(last_prompt(), "waiting words");
    ask("reject", "{'ids': [2]}");
    world_restart(SECOND);
    post(PRIVATE, "third");
    assert_lacks(last_prompt(), "rejected words");
    assert_has(last_prompt(), "second");

    ask("approve", "{'ids': [1, 3]}");
    post(PRIVATE, "fourth");
    cr_assert_eq(times_in_prompt("waiting words"), 1);
}

Test(drafts, the_model_reads_an_edited_one_as_it_was_sent)
{
    world_open(DRAFTS);
    draft("first words");
    ask("edit_draft", "{'id': 1, 'text': 'better words'}");
    ask("approve", "{'ids': [1]}");
    post(PRIVATE, "thanks");
    assert_lacks(last_prompt(), "first words");
    cr_assert_eq(times_in_prompt("better words"), 1);
    const ndfc_value *answer = ndfc_at(last_messages(), ndfc_count(last_messages()) - 2);
    cr_assert_str_eq(ndfc_get_text(answer, "content"), "better words");
}

Test(drafts, where_plain_text_is_dropped_an_edited_one_is_read_as_a_call)
{
    world_open(DRAFTS "plain_text = drop\n");
    model_will_call("send_text", "{'content': 'first words'}");
    post(PRIVATE, "hello");
    ask("edit_draft", "{'id': 1, 'text': 'better words'}");
    ask("approve", "{'ids': [1]}");
    post(PRIVATE, "thanks");
    assert_lacks(last_prompt(), "first words");
    cr_assert_eq(times_in_prompt("better words"), 1);
    const ndfc_value *call = ndfc_at(last_messages(), ndfc_count(last_messages()) - 4);
    assert_has(as_json(ndfc_get(call, "tool_calls")), "better words");
}

Test(drafts, all_before_a_rejected_one_stays_as_it_was)
{
    world_open(DRAFTS);
    draft("sent words");
    ask("approve", "{'ids': [1]}");
    draft("rejected words");
    const ndfc_value *before = keep(ndfc_share(last_messages()));
    ask("reject", "{'ids': [2]}");
    post(PRIVATE, "thanks");
    cr_assert_eq(ndfc_count(last_messages()), ndfc_count(before) + 2);
    for (size_t i = 0; i + 1 < ndfc_count(before); i++)
        cr_assert(ndfc_equal(ndfc_at(last_messages(), i), ndfc_at(before, i)));
}

static bool approve_with_commit_failing(int number)
{
    world_open(DRAFTS);
    plugin("review_reply", "[" SPLIT ", " PASS "]");
    draft("a b");
    draft("short");
    pass_time(SECOND);
    fail_commit_after(number);
    while (ndfc_count(ask("replies", "{'state': 'draft'}"))) {
        is_answered("approve", keep(json_new("{'ids': [1, 2]}")));
        pass_time(MINUTE);
    }
    bool has_failed = stop_failing_commits();
    world_restart(SECOND);
    pass_time(MINUTE);
    cr_assert_str_eq(said(), "a|b|short", "with commit %d failing: %s", number, said());
    return has_failed;
}

Test(drafts, whichever_commit_fails_each_goes_out_once)
{
    int number = 0;
    for (; approve_with_commit_failing(number); number++)
        world_close();
    cr_assert_geq(number, 3);
}

Test(drafts, one_that_is_sent_as_written_keeps_the_session_and_is_read_once)
{
    world_open(DRAFTS);
    plugin("create_request", PASS);
    plugin("review_reply", "[" PASS ", " SPLIT ", " PASS "]");
    draft("first words");
    ask("approve", "{'ids': [1]}");
    draft("a b");
    ask("approve", "{'ids': [2]}");
    pass_time(MINUTE);
    post(PRIVATE, "thanks");
    cr_assert_eq(times_in_prompt("first words"), 1);
    assert_lacks(last_prompt(), "You: a");
    cr_assert_eq(ndfc_count(calls_of("create_request")), 1);
}

static void assert_fate(int64_t trace_id, const char *state, const char *edited)
{
    const ndfc_value *trace = ask_value("trace", keep(NDFC_MAP({"id", ndfc_int(trace_id)})));
    const ndfc_value *fate = ndfc_get(ndfc_at(ndfc_get(trace, "replies"), 0), "fate");
    cr_assert_str_eq(ndfc_get_text(trace, "fate"), state);
    cr_assert_str_eq(ndfc_get_text(fate, "state"), state);
    cr_assert_str_eq(ndfc_get_text(fate, "text"), edited);
}

Test(drafts, a_trace_tells_what_became_of_its_draft)
{
    world_open(DRAFTS);
    plugin("review_reply", "[" SPLIT ", " PASS "]");
    draft("a b");
    model_will_call("send_text", "{'content': 'two'}");
    post(PRIVATE, "hello");
    ask("send", "{'stream_id': 't:private', 'text': 'three'}");
    assert_fate(1, "draft", "");
    ask("edit_draft", "{'id': 2, 'text': 'better'}");
    assert_fate(2, "draft", "better");
    ask("approve", "{'ids': [1, 2]}");
    ask("reject", "{'ids': [3]}");
    assert_fate(1, "queued", "");
    pass_time(MINUTE);
    world_restart(SECOND);
    assert_fate(1, "sent", "");
    assert_fate(2, "sent", "better");
    assert_fate(3, "rejected", "");
    cr_assert_str_eq(ndfc_get_text(ndfc_at(ask("traces", "{}"), 0), "fate"), "rejected");
}
