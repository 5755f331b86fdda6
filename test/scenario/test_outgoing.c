/* Attachments from `send` to the adapter: their checks, review, drafts, history and retention. */
#include "store/sql.h"
#include "world.h"

TestSuite(outgoing, .fini = world_close);

#define CAT "{'kind': 'image', 'name': 'cat.png', 'data': 'cat'}"
#define SENT "{'decision': 'success'}"
#define SLOW "{'decision': 'success', 'delay_ms': 1000}"

static void open_with(const char *config, const char *adapter_replies)
{
    world_open(config);
    adapter_accepts(adapter_replies);
}

static const ndfc_value *sending(const char *stream, const char *fields)
{
    ndfc_value *params = ndfc_copy(with_files(fields));
    ndfc_set_take(params, "stream_id", ndfc_text(stream));
    return keep(params);
}

static const ndfc_value *send_with(const char *fields)
{
    return ask_value("send", sending(GROUP, fields));
}

static void send_cat(void)
{
    send_with("{'text': 'look', 'attachments': [" CAT "]}");
}

static const ndfc_value *last_reply(void)
{
    return ndfc_at(ask("replies", "{}"), 0);
}

static const ndfc_value *history(void)
{
    return ask("messages", "{'stream_id': '" GROUP "'}");
}

static int64_t stored_files(void)
{
    return sql_number(world.store, "SELECT count(*) FROM blobs WHERE instr(body, 'PNG') > 0", NULL);
}

Test(outgoing, an_adapter_gets_the_kinds_that_it_accepts_and_the_names_of_the_rest)
{
    open_with("", SENT);
    send_with("{'text': 'look', 'attachments': [" CAT ","
              " {'kind': 'audio', 'name': 'purr.ogg', 'data': 'purr'}]}");
    assert_said("look\n[purr.ogg]");
    assert_files("cat.png");
    const ndfc_value *picture = ndfc_at(ndfc_get(ndfc_at(world.delivered, 0), "attachments"), 0);
    cr_assert(ndfc_equal(ndfc_get(picture, "data"), ndfc_get(with_files(CAT), "data")));
}

Test(outgoing, an_adapter_that_knows_no_attachments_gets_only_words)
{
    world_open("");
    send_with("{'attachments': [" CAT "]}");
    assert_said("[cat.png]");
    cr_assert_not(ndfc_has(ndfc_at(world.delivered, 0), "attachments"));
}

Test(outgoing, only_a_model_s_text_is_markdown_unless_send_says_so)
{
    world_open("");
    post(PRIVATE, "hello");
    send_with("{'text': '*a*'}");
    send_with("{'text': '*b*', 'markdown': true}");
    for (size_t i = 0; i < 3; i++)
        cr_assert_eq(ndfc_get_bool(ndfc_at(world.delivered, i), "markdown"), i != 1);
}

Test(outgoing, a_name_is_one_short_line_and_never_a_path)
{
    static const char *const names[][2] = {
        {"", "image.png"},
        {"../../up/cat.png", "cat.png"},
        {"C:\\\\a\\\\猫.png", "猫.png"},
        {"..", "image.png"},
        {"folder/", "image.png"},
        {" a\\nb.png ", "a_b.png"},
        {"猫\\u202egnp\\u0085.exe", "猫_gnp_.exe"},
        {"CQ:at,qq=all", "CQ_at,qq=all"},
    };
    open_with("", SENT);
    for (size_t i = 0; i < NDFC_COUNT(names); i++) {
        send_with(keep_text(ndfc_format(
            "{'attachments': [{'kind': 'image', 'name': '%s', 'data': 'cat'}]}", names[i][0])));
        const ndfc_value *sent = ndfc_at(ndfc_get(ndfc_last(world.delivered), "attachments"), 0);
        cr_assert_str_eq(ndfc_get_text(sent, "name"), names[i][1]);
    }
    send_with(keep_text(ndfc_format(
        "{'attachments': [{'kind': 'file', 'name': '%05000d.pdf', 'data': 'cat'}]}", 0)));
    assert_has(files_sent(), keep_text(ndfc_format("|%0120d.pdf", 0)));
    cr_assert_eq(stored_files(), 1);
}

static void note_error(void *context, const ndfc_value *answer, const char *error, const char *code)
{
    (void)answer;
    (void)code;
    *(const char **)context = keep_text(ndfc_strdup(error ? error : "accepted"));
}

static const char *refusal_of(const char *attachments)
{
    const char *error = "unanswered";
    const char *fields = keep_text(ndfc_format("{'attachments': [%s]}", attachments));
    chat_ask(world.chat, "send", sending(GROUP, fields), note_error, &error);
    pass_time(0);
    return error;
}

Test(outgoing, a_refusal_names_its_cause_and_stores_nothing)
{
    open_with("", SENT);
    post(PRIVATE, "hello"); /* Its brief is blob 1, which is no file. */
    assert_has(refusal_of(""), "the text is empty");
    assert_has(refusal_of(CAT ", {'kind': 'file'}"), "attachments[1] has neither data nor a ref");
    assert_has(refusal_of("{'kind': 'file', 'data': 0}"), "attachments[0].data is empty");
    assert_has(refusal_of("{'kind': 'file', 'ref': 9}"), "ref is 9, and no such file");
    assert_has(refusal_of("{'kind': 'file', 'ref': 1}"), "ref is 1, and no such file");
    assert_has(refusal_of(CAT "," CAT "," CAT "," CAT "," CAT "," CAT "," CAT "," CAT "," CAT
                              "," CAT "," CAT),
               "11 attachments are over the limit of 10");
    assert_has(refusal_of(CAT ", {'kind': 'file', 'data': 20971520}"), "limit of 20971520");
    cr_assert_eq(stored_files(), 0);
    assert_said("ok");
}

Test(outgoing, a_stored_file_is_sent_again_by_its_ref)
{
    open_with("", SENT);
    send_cat();
    send_with("{'attachments': [{'kind': 'image', 'ref': 1}]}");
    assert_files("cat.png|image.png");
}

Test(outgoing, a_token_sends_once_also_across_a_restart)
{
    world_open("");
    cr_assert_not(is_answered("send", sending(GROUP, "{'once': 'a'}")));
    expect_json(send_with("{'text': 'first', 'once': 'a'}"), "{}");
    world_restart(DAY);
    expect_json(send_with("{'text': 'second', 'once': 'a'}"), "{'duplicate': true}");
    send_with("{'text': 'third', 'once': 'b'}");
    assert_said("first|third");
}

Test(outgoing, verbatim_skips_review_and_drafts_but_keeps_its_place)
{
    open_with("", SENT);
    plugin("review_reply", "{'decision': 'success', 'set': {'text': 'changed'}, 'delay_ms': 500}");
    send_text("first");
    send_with("{'text': 'second', 'verbatim': true}");
    pass_time(SECOND);
    world_configure("[reply]\nauto_publish = false");
    send_with("{'text': 'third', 'verbatim': true, 'attachments': [" CAT "]}");
    assert_said("changed|second|third");
    assert_files("||cat.png");
}

/* Review and drafts */

Test(outgoing, review_sees_refs_and_may_replace_or_remove_them)
{
    open_with("", SENT);
    plugin("review_reply",
           "[{'decision': 'success', 'set': {'attachments': [{'kind': 'image', 'ref': 1},"
           "   {'kind': 'file', 'name': 'big.png', 'data': 2000000}]}},"
           " {'decision': 'success', 'set': {'attachments': []}}]");
    send_cat();
    send_cat();
    expect_json(ndfc_get(ndfc_at(calls_of("review_reply"), 0), "attachments"),
                "[{'kind': 'image', 'name': 'cat.png', 'ref': 1}]");
    assert_files("image.png big.png|");
}

Test(outgoing, what_review_gives_is_checked_too)
{
    open_with("", SENT);
    plugin("review_reply",
           "{'decision': 'success', 'set': {'attachments': [{'kind': 'image', 'ref': 9}]}}");
    send_cat();
    assert_said("look");
    assert_files("");
    assert_has(as_json(last_trace()), "no such file is stored");
}

Test(outgoing, a_reviewer_that_empties_the_text_drops_the_picture_too)
{
    open_with("", SENT);
    plugin("review_reply", "{'decision': 'success', 'set': {'text': ''}}");
    send_cat();
    assert_outcome("dropped");
    send_with("{'attachments': [" CAT "]}");
    assert_files("cat.png");
}

Test(outgoing, a_split_reply_carries_them_once_with_its_last_part)
{
    open_with("[reply]\nauto_publish = false", SENT);
    plugin("review_reply",
           "{'decision': 'success', 'set': {'parts': [{'text': 'a'}, {'text': 'b'}]}}");
    send_cat();
    ask("approve", "{'ids': [1]}");
    assert_said("a|b");
    assert_files("|cat.png");
}

Test(outgoing, a_draft_keeps_them_through_an_edit)
{
    open_with("[reply]\nauto_publish = false", SENT);
    send_cat();
    send_cat();
    send_cat();
    expect_json(ndfc_get(last_reply(), "attachments"),
                "[{'kind': 'image', 'name': 'cat.png', 'ref': 1}]");
    ask("edit_draft", "{'id': 1, 'text': 'better'}");
    ask("edit_draft", "{'id': 2, 'text': ''}");
    ask("reject", "{'ids': [3]}");
    ask("approve", "{'ids': [1, 2]}");
    assert_said("better");
    assert_files("cat.png|cat.png");
}

/* Afterwards */

Test(outgoing, history_and_plugins_learn_what_was_sent)
{
    open_with("", SENT);
    plugin("on_message_sent", "{'decision': 'pass'}");
    send_with("{'attachments': [" CAT ", {'kind': 'file', 'name': 'a.txt', 'data': 'a'}]}");
    expect_fields_of(ndfc_get(ndfc_last(history()), "message"),
                     "{'images': [{'ref': 1, 'type': 'image/png'}],"
                     " 'attachments': [{'kind': 'file', 'name': 'a.txt', 'ref': 2}]}");
    expect_json(ndfc_get(ndfc_at(calls_of("on_message_sent"), 0), "attachments"),
                "[{'kind': 'image', 'name': 'cat.png', 'ref': 1},"
                " {'kind': 'file', 'name': 'a.txt', 'ref': 2}]");
    post(GROUP, "what was that?");
    assert_has(last_prompt(), "a.txt");
}

Test(outgoing, the_echo_of_a_picture_is_not_stored_a_second_time)
{
    static const char echo[] = "{'from_bot': true, 'images': [{'description': 'a cat'}]}";
    open_with("", SLOW);
    send_with("{'chat_type': 'group', 'text': 'look', 'attachments': [" CAT "]}");
    post_with(GROUP, "", echo);
    pass_time(SECOND);
    post_with(GROUP, "", echo);
    cr_assert_eq(ndfc_count(history()), 1);
    pass_time(2 * MINUTE);
    post_with(GROUP, "", echo); /* Someone has used the bot's account. */
    cr_assert_eq(ndfc_count(history()), 2);
}

Test(outgoing, nor_is_that_of_markdown_which_the_adapter_has_rewritten)
{
    open_with("", SLOW);
    send_with("{'chat_type': 'group', 'text': '**look**', 'markdown': true}");
    post_with(GROUP, "look", "{'from_bot': true}");
    post_with(GROUP, "long ago", "{'from_bot': true, 'time': 1700000000}");
    pass_time(SECOND);
    cr_assert_eq(ndfc_count(history()), 2);
    assert_has(as_json(history()), "long ago");
}

Test(outgoing, its_echo_is_told_by_its_words_from_what_a_person_writes_on_the_account)
{
    open_with("", SLOW);
    send_with("{'chat_type': 'group', 'markdown': true,"
              " 'text': '- **Take** the [map](https://maps.example)\\n- and then *walk* north'}");
    post_with(GROUP, "• Take the map (https://maps.example)", "{'from_bot': true}");
    post_with(GROUP, "sorry, the bot is slow", "{'from_bot': true}");
    pass_time(SECOND);
    post_with(GROUP, "• and then walk north", "{'from_bot': true}");
    post_with(GROUP, "north", "{'from_bot': true}");
    assert_has(as_json(history()), "sorry");
    assert_lacks(as_json(history()), "•");
    cr_assert_eq(ndfc_count(history()), 3);
}

Test(outgoing, a_token_is_bounded)
{
    open_with("", SLOW);
    const char form[] = "{'stream_id': 't:group', 'text': 'hi', 'once': '%0513d'}";
    assert_has(refusal("send", keep_text(ndfc_format(form, 0))), "send.once is over the limit");
}

/* The allowance */

static void broadcast(int groups, const char *fields)
{
    for (int i = 0; i < groups; i++)
        ask_value("send", sending(keep_text(ndfc_format("t:group-%d", i)), fields));
}

Test(outgoing, a_broadcast_goes_out_a_few_at_a_time_and_text_passes_it)
{
    open_with("", SLOW);
    broadcast(40, "{'attachments': [" CAT "]}");
    cr_assert_eq(ndfc_count(world.delivered), 4);
    send_text("urgent");
    assert_said("urgent");
    pass_time(10 * SECOND);
    cr_assert_eq(ndfc_count(world.delivered), 41);
    cr_assert(ndfc_is(ndfc_last(world.delivered), "stream_id", "t:group-39"));
    cr_assert_eq(stored_files(), 1);
}

Test(outgoing, large_files_wait_for_room_but_not_for_another_platform)
{
    open_with("", SLOW);
    plugin_with("{'name': 'other', 'platform': 'u', 'accepts': ['image']}", SENT, false);
    send_with("{'attachments': [{'kind': 'file', 'name': 'big', 'data': 8000000}]}");
    broadcast(2, "{'attachments': [{'kind': 'file', 'name': 'big', 'ref': 1}]}");
    ask_value("send", sending("u:1", "{'attachments': [" CAT "]}"));
    assert_files("big|big|cat.png");
    pass_time(SECOND);
    assert_files("big|big|cat.png|big");
}

Test(outgoing, a_reply_that_waits_to_try_again_gives_its_share_back)
{
    open_with("", "{'decision': 'success', 'set': {'status': 'failed', 'retry_after_ms': 60000}}");
    broadcast(6, "{'attachments': [" CAT "]}");
    cr_assert_eq(ndfc_count(world.delivered), 6);
}

/* Crashes */

Test(outgoing, a_crash_puts_only_those_in_doubt_that_were_with_the_adapter)
{
    open_with("", SLOW);
    broadcast(6, "{'attachments': [" CAT "]}");
    world_restart(0);
    pass_time(MINUTE);
    assert_files("cat.png|cat.png|cat.png|cat.png|cat.png|cat.png");
    cr_assert_eq(ndfc_count(ask("replies", "{'state': 'unknown'}")), 4);
    cr_assert_eq(ndfc_count(ask("replies", "{'state': 'sent'}")), 2);
}

Test(outgoing, a_crash_in_review_loses_and_doubles_nothing)
{
    open_with("", SENT);
    plugin("review_reply", "{'decision': 'pass', 'delay_ms': 1000}");
    send_cat();
    world_restart(0);
    pass_time(MINUTE);
    assert_files("cat.png");
}

/* Retention */

#define SHORT_MEMORY "[host]\nkeep_days = 1\n[reply]\nexpire_minutes = 0\n"

Test(outgoing, a_draft_s_picture_outlives_retention_until_it_is_sent)
{
    open_with(SHORT_MEMORY "auto_publish = false", SENT);
    send_cat();
    pass_time(10 * DAY);
    ask("approve", "{'ids': [1]}");
    assert_files("cat.png");
    pass_time(3 * DAY);
    cr_assert_eq(stored_files(), 0);
    cr_assert_eq(sql_number(world.store, "SELECT count(*) FROM holds", NULL), 0);
}

Test(outgoing, so_does_that_of_a_job_and_of_a_queued_reply)
{
    world_open(SHORT_MEMORY);
    ask_value("send", sending("u:1", "{'attachments': [{'kind': 'image', 'data': 'dog'}]}"));
    adapter_accepts(SENT);
    plugin("review_reply", "{'decision': 'pass', 'delay_ms': 864000000}");
    send_cat();
    pass_time(10 * DAY);
    plugin_with("{'name': 'other', 'platform': 'u', 'accepts': ['image']}", SENT, false);
    pass_time(0);
    assert_files("cat.png|image.png");
}

Test(outgoing, an_old_picture_lasts_while_its_failed_reply_can_be_sent_again)
{
    open_with(SHORT_MEMORY,
              "[" SENT ", {'decision': 'success', 'set': {'status': 'unknown'}}, " SENT "]");
    send_cat();
    pass_time(2 * DAY - 10 * MINUTE);
    send_with("{'attachments': [{'kind': 'image', 'ref': 1}]}");
    pass_time(DAY - 10 * MINUTE);
    ask("approve", "{'ids': [2]}");
    assert_files("cat.png|image.png|image.png");
}

Test(outgoing, a_file_that_is_gone_all_the_same_fails_the_reply)
{
    open_with("[reply]\nauto_publish = false", SENT);
    send_cat();
    send_text("next");
    sql_write(world.store, "DELETE FROM blobs", NULL);
    ask("approve", "{'ids': [1, 2]}");
    assert_said("next");
    expect_fields_of(ndfc_at(ask("replies", "{'state': 'failed'}"), 0),
                     "{'id': 1, 'error': 'its attachment cat.png is no longer in the store'}");
}

Test(outgoing, what_is_sent_while_a_turn_prepares_takes_no_room_in_its_history)
{
    open_with("[context]\nhistory_messages = 2", SENT);
    post(GROUP, "first");
    plugin("on_chatter_step", "{'decision': 'pass', 'delay_ms': 100}");
    plugin("preprocess", "{'decision': 'pass'}");
    post(GROUP, "second");
    for (int i = 0; i < 5; i++)
        send_text("meanwhile");
    pass_time(SECOND);
    const ndfc_value *earlier = ndfc_get(ndfc_last(calls_of("preprocess")), "history");
    cr_assert_eq(ndfc_count(earlier), 2);
    assert_has(as_json(earlier), "first");
}
