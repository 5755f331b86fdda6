/* Erasure beside other work, and through crashes. test/e2e/test_erase.py looks at the disk. */
#include "erasing.h"

#include "store/erasure_parts.h"
#include "store/sql.h"

TestSuite(erasure, .fini = world_close);

Test(erasure, every_table_has_been_thought_about)
{
    world_open("");
    ndfc_value *known = ndfc_list();
    for (const erasure_part *part = erasure_parts; part->table; part++)
        ndfc_push_take(known, ndfc_text(part->table));
    for (const char *const *table = erasure_spared_tables; *table; table++)
        ndfc_push_take(known, ndfc_text(*table));
    keep(known);
    const ndfc_value *names = tables();
    for (size_t i = 0; i < ndfc_count(names); i++)
        cr_expect(ndfc_holds_text(known, ndfc_as_text(ndfc_at(names, i))),
                  "host/store/erasure_parts.c does not name the table %s",
                  ndfc_as_text(ndfc_at(names, i)));
}

static void talk(void)
{
    world_open("");
    plugin("on_erase", PASS);
    model_will_say("a secret, Ada?");
    post_with(GROUP, "secret", "{'attachments': [{'kind': 'card', 'text': 'secret'}]}");
    post_with(GROUP, "of Bo", "{'sender_id': 'u2', 'sender_name': 'Bo', 'reply_to': 'm1'}");
    post(PRIVATE, "secret");
}

static void assert_finished(void)
{
    assert_gone();
    cr_assert_geq(ndfc_count(calls_of("on_erase")), 1);
    cr_assert_eq(
        sql_number(world.store,
                   "SELECT (SELECT count(*) FROM erasures) + (SELECT count(*) FROM erasing)"
                   " + (SELECT count(*) FROM untold)",
                   NULL),
        0);
    post_with(GROUP, "again", BO);
    assert_has(last_prompt(), "of Bo");
    assert_said("a secret, Ada?|ok|ok|ok");
}

Test(erasure, whenever_the_host_stops_the_next_one_finishes_it)
{
    int milliseconds = 0;
    for (bool was_done = false; !was_done; milliseconds += 3) {
        world_close();
        talk();
        const ndfc_value *answer = ask_later(0, "erase", ADA);
        pass_time(milliseconds);
        was_done = ndfc_has(answer, "ok");
        world_restart(0);
        pass_time(SECOND);
        assert_finished();
    }
    cr_assert_gt(milliseconds, 30);
}

Test(erasure, whichever_commit_fails_it_is_finished)
{
    int number = 1; /* The first stores the request, which is refused if that fails. */
    for (bool has_failed = true; has_failed; number++) {
        world_close();
        talk();
        pass_time(SECOND);
        fail_commit_after(number);
        const ndfc_value *answer = ask_later(0, "erase", ADA);
        pass_time(MINUTE);
        has_failed = stop_failing_commits();
        cr_assert_eq(ndfc_count(answer), 1);
        assert_finished();
    }
    cr_assert_gt(number, 10);
}

Test(erasure, a_command_that_asks_for_it_still_replies_and_brings_nothing_back)
{
    static const char *const streams[] = {PRIVATE, GROUP};
    for (size_t i = 0; i < NDFC_COUNT(streams); i++) {
        world_close();
        world_open("");
        plugin_with("{'name': 'p', 'state_version': 1, 'commands': [{'name': 'go'}]}",
                    "{'decision': 'success', 'delay_ms': 5000, 'set': {'reply': 'farewell'},"
                    " 'sender_state': 'secret'}",
                    false);
        post(streams[i], "/go secret");
        erase_as(2);
        assert_gone();
        pass_time(MINUTE);
        assert_said("farewell");
        assert_gone();
        post_with(streams[i], "hello", BO);
        assert_said("farewell|ok");
    }
}

Test(erasure, a_command_of_theirs_that_has_not_asked_is_ended_and_anothers_goes_on)
{
    world_open("");
    plugin_with("{'name': 'p', 'commands': [{'name': 'go'}]}",
                "[{'decision': 'success', 'delay_ms': 5000, 'set': {'reply': 'secret'}},"
                " {'decision': 'success', 'delay_ms': 5000, 'set': {'reply': 'for Bo'}}]",
                false);
    post(PRIVATE, "/go secret");
    post_with(GROUP, "/go",
              "{'sender_id': 'u2', 'sender_name': 'Bo', 'quoted': {'sender_id': 'u1',"
              " 'sender_name': 'Ada', 'text': 'secret'}}");
    erase_as(0);
    pass_time(MINUTE);
    assert_said("for Bo");
    assert_gone();
}

Test(erasure, intake_and_a_delivery_under_way_write_nothing_back)
{
    world_open("");
    plugin_with("{'name': 'adapter', 'platform': 't'}", "{'decision': 'success', 'delay_ms': 900}",
                false);
    model_will_say("secret");
    post(GROUP, "hello");
    plugin_with(
        "{'name': 'p', 'state_version': 1, 'subscribe': [{'event': 'on_message_received'}]}",
        "[{'decision': 'pass', 'delay_ms': 900, 'sender_state': 'secret'}, " PASS "]", false);
    post(GROUP, "secret");
    post_with(GROUP, "of Bo", "{'sender_id': 'u2', 'sender_name': 'Bo', 'reply_to': 'm2'}");
    erase_as(0);
    pass_time(MINUTE);
    assert_gone();
    assert_said("secret|ok");
    assert_has(last_question(), "of Bo");
}

Test(erasure, a_plugins_model_call_under_way_is_not_traced)
{
    world_open("");
    post(GROUP, "secret");
    model_will("{'text': 'secret', 'delay_ms': 2000}");
    model_will("{'text': 'hi', 'delay_ms': 5000}");
    const ndfc_value *answer =
        ask_later(0, "complete", "{'stream_id': 't:group', 'prompt': 'secret'}");
    erase_as(0);
    post_with(GROUP, "hello", BO);
    pass_time(MINUTE);
    cr_assert(ndfc_has(answer, "ok"));
    assert_gone();
}

Test(erasure, a_turn_that_has_used_a_tool_is_not_repeated_and_says_why)
{
    world_open("");
    plugin_with("{'name': 'p', 'tools': [{'name': 'pay'}]}",
                "{'decision': 'success', 'delay_ms': 5000}", false);
    post(GROUP, "secret");
    model_will_call("pay", "{'note': 'secret'}");
    model_will_call("pay", "{}");
    post_with(GROUP, "pay her", BO);
    erase_as(0);
    pass_time(MINUTE);
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 1);
    const ndfc_value *ended = ndfc_at(ask("traces", "{}"), 1);
    cr_assert(ndfc_is(ended, "outcome", "erased"));
    assert_has(as_json(ended), "pay her");
    assert_gone();
}

Test(erasure, a_turn_that_waits_to_try_again_starts_afresh)
{
    world_open("");
    post(GROUP, "secret");
    model_will("{'error': 'down'}");
    post_with(GROUP, "hello", BO);
    erase_as(0);
    pass_time(MINUTE);
    assert_said("ok|ok");
    cr_assert_eq(ndfc_count(ask("records", "{'status': 'PENDING'}")), 0);
    assert_gone();
}

Test(erasure, their_label_is_not_given_out_again_and_finds_nobody)
{
    world_open("");
    post_with(GROUP, "first", BO);
    post(GROUP, "secret");
    erase_as(0);
    model_will_call("send_text", "{'content': 'hi', 'at': '[@2]'}");
    post_with(GROUP, "third", "{'sender_id': 'u3', 'sender_name': 'Cy'}");
    assert_has(last_prompt(), "Cy@3");
    cr_assert_null(ndfc_get(ndfc_last(world.delivered), "at"));
}

Test(erasure, limits_mutes_and_a_private_chat_that_others_share_stay)
{
    static const char hit[] = "{'key': 'limit:u1', 'window_seconds': 600, 'limit': 1}";
    world_open("");
    post(PRIVATE, "secret");
    post_with(PRIVATE, "of Bo", BO);
    ask("count", hit);
    ask("mute", "{'stream_id': 't:private', 'by': 'Ada'}");
    erase_as(0);
    assert_gone();
    cr_assert_not(ndfc_get_bool(ask("count", hit), "allowed"));
    cr_assert(ndfc_get(ask("controls", "{'stream_id': 't:private'}"), "mute"));
    cr_assert_eq(ndfc_count(ask("messages", "{'stream_id': 't:private'}")), 2);
}

Test(erasure, a_state_loses_what_names_them_in_any_usual_shape)
{
    world_open("");
    plugin_with(
        "{'name': 'p', 'state_version': 1, 'subscribe': [{'event': 'on_message_received'}]}",
        "{'decision': 'pass', 'state': {'by_id': {'u1': 1, 't:u1': 2, 'u11': 3},"
        " 'ids': ['u1', 'u2'], 'rows': [['u1', 'Ada'], ['u2', 'Bo']],"
        " 'notes': [{'who': 'u1', 'text': 'secret'}, {'who': 'u2'}]}}",
        false);
    post_with(GROUP, "hello", BO);
    erase_as(0);
    cr_assert(ndfc_equal(ndfc_get(ndfc_at(ask("state", "{}"), 0), "state"),
                         json("{'by_id': {'u11': 3}, 'ids': ['u2'], 'rows': [['u2', 'Bo']],"
                              " 'notes': [{'who': 'u2'}]}")));
}

Test(erasure, only_the_subscriber_that_failed_is_told_again)
{
    world_open("");
    plugin("on_erase", PASS);
    plugin_with("{'name': 'p', 'subscribe': [{'event': 'on_erase', 'weight': -1}]}",
                "[{'fault': 'crash'}, {'error': 'no'}, " PASS "]", false);
    erase_as(0);
    pass_time(DAY);
    cr_assert_eq(ndfc_count(calls_of("on_erase")), 4);
    cr_assert(ndfc_is(ndfc_last(calls_of("on_erase")), "sender_id", "u1"));
    cr_assert(ndfc_is(ndfc_last(calls_of("on_erase")), "platform", "t"));
}

Test(erasure, a_subscriber_that_never_returns_is_given_up)
{
    world_open("");
    plugin("on_erase", PASS);
    hooks_leave(world.hooks, "on_erase");
    erase_as(0);
    world_restart((int64_t)31 * DAY);
    pass_time(SECOND);
    assert_has(as_json(world.log), "has not answered on_erase for 30 days");
    erase_as(0);
    cr_assert_eq(sql_number(world.store, "SELECT count(*) FROM untold", NULL), 0);
}
