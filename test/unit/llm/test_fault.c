#include "llm/request.h"
#include "llm/response.h"
#include "proto/secret.h"
#include "test/support/values.h"

static fault fault_of(long status, const char *quoted)
{
    char *body = unquote(quoted);
    response read = response_read(NULL, status, body, strlen(body), "", 1);
    fault found = read.fault;
    response_clear(&read);
    free(body);
    return found;
}

static void expect_reason(long status, const char *quoted, const char *part)
{
    fault found = fault_of(status, quoted);
    cr_expect_neq(found.kind, FAULT_NONE);
    expect_within(found.reason.text, part);
}

Test(fault, every_shape_of_error_is_read_at_any_status)
{
    static const char *const shapes[] = {
        "{'error':{'message':'it broke','code':'x'}}",
        "{'error':'it broke'}",
        "{'object':'error','message':'it broke'}",
        "{'error':'Bad Request','message':'it broke'}",
        "[{'error':{'message':'it broke'}}]",
        "{'errors':[{'message':'it broke'}]}",
        "{'detail':'it broke'}",
        "{'message':{'detail':[{'msg':'it broke','input':'private'}]}}",
        "{'choices':[{'message':{'content':''},'error':{'message':'it broke'}}]}",
        "{'error':{'metadata':{'raw':'it broke'}}}",
        "\n it\r\n\tbroke\n",
    };
    for (size_t i = 0; i < NDFC_COUNT(shapes); i++) {
        expect_reason(200, shapes[i], "HTTP 200: it broke");
        fault found = fault_of(500, shapes[i]);
        cr_expect_str_eq(found.reason.text, "HTTP 500: it broke", "%s", shapes[i]);
    }
    expect_reason(502, "", "no reason given");
    expect_reason(200, "{'choices':[]}", "no chat completion");
    expect_reason(200, "{'base_resp':{'status_msg':'it broke'}}", "it broke");
}

Test(fault, common_mistakes_get_a_hint)
{
    expect_reason(404, "File Not Found", "/v1");
    expect_reason(401, "{}", "api_key_env");
    expect_reason(308, "", "base_url");
}

Test(fault, kinds)
{
    static const struct {
        long status;
        const char *body;
        fault_kind kind;
    } cases[] = {
        {400, "{'error':{'message':'no','code':'context_length_exceeded'}}", FAULT_OVERFLOW},
        {400, "{'error':{'message':'no','type':'exceed_context_size_error'}}", FAULT_OVERFLOW},
        {400, "{'message':'The Maximum context length is 8'}", FAULT_OVERFLOW},
        {500, "{'error':{'message':'Context size has been exceeded.'}}", FAULT_OVERFLOW},
        {413, "<html>", FAULT_OVERFLOW},
        {429, "{'error':{'message':'slow down'}}", FAULT_RATE_LIMIT},
        {200, "{'error':{'message':'slow down','code':429}}", FAULT_RATE_LIMIT},
        {429, "{'error':{'message':'pay','type':'insufficient_quota'}}", FAULT_QUOTA},
        {402, "{}", FAULT_QUOTA},
        {500, "{'error':'oops'}", FAULT_OTHER},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_eq(fault_of(cases[i].status, cases[i].body).kind, cases[i].kind, "%s",
                     cases[i].body);
}

Test(fault, quirks)
{
    static const struct {
        const char *words;
        unsigned quirks;
    } cases[] = {
        {"max_tokens is not supported. Use max_completion_tokens", QUIRK_COMPLETION_TOKENS},
        {"Unsupported value: temperature does not support 0.2", QUIRK_NO_TEMPERATURE},
        {"gemma:2b does not support tools", QUIRK_NO_TOOLS},
        {"tools param requires --jinja flag", QUIRK_NO_TOOLS},
        {"image input is not supported", QUIRK_NO_IMAGES},
        {"Extra inputs are not permitted", QUIRK_NO_VENDOR},
        {"Tool call id was call_1 but must be a-z, with a length of 9.", QUIRK_PLAIN_IDS},
        {"Conversation roles must alternate", QUIRK_ALTERNATING},
        {"temperature must be from 0 to 2", 0},
        {"max_tokens is too large", 0},
        {"reasoning_content must be passed back", QUIRK_ALWAYS_REASONING},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_eq(fault_of(400, cases[i].words).quirks, cases[i].quirks, "%s", cases[i].words);
}

Test(fault, a_key_is_blanked_even_where_escaped_or_at_the_cut)
{
    secret_add("sk-01234/56789");
    expect_reason(401, "{'error':'bad sk-01234\\/56789!'}", "bad [secret]!");
    expect_reason(401, "{'odd':['sk-01234\\/56789']}", "[secret]");
    for (int padding = 280; padding < 305; padding++) {
        char *body = ndfc_format("%0*dsk-01234/56789", padding, 0);
        fault found = fault_of(500, body);
        cr_expect_null(strstr(found.reason.text, "sk"));
        free(body);
    }
}
