/* Only speech reaches the chat. test/unit/speech has the spellings; these follow them through. */
#include "world.h"

TestSuite(exit, .fini = world_close);

static const char *steps(void)
{
    return as_json(ndfc_get(last_trace(), "steps"));
}

Test(exit, a_call_that_is_written_out_is_made)
{
    world_open("");
    model_will("{'text': '<tool_call>{`name`: `send_text`, `arguments`: {`content`: `Neo: hi`}}"
               "</tool_call>'}");
    post(GROUP, "hello");
    assert_said("hi");
    assert_has(steps(), "nothing but calls");
    post(GROUP, "again");
    assert_lacks(last_prompt(), "<tool_call>");
    assert_lacks(last_prompt(), "Neo: hi");
}

Test(exit, a_plugins_tool_that_is_written_out_runs)
{
    world_open("");
    plugin_with("{'name': 'dice', 'tools': [{'name': 'roll', 'description': 'Rolls.',"
                " 'parameters': {'properties': {'sides': {'type': 'integer'}}}}]}",
                "{'decision': 'success', 'set': {'result': 4}}", false);
    model_will("{'text': '<function=roll><parameter=sides>6</parameter></function>'}");
    post(PRIVATE, "roll");
    assert_has(as_json(world.calls), "{\"sides\":6}");
    cr_assert_str_eq(moves(), "MODEL_TURN TOOL_EXEC FOLLOW_UP TOOL_EXEC WAIT_USER");
}

Test(exit, what_is_inside_send_text_takes_the_same_way)
{
    world_open("");
    model_will_say("<think>plan</think>one<|im_end|>");
    model_will_say("two [waiting]\\n[12:04] Ann (#77): made up");
    model_will_say("send_text(`three [waiting]`)");
    model_will_say("pass_and_wait");
    for (int i = 0; i < 4; i++)
        post(PRIVATE, "hello");
    assert_said("one|two|three");
    assert_outcome("passed");
}

Test(exit, the_bare_name_of_an_action_is_never_shown)
{
    world_open("");
    model_will("{'text': 'pass_and_wait'}");
    post(GROUP, "hello");
    assert_said("");
    assert_outcome("passed");
}

Test(exit, an_answer_with_no_speech_in_it_is_asked_for_again)
{
    world_open("");
    model_will("{'text': '<tool_call>fly'}");
    model_will_say("<think>plan</think>");
    post(PRIVATE, "hello");
    assert_has(last_reason(), "nothing in the model's answer was speech");
    pass_time(MINUTE);
    assert_said("ok");
}

Test(exit, a_recited_note_is_taken_out_after_a_retry_too)
{
    world_open("");
    plugin("build_negative_extra",
           "{'decision': 'success', 'set': {'fragments': ['You are in a cheerful mood today.']}}");
    model_will("{'text': 'You are in a cheerful mood today.'}");
    model_will("{'text': 'Hi! You are in a cheerful mood today.'}");
    post(PRIVATE, "hello");
    pass_time(MINUTE);
    assert_said("Hi!");
}

Test(exit, a_loop_and_a_long_reply_are_cut)
{
    world_open("[reply]\nmax_chars = 40");
    ndfc_buffer loop = {0};
    for (int i = 0; i < 1200; i++)
        ndfc_buffer_add_text(&loop, "I am here. ");
    model_will_say(keep_text(loop.data));
    model_will("{'text': 'This is the first sentence. And this is one too many.'}");
    post(PRIVATE, "one");
    assert_has(steps(), "max_repeats");
    post(PRIVATE, "two");
    assert_said("I am here.|This is the first sentence. …");
}

Test(exit, an_answer_beside_a_pause_is_sent_in_a_private_chat)
{
    world_open("");
    const char *answer = "{'text': 'Paris.', 'calls': [{'name': 'pass_and_wait', 'args': {}}]}";
    model_will(answer);
    post(GROUP, "capital?");
    assert_said("");
    model_will(answer);
    post(PRIVATE, "capital?");
    model_will("{'text': 'Bye!', 'calls': [{'name': 'stop_conversation', 'args': {}}]}");
    post(PRIVATE, "bye");
    assert_said("Paris.|Bye!");
}

Test(exit, half_a_sentence_is_not_posted)
{
    world_open("");
    model_will(as_json(jsonf("{'text': 'Go left. Then you', 'cut': %d}", MODEL_CUT_LENGTH)));
    post(PRIVATE, "one");
    assert_has(steps(), "it broke off");
    model_will(as_json(jsonf("{'text': 'Then you', 'cut': %d}", MODEL_CUT_LENGTH)));
    post(PRIVATE, "two");
    assert_has(last_reason(), "max_tokens");
    pass_time(MINUTE);
    model_will(as_json(
        jsonf("{'text': 'Well.', 'calls': [{'name': 'send_text', 'args': {'content': 'The'}}],"
              " 'cut': %d}",
              MODEL_CUT_FILTER)));
    post(PRIVATE, "three");
    assert_has(last_reason(), "content filter");
    pass_time(MINUTE);
    assert_said("Go left. …|ok|ok");
}

Test(exit, what_a_plugin_writes_is_left_alone)
{
    world_open("");
    plugin("after_llm_request", "{'decision': 'success', 'set': {'message': 'Neo: a\\\\nb'}}");
    model_will("{'text': 'hi'}");
    post(PRIVATE, "hello");
    assert_said("Neo: a\\nb");
}
