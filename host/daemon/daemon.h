/* The host as a running program: the parts joined to one another and to the operating system. */
#ifndef HOST_DAEMON_DAEMON_H
#define HOST_DAEMON_DAEMON_H

#include <ndfc/value.h>

typedef struct daemon_options {
    const char *config_file;   /* NULL: see paths.h */
    const char *state_dir;     /* NULL: see paths.h */
    const ndfc_value *plugins; /* a list of SPECs, or NULL */
    bool no_default_plugins;   /* leave out [host] plugins */
    bool has_seed;
    uint64_t seed;
    bool watch; /* reload a plugin when its files change */

    /* May be NULL. It is given `plugins` of `status` and the answer to `settings` once each plugin
     * has started or failed to. If it returns false, the host stops with a failure. */
    bool (*started)(void *context, const ndfc_value *plugins, const ndfc_value *settings);
    void *context;
} daemon_options;

/* Serves until SIGTERM or SIGINT. Gives the exit code: 0, 1 for a failure, 2 for a wrong config. */
int daemon_run(const daemon_options *options);

#endif
