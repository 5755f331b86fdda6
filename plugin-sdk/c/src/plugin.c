/* A plugin's life: find the host, serve until it lets go, wind down. */
#include "plugin.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "proto/codec.h"

enum {
    LEAVE_MS = 2000, /* the host kills a plugin 3 s after it let go */
    GRACE_MS = 1000, /* for the plugin's own handles to close after its stop function */
    SIGNAL_STATUS = 128,
    LARGE_BLOCK_SIZE = 1024 * 1024,
};

ndfc_plugin *ndfc_plugin_new(const char *name, void *context)
{
    ndfc_plugin *plugin = ndfc_alloc(sizeof *plugin);
    int result = uv_loop_init(&plugin->loop);
    if (result != 0) {
        ndfc_log("cannot make an event loop: %s", uv_strerror(result));
        exit(EXIT_FAILURE);
    }
    uv_idle_init(&plugin->loop, &plugin->sender);
    plugin->sender.data = plugin;
    plugin->context = context;
    plugin->manifest = NDFC_MAP({"name", ndfc_text(name)}, {"protocol", ndfc_int(CODEC_PROTOCOL)},
                                {"batch", ndfc_bool(true)});
    return plugin;
}

void *ndfc_context(const ndfc_plugin *plugin)
{
    return plugin->context;
}

uv_loop_t *ndfc_loop(const ndfc_plugin *plugin)
{
    return (uv_loop_t *)&plugin->loop;
}

void ndfc_log(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = ndfc_vformat(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", line);
    free(line);
}

/* Watching */

static void on_published(void *context, const char *event, const ndfc_value *params)
{
    ndfc_plugin *plugin = context;
    plugin->watcher(plugin, event, params);
}

void ndfc_watch(ndfc_plugin *plugin, ndfc_watcher *watcher)
{
    plugin->watcher = watcher;
    if (!watcher) {
        wire_close(plugin->events);
        plugin->events = NULL;
    }
    if (!watcher || plugin->events || !plugin->events_path || plugin->stopping)
        return;
    ndfc_error error;
    plugin->events = wire_dial(&plugin->loop, WIRE_SUB, plugin->events_path,
                               &(wire_handlers){.published = on_published}, plugin, &error);
    if (!plugin->events)
        ndfc_log("%s", error.text);
}

/* The end. The link closes first, so that the host gives open calls to the next process and does
 * not receive the errors that stopping causes. */

static void hang_up(ndfc_plugin *plugin)
{
    plugin->leaving = true;
    wire_close(plugin->calls);
    plugin->calls = NULL;
}

void ndfc_leave(ndfc_plugin *plugin)
{
    if (plugin->stopping)
        return;
    hang_up(plugin);
    plugin->stopping = true;
    uv_stop(&plugin->loop);
}

static void on_leave_timeout(void *plugin)
{
    ndfc_leave(plugin);
}

static void quit(ndfc_plugin *plugin, int status)
{
    if (plugin->leaving)
        return;
    plugin->status = status;
    if (!plugin->leave || !plugin->started) {
        ndfc_leave(plugin);
        return;
    }
    hang_up(plugin);
    ndfc_after(plugin, LEAVE_MS, on_leave_timeout, plugin);
    plugin->leave(plugin);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (handle->loop && !uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void end_grace(uv_timer_t *grace)
{
    uv_stop(grace->loop);
}

static void wind_down(ndfc_plugin *plugin)
{
    ndfc_watch(plugin, NULL);
    close_handle((uv_handle_t *)&plugin->stdin_pipe, NULL);
    asks_fail(plugin);
    if (plugin->stop)
        plugin->stop(plugin);
    asks_fail(plugin);
    timers_stop(plugin);

    uv_timer_t grace;
    uv_timer_init(&plugin->loop, &grace);
    uv_timer_start(&grace, end_grace, GRACE_MS, 0);
    uv_unref((uv_handle_t *)&grace);
    uv_run(&plugin->loop, UV_RUN_DEFAULT);

    asks_fail(plugin);
    timers_free(plugin);
    uv_walk(&plugin->loop, close_handle, NULL);
    uv_run(&plugin->loop, UV_RUN_DEFAULT);
    uv_loop_close(&plugin->loop);
}

static void plugin_free(ndfc_plugin *plugin)
{
    calls_free(plugin);
    manifest_free_routes(&plugin->subscriptions);
    manifest_free_routes(&plugin->tools);
    manifest_free_routes(&plugin->commands);
    ndfc_free(plugin->manifest);
    ndfc_free(plugin->setup);
    ndfc_free(plugin->last_report);
    free(plugin->control_path);
    free(plugin->events_path);
    free(plugin);
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Reasons to end */

static void on_peers_changed(void *plugin, size_t peers)
{
    if (peers == 0)
        quit(plugin, EXIT_SUCCESS);
}

/* The exit status lets a host that started the plugin tell a kill from a crash. */
static void on_signal(uv_signal_t *handle, int number)
{
    quit(handle->data, variable("NDFC_SOCKET") ? SIGNAL_STATUS + number : EXIT_SUCCESS);
}

static void watch_signals(ndfc_plugin *plugin)
{
    static const int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < NDFC_COUNT(numbers); i++) {
        uv_signal_init(&plugin->loop, &plugin->signals[i]);
        plugin->signals[i].data = plugin;
        uv_signal_start(&plugin->signals[i], on_signal, numbers[i]);
        uv_unref((uv_handle_t *)&plugin->signals[i]);
    }
    signal(SIGPIPE, SIG_IGN);
}

static void lend_buffer(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer)
{
    (void)handle;
    (void)wanted;
    static char discarded[64];
    *buffer = uv_buf_init(discarded, sizeof discarded);
}

static void on_stdin(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    (void)buffer;
    if (size < 0)
        quit(stream->data, EXIT_SUCCESS);
}

static void watch_stdin(ndfc_plugin *plugin)
{
    if (uv_guess_handle(STDIN_FILENO) != UV_NAMED_PIPE)
        return;
    uv_pipe_init(&plugin->loop, &plugin->stdin_pipe, 0);
    plugin->stdin_pipe.data = plugin;
    if (uv_pipe_open(&plugin->stdin_pipe, STDIN_FILENO) == 0)
        uv_read_start((uv_stream_t *)&plugin->stdin_pipe, lend_buffer, on_stdin);
}

/* Finding the host */

static char *find_control(void)
{
    if (variable("NDFC_CONTROL"))
        return ndfc_strdup(variable("NDFC_CONTROL"));
    if (variable("NDFC_STATE_DIR"))
        return ndfc_format("%s/control.sock", variable("NDFC_STATE_DIR"));
    if (variable("XDG_STATE_HOME"))
        return ndfc_format("%s/ndfc-host/control.sock", variable("XDG_STATE_HOME"));
    const char *home = variable("HOME");
    return ndfc_format("%s/.local/state/ndfc-host/control.sock", home ? home : ".");
}

static void serve(ndfc_plugin *plugin, const char *socket, const char *events)
{
    plugin->events_path = ndfc_strdup(events);
    ndfc_watch(plugin, plugin->watcher);
    wire_handlers handlers = {.peers_changed = on_peers_changed, .requested = calls_receive};
    ndfc_error error;
    plugin->calls = wire_dial(&plugin->loop, WIRE_REP, socket, &handlers, plugin, &error);
    if (plugin->calls)
        return;
    ndfc_log("%s", error.text);
    quit(plugin, EXIT_FAILURE);
}

static void on_attached(void *context, const ndfc_value *answer, const char *error)
{
    ndfc_plugin *plugin = context;
    if (plugin->stopping)
        return;
    if (!error) {
        serve(plugin, ndfc_get_text(answer, "socket"), ndfc_get_text(answer, "events"));
        return;
    }
    ndfc_log("cannot attach to a host: %s", error);
    ndfc_log("Start ndfc-host, or set NDFC_STATE_DIR to the state folder of one that runs.");
    quit(plugin, EXIT_FAILURE);
}

int ndfc_run(ndfc_plugin *plugin)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    /* Left alone, glibc raises this threshold to the size of the first picture that is freed, and
     * then keeps the memory of later pictures. */
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_SIZE);
    watch_signals(plugin);
    plugin->control_path = find_control();
    if (variable("NDFC_SOCKET")) {
        watch_stdin(plugin);
        serve(plugin, variable("NDFC_SOCKET"), variable("NDFC_EVENTS"));
    } else {
        ndfc_ask_take(plugin, "attach", NULL, on_attached, plugin);
    }
    uv_run(&plugin->loop, UV_RUN_DEFAULT);
    plugin->leaving = true;
    plugin->stopping = true;
    wind_down(plugin);
    int status = plugin->status;
    plugin_free(plugin);
    return status;
}
