#include "fixtures.h"

TestSuite(plugins, .init = set_up, .fini = tear_down);

static const ndfc_value *manifest(void)
{
    return json("{'name': 'demo', 'options': ["
                "{'name': 'silent_chance', 'type': 'float', 'default': 0, 'min': 0, 'max': 1,"
                " 'aliases': ['quiet']},"
                "{'name': 'id', 'type': 'int'},"
                "{'name': 'kinds', 'type': 'list', 'default': [], 'choices': ['group', 'private']},"
                "{'name': 'pin', 'type': 'text', 'secret': true},"
                "{'name': 'token_env', 'type': 'text', 'default': 'DEMO_TOKEN'}]}");
}

static ndfc_error error;

static const ndfc_value *setup(const char *text, const ndfc_value *manifest)
{
    const config *config = parse(text);
    return keep(config_for_plugin(config, manifest, warnings, &error));
}

Test(plugins, a_section_is_typed_by_the_manifest)
{
    setenv("TZ", "UTC", 1);
    setenv("DEMO_TOKEN", "demo-token", 1);
    const ndfc_value *params = setup("[bot]\nname = Ada\naliases = A\n[Plugin.Demo]\n"
                                     "silentChance = .25\nid = 9007199254740993\nkinds = Group\n"
                                     "[plugin.other]\ntoken_env = HOME\n",
                                     manifest());
    expect_json(warnings, "[]");
    cr_expect(ndfc_equal(ndfc_get(params, "config"),
                         json("{'silent_chance': 0.25, 'id': 9007199254740993, 'kinds': ['group'],"
                              " 'pin': null, 'token_env': 'DEMO_TOKEN'}")));
    cr_expect_eq(ndfc_get_int(ndfc_get(params, "config"), "id"), 9007199254740993);
    expect_json(ndfc_get(params, "secrets"), "{\"token\": \"demo-token\"}");
    cr_expect(ndfc_equal(ndfc_get(params, "bot"),
                         json("{'name': 'Ada', 'aliases': ['A'], 'language': 'en', 'owners': [],"
                              " 'timezone': 'UTC', 'command_prefix': '/'}")));
    cr_expect_str_eq(ndfc_get_text(params, "data_dir"), DATA_DIR);
}

Test(plugins, mistakes_name_the_line)
{
    cr_expect_null(setup("[plugin.demo]\nquiet = 2", manifest()));
    cr_expect_str_eq(error.text, "t.ini:2: [plugin.demo] silent_chance must be a number from 0 to "
                                 "1, not \"2\"");
    cr_expect_null(setup("[plugin.demo]\nsilent_chance = 1\nquiet = 1", manifest()));
    cr_expect_not_null(
        strstr(error.text, "t.ini:3: quiet is set twice, here and as silent_chance"));
    cr_expect_null(setup("[plugin.demo]\nkinds = group, club", manifest()));
    cr_expect_not_null(strstr(error.text, "each one of group, private"));
    cr_expect_not_null(setup("[plugin.demo]\nkind = group", manifest()));
    cr_expect_not_null(strstr(ndfc_as_text(ndfc_at(warnings, 0)), "the nearest is kinds"));
}

Test(plugins, with_no_options_every_value_is_text)
{
    setenv("FILES_KEY", "files-key", 1);
    const ndfc_value *params = setup(
        "[plugin.demo]\nCount = 3\n[plugin.demo.Files]\nkey_env = FILES_KEY\n[plugin.demos]\n",
        json("{'name': 'demo'}"));
    expect_json(ndfc_get(params, "config"), "{\"count\": \"3\"}");
    expect_json(ndfc_get(params, "sections"), "{\"Files\": {\"key_env\": \"FILES_KEY\"}}");
    expect_json(ndfc_get(params, "secrets"), "{\"Files.key\": \"files-key\"}");
}

Test(plugins, none_is_given_a_model_s_key)
{
    setenv("MODEL_KEY", "model-key", 1);
    const char *text = "[model.actor]\napi_key_env = MODEL_KEY\n";
    cr_expect_null(setup(text, json("{'name': 'demo', 'section': 'model.actor'}")));
    cr_expect_not_null(strstr(error.text, "which is the host's"));
    expect_json(ndfc_get(setup(text, json("{'name': 'demo', 'section': 'model'}")), "secrets"),
                "{}");
}

Test(plugins, the_params_change_only_with_what_concerns_the_plugin)
{
    const ndfc_value *before = setup("[plugin.demo]\nid = 1\n", manifest());
    cr_expect(
        ndfc_equal(before, setup("[reply]\nmax_sends=2\n[plugin.demo]\nID=1 # c", manifest())));
    cr_expect_not(ndfc_equal(before, setup("[plugin.demo]\nid = 2\n", manifest())));
}

Test(plugins, a_plugin_of_one_s_own_has_phrases_beside_the_config)
{
    scratch_file("prompts/zh/demo.ini", "hello = 你好");
    const config *config = parse_as("", scratch_file("ndfc.ini", NULL));
    expect_json(ndfc_get(keep(config_for_plugin(config, manifest(), NULL, NULL)), "phrases"),
                "{\"en\": {}, \"zh\": {\"hello\": \"你好\"}}");
}

Test(plugins, a_section_that_is_nearly_a_plugin_s_is_warned_of)
{
    const config *config =
        parse("[plugin.aliev]\n[plugin.bypass]\n[plugin.irc]\n[plugin.mcp.files]");
    config_check_sections(config,
                          json("[{'name': 'alive'}, {'name': 'mcp'},"
                               " {'name': 'bypass', 'section': 'plugin.dice'}]"),
                          warnings);
    cr_expect(ndfc_equal(
        warnings,
        json("['t.ini:1: no plugin reads [plugin.aliev]; the nearest is plugin.alive',"
             " 't.ini:2: no plugin reads [plugin.bypass]; the nearest is plugin.dice']")));
}

Test(plugins, settings_show_values_but_no_secret)
{
    setenv("DEMO_TOKEN", "hush-in-the-environment", 1);
    const config *config = parse("[plugin.demo]\npin = hush\nquiet = 1\n"
                                 "[plugin.demo.files]\npassword = hush\nfolder = /srv\n");
    const ndfc_value *answer =
        keep(config_describe(config, keep(NDFC_LIST(ndfc_share(manifest())))));
    cr_expect_null(strstr(keep_text(ndfc_json_write(answer, NDFC_JSON_COMPACT)), "hush"));

    const ndfc_value *sections = ndfc_get(answer, "sections");
    const ndfc_value *options = ndfc_get(ndfc_find(sections, "name", "plugin.demo"), "options");
    cr_expect(ndfc_get_bool(ndfc_find(options, "name", "pin"), "is_set"));
    cr_expect_not(ndfc_get_bool(ndfc_find(options, "name", "kinds"), "is_set"));
    cr_expect_eq(ndfc_get_float(ndfc_find(options, "name", "silent_chance"), "value"), 1);
    options = ndfc_get(ndfc_find(sections, "name", "plugin.demo.files"), "options");
    cr_expect(ndfc_is(ndfc_find(options, "name", "folder"), "value", "/srv"));
    cr_expect_not_null(ndfc_find(sections, "name", "model.actor"));
}
