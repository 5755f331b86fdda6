#include "cli/remote.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

#include "daemon/paths.h"

struct remote {
    uv_loop_t loop;
    wire *control;
    bool waiting;
    ndfc_value *answer;
};

wire *remote_dial(const cli_call *call, struct uv_loop_s *loop, wire_role role, const char *socket,
                  const wire_handlers *handlers, void *context, ndfc_error *error)
{
    static const wire_handlers no_handlers = {0};
    char *folder = paths_state_dir(call->state_dir);
    char *path = ndfc_format("%s/%s", folder, socket);
    wire *dialled = wire_dial(loop, role, path, handlers ? handlers : &no_handlers, context, NULL);
    if (!dialled && access(path, W_OK) != 0 && errno != ENOENT)
        ndfc_fail(error, "cannot reach the host in %s: %s", folder, strerror(errno));
    else if (!dialled)
        ndfc_fail(error,
                  "no host is running in %s\nStart one with `ndfc-host`, or name its folder with "
                  "--state-dir.",
                  folder);
    free(path);
    free(folder);
    return dialled;
}

const char *remote_refusal(wire_outcome outcome, const ndfc_value *frame, const char *problem)
{
    switch (outcome) {
    case WIRE_ANSWERED:
        return ndfc_has(frame, "error") ? ndfc_get_text(frame, "error") : NULL;
    case WIRE_LOST:
        return "the host stopped before it answered";
    case WIRE_UNREADABLE:
    case WIRE_REFUSED:
        break;
    }
    return problem;
}

static void answered(void *context, wire_outcome outcome, const ndfc_value *frame,
                     const char *problem)
{
    remote *host = context;
    const char *refusal = remote_refusal(outcome, frame, problem);
    if (refusal)
        cli_fail("%s", refusal);
    host->answer = refusal ? NULL : ndfc_share(ndfc_get(frame, "ok"));
    host->waiting = false;
}

static bool connect_once(cli_call *call, ndfc_error *error)
{
    if (!call->remote) {
        call->remote = ndfc_alloc(sizeof *call->remote);
        uv_loop_init(&call->remote->loop);
    }
    remote *host = call->remote;
    if (!host->control)
        host->control = remote_dial(call, &host->loop, WIRE_REQ, PATHS_CONTROL, NULL, NULL, error);
    return host->control;
}

ndfc_value *remote_ask_take(cli_call *call, const char *method, ndfc_value *params)
{
    ndfc_error error;
    if (!connect_once(call, &error)) {
        cli_fail("%s", error.text);
        ndfc_free(params);
        return NULL;
    }
    remote *host = call->remote;
    ndfc_value *request =
        NDFC_MAP({"method", ndfc_text(method)}, {"params", params ? params : ndfc_map()});
    host->waiting = true;
    wire_send(host->control, request, answered, host);
    ndfc_free(request);
    while (host->waiting)
        uv_run(&host->loop, UV_RUN_ONCE);
    return host->answer;
}

void remote_close(remote *remote)
{
    if (!remote)
        return;
    wire_close(remote->control);
    uv_run(&remote->loop, UV_RUN_DEFAULT);
    uv_loop_close(&remote->loop);
    free(remote);
}
