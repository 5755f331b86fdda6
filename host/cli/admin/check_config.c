/* ndfc-host check-config */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/paths.h"
#include "check/mock_host.h"
#include "cli/admin/check_chats.h"
#include "cli/cli.h"
#include "cli/output/display.h"
#include "proto/prefix.h"

typedef struct findings {
    ndfc_value *errors;
    ndfc_value *warnings;
    ndfc_value *notes;
    ndfc_value *manifests;
} findings;

/* A plugin gets no `init`, so that it opens no port and reaches no service, unless it promises
 * that its `init` only reads the settings, or that it heeds `dry`. */
static bool accepts_settings(mock_host *host, ndfc_error *error)
{
    const ndfc_value *manifest = mock_host_manifest(host);
    if (ndfc_get_bool(manifest, "dry_init"))
        return mock_host_init_dry(host, error);
    return !ndfc_get_bool(manifest, "pure_init") || mock_host_init(host, NULL, error);
}

static void check_settings(const config *config, mock_host *host, findings *found)
{
    const ndfc_value *manifest = mock_host_manifest(host);
    ndfc_push(found->manifests, manifest);
    ndfc_error error;
    ndfc_value *params = config_for_plugin(config, manifest, found->warnings, &error);
    if (!params) {
        ndfc_push_take(found->errors, ndfc_text(error.text));
        return;
    }
    ndfc_free(params);
    bool accepts = accepts_settings(host, &error);
    const char *remark = mock_host_remark(host);
    if (!accepts || *remark)
        ndfc_push_take(accepts ? found->warnings : found->errors,
                       ndfc_textf("the plugin %s: %s", ndfc_get_text(manifest, "name"),
                                  *remark ? remark : error.text));
}

static void check_plugin(const config *config, const char *spec, findings *found)
{
    ndfc_error error;
    mock_host *host = mock_host_new(config, &error);
    if (!host || !mock_host_hello(host, spec, &error))
        ndfc_push_take(found->errors, ndfc_textf("the plugin `%s`: %s", spec, error.text));
    else if (!ndfc_find(found->manifests, "name", ndfc_get_text(mock_host_manifest(host), "name")))
        check_settings(config, host, found);
    mock_host_free(host);
}

static void warn_of_idle_sections(const config *config, findings *found)
{
    ndfc_value *names = config_plugin_names(config);
    for (size_t i = 0; i < ndfc_count(names); i++) {
        const char *name = ndfc_as_text(ndfc_at(names, i));
        char *bundled = paths_bundled_plugin(name);
        if (bundled && !ndfc_find(found->manifests, "name", name))
            ndfc_push_take(found->warnings,
                           ndfc_textf("[plugin.%s] is not checked, since nothing starts %s; add it "
                                      "to [host] plugins",
                                      name, name));
        free(bundled);
    }
    ndfc_free(names);
}

static bool has_adapter(const findings *found, const char *owner)
{
    for (size_t i = 0; i < ndfc_count(found->manifests); i++) {
        const char *platform = ndfc_get_text(ndfc_at(found->manifests, i), "platform");
        if (after_prefix(after_prefix_in_any_case(owner, platform), ":"))
            return true;
    }
    return false;
}

static void warn_of_lone_owners(const config *config, findings *found)
{
    for (size_t i = 0; i < ndfc_count(config->bot.owners); i++) {
        const char *owner = ndfc_as_text(ndfc_at(config->bot.owners, i));
        if (!has_adapter(found, owner))
            ndfc_push_take(found->warnings,
                           ndfc_textf("the owner %s cannot be reached, since nothing starts an "
                                      "adapter for that platform; add one to [host] plugins",
                                      owner));
    }
}

/* A config from before there were commands does not list them. */
static void note_missing_commands(const config *config, findings *found)
{
    bool expects = ndfc_count(config->bot.owners) || strcmp(config->bot.command_prefix, "/") != 0;
    if (expects && !ndfc_find(found->manifests, "name", "commands"))
        ndfc_push_take(found->notes, ndfc_text("Commands such as reset and mute are off. To have "
                                               "them, add commands to [host] plugins."));
}

/* A [process.NAME] with a command takes the place of the bundled plugin NAME. */
static void check_specs(const config *config, const ndfc_value *specs, findings *found)
{
    for (size_t i = 0; i < ndfc_count(specs); i++) {
        const char *spec = ndfc_as_text(ndfc_at(specs, i));
        const process_config *process = config_process(config, spec);
        if (!process || !*process->command)
            check_plugin(config, spec, found);
    }
}

static void check_plugins(const config *config, const ndfc_value *more, findings *found)
{
    for (size_t i = 0; i < config->process_count; i++)
        if (*config->processes[i].command)
            check_plugin(config, config->processes[i].command, found);
    check_specs(config, config->host.plugins, found);
    check_specs(config, more, found);
    ndfc_value *implied = config_implied_plugins(config);
    check_specs(config, implied, found);
    ndfc_free(implied);
    config_check_sections(config, found->manifests, found->warnings);
    warn_of_idle_sections(config, found);
    warn_of_lone_owners(config, found);
    note_missing_commands(config, found);
}

static void print_all(const ndfc_value *texts, display_style style, const char *label)
{
    for (size_t i = 0; i < ndfc_count(texts); i++)
        display_print(stderr, style, "%s: %s\n", label, ndfc_as_text(ndfc_at(texts, i)));
}

static void print_summary(const config *config, const char *file, const findings *found)
{
    print_all(found->warnings, STYLE_WARNING, "warning");
    print_all(found->errors, STYLE_BAD, "error");
    if (ndfc_count(found->errors))
        return;
    const model_config *actor = config_model(config, config->chatter.actor_task_name);
    const char *model = *actor->model ? actor->model : "the endpoint's own";
    display_print(stdout, STYLE_GOOD, "%s is valid, with %s and %s.\n", file,
                  display_count((int64_t)ndfc_count(found->manifests), "plugin", "plugins").text,
                  display_count((int64_t)ndfc_count(found->warnings), "warning", "warnings").text);
    display_print(stdout, STYLE_PLAIN, "Model: %s\n",
                  *actor->base_url ? model : "none; the offline rehearsal answers");
    for (size_t i = 0; i < ndfc_count(found->notes); i++)
        display_print(stdout, STYLE_PLAIN, "%s\n", ndfc_as_text(ndfc_at(found->notes, i)));
}

static ndfc_value *name_of(const ndfc_value *manifest)
{
    return ndfc_share(ndfc_get(manifest, "name"));
}

static cli_exit run(cli_call *call)
{
    const char *given = cli_argument(call, 0);
    char *file = paths_config_file(given ? given : call->config_file);
    char *data_dir = paths_data_dir();
    findings found = {ndfc_list(), ndfc_list(), ndfc_list(), ndfc_list()};
    ndfc_error error;
    config *config = config_load(file, data_dir, found.warnings, &error);
    if (config) {
        check_plugins(config, ndfc_get(call->flags, "plugin"), &found);
        check_chats(call, config, found.warnings, found.notes);
    } else {
        ndfc_push_take(found.errors, ndfc_text(error.text));
    }

    bool valid = !ndfc_count(found.errors);
    ndfc_value *answer =
        NDFC_MAP({"file", ndfc_text(file)}, {"valid", ndfc_bool(valid)}, {"errors", found.errors},
                 {"warnings", found.warnings}, {"notes", found.notes},
                 {"plugins", ndfc_transform(found.manifests, name_of)});
    if (call->json)
        display_json(answer);
    else
        print_summary(config, file, &found);
    ndfc_free(answer);
    ndfc_free(found.manifests);
    config_free(config);
    free(data_dir);
    free(file);
    return valid ? CLI_OK : CLI_MISUSED;
}

const cli_command cli_check_config = {
    .name = "check-config",
    .arguments = "[FILE]",
    .summary = "Check the config, and each plugin's section of it",
    .details = "Each plugin is started only to check its settings, so this is safe beside a\n"
               "running host. The exit code is 2 for an error; warnings alone leave it 0.",
    .most = 1,
    .flags =
        (const cli_flag[]){
            {"plugin", CLI_LIST, "SPEC", "Also check this plugin's section"},
            {0},
        },
    .json = true,
    .run = run,
};
