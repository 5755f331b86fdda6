#include "setting.h"

static ndfc_value *declare(const ndfc_value *tool)
{
    return NDFC_MAP({"function", ndfc_share(tool)});
}

speech_setting usual_setting(void)
{
    const ndfc_value *tools = json(
        "[{'name': 'send_text', 'parameters': {'properties': {'content': {'type': 'string'},"
        "   'reply_to': {'type': 'string'}, 'at': {'type': 'string'}}}},"
        " {'name': 'pass_and_wait', 'parameters': {'properties': {'seconds': {'type': 'number'}}}},"
        " {'name': 'stop_conversation', 'parameters': {'properties': {'minutes': {}}}},"
        " {'name': 'roll_dice', 'parameters': {'properties': {'sides': {'type': 'integer'},"
        "   'open': {'type': 'boolean'}, 'tags': {'type': 'array'}}}},"
        " {'name': 'search', 'parameters': {'properties': {'query': {'type': 'string'}}}}]");
    return (speech_setting){
        .name = "Neo",
        .you = "You",
        .marker = "[waiting]",
        .question = "[08:00] Ada (#m1): hello",
        .notes =
            "It is now 2027-01-15 08:00 (Friday).\nYou are in a cheerful mood today. Be kind.\n"
            "不要重复说过的话，不要编造事实。\n[note] 看下面的消息。你怎么回答？",
        .note_mark = "[note]",
        .people = json("[{'sender_name': 'Ada'}]"),
        .tools = tools,
        .declarations = as_json(keep(ndfc_transform(tools, declare))),
        .max_repeats = 30,
        .max_chars = 10000,
    };
}

void expect_said(const char *const (*cases)[2], size_t count)
{
    speech_setting setting = usual_setting();
    for (size_t i = 0; i < count; i++) {
        speech speech = speech_read(cases[i][0], false, &setting);
        cr_expect_str_eq(speech.text, cases[i][1], "«%.300s» gave «%.300s»", cases[i][0],
                         speech.text);
        cr_expect_null(speech.calls, "«%.300s» gave calls", cases[i][0]);
        cr_expect_eq(!speech.changes, strcmp(cases[i][0], cases[i][1]) == 0, "«%.300s»",
                     cases[i][0]);
        speech_clear(&speech);
    }
}

void expect_unchanged(const char *text)
{
    expect_said(&(const char *const[2]){text, text}, 1);
}

const char *repeated_trimmed(const char *piece, size_t times)
{
    return keep_text(ndfc_text_trim(repeated(piece, times)));
}
