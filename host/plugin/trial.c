/* Tries a config on the plugins that it concerns, and goes back to the old one if one fails.
 *
 * The only check that every plugin offers is to start it. So the stages below go from what costs
 * nothing if it fails to what interrupts a connection, and each waits for the one before. Going
 * back needs no record of what was done: configured_apply restarts whatever differs from the old
 * config. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugin/plugin.h"
#include "proto/secret.h"

struct trial {
    supervisor *supervisor;
    const config *old;
    const config *fresh;
    const trial_handlers *handlers;
    void *context;
    /* The session of the process that waits for the outcome, or 0. Each plugin process leads a
     * session of its own. */
    int waiting_session;
    ndfc_value *old_entries;
    ndfc_value *entries;
    ndfc_value *ailing; /* by name, the last error of each plugin that was not well beforehand */
    ndfc_value *warnings;
    ndfc_value *failure;
    size_t next_stage;
    size_t dry_runs;
    bool is_undoing;
};

const config *trial_old_config(const trial *trial)
{
    return trial->old;
}

/* The plugins that it concerns */

typedef enum difference {
    DIFFERS_NOT,
    DIFFERS_IN_COMMON, /* in what every plugin is told, such as the personas */
    DIFFERS_IN_OWN,
} difference;

static difference compare_settings(const trial *trial, const ndfc_value *manifest)
{
    static const char *const own[] = {"config", "sections", "secrets", "chat_values"};
    if (!manifest)
        return DIFFERS_NOT;
    ndfc_value *before = config_for_plugin(trial->old, manifest, NULL, NULL);
    ndfc_value *after = config_for_plugin(trial->fresh, manifest, NULL, NULL);
    difference found = ndfc_equal(before, after) ? DIFFERS_NOT : DIFFERS_IN_COMMON;
    for (size_t i = 0; i < NDFC_COUNT(own); i++)
        if (!ndfc_equal(ndfc_get(before, own[i]), ndfc_get(after, own[i])))
            found = DIFFERS_IN_OWN;
    ndfc_free(before);
    ndfc_free(after);
    return found;
}

static const ndfc_value *entry_in(const ndfc_value *entries, const plugin *plugin)
{
    return plugin->key ? ndfc_find(entries, "key", plugin->key) : NULL;
}

static bool gets_new_command(const trial *trial, const plugin *plugin)
{
    return !ndfc_equal(entry_in(trial->old_entries, plugin), entry_in(trial->entries, plugin));
}

static difference compare(const trial *trial, const plugin *plugin)
{
    return gets_new_command(trial, plugin) ? DIFFERS_IN_OWN
                                           : compare_settings(trial, plugin_manifest(plugin));
}

static bool is_concerned(const trial *trial, const plugin *plugin)
{
    bool is_dropped = plugin->leaving || (plugin->key && !entry_in(trial->entries, plugin));
    return !is_dropped && compare(trial, plugin) != DIFFERS_NOT;
}

static bool waits_for_outcome(const trial *trial, const plugin *plugin)
{
    int session = trial->waiting_session;
    return session && ((plugin->serving && process_pid(plugin->serving) == session) ||
                       (plugin->candidate && process_pid(plugin->candidate) == session));
}

/* Why the plugin is left out of the trial, or NULL if it is not. One that was already crashing or
 * hanging is not waited for, unless its own settings change. */
static const char *why_untried(const trial *trial, const plugin *plugin)
{
    if (plugin_is_attached(plugin))
        return "was started by hand: restart it for the change to count";
    if (ndfc_has(trial->ailing, plugin->name) && !plugin->has_refused &&
        compare(trial, plugin) != DIFFERS_IN_OWN)
        return "has trouble starting, and gets the change when it next starts";
    return NULL;
}

/* Failures */

/* Whether `text` names an entry of the map `after` that differs from `before`. With `changed`
 * false, it looks for one that is the same instead. With a `parent`, the entries are its sections
 * and are named as [PARENT.NAME]. */
static bool names_entry(const char *text, const char *parent, const ndfc_value *before,
                        const ndfc_value *after, bool changed)
{
    bool names = false;
    for (size_t i = 0; !names && i < ndfc_count(after); i++) {
        const char *key = ndfc_key_at(after, i);
        char *name = parent ? ndfc_format("[%s.%s]", parent, key) : ndfc_strdup(key);
        bool stays = ndfc_equal(ndfc_at(after, i), ndfc_get(before, key));
        names = strstr(text, name) && stays != changed;
        free(name);
    }
    return names;
}

/* Whether `text` names a setting whose value changes or, with `changed` false, one whose value
 * stays. If the text names a section below the plugin's own, any key in it belongs to that section,
 * so whole sections are compared instead. */
static bool names_setting(const trial *trial, const ndfc_value *manifest, const char *text,
                          bool changed)
{
    ndfc_value *before = config_for_plugin(trial->old, manifest, NULL, NULL);
    ndfc_value *after = config_for_plugin(trial->fresh, manifest, NULL, NULL);
    char *own = plugin_section_name(manifest);
    bool names_section = names_entry(text, own, NULL, ndfc_get(after, "sections"), true);
    const char *part = names_section ? "sections" : "config";
    bool names = names_entry(text, names_section ? own : NULL, ndfc_get(before, part),
                             ndfc_get(after, part), changed);
    free(own);
    ndfc_free(before);
    ndfc_free(after);
    return names;
}

/* Whether it fails for a reason that it had already, which is no ground to refuse the config. */
static bool is_excused(const trial *trial, const plugin *plugin)
{
    if (!ndfc_has(trial->ailing, plugin->name) || gets_new_command(trial, plugin))
        return false;
    return compare(trial, plugin) != DIFFERS_IN_OWN ||
           (ndfc_is(trial->ailing, plugin->name, plugin->last_error) &&
            !names_setting(trial, plugin_manifest(plugin), plugin->last_error, true));
}

static void fail(trial *trial, const char *name, const ndfc_value *manifest, const char *refusal,
                 const char *reason)
{
    if (trial->failure)
        return;
    const char *cause = refusal ? refusal : reason;
    char *text = refusal ? ndfc_format("the plugin %s refuses these settings: %s", name, cause)
                         : ndfc_format("the plugin %s does not start with these settings: it %s",
                                       name, cause);
    trial->failure = NDFC_MAP({"plugin", ndfc_text(name)}, {"manifest", ndfc_share(manifest)},
                              {"text", ndfc_text_take(secret_redact(text))},
                              {"cause", ndfc_text_take(secret_redact(cause))});
    free(text);
}

void trial_on_failed_start(plugin *plugin, const process_end *end)
{
    trial *trial = plugin->supervisor->trial;
    bool counts = plugin->is_awaited && !trial->is_undoing;
    plugin->is_awaited = false;
    if (counts && is_excused(trial, plugin))
        ndfc_push_take(trial->warnings, ndfc_textf("the plugin %s still does not start: it %s",
                                                   plugin->name, plugin->last_error));
    else if (counts)
        fail(trial, plugin->name, plugin_manifest(plugin), end->refusal, plugin->last_error);
}

/* The stages */

/* A dry run may be stricter than a start. If it objects only to a value that the plugin is serving
 * with, the start decides. */
static bool objects_to_old_value(const trial *trial, const ndfc_value *manifest,
                                 const char *refusal)
{
    const plugin *plugin = supervisor_find(trial->supervisor, ndfc_get_text(manifest, "name"));
    return refusal && plugin && plugin->serving && names_setting(trial, manifest, refusal, false) &&
           !names_setting(trial, manifest, refusal, true);
}

static void on_dry_run_ended(void *context, const ndfc_value *manifest, const process_end *failure)
{
    trial *trial = context;
    trial->dry_runs--;
    if (manifest && failure && !objects_to_old_value(trial, manifest, failure->refusal))
        fail(trial, ndfc_get_text(manifest, "name"), manifest, failure->refusal, failure->reason);
}

static void run_dry(trial *trial, const char *spec, const char *directory,
                    const ndfc_value *manifest)
{
    ndfc_value *settings = ndfc_get_bool(manifest, "dry_init")
                               ? config_for_plugin(trial->fresh, manifest, NULL, NULL)
                               : NULL;
    if (settings)
        trial->dry_runs +=
            probe_start(trial->supervisor, spec, directory, settings, on_dry_run_ended, trial);
    ndfc_free(settings);
}

static bool is_new(const trial *trial, const ndfc_value *entry)
{
    return !ndfc_find(trial->old_entries, "key", ndfc_get_text(entry, "key"));
}

static void check_dry(trial *trial)
{
    const supervisor *supervisor = trial->supervisor;
    for (const plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next)
        if (plugin->serving && !plugin->leaving && !plugin_is_attached(plugin) &&
            !gets_new_command(trial, plugin) && compare(trial, plugin) == DIFFERS_IN_OWN)
            run_dry(trial, plugin->spec, plugin->directory, plugin->manifest);
    for (size_t i = 0; i < ndfc_count(trial->entries); i++) {
        const char *spec = ndfc_get_text(ndfc_at(trial->entries, i), "spec");
        if (is_new(trial, ndfc_at(trial->entries, i)))
            run_dry(trial, spec, NULL, ndfc_get(supervisor->bundled, spec));
    }
}

static void await(plugin *plugin)
{
    plugin->is_on_trial = true;
    plugin->is_awaited = plugin->wants_process || plugin->candidate;
}

static bool holds_connection(const plugin *plugin)
{
    return plugin->is_adapter || ndfc_is(plugin_manifest(plugin), "reload", "stop-first");
}

static void restart_concerned(trial *trial, bool connected)
{
    for (plugin *plugin = trial->supervisor->plugins; plugin; plugin = plugin->next) {
        if (plugin->is_on_trial || holds_connection(plugin) != connected ||
            !is_concerned(trial, plugin) || waits_for_outcome(trial, plugin))
            continue;
        const char *obstacle = why_untried(trial, plugin);
        if (obstacle) {
            ndfc_push_take(trial->warnings, ndfc_textf("the plugin %s %s", plugin->name, obstacle));
            continue;
        }
        if (gets_new_command(trial, plugin))
            configured_start(trial->supervisor, entry_in(trial->entries, plugin));
        plugin_reload(plugin);
        await(plugin);
    }
}

/* These plugins start beside their old processes, which go on serving if a new one fails. */
static void restart_overlapping(trial *trial)
{
    supervisor_use_config(trial->supervisor, trial->fresh);
    restart_concerned(trial, false);
}

/* Plugins that the config drops stop first, since they may hold a port or a platform that a new one
 * needs. */
static void stop_dropped(trial *trial)
{
    configured_drop(trial->supervisor, trial->entries);
}

static void start_new(trial *trial)
{
    for (size_t i = 0; i < ndfc_count(trial->entries); i++)
        if (is_new(trial, ndfc_at(trial->entries, i)))
            await(configured_start(trial->supervisor, ndfc_at(trial->entries, i)));
}

static void restart_connected(trial *trial)
{
    restart_concerned(trial, true);
}

static void (*const stages[])(trial *trial) = {
    check_dry, restart_overlapping, stop_dropped, start_new, restart_connected,
};

/* Running the trial */

static void undo(trial *trial)
{
    supervisor *supervisor = trial->supervisor;
    trial->is_undoing = true;
    if (supervisor->setup.config == trial->old)
        return;
    supervisor_reconfigure(supervisor, trial->old);
    for (plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next) {
        plugin->is_awaited = false;
        if (!ndfc_has(trial->ailing, plugin->name))
            await(plugin);
    }
}

static void finish(trial *trial)
{
    trial->supervisor->trial = NULL;
    for (plugin *plugin = trial->supervisor->plugins; plugin; plugin = plugin->next)
        plugin->is_on_trial = plugin->is_awaited = false;
    trial->handlers->ended(trial->context, trial->failure);
    ndfc_free(trial->old_entries);
    ndfc_free(trial->entries);
    ndfc_free(trial->ailing);
    ndfc_free(trial->failure);
    free(trial);
}

static bool is_waiting(const trial *trial)
{
    for (const plugin *plugin = trial->supervisor->plugins; plugin; plugin = plugin->next)
        if (plugin->leaving ? plugin->key != NULL : plugin->is_awaited)
            return true;
    return false;
}

void trial_advance(trial *trial)
{
    while (!trial->dry_runs) {
        bool has_failed = trial->failure && !trial->is_undoing;
        if (trial->supervisor->stopping) {
            supervisor_use_config(trial->supervisor, trial->old);
            finish(trial);
            return;
        }
        if (!has_failed && is_waiting(trial))
            return;
        if (!trial->failure && !trial->is_undoing && trial->next_stage < NDFC_COUNT(stages)) {
            stages[trial->next_stage++](trial);
        } else if (trial->is_undoing || (!has_failed && trial->handlers->keep(trial->context))) {
            finish(trial);
            return;
        } else {
            undo(trial);
        }
    }
}

void supervisor_try(supervisor *supervisor, const config *config, int waiter, ndfc_value *warnings,
                    const trial_handlers *handlers, void *context)
{
    trial *trial = ndfc_alloc(sizeof *trial);
    *trial = (struct trial){
        .supervisor = supervisor,
        .old = supervisor->setup.config,
        .fresh = config,
        .handlers = handlers,
        .context = context,
        .waiting_session = waiter ? getsid(waiter) : 0,
        .old_entries = configured_entries(supervisor, supervisor->setup.config),
        .entries = configured_entries(supervisor, config),
        .ailing = ndfc_map(),
        .warnings = warnings,
    };
    for (const plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next)
        if ((plugin->has_failed || !plugin->tried) && !plugin->leaving)
            ndfc_set_take(trial->ailing, plugin->name, ndfc_text(plugin->last_error));
    supervisor->trial = trial;
    supervisor_schedule(supervisor);
}
