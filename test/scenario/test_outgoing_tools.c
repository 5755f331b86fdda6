/* Attachments that tools and actions make, and how the model passes them on. */
#include "store/sql.h"
#include "world.h"

TestSuite(outgoing_tools, .fini = world_close);

#define MAKES(files) "{'decision': 'success', 'set': {'attachments': [" files "]}}"
#define CAT "{'kind': 'image', 'name': 'cat.png', 'data': 'cat'}"
#define DOG "{'kind': 'image', 'name': 'dog.png', 'data': 'dog'}"
#define DRAW "{'name': 'draw'}"
#define STICK "{'name': 'stick'}"

/* `draw` is a tool and `stick` is an action. */
static void open_with(const char *config, const char *replies)
{
    world_open(config);
    adapter_accepts("{'decision': 'success'}");
    plugin_with("{'name': 'owner', 'tools': [" DRAW ", {'name': 'stick', 'action': true}]}",
                replies, false);
}

static void draw_and_then(const char *answer)
{
    model_will_call("draw", "{}");
    model_will(answer);
    post(PRIVATE, "draw me something");
}

static const char *tools_of_request(size_t index)
{
    const ndfc_value *tools = ndfc_get(ndfc_at(world.requests, index), "tools");
    return ndfc_size(tools) ? ndfc_as_text(tools) : as_json(tools);
}

Test(outgoing_tools, a_tool_s_picture_goes_with_a_plain_answer)
{
    open_with("", MAKES(CAT));
    draw_and_then("{'text': 'Here.'}");
    assert_has(ndfc_get_text(ndfc_last(last_messages()), "content"), "Done.\nMade [cat.png].");
    assert_said("Here.");
    assert_files("cat.png");
    cr_assert(ndfc_is(ndfc_get(ndfc_at(calls_of("call_tool"), 0), "message"), "id", "m1"));
    assert_lacks(as_json(last_trace()), "not sent");
}

Test(outgoing_tools, it_goes_with_the_first_send_text_and_no_later_reply)
{
    open_with("", MAKES(CAT));
    draw_and_then("{'calls': [{'name': 'send_text', 'args': {'content': 'a'}},"
                  " {'name': 'send_text', 'args': {'content': 'b', 'attachments': 'cat.png'}}]}");
    post(PRIVATE, "thanks");
    assert_files("cat.png||");
}

Test(outgoing_tools, only_a_request_with_something_to_choose_declares_the_choice)
{
    open_with("", MAKES(CAT));
    draw_and_then("{'text': 'Here.'}");
    post(PRIVATE, "thanks");
    assert_lacks(tools_of_request(0), "attachments");
    assert_has(tools_of_request(1), "attachments");
    cr_assert_str_eq(tools_of_request(2), tools_of_request(0));
}

Test(outgoing_tools, the_model_chooses_or_declines_in_whatever_form)
{
    static const char *const choices[][2] = {
        {"'none'", ""},
        {"false", ""},
        {"[]", ""},
        {"'[DOG.png]'", "dog.png"},
        {"['cat.png']", "cat.png"},
        {"'dog.png, cat.png'", "cat.png dog.png"},
        {"''", "cat.png dog.png"},
        {"'the pictures'", "cat.png dog.png"},
    };
    for (size_t i = 0; i < NDFC_COUNT(choices); i++) {
        open_with("", MAKES(CAT "," DOG));
        draw_and_then(keep_text(ndfc_format(
            "{'calls': [{'name': 'send_text', 'args': {'content': 'a', 'attachments': %s}}]}",
            choices[i][0])));
        assert_files(choices[i][1]);
        if (i + 1 < NDFC_COUNT(choices))
            world_close();
    }
}

Test(outgoing_tools, what_was_passed_over_goes_only_if_it_is_named)
{
    open_with("", MAKES(CAT "," DOG));
    draw_and_then(
        "{'calls': [{'name': 'send_text', 'args': {'content': 'a', 'attachments': 'dog.png'}},"
        " {'name': 'send_text', 'args': {'content': 'b'}},"
        " {'name': 'send_text', 'args': {'content': '', 'attachments': 'cat.png'}}]}");
    assert_files("dog.png||cat.png");
}

Test(outgoing_tools, after_a_pass_nothing_is_sent_and_the_trace_says_so)
{
    open_with("", MAKES(CAT));
    draw_and_then("{'calls': [{'name': 'pass_and_wait'}]}");
    assert_outcome("passed");
    assert_has(as_json(last_trace()), "[cat.png], which no reply carried");
    post(PRIVATE, "well?");
    assert_said("ok");
    assert_files("");
}

Test(outgoing_tools, an_empty_answer_sends_the_picture)
{
    open_with("[reply]\nplain_text = drop", MAKES(CAT));
    draw_and_then("{'text': ''}");
    assert_files("cat.png");
    assert_outcome("replied");
    assert_requests(2);
}

Test(outgoing_tools, it_follows_a_reply_that_announced_it)
{
    open_with("", MAKES(CAT));
    model_will("{'calls': [{'name': 'send_text', 'args': {'content': 'Wait.'}}, " DRAW "]}");
    model_will("{'text': 'Here.'}");
    post(PRIVATE, "draw");
    assert_said("Wait.|Here.");
    assert_files("|cat.png");
}

Test(outgoing_tools, names_are_kept_apart_and_the_latest_ten_go)
{
    ndfc_buffer replies = {0};
    for (int i = 0; i < 12; i++)
        ndfc_buffer_printf(&replies, "%s" MAKES("{'kind': 'image', 'data': '%d'}"), i ? "," : "[",
                           i == 11 ? 10 : i);
    ndfc_buffer_add_text(&replies, "]");
    open_with("[reply]\nmax_tool_rounds = 20", keep_text(replies.data));
    for (int i = 0; i < 12; i++)
        model_will_call("draw", keep_text(ndfc_format("{'n': %d}", i)));
    post(PRIVATE, "draw");
    assert_files("image-2.png image-3.png image-4.png image-5.png image-6.png image-7.png "
                 "image-8.png image-9.png image-10.png image-11.png");
    assert_has(as_json(last_trace()), "[image.png], which no reply carried");
}

Test(outgoing_tools, the_model_is_told_why_they_are_refused)
{
    open_with("", MAKES("{'kind': 'image', 'ref': 9}"));
    model_will_call("stick", "{}");
    post(PRIVATE, "hello");
    assert_has(last_prompt(), "cannot be sent: attachments[0].ref is 9");
    assert_said("ok");
}

Test(outgoing_tools, it_outlasts_a_reply_that_is_turned_down)
{
    open_with("", MAKES(CAT));
    plugin("review_reply",
           "[{'decision': 'success', 'set': {'verdict': 'retry'}}, {'decision': 'pass'}]");
    draw_and_then("{'text': 'Bad.'}");
    pass_time(MINUTE);
    assert_said("ok");
    assert_files("cat.png");
}

Test(outgoing_tools, it_outlasts_retention_while_the_model_is_down)
{
    open_with("[host]\nkeep_days = 0.1\n[reply]\nretry_delays = 86400, 86400", MAKES(CAT));
    draw_and_then("{'error': 'down'}");
    model_will("{'error': 'down'}");
    pass_time(DAY + DAY / 2);
    world_restart(0);
    pass_time(DAY / 2 + MINUTE);
    assert_files("cat.png");
    cr_assert_eq(sql_number(world.store, "SELECT count(*) FROM holds WHERE holder = 'turn'", NULL),
                 0);
}

/* Each step takes 100 ms, and the crash falls within each in turn. */
Test(outgoing_tools, a_crash_at_any_step_after_the_tool_sends_it_once)
{
    for (int crash_ms = 50; crash_ms < 600; crash_ms += 100) {
        open_with("", MAKES(CAT));
        adapter_accepts("{'decision': 'success', 'delay_ms': 100}");
        plugin("review_reply", "{'decision': 'pass', 'delay_ms': 100}");
        plugin("after_chatter_step", "{'decision': 'pass', 'delay_ms': 100}");
        draw_and_then("{'text': 'Here.', 'delay_ms': 100}");
        pass_time(crash_ms);
        world_restart(0);
        pass_time(MINUTE);
        assert_files("cat.png");
        cr_assert_eq(ndfc_count(calls_of("call_tool")), 1);
        if (crash_ms < 500)
            world_close();
    }
}

/* Actions */

Test(outgoing_tools, an_action_s_are_reviewed_and_sent_with_the_words_beside_it)
{
    open_with("", MAKES(CAT));
    plugin("review_reply", "{'decision': 'pass'}");
    model_will("{'text': 'Ha!', 'calls': [" STICK "]}");
    post(PRIVATE, "a joke");
    assert_said("Ha!");
    assert_files("cat.png");
    assert_requests(1);
    cr_assert_eq(ndfc_count(calls_of("review_reply")), 1);
}

Test(outgoing_tools, a_sticker_does_not_take_the_place_of_the_answer)
{
    open_with("", "[" MAKES(CAT) ", {'decision': 'success'}]");
    model_will("{'text': 'Let me see.', 'calls': [" STICK ", " DRAW "]}");
    model_will("{'text': 'It is 7.'}");
    post(PRIVATE, "how much?");
    assert_said("It is 7.");
    assert_files("cat.png|");
}

Test(outgoing_tools, an_action_that_found_nothing_to_send_has_its_result_read)
{
    open_with("", MAKES(""));
    model_will_call("stick", "{}");
    post(PRIVATE, "hello");
    assert_said("ok");
}

Test(outgoing_tools, actions_count_against_max_sends)
{
    open_with("[reply]\nmax_sends = 1", MAKES(CAT));
    model_will("{'calls': [" STICK ", {'name': 'stick', 'args': {'again': true}}]}");
    post(PRIVATE, "hello");
    assert_files("cat.png");
    assert_has(as_json(last_trace()), "max_sends");
}
