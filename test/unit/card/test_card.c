#include "card/card.h"
#include "card/macros.h"
#include "test/support/values.h"

TestSuite(card, .fini = free_kept);

static const ndfc_value *read_quoted(const char *quoted, ndfc_error *error)
{
    const char *text = keep_text(unquote(quoted));
    return keep(card_read(text, strlen(text), error));
}

static char *prompt_of(const char *quoted, ndfc_value *left_out, ndfc_error *error)
{
    const ndfc_value *phrases = json("{'card_personality': 'P {text}', 'card_scenario': 'S {text}',"
                                     " 'card_examples': 'E {text}', 'card_user': 'you',"
                                     " 'card_user_note': 'NOTE'}");
    ndfc_value *macros = ndfc_list();
    char *prompt = card_prompt(read_quoted(quoted, NULL), phrases, left_out, macros, error);
    ndfc_free(macros);
    return prompt;
}

Test(card, macros_are_resolved_once_and_unknown_ones_stay)
{
    static const char *const cases[][2] = {
        {"{{char}} {{ CHAR }} <BOT> <char>", "{{user}}$1 {{user}}$1 {{user}}$1 {{user}}$1"},
        {"{{User}}'s <USER> {{{user}}}", "you's you {you}"},
        {"a{{original}}b{{// about {{char}} }}c{{comment: x}}<START>{{newline}}", "abc\n"},
        {"{{random:a\\,b,c}} {{pick::d, e::f}} {{random::g,h}} {{pick:{{user}},i}}",
         "a,b d, e g you"},
        {"{{roll:d6}} {{getvar::{{user}}}} {{roll:2}}", "{{roll:d6}} {{getvar::you}} {{roll:2}}"},
        {"<b>1 < 2</b> }} {name} {{}} <user", "<b>1 < 2</b> }} {name} {{}} <user"},
        {"{{a{{a{{a{{a{{a{{a{{a{{a{{a {{user}}", "{{a{{a{{a{{a{{a{{a{{a{{a{{a you"},
    };
    macro_values values = {"{{user}}$1", "you", ndfc_list()};
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        expect_text_take(macros_resolve(cases[i][0], &values), cases[i][1]);
    expect_json_take(values.unknown, "['{{roll}}', '{{getvar}}']");
}

Test(card, any_name_gives_an_id)
{
    static const char *const cases[][2] = {
        {"Dr. Ada, PhD", "dr-ada-phd"},
        {"【小回】·读者", "小回-读者"},
        {"../../etc/x", "etc-x"},
        {"a]\n[host", "a-host"},
        {"Ｚoë_2", "zoë_2"},
        {"❤️", "character"},
        {"", "character"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        expect_text_take(card_id(cases[i][0]), cases[i][1]);
    expect_text_take(card_id("一二三四五六七八九十一二三四五六七八九十一二三"),
                     "一二三四五六七八九十一二三四五六七八九十");
}

Test(card, each_version_has_its_fields_read)
{
    static const char *const cards[] = {
        "\ufeff{'name': ' Ada\\r\\nByron ', 'description': 'd', 'first_mes': ''}\r\n",
        "{'name': 'Ada Byron', 'description': 'd'}",
        "{'char_name': 'Ada Byron', 'char_persona': 'd'}",
        "{'spec': 'chara_card_v2', 'name': 'old', 'data': {'name': 'Ada Byron', 'description': "
        "'d'}}",
        "{'spec': 'chara_card_v3', 'name': 'Ada Byron', 'description': 'd', 'data': {}}",
    };
    for (size_t i = 0; i < NDFC_COUNT(cards); i++)
        expect_fields_of(read_quoted(cards[i], NULL), "{'name': 'Ada Byron', 'description': 'd'}");
}

Test(card, the_prompt_has_what_always_applies_and_the_rest_is_named)
{
    ndfc_value *left_out = ndfc_list();
    const char *card =
        "{'spec': 'chara_card_v3', 'data': {'name': 'Ada Byron', 'nickname': 'Ada',"
        " 'system_prompt': '{{original}} Play {{char}}.', 'description': 'a\\r\\nb',"
        " 'personality': '{text}', 'scenario': 7, 'mes_example': '<START>\\n<USER>: hi',"
        " 'post_history_instructions': 'last', 'first_mes': 'hello', 'alternate_greetings': ['yo'],"
        " 'creator_notes': 'notes', 'assets': [{}],"
        " 'extensions': {'depth_prompt': {'prompt': 'deep'}, 'regex_scripts': [{}, {}]},"
        " 'character_book': {'entries': [null,"
        "  {'content': 'second', 'constant': true, 'use_regex': true, 'insertion_order': 9},"
        "  {'content': '@@depth 2\\n@@activate\\nfirst', 'enabled': true, 'insertion_order': 1},"
        "  {'content': 'off', 'constant': true, 'enabled': false},"
        "  {'content': '@@dont_activate\\nno', 'constant': true},"
        "  {'content': '@@activate_only_after 3\\nkeyed', 'keys': ['tea']}]}}}";
    expect_text_take(prompt_of(card, left_out, NULL),
                     "Play Ada.\n\na\nb\n\nP {text}\n\nfirst\n\nsecond\n\nE you: hi\n\ndeep\n\nlast"
                     "\n\nNOTE");
    expect_json_take(left_out, "['2 greetings', '2 lorebook entries that need a keyword',"
                               " '1 picture or other asset', '2 scripts']");
}

Test(card, a_greeting_is_used_only_if_there_is_nothing_else)
{
    ndfc_error error;
    ndfc_value *left_out = ndfc_list();
    expect_text_take(prompt_of("{'name': 'A', 'first_mes': 'hi'}", left_out, NULL), "E hi");
    cr_expect_null(prompt_of("{'name': 'A', 'scenario': ' {{// x}}'}", left_out, &error));
    expect_within(error.text, "says nothing of its character");
    expect_json_take(left_out, "[]");
}

Test(card, macros_cannot_make_a_prompt_that_no_file_may_hold)
{
    ndfc_buffer card = {0};
    ndfc_buffer_printf(&card, "{'name': '%0200d', 'scenario': '", 0);
    for (int i = 0; i < CARD_MAX_PROMPT / 100; i++)
        ndfc_buffer_add_text(&card, "<BOT>");
    ndfc_buffer_add_text(&card, "'}");
    ndfc_error error;
    ndfc_value *left_out = ndfc_list();
    cr_expect_null(prompt_of(keep_text(card.data), left_out, &error));
    expect_within(error.text, "over the limit of 1 MiB");
    ndfc_free(left_out);
}
