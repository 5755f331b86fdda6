#include "llm/request.h"
#include "llm/response.h"
#include "test/support/values.h"

#define HI "{'role':'user','content':'hi'}"
#define TOOLS "[{'type':'function','function':{'name':'f','parameters':{'type':'object'}}}]"
#define BLOCK(words) "{'type':'text','text':'" words "'}"
#define THINKING(words) "{'type':'thinking','thinking':'" words "','signature':'s'}"
#define USE(id) "{'type':'tool_use','id':'" id "','name':'f','input':{}}"

static response last;

static void clear(void)
{
    response_clear(&last);
}

TestSuite(apis, .fini = clear);

static void read_body(const char *quoted)
{
    const char *body = keep_text(unquote(quoted));
    clear();
    last = response_read(NULL, 200, body, strlen(body), "here", 1);
}

static const ndfc_value *body_of(const char *api, const ndfc_value *messages, const char *options,
                                 unsigned quirks)
{
    model_request request = {
        .messages = messages, .edited = true, .tools = json(TOOLS), .options = json(options)};
    request_target target = {"m", "here", .quirks = quirks, .api = api_named(api)};
    request_body out = {0};
    request_write_body(&out, &request, &target);
    return keep(ndfc_json(keep_text(ndfc_buffer_finish(&out.text))));
}

static void expect_fields(const char *api, const char *options, const char *wanted)
{
    ndfc_value *body = ndfc_copy(body_of(api, json("[" HI "]"), options, QUIRK_NO_EXTRAS));
    static const char *const usual[] = {"model", "messages", "input", "tools", "store"};
    for (size_t i = 0; i < NDFC_COUNT(usual); i++)
        ndfc_unset(body, usual[i]);
    expect_json_take(body, wanted);
}

/* The request that follows the last answer. */
static const ndfc_value *next_body(const char *api, const char *text, unsigned quirks)
{
    ndfc_value *said = model_assistant_message(text, last.calls, last.vendor);
    return body_of(api, keep(NDFC_LIST(json_new(HI), said)), "{}", quirks | QUIRK_NO_CACHE_MARKS);
}

static const ndfc_value *blocks_sent_back(const char *text, unsigned quirks)
{
    const ndfc_value *messages = ndfc_get(next_body("anthropic", text, quirks), "messages");
    return ndfc_get(ndfc_at(messages, 1), "content");
}

Test(apis, urls)
{
    static const char *const cases[][3] = {
        {"anthropic", "http://h", "http://h/v1/messages"},
        {"anthropic", "http://h/v1/", "http://h/v1/messages"},
        {"anthropic", "http://h/anthropic?k=1", "http://h/anthropic/v1/messages?k=1"},
        {"anthropic", "http://h/v2/messages", "http://h/v2/messages"},
        {"responses", "http://h/v1", "http://h/v1/responses"},
        {"responses", "http://h/v1/responses/", "http://h/v1/responses"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        expect_text_take(api_url(api_named(cases[i][0]), cases[i][1]), cases[i][2]);
}

Test(apis, options_for_anthropic)
{
    expect_fields("anthropic", "{'seed':1,'top_k':5}", "{'max_tokens':8192,'top_k':5}");
    expect_fields("anthropic", "{'max_completion_tokens':9,'temperature':1.5,'stop':'x'}",
                  "{'max_tokens':9,'temperature':1,'stop_sequences':['x']}");
    expect_fields("anthropic", "{'max_tokens':9,'thinking':{'budget_tokens':1024}}",
                  "{'max_tokens':1033,'thinking':{'budget_tokens':1024}}");
    expect_fields("anthropic", "{'tool_choice':'required','parallel_tool_calls':false}",
                  "{'max_tokens':8192,"
                  "'tool_choice':{'type':'any','disable_parallel_tool_use':true}}");
    expect_fields("anthropic", "{'tool_choice':{'type':'function','function':{'name':'f'}}}",
                  "{'max_tokens':8192,'tool_choice':{'type':'tool','name':'f'}}");
    expect_fields("anthropic",
                  "{'reasoning_effort':'low','response_format':{'type':'json_schema',"
                  "'json_schema':{'name':'a','schema':{'type':'object'}}}}",
                  "{'max_tokens':8192,'output_config':{'effort':'low','format':{'type':"
                  "'json_schema','schema':{'type':'object','additionalProperties':false}}}}");
}

Test(apis, options_for_responses)
{
    expect_fields("responses", "{'max_tokens':9,'reasoning_effort':'low','reasoning':{'x':1}}",
                  "{'max_output_tokens':16,'reasoning':{'x':1,'effort':'low'}}");
    expect_fields("responses", "{'tool_choice':{'type':'function','function':{'name':'f'}}}",
                  "{'tool_choice':{'type':'function','name':'f'}}");
    expect_fields("responses", "{'response_format':{'type':'json_object'},'tool_choice':'auto'}",
                  "{'text':{'format':{'type':'json_object'}},'tool_choice':'auto'}");
}

Test(apis, the_tasks_own_cache_control_is_the_mark)
{
    const ndfc_value *body = body_of("anthropic", json("[{'role':'system','content':'s'}," HI "]"),
                                     "{'cache_control':{'ttl':'1h'}}", 0);
    expect_json(ndfc_get(body, "system"),
                "[{'type':'text','text':'s','cache_control':{'ttl':'1h'}}]");
    cr_expect_not(ndfc_has(body, "cache_control"));
}

// clang-format off
Test(apis, anthropic_gets_no_blank_text_and_a_user_at_both_ends)
{
    const ndfc_value *messages = json("[{'role':'assistant','content':'a'},"
                                      "{'role':'user','content':' '},"
                                      "{'role':'assistant','content':'b'}]");
    expect_json(ndfc_get(body_of("anthropic", messages, "{}", QUIRK_NO_CACHE_MARKS), "messages"),
                "[{'role':'user','content':[" BLOCK("(continue)") "]},"
                "{'role':'assistant','content':[" BLOCK("a") "," BLOCK("b") "]},"
                "{'role':'user','content':[" BLOCK("(continue)") "]}]");
}

Test(apis, thinking_returns_in_its_place_around_a_text_that_was_changed)
{
    read_body("{'type':'message','content':[" THINKING("1") "," BLOCK("a") "," BLOCK("b") ","
              USE("x") ",{'type':'redacted_thinking','data':'2'}," USE("y") "]}");
    cr_expect_str_eq(last.text, "ab");
    expect_json(blocks_sent_back("c", 0),
                "[" THINKING("1") "," BLOCK("c") "," USE("x")
                ",{'type':'redacted_thinking','data':'2'}," USE("y") "]");
    expect_json(blocks_sent_back("", QUIRK_NO_REASONING), "[" USE("x") "," USE("y") "]");
    expect_json(blocks_sent_back("", QUIRK_NO_VENDOR | QUIRK_ALWAYS_REASONING),
                "[{'type':'thinking','thinking':' ','signature':''}," USE("x") "," USE("y") "]");
}

Test(apis, anthropics_stop_reasons)
{
    read_body("{'content':[" BLOCK("Sure, he") "],'stop_reason':'refusal'}");
    cr_expect(!last.text && last.fault.refusal == MODEL_REFUSAL_CONTENT);
    read_body("{'content':[" BLOCK("Sure, he") "],'stop_reason':'model_context_window_exceeded'}");
    cr_expect_eq(last.cut, MODEL_CUT_LENGTH);
    read_body("{'content':[" USE("x") "," USE("y") "],'stop_reason':'max_tokens'}");
    cr_expect_not(ndfc_has(ndfc_at(last.calls, 0), "error"));
    cr_expect(ndfc_has(ndfc_at(last.calls, 1), "error"));
}
// clang-format on

Test(apis, reasoning_returns_only_if_it_can_be_read_and_leads_somewhere)
{
    read_body("{'output':[{'type':'reasoning','id':'stored'},"
              "{'type':'reasoning','encrypted_content':'1'},"
              "{'type':'message','phase':'commentary','content':'Let me see'},"
              "{'type':'message','phase':'final_answer','content':'Four'},"
              "{'type':'reasoning','encrypted_content':'2'}]}");
    cr_expect_str_eq(last.text, "Four");
    const ndfc_value *input = ndfc_get(next_body("responses", last.text, 0), "input");
    expect_json(ndfc_at(input, 1), "{'type':'reasoning','encrypted_content':'1'}");
    expect_fields_of(ndfc_at(input, 2), "{'content':'Four','phase':'final_answer'}");
    expect_fields_of(ndfc_at(input, 3), "{'role':'user'}");
}

Test(apis, a_responses_status)
{
    read_body("{'status':'incomplete','incomplete_details':{'reason':'content_filter'},"
              "'output':[{'type':'message','content':'ha'}]}");
    cr_expect_eq(last.cut, MODEL_CUT_FILTER);
    read_body("{'status':'cancelled','output':[{'type':'message','content':'ha'}]}");
    cr_expect_null(last.text);
    read_body("{'status':'failed','output':[],'error':{'code':'invalid_image','message':'no'}}");
    cr_expect_eq(last.fault.refusal, MODEL_REFUSAL_PICTURE);
    read_body("{'output':[{'type':'message','content':[{'type':'refusal','refusal':'no'}]}]}");
    cr_expect_eq(last.fault.refusal, MODEL_REFUSAL_CONTENT);
}
