/* What is no speech, other than calls. */
#include "setting.h"

TestSuite(junk, .fini = free_kept);

Test(junk, a_templates_tokens_go_and_so_does_a_turn_that_follows)
{
    EXPECT_SAID({"hi<|im_end|>", "hi"}, {"hi <|endoftext|>", "hi"}, {"hi<|eot_id|>", "hi"},
                {"hi</s>", "hi"}, {"<s> hi</s>", "hi"}, {"hi<pad><pad>", "hi"},
                {"你好 <|im_end|> 再见", "你好"}, {"> quote<|im_end|>", "> quote"},
                {"hi<end_of_turn>\n", "hi"}, {"hi<eos>", "hi"},
                {"你好<｜end▁of▁sentence｜>", "你好"}, {"hi<turn|>", "hi"},
                {"<|im_start|>assistant\nhi<|im_end|>\n<|im_start|>user\nmore", "hi"},
                {"<|start_header_id|>assistant<|end_header_id|>\n\nhi", "hi"},
                {"<|start_of_role|>assistant<|end_of_role|>hi<|end_of_text|>", "hi"},
                {"<start_of_turn>model\nhi", "hi"}, {"hi\n[INST] more [/INST]", "hi"},
                {"hi<|user|>more", "hi"}, {"It is <|begin_of_box|>4<|end_of_box|>!", "It is 4!"},
                {"```c\nf();\n```<|im_end|>", "```c\nf();\n```"});
}

Test(junk, reasoning_goes_in_any_spelling)
{
    EXPECT_SAID({"<think>plan</think>hi", "hi"}, {"<final>hi</final>", "hi"},
                {"They said hi </think> hello", "hello"}, {"想一想</think>你好", "你好"},
                {"[think]a[/think]hi", "hi"}, {"<思考>想</思考>你好", "你好"},
                {"<reflection>a</reflection><output>hi</output>", "hi"},
                {"plan\n<final>hi</final>", "hi"}, {"<think>a</think><answer>hi</answer>", "hi"},
                {"<reasoning>a ` \" ```</reasoning>hi", "hi"}, {"[THINK]a[/THINK]hi", "hi"},
                {"◁think▷a◁/think▷hi", "hi"}, {"<seed:think>a</seed:think>hi", "hi"},
                {"<|START_THINKING|>a<|END_THINKING|><|START_RESPONSE|>hi<|END_RESPONSE|>", "hi"},
                {"<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final"
                 "<|message|>hi<|return|>",
                 "hi"},
                {"<|channel>thought\na<channel|>hi", "hi"},
                {"analysisA plan.assistantfinalhi", "hi"},
                {"<think>I could <tool_call>x</think>hi", "hi"}, {"<think>never done", ""});
}

Test(junk, the_marker_goes)
{
    EXPECT_SAID({"hi [waiting]", "hi"}, {"[Waiting] hi", "hi"}, {"hi\n\n[waiting]\n", "hi"},
                {"hi [waiting] there", "hi there"}, {"[waiting]", ""}, {"hi **[waiting]**", "hi"},
                {"hi [Waiting...]", "hi"}, {"hi 【waiting】", "hi"});
}

Test(junk, a_marker_that_is_a_word_goes_only_as_a_line)
{
    speech_setting setting = usual_setting();
    setting.marker = "ok";
    speech speech = speech_read("ok, that is ok\nok", false, &setting);
    cr_expect_str_eq(speech.text, "ok, that is ok");
    speech_clear(&speech);
}

Test(junk, the_start_of_a_chat_line_goes_and_so_do_lines_that_are_made_up)
{
    EXPECT_SAID(
        {"Neo: hi", "hi"}, {"neo：你好", "你好"}, {"**Neo:** hi", "hi"}, {"[Neo]: hi", "hi"},
        {"Assistant: hi", "hi"}, {"assistant\n\nhi", "hi"}, {"【Neo】：你好", "你好"},
        {"<Neo> hi", "hi"}, {"You: hi", "hi"}, {"12:04 Neo : hi", "hi"}, {"[08:00] hi", "hi"},
        {"好\n[12:04] 小明（#77）：编的", "好"}, {"hi [12:04] Ann (#77): x", "hi"},
        {"hi\n\nUser: thanks\nAssistant: sure", "hi"},
        {"[waiting]\n    \n[12:04] Ann (#77): x", "x"}, {"[12:04] You: hi", "hi"},
        {"[12:04] Neo (#9): hi", "hi"}, {"[time] User (#m3): hi", "hi"},
        {"hi\n[12:04] Ann (#77): made up\nand more", "hi"},
        {"hi\n\n[2027-01-15 12:04] Ann (#77, mentions you): x", "hi"}, {"hi\n[12:04] Ada: x", "hi"},
        {"Neo: hi\nAda: thanks\nNeo: sure", "hi"}, {"Neo: hi\nNeo: there", "hi\nthere"},
        {"[08:00] Ada (#m1): hello\n[08:00] You: hi", "hi"}, {"[08:00] Ada (#m1): hello", ""});
}

Test(junk, recited_notes_go)
{
    expect_said(
        &(const char *const[2]){
            keep_text(ndfc_format("hi\n[note] %s", repeated_trimmed("好", 200))), "hi"},
        1);
    EXPECT_SAID({"[note] The user greets me.\nhi", "hi"}, {"Hi! [note] Be brief.", "Hi!"},
                {"[Note] hi", "hi"}, {"你怎么回答?", ""}, {"看下面的消息。好！", "好！"},
                {"[Note] Be kind.", ""}, {"hi\n[note] It is now 2027-01-15 08:00 (Friday).", "hi"},
                {"hi\nYou are in a cheerful mood today.", "hi"},
                {"Hi! You are in a cheerful mood today. And you?", "Hi! And you?"},
                {"好。不要重复说过的话，不要编造事实。", "好。"});
}

Test(junk, an_escaped_line_break_in_prose_becomes_one)
{
    EXPECT_SAID({"one\\ntwo", "one\ntwo"}, {"50%\\n@Ada", "50%\n@Ada"},
                {"Hi \\n\\n you", "Hi \n\n you"}, {"one\\nand two", "one\nand two"},
                {"One.\\n\\nTwo", "One.\n\nTwo"}, {"第一\\n第二", "第一\n第二"},
                {"List:\\n- a\\r\\n- b", "List:\n- a\n- b"},
                {"See C:\\new\\notes.\\nThen go", "See C:\\new\\notes.\nThen go"},
                {"one\\ntwo `a\\nb`", "one\ntwo `a\\nb`"}, {"hi\\n[waiting]", "hi"},
                {"hi\\n[12:04] Ann (#77): x", "hi"});
}

static void expect_limited(const char *written, bool is_cut, int64_t max_chars, const char *said)
{
    speech_setting setting = usual_setting();
    setting.max_chars = max_chars;
    speech speech = speech_read(written, is_cut, &setting);
    cr_expect_str_eq(speech.text, said, "«%.80s» gave «%.200s»", written, speech.text);
    speech_clear(&speech);
}

Test(junk, a_loop_is_cut_to_one_round)
{
    expect_limited(repeated_trimmed("I am here. ", 1200), false, 0, "I am here.");
    expect_limited(repeated_trimmed("我在。", 31), false, 0, "我在。");
    expect_limited(repeated_trimmed("Yes. No, \"never\".\n", 100), false, 0, "Yes. No, \"never\".");
    expect_limited(repeated_trimmed("“好的。”", 100), false, 0, "“好的。”");
    expect_limited(repeated_trimmed("!", 1000), false, 0, "!");
    expect_limited(repeated_trimmed("哈", 5000), false, 0, "哈");
    expect_limited(keep_text(ndfc_format("Well: %s Bye.", repeated_trimmed("so very ", 400))),
                   false, 0, "Well: so very Bye.");
}

Test(junk, a_long_text_is_cut_after_a_sentence_if_one_is_near)
{
    expect_limited("One two three. Four five six.", false, 20, "One two three. …");
    expect_limited("Hi. 一二三四五六七八九十", false, 10, "Hi. 一二三四 …");
    expect_limited("一二三", false, 3, "一二三");
    expect_limited("一二三", false, 1, "…");
}

Test(junk, a_text_that_broke_off_keeps_its_whole_sentences)
{
    expect_limited("It is 3.5 km. Then you tur", true, 0, "It is 3.5 km. …");
    expect_limited("好的。然后你", true, 0, "好的。 …");
    expect_limited("Steps\n1. Go\n2. Tu", true, 0, "Steps\n1. Go …");
    expect_limited("Then you tur", true, 0, "");
}
