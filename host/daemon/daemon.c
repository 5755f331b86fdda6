/* The daemon's life: open the parts, serve, stop. */
#include "daemon/daemon.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/paths.h"
#include "daemon/lock.h"
#include "daemon/parts.h"
#include "llm/client.h"
#include "store/background.h"

enum {
    EXIT_MISCONFIGURED = 2,
    DRAIN_MS = 10 * 1000,
    RESERVED_DESCRIPTORS = 160, /* for the store, the plugins, their restarts and subcommands */
    DESCRIPTORS_PER_CALL = 3,   /* a model call has that many while its host's name is looked up */
};

static int fail(int exit_code, const char *problem)
{
    log_error("%s", problem);
    return exit_code;
}

/* Stopping */

static void on_plugins_stopped(void *context)
{
    host *host = context;
    chat *chat = host->chat;
    host->chat = NULL;
    chat_free(chat);
    uv_stop(&host->loop);
}

/* The chat stops first, so that no turn can go on without a plugin that has left. It is freed last,
 * since adapters hand over what they have read as they leave. */
static void stop_now(void *context)
{
    host *host = context;
    host->stop_timer = NULL;
    host->state = HOST_STOPPING;
    chat_stop(host->chat);
    supervisor_stop(host->supervisor, on_plugins_stopped, host);
}

static void on_drained(void *context)
{
    host *host = context;
    if (host->state == HOST_DRAINING)
        clock_arm(host->clock, &host->stop_timer, 0, stop_now, host);
}

/* A second request to stop no longer waits for the chat to drain. */
static void stop(host *host)
{
    if (host->state >= HOST_DRAINING) {
        on_drained(host);
        return;
    }
    host->state = HOST_DRAINING;
    model_checks_stop(host);
    clock_arm(host->clock, &host->stop_timer, DRAIN_MS, stop_now, host);
    chat_drain(host->chat, on_drained, host);
}

static void on_signal(uv_signal_t *handle, int number)
{
    if (number == SIGHUP) {
        settings_reload(handle->data);
        return;
    }
    log_info("stopping");
    stop(handle->data);
}

/* Starting */

static void tell_starter(void *context)
{
    host *host = context;
    if (!host->options->started || host->has_told_starter || host->state >= HOST_DRAINING)
        return;
    host->has_told_starter = true;
    ndfc_value *plugins = supervisor_status(host->supervisor);
    ndfc_value *settings = settings_describe(host);
    if (!host->options->started(host->options->context, plugins, settings)) {
        host->exit_code = EXIT_FAILURE;
        stop(host);
    }
    ndfc_free(settings);
    ndfc_free(plugins);
}

static void on_plugins_ready(void *context)
{
    host *host = context;
    if (host->state != HOST_STARTING)
        return;
    host->state = HOST_READY;
    settings_check_sections(host);
    chat_start(host->chat);
    troubles_announce(host->troubles);
    fputs("ndfc-host ready\n", stderr);
    tell_starter(host);
}

static void on_misconfigured(void *context, const char *problem)
{
    host *host = context;
    host->exit_code = fail(EXIT_MISCONFIGURED, problem);
    stop(host);
}

static void catch_signals(host *host)
{
    static const int numbers[NDFC_COUNT(host->signals)] = {SIGTERM, SIGINT, SIGHUP};
    /* These would kill the host, and write() reports the same failures as errors. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < NDFC_COUNT(numbers); i++) {
        uv_signal_init(&host->loop, &host->signals[i]);
        host->signals[i].data = host;
        uv_signal_start(&host->signals[i], on_signal, numbers[i]);
    }
}

/* Each model call in flight has a socket, and the usual soft limit is 1,024. */
static void allow_many_descriptors(void)
{
    const rlim_t plenty = 65536;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= plenty)
        return;
    limit.rlim_cur = limit.rlim_max < plenty ? limit.rlim_max : plenty;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static size_t most_model_calls(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < RESERVED_DESCRIPTORS + DESCRIPTORS_PER_CALL)
        return 1;
    return (limit.rlim_cur - RESERVED_DESCRIPTORS) / DESCRIPTORS_PER_CALL;
}

static bool open_state(host *host, ndfc_error *error)
{
    host->lock = lock_state_dir(host->state_dir, error);
    if (host->lock < 0)
        return false;
    char *database = ndfc_format("%s/" PATHS_DATABASE, host->state_dir);
    mode_t usual = umask(077); /* for this file alone, since plugins inherit the mask */
    host->store = store_open(database, host->clock, error);
    umask(usual);
    free(database);
    if (!host->store)
        return false;
    store_set_durability(host->store, host->config->host.full_durability);
    store_use_worker_take(host->store, loop_worker_new(&host->loop));
    return true;
}

static bool open_sockets(host *host, ndfc_error *error)
{
    host->env = process_env_new(&host->loop, host->clock, host->state_dir, error);
    if (host->env)
        host->broadcast = broadcast_new(&host->loop, host->env->events_path, host->hooks, error);
    if (host->broadcast)
        host->control = control_new(&host->loop, host->env->control_path, error);
    return host->control != NULL;
}

static uint64_t choose_seed(const daemon_options *options)
{
    uint64_t seed = options->seed;
    if (!options->has_seed)
        uv_random(NULL, NULL, &seed, sizeof seed, 0, NULL);
    return seed;
}

static void start(host *host)
{
    const daemon_options *options = host->options;
    uint64_t seed = choose_seed(options);
    stored_troubles_open(host);
    host->model =
        model_client_new_limited(&host->loop, host->clock, host->config, most_model_calls());
    model_client_report_to(host->model, host->troubles);
    host->folder = (state_folder){host->state_dir, host->store};
    host->chat = chat_new(&(chat_setup){
        .config = host->config,
        .clock = host->clock,
        .store = host->store,
        .hooks = host->hooks,
        .model = host->model,
        .troubles = host->troubles,
        .seed = seed,
        .files = erase_files_in(&host->folder),
    });
    host->supervisor = supervisor_new(&(supervisor_setup){
        .env = host->env,
        .hooks = host->hooks,
        .troubles = host->troubles,
        .config = host->config,
        .state_dir = host->state_dir,
        .seed = seed,
        .specs = options->plugins,
        .no_default_plugins = options->no_default_plugins,
        .watch = options->watch,
        .ready = on_plugins_ready,
        .misconfigured = on_misconfigured,
        .held = tell_starter,
        .context = host,
    });
    requests_offer(host);
    settings_watch(host);
}

static int serve(host *host)
{
    ndfc_error error;
    if (!settings_load(host, &error))
        return fail(EXIT_MISCONFIGURED, error.text);
    if (!open_state(host, &error) || !open_sockets(host, &error))
        return fail(EXIT_FAILURE, error.text);
    log_info("ndfc-host " NDFC_VERSION " starts, with the config %s and its state in %s",
             host->config_file, host->state_dir);
    start(host);
    uv_run(&host->loop, UV_RUN_DEFAULT);
    return host->exit_code;
}

static void close_parts(host *host)
{
    watch_free(host->config_watch);
    ndfc_free(host->watched_files);
    supervisor_free(host->supervisor);
    if (host->model)
        model_client_free(host->model);
    troubles_free(host->troubles);
    control_free(host->control);
    broadcast_free(host->broadcast);
    process_env_free(host->env);
    hooks_free(host->hooks);
    store_close(host->store);
    for (size_t i = 0; i < NDFC_COUNT(host->signals); i++)
        uv_close((uv_handle_t *)&host->signals[i], NULL);
    uv_run(&host->loop, UV_RUN_DEFAULT);
    uv_loop_close(&host->loop);
    loop_clock_free(host->clock);
    if (host->lock >= 0)
        close(host->lock);
    config_free(host->config);
    changes_free(host->changes);
    chat_methods_free(host->chat_methods);
    free(host->state_dir);
    free(host->data_dir);
    free(host->config_file);
}

int daemon_run(const daemon_options *options)
{
    host host = {
        .options = options,
        .config_file = paths_config_file(options->config_file),
        .data_dir = paths_data_dir(),
        .state_dir = paths_state_dir(options->state_dir),
        .lock = -1,
    };
    allow_many_descriptors();
    uv_loop_init(&host.loop);
    catch_signals(&host);
    host.clock = loop_clock_new(&host.loop);
    host.hooks = hooks_new(host.clock);
    host.began_us = clock_ticks_us(host.clock);
    int exit_code = serve(&host);
    close_parts(&host);
    return exit_code;
}
