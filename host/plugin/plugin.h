/* The records behind supervisor.h, for the files of this folder.
 *
 * A plugin outlives its processes. At any time it has at most one that serves, at most one
 * candidate in its handshake, and any number that retire: they answer their last calls and leave.
 * Whatever happens only changes these records and calls supervisor_schedule; the next steps follow
 * from the records alone, in plugin_advance. */
#ifndef HOST_PLUGIN_PLUGIN_H
#define HOST_PLUGIN_PLUGIN_H

#include "plugin/dispatcher.h"
#include "plugin/lists.h"
#include "plugin/supervisor.h"
#include "plugin/watch.h"

typedef struct plugin {
    supervisor *supervisor;
    char *name;      /* a guess, until it has a manifest */
    char *spec;      /* NULL for one that is only ever attached */
    char *directory; /* or NULL */
    char *section;   /* NAME of the [process.NAME] that starts it, or NULL */
    char *key;       /* what the config or the command line knows it by; else NULL */
    dispatcher *dispatcher;
    watch *watch;

    ndfc_value *manifest; /* of the latest process to serve; with one, it is a member of hooks */
    ndfc_value *greeting; /* the latest answer to hello, which need not have led to serving */
    ndfc_value *settings; /* what config_for_plugin gave the latest process to serve */
    process *serving;
    int64_t serving_since_us;
    process_list *retiring;

    process *candidate;
    bool awaits_init;
    ndfc_value *candidate_settings;
    ndfc_value *candidate_tools; /* declared before its answer to init was read */

    bool wants_process;
    bool provisional; /* added by request: if it fails to start, it is forgotten */
    bool tried;       /* its first start has succeeded or failed */
    bool leaving;
    timer *back_off;
    int64_t spawned_us;
    int failures; /* in a row */
    int64_t restarts;
    request_list *awaiting_start;   /* answered when the candidate serves */
    request_list *awaiting_removal; /* answered when the plugin is gone */

    bool is_on_trial; /* it was started for a config that is being tried */
    bool is_awaited;  /* that trial waits to see it start or fail */

    char *last_error;
    int64_t last_error_ms;
    /* Like last_error, but without any line that may quote a chat. The plugin's trouble shows
     * this. */
    char *last_end;
    char *health;
    char *detail;
    ndfc_value *private_chats; /* as it last reported them, or NULL */
    bool is_adapter;
    bool has_failed;  /* a process has ended or failed to start, and none has served since */
    bool has_crashed; /* that process had served */
    bool has_refused; /* that process found fault with its settings */
    struct plugin *next;
} plugin;

typedef struct trial trial;

struct supervisor {
    supervisor_setup setup;
    plugin *plugins;
    process_list *attaching; /* started by hand, and yet to answer hello */
    process_list *probes;
    trial *trial; /* or NULL */
    timer *step_timer;
    bool announced; /* `ready` or `misconfigured` has run */
    char *problem;  /* for `misconfigured` */

    /* A dispatcher with no process, in which calls wait while a required plugin is missing. */
    dispatcher *hold;
    char *hold_detail;

    ndfc_value *bundled;    /* their manifests by name; NULL until they are asked for */
    size_t bundled_unknown; /* how many have yet to give theirs */
    struct bundled_waiter *bundled_waiters;

    bool stopping;
    void (*stopped)(void *context);
    void *stopped_context;
};

/* supervisor.c */
void supervisor_schedule(supervisor *supervisor); /* runs plugin_advance for each, soon */
/* This passes over a plugin that is leaving. */
plugin *supervisor_find(const supervisor *supervisor, const char *name);
bool supervisor_is_starting(const supervisor *supervisor);
/* Only the processes that start from now on get this config. */
void supervisor_use_config(supervisor *supervisor, const config *config);

/* plugin.c */
plugin *plugin_new(supervisor *supervisor, const char *name);
/* This also starts the plugin. */
void plugin_set_command(plugin *plugin, const char *spec, const char *directory);
void plugin_reload(plugin *plugin);
void plugin_leave(plugin *plugin);
void plugin_join(plugin *plugin); /* tells hooks of its manifest and its [process.NAME] */
const process_config *plugin_process_config(const plugin *plugin);
const ndfc_value *plugin_manifest(const plugin *plugin); /* the best that is known, or NULL */
bool plugin_is_attached(const plugin *plugin);
bool plugin_is_required(const plugin *plugin);
host_clock *plugin_clock(const plugin *plugin);

/* `place` is &serving or &candidate, which may hold NULL. */
void plugin_retire(plugin *plugin, process **place);

/* Takes the next steps that the record calls for. Frees a plugin that has left. */
void plugin_advance(plugin *plugin);

/* candidate.c */
void candidate_spawn(plugin *plugin);
void candidate_adopt(plugin *plugin, process *attached); /* it has answered hello */
void candidate_init(plugin *plugin);
ndfc_value *candidate_init_params(const supervisor *supervisor, const ndfc_value *settings);

/* restart.c */
void restart_reject(plugin *plugin, const char *problem);
void restart_on_ended(void *context, process *process, const process_end *end);
void restart_on_stuck(void *context);
/* Whether the plugin has served steadily since its last failure. */
bool restart_is_behind(const plugin *plugin);

/* health.c */
void health_review(supervisor *supervisor); /* brings the plugins' troubles up to date */
void health_on_serving(plugin *plugin);
bool health_report(plugin *plugin, const ndfc_value *params, ndfc_error *error); /* `report` */
bool health_raise(plugin *plugin, const ndfc_value *params, ndfc_error *error);  /* `trouble` */

/* configured.c. An entry is {key, spec, section?}, for a plugin that is to run. */
ndfc_value *configured_entries(const supervisor *supervisor, const config *config);
/* Starts the entry's plugin, unless it already has that command. */
plugin *configured_start(supervisor *supervisor, const ndfc_value *entry);
/* Stops the configured plugins that are not among `entries`. */
void configured_drop(supervisor *supervisor, const ndfc_value *entries);
void configured_apply(supervisor *supervisor);

/* probe.c. With `settings` the process gets a dry init, and without them only hello. `manifest` is
 * NULL if the process gave none, and `failure` is NULL if all went well. `ended` runs only if
 * probe_start returns true. */
typedef void probe_ended(void *context, const ndfc_value *manifest, const process_end *failure);
bool probe_start(supervisor *supervisor, const char *spec, const char *directory,
                 const ndfc_value *settings, probe_ended *ended, void *context);

/* trial.c */
void trial_advance(trial *trial); /* frees it once it has ended */
void trial_on_failed_start(plugin *plugin, const process_end *end);
const config *trial_old_config(const trial *trial);

#endif
