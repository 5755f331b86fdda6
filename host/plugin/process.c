#include "plugin/process.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "hook/hooks.h"
#include "plugin/child.h"
#include "plugin/spec.h"
#include "proto/codec.h"

enum {
    HELLO_MS = 10 * 1000,
    INIT_MS = 30 * 1000,
    /* A plugin that is started by hand has this long to connect. After that it has no deadline,
     * since it may be stopped at a breakpoint. */
    BY_HAND_MS = 60 * 1000,
    LEAVE_MS = 3000,
    /* The end of a process shows as an exit and as a hang-up, in either order. The exit tells why,
     * and the hang-up comes after the last answers, so each waits this long for the other. */
    EXIT_OR_HANG_UP_MS = 500,
    SIGNAL_STATUS = 128,
};

typedef enum process_state {
    STATE_CONNECTING,
    STATE_HELLO,
    STATE_GREETED,
    STATE_INIT,
    STATE_READY,
} process_state;

struct process {
    process_env *env;
    const process_handlers *handlers;
    void *context;
    int64_t handshake_timeout_ms;
    char *socket;
    wire *wire;   /* NULL once it is closed */
    child *child; /* NULL for one started by hand */
    ndfc_value *manifest;
    process_state state;
    timer *timer;

    char *reason; /* why we ended it, if we did */
    char *refusal;
    char *note;
    bool stop_requested;
    bool killed_by_supervisor;
    bool exited;
    int status;
    int signal;
};

/* The end */

static char *explain_end(const process *process)
{
    static const char *const moments[] = {
        [STATE_CONNECTING] = " before it connected to NDFC_SOCKET",
        [STATE_HELLO] = " before it answered hello",
        [STATE_GREETED] = " before it answered init",
        [STATE_INIT] = " before it answered init",
        [STATE_READY] = "",
    };
    const char *moment = process->stop_requested ? "" : moments[process->state];
    if (process->reason)
        return ndfc_strdup(process->reason);
    if (!process->child)
        return ndfc_format("hung up%s", moment);
    if (process->signal)
        return ndfc_format("was killed by signal %d (%s)%s", process->signal,
                           strsignal(process->signal), moment);
    /* nng does not tell why it closed a pipe, and a plugin exits when its pipe closes. */
    if (process->status == 0 && process->state == STATE_READY && !process->stop_requested)
        return ndfc_strdup("exited with status 0, by itself or because it sent what is no frame of "
                           "up to 32 MiB");
    return ndfc_format("exited with status %d%s", process->status, moment);
}

static void process_free(process *process)
{
    clock_cancel(process->env->clock, &process->timer);
    wire_close(process->wire);
    child_free(process->child);
    ndfc_free(process->manifest);
    free(process->socket);
    free(process->reason);
    free(process->refusal);
    free(process->note);
    free(process);
}

static void close_wire(process *process)
{
    wire_close(process->wire);
    process->wire = NULL;
}

static bool is_from_outside(int signal)
{
    return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
}

static void finish(void *context)
{
    process *process = context;
    process->timer = NULL;
    close_wire(process);
    int signal = process->signal;
    bool from_outside = !process->child || is_from_outside(signal);
    char *reason = explain_end(process);
    char *last_lines = process->child ? child_last_lines(process->child) : ndfc_strdup("");
    process_end end = {
        .reason = reason,
        .refusal = process->refusal,
        .last_lines = last_lines,
        .killed = process->reason ? process->killed_by_supervisor : from_outside,
        .clean = process->stop_requested && !process->reason && !process->status && !signal,
    };
    process->handlers->ended(process->context, process, &end);
    free(last_lines);
    free(reason);
    process_free(process);
}

static void set_timer(process *process, int64_t milliseconds, timer_fire *fire)
{
    clock_arm(process->env->clock, &process->timer, milliseconds, fire, process);
}

static bool is_running(const process *process)
{
    return process->child && !process->exited;
}

static void kill_for(process *process, const char *reason)
{
    if (!process->reason && !process->exited)
        process->reason = ndfc_strdup(reason);
    close_wire(process);
    clock_cancel(process->env->clock, &process->timer);
    if (is_running(process))
        child_kill(process->child);
    else
        set_timer(process, 0, finish);
}

void process_kill(process *process, const char *reason)
{
    process->killed_by_supervisor = true;
    kill_for(process, reason);
}

static void on_exit_timeout(void *context)
{
    process *process = context;
    process->timer = NULL;
    kill_for(process, process->stop_requested
                          ? "did not exit when its stdin and socket closed, and was killed"
                          : "hung up, or sent what is no frame of up to 32 MiB");
}

void process_stop(process *process)
{
    if (process->stop_requested)
        return;
    process->stop_requested = true;
    if (!is_running(process)) {
        close_wire(process);
        set_timer(process, 0, finish);
    } else if (process->state == STATE_CONNECTING) {
        process_kill(process, "was stopped before it connected");
    } else {
        close_wire(process);
        child_close_stdin(process->child);
        set_timer(process, LEAVE_MS, on_exit_timeout);
    }
}

static void on_exited(void *context, int status, int signal)
{
    process *process = context;
    process->exited = true;
    /* A shell, or a program that cleans up first, reports the signal that ended it as 128 + N. */
    bool reports_signal = is_from_outside(status - SIGNAL_STATUS);
    process->status = reports_signal ? 0 : status;
    process->signal = reports_signal ? status - SIGNAL_STATUS : signal;
    bool connected = process->wire && process->state != STATE_CONNECTING;
    set_timer(process, connected ? EXIT_OR_HANG_UP_MS : 0, finish);
}

static void on_hang_up(process *process)
{
    close_wire(process);
    if (is_running(process))
        set_timer(process, EXIT_OR_HANG_UP_MS, on_exit_timeout);
    else
        set_timer(process, 0, finish);
}

/* The handshake */

static int64_t handshake_timeout_ms(const process *process)
{
    int64_t usual = process->state == STATE_INIT ? INIT_MS : HELLO_MS;
    if (!process->child)
        return BY_HAND_MS;
    return process->handshake_timeout_ms > usual ? process->handshake_timeout_ms : usual;
}

static void on_handshake_timeout(void *context)
{
    process *process = context;
    process->timer = NULL;
    const char *step = process->state == STATE_INIT ? "answer init" : "answer hello";
    char *reason = ndfc_format("did not %s within %" PRId64 " s",
                               process->state == STATE_CONNECTING ? "connect to NDFC_SOCKET" : step,
                               handshake_timeout_ms(process) / 1000);
    kill_for(process, reason);
    free(reason);
}

static void ask_take(process *process, const char *event, ndfc_value *params,
                     wire_answered *answered)
{
    ndfc_value *frame = NDFC_MAP({"event", ndfc_text(event)}, {"params", params});
    if (process->wire)
        wire_send(process->wire, frame, answered, process);
    ndfc_free(frame);
}

/* Returns whether the handshake goes on. If it does, `manifest` becomes the process's manifest. */
static bool accept_answer(process *process, const ndfc_value *frame, const char *problem,
                          const ndfc_value *manifest)
{
    const char *event = process->state == STATE_HELLO ? "hello" : "init";
    ndfc_error error;
    if (process->exited)
        return false;
    if (problem) {
        process->reason =
            ndfc_format("gave an answer to %s that cannot be read: %s", event, problem);
    } else if (ndfc_type_of(frame) != NDFC_TYPE_MAP) {
        process->reason = ndfc_format("answered %s with %s, not a map", event,
                                      ndfc_type_name(ndfc_type_of(frame)));
    } else if (ndfc_get(frame, "error")) {
        process->refusal = ndfc_strdup(ndfc_get_text(frame, "error"));
        process->reason = ndfc_format("refused to start: %s", process->refusal);
    } else if (!hooks_check_manifest(NULL, manifest, &error)) {
        process->reason = ndfc_format("gave a manifest that is refused: %s", error.text);
    } else {
        ndfc_replace_take(&process->manifest, ndfc_share(manifest));
        clock_cancel(process->env->clock, &process->timer);
        return true;
    }
    process_stop(process);
    return false;
}

static void on_hello(void *context, wire_outcome outcome, const ndfc_value *frame,
                     const char *problem)
{
    process *process = context;
    if (outcome == WIRE_LOST || !accept_answer(process, frame, problem, frame))
        return;
    process->state = STATE_GREETED;
    if (process->child)
        child_relabel(process->child, ndfc_get_text(frame, "name"));
    process->handlers->greeted(process->context, process);
}

static void on_init(void *context, wire_outcome outcome, const ndfc_value *frame,
                    const char *problem)
{
    static const char *const replaceable[] = {"subscribe", "tools", "commands", "batch",
                                              "max_in_flight"};
    process *process = context;
    ndfc_value *manifest = ndfc_copy(process->manifest);
    for (size_t i = 0; i < NDFC_COUNT(replaceable); i++)
        if (ndfc_get(frame, replaceable[i]))
            ndfc_set(manifest, replaceable[i], ndfc_get(frame, replaceable[i]));
    bool accepted = outcome != WIRE_LOST && accept_answer(process, frame, problem, manifest);
    ndfc_free(manifest);
    if (!accepted)
        return;
    process->note = ndfc_strdup(ndfc_get_text(frame, "note"));
    process->state = STATE_READY;
    process->handlers->ready(process->context, process);
}

void process_init(process *process, const ndfc_value *params)
{
    process->state = STATE_INIT;
    ask_take(process, "init", ndfc_share(params), on_init);
    if (process->wire && is_running(process))
        set_timer(process, handshake_timeout_ms(process), on_handshake_timeout);
}

static void on_peers(void *context, size_t peers)
{
    process *process = context;
    if (peers == 0) {
        on_hang_up(process);
        return;
    }
    /* Only one peer is ever admitted, so the socket file is no longer needed. */
    unlink(process->socket);
    if (!process->child)
        clock_cancel(process->env->clock, &process->timer);
    process->state = STATE_HELLO;
    ask_take(process, "hello", NDFC_MAP({"protocol", ndfc_int(CODEC_PROTOCOL)}), on_hello);
}

/* The start */

static ndfc_value *variables_of(const process *process, const process_plan *plan)
{
    const process_env *env = process->env;
    /* Python holds back what it prints to a pipe, and loses it if killed. */
    ndfc_value *variables = NDFC_MAP({"PYTHONUNBUFFERED", ndfc_text("1")});
    for (size_t i = 0; i < ndfc_count(env->secret_variables); i++)
        ndfc_set(variables, ndfc_as_text(ndfc_at(env->secret_variables, i)), NULL);
    ndfc_set_take(variables, "NDFC_SOCKET", ndfc_text(process->socket));
    ndfc_set_take(variables, "NDFC_CONTROL", ndfc_text(env->control_path));
    ndfc_set_take(variables, "NDFC_EVENTS", ndfc_text(env->events_path));
    ndfc_set_take(variables, "NDFC_WATCH", plan->is_watched ? ndfc_text("1") : NULL);
    /* Python would take its cache for current after two saves of one size within a second. */
    if (plan->is_watched)
        ndfc_set_take(variables, "PYTHONDONTWRITEBYTECODE", ndfc_text("1"));
    return variables;
}

static bool spawn(process *process, const process_plan *plan, ndfc_error *error)
{
    ndfc_value *words = spec_command(plan->spec, plan->directory, error);
    if (!words)
        return false;
    ndfc_value *variables = variables_of(process, plan);
    char *label = spec_guess_name(plan->spec);
    child_command command = {words, plan->directory, variables, label};
    process->child = child_spawn(process->env->loop, &command, on_exited, process, error);
    free(label);
    ndfc_free(variables);
    ndfc_free(words);
    return process->child != NULL;
}

process *process_start(process_env *env, const process_plan *plan, ndfc_error *error)
{
    process *process = ndfc_alloc(sizeof *process);
    process->env = env;
    process->handshake_timeout_ms = plan->handshake_timeout_ms;
    process_set_handlers(process, plan->handlers, plan->context);
    process->socket = ndfc_format("%s/plugin-%" PRIu64 ".sock", env->folder, ++env->sockets_made);
    process->wire = wire_listen(env->loop, WIRE_REQ, process->socket,
                                &(wire_handlers){.peers_changed = on_peers}, process, error);
    if (!process->wire || (plan->spec && !spawn(process, plan, error))) {
        process_free(process);
        return NULL;
    }
    set_timer(process, handshake_timeout_ms(process), on_handshake_timeout);
    return process;
}

void process_set_handlers(process *process, const process_handlers *handlers, void *context)
{
    process->handlers = handlers;
    process->context = context;
}

const char *process_note(const process *process)
{
    return process->note ? process->note : "";
}

const ndfc_value *process_manifest(const process *process)
{
    return process->manifest;
}

wire *process_wire(const process *process)
{
    bool usable = process->state == STATE_READY && !process->exited && process->wire;
    return usable && wire_peers(process->wire) > 0 ? process->wire : NULL;
}

const char *process_socket(const process *process)
{
    return process->socket;
}

int process_pid(const process *process)
{
    return process->child ? child_pid(process->child) : 0;
}
