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
    ndfc_value *settings; /* what config_for_plugin gave that process */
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

    char *last_error;
    char *last_end; /* for its trouble: the same, less any line that may quote a chat */
    char *health;
    char *detail;
    ndfc_value *private_chats; /* as it last reported them, or NULL */
    bool is_adapter;
    bool has_failed; /* a process has ended or failed to start, and none has served since */
    struct plugin *next;
} plugin;

struct supervisor {
    supervisor_setup setup;
    plugin *plugins;
    process_list *attaching; /* started by hand, and yet to answer hello */
    timer *step_timer;
    bool announced; /* `ready` or `misconfigured` has run */
    char *problem;  /* for `misconfigured` */

    dispatcher *hold; /* with no process: turns wait in it while a required plugin is missing */
    char *hold_detail;

    bool stopping;
    void (*stopped)(void *context);
    void *stopped_context;
};

/* supervisor.c */
void supervisor_schedule(supervisor *supervisor); /* runs plugin_advance for each, soon */
plugin *supervisor_find(const supervisor *supervisor, const char *name); /* not one that leaves */
bool supervisor_is_starting(const supervisor *supervisor);

/* plugin.c */
plugin *plugin_new(supervisor *supervisor, const char *name);
void plugin_set_command(plugin *plugin, const char *spec, const char *directory); /* and start it */
void plugin_reload(plugin *plugin);
void plugin_leave(plugin *plugin);
void plugin_join(plugin *plugin); /* tells hooks of its manifest and its [process.NAME] */
const process_config *plugin_process_config(const plugin *plugin);
bool plugin_is_attached(const plugin *plugin);
host_clock *plugin_clock(const plugin *plugin);

/* `place` is &serving or &candidate, which may hold NULL. */
void plugin_retire(plugin *plugin, process **place);

/* Takes the next steps that the record calls for. Frees a plugin that has left. */
void plugin_advance(plugin *plugin);

/* candidate.c */
void candidate_spawn(plugin *plugin);
void candidate_adopt(plugin *plugin, process *attached); /* it has answered hello */
void candidate_init(plugin *plugin);

/* restart.c */
void restart_reject(plugin *plugin, const char *problem);
void restart_on_ended(void *context, process *process, const process_end *end);
void restart_on_stuck(void *context);

/* health.c */
void health_review(supervisor *supervisor); /* brings the plugins' troubles up to date */
void health_on_serving(plugin *plugin);
bool health_report(plugin *plugin, const ndfc_value *params, ndfc_error *error); /* `report` */
bool health_raise(plugin *plugin, const ndfc_value *params, ndfc_error *error);  /* `trouble` */

/* configured.c */
void configured_apply(supervisor *supervisor);

#endif
