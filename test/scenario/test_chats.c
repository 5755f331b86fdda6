/* What [chat.PATTERN] changes in a conversation. The world starts at 08:00 UTC. */
#include "world.h"

TestSuite(chats, .fini = world_close);

#define OFF "[bot]\nowners = t:boss\n[chat.*]\nenabled = false\n"
#define QUIET "[chat.t:*]\nquiet_hours = 07:00-09:00\n"
#define TUTOR "[persona.tutor]\nprompt = You teach.\n[model.actor]\n[model.cheap]\n"
#define WELCOME "{'decision': 'success', 'set': {'reply': 'Welcome.'}}"

static const char *last_task(void)
{
    return ndfc_get_text(ndfc_last(world.requests), "task");
}

Test(chats, a_chat_that_is_off_reaches_no_plugin_and_no_model)
{
    world_open(OFF "[chat.t:private]\nenabled = true\n[model.actor]\n[model.vision]");
    plugin("on_message_received", PASS);
    plugin("on_notice", WELCOME);
    ask_value("post", with_files("{'stream_id': 't:group', 'chat_type': 'group', 'message': {'id': "
                                 "'p', 'sender_id': 'u', 'text': '/help', 'mentions_bot': true, "
                                 "'images': [{'kind': 'image', 'data': 'cat'}]}}"));
    assert_outcome("disabled");
    assert_has(last_reason(), "[chat.*] enabled is false");
    expect_json(ndfc_get(last_trace(), "sections"), "['chat.*']");
    expect_json(ndfc_get(ndfc_last(ndfc_get(last_trace(), "messages")), "images"), "[{}]");

    ask("notify", "{'stream_id': 't:group', 'kind': 'joined'}");
    assert_outcome("disabled");
    assert_has(refusal("complete", "{'stream_id': 't:group', 'prompt': 'a'}"), "[chat.*]");
    assert_has(refusal("resume", "{'stream_id': 't:group'}"), "[chat.*]");
    cr_assert_eq(ndfc_count(world.calls), 0);
    assert_requests(0);

    send_text("It can still be told to speak.");
    post(PRIVATE, "hello");
    assert_said("It can still be told to speak.|ok");
}

Test(chats, only_an_owners_command_runs_there)
{
    world_open(OFF);
    plugin_with("{'name': 'ping', 'commands': [{'name': 'ping'}]}",
                "{'decision': 'success', 'set': {'reply': 'pong'}}", false);
    post_with(GROUP, "/ping", "{'sender_role': 'owner'}");
    post(PRIVATE, "/ping");
    assert_said("");
    post_with(GROUP, "/ping", "{'sender_id': 'boss'}");
    assert_said("pong");
}

Test(chats, an_owner_gets_no_turn_there)
{
    world_open(OFF);
    plugin("on_message_received", PASS);
    post_with(GROUP, "hello", "{'sender_id': 'boss'}");
    post_with(GROUP, "/unknown", "{'sender_id': 'boss'}");
    assert_outcome("disabled");
    cr_assert_eq(ndfc_count(calls_of("on_message_received")), 1);
    assert_requests(0);
    world_configure("");
    post(GROUP, "fresh");
    assert_lacks(last_prompt(), "unknown");
}

Test(chats, switching_it_on_answers_no_backlog)
{
    world_open("[reply]\ndebounce_ms = 1000\n[model.actor]\n[model.vision]");
    ask_value(
        "post",
        with_files("{'stream_id': 't:group', 'chat_type': 'group', 'message': {'id': "
                   "'p', 'sender_id': 'u', 'text': 'waiting', 'images': [{'kind': 'image', 'data': "
                   "'cat'}]}}"));
    world_configure(OFF "[model.actor]\n[model.vision]");
    post(GROUP, "unheard");
    pass_time(MINUTE);
    world_configure("");
    world_restart(SECOND);
    pass_time(DAY);
    assert_requests(0);
    post(GROUP, "fresh");
    assert_lacks(last_prompt(), "unheard");
    cr_assert_eq(ndfc_count(ndfc_get(last_trace(), "messages")), 1);
    assert_said("ok");
}

Test(chats, switching_it_off_ends_a_retry_and_a_timer)
{
    world_open("");
    model_will("{'error': 'down'}");
    model_will_call("pass_and_wait", "{'seconds': 60}");
    post(GROUP, "one");
    post(PRIVATE, "two");
    world_configure(OFF);
    pass_time(DAY);
    assert_outcome("disabled");
    assert_requests(2);
    world_configure("");
    pass_time(DAY);
    assert_requests(2);
    post(GROUP, "three");
    assert_said("ok");
}

Test(chats, in_quiet_hours_it_speaks_only_when_addressed)
{
    world_open(QUIET);
    plugin("preprocess", PASS);
    post(GROUP, "chatter");
    assert_outcome("quiet");
    assert_has(last_reason(), "[chat.t:*] quiet_hours is 07:00-09:00");
    ask("resume", "{'stream_id': 't:group'}");
    assert_outcome("quiet");
    cr_assert_eq(ndfc_count(world.calls), 0);

    post_with(GROUP, "you there?", "{'mentions_bot': true}");
    assert_has(last_prompt(), "chatter");
    post(PRIVATE, "hello");
    post(GROUP, "more chatter");
    ask("trigger", "{'stream_id': 't:group', 'message_id': 'm1'}");
    assert_said("ok|ok|ok");

    pass_time((int64_t)60 * MINUTE);
    assert_requests(3);
    post(GROUP, "morning");
    assert_outcome("replied");
    cr_assert_eq(ndfc_count(ndfc_get(last_trace(), "messages")), 1);
}

Test(chats, quiet_hours_hold_back_a_timer_and_the_reply_to_a_notice)
{
    world_open(QUIET);
    plugin("on_notice", WELCOME);
    model_will_call("pass_and_wait", "{'seconds': 60}");
    post(PRIVATE, "hm");
    pass_time(MINUTE);
    assert_outcome("quiet");
    ask("notify", "{'stream_id': 't:group', 'kind': 'joined'}");
    assert_outcome("quiet");
    assert_said("");
    ask("notify", "{'stream_id': 't:group', 'kind': 'poke', 'data': {'to_bot': true}}");
    assert_said("Welcome.");
}

Test(chats, the_zone_governs_quiet_hours_and_the_prompt_and_follows_a_reload)
{
    world_open("[bot]\ntimezone = Asia/Shanghai\n" QUIET);
    post(GROUP, "afternoon");
    assert_has(last_question(), "[16:00]");
    world_configure(QUIET);
    post(GROUP, "morning");
    assert_outcome("quiet");
}

Test(chats, a_reload_gives_a_running_conversation_its_persona_and_model)
{
    world_open(TUTOR);
    post(GROUP, "one");
    world_configure(TUTOR "[chat.t:group]\nmodel = cheap");
    post(GROUP, "two");
    cr_assert_str_eq(last_task(), "cheap");
    ask("complete", "{'stream_id': 't:group', 'prompt': 'a'}");
    cr_assert_str_eq(last_task(), "cheap");
    assert_lacks(last_prompt(), "You teach.");

    world_configure(TUTOR "[chat.t:group]\npersona = tutor");
    ask("resume", "{'stream_id': 't:group'}");
    cr_assert_str_eq(last_task(), "actor");
    assert_has(last_prompt(), "You teach.");
    post(PRIVATE, "elsewhere");
    assert_lacks(last_prompt(), "You teach.");
}

Test(chats, a_tool_that_is_left_out_is_neither_offered_nor_run)
{
    world_open("");
    plugin_with("{'name': 'fs', 'tools': [{'name': 'fs_read'}, {'name': 'fs_write'}]}",
                "{'decision': 'success', 'set': {'result': 'done'}}", false);
    plugin("inject_usables", "{'decision': 'success', 'set': {'extra_tools': [{'name': 'web'}]}}");
    post(GROUP, "one");
    world_configure("[chat.t:group]\ntools = fs_*, !fs_write, !stop_conversation");
    model_will_call("fs_write", "{}");
    post(GROUP, "two");
    const char *tools = as_json(ndfc_get(ndfc_last(world.requests), "tools"));
    assert_has(tools, "fs_read");
    assert_has(tools, "send_text");
    assert_lacks(tools, "fs_write");
    assert_lacks(tools, "\"web\"");
    assert_lacks(tools, "\"stop_conversation\"");
    cr_assert_eq(ndfc_count(calls_of("call_tool")), 0);
}

Test(chats, every_call_about_a_chat_carries_its_values)
{
    world_open("[chat.t:group]\ndemo.size = 3");
    plugin_with("{'name': 'demo', 'options': [{'name': 'size', 'type': 'int', 'by_chat': true}],"
                " 'tools': [{'name': 'look'}], 'subscribe': [{'event': 'on_turn_end'},"
                " {'event': 'preprocess'}]}",
                "{'decision': 'success'}", false);
    model_will_call("look", "{}");
    post(GROUP, "one");
    post(PRIVATE, "two");
    size_t carried = 0;
    for (size_t i = 0; i < ndfc_count(world.calls); i++) {
        const ndfc_value *frame = ndfc_at(world.calls, i);
        bool is_due = ndfc_is(ndfc_get(frame, "params"), "stream_id", GROUP) &&
                      !ndfc_is(frame, "event", "deliver");
        expect_json(ndfc_get(frame, "config"), is_due ? "{'size': 3}" : "null");
        carried += is_due;
    }
    cr_assert_eq(carried, 3);
}
