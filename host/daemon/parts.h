/* The running daemon, for the files of this folder. */
#ifndef HOST_DAEMON_PARTS_H
#define HOST_DAEMON_PARTS_H

#include <uv.h>

#include "daemon/chat_methods.h"
#include "daemon/daemon.h"
#include "daemon/erase.h"
#include "plugin/broadcast.h"
#include "plugin/supervisor.h"
#include "plugin/watch.h"

typedef enum host_state {
    HOST_STARTING,
    HOST_READY,
    HOST_DRAINING, /* waiting for calls with effects */
    HOST_STOPPING, /* waiting for the plugins to exit */
} host_state;

typedef struct changes changes;

/* The parts, roughly in the order in which they are made. */
typedef struct host {
    const daemon_options *options;
    char *config_file;
    char *data_dir;
    char *state_dir;
    config *config;
    int64_t config_changes; /* since the start */
    int lock;

    uv_loop_t loop;
    uv_signal_t signals[3];
    host_clock *clock;
    store *store;
    state_folder folder;
    hooks *hooks;
    process_env *env;
    control *control;
    broadcast *broadcast;
    troubles *troubles;
    model *model;
    chat *chat; /* NULL again once the plugins have stopped */
    supervisor *supervisor;
    chat_methods *chat_methods;
    struct running_check *model_checks;
    changes *changes;
    watch *config_watch;
    ndfc_value *watched_files;

    host_state state;
    bool has_told_starter;
    timer *stop_timer;
    int64_t began_us;
    int exit_code;
} host;

void stored_troubles_open(host *host); /* stored_troubles.c */
void cards_offer(host *host);          /* cards.c */
void private_chat_offer(host *host);   /* private_chat.c */

/* model_checks.c */
void model_checks_offer(host *host);
void model_checks_stop(host *host);

/* requests.c */
void requests_offer(host *host);

/* settings.c */
bool settings_load(host *host, ndfc_error *error);
void settings_reload(host *host); /* keeps the old ones, and logs why, if the new are bad */
void settings_watch(host *host);  /* with --watch: the config and the prompt files that it names */
void settings_check_sections(const host *host);
bool settings_check(const host *host, const config *fresh, ndfc_value *warnings, ndfc_error *error);
void settings_apply_take(host *host, config *fresh);
bool settings_are_writable(const host *host);
void settings_open_stamps(const host *host);
ndfc_value *settings_describe(const host *host);
void settings_offer(host *host);

/* changes.c */
changes *changes_offer(host *host);
/* Returns true if a change is being handled. The config is then reloaded after it. */
bool changes_put_off_reload(changes *changes);
void changes_free(changes *changes);

#endif
