/* The bundled plugins, whether they run or not: their manifests, and switching them on and off. */
#include <stdlib.h>
#include <string.h>

#include <utlist.h>

#include "base/paths.h"
#include "plugin/plugin.h"
#include "plugin/spec.h"

typedef struct bundled_waiter {
    void (*done)(void *context);
    void *context;
    struct bundled_waiter *next;
} bundled_waiter;

static void on_probe_ended(void *context, const ndfc_value *manifest, const process_end *failure)
{
    supervisor *supervisor = context;
    const char *name = ndfc_get_text(manifest, "name");
    if (!failure && ndfc_has(supervisor->bundled, name))
        ndfc_set(supervisor->bundled, name, manifest);
    if (--supervisor->bundled_unknown > 0)
        return;
    while (supervisor->bundled_waiters) {
        bundled_waiter *waiter = supervisor->bundled_waiters;
        supervisor->bundled_waiters = waiter->next;
        waiter->done(waiter->context);
        free(waiter);
    }
}

/* A plugin that does not answer is left with a manifest that holds only its name. */
static void learn_manifests(supervisor *supervisor)
{
    ndfc_value *names = paths_bundled_plugins();
    supervisor->bundled = ndfc_map();
    for (size_t i = 0; i < ndfc_count(names); i++) {
        const char *name = ndfc_as_text(ndfc_at(names, i));
        const plugin *own = supervisor_find(supervisor, name);
        if (own && own->greeting && own->spec && strcmp(own->spec, name) == 0) {
            ndfc_set(supervisor->bundled, name, own->greeting);
            continue;
        }
        ndfc_set_take(supervisor->bundled, name, NDFC_MAP({"name", ndfc_text(name)}));
        char *program = paths_bundled_plugin(name);
        supervisor->bundled_unknown +=
            probe_start(supervisor, program, NULL, NULL, on_probe_ended, supervisor);
        free(program);
    }
    ndfc_free(names);
}

bool supervisor_await_bundled(supervisor *supervisor, void (*done)(void *context), void *context)
{
    if (!supervisor->bundled && !supervisor->stopping)
        learn_manifests(supervisor);
    if (!supervisor->bundled_unknown)
        return false;
    bundled_waiter *waiter = ndfc_alloc(sizeof *waiter);
    *waiter = (bundled_waiter){done, context};
    LL_APPEND(supervisor->bundled_waiters, waiter);
    return true;
}

/* The item of configured_entries that starts a plugin of this name under `config`, or NULL. */
static ndfc_value *entry_for(const supervisor *supervisor, const config *config, const char *name)
{
    ndfc_value *entries = configured_entries(supervisor, config);
    const ndfc_value *found = ndfc_find(entries, "key", name);
    for (size_t i = 0; !found && i < ndfc_count(entries); i++) {
        char *guess = spec_guess_name(ndfc_get_text(ndfc_at(entries, i), "spec"));
        if (strcmp(guess, name) == 0)
            found = ndfc_at(entries, i);
        free(guess);
    }
    ndfc_value *entry = ndfc_share(found);
    ndfc_free(entries);
    return entry;
}

/* Why [host] plugins does not decide whether a plugin runs. */
typedef struct fixed_reason {
    const char *code;
    const char *text;
} fixed_reason;

static fixed_reason why_fixed(const supervisor *supervisor, const config *config, const char *name,
                              const ndfc_value *entry)
{
    const process_config *own = config_process(config, name);
    ndfc_value *implied = config_implied_plugins(config);
    bool is_implied = ndfc_holds_text(implied, name);
    ndfc_free(implied);
    if (entry && (ndfc_has(entry, "section") || !ndfc_is(entry, "spec", name)))
        return (fixed_reason){"replaced", "a command of its own starts it"};
    if (is_implied)
        return (fixed_reason){"owners", "it runs as long as [bot] owners names anyone"};
    if (supervisor->setup.no_default_plugins || ndfc_holds_text(supervisor->setup.specs, name))
        return (fixed_reason){"command_line", "the host's command line decides whether it runs"};
    if (entry && own && own->required)
        return (fixed_reason){"required", "its [process.NAME] says that it is required"};
    return (fixed_reason){0};
}

ndfc_value *supervisor_bundled(const supervisor *supervisor)
{
    const config *config =
        supervisor->trial ? trial_old_config(supervisor->trial) : supervisor->setup.config;
    ndfc_value *list = ndfc_list();
    for (size_t i = 0; i < ndfc_count(supervisor->bundled); i++) {
        const char *name = ndfc_key_at(supervisor->bundled, i);
        ndfc_value *entry = entry_for(supervisor, config, name);
        ndfc_value *item = NDFC_MAP({"manifest", ndfc_share(ndfc_at(supervisor->bundled, i))},
                                    {"on", ndfc_bool(entry)});
        const char *fixed = why_fixed(supervisor, config, name, entry).code;
        if (fixed)
            ndfc_set_take(item, "fixed", ndfc_text(fixed));
        ndfc_push_take(list, item);
        ndfc_free(entry);
    }
    return list;
}

bool supervisor_switch(const supervisor *supervisor, const config *config, const char *name,
                       bool is_on, ndfc_value **plugins, ndfc_error *error)
{
    if (!ndfc_has(supervisor->bundled, name))
        return ndfc_fail(error, "there is no bundled plugin named %.100s", name);
    ndfc_value *entry = entry_for(supervisor, config, name);
    bool was_on = entry != NULL;
    const char *obstacle = why_fixed(supervisor, config, name, entry).text;
    ndfc_free(entry);
    if (was_on == is_on)
        return true;
    if (obstacle)
        return ndfc_fail(error, "the plugin %s cannot be switched %s: %s", name,
                         is_on ? "on" : "off", obstacle);
    ndfc_value *others = ndfc_list();
    for (size_t i = 0; i < ndfc_count(*plugins); i++)
        if (strcmp(ndfc_as_text(ndfc_at(*plugins, i)), name) != 0)
            ndfc_push(others, ndfc_at(*plugins, i));
    if (is_on)
        ndfc_push_take(others, ndfc_text(name));
    ndfc_replace_take(plugins, others);
    return true;
}
