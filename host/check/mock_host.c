#include "check/mock_host.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/codes.h>
#include <uv.h>

#include "base/scratch.h"
#include "chat/inbox/limits.h"
#include "check/sample.h"
#include "plugin/process.h"

enum {
    MOST_BAD_REQUESTS = 20,
    MOST_JOBS = 20,
};

struct mock_host {
    uv_loop_t loop;
    const config *config;
    char *folder;
    host_clock *clock;
    process_env *env;
    wire *control;
    wire *events;
    ndfc_value *bad_requests;
    ndfc_value *jobs;

    process *process; /* NULL once it has ended */
    ndfc_value *manifest;
    char *end; /* why it has ended */
    bool ended_cleanly;

    bool awaited; /* what the loop runs for has not yet come */
    timer *deadline;
    bool answered;
    ndfc_value *reply;
    ndfc_error problem; /* of the call, should it not be answered */
};

/* The mock of the host's methods */

static ndfc_value *refuse_request(mock_host *host, const char *problem)
{
    if (!ndfc_holds_text(host->bad_requests, problem) &&
        ndfc_count(host->bad_requests) < MOST_BAD_REQUESTS)
        ndfc_push_take(host->bad_requests, ndfc_text(problem));
    return NDFC_MAP({"error", ndfc_text(problem)});
}

static bool check_request(const schema_shape *method, const ndfc_value *params, ndfc_error *error)
{
    return schema_check(method, params, error) &&
           (strcmp(method->name, "send") != 0 || limits_check_send(params, error)) &&
           (strcmp(method->name, "save_document") != 0 || limits_check_document(params, error)) &&
           (strcmp(method->name, "schedule") != 0 || limits_check_schedule(params, error));
}

static ndfc_value *accept_request(mock_host *host, const schema_shape *method,
                                  const ndfc_value *params)
{
    if (strcmp(method->name, "schedule") == 0) {
        const char *key = ndfc_get_text(params, "key");
        ndfc_unset(host->jobs, key);
        if ((ndfc_get(params, "at") || ndfc_get(params, "cron")) &&
            ndfc_count(host->jobs) < MOST_JOBS)
            ndfc_set(host->jobs, key, params);
    }
    return NDFC_MAP({"ok", sample_answer(method, params)});
}

static ndfc_value *answer_request(mock_host *host, const ndfc_value *request)
{
    const char *name = ndfc_get_text(request, "method");
    const schema_shape *method = schema_method(name);
    const ndfc_value *params = ndfc_get(request, "params");
    ndfc_error error;
    if (!method)
        ndfc_fail(&error, "there is no method \"%s\"", name);
    else if (!check_request(method, params, &error))
        ndfc_fail(&error, "%s: %s", name, error.text);
    else if (strcmp(name, "post") == 0 && *host->config->file) /* it may be a real message */
        return NDFC_MAP({"error", ndfc_text("try again: plugin check stores no messages")},
                        {"code", ndfc_text(NDFC_CODE_AGAIN)});
    else
        return accept_request(host, method, params);
    return refuse_request(host, error.text);
}

static void on_request(void *host, wire_request *request, const ndfc_value *frame,
                       const char *problem)
{
    ndfc_value *answer = NULL;
    if (problem) {
        answer = refuse_request(host, problem);
    } else if (ndfc_type_of(frame) != NDFC_TYPE_LIST) {
        answer = answer_request(host, frame);
    } else {
        answer = ndfc_list();
        for (size_t i = 0; i < ndfc_count(frame); i++)
            ndfc_push_take(answer, answer_request(host, ndfc_at(frame, i)));
    }
    wire_answer(request, answer);
    ndfc_free(answer);
}

const ndfc_value *mock_host_bad_requests(const mock_host *host)
{
    return host->bad_requests;
}

const ndfc_value *mock_host_jobs(const mock_host *host)
{
    return host->jobs;
}

/* The process */

static void on_step(void *context, process *process)
{
    mock_host *host = context;
    ndfc_replace_take(&host->manifest, ndfc_share(process_manifest(process)));
    host->awaited = false;
    uv_stop(&host->loop);
}

static void on_ended(void *context, process *process, const process_end *end)
{
    (void)process;
    mock_host *host = context;
    host->process = NULL;
    host->ended_cleanly = end->clean;
    ndfc_assign(&host->end, end->reason);
    uv_stop(&host->loop);
}

/* False if the process ended first. */
static bool await(mock_host *host, ndfc_error *error)
{
    host->awaited = true;
    while (host->awaited && host->process)
        uv_run(&host->loop, UV_RUN_DEFAULT);
    return !host->awaited || ndfc_fail(error, "%s", host->end);
}

bool mock_host_hello(mock_host *host, const char *spec, ndfc_error *error)
{
    static const process_handlers handlers = {on_step, on_step, on_ended};
    process_plan plan = {.spec = spec, .handlers = &handlers, .context = host};
    host->process = process_start(host->env, &plan, error);
    return host->process && await(host, error);
}

static bool init_take(mock_host *host, ndfc_value *setup, ndfc_error *error)
{
    ndfc_set_take(setup, "state_dir", ndfc_text(host->folder));
    ndfc_set_take(setup, "seed", ndfc_int(1));
    if (host->process)
        process_init(host->process, setup);
    ndfc_free(setup);
    return await(host, error);
}

bool mock_host_init(mock_host *host, ndfc_value *warnings, ndfc_error *error)
{
    ndfc_value *setup = config_for_plugin(host->config, host->manifest, warnings, error);
    if (!setup)
        return false;
    /* A token that happens to be in the environment must not take the plugin to a real service. */
    if (!*host->config->file)
        ndfc_set_take(setup, "secrets", ndfc_map());
    return init_take(host, setup, error);
}

bool mock_host_init_dry(mock_host *host, ndfc_error *error)
{
    ndfc_value *setup = config_for_plugin(host->config, host->manifest, NULL, error);
    if (!setup)
        return false;
    const ndfc_value *given = ndfc_get(setup, "secrets");
    ndfc_value *secrets = ndfc_copy(given);
    for (size_t i = 0; i < ndfc_count(given); i++)
        if (!ndfc_size(ndfc_at(given, i)))
            ndfc_set_take(secrets, ndfc_key_at(given, i), ndfc_text("placeholder"));
    ndfc_set_take(setup, "secrets", secrets);
    ndfc_set_take(setup, "dry", ndfc_bool(true));
    return init_take(host, setup, error);
}

const ndfc_value *mock_host_manifest(const mock_host *host)
{
    return host->manifest;
}

const char *mock_host_remark(const mock_host *host)
{
    if (host->process)
        return process_note(host->process);
    return host->end ? host->end : "";
}

bool mock_host_is_running(const mock_host *host)
{
    return host->process != NULL;
}

static void on_reply(void *context, wire_outcome outcome, const ndfc_value *frame,
                     const char *problem)
{
    mock_host *host = context;
    if (outcome == WIRE_LOST)
        return; /* the end of the process follows, and tells why */
    host->answered = !problem;
    host->reply = ndfc_share(frame);
    if (problem)
        ndfc_fail(&host->problem, "gave a reply that cannot be read: %s", problem);
    host->awaited = false;
    uv_stop(&host->loop);
}

static void on_deadline(void *context)
{
    mock_host *host = context;
    host->deadline = NULL;
    if (host->process && host->awaited)
        process_kill(host->process, host->problem.text);
}

bool mock_host_call(mock_host *host, const ndfc_value *frame, int64_t timeout_ms,
                    ndfc_value **reply, ndfc_error *error)
{
    wire *wire = host->process ? process_wire(host->process) : NULL;
    if (wire)
        wire_send(wire, frame, on_reply, host);
    ndfc_fail(&host->problem, "gave no reply with the request's id within %" PRId64 " ms",
              timeout_ms);
    clock_arm(host->clock, &host->deadline, timeout_ms, on_deadline, host);
    bool came = await(host, error);
    clock_cancel(host->clock, &host->deadline);
    *reply = host->reply;
    host->reply = NULL;
    return came && (host->answered || ndfc_fail(error, "%s", host->problem.text));
}

bool mock_host_stop(mock_host *host, ndfc_error *error)
{
    if (host->process)
        process_stop(host->process);
    await(host, error);
    return host->ended_cleanly;
}

/* The folder and its sockets */

static bool open_sockets(mock_host *host, ndfc_error *error)
{
    host->env = process_env_new(&host->loop, host->clock, host->folder, error);
    if (!host->env)
        return false;
    host->env->secret_variables = config_secret_variables(host->config);
    host->control = wire_listen(&host->loop, WIRE_REP, host->env->control_path,
                                &(wire_handlers){.requested = on_request}, host, error);
    if (host->control)
        host->events =
            wire_listen(&host->loop, WIRE_PUB, host->env->events_path, NULL, NULL, error);
    return host->events != NULL;
}

mock_host *mock_host_new(const config *config, ndfc_error *error)
{
    char *folder = scratch_new(error);
    if (!folder)
        return NULL;
    mock_host *host = ndfc_alloc(sizeof *host);
    uv_loop_init(&host->loop);
    host->config = config;
    host->folder = folder;
    host->clock = loop_clock_new(&host->loop);
    host->bad_requests = ndfc_list();
    host->jobs = ndfc_map();
    if (open_sockets(host, error))
        return host;
    mock_host_free(host);
    return NULL;
}

void mock_host_free(mock_host *host)
{
    if (!host)
        return;
    mock_host_stop(host, NULL);
    wire_close(host->control);
    wire_close(host->events);
    process_env_free(host->env);
    loop_clock_free(host->clock);
    uv_run(&host->loop, UV_RUN_DEFAULT);
    uv_loop_close(&host->loop);
    ndfc_free(host->bad_requests);
    ndfc_free(host->jobs);
    ndfc_free(host->manifest);
    free(host->end);
    scratch_free(host->folder);
    free(host);
}
