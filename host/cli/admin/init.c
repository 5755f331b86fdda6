/* ndfc-host init */
#include "cli/admin/init.h"

#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/paths.h"
#include "config/edit.h"
#include "config/variables.h"

static ndfc_value *changes_from_flags(const cli_call *call)
{
    static const struct {
        const char *flag;
        const char *section;
        const char *key;
    } places[] = {
        {"name", "bot", "name"},
        {"language", "bot", "language"},
        {"base-url", "model.actor", "base_url"},
        {"model", "model.actor", "model"},
        {"api-key-env", "model.actor", "api_key_env"},
    };
    ndfc_value *changes = ndfc_list();
    for (size_t i = 0; i < NDFC_COUNT(places); i++) {
        const ndfc_value *value = ndfc_get(call->flags, places[i].flag);
        if (value)
            ndfc_push_take(changes,
                           config_change_take(places[i].section, places[i].key, ndfc_share(value)));
    }
    return changes;
}

static char *starter_text(const cli_call *call, ndfc_error *error)
{
    char *shipped = paths_shipped_config_file();
    ndfc_value *changes = changes_from_flags(call);
    char *text = config_edit(shipped, changes, error);
    ndfc_free(changes);
    free(shipped);
    return text;
}

static cli_exit write_starter(const cli_call *call, const char *file, const char *text)
{
    ndfc_error error;
    config *checked = config_parse(text, file, NULL, NULL, &error);
    if (!checked)
        return cli_misuse(call, "nothing was written: %s", error.text);
    const char *variable = ndfc_get_text(call->flags, "api-key-env");
    bool is_pasted = variable_may_be_pasted(checked, variable);
    config_free(checked);
    if (is_pasted)
        return cli_misuse(call, "nothing was written: --api-key-env takes the name of a variable, "
                                "such as MY_API_KEY, not the key itself");

    struct stat found;
    if (lstat(file, &found) == 0)
        return cli_fail("%s exists already; edit it, or name another file with --config", file);
    char *folder = ndfc_strdup(file);
    bool saved = paths_make_folder(dirname(folder), &error) && config_save(file, text, &error);
    free(folder);
    return saved ? CLI_OK : cli_fail("%s", error.text);
}

char *init_file(const cli_call *call)
{
    const char *named = call->config_file ? call->config_file : getenv("NDFC_CONFIG");
    return named && *named ? paths_absolute(named) : paths_user_config_file();
}

cli_exit init_write(const cli_call *call, const char *file)
{
    ndfc_error error;
    char *text = starter_text(call, &error);
    cli_exit status = text ? write_starter(call, file, text) : cli_fail("%s", error.text);
    free(text);
    return status;
}

static cli_exit run(cli_call *call)
{
    char *file = init_file(call);
    cli_exit status = init_write(call, file);
    if (status == CLI_OK)
        status = cli_done_take(call, NDFC_MAP({"file", ndfc_text(file)}),
                               "Wrote %s.\nEdit it, then try `ndfc-host check-config`, `ndfc-host "
                               "check-model` and `ndfc-host chat`%s.",
                               file, call->config_file ? " with the same --config" : "");
    free(file);
    return status;
}

const cli_command cli_init = {
    .name = "init",
    .summary = "Write a starter config, with every key explained",
    .details =
        "It goes to ~/.config/ndfc-host/ndfc.ini, or to --config, and never replaces a file.",
    .flags =
        (const cli_flag[]){
            {"name", CLI_TEXT, "NAME", "What the bot is called"},
            {"language", CLI_TEXT, "en|zh", "The language of its prompts"},
            {"base-url", CLI_TEXT, "URL", "An OpenAI-compatible endpoint"},
            {"model", CLI_TEXT, "NAME", "The model's name there"},
            {"api-key-env", CLI_TEXT, "VARIABLE", "The environment variable that holds its key"},
            {0},
        },
    .json = true,
    .run = run,
};
