#include "llm/message.h"
#include "llm/request.h"
#include "llm/response.h"
#include "test/support/values.h"

#define HI "{'role':'user','content':'hi'}"
#define TOOLS "[{'type':'function','function':{'name':'f'}}]"
#define CALL(id, name, arguments) \
    "{'id':'" id "','type':'function','function':{'name':'" name "','arguments':'" arguments "'}}"
#define CALLER(calls) "{'role':'assistant','content':null,'tool_calls':[" calls "]}"
#define RESULT(id, text) "{'role':'tool','tool_call_id':'" id "','content':'" text "'}"
#define IMAGE "{'type':'image_url','image_url':{'url':'data:'}}"

typedef struct example {
    const char *messages, *tools, *options, *task_body;
    bool edited;
    unsigned quirks;
} example;

static ndfc_value *written(const model_request *request, request_target target)
{
    target.model = "m";
    target.origin = target.origin ? target.origin : "here";
    request_body out = {0};
    request_write_body(&out, request, &target);
    ndfc_value *body = ndfc_json(out.text.data);
    cr_assert(body, "not JSON: %s", out.text.data);
    free(out.text.data);
    return body;
}

static ndfc_value *as_json_text(const ndfc_value *value)
{
    return ndfc_text_take(ndfc_json_write(value, NDFC_JSON_COMPACT));
}

/* Builds it twice, from values and from their JSON, which must come to the same. */
static ndfc_value *body_of(example given)
{
    ndfc_value *messages = json_new(given.messages ? given.messages : "[" HI "]");
    ndfc_value *tools = given.tools ? json_new(given.tools) : NULL;
    ndfc_value *options = given.options ? json_new(given.options) : NULL;
    ndfc_value *task_body = given.task_body ? json_new(given.task_body) : NULL;
    request_target target = {.body = task_body, .quirks = given.quirks};
    model_request request = {
        .messages = messages, .edited = given.edited, .tools = tools, .options = options};
    ndfc_value *body = written(&request, target);

    ndfc_replace_take(&messages, ndfc_transform(messages, as_json_text));
    ndfc_replace_take(&tools, tools ? as_json_text(tools) : NULL);
    request.messages = messages;
    request.tools = tools;
    ndfc_value *again = written(&request, target);
    cr_expect(ndfc_equal(body, again));
    ndfc_free(NDFC_LIST(again, messages, tools, options, task_body));
    return body;
}

static void expect_messages(example given, const char *wanted)
{
    ndfc_value *body = body_of(given);
    expect_json(ndfc_get(body, "messages"), wanted);
    ndfc_free(body);
}

static void expect_fields(example given, const char *wanted)
{
    ndfc_value *body = body_of(given);
    ndfc_unset(body, "messages");
    ndfc_unset(body, "model");
    expect_json_take(body, wanted);
}

Test(request, url_has_one_slash_and_one_route)
{
    static const char *const cases[][2] = {
        {"http://h/v1", "http://h/v1/chat/completions"},
        {"http://h/v1//", "http://h/v1/chat/completions"},
        {"http://h", "http://h/chat/completions"},
        {"http://h/v1beta/openai/", "http://h/v1beta/openai/chat/completions"},
        {"http://h/v1/chat/completions/", "http://h/v1/chat/completions"},
        {"http://h/d/?api-version=1", "http://h/d/chat/completions?api-version=1"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        char *url = api_url(api_named("chat"), cases[i][0]);
        cr_expect_str_eq(url, cases[i][1]);
        free(url);
    }
}

Test(request, public_url_has_no_password_or_query)
{
    expect_json_take(ndfc_text_take(request_public_url("https://me:p@ss@h:1/a@b?key=k")),
                     "'https://h:1/a@b'");
}

Test(request, only_what_is_configured_is_sent)
{
    expect_json_take(body_of((example){0}), "{'model':'m','messages':[" HI "]}");
}

Test(request, json_text_goes_out_byte_for_byte)
{
    const char *item = "{ \"content\": \"\\u0041 ndfc_vendor\", \"role\": \"user\" }";
    ndfc_value *messages = NDFC_LIST(ndfc_text(item));
    request_body out = {0};
    request_write_body(&out, &(model_request){.messages = messages},
                       &(request_target){.model = "m", .origin = ""});
    expect_within(out.text.data, item);
    free(out.text.data);
    ndfc_free(messages);
}

Test(request, options_go_over_the_task_but_not_over_the_frame)
{
    expect_json_take(
        body_of((example){.task_body = "{'temperature':1,'top_k':5,'seed':3}",
                          .options = "{'temperature':0.2,'seed':null,'stream':true,'model':'x',"
                                     "'messages':[],'tools':[]}"}),
        "{'model':'m','temperature':0.2,'top_k':5,'messages':[" HI "]}");
}

Test(request, one_token_limit_under_the_name_that_the_endpoint_knows)
{
    expect_fields((example){.options = "{'max_tokens':9,'temperature':0.2}",
                            .quirks = QUIRK_COMPLETION_TOKENS | QUIRK_NO_TEMPERATURE},
                  "{'max_completion_tokens':9}");
    expect_fields(
        (example){.task_body = "{'max_completion_tokens':99}", .options = "{'max_tokens':9}"},
        "{'max_completion_tokens':9}");
    expect_fields(
        (example){.task_body = "{'max_tokens':99}", .options = "{'max_completion_tokens':9}"},
        "{'max_completion_tokens':9}");
}

Test(request, no_tools_means_no_tool_choice)
{
    const char *choice = "{'tool_choice':'auto'}";
    expect_fields((example){.tools = TOOLS, .task_body = choice},
                  "{'tool_choice':'auto','tools':" TOOLS "}");
    expect_fields((example){.tools = "[]", .task_body = choice}, "{}");
    expect_fields((example){.tools = TOOLS, .task_body = choice, .quirks = QUIRK_NO_TOOLS}, "{}");
}

Test(request, never_ends_on_the_assistant)
{
    expect_messages((example){"[" HI ",{'role':'assistant','content':'a'}]"},
                    "[" HI ",{'role':'assistant','content':'a'},"
                    "{'role':'user','content':'(continue)'}]");
}

// clang-format off
Test(request, edited_calls_get_one_result_each)
{
    expect_messages(
        (example){"[" RESULT("orphan", "x") ",7,{'role':'user','content':''},"
                  CALLER(CALL("a", "f", "{`cut") "," CALL("b", "my.tool", "")) ","
                  HI "," RESULT("b", "first") "," RESULT("b", "second") "]", .edited = true},
        "[" CALLER(CALL("a", "f", "{}") "," CALL("b", "my_tool", "{}")) ","
        RESULT("a", "(no result)") "," RESULT("b", "first") "," HI "]");
}

Test(request, a_result_never_comes_from_a_later_round_that_reuses_the_id)
{
    expect_messages(
        (example){"[" CALLER(CALL("a", "f", "{}")) "," CALLER(CALL("a", "g", "{}")) ","
                  RESULT("a", "of g") "]", .edited = true},
        "[" CALLER(CALL("a", "f", "{}")) "," RESULT("a", "(no result)") ","
        CALLER(CALL("a", "g", "{}")) "," RESULT("a", "of g") "]");
}

Test(request, a_model_without_tools_reads_earlier_calls_as_text)
{
    expect_messages(
        (example){"[" HI "," CALLER(CALL("a", "send_text", "{`content`:`wait`}") ","
                                    CALL("b", "dice", "{}")) ","
                  RESULT("a", "Sent.") "," RESULT("b", "4") "]", .quirks = QUIRK_NO_TOOLS},
        "[" HI ",{'role':'assistant','content':'wait'},{'role':'user','content':'[dice] 4'}]");
}
// clang-format on

static void expect_plain_pair(example given)
{
    ndfc_value *body = body_of(given);
    const ndfc_value *messages = ndfc_get(body, "messages");
    const char *id = ndfc_get_text(ndfc_at(ndfc_get(ndfc_at(messages, 0), "tool_calls"), 0), "id");
    cr_expect(message_is_plain_id(id), "%s", id);
    cr_expect_str_eq(ndfc_get_text(ndfc_at(messages, 1), "tool_call_id"), id);
    ndfc_free(body);
}

Test(request, ids_that_are_made_up_or_rewritten_stay_paired)
{
    expect_plain_pair((example){"[" CALLER("{'function':{'name':'f'}}") "]", .edited = true});
    expect_plain_pair((example){"[" CALLER(CALL("call_1", "f", "{}")) "," RESULT("call_1", "") "]",
                                .quirks = QUIRK_PLAIN_IDS});
}

Test(request, neighbours_join_and_keep_their_images)
{
    expect_messages((example){"[" HI "," HI "]", .quirks = QUIRK_ALTERNATING},
                    "[{'role':'user','content':'hi\\n\\nhi'}]");
    expect_messages(
        (example){"[{'role':'user','content':[" IMAGE "]}," HI "]", .quirks = QUIRK_ALTERNATING},
        "[{'role':'user','content':[" IMAGE ",{'type':'text','text':'hi'}]}]");
}

Test(request, a_text_only_model_gets_a_placeholder)
{
    expect_messages(
        (example){"[{'role':'user','content':[" IMAGE "]}]", .quirks = QUIRK_NO_IMAGES},
        "[{'role':'user','content':[{'type':'text','text':'[an image that you cannot see]'}]}]");
}

static void expect_replay(const ndfc_value *item, request_target target, const char *wanted)
{
    ndfc_value *messages = NDFC_LIST(ndfc_share(item), json_new(RESULT("a", "x")));
    for (int edited = 0; edited < 2; edited++) {
        ndfc_value *body =
            written(&(model_request){.messages = messages, .edited = edited}, target);
        expect_json(ndfc_at(ndfc_get(body, "messages"), 0), wanted);
        ndfc_free(body);
    }
    ndfc_free(messages);
}

Test(request, vendor_fields_return_only_to_their_origin)
{
    const char *full =
        "{'role':'assistant','content':null,'reasoning_content':'',"
        "'reasoning_details':[{'k':1}],'tool_calls':[{'id':'a','type':'function',"
        "'extra_content':{'google':'sig'},'function':{'name':'f','arguments':'{}'}}]}";
    const char *bare = CALLER(CALL("a", "f", "{}"));
    ndfc_value *sent = json_new(full);
    response read = response_of_message(sent, "here", 1);
    ndfc_value *message = model_assistant_message(read.text, read.calls, read.vendor);
    ndfc_value *forms = NDFC_LIST(message, as_json_text(message));
    for (size_t i = 0; i < ndfc_count(forms); i++) {
        expect_replay(ndfc_at(forms, i), (request_target){.origin = "here"}, full);
        expect_replay(ndfc_at(forms, i), (request_target){.origin = "elsewhere"}, bare);
        expect_replay(ndfc_at(forms, i), (request_target){.quirks = QUIRK_NO_VENDOR}, bare);
    }
    response_clear(&read);
    ndfc_free(NDFC_LIST(sent, forms));
}

Test(message, a_bad_name_or_bad_arguments_are_not_replayed)
{
    ndfc_value *calls =
        json_new("[{'id':'a','name':'9 multi.use','error':'cut'},{'id':'b','name':''}]");
    expect_json_take(model_assistant_message("", calls, NULL),
                     CALLER(CALL("a", "__multi_use", "{}") "," CALL("b", "_", "{}")));
    ndfc_free(calls);
}

Test(message, an_image_type_comes_from_its_bytes)
{
    expect_json_take(model_image_part("\xff\xd8\xff", 3),
                     "{'type':'image_url','image_url':{'url':'data:image/jpeg;base64,/9j/'}}");
}
