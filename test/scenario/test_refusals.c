/* A provider refuses a part of the prompt, and the rest is answered. */
#include "world.h"

TestSuite(refusals, .fini = world_close);

static const char *steps(void)
{
    return as_json(ndfc_get(last_trace(), "steps"));
}

static void post_picture(const char *words, char shade)
{
    char gif[100] = "GIF89a";
    memset(gif + 6, shade, sizeof gif - 6);
    ndfc_value *params = ndfc_copy(posting(GROUP, words, NULL));
    ndfc_value *message = ndfc_copy(ndfc_get(params, "message"));
    ndfc_set_take(message, "images", NDFC_LIST(NDFC_MAP({"data", ndfc_bytes(gif, sizeof gif)})));
    ndfc_set_take(params, "message", message);
    ask_value("post", keep(params));
}

/* The gate lets the first so many messages wait, so that one turn has them all. */
static void hold_back(int count)
{
    ndfc_buffer replies = {0};
    for (int i = 0; i < count; i++)
        ndfc_buffer_add_text(&replies, "{'decision': 'stop', 'set': {'proceed': false}}, ");
    plugin("preprocess", keep_text(ndfc_format("[%s{'decision': 'pass'}]", replies.data)));
    free(replies.data);
}

Test(refusals, a_refused_line_is_found_once_and_stays_out)
{
    world_open("");
    model_refuses("forbidden", MODEL_REFUSAL_CONTENT);
    post(GROUP, "first");
    post(GROUP, "a\nforbidden line");
    assert_outcome("replied");
    assert_has(steps(), "this message, so it is left out from now on: a\\n  forbidden line");
    size_t asked = ndfc_count(world.requests);
    cr_assert_eq(asked, 1 + 1 + 3);

    post(GROUP, "third");
    assert_has(last_prompt(), "(#m1): first");
    world_restart(SECOND);
    post(GROUP, "after a restart");
    model_will_call("stop_conversation", "{'minutes': 0}");
    post(GROUP, "bye");
    pass_time(2 * DAY);
    post(GROUP, "in a new session");
    assert_has(last_prompt(), "(#m1): first");
    assert_requests(asked + 4);
    assert_said("ok|ok|ok|ok|ok");
}

Test(refusals, whichever_lines_are_refused_the_others_are_all_read)
{
    for (unsigned refused = 1; refused < 64; refused += 3) {
        world_open("");
        model_refuses("forbidden", MODEL_REFUSAL_CONTENT);
        hold_back(5);
        for (unsigned i = 0; i < 6; i++)
            post(GROUP,
                 keep_text(ndfc_format("%s %u", refused >> i & 1 ? "forbidden" : "fine", i)));
        assert_said("ok");
        for (unsigned i = 0; i < 6; i++)
            cr_assert_eq(!strstr(last_prompt(), keep_text(ndfc_format("fine %u", i))),
                         refused >> i & 1, "line %u of %#x", i, refused);
        world_close();
    }
    world_open("");
}

Test(refusals, a_flood_of_refused_lines_costs_a_bounded_number_of_tries)
{
    world_open("");
    model_refuses("forbidden", MODEL_REFUSAL_CONTENT);
    hold_back(40);
    for (int i = 0; i < 40; i++)
        post(GROUP, keep_text(ndfc_format("forbidden %d", i)));
    post(GROUP, "the question");
    assert_requests(25);
    assert_has(last_prompt(), "the question");
    assert_has(steps(), "left out untried");
    post(GROUP, "another");
    assert_requests(26);
    assert_said("ok|ok");
}

Test(refusals, a_tools_result_and_the_models_own_words_are_found_too)
{
    world_open("");
    plugin_with("{'name': 'web', 'tools': [{'name': 'fetch', 'description': 'Fetches.'}]}",
                "{'decision': 'success', 'set': {'result': 'a forbidden page'}}", false);
    model_refuses("forbidden", MODEL_REFUSAL_CONTENT);
    model_will_call("fetch", "{}");
    post(PRIVATE, "look it up");
    assert_has(steps(), "from now on: a forbidden page");
    model_will_say("a forbidden word");
    post(PRIVATE, "say it");
    post(PRIVATE, "and now?");
    assert_has(last_prompt(), "look it up");
    assert_said("ok|a forbidden word|ok");
}

Test(refusals, what_a_plugin_adds_to_each_request_is_found_once)
{
    world_open("");
    plugin("before_llm_request",
           "{'decision': 'success', 'set': {'payloads': [{'role': 'system', 'content': 'Be Neo.'},"
           " {'role': 'user', 'content': 'a forbidden memory\\nhello'}]}}");
    model_refuses("forbidden", MODEL_REFUSAL_CONTENT);
    post(PRIVATE, "one");
    size_t asked = ndfc_count(world.requests);
    post(PRIVATE, "two");
    assert_requests(asked + 1);
    assert_has(last_prompt(), "hello");
    assert_said("ok|ok");
}

Test(refusals, a_refusal_by_chance_blames_nobody)
{
    world_open("");
    model_will(as_json(jsonf("{'error': 'unsafe output', 'refusal': %d}", MODEL_REFUSAL_CONTENT)));
    post(PRIVATE, "hello");
    assert_said("ok");
    assert_has(last_question(), "hello");
    assert_lacks(steps(), "left out");
}

Test(refusals, a_refused_system_prompt_blames_nobody)
{
    world_open("[reply]\nmax_retries = 0");
    model_refuses("You are", MODEL_REFUSAL_CONTENT);
    post(PRIVATE, "hello");
    assert_outcome("failed");
    assert_has(steps(), "Look at the system prompt");
    assert_requests(2);
    model_refuses(NULL, MODEL_REFUSAL_NONE);
    post(PRIVATE, "again");
    assert_has(last_prompt(), "(#m1): hello");
}

Test(refusals, a_search_goes_on_where_a_passing_failure_has_stopped_it)
{
    world_open("");
    model_refuses("forbidden", MODEL_REFUSAL_CONTENT);
    model_will("{'text': 'to nothing'}");
    model_will("{'error': 'down'}");
    post(PRIVATE, "forbidden");
    assert_outcome("retry");
    assert_requests(4);
    world_restart(MINUTE);
    assert_said("ok");
    assert_requests(5);
}

Test(refusals, a_refused_name_costs_one_search_and_no_words)
{
    world_open("");
    model_refuses("forbidden", MODEL_REFUSAL_CONTENT);
    post_with(GROUP, "one", "{'sender_name': 'forbidden'}");
    size_t asked = ndfc_count(world.requests);
    post_with(GROUP, "two", "{'sender_name': 'forbidden'}");
    assert_requests(asked + 1);
    assert_has(last_prompt(), "(#m1): one");
    assert_has(last_question(), "(#m2): two");
}

Test(refusals, the_words_are_answered_without_a_refused_description)
{
    world_open("[model.vision]\nbase_url = http://127.0.0.1:1/v1\nmodel = eyes");
    model_refuses("forbidden", MODEL_REFUSAL_CONTENT);
    model_will("{'text': 'a forbidden flag'}");
    post_picture("what is this?", 'a');
    assert_has(steps(), "description");
    assert_has(last_question(), "what is this?");
    assert_said("ok");
}

Test(refusals, a_refused_paragraph_of_the_page_does_not_silence_its_comments)
{
    world_open("");
    model_refuses("forbidden", MODEL_REFUSAL_CONTENT);
    ndfc_value *params = ndfc_copy(posting(COMMENT, "nice", NULL));
    ndfc_set(params, "page", json("{'title': 'T', 'text': 'intro\\nforbidden\\nend'}"));
    ask_value("post", keep(params));
    size_t asked = ndfc_count(world.requests);
    post(COMMENT, "me too");
    assert_requests(asked + 1);
    assert_has(last_prompt(), "intro");
    assert_said("ok|ok");
}

Test(refusals, a_filter_that_cuts_the_answer_twice_starts_a_search)
{
    world_open("");
    const char *cut = as_json(jsonf("{'text': 'It was. The', 'cut': %d}", MODEL_CUT_FILTER));
    const char *answers[] = {cut, cut, "{'text': 'to nothing'}", cut, "{'text': 'hm?'}"};
    for (size_t i = 0; i < NDFC_COUNT(answers); i++)
        model_will(answers[i]);
    post(PRIVATE, "touchy");
    pass_time(MINUTE);
    assert_said("hm?");
    assert_lacks(last_prompt(), "touchy");
}

Test(refusals, an_outage_that_looks_like_a_refusal_blames_nobody)
{
    world_open("[reply]\nmax_retries = 0");
    model_refuses("You are", MODEL_REFUSAL_UNCLEAR);
    post(GROUP, "one");
    post(GROUP, "two");
    model_refuses(NULL, MODEL_REFUSAL_NONE);
    post(GROUP, "three");
    assert_has(last_prompt(), "(#m1): one");
    assert_has(last_prompt(), "(#m2): two");
}

Test(refusals, a_crash_in_the_search_loses_nothing)
{
    world_open("");
    model_refuses("forbidden", MODEL_REFUSAL_CONTENT);
    model_will("{'text': 'never', 'delay_ms': 5000}");
    post(PRIVATE, "forbidden");
    world_restart(SECOND);
    pass_time(MINUTE);
    assert_said("ok");
}

Test(refusals, unknown_words_of_refusal_start_a_search_in_the_second_turn)
{
    world_open("[reply]\nmax_retries = 1");
    model_refuses("forbidden", MODEL_REFUSAL_UNCLEAR);
    post(GROUP, "forbidden");
    pass_time(MINUTE);
    assert_requests(2);
    assert_outcome("failed");
    post(GROUP, "next");
    assert_said("ok");
    assert_has(last_question(), "next");
}

Test(refusals, the_words_are_answered_without_a_refused_picture)
{
    static const model_refusal signs[] = {MODEL_REFUSAL_PICTURE, MODEL_REFUSAL_UNCLEAR,
                                          MODEL_REFUSAL_CONTENT};
    world_open("[plugin]\nnative_multimodal = true");
    for (size_t i = 0; i < NDFC_COUNT(signs); i++) {
        model_refuses("base64", signs[i]);
        post_picture("what is this?", (char)('a' + i));
        assert_outcome("replied");
        assert_has(last_question(), "what is this?");
        assert_has(steps(), "refuses a picture");
        if (i == 0)
            assert_requests(2);
    }
}

Test(refusals, of_two_pictures_only_the_refused_one_is_left_out)
{
    world_open("[plugin]\nnative_multimodal = true");
    model_refuses("YWFhYWFh", MODEL_REFUSAL_PICTURE); /* "aaaaaa" in base64 */
    hold_back(1);
    post_picture("one", 'a');
    post_picture("two", 'b');
    assert_said("ok");
    assert_has(last_prompt(), "YmJiYmJi");
}
