#include "cli/chat/launch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include <uv.h>

#include "base/paths.h"
#include "cli/chat/host_log.h"
#include "cli/client/remote.h"
#include "proto/program.h"

struct launch {
    console *console;
    uv_process_t process;
    uv_pipe_t output;
    int open_handles;
    char block[4096];
    host_log host_log;
    bool exited;
    int64_t exit_code;
};

static void allocate_buffer(uv_handle_t *output, size_t suggested, uv_buf_t *block)
{
    (void)suggested;
    launch *launch = output->data;
    *block = uv_buf_init(launch->block, sizeof launch->block);
}

static void on_closed(uv_handle_t *handle)
{
    launch *launch = handle->data;
    launch->open_handles--;
}

static void on_output(uv_stream_t *output, ssize_t size, const uv_buf_t *block)
{
    launch *launch = output->data;
    if (size < 0)
        uv_close((uv_handle_t *)output, on_closed);
    else
        host_log_add(&launch->host_log, block->base, (size_t)size);
}

static void on_process_exit(uv_process_t *process, int64_t exit_code, int signal)
{
    (void)signal;
    launch *launch = process->data;
    launch->exited = true;
    launch->exit_code = exit_code;
    uv_close((uv_handle_t *)process, on_closed);
}

static ndfc_value *command_line(const cli_call *call)
{
    static const char *const passed_on[] = {"config", "state-dir", "no-default-plugins", "seed",
                                            "watch"};
    ndfc_value *words =
        NDFC_LIST(ndfc_text_take(paths_executable()), ndfc_textf("--parent=%d", getpid()));
    for (size_t i = 0; i < NDFC_COUNT(passed_on); i++) {
        const ndfc_value *value = ndfc_get(call->flags, passed_on[i]);
        if (ndfc_type_of(value) == NDFC_TYPE_BOOL)
            ndfc_push_take(words, ndfc_textf("--%s", passed_on[i]));
        else if (ndfc_type_of(value) == NDFC_TYPE_INT)
            ndfc_push_take(words, ndfc_textf("--%s=%" PRId64, passed_on[i], ndfc_as_int(value)));
        else if (value)
            ndfc_push_take(words, ndfc_textf("--%s=%s", passed_on[i], ndfc_as_text(value)));
    }
    const ndfc_value *plugins = ndfc_get(call->flags, "plugin");
    for (size_t i = 0; i < ndfc_count(plugins); i++)
        ndfc_push_take(words, ndfc_textf("--plugin=%s", ndfc_as_text(ndfc_at(plugins, i))));
    return words;
}

static int spawn(launch *launch, cli_call *call)
{
    ndfc_value *words = command_line(call);
    char **arguments = program_vector(words);
    uv_stdio_container_t streams[] = {
        {.flags = UV_IGNORE},
        {.flags = UV_IGNORE},
        {.flags = UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&launch->output},
    };
    const uv_process_options_t options = {
        .exit_cb = on_process_exit,
        .file = arguments[0],
        .args = arguments,
        .flags = UV_PROCESS_DETACHED, /* so that Ctrl-C and Ctrl-Z do not signal it */
        .stdio = streams,
        .stdio_count = NDFC_COUNT(streams),
    };
    int result = uv_spawn(remote_loop(call), &launch->process, &options);
    free(arguments);
    ndfc_free(words);
    return result;
}

launch *launch_new(cli_call *call, console *console, const char *platform, ndfc_error *error)
{
    launch *launch = ndfc_alloc(sizeof *launch);
    launch->console = console;
    launch->open_handles = 2;
    launch->process.data = launch;
    launch->output.data = launch;
    char *folder = paths_state_dir(call->state_dir);
    host_log_open(&launch->host_log, console, platform, folder);
    free(folder);

    uv_pipe_init(remote_loop(call), &launch->output, 0);
    int result = spawn(launch, call);
    if (result == 0) {
        uv_read_start((uv_stream_t *)&launch->output, allocate_buffer, on_output);
        return launch;
    }
    ndfc_fail(error, "cannot start a host: %s", uv_strerror(result));
    on_process_exit(&launch->process, 0, 0);
    uv_close((uv_handle_t *)&launch->output, on_closed);
    launch_free(launch);
    return NULL;
}

cli_exit launch_await(launch *launch)
{
    while (!launch->host_log.ready && launch->open_handles > 0 &&
           !console_is_stopped(launch->console))
        console_wait(launch->console);
    if (launch->host_log.ready)
        return CLI_OK;
    if (launch->exited)
        console_remark(launch->console, STYLE_BAD, "The host did not start. Its log is %s",
                       launch->host_log.path);
    return launch->exit_code == CLI_MISUSED ? CLI_MISUSED : CLI_FAILED;
}

bool launch_had_errors(const launch *launch)
{
    return launch->host_log.failed_at_start;
}

void launch_show_log(launch *launch, bool whole)
{
    launch->host_log.whole = whole;
}

void launch_free(launch *launch)
{
    if (!launch)
        return;
    if (!launch->exited)
        uv_process_kill(&launch->process, SIGTERM);
    while (launch->open_handles > 0)
        console_wait(launch->console);
    host_log_close(&launch->host_log);
    free(launch);
}
