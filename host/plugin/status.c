/* The plugins as `status` lists them. */
#include "plugin/plugin.h"

static const char *state_of(const plugin *plugin)
{
    if (plugin->leaving)
        return "stopping";
    if (plugin->serving)
        return "ready";
    if (plugin->back_off || !(plugin->candidate || plugin->wants_process))
        return "down";
    return plugin->manifest ? "restarting" : "starting";
}

/* `last_error` holds the failure of a call. The failure of a process replaces that if it is later,
 * or if the plugin is down. */
static void add_own_error(const plugin *plugin, ndfc_value *status)
{
    double time = (double)plugin->last_error_ms / 1000;
    if (!plugin->last_error || restart_is_behind(plugin) ||
        (plugin->serving && ndfc_get_float(status, "last_error_time") >= time))
        return;
    ndfc_set_take(status, "last_error", ndfc_text(plugin->last_error));
    ndfc_set_take(status, "last_error_time", ndfc_float(time));
}

static ndfc_value *describe(const plugin *plugin)
{
    const process *process = plugin->serving ? plugin->serving : plugin->candidate;
    const ndfc_value *manifest = plugin_manifest(plugin);
    ndfc_value *status = NDFC_MAP(
        {"name", ndfc_text(plugin->name)}, {"pid", ndfc_int(process ? process_pid(process) : 0)},
        {"state", ndfc_text(state_of(plugin))}, {"restarts", ndfc_int(plugin->restarts)},
        {"required", ndfc_bool(plugin_is_required(plugin))},
        {"attached", ndfc_bool(plugin_is_attached(plugin))},
        {"platform", ndfc_text(ndfc_get_text(manifest, "platform"))},
        {"health", ndfc_text(plugin->health)}, {"detail", ndfc_text(plugin->detail)});
    ndfc_set_take(status, "version", ndfc_text(ndfc_get_text(manifest, "version")));
    ndfc_set_take(status, "description", ndfc_text(ndfc_get_text(manifest, "description")));
    hooks_describe(plugin->supervisor->setup.hooks, plugin->name, status);
    add_own_error(plugin, status);
    return status;
}

ndfc_value *supervisor_status(const supervisor *supervisor)
{
    ndfc_value *list = ndfc_list();
    for (const plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next)
        ndfc_push_take(list, describe(plugin));
    return list;
}
