#include <string.h>

#include "fixtures.h"

TestSuite(syntax, .init = set_up, .fini = tear_down);

static const char *text_from(const char *spelling)
{
    return parse(keep_text(ndfc_format("[bot]\ntime_format = %s\n", spelling)))->bot.time_format;
}

static const ndfc_value *aliases_from(const char *spelling)
{
    return parse(keep_text(ndfc_format("[bot]\naliases = %s\n", spelling)))->bot.aliases;
}

Test(syntax, a_neo_mofox_file_loads_with_its_values_whole)
{
    const char *file = SOURCE_DIR "/test/unit/config/neo_mofox.toml";
    const config *config = parse_as(keep_text(document_read_text(file, NULL)), file);
    expect_json(warnings, "[]");
    cr_expect(config->chatter.native_multimodal);
    cr_expect_not(config->chatter.enable_cooldown);
    cr_expect_eq(config->chatter.default_stop_minutes, 2.5);
    cr_expect_str_eq(config->chatter.image_placeholder_template, "[照片 {idx}]");
    cr_expect_str_eq(config->chatter.private_guide,
                     "有人单独来问花草的事 ; 先问清楚是什么品种、放在哪里、多久浇一次水，"
                     "再说你的看法。别把 \"#3 号肥\" 当成万能的办法，拿不准的时候就直说拿不准，"
                     "请对方拍一张叶子的照片来。最后一句：祝花开得好");
    cr_expect_gt(strlen(config->chatter.private_guide), 200);
    cr_expect_str_eq(config->chatter.group_guide,
                     "这是一个养花的群。\n[规矩] 浇水的次数 = 看天气。\n\n"
                     "# 井号开头的这一行不是注释。");
}

Test(syntax, quotes_and_escapes)
{
    cr_expect_str_eq(text_from("\" a # b \" ; comment"), " a # b ");
    cr_expect_str_eq(text_from("\"a\\n\\t\\\"\\\\\\u00e9\""), "a\n\t\"\\é");
    cr_expect_str_eq(text_from("\"\\d+\\b \\u12 \\u0000 \\ud800\""),
                     "\\d+\\b \\u12 \\u0000 \\ud800");
    cr_expect_str_eq(text_from("'C:\\new'"), "C:\\new");
    cr_expect_str_eq(text_from("\"\"\"\r\none\r\n  two \"2\"\"\"\" # c"), "one\n  two \"2\"");
    cr_expect_str_eq(text_from("'''a\\n\nb'''"), "a\\n\nb");
    cr_expect_str_eq(text_from("\"/my folder/run\" --flag ' # '"),
                     "\"/my folder/run\" --flag ' # '");
    cr_expect_str_eq(text_from("it's a = b: c"), "it's a = b: c");
    cr_expect_str_eq(text_from("\"\""), "");
}

Test(syntax, only_a_hash_and_a_space_cut_unquoted_text)
{
    cr_expect_str_eq(text_from("Neo   # the name"), "Neo");
    cr_expect_str_eq(text_from("# none"), "");
    cr_expect_str_eq(text_from("C#;F#"), "C#;F#");
    expect_json(aliases_from("#one, #two # channels"), "[\"#one\", \"#two\"]");
    expect_json(warnings, "[]");
    cr_expect_str_eq(text_from("listen ; then speak"), "listen ; then speak");
    expect_warning("[bot]\nname = our #1 friend",
                   "t.ini:2: what follows the ; or # in name is kept");
}

Test(syntax, any_comment_may_follow_what_cannot_hold_one)
{
    const config *config = parse("[reply] ; a\nauto_publish = no ; b\nmax_retries = 4 #c\n"
                                 "retry_delays = 1, 2 ; d\nplain_text = drop ; e\n"
                                 "[model.actor]\nbase_url = http://127.0.0.1/v1 ; f\n");
    expect_json(warnings, "[]");
    cr_expect(!config->reply.auto_publish && !config->reply.send_plain_text);
    cr_expect_eq(config->reply.max_retries, 4);
    expect_json(config->reply.retry_delays, "[1, 2]");
    cr_expect_str_eq(config->models[0].base_url, "http://127.0.0.1/v1");
}

Test(syntax, lists)
{
    const char *const same[] = {"a, b c",           "a,b c,",     "a，b c",
                                "a、\u3000b c",     "\"a, b c\"", "\"a\", 'b c'",
                                "[\"a\", \"b c\"]", "[a, b c]",   "\"\"\"\na\nb c\n\"\"\""};
    for (size_t i = 0; i < NDFC_COUNT(same); i++)
        expect_json(aliases_from(same[i]), "[\"a\", \"b c\"]");
    expect_json(aliases_from("[]"), "[]");
    expect_json(aliases_from("\"a, b\", c"), "[\"a, b\", \"c\"]");
    expect_json(aliases_from("[x], [y]"), "[\"[x]\", \"[y]\"]");
    expect_json(aliases_from("regex:a{2,5}, b"), "[\"regex:a{2,5}\", \"b\"]");
}

Test(syntax, long_values_and_headings_are_not_cut)
{
    const char *value = keep_text(ndfc_format("%0900000dend", 0));
    cr_expect_str_eq(text_from(value), value);
    const config *config =
        parse(keep_text(ndfc_format("[persona.%060da]\n[persona.%060db]\nprompt = b\n", 0, 0)));
    cr_assert_eq(config->persona_count, 3);
    cr_expect_eq(strlen(config->personas[1].id), 61);
    cr_expect_str_eq(config->personas[1].prompt, "b");
}

Test(syntax, a_heading_may_stand_twice_but_a_key_may_not)
{
    const config *config = parse("[bot]\nname = A\n[host]\n[BOT]\n    language = zh\n");
    cr_expect_str_eq(config->bot.name, "A");
    cr_expect_str_eq(config->bot.language, "zh");
    expect_refusal("[bot]\nname = A\n[host]\n[bot]\nNAME = B\n",
                   "t.ini:5: name is set twice, here and on line 2");
}

Test(syntax, each_fault_names_its_line)
{
    expect_refusal("[bot]\nname = \"\"\"\na\n\"\"\"\nnonsense\n",
                   "t.ini:5: expected `key = value`");
    expect_refusal("[bot]\nname = \"a\nb\"\n", "t.ini:2: in name, the opening \" is never closed");
    expect_refusal("[bot]\n\nname = \"\"\"a\n", "t.ini:3: in name, the opening \"\"\" is never");
    expect_refusal("[bot]\nname = \"\"\"a\"\"\" b\n", "text after the closing");
    expect_refusal("[bot\n", "t.ini:1: a heading is [name]");
    expect_refusal("[bot] name = a\n", "t.ini:1: a heading is [name]");
    expect_refusal("[bot]\n= a\n", "t.ini:2: a key has 1 to 200 bytes");
    expect_refusal("[bot]\r\nname = \xd0\xa1\xbb\xd8\r\n", "t.ini:2: this is not UTF-8");
}

Test(syntax, limits_are_refused_by_name)
{
    expect_refusal(keep_text(ndfc_format("#%01048576d", 0)), "over the limit of 1 MiB");
    ndfc_buffer text = {0};
    for (int i = 0; i <= 1000; i++)
        ndfc_buffer_printf(&text, "[persona.p%d]\n", i);
    expect_refusal(keep_text(ndfc_buffer_finish(&text)), "may have 1000 sections");

    ndfc_buffer_add_text(&text, "[bot]\n");
    for (int i = 0; i < 20000; i++)
        ndfc_buffer_printf(&text, "key%d = 1\n", i);
    parse(keep_text(ndfc_buffer_finish(&text)));
    cr_expect_eq(ndfc_count(warnings), 101);
    cr_expect_str_eq(ndfc_as_text(ndfc_last(warnings)), "further warnings are left out");
}

Test(syntax, an_unreadable_file_says_why)
{
    ndfc_error error;
    cr_assert_null(config_load(scratch_file("none.ini", NULL), DATA_DIR, NULL, &error));
    cr_expect_not_null(strstr(error.text, "none.ini: No such file"));
    cr_assert_null(config_load(DATA_DIR, DATA_DIR, NULL, &error));
    cr_expect_not_null(strstr(error.text, "Is a directory"));
}
