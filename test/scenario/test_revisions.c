/* Messages that are edited or recalled after they were posted. */
#include "world.h"

TestSuite(revisions, .fini = world_close);

static bool edit(const char *id, const char *text)
{
    const ndfc_value *params =
        jsonf("{'stream_id': 't:group', 'message_id': '%s', 'text': '%s'}", id, text);
    return ndfc_get_bool(ask_value("edit", params), "found");
}

static void recall(const char *id)
{
    ask_value("recall", jsonf("{'stream_id': 't:group', 'message_id': '%s'}", id));
}

Test(revisions, an_unread_message_is_answered_as_edited_wherever_it_has_got_to)
{
    static const char *const slow[][2] = {
        {"on_message_received", "{'decision': 'pass', 'delay_ms': 100}"},
        {"on_message_received",
         "{'decision': 'success', 'delay_ms': 100, 'set': {'message': {'mentions_bot': true}}}"},
        {"on_media_recognize", "{'decision': 'pass', 'delay_ms': 100}"},
        {"preprocess", "{'decision': 'pass', 'delay_ms': 100}"},
        {"on_prompt_build", "{'decision': 'pass', 'delay_ms': 100}"},
    };
    for (size_t i = 0; i < NDFC_COUNT(slow); i++) {
        if (i)
            world_close();
        world_open("");
        plugin(slow[i][0], slow[i][1]);
        post_with(GROUP, "typo one", "{'images': [{}]}");
        post(GROUP, "typo two");
        cr_assert(edit("m1", "first") && edit("m2", "second"));
        pass_time(5 * SECOND);
        assert_has(last_prompt(), "): first");
        assert_has(last_prompt(), "): second");
        assert_lacks(as_json(world.requests), "typo");
    }
}

Test(revisions, an_older_one_is_corrected_in_the_context_and_the_rest_stays)
{
    world_open("[context]\nhistory_messages = 0");
    post(GROUP, "first");
    post(GROUP, "meet at\nfive");
    post_with(GROUP, "about (#m2): this", "{'id': 'm2x'}");
    const ndfc_value *before = last_messages();
    const ndfc_value *trace = last_trace();
    cr_assert(edit("m2", "meet at six"));
    pass_time(MINUTE);
    assert_requests(3);

    for (int restarts = 0; restarts < 2; restarts++) {
        world_restart(0);
        post(GROUP, "when?");
        cr_assert(ndfc_equal(ndfc_at(last_messages(), 1), ndfc_at(before, 1)));
        assert_has(last_prompt(), "\"[08:00] Ada@1 (#m2): meet at six\"");
        assert_has(last_prompt(), "(#m2x): about (#m2): this");
    }
    assert_has(as_json(ask_value("trace", trace)), "five");
}

Test(revisions, one_that_is_edited_while_the_model_answers_is_corrected_in_the_next_turn)
{
    world_open("");
    model_will("{'text': 'ok', 'delay_ms': 100}");
    post(GROUP, "five");
    edit("m1", "six");
    pass_time(SECOND);
    assert_said("ok");
    post(GROUP, "when?");
    assert_has(last_prompt(), "(#m1): six");
    assert_lacks(last_prompt(), "five");
}

Test(revisions, an_edit_starts_no_turn_for_what_was_ignored_refused_or_recalled)
{
    world_open("");
    plugin("on_message_received",
           "[{'decision': 'stop', 'set': {'ignore': true}}, {'decision': 'pass'}]");
    plugin("preprocess", "{'decision': 'stop', 'set': {'proceed': false}}");
    post(GROUP, "ignored");
    post(GROUP, "refused");
    post(GROUP, "recalled");
    recall("m3");
    size_t calls = ndfc_count(world.calls);
    cr_assert(edit("m1", "now") && edit("m2", "now") && edit("m3", "now"));
    cr_assert_not(edit("m9", "now"));
    pass_time(MINUTE);
    cr_assert_eq(ndfc_count(world.calls), calls);
    assert_requests(0);
}

Test(revisions, recalled_words_leave_the_context_the_history_and_every_quote)
{
    world_open("");
    plugin("preprocess", "{'decision': 'pass'}");
    post(GROUP, "my password");
    post(GROUP, "other");
    post_with(GROUP, "oops", "{'reply_to': 'm1'}");
    post_with(GROUP, "fine", "{'reply_to': 'm2'}");
    recall("m1");
    post_with(GROUP, "what?", "{'reply_to': 'm1', 'quoted': {'text': 'my password'}}");
    assert_has(last_prompt(), "(#m1): [recalled]");
    assert_has(last_prompt(), "(#m3, replies to #m1): oops");
    assert_has(last_prompt(), "other\\\"): fine");
    assert_lacks(last_prompt(), "password");
    assert_lacks(as_json(ndfc_last(calls_of("preprocess"))), "password");
}

Test(revisions, a_quote_of_a_recalled_message_leaves_a_turn_that_is_being_prepared)
{
    static const char *const events[] = {"on_media_recognize", "preprocess"};
    for (size_t i = 0; i < NDFC_COUNT(events); i++) {
        if (i)
            world_close();
        world_open("");
        post(GROUP, "my password");
        plugin(events[i], "{'decision': 'pass', 'delay_ms': 100}");
        post_with(GROUP, "oops", "{'reply_to': 'm1', 'images': [{}]}");
        recall("m1");
        pass_time(SECOND);
        assert_said("ok|ok");
        assert_lacks(last_prompt(), "password");
    }
}

Test(revisions, where_a_plugin_writes_the_lines_the_session_starts_afresh)
{
    world_open("");
    plugin("format_unread_line", "[{'decision': 'stop', 'set': {'formatted_line': 'my password'}},"
                                 " {'decision': 'pass'}]");
    post(GROUP, "my password");
    post(GROUP, "other");
    recall("m1");
    post(GROUP, "next");
    assert_lacks(last_prompt(), "password");
    assert_has(last_question(), "(#m2): other");
}

Test(revisions, an_edit_has_the_limits_of_a_post)
{
    world_open("[limits]\nmessage_bytes = 1024\nposts_per_second = 1");
    post(GROUP, "hi");
    const char form[] = "{'stream_id': 't:group', 'message_id': 'm1', 'text': '%0*d'}";
    assert_has(refusal("edit", keep_text(ndfc_format(form, 1025, 0))), "message_bytes");
    assert_has(refusal("edit", keep_text(ndfc_format(form, 1, 0))), "posts_per_second");
}

#define MASKS "{'decision': 'success', 'delay_ms': 100, 'set': {'text': 'call ***'}}"

Test(revisions, a_plugin_masks_an_edit_before_anything_reads_it_even_across_a_crash)
{
    world_open("");
    plugin("on_message_received", "{'decision': 'pass'}");
    plugin("on_message_edited", MASKS);
    post(GROUP, "call me");
    cr_assert(edit("m1", "call 555"));
    assert_lacks(as_json(ask("messages", "{'stream_id': 't:group'}")), "555");
    world_restart(0);
    post(GROUP, "when?");
    pass_time(SECOND);
    assert_has(last_prompt(), "(#m1): call ***");
    assert_lacks(as_json(world.requests), "555");
    const ndfc_value *call = ndfc_last(calls_of("on_message_edited"));
    cr_assert(ndfc_is(call, "text", "call 555") && ndfc_is(call, "sender_name", "Ada"));
    cr_assert(ndfc_is(ndfc_get(call, "message"), "text", "call me"));
    cr_assert_eq(ndfc_count(calls_of("on_message_received")), 2);
}

Test(revisions, a_message_keeps_its_words_unless_a_required_filter_has_passed_the_edit)
{
    static const struct {
        const char *events, *reply, *words;
    } cases[] = {
        {"{'event': 'on_message_received'}", "{'decision': 'pass'}", "call me"},
        {"{'event': 'on_message_edited'}", "{'fault': 'crash'}", "call me"},
        {"{'event': 'on_message_edited'}", "{'decision': 'stop', 'set': {'ignore': true}}",
         "call me"},
        {"{'event': 'on_message_received'}, {'event': 'on_message_edited'}", "{'decision': 'pass'}",
         "call 555"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        if (i)
            world_close();
        world_open("");
        plugin_with(keep_text(ndfc_format("{'name': 'mask', 'subscribe': [%s]}", cases[i].events)),
                    cases[i].reply, true);
        post(GROUP, "call me");
        edit("m1", "call 555");
        pass_time(MINUTE);
        post(GROUP, "when?");
        assert_has(last_prompt(), cases[i].words);
    }
}

Test(revisions, edits_that_wait_for_a_plugin_are_bounded)
{
    world_open("[limits]\nbacklog = 2");
    plugin("on_message_edited", MASKS);
    post(GROUP, "call me");
    cr_assert(edit("m1", "one") && edit("m1", "two"));
    assert_has(refusal("edit", "{'stream_id': 't:group', 'message_id': 'm1', 'text': 'three'}"),
               "backlog");
}

Test(revisions, a_turn_that_has_read_the_history_begins_again_when_that_changes)
{
    world_open("");
    post(GROUP, "my password");
    plugin("inject_unread_payload", "{'decision': 'pass', 'delay_ms': 100}");
    post(GROUP, "hello");
    recall("m1");
    pass_time(SECOND);
    assert_said("ok|ok");
    assert_lacks(last_prompt(), "password");
}

Test(revisions, endless_edits_do_not_keep_the_bot_from_answering)
{
    world_open("");
    plugin("preprocess", "{'decision': 'pass', 'delay_ms': 2000}");
    post(GROUP, "0");
    for (int i = 1; i < 30; i++) {
        edit("m1", keep_text(ndfc_format("%d", i)));
        pass_time(SECOND);
    }
    assert_said("ok");
    cr_assert_eq(ndfc_count(calls_of("preprocess")), 3);
}
