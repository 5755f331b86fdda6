/* Commands: how they are found, who may give them, and that each runs at most once. */
#include "world.h"

TestSuite(commands, .fini = world_close);

#define DONE "{'decision': 'success', 'set': {'reply': 'done'}}"
#define SLOW "{'decision': 'success', 'set': {'reply': 'done'}, 'delay_ms': 20000}"
#define MENTION "{'mentions_bot': true}"
#define ADMIN "{'sender_id': 'mod', 'sender_role': 'admin'}"
#define NAMED "[bot]\nname = Mo Fox\naliases = 小狐\nowners = t:boss\n"
#define UNLIMITED "[limits]\ncommands_per_minute = 0\n"

static void dice(const char *replies)
{
    plugin_with("{'name': 'counter', 'state_version': 1, 'commands': [{'name': 'Roll', 'aliases': "
                "['掷']}, {'name': 'ban', 'role': 'admin'}, {'name': 'halt', 'role': 'owner'}]}",
                replies, false);
}

static size_t runs(void)
{
    return ndfc_count(calls_of("call_command"));
}

static const char *last_said(void)
{
    return ndfc_get_text(ndfc_last(world.delivered), "text");
}

Test(commands, one_is_answered_whole_and_the_model_never_hears_of_it)
{
    world_open("[reply]\nauto_publish = false");
    dice(DONE);
    post(GROUP, "/roll  2d6 ");
    assert_said("done");
    assert_requests(0);
    assert_outcome("command");
    const ndfc_value *call = ndfc_last(calls_of("call_command"));
    cr_assert(ndfc_is(call, "name", "Roll") && ndfc_is(call, "args", "2d6") &&
              ndfc_is(call, "role", "anyone"));
    post_with(GROUP, "hello", "{'reply_to': 'm1'}");
    assert_lacks(last_prompt(), "2d6");
    assert_lacks(last_prompt(), "done");
}

Test(commands, these_forms_are_commands)
{
    static const char *const forms[][2] = {
        {"/ROLL x", NULL},
        {"  /roll\nx", NULL},
        {"／ｒｏｌｌ　x", NULL},
        {"/掷 x", NULL},
        {"/roll@fox_bot x", MENTION},
        {"/roll@mo fox x", NULL},
        {"@fox_bot /roll x", MENTION},
        {"@Mo Fox /roll x", MENTION},
        {"@Mo Fox/roll x", MENTION},
        {"mo fox: /roll x", NULL},
        {"小狐，／掷　x", NULL},
        {"/roll @Mo Fox x", MENTION},
    };
    world_open(NAMED UNLIMITED);
    dice(DONE);
    for (size_t i = 0; i < NDFC_COUNT(forms); i++) {
        post_with(GROUP, forms[i][0], forms[i][1]);
        cr_assert_eq(runs(), i + 1, "%s", forms[i][0]);
        cr_assert(ndfc_is(ndfc_last(calls_of("call_command")), "args", "x"), "%s", forms[i][0]);
    }
    assert_requests(0);
}

Test(commands, these_are_talk)
{
    static const char *const forms[][2] = {
        {"/rolling", NULL},
        {"/", NULL},
        {"/ roll", NULL},
        {"roll", NULL},
        {"try /roll", NULL},
        {"/roll/x", NULL},
        {"/roll@", MENTION},
        {"/roll@other_bot", NULL},
        {"/roll@Mo Foxy", NULL},
        {"@other_bot /roll", NULL},
        {"@77 /roll @Mo Fox", "{'mentions_bot': true, 'mentions': [{'id': '77'}]}"},
        {"/roll@other @fox_bot", "{'mentions_bot': true, 'extra': {'mentioned': ['@other']}}"},
    };
    world_open(NAMED);
    dice(DONE);
    for (size_t i = 0; i < NDFC_COUNT(forms); i++) {
        post_with(PRIVATE, forms[i][0], forms[i][1]);
        cr_assert_eq(ndfc_count(world.requests), i + 1, "%s", forms[i][0]);
    }
    cr_assert_eq(runs(), 0);
}

Test(commands, another_prefix_replaces_the_slash)
{
    world_open("[bot]\ncommand_prefix = !");
    dice(DONE);
    post(GROUP, "/roll");
    post(GROUP, "！roll");
    post(GROUP, "!ban");
    assert_said("ok|done|Only an admin can use !ban here.");
}

Test(commands, none_is_found_in_what_is_ignored_old_or_the_bots_own)
{
    world_open("");
    dice(DONE);
    post_with(GROUP, "/roll", "{'time': 1000}");
    post_with(GROUP, "/roll", "{'from_bot': true}");
    plugin("on_message_received", "{'decision': 'stop', 'set': {'ignore': true}}");
    post(GROUP, "/roll");
    cr_assert_eq(runs(), 0);
    assert_said("");
}

Test(commands, one_is_found_in_the_message_as_plugins_left_it)
{
    world_open("");
    dice(DONE);
    plugin("on_message_received", "{'decision': 'success', 'set': {'message': {'text': '/roll'}}}");
    post(GROUP, "throw the dice");
    assert_said("done");
}

Test(commands, an_edit_makes_none_even_before_its_message_is_taken_in)
{
    world_open("");
    dice(DONE);
    plugin("on_message_received", "{'decision': 'pass', 'delay_ms': 500}");
    post(GROUP, "one");
    post(GROUP, "two");
    ask("edit", "{'stream_id': 't:group', 'message_id': 'm2', 'text': '/roll'}");
    pass_time(MINUTE);
    ask("edit", "{'stream_id': 't:group', 'message_id': 'm1', 'text': '/roll'}");
    pass_time(MINUTE);
    cr_assert_eq(runs(), 0);
    cr_assert_eq(ndfc_count(calls_of("on_message_received")), 2);
}

Test(commands, each_role_has_its_own)
{
    static const struct {
        const char *stream, *fields, *ban, *halt;
    } cases[] = {
        {GROUP, NULL, "Only an admin", "Only the bot's owner"},
        {COMMENT, NULL, "Only an admin", "Only the bot's owner"},
        {PRIVATE, NULL, "done", "Only the bot's owner"},
        {GROUP, ADMIN, "done", "Only the bot's owner"},
        {GROUP, "{'sender_id': 'chief', 'sender_role': 'owner'}", "done", "Only the bot's owner"},
        {GROUP, "{'sender_id': 'boss'}", "done", "done"},
    };
    world_open(NAMED);
    dice(DONE);
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        post_with(cases[i].stream, "/ban", cases[i].fields);
        assert_has(last_said(), cases[i].ban);
        post_with(cases[i].stream, "/halt", cases[i].fields);
        assert_has(last_said(), cases[i].halt);
    }
    cr_assert_eq(runs(), 5);
    assert_requests(0);
}

Test(commands, only_an_owners_run_in_a_chat_that_is_switched_off)
{
    world_open(NAMED "[chat.t:group]\nenabled = false");
    dice(DONE);
    post_with(GROUP, "/roll", ADMIN);
    post_with(GROUP, "/nothing", "{'sender_id': 'boss'}");
    assert_outcome("disabled");
    post_with(GROUP, "／roll", "{'sender_id': 'boss'}");
    assert_said("done");
    assert_requests(0);
}

Test(commands, a_refusal_is_in_the_bots_language)
{
    world_open("[bot]\nlanguage = zh");
    dice(DONE);
    post(GROUP, "/ban");
    assert_said("这里只有管理员可以使用 /ban。");
    assert_has(last_reason(), "no admin");
}

Test(commands, a_flood_is_cut_off_and_leaves_others_their_share)
{
    world_open("");
    dice(DONE);
    for (int i = 0; i < 30; i++)
        post(GROUP, "/roll");
    cr_assert_eq(runs(), 10);
    cr_assert_eq(ndfc_count(world.delivered), 11);
    assert_has(last_said(), "too many");
    assert_has(last_reason(), "commands_per_minute");
    for (int i = 0; i < 30; i++)
        post_with(GROUP, "/roll", ndfc_as_text(keep(ndfc_textf("{'sender_id': 'p%d'}", i))));
    post_with(GROUP, "/ban", ADMIN);
    cr_assert_eq(runs(), 21);
    cr_assert_eq(ndfc_count(world.delivered), 22);
    pass_time(MINUTE + SECOND);
    post(GROUP, "/roll");
    cr_assert_eq(runs(), 22);
    assert_requests(0);
}

Test(commands, refusals_run_out_sooner)
{
    world_open("");
    dice(DONE);
    for (int i = 0; i < 30; i++)
        post(GROUP, "/ban");
    cr_assert_eq(ndfc_count(world.delivered), 4);
}

Test(commands, one_is_answered_while_the_model_hangs)
{
    world_open("");
    dice(DONE);
    model_will("{'text': 'late', 'delay_ms': 100000}");
    post(GROUP, "hello");
    post(GROUP, "/roll");
    assert_said("done");
    pass_time(2 * MINUTE);
    assert_said("done|late");
}

Test(commands, a_slow_one_holds_up_messages_only_briefly)
{
    world_open("");
    dice(SLOW);
    post(GROUP, "/roll");
    post(GROUP, "hello");
    assert_said("");
    pass_time(4 * SECOND);
    assert_said("ok");
    pass_time(MINUTE);
    assert_said("ok|done");
}

Test(commands, the_sender_is_told_of_each_fault_and_nothing_is_repeated)
{
    static const char *const faults[][2] = {
        {"absent", "not available"}, {"late", "may not have"}, {"crash", "may not have"}};
    world_open("");
    plugin_with("{'name': 'dice', 'commands': [{'name': 'roll', 'timeout_ms': 500}]}",
                "[{'fault': 'absent'}, {'fault': 'late'}, {'fault': 'crash'}]", true);
    for (size_t i = 0; i < NDFC_COUNT(faults); i++) {
        post(GROUP, "/roll");
        pass_time(SECOND);
        cr_assert_eq(ndfc_count(world.delivered), i + 1);
        assert_has(last_said(), faults[i][1]);
    }
    cr_assert_eq(runs(), 2);
    assert_requests(0);
}

Test(commands, a_crash_repeats_none_and_loses_none_that_waited)
{
    world_open("");
    dice("[" SLOW ", {'decision': 'success', 'set': {'reply': 'second'}, 'counts': true}]");
    post(GROUP, "/roll");
    post(GROUP, "/roll");
    pass_time(4 * SECOND);
    world_restart(SECOND);
    pass_time(MINUTE);
    assert_said("The command /Roll did not finish, and may not have taken effect.|second");
    cr_assert_eq(runs(), 2);
    cr_assert_eq(count_of("", "call_command"), 1);
}

Test(commands, one_whose_plugin_has_yet_to_start_is_no_talk)
{
    world_open("");
    dice(DONE);
    hooks_expect(world.hooks, true);
    hooks_leave(world.hooks, "counter");
    world_restart(SECOND);
    post(GROUP, "/roll");
    assert_has(said(), "not available");
    assert_requests(0);
    hooks_expect(world.hooks, false);
    post(GROUP, "/roll");
    assert_requests(1);
}

Test(commands, attachments_go_with_the_reply)
{
    world_open("");
    adapter_accepts("{'decision': 'success'}");
    dice("[{'decision': 'success', 'set': {'attachments': [{'kind': 'image', 'name': 'six.png', "
         "'data': 'six'}]}}, {'decision': 'success', 'set': {'attachments': [{'kind': 'image', "
         "'ref': 99}]}}]");
    post(GROUP, "/roll");
    assert_files("six.png");
    post(GROUP, "/roll");
    assert_has(last_said(), "could not be sent");
}

Test(commands, a_shared_name_goes_by_weight_and_then_by_name)
{
    world_open("");
    plugin_with("{'name': 'b', 'commands': [{'name': 'x', 'aliases': ['bx']}, {'name': 'y', "
                "'weight': 1}]}",
                "{'decision': 'success', 'set': {'reply': 'b'}}", false);
    plugin_with("{'name': 'a', 'commands': [{'name': 'X'}, {'name': 'y'}]}",
                "{'decision': 'success', 'set': {'reply': 'a'}}", false);
    post(GROUP, "/x");
    post(GROUP, "/y");
    post(GROUP, "/bx");
    assert_said("a|b|b");
    assert_has(ndfc_as_text(ndfc_last(world.log)), "both have the command y; it goes to b");
    cr_assert_eq(ndfc_count(ask("commands", "{}")), 3);
}

Test(commands, a_name_must_be_one_word_and_its_own)
{
    static const char *const lists[] = {
        "[{'name': ''}]",     "[{'name': 'a b'}]",
        "[{'name': '/a'}]",   "[{'name': 'a', 'aliases': ['b@c']}]",
        "[{'name': 'a　b'}]", "[{'name': 'a'}, {'name': 'b', 'aliases': ['A']}]",
    };
    world_open("");
    for (size_t i = 0; i < NDFC_COUNT(lists); i++) {
        const ndfc_value *text =
            keep(ndfc_textf("{'name': 'p', 'protocol': 1, 'commands': %s}", lists[i]));
        ndfc_error error;
        cr_assert_not(hooks_check_manifest(NULL, json(ndfc_as_text(text)), &error), "%s", lists[i]);
        assert_has(error.text, "command");
    }
}
