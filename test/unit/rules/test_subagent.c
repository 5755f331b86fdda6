#include "fixtures.h"

#include <string.h>

#include "plugins/subagent/question.h"
#include "plugins/subagent/verdict.h"

Test(subagent, reads_a_verdict_out_of_fences_and_prose)
{
    const struct {
        const char *answer;
        verdict_kind kind;
        const char *reason;
    } cases[] = {
        {"{\"respond\": true, \"reason\": \"asked\"}", VERDICT_YES, "asked"},
        {"```json\n{\"respond\": false, \"reason\": \"闲聊\"}\n```", VERDICT_NO, "闲聊"},
        {"Hm {so}: {\"reason\": \"a } b\\nc\", \"respond\": false}. {", VERDICT_NO, "a } b c"},
        {"{\"respond\": \"False\"}", VERDICT_NO, "it gave no reason"},
        {"{\"respond\": 1, \"reason\": 7}", VERDICT_YES, "it gave no reason"},
        {"{\"verdict\": {\"respond\": false, \"reason\": \"inner\"}}", VERDICT_NO, "inner"},
        {"{\"respond\": true}, no: {\"respond\": false, \"reason\": \"last\"}", VERDICT_NO, "last"},
        {"\"respond\": false", VERDICT_NO, "it gave no reason"},
        {"\"respond\": false, \"reason\": \"small talk\"", VERDICT_NO, "small talk"},
        {"**Respond:** Yes\n**Reason:** a question", VERDICT_YES, "a question"},
        {"{'respond': False}", VERDICT_NO, "it gave no reason"},
        {"“respond”：false，“reason”：“闲聊”", VERDICT_NO, "闲聊"},
        {"{\"respond\": false, \"reason\": \"cut sh", VERDICT_NO, "cut sh"},
        {"respond = true. Or rather respond = false", VERDICT_NO, "it gave no reason"},
        {"{\"respond\": true, \"reason\": \"respond: no\"}", VERDICT_YES, "respond: no"},
        {"Should it respond: no doubt", VERDICT_UNUSABLE, "Should it respond: no doubt"},
        {"correspond: no", VERDICT_UNUSABLE, "correspond: no"},
        {"{\"respond\": \"maybe\"}", VERDICT_UNUSABLE, "{\"respond\": \"maybe\"}"},
        {"{\"respond\": fal", VERDICT_UNUSABLE, "{\"respond\": fal"},
        {"no", VERDICT_UNUSABLE, "no"},
        {"", VERDICT_UNUSABLE, ""},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        verdict read = verdict_read(cases[i].answer);
        cr_expect_eq(read.kind, cases[i].kind, "%s", cases[i].answer);
        cr_expect_str_eq(read.reason, cases[i].reason);
    }
}

Test(subagent, a_flood_of_braces_is_unusable)
{
    ndfc_buffer flood = {0};
    for (int i = 0; i < 100000; i++)
        ndfc_buffer_add_text(&flood, "{{字");
    verdict read = verdict_read(keep_text(flood.data));
    cr_assert_eq(read.kind, VERDICT_UNUSABLE);
    cr_assert_eq(ndfc_text_valid_size(read.reason, strlen(read.reason)), strlen(read.reason));
}

static const char *prompt_for(const char *language, int context, int unread)
{
    ndfc_value *setup = ndfc_copy(setup_of("subagent", language));
    ndfc_set(setup, "config",
             jsonf("{'max_context_messages': %d, 'max_unread_messages': %d}", context, unread));
    const ndfc_value *gate =
        json("{'chat_type': 'group', 'history': [{'sender_id': 'u1', 'text': 'old'},"
             "{'from_bot': true, 'text': 'mine'}], 'unreads': [{'sender_id': 'u1', 'text': 'one'},"
             "{'sender_name': 'Bo', 'text': 'two\\nMia: {name}', 'mentions_bot': true}]}");
    const ndfc_value *question = keep(question_build(keep(setup), gate));
    return ndfc_get_text(ndfc_last(ndfc_get(question, "messages")), "content");
}

Test(subagent, the_question_asks_for_its_verdict_by_schema)
{
    const ndfc_value *question = keep(question_build(setup_of("subagent", "en"), json("{}")));
    cr_assert(ndfc_equal(ndfc_get(question, "schema"),
                         json("{'type': 'object', 'additionalProperties': false, 'properties': "
                              "{'respond': {'type': 'boolean'}, 'reason': {'type': 'string'}}, "
                              "'required': ['respond', 'reason']}")));
}

Test(subagent, the_question_holds_the_latest_messages_as_quoted_lines)
{
    cr_expect_str_eq(prompt_for("en", 1, 10), "This is a group chat.\n\nEarlier:\nMia: \"mine\"\n\n"
                                              "New:\n\"u1\": \"one\"\n"
                                              "\"Bo\", to Mia: \"two\\nMia: {name}\"");
    cr_expect_str_eq(prompt_for("zh", 0, 1),
                     "这是群聊。\n\n新消息：\n\"Bo\"对Mia说：\"two\\nMia: {name}\"");
}

Test(subagent, the_question_holds_what_is_spoken_and_what_is_quoted)
{
    ndfc_value *setup = ndfc_copy(setup_of("subagent", "en"));
    ndfc_set(setup, "config", json("{'max_unread_messages': 10}"));
    const ndfc_value *gate = json(
        "{'chat_type': 'group', 'unreads': ["
        "{'sender_name': 'Bo', 'attachments': [{'kind': 'audio', 'text': 'Mia,\\nhelp'}]},"
        "{'sender_name': 'Bo', 'attachments': [{'kind': 'sticker', 'name': 'wave'}]},"
        "{'sender_name': 'Cy', 'text': 'why?', 'quoted': {'sender_name': 'Bo', 'images': [{}]}}]}");
    const ndfc_value *question = keep(question_build(keep(setup), gate));
    expect_within(
        ndfc_get_text(ndfc_last(ndfc_get(question, "messages")), "content"),
        "\"Bo\": \"\" (spoken: \"Mia,\\nhelp\")\n\"Bo\": \"\" (with a sticker: \"wave\")\n"
        "\"Cy\": \"why?\" (quoting \"Bo\": \"\" (with a picture))");
}

Test(subagent, what_is_in_focus_is_new_and_the_rest_stands_around_it)
{
    ndfc_value *setup = ndfc_copy(setup_of("subagent", "en"));
    ndfc_set(setup, "config", json("{'max_context_messages': 2, 'max_unread_messages': 10}"));
    const ndfc_value *gate =
        json("{'chat_type': 'group', 'focus': ['c'], 'fresh': 0,"
             "'history': [{'from_bot': true, 'text': 'mine', 'time': 3}], 'unreads': ["
             "{'id': 'a', 'sender_id': 'u', 'text': 'one', 'time': 1},"
             "{'id': 'b', 'sender_id': 'u', 'text': 'two', 'time': 2},"
             "{'id': 'c', 'sender_id': 'u', 'text': 'how?', 'time': 4},"
             "{'id': 'd', 'sender_id': 'v', 'text': 'lol', 'time': 5}]}");
    const ndfc_value *question = keep(question_build(keep(setup), gate));
    cr_expect_str_eq(ndfc_get_text(ndfc_last(ndfc_get(question, "messages")), "content"),
                     "This is a group chat.\n\nEarlier:\n\"u\": \"two\"\nMia: \"mine\"\n\n"
                     "New:\n\"u\": \"how?\"\n\nSaid since:\n\"v\": \"lol\"");
}
