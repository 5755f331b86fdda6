/* Which plugins the config and the command line ask for, and what a new config changes. */
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "plugin/plugin.h"
#include "plugin/spec.h"

/* An entry's key is the NAME of its [process.NAME], or else its spec. So a [process.guard] with a
 * command takes the place of the bundled guard, and a spec that is given twice runs once. */
static void add_specs(ndfc_value *entries, const ndfc_value *specs)
{
    for (size_t i = 0; i < ndfc_count(specs); i++) {
        const char *spec = ndfc_as_text(ndfc_at(specs, i));
        if (!ndfc_find(entries, "key", spec) && !ndfc_find(entries, "spec", spec))
            ndfc_push_take(entries, NDFC_MAP({"key", ndfc_text(spec)}, {"spec", ndfc_text(spec)}));
    }
}

ndfc_value *configured_entries(const supervisor *supervisor, const config *config)
{
    const supervisor_setup *setup = &supervisor->setup;
    ndfc_value *entries = ndfc_list();
    for (size_t i = 0; i < config->process_count; i++) {
        const process_config *entry = &config->processes[i];
        if (*entry->command)
            ndfc_push_take(entries, NDFC_MAP({"key", ndfc_text(entry->name)},
                                             {"spec", ndfc_text(entry->command)},
                                             {"section", ndfc_text(entry->name)}));
    }
    if (!setup->no_default_plugins)
        add_specs(entries, config->host.plugins);
    add_specs(entries, setup->specs);
    ndfc_value *implied = config_implied_plugins(config);
    add_specs(entries, implied);
    ndfc_free(implied);
    return entries;
}

static plugin *find_by_key(const supervisor *supervisor, const char *key)
{
    plugin *plugin = supervisor->plugins;
    while (plugin && (plugin->leaving || !plugin->key || strcmp(plugin->key, key) != 0))
        plugin = plugin->next;
    return plugin;
}

static bool is_dropped(const plugin *plugin, const ndfc_value *entries)
{
    return plugin->leaving || (plugin->key && !ndfc_find(entries, "key", plugin->key));
}

static bool check_entry(const supervisor *supervisor, const config *config, const ndfc_value *entry,
                        ndfc_error *error)
{
    const char *spec = ndfc_get_text(entry, "spec");
    const plugin *known = find_by_key(supervisor, ndfc_get_text(entry, "key"));
    if (known && strcmp(known->spec, spec) == 0)
        return true;
    ndfc_error cause;
    ndfc_value *words = spec_command(spec, NULL, &cause);
    bool found = words != NULL;
    ndfc_free(words);
    if (found)
        return true;
    if (ndfc_has(entry, "section"))
        return ndfc_fail(error, "%s: [process.%s] command: %s", config->file,
                         ndfc_get_text(entry, "section"), cause.text);
    if (ndfc_holds_text(supervisor->setup.specs, spec))
        return ndfc_fail(error, "--plugin '%s': %s", spec, cause.text);
    return ndfc_fail(error, "%s: [host] plugins: %s", config->file, cause.text);
}

bool supervisor_check(const supervisor *supervisor, const config *config, ndfc_value *warnings,
                      ndfc_error *error)
{
    ndfc_value *entries = configured_entries(supervisor, config);
    bool valid = true;
    for (size_t i = 0; valid && i < ndfc_count(entries); i++)
        valid = check_entry(supervisor, config, ndfc_at(entries, i), error);
    for (const plugin *plugin = supervisor->plugins; valid && plugin; plugin = plugin->next) {
        if (!plugin->manifest || is_dropped(plugin, entries))
            continue;
        ndfc_value *settings = config_for_plugin(config, plugin->manifest, warnings, error);
        valid = settings != NULL;
        ndfc_free(settings);
    }
    ndfc_free(entries);
    return valid;
}

/* The config takes over a plugin that was added or attached under this name. */
static plugin *plugin_for(supervisor *supervisor, const ndfc_value *entry)
{
    const char *key = ndfc_get_text(entry, "key");
    plugin *plugin = find_by_key(supervisor, key);
    if (plugin)
        return plugin;
    char *name = ndfc_has(entry, "section") ? ndfc_strdup(key) : spec_guess_name(key);
    plugin = supervisor_find(supervisor, name);
    if (!plugin || plugin->key)
        plugin = plugin_new(supervisor, name);
    plugin->key = ndfc_strdup(key);
    free(name);
    return plugin;
}

plugin *configured_start(supervisor *supervisor, const ndfc_value *entry)
{
    plugin *plugin = plugin_for(supervisor, entry);
    const char *spec = ndfc_get_text(entry, "spec");
    ndfc_assign(&plugin->section, ndfc_has(entry, "section") ? plugin->key : NULL);
    if (!plugin->spec || strcmp(plugin->spec, spec) != 0)
        plugin_set_command(plugin, spec, NULL);
    return plugin;
}

static bool settings_differ(const plugin *plugin, const ndfc_value *manifest, const ndfc_value *old)
{
    ndfc_value *settings =
        config_for_plugin(plugin->supervisor->setup.config, manifest, NULL, NULL);
    bool differ = !ndfc_equal(settings, old);
    ndfc_free(settings);
    return differ;
}

static bool is_outdated(const plugin *plugin)
{
    if (!plugin->candidate)
        return !plugin->serving || settings_differ(plugin, plugin->manifest, plugin->settings);
    /* A candidate that has not yet answered hello will get the new settings. */
    const ndfc_value *manifest = process_manifest(plugin->candidate);
    return manifest && settings_differ(plugin, manifest, plugin->candidate_settings);
}

/* The serving process already has the current settings, so a start that failed with other settings
 * is forgotten. */
static void forget_other_settings(plugin *plugin)
{
    if (plugin->candidate || !plugin->has_failed ||
        ndfc_equal(plugin->candidate_settings, plugin->settings))
        return;
    plugin->has_failed = plugin->has_refused = false;
    ndfc_assign(&plugin->last_error, NULL);
}

void configured_drop(supervisor *supervisor, const ndfc_value *entries)
{
    for (plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next) {
        if (plugin->leaving || !is_dropped(plugin, entries))
            continue;
        log_info("plugin %s is no longer in the config, and is stopped", plugin->name);
        plugin_leave(plugin);
    }
}

void configured_apply(supervisor *supervisor)
{
    ndfc_value *entries = configured_entries(supervisor, supervisor->setup.config);
    configured_drop(supervisor, entries);
    for (size_t i = 0; i < ndfc_count(entries); i++)
        configured_start(supervisor, ndfc_at(entries, i));
    for (plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next) {
        if (plugin->leaving)
            continue;
        if (plugin->manifest)
            plugin_join(plugin);
        if (is_outdated(plugin))
            plugin_reload(plugin);
        else
            forget_other_settings(plugin);
    }
    ndfc_free(entries);
}
