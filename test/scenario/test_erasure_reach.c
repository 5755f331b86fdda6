/* The less obvious places to which a person's words spread, and what others must not lose. */
#include "erasing.h"

#include "chat/conversation/conversation.h"

TestSuite(erasure_reach, .fini = world_close);

#define TO_BOT "{'mentions_bot': true}"
#define SLOW_COMMAND "{'name': 'p', 'state_version': 1, 'commands': [{'name': 'go'}]}"

static void erase_and_check(void)
{
    erase_as(0);
    pass_time(MINUTE);
    assert_gone();
}

static const char *history(void)
{
    return as_json(ask("messages", "{'stream_id': 't:group'}"));
}

/* What the bot says */

Test(erasure_reach, an_answer_to_them_goes_although_a_bystander_wrote_last)
{
    world_open("[reply]\ndebounce_ms = 100");
    model_will_say("a secret");
    post_with(GROUP, "secret", TO_BOT);
    post_with(GROUP, "of Bo", BO);
    pass_time(SECOND);
    assert_said("a secret");
    erase_and_check();
}

Test(erasure_reach, an_answer_to_another_stays_if_they_only_stood_by)
{
    world_open("[reply]\ndebounce_ms = 100");
    model_will_say("for Bo");
    post(GROUP, "secret");
    post_with(GROUP, "of Bo", "{'sender_id': 'u2', 'sender_name': 'Bo', 'mentions_bot': true}");
    pass_time(SECOND);
    erase_and_check();
    assert_has(history(), "for Bo");
}

Test(erasure_reach, a_reply_that_quotes_them_goes)
{
    world_open("");
    post(GROUP, "secret");
    ask("send", "{'stream_id': 't:group', 'text': 'your secret', 'reply_to': 'm1'}");
    assert_said("ok|your secret");
    erase_and_check();
}

Test(erasure_reach, every_part_of_a_reply_that_mentions_them_goes)
{
    world_open("");
    post(GROUP, "hello");
    plugin("review_reply",
           "{'decision': 'success', 'set': {'parts': [{'text': 'your'}, {'text': 'secret'}]}}");
    ask("send", "{'stream_id': 't:group', 'text': 'your secret', 'at': 'u1'}");
    assert_said("ok|your|secret");
    erase_and_check();
}

Test(erasure_reach, the_reply_to_a_notice_about_them_goes)
{
    world_open("");
    plugin("on_notice", "{'decision': 'success', 'set': {'reply': 'Welcome, Ada'}}");
    ask("notify", "{'stream_id': 't:group', 'kind': 'poke', 'sender_id': 'u1'}");
    assert_said("Welcome, Ada");
    erase_and_check();
}

Test(erasure_reach, the_reply_to_a_job_of_theirs_goes)
{
    world_open("");
    plugin_with("{'name': 'p'}", "{'decision': 'success', 'set': {'reply': 'secret'}}", false);
    ask("schedule", "{'name': 'p', 'key': 'k', 'stream_id': 't:group', 'chat_type': 'group',"
                    " 'sender_id': 'u1', 'at': 1}");
    assert_said("secret");
    erase_and_check();
}

Test(erasure_reach, an_answer_to_them_that_the_platform_reports_goes)
{
    world_open("");
    post(GROUP, "hello");
    post_with(GROUP, "a secret",
              "{'from_bot': true, 'sender_id': 'b', 'sender_name': 'Bot', 'reply_to': 'm1'}");
    post_with(GROUP, "more secrets",
              "{'from_bot': true, 'sender_id': 'b', 'sender_name': 'Bot',"
              " 'mentions': [{'id': 'u1'}]}");
    erase_and_check();
}

/* Reasons for failures */

Test(erasure_reach, anothers_record_loses_an_error_that_quotes_them)
{
    world_open("[reply]\nmax_retries = 0");
    post(GROUP, "secret");
    model_will("{'error': 'cannot parse secret'}");
    post_with(GROUP, "hello", BO);
    erase_and_check();
    cr_assert_eq(ndfc_count(ask("records", "{'status': 'FAIL'}")), 1);
}

Test(erasure_reach, what_their_mute_has_stopped_does_not_name_them)
{
    world_open("");
    plugin_with("{'name': 'adapter', 'platform': 't'}",
                "{'decision': 'success', 'set': {'status': 'failed'}}", false);
    post_with(GROUP, "one", BO);
    model_will("{'text': 'late', 'delay_ms': 5000}");
    post_with(GROUP, "two", BO);
    post(GROUP, "be quiet");
    ask("mute", "{'stream_id': 't:group', 'by': 'Ada'}");
    cr_assert_eq(ndfc_count(ask("replies", "{'state': 'rejected'}")), 1);
    erase_and_check();
}

/* Files */

Test(erasure_reach, a_file_does_not_come_back_with_a_duplicate_or_a_quote)
{
    world_open("");
    const char *again =
        "{'stream_id': 't:group', 'chat_type': 'group', 'message': {'id': 'p',"
        " 'sender_id': 'u1', 'text': '', 'attachments': [{'kind': 'file', 'data': 'secret'}]}}";
    ask_value("post", with_files(again));
    erase_and_check();
    ask_value("post", with_files(again));
    assert_gone();
    ask_value("post",
              with_files("{'stream_id': 't:group', 'chat_type': 'group', 'message':"
                         " {'id': 'q', 'sender_id': 'u2', 'text': 'look', 'reply_to': 'p',"
                         " 'quoted': {'attachments': [{'kind': 'file', 'data': 'secret'}]}}}"));
    assert_gone();
}

/* Retention */

Test(erasure_reach, a_trace_goes_that_shows_a_message_which_retention_has_deleted)
{
    world_open("[host]\nkeep_days = 4\nkeep_history_days = 4");
    post(GROUP, "secret");
    pass_time((int64_t)3 * DAY);
    model_will("{'text': 'ok', 'calls': [{'name': 'pass_and_wait', 'args': {'why': 'secret'}}]}");
    post_with(GROUP, "hello", BO);
    pass_time((int64_t)2 * DAY);
    post(GROUP, "I am back");
    erase_and_check();
}

/* Work that goes on meanwhile */

static void pass_until_frozen(void)
{
    while (!conversation_in_memory(world.chat, GROUP)->is_frozen)
        pass_time(1);
}

Test(erasure_reach, a_command_that_ends_during_it_sends_nothing_that_waited_for_them)
{
    for (int delay_ms = 10; delay_ms < 40; delay_ms++) {
        world_close();
        world_open("");
        hooks_leave(world.hooks, "adapter");
        model_will_say("secret");
        post(GROUP, "hello");
        plugin_with(SLOW_COMMAND,
                    keep_text(ndfc_format("{'decision': 'success', 'delay_ms': %d}", delay_ms)),
                    false);
        post_with(GROUP, "/go", BO);
        ask_later(0, "erase", ADA);
        pass_until_frozen();
        plugin_with("{'name': 'adapter', 'platform': 't'}",
                    "{'decision': 'success', 'delay_ms': 900}", false);
        pass_time(MINUTE);
        assert_said("");
        assert_gone();
    }
}

Test(erasure_reach, anothers_command_keeps_its_change_to_a_state_but_not_their_entry)
{
    world_open("");
    plugin_with(SLOW_COMMAND,
                "[{'decision': 'success', 'state': {'u1': 'secret'}},"
                " {'decision': 'success', 'delay_ms': 5000, 'state': {'u1': 'secret', 'u2': 1}}]",
                false);
    post(GROUP, "/go");
    post_with(GROUP, "/go", BO);
    erase_and_check();
    cr_assert(ndfc_equal(ndfc_get(ndfc_at(ask("state", "{}"), 0), "state"), json("{'u2': 1}")));
}

Test(erasure_reach, anothers_command_leaves_no_prompt_in_its_trace)
{
    world_open("");
    plugin_with(SLOW_COMMAND, "{'decision': 'success', 'delay_ms': 5000}", false);
    post(GROUP, "secret");
    post_with(GROUP, "/go", BO);
    const char *summary = "{'stream_id': 't:group', 'prompt': 'Sum up: secret'}";
    ask_later(2, "complete", summary);
    pass_time(10);
    erase_as(0);
    ask_later(2, "complete", summary);
    pass_time(MINUTE);
    assert_gone();
    assert_outcome("command");
}

Test(erasure_reach, a_job_of_theirs_under_way_is_ended_where_they_have_never_written)
{
    world_open("");
    plugin_with("{'name': 'p'}",
                "{'decision': 'success', 'delay_ms': 5000, 'set': {'reply': 'secret'}}", false);
    ask("schedule", "{'name': 'p', 'key': 'k', 'stream_id': 't:group', 'chat_type': 'group',"
                    " 'sender_id': 'u1', 'at': 1}");
    ask("schedule", "{'name': 'p', 'key': 'l', 'stream_id': 't:other', 'chat_type': 'group',"
                    " 'cron': '0 9 1 1 *', 'data': {'u1': 'secret', 'u2': 'kept'}}");
    erase_and_check();
    assert_said("");
    assert_has(as_json(ask("jobs", "{}")), "kept");
}

Test(erasure_reach, what_a_model_told_a_plugin_of_anothers_message_goes)
{
    world_open("");
    post(GROUP, "secret");
    plugin("on_message_received", "{'decision': 'pass', 'delay_ms': 100}");
    post_with(GROUP, "of Bo", BO);
    model_will_say("it is about the secret");
    ask_later(2, "complete", "{'stream_id': 't:group', 'prompt': 'What is this about?'}");
    pass_time(SECOND);
    erase_and_check();
}

Test(erasure_reach, a_reset_does_not_bring_back_their_quote_in_a_reply_under_way)
{
    world_open("");
    post(GROUP, "secret");
    plugin_with("{'name': 'adapter', 'platform': 't'}", "{'decision': 'success', 'delay_ms': 9000}",
                false);
    post_with(GROUP, "hello", "{'sender_id': 'u2', 'sender_name': 'Bo', 'reply_to': 'm1'}");
    erase_as(0);
    ask("reset", "{'stream_id': 't:group'}");
    pass_time(MINUTE);
    assert_gone();
}
