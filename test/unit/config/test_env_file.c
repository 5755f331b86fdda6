#include <sys/stat.h>
#include <unistd.h>

#include "config/candidate.h"
#include "config/env_file.h"
#include "fixtures.h"
#include "proto/secret.h"

#define ACTOR "[model.actor]\nbase_url = http://127.0.0.1:1\n"
#define ACTOR_KEY "'section': 'model.actor', 'key': 'api_key_env'"

static config_candidate candidate;

static void clear_and_tear_down(void)
{
    candidate_clear(&candidate);
    tear_down();
}

TestSuite(env_file, .init = set_up, .fini = clear_and_tear_down);

static void write_files(const char *config_text, const char *env_text)
{
    scratch_file("ndfc.ini", config_text);
    chmod(scratch_file("env", env_text), 0600);
}

static const char *text_of(const char *name)
{
    return keep_text(document_read_text(scratch_file(name, NULL), NULL));
}

static const config *load(void)
{
    return parse_as(text_of("ndfc.ini"), scratch_file("ndfc.ini", NULL));
}

static const char *all_warnings(void)
{
    return keep_text(ndfc_text_join(warnings, "\n"));
}

static bool make(const ndfc_value *changes, ndfc_error *error)
{
    candidate_clear(&candidate);
    return candidate_make(&candidate, scratch_file("ndfc.ini", NULL), DATA_DIR, changes, NULL,
                          error);
}

static void save(const ndfc_value *changes)
{
    ndfc_error error;
    cr_assert(make(changes, &error) && candidate_save(&candidate, &error), "%s", error.text);
}

static const ndfc_value *actor_secret(const char *secret)
{
    return keep(
        NDFC_LIST(NDFC_MAP({"section", ndfc_text("model.actor")}, {"key", ndfc_text("api_key_env")},
                           {"secret", ndfc_text(secret)})));
}

Test(env_file, it_is_read_however_it_was_typed_or_saved)
{
    const char *const forms[][2] = {
        {"K=a-b", "a-b"},
        {"\ufeffK=a-b\r\n", "a-b"},
        {"A=1\rK=a-b\r", "a-b"},
        {"# K=no\n; K=no\n\n  \nK=old\n  K = a-b \t\n", "a-b"},
        {"export K=\"a b\"  # mine\n", "a b"},
        {"K=a-b # it's mine\nA='1'\n", "a-b"},
        {"K=#a#b=c$d\n", "#a#b=c$d"},
        {"K='a\\\"$b #c'\n", "a\\\"$b #c"},
        {"K=\"a\\\"\\$\\\\\\n\"\n", "a\"$\\\\n"},
        {"K=a\\\r\nb\\#\n", "ab#"},
        {"K=\"a\nA=b\"\n", "a\nA=b"},
        {"K=it's\n", "it's"},
    };
    for (size_t i = 0; i < NDFC_COUNT(forms); i++) {
        ndfc_value *said = ndfc_list();
        const ndfc_value *variables = keep(env_file_parse(forms[i][0], "env", said));
        cr_expect_str_eq(ndfc_get_text(variables, "K"), forms[i][1]);
        expect_json_take(said, "[]");
    }
}

Test(env_file, a_wrong_line_is_named_but_not_quoted_and_the_rest_is_read)
{
    write_files(ACTOR "api_key_env = K\n", "A='1\n2'\nsk-hush\nB=\"hush\nK=good\n");
    cr_expect_str_eq(load()->models[0].api_key, "good");
    expect_within(all_warnings(), "env:3: this line is ignored");
    expect_within(all_warnings(), "env:4: this line is ignored");
    cr_expect_null(strstr(all_warnings(), "hush"));
}

Test(env_file, it_supplies_only_what_the_environment_lacks_and_exports_nothing)
{
    write_files(ACTOR "api_key_env = MY_KEY\n", "MY_KEY=from-the-file\n");
    cr_expect_str_eq(load()->models[0].api_key, "from-the-file");
    cr_expect_null(getenv("MY_KEY"));
    expect_text_take(secret_redact("from-the-file"), "[secret]");
    setenv("MY_KEY", "from-outside", 1);
    cr_expect_str_eq(load()->models[0].api_key, "from-outside");
    expect_within(all_warnings(), "MY_KEY is taken from the environment");
}

Test(env_file, it_supplies_the_defaults_too)
{
    write_files("", "OPENAI_API_KEY=k\nOPENAI_BASE_URL=http://127.0.0.1:1\nNDFC_MODEL=m\nBOT=t\n");
    const config *config = load();
    cr_expect_str_eq(config->models[0].api_key, "k");
    cr_expect_str_eq(config->models[0].base_url, "http://127.0.0.1:1");
    const ndfc_value *manifest =
        json("{'name': 'p', 'options': [{'name': 'token_env', 'type': 'text', 'default': 'BOT'}]}");
    expect_json(ndfc_get(keep(config_for_plugin(config, manifest, NULL, NULL)), "secrets"),
                "{'token': 't'}");
}

Test(env_file, a_folder_of_that_name_is_passed_over)
{
    scratch_file("env/pyvenv.cfg", "");
    scratch_file("ndfc.ini", "");
    load();
    cr_expect_str_empty(all_warnings());
    ndfc_error error;
    cr_expect(make(actor_secret("new"), &error) && !candidate_save(&candidate, &error));
    expect_within(error.text, "not a plain file");
    cr_expect_str_empty(text_of("ndfc.ini"));
}

Test(env_file, saving_keeps_the_other_lines_and_makes_the_file_private)
{
    write_files(ACTOR, "# mine\r\nTZ=UTC");
    chmod(scratch_file("env", NULL), 0644);
    load();
    expect_within(all_warnings(), "other users may read");
    cr_assert(make(actor_secret(" sk-one\n"), NULL));
    cr_expect_str_eq(candidate.config->models[0].api_key, "sk-one");
    cr_expect_str_eq(text_of("env"), "# mine\r\nTZ=UTC");

    save(actor_secret("sk-one"));
    save(actor_secret("sk-two"));
    cr_expect_str_eq(text_of("env"), "# mine\r\nTZ=UTC\r\nNDFC_SECRET_ACTOR_API_KEY=sk-two\r\n");
    cr_expect_str_eq(text_of("ndfc.ini"), ACTOR "api_key_env = \"NDFC_SECRET_ACTOR_API_KEY\"\n");
    struct stat status;
    cr_expect(!stat(scratch_file("env", NULL), &status) && (status.st_mode & 0777) == 0600);
}

Test(env_file, the_old_config_keeps_its_key_until_the_new_config_is_written)
{
    const char *const names[] = {"MY_KEY", "NDFC_SECRET_ACTOR_API_KEY"};
    for (size_t i = 0; i < NDFC_COUNT(names); i++) {
        write_files(keep_text(ndfc_format(ACTOR "api_key_env = %s\n", names[i])),
                    keep_text(ndfc_format("%s=old\n", names[i])));
        save(
            json("[{" ACTOR_KEY ", 'secret': 'new'},"
                 " {'section': 'model.actor', 'key': 'base_url', 'value': 'http://127.0.0.1:2'}]"));
        cr_expect_str_eq(load()->models[0].api_key, "new");
        cr_expect_null(strstr(text_of("env"), "old"));
        write_files(candidate.old_text, candidate.env_text);
        cr_expect_str_eq(load()->models[0].api_key, "old");
    }
}

Test(env_file, undoing_spares_a_config_that_was_edited_since)
{
    write_files(ACTOR, "");
    save(json("[{'section': 'bot', 'key': 'name', 'value': 'Ada'}]"));
    scratch_file("ndfc.ini", "# by hand\n");
    cr_assert(candidate_undo(&candidate, NULL));
    cr_expect_str_eq(text_of("ndfc.ini"), "# by hand\n");
}

Test(env_file, a_key_that_was_pasted_with_more_is_refused_or_else_blanked_by_itself)
{
    const char *const forms[] = {"Bearer %s", "\"%s\"", "'%s'", "“%s”", "%s\u200b", "%s more"};
    for (size_t i = 0; i < NDFC_COUNT(forms); i++) {
        const char *key = keep_text(ndfc_format("sk-%zu-0123456789abc", i));
        const char *mark = strstr(forms[i], "%s");
        const char *pasted =
            keep_text(ndfc_format("%.*s%s%s", (int)(mark - forms[i]), forms[i], key, mark + 2));
        write_files(ACTOR "api_key_env = K\n", keep_text(env_file_edit("", "K", pasted)));
        ndfc_error error;
        cr_expect_not(make(actor_secret(pasted), &error));
        expect_within(error.text, "the key or token alone");
        load();
        expect_text_take(secret_redact(key), "[secret]");
    }
    cr_expect_not(
        make(json("[{'section': 'plugin.a', 'key': 'token_env', 'secret': 'Bearer a'}]"), NULL));
}

Test(env_file, a_key_that_was_first_pasted_in_part_is_blanked_whole)
{
    write_files(ACTOR, "");
    save(actor_secret("sk-012345"));
    save(actor_secret("sk-0123456789"));
    expect_text_take(secret_redact("sk-0123456789"), "[secret]");
}

Test(env_file, no_character_of_a_secret_is_syntax)
{
    write_files(ACTOR, "");
    const char *const secrets[] = {"a b #c", "\"", "'a'", "a\\", "$HOME `x`", "密钥;="};
    for (size_t i = 0; i < NDFC_COUNT(secrets); i++) {
        save(keep(NDFC_LIST(NDFC_MAP({"section", ndfc_text("plugin.irc")},
                                     {"key", ndfc_text("password_env")},
                                     {"secret", ndfc_text(secrets[i])}))));
        const ndfc_value *stored = keep(env_file_parse(text_of("env"), "env", NULL));
        cr_expect_str_eq(ndfc_get_text(stored, "NDFC_SECRET_IRC_PASSWORD"), secrets[i]);
    }
    ndfc_error error;
    cr_expect_not(make(actor_secret("a\nPATH=b"), &error));
    expect_within(error.text, "must be one line");
    cr_expect_not(make(json("[{'section': 'bot', 'key': 'name', 'secret': 'a'}]"), &error));
    expect_within(error.text, "ends in _env");
}

Test(env_file, a_variable_that_another_section_uses_is_left_alone)
{
    write_files(ACTOR "[model.vision]\napi_key_env = NDFC_SECRET_ACTOR_API_KEY\n"
                      "[model.actor]\napi_key_env = NDFC_SECRET_ACTOR_API_KEY\n",
                "NDFC_SECRET_ACTOR_API_KEY=shared\n");
    save(actor_secret("new"));
    cr_expect_str_eq(config_model(load(), "actor")->api_key, "new");
    cr_expect_str_eq(config_model(load(), "vision")->api_key, "shared");
}

Test(env_file, a_new_key_takes_effect_where_systemd_exported_the_old_one)
{
    write_files(ACTOR "api_key_env = MY_KEY\n", "MY_KEY=old\n");
    setenv("MY_KEY", "old", 1);
    setenv("NDFC_SECRET_ACTOR_API_KEY", "older", 1);
    save(actor_secret("new"));
    cr_expect_str_eq(load()->models[0].api_key, "new");
    cr_expect_str_eq(text_of("env"), "NDFC_SECRET_ACTOR_API_KEY_2=new\n");
    candidate_retire_variables(&candidate);
    cr_expect(ndfc_holds_text(config_secret_variables(candidate.config), "MY_KEY"));
    cr_expect(ndfc_holds_text(config_secret_variables(load()), "MY_KEY"));
}

Test(env_file, a_secret_that_was_replaced_or_removed_leaves_the_file)
{
    write_files(ACTOR "api_key_env = A\n", "A=1\nB=2\nTELEGRAM_BOT_TOKEN=3\n");
    save(json("[{" ACTOR_KEY ", 'value': 'B'},"
              " {'section': 'plugin.telegram', 'key': 'token_env', 'secret': '4'}]"));
    cr_expect_str_eq(text_of("env"), "A=1\nB=2\nNDFC_SECRET_TELEGRAM_TOKEN=4\n");
    save(json("[{" ACTOR_KEY ", 'secret': ''}, {'section': 'plugin.telegram'}]"));
    cr_expect_str_eq(text_of("env"), "A=1\n");
    cr_expect_str_empty(load()->models[0].api_key);
    save(json("[{" ACTOR_KEY ", 'secret': '5'}, {'section': 'model.actor'}]"));
    cr_expect_str_eq(text_of("env"), "A=1\n");
}

Test(env_file, a_key_must_name_a_variable_that_is_set)
{
    write_files(ACTOR, "EMPTY=\n");
    const char *const changes[] = {
        "[{" ACTOR_KEY ", 'value': 'gsk_hush'}]",
        "[{" ACTOR_KEY ", 'value': 'EMPTY'}]",
        "[{" ACTOR_KEY ", 'value': 12345678}]",
        "[{'section': 'plugin.absent', 'key': 'tokenEnv', 'value': '1:hush'}]",
        "[{'section': 'plugin.mcp.a', 'key': 'GITHUB-PAT-ENV', 'value': 'hush'}]",
    };
    for (size_t i = 0; i < NDFC_COUNT(changes); i++) {
        ndfc_error error;
        cr_expect(!make(json(changes[i]), &error) && candidate.refused, "%s", changes[i]);
        expect_within(error.text, "must name a variable that is set");
        cr_expect_null(strstr(error.text, "hush"));
    }
    save(json("[{'section': 'plugin.mine', 'key': 'venv', 'value': '/opt'}]"));
    write_files(ACTOR "api_key_env = AS_IT_WAS\n", "");
    save(json("[{" ACTOR_KEY ", 'value': 'AS_IT_WAS'}]"));
}

Test(env_file, settings_say_whether_a_secret_is_set_and_show_none_that_was_pasted)
{
    write_files("[model.a]\napi_key_env = A\n[model.b]\napi_key_env = B\n"
                "[model.c]\napi_key_env = C\n[model.d]\napi_key_env = hush\n"
                "[model.e]\napi_key_env = A1B2C3D4E5F6A7B8C9\n",
                "A=1\n");
    setenv("B", "2", 1);
    const ndfc_value *sections = ndfc_get(keep(config_describe(load(), NULL)), "sections");
    const char *const wanted[][2] = {
        {"model.a", "{'value': 'A', 'has_value': true}"},
        {"model.b", "{'value': 'B', 'has_value': true}"},
        {"model.c", "{'value': 'C', 'has_value': false}"},
        {"model.d", "{'value': '[secret]', 'has_value': false}"},
        {"model.e", "{'value': '[secret]', 'has_value': false}"},
    };
    for (size_t i = 0; i < NDFC_COUNT(wanted); i++) {
        const ndfc_value *options = ndfc_get(ndfc_find(sections, "name", wanted[i][0]), "options");
        expect_fields_of(ndfc_find(options, "name", "api_key_env"), wanted[i][1]);
    }
    cr_expect_null(strstr(all_warnings(), "A1B2"));
}
