#include "fixtures.h"
#include "proto/secret.h"

TestSuite(models, .init = set_up, .fini = tear_down);

Test(models, with_nothing_set_the_actor_is_the_rehearsal)
{
    const model_config *model = config_model(parse("[plugin]\nactor_task_name = main"), "MAIN");
    cr_assert_not_null(model);
    cr_expect_str_empty(model->base_url);
    cr_expect(model->tools && model->timeout_seconds == 120 && model->max_in_flight == 256);
    expect_json(model->body, "{}");
}

Test(models, the_environment_stands_in_only_for_an_actor_with_no_endpoint)
{
    setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1", 1);
    setenv("OPENAI_API_KEY", "key-from-outside\n", 1);
    setenv("NDFC_MODEL", "small", 1);
    const config *config = parse("[model.actor]\ntemperature = 1\n[model.vision]\n");
    cr_expect_str_eq(config->models[0].base_url, "http://127.0.0.1:1/v1");
    cr_expect_str_eq(config->models[0].api_key, "key-from-outside");
    cr_expect_str_eq(config->models[0].model, "small");
    cr_expect_str_empty(config->models[1].api_key);
    cr_expect(ndfc_holds_text(config_secret_variables(config), "OPENAI_API_KEY"));

    config = parse("[model.actor]\nbase_url = http://127.0.0.1:2\n");
    cr_expect_str_empty(config->models[0].api_key);
    cr_expect_str_empty(config->models[0].model);
}

Test(models, variables_that_only_a_default_names_are_secret_too)
{
    const ndfc_value *variables = config_secret_variables(parse(""));
    cr_expect(ndfc_holds_text(variables, "TELEGRAM_BOT_TOKEN"));
    cr_expect(ndfc_holds_text(variables, "HALO_TOKEN"));
}

Test(models, a_key_alone_uses_no_model_and_says_so)
{
    setenv("OPENAI_API_KEY", "key-from-outside", 1);
    expect_warning("", "NDFC_MODEL is not");
    cr_expect_str_empty(parse("")->models[0].base_url);
    setenv("NDFC_MODEL", "small", 1);
    cr_expect_str_eq(parse("")->models[0].base_url, "https://api.openai.com/v1");
}

Test(models, a_section)
{
    setenv("MY_KEY", "a-long-secret", 1);
    const config *config =
        parse("[model.actor]\nbase_url = http://127.0.0.1:1\napi_key_env = MY_KEY\n"
              "max_tokens = 9\nextra_body = {\"stop\": [\" # \"]}\n"
              "fallback = Spare\n[model.spare]\n");
    expect_json(config->models[0].body, "{\"stop\": [\" # \"], \"max_tokens\": 9}");
    cr_expect_str_eq(config->models[0].api_key, "a-long-secret");
    cr_expect(ndfc_holds_text(config_secret_variables(config), "MY_KEY"));
    cr_expect_null(strstr(keep_text(secret_redact("is a-long-secret")), "a-long-secret"));
}

Test(models, mistakes)
{
    expect_refusal("[model.actor]\nbase_url = localhost:80",
                   "t.ini:2: base_url must start with http");
    expect_refusal("[model.actor]\nextra_body = [1]", "t.ini:2: extra_body must be a JSON object");
    expect_refusal("[model.actor]\nfallback = none",
                   "t.ini:2: fallback must be the TASK of another");
    expect_refusal("[model.actor]\nfallback = actor", "another");
    expect_warning("[model.actor]\nmodel = big", "has no base_url");
    expect_warning("[model.main]\nbase_url = http://127.0.0.1:1",
                   "[model.main] but no [model.actor]");
    expect_warning("[model.actor]\nbase_url =\napi_key_env = UNSET_KEY", "UNSET_KEY");
    setenv("OPENAI_BASE_URL", "localhost", 1);
    expect_refusal("", "OPENAI_BASE_URL must start with");
}

Test(models, a_pasted_key_is_never_repeated)
{
    const char *const lines[] = {"api_key_env = sk-hush",
                                 "api_key_env = gsk_hush",
                                 "api_key = hush",
                                 "api_key_env = Bearer hush",
                                 "sk-hush",
                                 "api_key_env = \"hush"};
    for (size_t i = 0; i < NDFC_COUNT(lines); i++) {
        ndfc_error error = {""};
        ndfc_value *said = ndfc_list();
        const char *text = keep_text(ndfc_format("[model.actor]\nbase_url =\n%s", lines[i]));
        config_free(config_parse(text, "t.ini", NULL, said, &error));
        ndfc_push_take(said, ndfc_text(error.text));
        const char *all = keep_text(ndfc_text_join(keep(said), "\n"));
        cr_expect(strstr(all, "t.ini:3: ") && !strstr(all, "hush"), "%s", all);
    }
}
