/* A program that we started, in a process group of its own. Whatever is in that group ends with
 * the program, and with us, however we end. */
#ifndef HOST_PLUGIN_CHILD_H
#define HOST_PLUGIN_CHILD_H

#include <ndfc/value.h>

struct uv_loop_s;

typedef struct child child;

typedef struct child_command {
    const ndfc_value *words;
    const char *directory;       /* NULL for ours */
    const ndfc_value *variables; /* a map of changes to our environment; nil removes */
    const char *label;           /* for its lines in the log */
} child_command;

/* All that it printed has been logged by now. `signal` is 0 if it exited by itself. */
typedef void child_exited(void *context, int status, int signal);

child *child_spawn(struct uv_loop_s *loop, const child_command *command, child_exited *exited,
                   void *context, ndfc_error *error);

/* Only once it has exited. Accepts NULL. */
void child_free(child *child);

int child_pid(const child *child);
void child_relabel(child *child, const char *label);
char *child_last_lines(const child *child); /* as output_last_lines */

void child_close_stdin(child *child); /* asks it to leave */
void child_kill(child *child);

#endif
