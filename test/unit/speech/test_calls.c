/* Calls that are written as text. */
#include "setting.h"

TestSuite(calls, .fini = free_kept);

static void expect_calls(const char *written, const char *wanted)
{
    speech_setting setting = usual_setting();
    speech speech = speech_read(written, false, &setting);
    cr_expect_str_eq(speech.text, "", "«%s» says «%s»", written, speech.text);
    cr_expect(ndfc_equal(speech.calls, json(wanted)), "«%s» gave %s", written,
              as_json(speech.calls));
    speech_clear(&speech);
}

#define ARGS "{\"content\": \"hi\"}"
#define CALL "{\"name\": \"send_text\", \"arguments\": " ARGS "}"

Test(calls, a_call_is_read_in_any_vendors_spelling)
{
    static const char *const spellings[] = {
        "<tool_call>" CALL "</tool_call>",
        "<tool_call>\n" CALL,
        CALL,
        CALL "\n</tool_call>",
        "[" CALL "]",
        "<think>a \"plan</think>\n<TOOLCALL>[" CALL "]</TOOLCALL><|im_end|>",
        "{\"arguments\": \"{\\\"content\\\": \\\"hi\\\"}\", \"name\": \"send_text\"}",
        "{\"tool_calls\": [{\"type\": \"function\", \"function\": " CALL "}]}",
        "{\"action\": \"send_text\", \"content\": \"hi\"}",
        "{\"type\": \"tool_use\", \"name\": \"send_text\", \"input\": " ARGS "}",
        "{\"send_text\": " ARGS "}",
        "{'name': 'send_text', 'arguments': {'content': 'hi'}}",
        "<|python_tag|>{\"name\": \"send_text\", \"parameters\": " ARGS "}<|eom_id|>",
        "<|tool_call|>[" CALL "]",
        "[TOOL_CALLS][" CALL "]",
        "[TOOL_CALLS]send_text[ARGS]" ARGS,
        "[TOOL_REQUEST]" CALL "[END_TOOL_REQUEST]",
        "<|action_start|><|plugin|>" CALL "<|action_end|>",
        "<|START_ACTION|>[{\"tool_name\": \"send_text\", \"parameters\": " ARGS "}]<|END_ACTION|>",
        "<function=send_text>" ARGS "</function>",
        "<function_calls><invoke name=\"send_text\"><parameter name=\"content\">hi</parameter>"
        "</invoke></function_calls>",
        "<invoke name=\"send_text\">\n<parameter name=\"content\">hi</parameter>\n</invoke>",
        "<minimax:tool_call>\n<invoke name=\"send_text\">\n<parameter name=\"content\">hi"
        "</parameter>\n</invoke>\n</minimax:tool_call>",
        "<｜DSML｜function_calls>\n<｜DSML｜invoke name=\"send_text\">\n<｜DSML｜parameter "
        "name=\"content\" string=\"true\">hi</｜DSML｜parameter>\n</｜DSML｜invoke>\n"
        "</｜DSML｜function_calls>",
        "<tool_call>\n<function=send_text>\n<parameter=content>\nhi\n</parameter>\n</function>\n"
        "</tool_call>",
        "<tool_call>send_text\n<arg_key>content</arg_key>\n<arg_value>hi</arg_value>\n</tool_call>",
        "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>send_text\n```json\n" ARGS
        "\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
        "<|tool_calls_section_begin|><|tool_call_begin|>functions.send_text:0"
        "<|tool_call_argument_begin|>" ARGS "<|tool_call_end|><|tool_calls_section_end|>",
        "<|channel|>analysis<|message|>Greet.<|end|><|start|>assistant<|channel|>commentary "
        "to=functions.send_text <|constrain|>json<|message|>" ARGS "<|call|>",
        "<start_function_call>call:send_text{content:<escape>hi<escape>}<end_function_call>",
        "<|tool_call>call:send_text{content:<|\"|>hi<|\"|>}<tool_call|>",
        "<|tool_call_start|>[send_text(content=\"hi\")]<|tool_call_end|>",
        "<tool_code>print(default_api.send_text(content='hi'))</tool_code>",
        "[send_text(content=\"hi\")]",
        "send_text(\"hi\")",
        "functions.send_text(" ARGS ")",
        "send_text " ARGS,
        "send_text\n" ARGS,
        "send_text: hi",
        "Action: send_text\nAction Input: " ARGS,
        "<send_text>hi</send_text>",
        "<send_text><content>hi</content></send_text>",
        "<send_text content=\"hi\"/>",
        "<tools>" CALL "</tools>",
        "functools[" CALL "]",
        ">>>send_text\n" ARGS,
        "Tool call: send_text(" ARGS ")",
        "调用 send_text(content=\"hi\")",
        "Thought: I should use send_text.\nAction: send_text\nAction Input: " ARGS,
        "Action: send_text\nAction Input: hi",
        "✿FUNCTION✿: send_text\n✿ARGS✿: " ARGS,
        "[send_text: hi]",
        "(send_text: hi)",
        "[send_text] hi",
        "send_text：hi",
        "send_text（content=\"hi\"）",
        "send_text content=\"hi\"",
        "send_text \"hi\"",
        "Neo: send_text(content=\"hi\") [waiting]",
    };
    for (size_t i = 0; i < NDFC_COUNT(spellings); i++)
        expect_calls(spellings[i], "[{'name': 'send_text', 'args': {'content': 'hi'}}]");
}

Test(calls, values_get_the_types_that_the_tool_declares)
{
    expect_calls("roll_dice(sides=6, open=True, tags=[\"a)\", 2])",
                 "[{'name': 'roll_dice', 'args': {'sides': 6, 'open': true, 'tags': ['a)', 2]}}]");
    expect_calls("<function=send_text><parameter=content>6</parameter></function>",
                 "[{'name': 'send_text', 'args': {'content': '6'}}]");
}

Test(calls, a_value_is_text_whatever_it_holds)
{
    expect_calls("send_text(content='search at <b>noon</b>\\n\nor \\u597d', at=\"Ada\")",
                 "[{'name': 'send_text',"
                 "  'args': {'content': 'search at <b>noon</b>\\n\\nor 好', 'at': 'Ada'}}]");
    expect_calls("<invoke name=\"send_text\"><parameter name=\"content\">search <b>at</b> {1}"
                 "</parameter></invoke>",
                 "[{'name': 'send_text', 'args': {'content': 'search <b>at</b> {1}'}}]");
}

Test(calls, several_are_read_in_order)
{
    const char *both = "[{'name': 'send_text', 'args': {'content': 'hi'}},"
                       " {'name': 'pass_and_wait', 'args': {}}]";
    expect_calls("<tool_call>" CALL "</tool_call>\n<tool_call>{\"name\": \"pass_and_wait\"}"
                 "</tool_call>",
                 both);
    expect_calls("[send_text(\"hi\"), pass_and_wait()]", both);
    expect_calls(CALL "\npass_and_wait", both);
}

Test(calls, the_bare_name_of_an_action_is_that_action)
{
    static const char *const spellings[] = {
        "pass_and_wait",         "pass_and_wait()",      "[pass_and_wait]",   "*pass_and_wait*",
        "(pass_and_wait)",       "pass_and_wait.",       "<pass_and_wait/>",  "<pass_and_wait>",
        "*calls pass_and_wait*", "[调用 pass_and_wait]", "【pass_and_wait】", "pass_and_wait。"};
    for (size_t i = 0; i < NDFC_COUNT(spellings); i++)
        expect_calls(spellings[i], "[{'name': 'pass_and_wait', 'args': {}}]");
}

Test(calls, one_that_is_unknown_or_breaks_off_is_still_a_call)
{
    expect_calls("{\"name\": \"fly\", \"arguments\": {}}", "[{'name': 'fly', 'args': {}}]");
    expect_calls("{\"name\": \"send_text\", \"arguments\": {\"content\": \"h",
                 "[{'name': 'send_text', 'args': {}, 'error': 'the arguments break off'}]");
    EXPECT_SAID({"<tool_call>fly away</tool_call>", ""});
}

Test(calls, beside_speech_a_call_is_neither_made_nor_shown)
{
    EXPECT_SAID({"Sure! <tool_call>" CALL "</tool_call>", "Sure!"},
                {"<tool_call>" CALL "</tool_call>\nDone.", "Done."}, {"Sure.\n" CALL, "Sure."},
                {"hi\n\npass_and_wait", "hi"}, {"hi [pass_and_wait]", "hi"},
                {"Bye! stop_conversation(minutes=5)", "Bye!"},
                {"好的。pass_and_wait [waiting]", "好的。"}, {"hi</tool_call>", "hi"},
                {"hi pass_and_wait() bye", "hi  bye"}, {"hi\n\n(calls pass_and_wait)", "hi"},
                {"晚安！（pass_and_wait）", "晚安！"}, {"Bye! stop_conversation.", "Bye!"},
                {"Look:\nsearch(query=\"cats\")", "Look:"},
                {"It is 4.<tool_response>{\"n\": 4}</tool_response>", "It is 4."});
}
