#include "plugins/mcp/child.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugins/kit/lines.h"
#include "plugins/kit/stream.h"
#include "plugins/mcp/transport.h"
#include "plugins/mcp/watchdog.h"
#include "proto/program.h"

/* A freed child lives on until its process has exited and libuv has let go of the handles. */
struct mcp_child {
    uv_process_t watchdog;
    uv_pipe_t input;
    uv_pipe_t output;
    uv_pipe_t lifeline;
    int open_handles;
    const mcp_child_handlers *handlers; /* NULL once freed */
    void *context;
    kit_lines lines;
};

static void on_closed(uv_handle_t *handle)
{
    mcp_child *child = handle->data;
    if (--child->open_handles > 0)
        return;
    kit_lines_clear(&child->lines);
    free(child);
}

static void release(uv_pipe_t *pipe)
{
    if (!uv_is_closing((uv_handle_t *)pipe))
        uv_close((uv_handle_t *)pipe, on_closed);
}

void mcp_child_free(mcp_child *child)
{
    if (!child)
        return;
    child->handlers = NULL;
    release(&child->input);
    release(&child->output);
    release(&child->lifeline);
}

static void on_watchdog_exit(uv_process_t *watchdog, int64_t status, int signal)
{
    mcp_child *child = watchdog->data;
    uv_close((uv_handle_t *)watchdog, on_closed);
    char *why = signal ? ndfc_format("it was ended by signal %d", signal)
                       : ndfc_format("it exited with status %d", (int)status);
    if (child->handlers)
        child->handlers->on_lost(child->context, why);
    free(why);
}

static bool read_line(void *context, const char *line, size_t size)
{
    mcp_child *child = context;
    if (line)
        child->handlers->on_line(child->context, line, size);
    else
        child->handlers->on_lost(child->context, "it wrote a line over 32 MiB");
    return child->handlers != NULL;
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *bytes)
{
    mcp_child *child = stream->data;
    if (size >= 0) {
        kit_lines_add(&child->lines, bytes->base, (size_t)size, read_line, child);
        return;
    }
    /* Its output has closed. The exit callback follows, and reports the reason. */
    uv_read_stop(stream);
    release(&child->lifeline);
}

void mcp_child_send(mcp_child *child, const char *line)
{
    char *ended = ndfc_format("%s\n", line);
    kit_stream_write((uv_stream_t *)&child->input, ended, strlen(ended));
    free(ended);
}

static int spawn_watchdog(uv_loop_t *loop, mcp_child *child, const mcp_settings *settings)
{
    ndfc_value *words = NDFC_LIST(ndfc_text("mcp"), ndfc_text(WATCHDOG_FLAG));
    for (size_t i = 0; i < ndfc_count(settings->command); i++)
        ndfc_push(words, ndfc_at(settings->command, i));
    ndfc_value *environment = program_environment(settings->variables, "NDFC_");
    uv_stdio_container_t descriptors[] = {
        [STDIN_FILENO] = {UV_CREATE_PIPE | UV_READABLE_PIPE, {(uv_stream_t *)&child->input}},
        [STDOUT_FILENO] = {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {(uv_stream_t *)&child->output}},
        [STDERR_FILENO] = {UV_INHERIT_FD, {.fd = STDERR_FILENO}},
        [WATCHDOG_LIFELINE] = {UV_CREATE_PIPE | UV_READABLE_PIPE,
                               {(uv_stream_t *)&child->lifeline}},
    };
    uv_process_options_t options = {
        .exit_cb = on_watchdog_exit,
        .file = "/proc/self/exe",
        .args = program_vector(words),
        .env = program_vector(environment),
        .cwd = *settings->directory ? settings->directory : NULL,
        .flags = UV_PROCESS_DETACHED, /* so that it survives a kill of the plugin's group */
        .stdio_count = NDFC_COUNT(descriptors),
        .stdio = descriptors,
    };
    int status = uv_spawn(loop, &child->watchdog, &options);
    free(options.args);
    free(options.env);
    ndfc_free(environment);
    ndfc_free(words);
    return status;
}

mcp_child *mcp_child_new(uv_loop_t *loop, const mcp_settings *settings,
                         const mcp_child_handlers *handlers, void *context, ndfc_error *error)
{
    mcp_child *child = ndfc_alloc(sizeof *child);
    *child = (mcp_child){.handlers = handlers, .context = context, .lines.limit = MCP_MAX_MESSAGE};
    uv_pipe_t *pipes[] = {&child->input, &child->output, &child->lifeline};
    for (size_t i = 0; i < NDFC_COUNT(pipes); i++) {
        uv_pipe_init(loop, pipes[i], false);
        pipes[i]->data = child;
    }
    child->watchdog.data = child;
    child->open_handles = NDFC_COUNT(pipes) + 1;

    int status = spawn_watchdog(loop, child, settings);
    if (status == 0) {
        uv_read_start((uv_stream_t *)&child->output, kit_stream_alloc, on_read);
        return child;
    }
    ndfc_fail(error, "cannot start it%s%s: %s", *settings->directory ? " in " : "",
              settings->directory, uv_strerror(status));
    uv_close((uv_handle_t *)&child->watchdog, on_closed);
    mcp_child_free(child);
    return NULL;
}
