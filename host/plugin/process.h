/* One run of a plugin, from its start through the handshake to its end:
 *
 *     process_start -> greeted -> process_init -> ready -> calls on process_wire -> ended
 *
 * `ended` may come at any point, and comes exactly once. No handler runs from inside any of these
 * functions. supervisor.h keeps a whole set of plugins running. */
#ifndef HOST_PLUGIN_PROCESS_H
#define HOST_PLUGIN_PROCESS_H

#include "base/clock.h"
#include "proto/wire.h"

/* The environment that the processes of one host share. It outlives them. */
typedef struct process_env {
    struct uv_loop_s *loop;
    host_clock *clock;
    /* The names of the variables that no process inherits. The owner may change it at any time. */
    const ndfc_value *secret_variables;

    /* These paths are short enough for a socket address, however deep the folder lies. */
    char *folder;
    char *control_path; /* NDFC_CONTROL; the owner listens there */
    char *events_path;  /* NDFC_EVENTS; likewise */

    int descriptor;
    uint64_t sockets_made;
} process_env;

/* `folder` exists, is private, and will hold the sockets. */
process_env *process_env_new(struct uv_loop_s *loop, host_clock *clock, const char *folder,
                             ndfc_error *error);
void process_env_free(process_env *env);

typedef struct process process;

typedef struct process_end {
    const char *reason;  /* follows the plugin's name: "exited with status 1" */
    const char *refusal; /* its own words, if it refused to start; or NULL */
    /* The last lines that it printed, indented and each after a newline, or "". */
    const char *last_lines;
    bool killed; /* from outside or by process_kill, and so by no fault of a call */
    bool clean;  /* it exited in time, with status 0, after process_stop */
} process_end;

typedef struct process_handlers {
    void (*greeted)(void *context, process *process); /* it answered hello: init or stop it */
    void (*ready)(void *context, process *process);
    /* Its wire is closed already, and it is freed when this returns. */
    void (*ended)(void *context, process *process, const process_end *end);
} process_handlers;

typedef struct process_plan {
    const char *spec;             /* NULL waits at process_socket for one that is started by hand */
    const char *directory;        /* NULL for ours */
    int64_t handshake_timeout_ms; /* for each step, if longer than the default */
    const process_handlers *handlers;
    void *context;
    bool is_watched; /* it is asked to name the files that it imports */
} process_plan;

process *process_start(process_env *env, const process_plan *plan, ndfc_error *error);
void process_init(process *process, const ndfc_value *params);

/* Both close the wire, which drops every call on it. process_stop lets the process exit by
 * itself. */
void process_stop(process *process);
void process_kill(process *process, const char *reason);

/* Gives it to another owner. */
void process_set_handlers(process *process, const process_handlers *handlers, void *context);

/* NULL until it has answered hello. Once it is ready, this includes what its answer to init
 * replaced. */
const ndfc_value *process_manifest(const process *process);

/* The `note` in its answer to init, or "". */
const char *process_note(const process *process);

/* NULL unless it is ready and still connected, which nng's threads can change at any time. */
wire *process_wire(const process *process);

const char *process_socket(const process *process);
int process_pid(const process *process); /* 0 for one started by hand */

#endif
