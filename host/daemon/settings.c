/* The config of a running host. A new one is checked whole before any of it is applied. */
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/paths.h"
#include "base/zone.h"
#include "config/edit.h"
#include "config/env_file.h"
#include "config/stamp.h"
#include "daemon/parts.h"
#include "llm/client.h"

static void log_warnings_take(ndfc_value *warnings)
{
    for (size_t i = 0; i < ndfc_count(warnings); i++)
        log_warning("%s", ndfc_as_text(ndfc_at(warnings, i)));
    ndfc_free(warnings);
}

static void apply_to_process(const config *config)
{
    log_set_level(config->host.log_level);
    zone_use(config->bot.timezone);
}

bool settings_load(host *host, ndfc_error *error)
{
    ndfc_value *warnings = ndfc_list();
    host->config = config_load(host->config_file, host->data_dir, warnings, error);
    if (host->config)
        apply_to_process(host->config);
    log_warnings_take(warnings);
    return host->config != NULL;
}

static void add_section_warnings(const host *host, const config *config, ndfc_value *warnings)
{
    ndfc_value *manifests = supervisor_manifests(host->supervisor);
    config_check_sections(config, manifests, warnings);
    ndfc_free(manifests);
}

void settings_check_sections(const host *host)
{
    ndfc_value *warnings = ndfc_list();
    add_section_warnings(host, host->config, warnings);
    log_warnings_take(warnings);
}

bool settings_check(const host *host, const config *fresh, ndfc_value *warnings, ndfc_error *error)
{
    if (host->state >= HOST_DRAINING)
        return ndfc_fail(error, "the host is stopping");
    if (!supervisor_check(host->supervisor, fresh, warnings, error))
        return false;
    add_section_warnings(host, fresh, warnings);
    return true;
}

static void on_files_changed(void *host)
{
    settings_reload(host);
}

void settings_watch(host *host)
{
    if (!host->options->watch)
        return;
    ndfc_value *files =
        NDFC_LIST(ndfc_text(host->config_file), ndfc_text_take(env_file_path(host->config_file)));
    for (size_t i = 0; i < host->config->persona_count; i++)
        if (*host->config->personas[i].prompt_file)
            ndfc_push_take(files, ndfc_text(host->config->personas[i].prompt_file));
    if (!ndfc_equal(files, host->watched_files)) {
        watch_free(host->config_watch);
        host->config_watch = watch_new(&host->loop, host->clock, files, on_files_changed, host);
    }
    ndfc_replace_take(&host->watched_files, files);
}

void settings_apply_take(host *host, config *fresh)
{
    config *old = host->config;
    host->config = fresh;
    host->config_changes++;
    apply_to_process(fresh);
    store_set_durability(host->store, fresh->host.full_durability);
    model_client_reconfigure(host->model, fresh);
    supervisor_reconfigure(host->supervisor, fresh);
    chat_reconfigure(host->chat, fresh);
    config_free(old);
    settings_watch(host);
    log_info("the config was read again from %s", host->config_file);
}

void settings_reload(host *host)
{
    if (changes_put_off_reload(host->changes))
        return;
    ndfc_value *warnings = ndfc_list();
    ndfc_error error;
    config *fresh = config_load(host->config_file, host->data_dir, warnings, &error);
    bool usable = fresh && settings_check(host, fresh, warnings, &error);
    log_warnings_take(warnings);
    if (usable) {
        settings_apply_take(host, fresh);
        return;
    }
    log_error("the old config is kept: %s", error.text);
    config_free(fresh);
}

bool settings_are_writable(const host *host)
{
    char *shipped = paths_shipped_config_file();
    bool own = strcmp(host->config_file, shipped) != 0;
    free(shipped);
    return own;
}

void settings_open_stamps(const host *host)
{
    char *path = ndfc_format("%s/" PATHS_STAMP_KEY, host->state_dir);
    stamp_use_key_file(path);
    free(path);
}

ndfc_value *settings_describe(const host *host)
{
    settings_open_stamps(host);
    ndfc_value *manifests = supervisor_manifests(host->supervisor);
    ndfc_value *answer = config_describe(host->config, manifests);
    ndfc_set_take(answer, "writable", ndfc_bool(settings_are_writable(host)));
    ndfc_free(manifests);
    return answer;
}

typedef struct bundled_request {
    const host *host;
    control_request *request;
} bundled_request;

static void answer_with_bundled(void *context)
{
    bundled_request *asked = context;
    ndfc_value *answer = settings_describe(asked->host);
    ndfc_value *bundled = supervisor_bundled(asked->host->supervisor);
    ndfc_set_take(answer, "bundled", config_describe_bundled(asked->host->config, bundled));
    control_answer_take(asked->request, answer);
    ndfc_free(bundled);
    free(asked);
}

static void settings(void *context, control_request *request, const ndfc_value *params)
{
    const host *host = context;
    if (!ndfc_get_bool(params, "bundled")) {
        control_answer_take(request, settings_describe(host));
        return;
    }
    bundled_request *asked = ndfc_alloc(sizeof *asked);
    *asked = (bundled_request){host, request};
    if (!supervisor_await_bundled(host->supervisor, answer_with_bundled, asked))
        answer_with_bundled(asked);
}

void settings_offer(host *host)
{
    control_add(host->control, "settings", settings, host);
    host->changes = changes_offer(host);
}
