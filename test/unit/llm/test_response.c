#include "llm/message.h"
#include "llm/response.h"
#include "proto/secret.h"
#include "test/support/values.h"

static response last;

static void clear(void)
{
    response_clear(&last);
}

TestSuite(response, .fini = clear);

static void read_body(const char *quoted)
{
    clear();
    char *body = unquote(quoted);
    last = response_read(NULL, 200, body, strlen(body), "here", 1);
    free(body);
}

static void read_message(const char *fields, const char *finish_reason)
{
    char *body = ndfc_format("{'error':null,'choices':[{'finish_reason':'%s','message':{%s}}]}",
                             finish_reason, fields);
    read_body(body);
    free(body);
}

static void expect_text(const char *content, const char *wanted)
{
    char *fields = ndfc_format("'content':%s", content);
    read_message(fields, "stop");
    free(fields);
    cr_assert_eq(last.fault.kind, FAULT_NONE, "%s", last.fault.reason.text);
    cr_expect_str_eq(last.text, wanted, "%s gave \"%s\"", content, last.text);
}

static const ndfc_value *read_arguments(const char *arguments)
{
    char *fields =
        ndfc_format("'tool_calls':[{'id':'a','function':{'name':'f','arguments':%s}}]", arguments);
    read_message(fields, "tool_calls");
    free(fields);
    return ndfc_at(last.calls, 0);
}

Test(response, content_is_null_text_or_parts)
{
    expect_text("null", "");
    expect_text("''", "");
    expect_text("' hi\\n'", "hi");
    expect_text("[{'type':'thinking','text':'x'},{'type':'text','text':'a'},"
                "{'type':'text','text':'b'}]",
                "ab");
}

Test(response, reasoning_is_stripped_however_it_is_tagged)
{
    expect_text("'<think>a</think>\\n\\nhi'", "hi");
    expect_text("'a < b</think>hi'", "hi");
    expect_text("'<think>hmm'", "");
    expect_text("'hi <THINKING>hmm'", "hi");
    expect_text("'<thought>a</thought>b<think>c</think>d'", "bd");
    expect_text("'<think>a<think>b</think>c</think>d'", "d");
    expect_text("'1 < 2 <thinker> <'", "1 < 2 <thinker> <");
    expect_text("'use \\u0060<think>\\u0060 here'", "use `<think>` here");
}

Test(response, a_character_cut_in_two_does_not_lose_the_answer)
{
    expect_text("'好\xe4'", "好\uFFFD");
}

Test(response, blank_lines_before_the_body_are_passed_over)
{
    read_body("\n\n \r\n{'choices':[{'message':{'content':'hi'}}]}");
    cr_expect_str_eq(last.text, "hi");
}

Test(response, arguments_are_text_an_object_or_nothing)
{
    expect_json(read_arguments("'{`x`:1}'"), "{'id':'a','name':'f','args':{'x':1}}");
    expect_json(read_arguments("{'x':1}"), "{'id':'a','name':'f','args':{'x':1}}");
    static const char *const empty[] = {"''", "' '", "null", "'null'", "'{}'"};
    for (size_t i = 0; i < NDFC_COUNT(empty); i++)
        expect_json(read_arguments(empty[i]), "{'id':'a','name':'f','args':{}}");
}

Test(response, unreadable_arguments_become_empty_with_the_reason)
{
    static const char *const cases[][2] = {
        {"'{`x`:`cu'", "not JSON"},
        {"'[1]'", "not a JSON object"},
        {"7", "not a JSON object"},
        {"'{`x`:[[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]]}'", "nested"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        const ndfc_value *call = read_arguments(cases[i][0]);
        expect_json(ndfc_get(call, "args"), "{}");
        expect_within(ndfc_get_text(call, "error"), cases[i][1]);
    }
}

Test(response, the_array_decides_whether_there_are_calls)
{
    read_message("'tool_calls':[{'function':{'name':'f'}}]", "stop");
    cr_expect_eq(ndfc_count(last.calls), 1);
    read_message("'tool_calls':[{'function':{'name':'f'}}]", "length");
    cr_expect_eq(last.fault.kind, FAULT_NONE);
    cr_expect_eq(ndfc_count(last.calls), 1);
    read_message("'content':'hi','tool_calls':[]", "tool_calls");
    cr_expect_null(last.calls);
}

Test(response, missing_and_repeated_ids_are_made_up)
{
    read_message("'tool_calls':[{'id':'x'},{'id':'x'},{'id':''},{}]", "stop");
    cr_expect_str_eq(ndfc_get_text(ndfc_at(last.calls, 0), "id"), "x");
    for (size_t i = 1; i < 4; i++) {
        const char *id = ndfc_get_text(ndfc_at(last.calls, i), "id");
        cr_expect(message_is_plain_id(id));
        cr_expect_eq(ndfc_find(last.calls, "id", id), ndfc_at(last.calls, i));
    }
}

Test(response, too_many_calls_are_a_failure)
{
    ndfc_buffer fields = {0};
    for (int i = 0; i < 129; i++)
        ndfc_buffer_add_text(&fields, i ? ",{}" : "'tool_calls':[{}");
    ndfc_buffer_add_text(&fields, "]");
    read_message(fields.data, "stop");
    expect_within(last.fault.reason.text, "over 128");
    free(fields.data);
}

Test(response, an_answer_that_was_withheld_says_why)
{
    read_message("'content':'<think>hm'", "length");
    expect_within(last.fault.reason.text, "max_tokens");
    read_message("'content':null", "content_filter");
    expect_within(last.fault.reason.text, "content filter");
    read_message("'refusal':'no'", "stop");
    expect_within(last.fault.reason.text, "refused");
}

Test(response, standard_and_null_fields_are_no_vendor_fields)
{
    read_message("'role':'assistant','refusal':null,'annotations':[],'reasoning':null,"
                 "'tool_calls':[{'index':0,'id':'a','type':'function'}]",
                 "stop");
    cr_expect_null(last.vendor);
}

Test(response, cached_tokens_under_either_name)
{
    read_body("{'choices':[{'message':{}}],'usage':{'prompt_tokens':9,'completion_tokens':2,"
              "'total_tokens':15,'prompt_tokens_details':{'cached_tokens':4}}}");
    expect_json(last.usage,
                "{'prompt_tokens':9,'completion_tokens':2,'total_tokens':15,'cached_tokens':4}");
    read_body("{'choices':[{'message':{}}],'usage':{'prompt_tokens':9,'completion_tokens':-2,"
              "'prompt_cache_hit_tokens':5}}");
    expect_json(last.usage,
                "{'prompt_tokens':9,'completion_tokens':0,'total_tokens':9,'cached_tokens':5}");
}

Test(response, a_key_in_the_answer_itself_is_blanked)
{
    secret_add("sk-0123456789");
    expect_text("'bad key sk-0123456789'", "bad key [secret]");
}
