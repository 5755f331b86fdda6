/* A candidate's way from its spawn, through the handshake, to serving. */
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "plugin/plugin.h"

static bool take_name(plugin *plugin, const char *name, ndfc_error *error)
{
    if (plugin->manifest && strcmp(name, plugin->name) != 0)
        return ndfc_fail(error, "the plugin %s now calls itself %s; remove it and add it again",
                         plugin->name, name);
    for (const struct plugin *other = plugin->supervisor->plugins; other; other = other->next)
        if (other != plugin && !other->leaving && other->manifest && !strcmp(other->name, name))
            return ndfc_fail(error, "two plugins are named %s: \"%s\" and \"%s\"", name,
                             other->spec ? other->spec : "one started by hand",
                             plugin->spec ? plugin->spec : "one started by hand");
    ndfc_assign(&plugin->name, name);
    return true;
}

static bool is_acceptable(plugin *plugin, const ndfc_value *manifest, ndfc_error *error)
{
    return take_name(plugin, ndfc_get_text(manifest, "name"), error) &&
           hooks_check_manifest(plugin->supervisor->setup.hooks, manifest, error);
}

static void on_greeted(void *context, process *process)
{
    plugin *plugin = context;
    if (process != plugin->candidate)
        return;
    supervisor_schedule(plugin->supervisor);
    const ndfc_value *manifest = process_manifest(process);
    plugin->is_adapter = *ndfc_get_text(manifest, "platform");
    if (plugin->supervisor->setup.replaying &&
        (*ndfc_get_text(manifest, "platform") || ndfc_is(manifest, "reload", "stop-first"))) {
        plugin_leave(plugin);
        return;
    }
    ndfc_value *warnings = ndfc_list();
    ndfc_value *settings = NULL;
    ndfc_error error;
    if (is_acceptable(plugin, manifest, &error)) {
        ndfc_replace_take(&plugin->greeting, ndfc_share(manifest));
        settings = config_for_plugin(plugin->supervisor->setup.config, manifest, warnings, &error);
    }
    for (size_t i = 0; !plugin->manifest && i < ndfc_count(warnings); i++)
        log_warning("%s", ndfc_as_text(ndfc_at(warnings, i)));
    ndfc_free(warnings);
    ndfc_replace_take(&plugin->candidate_settings, settings);
    ndfc_replace_take(&plugin->candidate_tools, NULL);
    plugin->awaits_init = settings != NULL;
    if (!settings)
        restart_reject(plugin, error.text);
}

ndfc_value *candidate_init_params(const supervisor *supervisor, const ndfc_value *settings)
{
    const supervisor_setup *setup = &supervisor->setup;
    ndfc_value *params = ndfc_copy(settings);
    ndfc_set_take(params, "state_dir", ndfc_text(setup->state_dir));
    ndfc_set_take(params, "partial_answers", ndfc_bool(true));
    ndfc_set_take(params, "seed", ndfc_int((int64_t)(setup->seed & INT64_MAX)));
    return params;
}

void candidate_init(plugin *plugin)
{
    ndfc_value *params = candidate_init_params(plugin->supervisor, plugin->candidate_settings);
    plugin->awaits_init = false;
    process_init(plugin->candidate, params);
    ndfc_free(params);
}

static void promote(plugin *plugin, const ndfc_value *manifest)
{
    plugin_retire(plugin, &plugin->serving);
    plugin->serving = plugin->candidate;
    plugin->candidate = NULL;
    plugin->serving_since_us = clock_ticks_us(plugin_clock(plugin));
    plugin->restarts += plugin->manifest != NULL;
    plugin->tried = true;
    plugin->provisional = false;
    plugin->is_awaited = false;
    watch_narrow(plugin->watch);
    ndfc_replace_take(&plugin->manifest, ndfc_share(manifest));
    ndfc_replace_take(&plugin->settings, ndfc_share(plugin->candidate_settings));
    dispatcher_set_process(plugin->dispatcher, plugin->serving);
    plugin_join(plugin);
    health_on_serving(plugin);

    int pid = process_pid(plugin->serving);
    if (pid)
        log_info("plugin %s is ready, as process %d", plugin->name, pid);
    else
        log_info("plugin %s is ready, started by hand", plugin->name);
    request_list_answer_take(&plugin->awaiting_start,
                             NDFC_MAP({"name", ndfc_text(plugin->name)}, {"pid", ndfc_int(pid)}));
}

static void on_ready(void *context, process *process)
{
    plugin *plugin = context;
    if (process != plugin->candidate)
        return;
    supervisor_schedule(plugin->supervisor);
    ndfc_value *manifest = ndfc_copy(process_manifest(process));
    if (plugin->candidate_tools)
        ndfc_set(manifest, "tools", plugin->candidate_tools);
    ndfc_error error;
    if (is_acceptable(plugin, manifest, &error))
        promote(plugin, manifest);
    else
        restart_reject(plugin, error.text);
    ndfc_free(manifest);
}

static const process_handlers handlers = {on_greeted, on_ready, restart_on_ended};

void candidate_spawn(plugin *plugin)
{
    const process_config *own = plugin_process_config(plugin);
    process_plan plan = {plugin->spec,
                         plugin->directory,
                         own ? own->timeout_ms : 0,
                         &handlers,
                         plugin,
                         .is_watched = plugin->watch != NULL};
    ndfc_error error;
    plugin->wants_process = false;
    plugin->spawned_us = clock_ticks_us(plugin_clock(plugin));
    plugin->candidate = process_start(plugin->supervisor->setup.env, &plan, &error);
    if (!plugin->candidate) {
        restart_reject(plugin, error.text);
        supervisor_schedule(plugin->supervisor);
    }
}

void candidate_adopt(plugin *plugin, process *attached)
{
    clock_cancel(plugin_clock(plugin), &plugin->back_off);
    plugin->wants_process = false;
    plugin_retire(plugin, &plugin->candidate);
    plugin->candidate = attached;
    process_set_handlers(attached, &handlers, plugin);
    on_greeted(plugin, attached);
}
