#include "check/stage.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/codes.h>
#include <uv.h>

#include "base/scratch.h"
#include "check/sample.h"
#include "plugin/process.h"

enum {
    MOST_BAD_REQUESTS = 20,
};

struct stage {
    uv_loop_t loop;
    const config *config;
    char *folder;
    host_clock *clock;
    process_site *site;
    wire *control;
    wire *events;
    ndfc_value *bad_requests;

    process *process; /* NULL once it has ended */
    ndfc_value *manifest;
    ndfc_error end;
    bool ended_well;

    bool awaited; /* what the loop runs for has not yet come */
    timer *deadline;
    bool answered;
    ndfc_value *reply;
    ndfc_error problem; /* of the call, should it not be answered */
};

/* The stand-in for the host's methods */

static ndfc_value *refuse_request(stage *stage, const char *problem)
{
    if (!ndfc_holds_text(stage->bad_requests, problem) &&
        ndfc_count(stage->bad_requests) < MOST_BAD_REQUESTS)
        ndfc_push_take(stage->bad_requests, ndfc_text(problem));
    return NDFC_MAP({"error", ndfc_text(problem)});
}

static ndfc_value *answer_request(stage *stage, const ndfc_value *request)
{
    const char *name = ndfc_get_text(request, "method");
    const schema_shape *method = schema_method(name);
    ndfc_error error;
    if (!method)
        ndfc_fail(&error, "there is no method \"%s\"", name);
    else if (!schema_check(method, ndfc_get(request, "params"), &error))
        ndfc_fail(&error, "%s: %s", name, error.text);
    else if (strcmp(name, "post") == 0 && *stage->config->file) /* it may be a real message */
        return NDFC_MAP({"error", ndfc_text("try again: plugin check stores no messages")},
                        {"code", ndfc_text(NDFC_CODE_AGAIN)});
    else
        return NDFC_MAP({"ok", sample_answer(method)});
    return refuse_request(stage, error.text);
}

static void on_request(void *stage, wire_request *request, const ndfc_value *frame,
                       const char *problem)
{
    ndfc_value *answer = NULL;
    if (problem) {
        answer = refuse_request(stage, problem);
    } else if (ndfc_type_of(frame) != NDFC_TYPE_LIST) {
        answer = answer_request(stage, frame);
    } else {
        answer = ndfc_list();
        for (size_t i = 0; i < ndfc_count(frame); i++)
            ndfc_push_take(answer, answer_request(stage, ndfc_at(frame, i)));
    }
    wire_answer(request, answer);
    ndfc_free(answer);
}

const ndfc_value *stage_bad_requests(const stage *stage)
{
    return stage->bad_requests;
}

/* The process */

static void on_step(void *context, process *process)
{
    stage *stage = context;
    ndfc_replace_take(&stage->manifest, ndfc_share(process_manifest(process)));
    stage->awaited = false;
    uv_stop(&stage->loop);
}

static void on_ended(void *context, process *process, const process_end *end)
{
    (void)process;
    stage *stage = context;
    stage->process = NULL;
    stage->ended_well = end->clean;
    ndfc_fail(&stage->end, "%s", end->reason);
    uv_stop(&stage->loop);
}

/* False if the process ended first. */
static bool await(stage *stage, ndfc_error *error)
{
    stage->awaited = true;
    while (stage->awaited && stage->process)
        uv_run(&stage->loop, UV_RUN_DEFAULT);
    return !stage->awaited || ndfc_fail(error, "%s", stage->end.text);
}

bool stage_hello(stage *stage, const char *spec, ndfc_error *error)
{
    static const process_handlers handlers = {on_step, on_step, on_ended};
    process_plan plan = {.spec = spec, .handlers = &handlers, .context = stage};
    stage->process = process_start(stage->site, &plan, error);
    return stage->process && await(stage, error);
}

bool stage_init(stage *stage, ndfc_value *warnings, ndfc_error *error)
{
    ndfc_value *setup = config_for_plugin(stage->config, stage->manifest, warnings, error);
    if (!setup)
        return false;
    /* A token that happens to be in the environment must not take the plugin to a real service. */
    if (!*stage->config->file)
        ndfc_set_take(setup, "secrets", ndfc_map());
    ndfc_set_take(setup, "state_dir", ndfc_text(stage->folder));
    ndfc_set_take(setup, "seed", ndfc_int(1));
    if (stage->process)
        process_init(stage->process, setup);
    ndfc_free(setup);
    return await(stage, error);
}

const ndfc_value *stage_manifest(const stage *stage)
{
    return stage->manifest;
}

bool stage_is_running(const stage *stage)
{
    return stage->process != NULL;
}

static void on_reply(void *context, wire_outcome outcome, const ndfc_value *frame,
                     const char *problem)
{
    stage *stage = context;
    if (outcome == WIRE_LOST)
        return; /* the end of the process follows, and tells why */
    stage->answered = !problem;
    stage->reply = ndfc_share(frame);
    if (problem)
        ndfc_fail(&stage->problem, "gave a reply that cannot be read: %s", problem);
    stage->awaited = false;
    uv_stop(&stage->loop);
}

static void on_deadline(void *context)
{
    stage *stage = context;
    stage->deadline = NULL;
    if (stage->process && stage->awaited)
        process_kill(stage->process, stage->problem.text);
}

bool stage_call(stage *stage, const ndfc_value *frame, int64_t timeout_ms, ndfc_value **reply,
                ndfc_error *error)
{
    wire *wire = stage->process ? process_wire(stage->process) : NULL;
    if (wire)
        wire_send(wire, frame, on_reply, stage);
    ndfc_fail(&stage->problem, "gave no reply with the request's id within %" PRId64 " ms",
              timeout_ms);
    clock_arm(stage->clock, &stage->deadline, timeout_ms, on_deadline, stage);
    bool came = await(stage, error);
    clock_cancel(stage->clock, &stage->deadline);
    *reply = stage->reply;
    stage->reply = NULL;
    return came && (stage->answered || ndfc_fail(error, "%s", stage->problem.text));
}

bool stage_stop(stage *stage, ndfc_error *error)
{
    if (stage->process)
        process_stop(stage->process);
    await(stage, error);
    return stage->ended_well;
}

/* The folder and its sockets */

static bool open_sockets(stage *stage, ndfc_error *error)
{
    stage->site = process_site_new(&stage->loop, stage->clock, stage->folder, error);
    if (!stage->site)
        return false;
    stage->site->secret_variables = config_secret_variables(stage->config);
    stage->control = wire_listen(&stage->loop, WIRE_REP, stage->site->control_path,
                                 &(wire_handlers){.requested = on_request}, stage, error);
    if (stage->control)
        stage->events =
            wire_listen(&stage->loop, WIRE_PUB, stage->site->events_path, NULL, NULL, error);
    return stage->events != NULL;
}

stage *stage_new(const config *config, ndfc_error *error)
{
    char *folder = scratch_new(error);
    if (!folder)
        return NULL;
    stage *stage = ndfc_alloc(sizeof *stage);
    uv_loop_init(&stage->loop);
    stage->config = config;
    stage->folder = folder;
    stage->clock = loop_clock_new(&stage->loop);
    stage->bad_requests = ndfc_list();
    if (open_sockets(stage, error))
        return stage;
    stage_free(stage);
    return NULL;
}

void stage_free(stage *stage)
{
    if (!stage)
        return;
    stage_stop(stage, NULL);
    wire_close(stage->control);
    wire_close(stage->events);
    process_site_free(stage->site);
    loop_clock_free(stage->clock);
    uv_run(&stage->loop, UV_RUN_DEFAULT);
    uv_loop_close(&stage->loop);
    ndfc_free(stage->bad_requests);
    ndfc_free(stage->manifest);
    scratch_free(stage->folder);
    free(stage);
}
