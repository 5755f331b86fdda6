/* Keeps a set of plugins running and joined to `hooks`: starts, reloads, restarts and stops them.
 * docs/supervision.md describes the rules. No handler runs from inside these functions. */
#ifndef HOST_PLUGIN_SUPERVISOR_H
#define HOST_PLUGIN_SUPERVISOR_H

#include "base/troubles.h"
#include "config/config.h"
#include "hook/hooks.h"
#include "plugin/control.h"
#include "plugin/process.h"

typedef struct supervisor supervisor;

/* Pointers are borrowed, and outlive the supervisor. */
typedef struct supervisor_setup {
    process_env *env;
    hooks *hooks;
    troubles *troubles; /* or NULL */
    const config *config;
    const char *state_dir; /* for init */
    uint64_t seed;
    const ndfc_value *specs; /* to run, beside those of the config; or NULL */
    bool no_default_plugins; /* leave out [host] plugins */
    bool replaying; /* for a replay: an adapter, or a plugin that holds a port, gets no `init` */
    bool watch;

    /* One of these runs, once. With `ready`, each plugin serves or has failed and is being tried
     * again, and every required one serves. `misconfigured` is for what no retry can fix. */
    void (*ready)(void *context);
    void (*misconfigured)(void *context, const char *problem);
    /* May be NULL. It runs before those, if only a required plugin keeps `ready` waiting. */
    void (*held)(void *context);
    void *context;
} supervisor_setup;

supervisor *supervisor_new(const supervisor_setup *setup);

/* Adds the methods of methods.c, such as attach, reload and report, to the control socket. */
void supervisor_offer(supervisor *supervisor, control *control);

/* Whether this config suits the plugins that it would keep, and names only ones that exist. */
bool supervisor_check(const supervisor *supervisor, const config *config, ndfc_value *warnings,
                      ndfc_error *error);

/* Starts, stops and reloads the plugins for which something differs. The old config may be freed
 * when this returns. */
void supervisor_reconfigure(supervisor *supervisor, const config *config);

typedef struct trial_handlers {
    /* Every plugin concerned has started. Call supervisor_reconfigure and give true, or give false
     * to go back. */
    bool (*keep)(void *context);
    /* The config was kept, or else the old one serves again, or the supervisor is stopping.
     * `failure` is {plugin, manifest, text, cause} if a plugin did not start, and else NULL. */
    void (*ended)(void *context, const ndfc_value *failure);
} trial_handlers;

/* Starts the plugins that `config` concerns with it. It and `warnings` are borrowed until `ended`,
 * and meanwhile no other config may be tried or applied. The plugin that has the process `waiter`,
 * unless that is 0, is not restarted until the config is kept. */
void supervisor_try(supervisor *supervisor, const config *config, int waiter, ndfc_value *warnings,
                    const trial_handlers *handlers, void *context);

ndfc_value *supervisor_status(const supervisor *supervisor);    /* the `plugins` of status */
ndfc_value *supervisor_manifests(const supervisor *supervisor); /* also of those that are down */

/* Learns the manifests of the bundled plugins, which the next two functions need. Returns false if
 * they are known already. Otherwise `done` runs once they are. Only the first call starts any
 * process. */
bool supervisor_await_bundled(supervisor *supervisor, void (*done)(void *context), void *context);

/* Each as {manifest, on, fixed?}, in the order of their names. */
ndfc_value *supervisor_bundled(const supervisor *supervisor);

/* Changes *plugins, a value for [host] plugins in `config`, so that this bundled plugin is on or
 * off. */
bool supervisor_switch(const supervisor *supervisor, const config *config, const char *name,
                       bool is_on, ndfc_value **plugins, ndfc_error *error);

/* The `private_chats` that the platform's adapter has reported, which may be none. It is NULL
 * while no adapter can send there, and *may_pass then says whether asking again later may help. */
ndfc_value *supervisor_private_chats(const supervisor *supervisor, const char *platform,
                                     bool *may_pass, ndfc_error *error);

/* Stops every plugin. Withdraw all calls first, or they would go on without their handlers. */
void supervisor_stop(supervisor *supervisor, void (*stopped)(void *context), void *context);

/* Once it has stopped. Accepts NULL. */
void supervisor_free(supervisor *supervisor);

#endif
