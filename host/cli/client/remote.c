#include "cli/client/remote.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

#include "base/paths.h"

struct remote {
    uv_loop_t loop;
    wire *control;
    bool gone;
    host_clock *clock;
    store *store;

    wire_call *asking;
    ndfc_value *answer;
    ndfc_error refusal;
};

static remote *remote_of(cli_call *call)
{
    if (!call->remote) {
        call->remote = ndfc_alloc(sizeof *call->remote);
        uv_loop_init(&call->remote->loop);
    }
    return call->remote;
}

uv_loop_t *remote_loop(cli_call *call)
{
    return &remote_of(call)->loop;
}

wire *remote_dial(cli_call *call, wire_role role, const char *socket, const wire_handlers *handlers,
                  void *context, ndfc_error *error)
{
    char *folder = paths_state_dir(call->state_dir);
    char *path = ndfc_format("%s/%s", folder, socket);
    wire *dialled = wire_dial(remote_loop(call), role, path, handlers, context, NULL);
    if (!dialled && access(path, W_OK) != 0 && errno != ENOENT)
        ndfc_fail(error, "cannot reach the host in %s: %s", folder, strerror(errno));
    else if (!dialled)
        ndfc_fail(error,
                  "no host is running in %s\n"
                  "Start one with `ndfc-host`, or name its folder with --state-dir.",
                  folder);
    free(path);
    free(folder);
    return dialled;
}

static void peers_changed(void *context, size_t peers)
{
    remote *host = context;
    host->gone = peers == 0;
}

wire *remote_control(cli_call *call, ndfc_error *error)
{
    static const wire_handlers handlers = {.peers_changed = peers_changed};
    remote *host = remote_of(call);
    if (host->gone) {
        /* Calls that were pending when the host exited fail in this pass of the loop. wire_close
         * would drop them without running their callbacks. */
        uv_run(&host->loop, UV_RUN_NOWAIT);
        wire_close(host->control);
        host->control = NULL;
        host->gone = false;
    }
    if (!host->control)
        host->control = remote_dial(call, WIRE_REQ, PATHS_CONTROL, &handlers, host, error);
    return host->control;
}

static void answered(void *context, wire_outcome outcome, const ndfc_value *frame,
                     const char *problem)
{
    remote *host = context;
    host->asking = NULL;
    if (outcome == WIRE_LOST)
        ndfc_fail(&host->refusal, "the host stopped before it answered");
    else if (outcome != WIRE_ANSWERED)
        ndfc_fail(&host->refusal, "%s", problem);
    else if (ndfc_has(frame, "error"))
        ndfc_fail(&host->refusal, "%s", ndfc_get_text(frame, "error"));
    else
        host->answer = ndfc_share(ndfc_get(frame, "ok"));
}

void remote_interrupt(cli_call *call)
{
    remote *host = remote_of(call);
    if (!host->asking)
        return;
    wire_cancel(host->asking);
    host->asking = NULL;
    ndfc_fail(&host->refusal, "interrupted");
}

ndfc_value *remote_try_take(cli_call *call, const char *method, ndfc_value *params,
                            ndfc_error *error)
{
    remote *host = remote_of(call);
    ndfc_value *request =
        NDFC_MAP({"method", ndfc_text(method)}, {"params", params ? params : ndfc_map()});
    host->answer = NULL;
    ndfc_fail(&host->refusal, "the host's answer to %s is empty", method);
    if (remote_control(call, &host->refusal))
        host->asking = wire_send(host->control, request, answered, host);
    ndfc_free(request);
    while (host->asking)
        uv_run(&host->loop, UV_RUN_ONCE);
    if (!host->answer)
        ndfc_fail(error, "%s", host->refusal.text);
    return host->answer;
}

ndfc_value *remote_ask_take(cli_call *call, const char *method, ndfc_value *params)
{
    ndfc_error error;
    ndfc_value *answer = remote_try_take(call, method, params, &error);
    if (!answer)
        cli_fail("%s", error.text);
    return answer;
}

ndfc_value *remote_add_plugin(cli_call *call, const char *spec)
{
    ndfc_value *params =
        NDFC_MAP({"spec", ndfc_text(spec)}, {"directory", ndfc_text_take(paths_absolute("."))});
    return remote_ask_take(call, "add_plugin", params);
}

store *remote_store(cli_call *call)
{
    remote *host = remote_of(call);
    if (host->store)
        return host->store;
    if (!host->clock)
        host->clock = loop_clock_new(&host->loop);

    char *folder = paths_state_dir(call->state_dir);
    char *path = ndfc_format("%s/" PATHS_DATABASE, folder);
    ndfc_error error;
    if (access(path, F_OK) != 0 && errno == ENOENT)
        ndfc_fail(&error, "no host has run in %s\nName its folder with --state-dir.", folder);
    else
        host->store = store_open_reading(path, host->clock, &error);
    if (!host->store)
        cli_fail("%s", error.text);
    free(path);
    free(folder);
    return host->store;
}

void remote_close(remote *remote)
{
    if (!remote)
        return;
    wire_close(remote->control);
    store_close(remote->store);
    if (remote->clock)
        loop_clock_free(remote->clock);
    uv_run(&remote->loop, UV_RUN_DEFAULT);
    uv_loop_close(&remote->loop);
    free(remote);
}
