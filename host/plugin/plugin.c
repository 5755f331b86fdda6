/* One plugin's record, what can be asked of it, and its next steps. */
#include "plugin/plugin.h"

#include <stdlib.h>

#include <utlist.h>

#include "base/log.h"
#include "config/chats.h"
#include "plugin/spec.h"

host_clock *plugin_clock(const plugin *plugin)
{
    return plugin->supervisor->setup.env->clock;
}

const process_config *plugin_process_config(const plugin *plugin)
{
    const config *config = plugin->supervisor->setup.config;
    return config_process(config, plugin->section ? plugin->section : plugin->name);
}

const ndfc_value *plugin_manifest(const plugin *plugin)
{
    return plugin->serving ? plugin->manifest : plugin->greeting;
}

bool plugin_is_attached(const plugin *plugin)
{
    return (plugin->serving && !process_pid(plugin->serving)) ||
           (plugin->candidate && !process_pid(plugin->candidate));
}

bool plugin_is_required(const plugin *plugin)
{
    const process_config *own = plugin_process_config(plugin);
    return own && own->required;
}

void plugin_join(plugin *plugin)
{
    const process_config *own = plugin_process_config(plugin);
    ndfc_value *rules =
        config_chat_rules(plugin->supervisor->setup.config, plugin->manifest, NULL, NULL);
    hook_member_settings settings = {plugin_is_required(plugin), own ? own->timeout_ms : 0,
                                     &dispatcher_transport, plugin->dispatcher, rules};
    hooks_join(plugin->supervisor->setup.hooks, plugin->manifest, &settings);
    ndfc_free(rules);
}

void plugin_retire(plugin *plugin, process **place)
{
    if (!*place)
        return;
    process_list_add(&plugin->retiring, *place);
    *place = NULL;
    if (place == &plugin->serving)
        dispatcher_set_process(plugin->dispatcher, NULL);
    else
        plugin->awaits_init = false;
}

static void on_drained(void *context)
{
    const plugin *plugin = context;
    supervisor_schedule(plugin->supervisor);
}

plugin *plugin_new(supervisor *supervisor, const char *name)
{
    static const dispatcher_handlers dispatcher_handlers = {restart_on_stuck, on_drained};
    plugin *plugin = ndfc_alloc(sizeof *plugin);
    plugin->supervisor = supervisor;
    plugin->name = ndfc_strdup(name);
    plugin->dispatcher =
        dispatcher_new(supervisor->setup.env, "it is down", &dispatcher_handlers, plugin);
    LL_APPEND(supervisor->plugins, plugin);
    return plugin;
}

void plugin_reload(plugin *plugin)
{
    if (plugin_is_attached(plugin)) {
        log_info("plugin %s was started by hand: restart it for the change to count", plugin->name);
        return;
    }
    clock_cancel(plugin_clock(plugin), &plugin->back_off);
    plugin->failures = 0;
    plugin->wants_process = plugin->spec != NULL;
    plugin_retire(plugin, &plugin->candidate); /* it may have read its files before they changed */
    supervisor_schedule(plugin->supervisor);
}

static void on_file_changed(void *context)
{
    plugin *plugin = context;
    log_info("plugin %s: its file has changed", plugin->name);
    plugin_reload(plugin);
}

void plugin_set_command(plugin *plugin, const char *spec, const char *directory)
{
    const supervisor_setup *setup = &plugin->supervisor->setup;
    ndfc_assign(&plugin->spec, spec);
    ndfc_assign(&plugin->directory, directory);
    if (setup->watch) {
        ndfc_value *files = spec_files(spec, directory);
        watch_free(plugin->watch);
        plugin->watch =
            watch_new(setup->env->loop, setup->env->clock, files, on_file_changed, plugin);
        ndfc_free(files);
    }
    plugin_reload(plugin);
}

void plugin_leave(plugin *plugin)
{
    if (plugin->leaving)
        return;
    plugin->leaving = true;
    plugin->wants_process = false;
    clock_cancel(plugin_clock(plugin), &plugin->back_off);
    watch_free(plugin->watch);
    plugin->watch = NULL;
    plugin_retire(plugin, &plugin->candidate);
    request_list_refuse(&plugin->awaiting_start,
                        plugin->supervisor->stopping ? NDFC_CODE_AGAIN : NULL,
                        "the plugin was stopped before it was ready");
    dispatcher_drain(plugin->dispatcher);
    if (plugin->manifest)
        hooks_leave(plugin->supervisor->setup.hooks, plugin->name);
    supervisor_schedule(plugin->supervisor);
}

/* The next steps */

static void plugin_free(plugin *plugin)
{
    LL_DELETE(plugin->supervisor->plugins, plugin);
    dispatcher_free(plugin->dispatcher);
    request_list_answer_take(&plugin->awaiting_removal, ndfc_map());
    ndfc_free(plugin->manifest);
    ndfc_free(plugin->greeting);
    ndfc_free(plugin->settings);
    ndfc_free(plugin->candidate_settings);
    ndfc_free(plugin->candidate_tools);
    free(plugin->name);
    free(plugin->spec);
    free(plugin->directory);
    free(plugin->section);
    free(plugin->key);
    free(plugin->last_error);
    free(plugin->last_end);
    free(plugin->health);
    free(plugin->detail);
    ndfc_free(plugin->private_chats);
    free(plugin);
}

static bool stops_first(const plugin *plugin)
{
    return ndfc_is(plugin->manifest, "reload", "stop-first") ||
           (plugin->awaits_init &&
            ndfc_is(process_manifest(plugin->candidate), "reload", "stop-first"));
}

/* A plugin with no command is forgotten when its process goes, unless it is required. */
static bool has_detached(const plugin *plugin)
{
    return !plugin->spec && !plugin->serving && !plugin->candidate &&
           !(plugin->manifest && plugin_is_required(plugin));
}

void plugin_advance(plugin *plugin)
{
    if (has_detached(plugin))
        plugin_leave(plugin);
    bool spawns = plugin->wants_process && !plugin->back_off;
    if ((spawns || plugin->awaits_init) && stops_first(plugin))
        plugin_retire(plugin, &plugin->serving);
    if (plugin->leaving && plugin->serving &&
        !dispatcher_needs(plugin->dispatcher, plugin->serving))
        plugin_retire(plugin, &plugin->serving);
    for (const process_list *old = plugin->retiring; old; old = old->next)
        if (!dispatcher_needs(plugin->dispatcher, old->process))
            process_stop(old->process);

    if (plugin->retiring && stops_first(plugin))
        return;
    if (spawns)
        candidate_spawn(plugin);
    else if (plugin->awaits_init)
        candidate_init(plugin);

    if (plugin->leaving && !plugin->serving && !plugin->retiring)
        plugin_free(plugin);
}
