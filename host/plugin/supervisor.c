/* The set of plugins as a whole: when it is ready, what holds it back, and its end. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>
#include <utlist.h>

#include "base/log.h"
#include "plugin/plugin.h"

/* No plugin can have this name. */
static const char hold_name[] = "(required)";
static const char *const held_events[] = {"on_message_received", "on_chatter_step", "review_reply"};

plugin *supervisor_find(const supervisor *supervisor, const char *name)
{
    plugin *by_guess = NULL;
    for (plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next) {
        bool named = strcmp(plugin->name, name) == 0;
        if (plugin->leaving)
            continue;
        if (named && plugin->manifest)
            return plugin;
        if (named || (plugin->section && strcmp(plugin->section, name) == 0))
            by_guess = plugin;
    }
    return by_guess;
}

bool supervisor_is_starting(const supervisor *supervisor)
{
    return !supervisor->announced && !supervisor->problem;
}

static bool has_served(const supervisor *supervisor, const process_config *entry)
{
    for (const plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next)
        if (plugin->manifest && !plugin->leaving && plugin_process_config(plugin) == entry)
            return true;
    return false;
}

/* Names a required plugin that has never served. One that has served queues its own calls. */
static const char *missing_plugin(const supervisor *supervisor)
{
    const config *config = supervisor->setup.config;
    for (size_t i = 0; !supervisor->setup.replaying && i < config->process_count; i++)
        if (config->processes[i].required && !has_served(supervisor, &config->processes[i]))
            return config->processes[i].name;
    return NULL;
}

/* Nobody knows yet which events the missing plugin handles. So a placeholder with the highest
 * weight holds each message, each turn and each reply. When the placeholder is removed, those
 * events start over. */
static void begin_hold(supervisor *supervisor, const char *missing)
{
    log_warning("plugin %s is required and has not started: messages are stored, and get no "
                "answer until it has",
                missing);
    supervisor->hold_detail = ndfc_format("the required plugin %s has not started", missing);
    supervisor->hold = dispatcher_new(supervisor->setup.env, supervisor->hold_detail,
                                      &(dispatcher_handlers){0}, NULL);
    ndfc_value *subscriptions = ndfc_list();
    for (size_t i = 0; i < NDFC_COUNT(held_events); i++)
        ndfc_push_take(subscriptions, NDFC_MAP({"event", ndfc_text(held_events[i])},
                                               {"weight", ndfc_float(INFINITY)}));
    ndfc_value *manifest = NDFC_MAP({"name", ndfc_text(hold_name)}, {"subscribe", subscriptions});
    hook_member_settings settings = {true, 0, &dispatcher_transport, supervisor->hold};
    hooks_join(supervisor->setup.hooks, manifest, &settings);
    ndfc_free(manifest);
}

static void end_hold(supervisor *supervisor)
{
    hooks_leave(supervisor->setup.hooks, hold_name);
    dispatcher_free(supervisor->hold);
    supervisor->hold = NULL;
    ndfc_assign(&supervisor->hold_detail, NULL);
}

static void review_hold(supervisor *supervisor)
{
    const char *missing = supervisor->stopping ? NULL : missing_plugin(supervisor);
    if (missing && !supervisor->hold)
        begin_hold(supervisor, missing);
    else if (!missing && supervisor->hold)
        end_hold(supervisor);
}

static bool all_were_tried(const supervisor *supervisor)
{
    for (const plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next)
        if (plugin->key && !plugin->tried && !plugin->leaving)
            return false;
    return true;
}

static void note_expected(const supervisor *supervisor)
{
    bool expects = supervisor->stopping;
    for (const plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next)
        expects = expects || (!plugin->manifest && !plugin->leaving);
    hooks_expect(supervisor->setup.hooks, expects);
}

static void announce(supervisor *supervisor)
{
    const supervisor_setup *setup = &supervisor->setup;
    if (supervisor->problem) {
        supervisor->announced = true;
        setup->misconfigured(setup->context, supervisor->problem);
        return;
    }
    if (!all_were_tried(supervisor))
        return;
    bool was_held = supervisor->hold != NULL;
    review_hold(supervisor);
    if (supervisor->hold && !was_held && setup->held)
        setup->held(setup->context);
    if (supervisor->hold)
        return;
    supervisor->announced = true;
    setup->ready(setup->context);
}

static void on_step(void *context)
{
    supervisor *supervisor = context;
    supervisor->step_timer = NULL;
    plugin *plugin, *next;
    LL_FOREACH_SAFE (supervisor->plugins, plugin, next)
        plugin_advance(plugin);
    note_expected(supervisor);
    if (supervisor->trial)
        trial_advance(supervisor->trial);
    /* The hold is not reviewed during a trial. A config that may yet be refused must not release a
     * held message. */
    if (supervisor->trial) {
        health_review(supervisor);
        return;
    }
    bool was_announced = supervisor->announced;
    if (!was_announced)
        announce(supervisor);
    health_review(supervisor);
    if (!was_announced)
        return;
    review_hold(supervisor);
    void (*stopped)(void *context) = supervisor->stopped;
    if (stopped && !supervisor->plugins && !supervisor->attaching && !supervisor->probes) {
        supervisor->stopped = NULL;
        stopped(supervisor->stopped_context);
    }
}

void supervisor_schedule(supervisor *supervisor)
{
    if (!supervisor->step_timer)
        clock_arm(supervisor->setup.env->clock, &supervisor->step_timer, 0, on_step, supervisor);
}

void supervisor_use_config(supervisor *supervisor, const config *config)
{
    supervisor->setup.config = config;
    supervisor->setup.env->secret_variables = config_secret_variables(config);
}

void supervisor_reconfigure(supervisor *supervisor, const config *config)
{
    supervisor_use_config(supervisor, config);
    configured_apply(supervisor);
    note_expected(supervisor);
    if (supervisor->announced)
        review_hold(supervisor);
    supervisor_schedule(supervisor);
}

supervisor *supervisor_new(const supervisor_setup *setup)
{
    supervisor *supervisor = ndfc_alloc(sizeof *supervisor);
    supervisor->setup = *setup;
    ndfc_error error;
    if (supervisor_check(supervisor, setup->config, NULL, &error))
        supervisor_reconfigure(supervisor, setup->config);
    else
        supervisor->problem = ndfc_strdup(error.text);
    supervisor_schedule(supervisor);
    return supervisor;
}

ndfc_value *supervisor_manifests(const supervisor *supervisor)
{
    ndfc_value *manifests = ndfc_list();
    for (const plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next)
        if (plugin_manifest(plugin) && !plugin->leaving)
            ndfc_push(manifests, plugin_manifest(plugin));
    return manifests;
}

void supervisor_stop(supervisor *supervisor, void (*stopped)(void *context), void *context)
{
    supervisor->announced = true;
    supervisor->stopping = true;
    supervisor->stopped = stopped;
    supervisor->stopped_context = context;
    for (plugin *plugin = supervisor->plugins; plugin; plugin = plugin->next)
        plugin_leave(plugin);
    for (const process_list *attached = supervisor->attaching; attached; attached = attached->next)
        process_stop(attached->process);
    for (const process_list *probe = supervisor->probes; probe; probe = probe->next)
        process_stop(probe->process);
    supervisor_schedule(supervisor);
}

void supervisor_free(supervisor *supervisor)
{
    if (!supervisor)
        return;
    clock_cancel(supervisor->setup.env->clock, &supervisor->step_timer);
    ndfc_free(supervisor->bundled);
    free(supervisor->problem);
    free(supervisor);
}
