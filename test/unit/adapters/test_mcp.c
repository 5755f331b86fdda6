#include "plugins/mcp/settings.h"
#include "plugins/mcp/tools.h"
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
