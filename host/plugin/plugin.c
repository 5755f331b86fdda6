/* One plugin's life: start, reload, death and restart. */
#include "plugin/plugin.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>
#include <utlist.h>

#include "base/log.h"
#include "base/secret.h"
#include "plugin/spec.h"

enum {
    SPAWN_GAP_MS = 50, /* so that even "at once" cannot spin */
    FIRST_BACK_OFF_MS = 100,
    LONGEST_BACK_OFF_MS = 30 * 1000,
    /* Or whoever found a message that crashes a plugin could keep it down. */
    LONGEST_AFTER_CALL_MS = 1000,
    STEADY_MS = 10 * 1000, /* a process that served this long has its failures forgiven */
};

static const process_handlers handlers;

static host_clock *clock_of(const plugin *plugin)
{
    return plugin->supervisor->setup.site->clock;
}

static int64_t ms_since(const plugin *plugin, int64_t ticks_us)
{
    return (clock_ticks_us(clock_of(plugin)) - ticks_us) / 1000;
}

void process_list_add(process_list **list, process *process)
{
    process_list *item = ndfc_alloc(sizeof *item);
    item->process = process;
    LL_PREPEND(*list, item);
}

bool process_list_remove(process_list **list, const process *process)
{
    process_list *item;
    LL_SEARCH_SCALAR(*list, item, process, process);
    if (!item)
        return false;
    LL_DELETE(*list, item);
    free(item);
    return true;
}

void request_list_add(request_list **list, control_request *request)
{
    request_list *item = ndfc_alloc(sizeof *item);
    item->request = request;
    LL_PREPEND(*list, item);
}

/* With `problem` NULL, each gets `answer`. */
static void answer_all_take(request_list **list, ndfc_value *answer, const char *problem)
{
    while (*list) {
        request_list *item = *list;
        *list = item->next;
        if (problem)
            control_refuse(item->request, "%s", problem);
        else
            control_answer_take(item->request, ndfc_share(answer));
        free(item);
    }
    ndfc_free(answer);
}

const process_config *plugin_process_config(const plugin *plugin)
{
    const config *config = plugin->supervisor->setup.config;
    return config_process(config, plugin->section ? plugin->section : plugin->name);
}

bool plugin_is_attached(const plugin *plugin)
{
    return (plugin->serving && !process_pid(plugin->serving)) ||
           (plugin->candidate && !process_pid(plugin->candidate));
}

static bool is_required(const plugin *plugin)
{
    const process_config *own = plugin_process_config(plugin);
    return own && own->required;
}

void plugin_join(plugin *plugin)
{
    const process_config *own = plugin_process_config(plugin);
    hook_member_settings settings = {is_required(plugin), own ? own->timeout_ms : 0,
                                     &courier_transport, plugin->courier};
    hooks_join(plugin->supervisor->setup.hooks, plugin->manifest, &settings);
}

static void retire(plugin *plugin, process **place)
{
    if (!*place)
        return;
    process_list_add(&plugin->retiring, *place);
    *place = NULL;
    if (place == &plugin->serving)
        courier_serve(plugin->courier, NULL);
    else
        plugin->awaits_init = false;
}

/* Failing */

static void on_back_off_over(void *context)
{
    plugin *plugin = context;
    plugin->back_off = NULL;
    supervisor_stir(plugin->supervisor);
}

static int64_t next_back_off_ms(plugin *plugin, int64_t longest_ms)
{
    int earlier = plugin->failures++;
    int64_t delay_ms =
        earlier ? (int64_t)FIRST_BACK_OFF_MS << (earlier < 16 ? earlier - 1 : 15) : 0;
    return delay_ms < longest_ms ? delay_ms : longest_ms;
}

static void restart_after(plugin *plugin, int64_t delay_ms)
{
    if (!plugin->spec) {
        if (!plugin->manifest || !is_required(plugin))
            plugin_leave(plugin);
        return;
    }
    int64_t gap_ms = SPAWN_GAP_MS - ms_since(plugin, plugin->spawned_us);
    plugin->wants_process = true;
    clock_arm(clock_of(plugin), &plugin->back_off, delay_ms > gap_ms ? delay_ms : gap_ms,
              on_back_off_over, plugin);
    if (delay_ms >= 1000)
        log_info("plugin %s starts again in %" PRId64 " s", plugin->name, delay_ms / 1000);
}

static void note_error(plugin *plugin, const char *reason)
{
    free(plugin->last_error);
    plugin->last_error = secret_redact(reason);
}

static void fail_to_start(plugin *plugin, const process_end *end)
{
    const char *sequel = plugin->serving ? "; the old process serves on" : "";
    log_error("plugin %s failed to start: it %s%s", plugin->name, end->reason, sequel);
    note_error(plugin, end->reason);
    char *problem = ndfc_format("plugin %s failed to start: it %s%s%s%s", plugin->name, end->reason,
                                sequel, *end->last_lines ? ". It printed:" : "", end->last_lines);
    answer_all_take(&plugin->waiting, NULL, problem);
    free(problem);
    plugin->tried = true;
    if (plugin->on_trial)
        plugin_leave(plugin);
    else if (!plugin->serving)
        restart_after(plugin, next_back_off_ms(plugin, LONGEST_BACK_OFF_MS));
}

/* For what is wrong with the config or the command line, and not with the plugin. */
static void reject(plugin *plugin, const char *problem)
{
    supervisor *supervisor = plugin->supervisor;
    bool by_hand = plugin->on_trial || plugin_is_attached(plugin);
    retire(plugin, &plugin->candidate);
    if (supervisor_is_starting(supervisor) && !by_hand) {
        supervisor->problem = ndfc_strdup(problem);
        return;
    }
    char *reason = ndfc_format("cannot be used: %s", problem);
    fail_to_start(plugin, &(process_end){.reason = reason, .last_lines = ""});
    free(reason);
}

static void lose_serving(plugin *plugin, const process_end *end, bool had_calls)
{
    bool by_hand = !process_pid(plugin->serving);
    plugin->serving = NULL;
    ndfc_assign(&plugin->health, NULL);
    ndfc_assign(&plugin->detail, NULL);
    if (plugin->leaving)
        return;
    log_write(by_hand ? LOG_LEVEL_INFO : LOG_LEVEL_WARNING, "plugin %s %s", plugin->name,
              end->reason);
    if (!by_hand)
        note_error(plugin, end->reason);
    if (ms_since(plugin, plugin->serving_since_us) >= STEADY_MS)
        plugin->failures = 0;
    if (plugin->candidate)
        return;
    int64_t longest_ms = had_calls ? LONGEST_AFTER_CALL_MS : LONGEST_BACK_OFF_MS;
    restart_after(plugin, end->killed ? 0 : next_back_off_ms(plugin, longest_ms));
}

static void on_ended(void *context, process *process, const process_end *end)
{
    plugin *plugin = context;
    bool had_calls = courier_needs(plugin->courier, process);
    if (process == plugin->serving) {
        lose_serving(plugin, end, had_calls);
    } else if (process == plugin->candidate) {
        plugin->candidate = NULL;
        plugin->awaits_init = false;
        fail_to_start(plugin, end);
    } else {
        process_list_remove(&plugin->retiring, process);
        if (!end->clean && !end->killed)
            log_warning("plugin %s: the process that was leaving %s", plugin->name, end->reason);
    }
    courier_mourn(plugin->courier, process, end);
    supervisor_stir(plugin->supervisor);
}

/* The breaker. One that is run by hand may well be sitting at a breakpoint. */
static void on_stuck(void *context)
{
    plugin *plugin = context;
    if (!process_pid(plugin->serving))
        return;
    char *reason = ndfc_format("timed out %d times in a row and was killed", COURIER_STRIKES);
    process_kill(plugin->serving, reason);
    free(reason);
}

static void on_drained(void *context)
{
    const plugin *plugin = context;
    supervisor_stir(plugin->supervisor);
}

/* Starting */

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
    supervisor_stir(plugin->supervisor);
    const ndfc_value *manifest = process_manifest(process);
    ndfc_value *warnings = ndfc_list();
    ndfc_value *settings = NULL;
    ndfc_error error;
    if (is_acceptable(plugin, manifest, &error))
        settings = config_for_plugin(plugin->supervisor->setup.config, manifest, warnings, &error);
    for (size_t i = 0; !plugin->manifest && i < ndfc_count(warnings); i++)
        log_warning("%s", ndfc_as_text(ndfc_at(warnings, i)));
    ndfc_free(warnings);
    ndfc_replace_take(&plugin->candidate_settings, settings);
    ndfc_replace_take(&plugin->candidate_tools, NULL);
    plugin->awaits_init = settings != NULL;
    if (!settings)
        reject(plugin, error.text);
}

static void send_init(plugin *plugin)
{
    const supervisor_setup *setup = &plugin->supervisor->setup;
    ndfc_value *params = ndfc_copy(plugin->candidate_settings);
    ndfc_set_take(params, "state_dir", ndfc_text(setup->state_dir));
    ndfc_set_take(params, "seed", ndfc_int((int64_t)(setup->seed & INT64_MAX)));
    plugin->awaits_init = false;
    process_init(plugin->candidate, params);
    ndfc_free(params);
}

static void promote(plugin *plugin, const ndfc_value *manifest)
{
    retire(plugin, &plugin->serving);
    plugin->serving = plugin->candidate;
    plugin->candidate = NULL;
    plugin->serving_since_us = clock_ticks_us(clock_of(plugin));
    plugin->restarts += plugin->manifest != NULL;
    plugin->tried = true;
    plugin->on_trial = false;
    ndfc_replace_take(&plugin->manifest, ndfc_share(manifest));
    ndfc_replace_take(&plugin->settings, ndfc_share(plugin->candidate_settings));
    courier_serve(plugin->courier, plugin->serving);
    plugin_join(plugin);

    int pid = process_pid(plugin->serving);
    if (pid)
        log_info("plugin %s is ready, as process %d", plugin->name, pid);
    else
        log_info("plugin %s is ready, started by hand", plugin->name);
    answer_all_take(&plugin->waiting,
                    NDFC_MAP({"name", ndfc_text(plugin->name)}, {"pid", ndfc_int(pid)}), NULL);
}

static void on_ready(void *context, process *process)
{
    plugin *plugin = context;
    if (process != plugin->candidate)
        return;
    supervisor_stir(plugin->supervisor);
    ndfc_value *manifest = ndfc_copy(process_manifest(process));
    if (plugin->candidate_tools)
        ndfc_set(manifest, "tools", plugin->candidate_tools);
    ndfc_error error;
    if (is_acceptable(plugin, manifest, &error))
        promote(plugin, manifest);
    else
        reject(plugin, error.text);
    ndfc_free(manifest);
}

static const process_handlers handlers = {on_greeted, on_ready, on_ended};

static void spawn(plugin *plugin)
{
    const process_config *own = plugin_process_config(plugin);
    process_plan plan = {plugin->spec, plugin->directory, own ? own->timeout_ms : 0, &handlers,
                         plugin};
    ndfc_error error;
    plugin->wants_process = false;
    plugin->spawned_us = clock_ticks_us(clock_of(plugin));
    plugin->candidate = process_start(plugin->supervisor->setup.site, &plan, &error);
    if (!plugin->candidate) {
        reject(plugin, error.text);
        supervisor_stir(plugin->supervisor);
    }
}

/* Requests */

plugin *plugin_new(supervisor *supervisor, const char *name)
{
    static const courier_handlers courier_handlers = {on_stuck, on_drained};
    plugin *plugin = ndfc_alloc(sizeof *plugin);
    plugin->supervisor = supervisor;
    plugin->name = ndfc_strdup(name);
    plugin->courier = courier_new(supervisor->setup.site, "it is down", &courier_handlers, plugin);
    LL_APPEND(supervisor->plugins, plugin);
    return plugin;
}

void plugin_reload(plugin *plugin)
{
    if (plugin_is_attached(plugin)) {
        log_info("plugin %s was started by hand: restart it for the change to count", plugin->name);
        return;
    }
    clock_cancel(clock_of(plugin), &plugin->back_off);
    plugin->failures = 0;
    plugin->wants_process = plugin->spec != NULL;
    retire(plugin, &plugin->candidate); /* it may have read its files before they changed */
    supervisor_stir(plugin->supervisor);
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
            watch_new(setup->site->loop, setup->site->clock, files, on_file_changed, plugin);
        ndfc_free(files);
    }
    plugin_reload(plugin);
}

void plugin_adopt(plugin *plugin, process *guest)
{
    clock_cancel(clock_of(plugin), &plugin->back_off);
    plugin->wants_process = false;
    retire(plugin, &plugin->candidate);
    plugin->candidate = guest;
    process_hand_over(guest, &handlers, plugin);
    on_greeted(plugin, guest);
}

void plugin_leave(plugin *plugin)
{
    if (plugin->leaving)
        return;
    plugin->leaving = true;
    plugin->wants_process = false;
    clock_cancel(clock_of(plugin), &plugin->back_off);
    watch_free(plugin->watch);
    plugin->watch = NULL;
    retire(plugin, &plugin->candidate);
    answer_all_take(&plugin->waiting, NULL, "the plugin was stopped before it was ready");
    courier_wind_down(plugin->courier);
    if (plugin->manifest)
        hooks_leave(plugin->supervisor->setup.hooks, plugin->name);
    supervisor_stir(plugin->supervisor);
}

/* The next steps */

static void plugin_free(plugin *plugin)
{
    LL_DELETE(plugin->supervisor->plugins, plugin);
    courier_free(plugin->courier);
    answer_all_take(&plugin->mourning, ndfc_map(), NULL);
    ndfc_free(plugin->manifest);
    ndfc_free(plugin->settings);
    ndfc_free(plugin->candidate_settings);
    ndfc_free(plugin->candidate_tools);
    free(plugin->name);
    free(plugin->spec);
    free(plugin->directory);
    free(plugin->section);
    free(plugin->key);
    free(plugin->last_error);
    free(plugin->health);
    free(plugin->detail);
    free(plugin);
}

static bool stops_first(const plugin *plugin)
{
    return ndfc_is(plugin->manifest, "reload", "stop-first") ||
           (plugin->awaits_init &&
            ndfc_is(process_manifest(plugin->candidate), "reload", "stop-first"));
}

void plugin_advance(plugin *plugin)
{
    bool spawns = plugin->wants_process && !plugin->back_off;
    if ((spawns || plugin->awaits_init) && stops_first(plugin))
        retire(plugin, &plugin->serving);
    if (plugin->leaving && plugin->serving && !courier_needs(plugin->courier, plugin->serving))
        retire(plugin, &plugin->serving);
    for (const process_list *old = plugin->retiring; old; old = old->next)
        if (!courier_needs(plugin->courier, old->process))
            process_stop(old->process);

    if (plugin->retiring && stops_first(plugin))
        return;
    if (spawns)
        spawn(plugin);
    else if (plugin->awaits_init)
        send_init(plugin);

    if (plugin->leaving && !plugin->serving && !plugin->retiring)
        plugin_free(plugin);
}
