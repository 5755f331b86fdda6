/* What follows when a process ends, or does not get to serve. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "plugin/plugin.h"
#include "proto/prefix.h"
#include "proto/secret.h"

enum {
    SPAWN_GAP_MS = 50, /* the least time between two starts of a plugin */
    FIRST_BACK_OFF_MS = 100,
    LONGEST_BACK_OFF_MS = 30 * 1000,
    /* A longer pause would let one message that crashes a plugin keep it down. */
    LONGEST_AFTER_CALL_MS = 1000,
    STEADY_MS = 10 * 1000, /* serving for this long resets the count of failures */
};

static int64_t ms_since(const plugin *plugin, int64_t ticks_us)
{
    return (clock_ticks_us(plugin_clock(plugin)) - ticks_us) / 1000;
}

bool restart_is_behind(const plugin *plugin)
{
    return !plugin->has_failed && ms_since(plugin, plugin->serving_since_us) >= STEADY_MS;
}

static void on_back_off_over(void *context)
{
    plugin *plugin = context;
    plugin->back_off = NULL;
    supervisor_schedule(plugin->supervisor);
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
    if (!plugin->spec)
        return;
    int64_t gap_ms = SPAWN_GAP_MS - ms_since(plugin, plugin->spawned_us);
    plugin->wants_process = true;
    clock_arm(plugin_clock(plugin), &plugin->back_off, delay_ms > gap_ms ? delay_ms : gap_ms,
              on_back_off_over, plugin);
    if (delay_ms >= 1000)
        log_info("plugin %s starts again in %" PRId64 " s", plugin->name, delay_ms / 1000);
}

/* Finds the last line that says something about the failure, or NULL. Node follows an error with
 * its stack and then its own version, so those lines are passed over. */
static const char *last_telling_line(const char *lines)
{
    const char *found = NULL;
    for (const char *line = strchr(lines, '\n'); line; line = strchr(line, '\n')) {
        line += strspn(line, "\n ");
        if (!has_prefix(line, "at ") && !has_prefix(line, "Node.js v"))
            found = line;
    }
    return found;
}

/* Returns whether the error differs from the last one. */
static bool note_error(plugin *plugin, const process_end *end)
{
    const char *last_line = last_telling_line(end->last_lines);
    char *text = last_line && !end->killed ? ndfc_format("%s (its last line: %.*s)", end->reason,
                                                         (int)strcspn(last_line, "\n"), last_line)
                                           : ndfc_strdup(end->reason);
    char *safe = secret_redact(text);
    bool has_changed = !plugin->last_error || strcmp(safe, plugin->last_error) != 0;
    free(plugin->last_error);
    plugin->last_error = safe;
    plugin->last_error_ms = clock_now_ms(plugin_clock(plugin));
    plugin->has_failed = true;
    plugin->has_refused = end->refusal != NULL;
    free(text);
    return has_changed;
}

static void fail_to_start(plugin *plugin, const process_end *end)
{
    const char *suffix = plugin->serving ? "; the old process serves on" : "";
    watch_widen(plugin->watch);
    bool has_changed = note_error(plugin, end) || plugin->failures == 0;
    ndfc_assign(&plugin->last_end, plugin->last_error);
    log_write(has_changed ? LOG_LEVEL_ERROR : LOG_LEVEL_DEBUG, "plugin %s failed to start: it %s%s",
              plugin->name, plugin->last_error, suffix);
    char *problem = ndfc_format("plugin %s failed to start: it %s%s%s%s", plugin->name, end->reason,
                                suffix, *end->last_lines ? ". It printed:" : "", end->last_lines);
    request_list_refuse(&plugin->awaiting_start, NULL, problem);
    free(problem);
    plugin->tried = true;
    plugin->has_crashed = false;
    trial_on_failed_start(plugin, end);
    if (plugin->provisional)
        plugin_leave(plugin);
    else if (!plugin->serving)
        restart_after(plugin, next_back_off_ms(plugin, LONGEST_BACK_OFF_MS));
}

/* Rejects a candidate because the config or the command line is wrong, and not the plugin
 * itself. */
void restart_reject(plugin *plugin, const char *problem)
{
    supervisor *supervisor = plugin->supervisor;
    bool by_hand = plugin->provisional || plugin_is_attached(plugin);
    plugin_retire(plugin, &plugin->candidate);
    if (supervisor_is_starting(supervisor) && !by_hand && !supervisor->trial) {
        supervisor->problem = ndfc_strdup(problem);
        return;
    }
    char *reason = ndfc_format("cannot be used: %s", problem);
    fail_to_start(plugin, &(process_end){.reason = reason, .refusal = problem, .last_lines = ""});
    free(reason);
}

static void lose_serving(plugin *plugin, const process_end *end, bool had_calls)
{
    bool by_hand = !process_pid(plugin->serving);
    plugin->serving = NULL;
    plugin->has_failed = true;
    ndfc_assign(&plugin->health, NULL);
    ndfc_assign(&plugin->detail, NULL);
    ndfc_replace_take(&plugin->private_chats, NULL);
    if (plugin->leaving)
        return;
    log_write(by_hand ? LOG_LEVEL_INFO : LOG_LEVEL_WARNING, "plugin %s %s", plugin->name,
              end->reason);
    plugin->has_crashed = !by_hand;
    if (!by_hand)
        note_error(plugin, end);
    ndfc_assign(&plugin->last_end, end->reason);
    if (ms_since(plugin, plugin->serving_since_us) >= STEADY_MS)
        plugin->failures = 0;
    if (plugin->candidate)
        return;
    int64_t longest_ms = had_calls ? LONGEST_AFTER_CALL_MS : LONGEST_BACK_OFF_MS;
    restart_after(plugin, end->killed ? 0 : next_back_off_ms(plugin, longest_ms));
}

void restart_on_ended(void *context, process *process, const process_end *end)
{
    plugin *plugin = context;
    bool had_calls = dispatcher_needs(plugin->dispatcher, process);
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
    dispatcher_on_ended(plugin->dispatcher, process, end);
    supervisor_schedule(plugin->supervisor);
}

/* Kills a process that keeps timing out. One that was started by hand is spared, since it may be
 * stopped in a debugger. */
void restart_on_stuck(void *context)
{
    plugin *plugin = context;
    if (!process_pid(plugin->serving))
        return;
    char *reason =
        ndfc_format("timed out %d times in a row and was killed", DISPATCHER_MOST_TIMEOUTS);
    process_kill(plugin->serving, reason);
    free(reason);
}
