#include "plugins/mcp/failure.h"
#include "plugins/mcp/headers.h"
#include "plugins/mcp/settings.h"
#include "plugins/mcp/tools.h"
#include "plugins/mcp/url.h"
#include "proto/secret.h"
#include "test/support/values.h"

Test(mcp_names, stay_readable_where_they_can)
{
    expect_text_take(tools_name("files", "read-file", NULL), "files__read-file");
    expect_text_take(tools_name("7zip", "pack", NULL), "_7zip__pack");
}

Test(mcp_names, are_legal_and_differ)
{
    char *long_one = ndfc_format("%080d", 1);
    char *long_two = ndfc_format("%080d", 2);
    const char *pairs[][2] = {{"a", "b.c"},    {"a", "b/c"},    {"a", "b_c"},  {"a__b", "c"},
                              {"a", "b__c"},   {"a", "b__c"},   {"a", "b__c"}, {"天", "气"},
                              {"a", long_one}, {"a", long_two}, {"", ""}};
    ndfc_value *taken = ndfc_map();
    for (size_t i = 0; i < NDFC_COUNT(pairs); i++) {
        char *name = tools_name(pairs[i][0], pairs[i][1], taken);
        size_t legal = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
        cr_expect(legal == strlen(name) && legal <= 64 && strchr("a_", *name), "%s", name);
        ndfc_set_take(taken, name, ndfc_bool(true));
        free(name);
    }
    cr_expect_eq(ndfc_count(taken), NDFC_COUNT(pairs));
    cr_expect(ndfc_has(taken, "a__b_c"), "a legal name is not displaced by a mended one");
    ndfc_free(taken);
    free(long_one);
    free(long_two);
}

static void expect_parameters(const char *quoted, const char *expected)
{
    ndfc_value *tool = json_new(quoted);
    expect_json_take(tools_parameters(tool), expected);
    ndfc_free(tool);
}

Test(mcp_parameters, are_always_an_object_with_properties)
{
    expect_parameters("{'inputSchema':7}", "{'type':'object','properties':{}}");
    expect_parameters("{'inputSchema':{'$schema':'x','properties':{'a':{}},'required':['a']}}",
                      "{'type':'object','properties':{'a':{}},'required':['a']}");
    expect_parameters("{'inputSchema':{'a':[[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]]}}", "null");
}

static void expect_result(const char *quoted, size_t most, const char *expected)
{
    ndfc_value *result = json_new(quoted);
    expect_text_take(tools_result_text(result, most), expected);
    ndfc_free(result);
}

Test(mcp_result, holds_text_and_no_base64)
{
    expect_result("{'content':[{'type':'text','text':'a'},"
                  "{'type':'image','data':'AAAA','mimeType':'image/png'},"
                  "{'type':'resource','resource':{'uri':'x:1','text':'b'}},"
                  "{'type':'resource','resource':{'uri':'x:2','blob':'AAAA'}},"
                  "{'type':'resource_link','uri':'x:3','mimeType':'text/plain'}]}",
                  100, "a\n[image: image/png]\nb\n[resource: x:2]\n[resource_link: x:3]");
}

Test(mcp_result, gives_structured_content_once)
{
    expect_result("{'content':[],'structuredContent':{'n':1}}", 100, "{\"n\":1}");
    expect_result("{'content':[{'type':'text','text':'n is 1'}],'structuredContent':{'n':1}}", 100,
                  "n is 1");
}

Test(mcp_result, says_when_it_is_an_error_empty_or_cut)
{
    expect_result("{'isError':true,'content':[{'type':'text','text':'no'}]}", 100, "Error: no");
    expect_result("null", 100, "(no output)");
    expect_result("{'content':[{'type':'text','text':'一二三'}]}", 2, "一二\n[cut short]");
}

static ndfc_value *setup_with(const char *section)
{
    return NDFC_MAP({"config", NDFC_MAP({"timeout_ms", ndfc_int(500)})},
                    {"secrets", NDFC_MAP({"s.api_key", ndfc_text("hush")})},
                    {"sections", NDFC_MAP({"s", json_new(section)})});
}

Test(mcp_settings, are_read_from_text)
{
    ndfc_value *setup = setup_with("{'command':'run \\'a b\\' c','api_key_env':'X',"
                                   "'senders':'irc:[ada] ,7,','tools':'[\\'a\\', \\'b\\']'}");
    mcp_settings settings;
    ndfc_error error;
    cr_assert(mcp_settings_read(&settings, setup, 0, &error), "%s", error.text);
    expect_json_take(ndfc_share(settings.command), "['run','a b','c']");
    expect_json_take(ndfc_share(settings.variables), "{'API_KEY':'hush'}");
    expect_json_take(ndfc_share(settings.senders), "['irc:[ada]','7']");
    expect_json_take(ndfc_share(settings.tools), "['a','b']");
    cr_expect_eq(settings.timeout_ms, 500);
    mcp_settings_clear(&settings);
    ndfc_free(setup);
}

Test(mcp_settings, may_list_with_full_width_commas)
{
    ndfc_value *setup = setup_with("{'command':'a','senders':'7，irc:小明、8','tools':'a， b'}");
    mcp_settings settings;
    ndfc_error error;
    cr_assert(mcp_settings_read(&settings, setup, 0, &error), "%s", error.text);
    expect_json(settings.senders, "['7','irc:小明','8']");
    expect_json(settings.tools, "['a','b']");
    mcp_settings_clear(&settings);
    ndfc_free(setup);
}

Test(mcp_settings, name_what_is_wrong)
{
    const char *cases[][2] = {
        {"{}", "[plugin.mcp.s] needs a command"},
        {"{'command':'a','sender':'7'}", "[plugin.mcp.s] sender: the keys are"},
        {"{'command':'a','senders':''}", "senders: it is empty"},
        {"{'command':'a | b'}", "without a shell"},
        {"{'command':'a $(b)'}", "without a shell"},
        {"{'command':'a \\'b'}", "a quote is not closed"},
        {"{'url':'ftp://example.org'}", "url: expected an address"},
        {"{'url':'https://exa mple.org'}", "url: expected an address"},
        {"{'url':''}", "url: expected an address"},
        {"{'url':'http://a','directory':'/'}", "directory: it goes with a command"},
        {"{'url':'http://a','token_env':'X'}", "token_env: the variable it names is empty"},
        {"{'command':'a','timeout_ms':'5s'}", "timeout_ms: expected a whole number"},
        {"{'command':'a','token_env':'X'}", "token_env: the variable it names is empty"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        ndfc_value *setup = setup_with(cases[i][0]);
        mcp_settings settings;
        ndfc_error error = {""};
        cr_expect_not(mcp_settings_read(&settings, setup, 0, &error), "%s", cases[i][0]);
        cr_expect(strstr(error.text, cases[i][1]), "%s", error.text);
        mcp_settings_clear(&settings);
        ndfc_free(setup);
    }
}

Test(mcp_url, has_its_keys_blanked_and_its_words_left)
{
    cr_assert(url_accept("HTTPS://me:pass%40word@example.org/servers/0a1b2c3d4e5f6a7b8/mcp"
                         "?tools=web_search_and_more&api_key=sesame-street&id=9z8y7x6w5v4u3t2s",
                         NULL));
    expect_text_take(
        secret_redact("pass@word pass%40word 0a1b2c3d4e5f6a7b8 sesame-street "
                      "9z8y7x6w5v4u3t2s example.org web_search_and_more"),
        "[secret] [secret] [secret] [secret] [secret] example.org web_search_and_more");
}

Test(mcp_url, may_have_a_key_in_any_part_but_its_host)
{
    const char *cases[][2] = {
        {"https://0a1b2c3d4e5f6a7b8.example.org:8443/mcp?tools=all&key=", ""},
        {"0a1b2c3d4e5f6a7b8", ""},
        {"https://", ""},
        {"https://0a1b2c3d4e5f6a7b8@a", "0a1b2c3d4e5f6a7b8"},
        {"https://a?Token=x/y#z", "x/y"},
        {"https://a/api_key=x/MGExYjJjM2Q0ZTVmNg==/mcp", "x MGExYjJjM2Q0ZTVmNg=="},
        {"relay https://me:x@a/mcp", "x"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        ndfc_value *keys = secret_keys_in_url(cases[i][0]);
        expect_text_take(ndfc_text_join(keys, " "), cases[i][1]);
        ndfc_free(keys);
    }
}

Test(mcp_url, follows_a_redirect_only_as_to_its_last_slash)
{
    expect_text_take(url_mend_slash("https://a/mcp?k=/", "http://inner:80/mcp/?k=/"),
                     "https://a/mcp/?k=/");
    expect_text_take(url_mend_slash("http://a/mcp/", "/mcp"), "http://a/mcp");
    cr_expect_null(url_mend_slash("http://a/mcp", "https://a/mcp"));
    cr_expect_null(url_mend_slash("http://a/mcp", "http://a/login/"));
    cr_expect_null(url_mend_slash("http://a/mcp", ""));
}

#define MARKED(type, name) "{'type':'" type "','x-mcp-header':'" name "'}"

static ndfc_value *headers_of_call(const char *version, const char *arguments)
{
    mcp_outgoing outgoing = {
        .id = 1,
        .message = jsonf("{'method':'tools/call','params':{'name':'t','arguments':%s}}", arguments),
        .version = version,
        .schema = jsonf("{'properties':{'a':%s,'in':{'properties':{'b':%s}}}}",
                        MARKED("string", "A"), MARKED("integer", "B")),
    };
    return headers_for(&outgoing, NULL);
}

Test(mcp_headers, carry_any_text_unchanged)
{
    const char *cases[][3] = {
        {"{'a':'us west'}", "Mcp-Param-A", "us west"},
        {"{'a':'é'}", "Mcp-Param-A", "=?base64?w6k=?="},
        {"{'a':'a '}", "Mcp-Param-A", "=?base64?YSA=?="},
        {"{'a':'a\\r\\nb'}", "Mcp-Param-A", "=?base64?YQ0KYg==?="},
        {"{'a':'=?base64?a?='}", "Mcp-Param-A", "=?base64?PT9iYXNlNjQ/YT89?="},
        {"{'a':''}", "Mcp-Param-A",
         "=?base64?"
         "?="},
        {"{'a':true}", "Mcp-Param-A", "true"},
        {"{'a':null}", "Mcp-Param-A", ""},
        {"{'a':['b']}", "Mcp-Param-A", ""},
        {"{'in':{'b':-42.0}}", "Mcp-Param-B", "-42"},
        {"{'b':1}", "Mcp-Param-B", ""},
        {"{}", "Mcp-Name", "t"},
        {"{}", "Mcp-Method", "tools/call"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++)
        cr_expect_str_eq(
            ndfc_get_text(keep(headers_of_call("2026-07-28", cases[i][0])), cases[i][1]),
            cases[i][2], "%s", cases[i][0]);
}

Test(mcp_headers, repeat_nothing_in_the_older_revisions)
{
    expect_json_take(
        headers_of_call("2025-11-25", "{'a':'b'}"),
        "{'Accept':'application/json, text/event-stream','MCP-Protocol-Version':'2025-11-25'}");
}

Test(mcp_headers, may_be_asked_for_only_as_the_rules_say)
{
    const char *cases[][2] = {
        {"{'a':{'properties':{'b':" MARKED("boolean", "B") "}}}", ""},
        {"{'x-mcp-header':{'default':{'x-mcp-header':1}}}", ""},
        {"{'a':" MARKED("number", "A") "}", "not on a plain"},
        {"{'a':{'items':" MARKED("string", "A") "}}", "not on a plain"},
        {"{'a':{'anyOf':[{'properties':{'b':" MARKED("string", "B") "}}]}}", "not on a plain"},
        {"{'a':{'$defs':{'default':" MARKED("string", "A") "}}}", "not on a plain"},
        {"{'a':" MARKED("string", "") "}", "no name"},
        {"{'a':" MARKED("string", "A: b") "}", "no name"},
        {"{'a':" MARKED("string", "Id") ",'b':" MARKED("string", "ID") "}", "twice"},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        ndfc_error error = {""};
        bool is_good = headers_check_marks(jsonf("{'properties':%s}", cases[i][0]), &error);
        cr_expect_eq(is_good, !*cases[i][1], "%s", cases[i][0]);
        expect_within(error.text, cases[i][1]);
    }
}

Test(mcp_failure, is_stale_only_where_the_call_cannot_have_run)
{
    const struct {
        int status;
        bool has_session;
        const char *body;
        mcp_ending ending;
    } cases[] = {
        {404, true, "{}", MCP_STALE},
        {404, false, "{}", MCP_REJECTED},
        {400, true, "{'error':{'message':'No valid session ID'}}", MCP_STALE},
        {400, false, "{'error':{'message':'No valid session ID'}}", MCP_REJECTED},
        {400, true, "{'error':{'message':'bad arguments'}}", MCP_REJECTED},
        {500, true, "{'error':{'message':'No valid session ID'}}", MCP_BROKEN},
        {400, false, "{'error':{'code':-32020}}", MCP_STALE},
        {200, false, "{'error':{'code':-32020}}", MCP_REFUSED},
        {403, true, "{}", MCP_DENIED},
        {0, true, "{}", MCP_BROKEN},
    };
    for (size_t i = 0; i < NDFC_COUNT(cases); i++) {
        const ndfc_value *body = json(cases[i].body);
        ndfc_error problem;
        mcp_reply reply = failure_of(&(http_response){.status = cases[i].status, .error = ""},
                                     json(cases[i].has_session ? "{'Mcp-Session-Id':'s'}" : "{}"),
                                     as_json(body), ndfc_get(body, "error"), &problem);
        cr_expect_eq(reply.ending, cases[i].ending, "case %zu", i);
    }
}
