#include "plugin/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

#include "plugin/output.h"
#include "proto/program.h"

enum {
    READ_SIZE = 16 * 1024,
    /* This is more than a pipe holds. It is bounded because a process that has left the group may
     * go on writing. */
    READS_AT_EXIT = 64,
};

typedef enum pipe_use {
    PIPE_STDIN,
    PIPE_OUTPUT,
    PIPE_KILL_SWITCH,
    PIPE_COUNT,
} pipe_use;

struct child {
    uv_process_t process;
    uv_poll_t readable;
    int open_handles;
    int ends[PIPE_COUNT]; /* ours, or -1 */
    bool running;
    output output;
    child_exited *exited;
    void *context;
};

static void close_end(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* Returns whether there may be more to read. */
static bool read_output(child *child)
{
    char bytes[READ_SIZE];
    ssize_t size = read(child->ends[PIPE_OUTPUT], bytes, sizeof bytes);
    if (size > 0)
        output_add(&child->output, bytes, (size_t)size, uv_now(child->process.loop));
    else if (size == 0 || errno != EAGAIN)
        uv_poll_stop(&child->readable);
    return size > 0;
}

/* One read for each pass of the loop, so that a flood holds nothing up. */
static void on_readable(uv_poll_t *handle, int status, int events)
{
    (void)status;
    (void)events;
    read_output(handle->data);
}

static void on_exit_of(uv_process_t *handle, int64_t status, int signal)
{
    child *child = handle->data;
    child_kill(child); /* the rest of its process group */
    child->running = false;
    for (int reads = 0; reads < READS_AT_EXIT && read_output(child); reads++)
        continue;
    uv_poll_stop(&child->readable);
    output_flush(&child->output);
    child->exited(child->context, (int)status, signal);
}

static int open_pipes(child *child, int theirs[PIPE_COUNT])
{
    for (int use = 0; use < PIPE_COUNT; use++) {
        int pair[2];
        if (pipe2(pair, O_CLOEXEC) != 0)
            return uv_translate_sys_error(errno);
        theirs[use] = pair[use == PIPE_OUTPUT ? 1 : 0];
        child->ends[use] = pair[use == PIPE_OUTPUT ? 0 : 1];
    }
    return 0;
}

/* The kill switch is a pipe that nobody writes to. When our end closes, as it does even on SIGKILL,
 * the kernel sends the reader's "input is ready" signal, which we make SIGKILL, to the whole
 * group. Unlike stdin this needs no help from a hung child, and unlike PR_SET_PDEATHSIG it
 * reaches the children of a wrapper script. */
static void arm_kill_switch(int their_end, int group)
{
    fcntl(their_end, F_SETOWN, -group);
    fcntl(their_end, F_SETSIG, SIGKILL);
    fcntl(their_end, F_SETFL, O_ASYNC);
}

static int launch(uv_loop_t *loop, child *child, const child_command *command,
                  const int theirs[PIPE_COUNT])
{
    uv_stdio_container_t descriptors[] = {
        {UV_INHERIT_FD, {.fd = theirs[PIPE_STDIN]}},
        {UV_INHERIT_FD, {.fd = theirs[PIPE_OUTPUT]}},
        {UV_INHERIT_FD, {.fd = theirs[PIPE_OUTPUT]}},
        {UV_INHERIT_FD, {.fd = theirs[PIPE_KILL_SWITCH]}},
    };
    ndfc_value *environment = program_environment(command->variables, NULL);
    uv_process_options_t options = {
        .exit_cb = on_exit_of,
        .file = ndfc_as_text(ndfc_at(command->words, 0)),
        .args = program_vector(command->words),
        .env = program_vector(environment),
        .cwd = command->directory,
        .flags = UV_PROCESS_DETACHED,
        .stdio_count = NDFC_COUNT(descriptors),
        .stdio = descriptors,
    };
    int result = uv_spawn(loop, &child->process, &options);
    child->open_handles++; /* even if it failed */
    free(options.args);
    free(options.env);
    ndfc_free(environment);
    if (result != 0)
        return result;
    child->running = true;
    arm_kill_switch(theirs[PIPE_KILL_SWITCH], child->process.pid);
    uv_poll_init(loop, &child->readable, child->ends[PIPE_OUTPUT]);
    child->open_handles++;
    return uv_poll_start(&child->readable, UV_READABLE, on_readable);
}

child *child_spawn(uv_loop_t *loop, const child_command *command, child_exited *exited,
                   void *context, ndfc_error *error)
{
    child *child = ndfc_alloc(sizeof *child);
    *child = (struct child){
        .process.data = child,
        .readable.data = child,
        .ends = {-1, -1, -1},
        .output.label = ndfc_strdup(command->label),
        .exited = exited,
        .context = context,
    };
    int theirs[PIPE_COUNT] = {-1, -1, -1};
    int result = open_pipes(child, theirs);
    if (result == 0)
        result = launch(loop, child, command, theirs);
    for (int use = 0; use < PIPE_COUNT; use++)
        close_end(&theirs[use]);
    if (result == 0)
        return child;
    ndfc_fail(error, "cannot run %s: %s%s", ndfc_as_text(ndfc_at(command->words, 0)),
              uv_strerror(result),
              result == UV_ENOENT ? " (check its #! line, which must not end in CR)" : "");
    child_free(child);
    return NULL;
}

static void release(uv_handle_t *handle)
{
    child *child = handle->data;
    if (--child->open_handles == 0)
        free(child);
}

void child_free(child *child)
{
    if (!child)
        return;
    if (child->open_handles > 1)
        uv_close((uv_handle_t *)&child->readable, release);
    for (int use = 0; use < PIPE_COUNT; use++)
        close_end(&child->ends[use]);
    output_clear(&child->output);
    if (child->open_handles > 0)
        uv_close((uv_handle_t *)&child->process, release);
    else
        free(child);
}

int child_pid(const child *child)
{
    return child->process.pid;
}

void child_relabel(child *child, const char *label)
{
    ndfc_assign(&child->output.label, label);
}

char *child_last_lines(const child *child)
{
    return output_last_lines(&child->output);
}

void child_close_stdin(child *child)
{
    close_end(&child->ends[PIPE_STDIN]);
}

void child_kill(child *child)
{
    if (child->running)
        kill(-child->process.pid, SIGKILL);
}
