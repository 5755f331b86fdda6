#include "llm/rehearsal.h"
#include "llm/response.h"
#include "test/support/values.h"

#define TOOLS "[{'function':{'name':'send_text'}},{'function':{'name':'pass_and_wait'}}]"
#define USER(text) "{'role':'user','content':'" text "'}"
#define RAN(name, result)                                                           \
    "{'role':'assistant','tool_calls':[{'id':'a','function':{'name':'" name "'}}]}" \
    ",{'role':'tool','tool_call_id':'a','content':'" result "'}"

static response last;

static void clear(void)
{
    response_clear(&last);
}

TestSuite(rehearsal, .fini = clear);

static const ndfc_value *rehearse(const char *messages, const char *tools, const char *language)
{
    ndfc_value *given = NDFC_LIST(json_new(messages), ndfc_text_take(unquote(tools)));
    model_request request = {.messages = ndfc_at(given, 0), .tools = ndfc_at(given, 1)};
    ndfc_value *message = rehearsal_answer(&request, language);
    clear();
    last = response_of_message(message, "", 1);
    ndfc_free(NDFC_LIST(given, message));
    return ndfc_at(last.calls, 0);
}

static const char *sent(const ndfc_value *call)
{
    cr_expect_str_eq(ndfc_get_text(call, "name"), "send_text");
    return ndfc_get_text(ndfc_get(call, "args"), "content");
}

Test(rehearsal, says_what_it_is_and_echoes_the_last_line)
{
    const char *messages =
        "[" USER("[12:02] Bo (#m0): old\\n[12:03] Ada (#m1): a: {text}") "," USER("A note.") "]";
    const char *said = sent(rehearse(messages, TOOLS, "en"));
    expect_within(said, "not a model");
    expect_within(said, "\"a: {text}\"");
    expect_within(said, "[model.actor]");
    expect_within(sent(rehearse(messages, TOOLS, "zh")), "不是模型");
}

Test(rehearsal, answers_in_plain_text_with_no_tools)
{
    cr_expect_null(rehearse("[" USER("ping") "]", "[]", "en"));
    expect_within(last.text, "\"ping\"");
}

Test(rehearsal, says_yes_to_the_sub_agent)
{
    rehearse("[{'role':'system','content':'{`respond`: false}'}," USER("Ada: hi") "]", "[]", "en");
    ndfc_value *verdict = ndfc_json(last.text);
    cr_expect(ndfc_get_bool(verdict, "respond"));
    ndfc_free(verdict);
}

Test(rehearsal, makes_the_call_that_is_asked_for)
{
    const ndfc_value *call = rehearse("[" USER("[1] A (#m): !tool dice {`n`: 2}") "]", TOOLS, "en");
    cr_expect_str_eq(ndfc_get_text(call, "name"), "dice");
    expect_json(ndfc_get(call, "args"), "{'n':2}");
    call = rehearse("[" USER("[1] A (#m): !tool dice {oops") "]", TOOLS, "en");
    expect_within(ndfc_get_text(call, "error"), "not JSON");
}

Test(rehearsal, reports_a_result_and_then_waits)
{
    expect_within(sent(rehearse("[" RAN("dice", "4") "]", TOOLS, "en")), "dice returned: 4");
    const ndfc_value *call = rehearse("[" RAN("send_text", "Sent.") "]", TOOLS, "en");
    cr_expect_str_eq(ndfc_get_text(call, "name"), "pass_and_wait");
}

Test(rehearsal, does_not_repeat_the_command_of_an_earlier_turn)
{
    const char *messages =
        "[" USER("[1] A (#m): !tool dice") "," RAN("dice", "4") "," USER("Wake up.") "]";
    expect_within(sent(rehearse(messages, TOOLS, "en")), "Wake up.");
}
