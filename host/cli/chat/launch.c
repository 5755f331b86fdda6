#include "cli/chat/launch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

#include "cli/remote.h"
#include "daemon/paths.h"

enum {
    KEPT_LINES = 24
};

struct launch {
    console *console;
    const char *platform;
    uv_process_t process;
    uv_pipe_t output;
    int open_handles;
    char block[4096];
    ndfc_buffer line;
    FILE *log;
    char *log_path;
    char *printed[KEPT_LINES]; /* the latest lines from plugins that were not shown */
    size_t printed_count;
    bool whole_log;
    bool faulty_start;
    bool ready;
    bool exited;
    int64_t exit_code;
};

/* The log */

/* What follows the date and the time, or NULL for a line that is no log entry. */
static const char *log_entry(const char *line)
{
    struct tm unused;
    return strptime(line, "%Y-%m-%d %H:%M:%S ", &unused);
}

/* The chat reports its own failed turns, whoever started the host. */
static bool is_told_by_chat(const launch *launch, const char *entry)
{
    static const char *const openings[] = {"warning: ", "error: no answer in "};
    bool told = false;
    for (size_t i = 0; i < NDFC_COUNT(openings) && !told; i++) {
        char *opening = ndfc_format("%s%s:", openings[i], launch->platform);
        told = strstr(entry, opening) == entry;
        free(opening);
    }
    return told;
}

/* A complaint about a plugin comes with what that plugin printed last, such as a traceback. */
static void show_last_words(launch *launch, const char *complaint)
{
    const char *subject = strstr(complaint, ": plugin ");
    if (!subject)
        return;
    subject += strlen(": plugin ");
    char *opening = ndfc_format("info: [%.*s] ", (int)strcspn(subject, " ,"), subject);
    for (size_t i = 0; i < KEPT_LINES; i++) {
        char **kept = &launch->printed[(launch->printed_count + i) % KEPT_LINES];
        if (!*kept || strstr(*kept, opening) != *kept)
            continue;
        console_remark(launch->console, STYLE_FAINT, "%s", *kept + strlen("info: "));
        ndfc_assign(kept, NULL);
    }
    free(opening);
}

static void show_entry(launch *launch, const char *entry)
{
    bool error = strstr(entry, "error: ") == entry;
    if (error || strstr(entry, "warning: ") == entry) {
        launch->faulty_start = launch->faulty_start || (error && !launch->ready);
        show_last_words(launch, entry);
        console_remark(launch->console, error ? STYLE_BAD : STYLE_WARNING, "%s", entry);
    } else if (launch->whole_log) {
        console_remark(launch->console, STYLE_FAINT, "%s", entry);
    } else if (strstr(entry, "info: [") == entry) {
        ndfc_assign(&launch->printed[launch->printed_count++ % KEPT_LINES], entry);
    }
}

static void show_line(launch *launch, const char *line)
{
    const char *entry = log_entry(line);
    if (strcmp(line, "ndfc-host ready") == 0)
        launch->ready = true;
    else if (!entry)
        console_remark(launch->console, STYLE_BAD, "%s", line);
    else if (!is_told_by_chat(launch, entry))
        show_entry(launch, entry);
}

static void lend_block(uv_handle_t *output, size_t suggested, uv_buf_t *block)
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
    if (size < 0) {
        uv_close((uv_handle_t *)output, on_closed);
        return;
    }
    if (launch->log) {
        fwrite(block->base, 1, (size_t)size, launch->log);
        fflush(launch->log);
    }
    for (ssize_t i = 0; i < size; i++) {
        if (block->base[i] != '\n') {
            ndfc_buffer_add(&launch->line, &block->base[i], 1);
        } else if (launch->line.size > 0) {
            show_line(launch, launch->line.data);
            launch->line.size = 0;
        }
    }
}

void launch_show_log(launch *launch, bool whole)
{
    launch->whole_log = whole;
}

/* The process */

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
    char **arguments = ndfc_alloc((ndfc_count(words) + 1) * sizeof *arguments);
    for (size_t i = 0; i < ndfc_count(words); i++)
        arguments[i] = (char *)ndfc_as_text(ndfc_at(words, i));
    uv_stdio_container_t streams[] = {
        {.flags = UV_IGNORE},
        {.flags = UV_IGNORE},
        {.flags = UV_CREATE_PIPE | UV_WRITABLE_PIPE, .data.stream = (uv_stream_t *)&launch->output},
    };
    const uv_process_options_t options = {
        .exit_cb = on_process_exit,
        .file = arguments[0],
        .args = arguments,
        .flags = UV_PROCESS_DETACHED, /* out of the reach of Ctrl-C and Ctrl-Z */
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
    launch->platform = platform;
    launch->open_handles = 2;
    launch->process.data = launch;
    launch->output.data = launch;
    char *folder = paths_state_dir(call->state_dir);
    launch->log_path = ndfc_format("%s/chat.log", folder);
    launch->log = fopen(launch->log_path, "we");
    free(folder);

    uv_pipe_init(remote_loop(call), &launch->output, 0);
    int result = spawn(launch, call);
    if (result == 0) {
        uv_read_start((uv_stream_t *)&launch->output, lend_block, on_output);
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
    while (!launch->ready && launch->open_handles > 0 && !console_is_stopped(launch->console))
        console_wait(launch->console);
    if (launch->ready)
        return CLI_OK;
    if (launch->exited)
        console_remark(launch->console, STYLE_BAD, "The host did not start. Its log is %s",
                       launch->log_path);
    return launch->exit_code == CLI_MISUSED ? CLI_MISUSED : CLI_FAILED;
}

bool launch_had_errors(const launch *launch)
{
    return launch->faulty_start;
}

void launch_free(launch *launch)
{
    if (!launch)
        return;
    if (!launch->exited)
        uv_process_kill(&launch->process, SIGTERM);
    while (launch->open_handles > 0)
        console_wait(launch->console);
    if (launch->log)
        fclose(launch->log);
    for (size_t i = 0; i < KEPT_LINES; i++)
        free(launch->printed[i]);
    free(launch->log_path);
    free(launch->line.data);
    free(launch);
}
