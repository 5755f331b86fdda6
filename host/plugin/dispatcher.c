/* Ending a call runs the state machine, which may send or withdraw any other. So each call is in
 * exactly one list, and lists are emptied from the head. */
#include "plugin/dispatcher.h"

#include <stdlib.h>

#include <ndfc/codes.h>
#include <utlist.h>
#include <uv.h>

#include "plugin/pending_call.h"

enum {
    WIDEST_WINDOW = 1024, /* nng slows down with many contexts */
    MOST_IN_BATCH = 128,
    BATCH_BYTES = 1024 * 1024,
    EXPIRY_SLACK_MS = 25,
};

/* A frame that was sent and is not yet answered. */
typedef struct sent_frame {
    dispatcher *dispatcher;
    process *process;
    wire_call *call; /* NULL once the connection is lost */
    pending_call *calls;
    size_t count; /* as sent; a frame of one call is no list */
    bool is_partly_answered;
    int64_t sent_us;
    timer *deadline;
    struct sent_frame *prev, *next;
} sent_frame;

struct dispatcher {
    uv_idle_t sender; /* sends once the loop has run all that was ready, which may add to a batch */
    host_clock *clock;
    const char *absent_detail;
    dispatcher_handlers handlers;
    void *context;
    pending_call *queue;
    sent_frame *sent_frames;
    bool draining;

    /* These describe the process that serves. */
    process *process;
    size_t window;
    size_t in_flight;
    bool batches;
    bool exclusive;       /* no frame may join the one in flight */
    int64_t call_time_us; /* what a call has lately taken; 0 if unknown */
    int timeouts;
    int64_t last_timeout_us;

    int64_t stalled_us; /* when the plugin went down or got stuck, or 0 */
    timer *expiry_timer;
    int64_t expiry_due_us;
};

static int64_t now_us(const dispatcher *dispatcher)
{
    return clock_ticks_us(dispatcher->clock);
}

/* Waiting for a plugin that is down or stuck */

static void expire_queued(void *context);

static int64_t expiry_us(const dispatcher *dispatcher, const pending_call *pending)
{
    int64_t since_us =
        pending->queued_us > dispatcher->stalled_us ? pending->queued_us : dispatcher->stalled_us;
    return since_us + pending->call->timeout_ms * 1000;
}

static void schedule_expiry(dispatcher *dispatcher, int64_t due_us)
{
    if (dispatcher->expiry_timer && dispatcher->expiry_due_us <= due_us)
        return;
    dispatcher->expiry_due_us = due_us;
    int64_t delay_ms = (due_us - now_us(dispatcher)) / 1000 + EXPIRY_SLACK_MS;
    clock_arm(dispatcher->clock, &dispatcher->expiry_timer, delay_ms, expire_queued, dispatcher);
}

static void notify_if_drained(dispatcher *dispatcher, const process *process)
{
    if ((dispatcher->draining || process != dispatcher->process) && dispatcher->handlers.drained)
        dispatcher->handlers.drained(dispatcher->context);
}

static void expire_queued(void *context)
{
    dispatcher *dispatcher = context;
    dispatcher->expiry_timer = NULL;
    int64_t now = now_us(dispatcher);
    pending_call *expired = NULL;
    pending_call *each, *next;
    DL_FOREACH_SAFE (dispatcher->queue, each, next) {
        if (expiry_us(dispatcher, each) <= now)
            pending_call_move(each, &expired);
        else
            schedule_expiry(dispatcher, expiry_us(dispatcher, each));
    }
    pending_call_finish_all(&expired, HOOK_ABSENT,
                            dispatcher->process ? "it is stuck" : dispatcher->absent_detail);
    notify_if_drained(dispatcher, dispatcher->process);
}

static void note_stall(dispatcher *dispatcher)
{
    if (dispatcher->stalled_us)
        return;
    dispatcher->stalled_us = now_us(dispatcher);
    schedule_expiry(dispatcher, dispatcher->stalled_us);
}

static void note_progress(dispatcher *dispatcher)
{
    dispatcher->timeouts = 0;
    dispatcher->stalled_us = 0;
    clock_cancel(dispatcher->clock, &dispatcher->expiry_timer);
}

/* Frames in flight */

static void send_queued(uv_idle_t *handle);

static void schedule_sending(dispatcher *dispatcher)
{
    if (dispatcher->queue || dispatcher->draining)
        uv_idle_start(&dispatcher->sender, send_queued);
}

/* Makes room for the next frame. The caller must still end its calls. */
static void remove_sent_frame(sent_frame *sent)
{
    dispatcher *dispatcher = sent->dispatcher;
    clock_cancel(dispatcher->clock, &sent->deadline);
    DL_DELETE(dispatcher->sent_frames, sent);
    if (sent->process != dispatcher->process)
        return;
    dispatcher->in_flight--;
    dispatcher->exclusive = false;
    schedule_sending(dispatcher);
}

static void sent_frame_free(sent_frame *sent)
{
    notify_if_drained(sent->dispatcher, sent->process);
    free(sent);
}

/* The estimate rises at once after a slow call, and falls by a quarter after each faster one. */
static void note_call_time(dispatcher *dispatcher, const sent_frame *sent)
{
    int64_t taken_us = (now_us(dispatcher) - sent->sent_us) / (int64_t)sent->count + 1;
    int64_t decayed_us = dispatcher->call_time_us - dispatcher->call_time_us / 4;
    dispatcher->call_time_us = taken_us > decayed_us ? taken_us : decayed_us;
}

/* The files in the replies to a batch can overflow its answer. Its calls are then made singly. */
static bool needs_own_frame(const sent_frame *sent, const hook_call *call, const ndfc_value *reply)
{
    return sent->count > 1 && ndfc_is(reply, "code", NDFC_CODE_ALONE) &&
           !schema_events[call->event].effects && sent->process == sent->dispatcher->process;
}

static void finish_list(sent_frame *sent, pending_call **calls, const ndfc_value *frame)
{
    while (*calls) {
        const ndfc_value *reply = sent->count > 1 ? ndfc_at(frame, (*calls)->index) : frame;
        if (needs_own_frame(sent, (*calls)->call, reply)) {
            (*calls)->call->suspect = true;
            pending_call_move(*calls, &sent->dispatcher->queue);
            schedule_sending(sent->dispatcher);
        } else {
            pending_call_finish(*calls, HOOK_ANSWERED, reply, NULL);
        }
    }
}

static void finish_calls(sent_frame *sent, const ndfc_value *frame)
{
    bool is_list = ndfc_type_of(frame) == NDFC_TYPE_LIST;
    if (sent->count > 1 && (!is_list || ndfc_count(frame) != sent->count)) {
        const char *error = ndfc_get_text(frame, "error");
        pending_call_finish_all(&sent->calls, HOOK_UNREADABLE,
                                *error ? error : "a batch needs a list of as many replies");
    }
    finish_list(sent, &sent->calls, frame);
}

static wire_answered on_answer;

/* Ends the calls that have their replies. The frame stays in flight for the rest, and keeps its
 * deadline. */
static void take_part(sent_frame *sent, const ndfc_value *part)
{
    const ndfc_value *replies = ndfc_get(part, "replies");
    wire *wire = process_wire(sent->process);
    ndfc_value *request = NDFC_MAP({"ticket", ndfc_share(ndfc_get(part, "ticket"))});
    if (wire)
        sent->call = wire_send(wire, request, on_answer, sent);
    ndfc_free(request);
    sent->is_partly_answered = true;

    pending_call *answered = NULL;
    pending_call *each, *next;
    DL_FOREACH_SAFE (sent->calls, each, next)
        if (ndfc_at(replies, each->index))
            pending_call_move(each, &answered);
    finish_list(sent, &answered, replies);
    notify_if_drained(sent->dispatcher, sent->process);
}

static void on_answer(void *context, wire_outcome outcome, const ndfc_value *frame,
                      const char *problem)
{
    sent_frame *sent = context;
    dispatcher *dispatcher = sent->dispatcher;
    sent->call = NULL;
    if (outcome == WIRE_LOST) {
        /* The calls end when the process does, since only then is it known whether it crashed. */
        clock_cancel(dispatcher->clock, &sent->deadline);
        return;
    }
    if (sent->process == dispatcher->process && outcome != WIRE_REFUSED) {
        note_progress(dispatcher);
        if (!sent->is_partly_answered)
            note_call_time(dispatcher, sent);
    }
    if (sent->count > 1 && ndfc_get(frame, "ticket")) {
        take_part(sent, frame);
        return;
    }
    remove_sent_frame(sent);
    if (outcome == WIRE_ANSWERED)
        finish_calls(sent, frame);
    else
        pending_call_finish_all(&sent->calls, HOOK_UNREADABLE, problem);
    sent_frame_free(sent);
}

/* Frames that were in flight together count as one timeout. */
static void count_timeout(dispatcher *dispatcher, const sent_frame *sent)
{
    note_stall(dispatcher);
    dispatcher->call_time_us = 0;
    if (sent->sent_us < dispatcher->last_timeout_us)
        return;
    dispatcher->last_timeout_us = now_us(dispatcher);
    if (++dispatcher->timeouts == DISPATCHER_MOST_TIMEOUTS && dispatcher->handlers.stuck)
        dispatcher->handlers.stuck(dispatcher->context);
}

static void on_deadline(void *context)
{
    sent_frame *sent = context;
    sent->deadline = NULL;
    if (!process_wire(sent->process))
        return; /* the calls end when the process does */
    wire_cancel(sent->call);
    remove_sent_frame(sent);
    if (sent->process == sent->dispatcher->process)
        count_timeout(sent->dispatcher, sent);
    pending_call_finish_all(&sent->calls, HOOK_LATE, NULL);
    sent_frame_free(sent);
}

/* Sending */

/* A batch has one deadline, so it holds only what the plugin can answer in a quarter of that.
 * The call of a tool or a command goes alone, since its files may fill the frame of the answer. */
static size_t batch_room(const dispatcher *dispatcher, const hook_call *first)
{
    if (!dispatcher->batches || first->suspect || first->event == EVENT_CALL_TOOL ||
        first->event == EVENT_CALL_COMMAND || !dispatcher->call_time_us)
        return 1;
    int64_t room = first->timeout_ms * 1000 / 4 / dispatcher->call_time_us;
    return room < MOST_IN_BATCH ? (size_t)room : MOST_IN_BATCH;
}

static void add_call(sent_frame *sent, pending_call *pending, ndfc_value *frames)
{
    pending_call_move(pending, &sent->calls);
    pending->index = sent->count++;
    pending->call->sent = true;
    ndfc_push(frames, pending->call->frame);
}

static void add_calls(dispatcher *dispatcher, sent_frame *sent, ndfc_value *frames)
{
    const hook_call *first = dispatcher->queue->call;
    size_t room = batch_room(dispatcher, first);
    add_call(sent, dispatcher->queue, frames);
    size_t bytes = dispatcher->queue && room > 1 ? pending_call_size_bound(sent->calls) : 0;
    while (dispatcher->queue && sent->count < room) {
        pending_call *next = dispatcher->queue;
        if (batch_room(dispatcher, next->call) == 1 ||
            next->call->timeout_ms != first->timeout_ms ||
            !pending_call_retarget(next, process_manifest(dispatcher->process)))
            return;
        bytes += pending_call_size_bound(next);
        if (bytes > BATCH_BYTES)
            return;
        add_call(sent, next, frames);
    }
}

static void send_frame(dispatcher *dispatcher, wire *wire)
{
    const hook_call *first = dispatcher->queue->call;
    sent_frame *sent = ndfc_alloc(sizeof *sent);
    sent->dispatcher = dispatcher;
    sent->process = dispatcher->process;
    sent->sent_us = now_us(dispatcher);
    ndfc_value *frames = ndfc_list();
    add_calls(dispatcher, sent, frames);
    for (pending_call *each = sent->calls; each; each = each->next)
        each->call->pid = wire_peer_pid(wire);
    sent->call = wire_send(wire, sent->count > 1 ? frames : first->frame, on_answer, sent);
    ndfc_free(frames);
    clock_arm(dispatcher->clock, &sent->deadline, first->timeout_ms, on_deadline, sent);
    DL_APPEND(dispatcher->sent_frames, sent);
    dispatcher->in_flight++;
    dispatcher->exclusive = first->suspect;
}

static bool has_room(const dispatcher *dispatcher)
{
    bool alone = dispatcher->exclusive || dispatcher->queue->call->suspect;
    return dispatcher->in_flight < (alone ? 1 : dispatcher->window);
}

static void send_queued(uv_idle_t *handle)
{
    dispatcher *dispatcher = (struct dispatcher *)handle;
    uv_update_time(handle->loop); /* deadlines count from now, however long this pass has been */
    /* This is read once, since the peer may go at any moment. Later frames are lost with it. */
    wire *wire = dispatcher->process ? process_wire(dispatcher->process) : NULL;
    while (wire && dispatcher->queue && has_room(dispatcher)) {
        if (pending_call_retarget(dispatcher->queue, process_manifest(dispatcher->process)))
            send_frame(dispatcher, wire);
        else
            pending_call_pass(dispatcher->queue);
    }
    uv_idle_stop(handle);
    notify_if_drained(dispatcher, dispatcher->process);
}

static void send_call(void *context, hook_call *call)
{
    dispatcher *dispatcher = context;
    const pending_call *pending = pending_call_new(call, now_us(dispatcher), &dispatcher->queue);
    if (dispatcher->stalled_us)
        schedule_expiry(dispatcher, expiry_us(dispatcher, pending));
    schedule_sending(dispatcher);
}

static void withdraw_call(void *context, hook_call *call)
{
    pending_call_free(call->carrier);
    schedule_sending(context);
}

static bool is_down(void *context)
{
    return !((dispatcher *)context)->process;
}

const hook_transport dispatcher_transport = {send_call, withdraw_call, is_down};

/* What the supervisor calls */

dispatcher *dispatcher_new(const process_env *env, const char *absent_detail,
                           const dispatcher_handlers *handlers, void *context)
{
    dispatcher *dispatcher = ndfc_alloc(sizeof *dispatcher);
    uv_idle_init(env->loop, &dispatcher->sender);
    dispatcher->clock = env->clock;
    dispatcher->absent_detail = absent_detail;
    dispatcher->handlers = *handlers;
    dispatcher->context = context;
    dispatcher->stalled_us = now_us(dispatcher);
    return dispatcher;
}

static void release(uv_handle_t *handle)
{
    free(handle);
}

void dispatcher_free(dispatcher *dispatcher)
{
    if (!dispatcher)
        return;
    pending_call_finish_all(&dispatcher->queue, HOOK_ABSENT, dispatcher->absent_detail);
    clock_cancel(dispatcher->clock, &dispatcher->expiry_timer);
    uv_close((uv_handle_t *)&dispatcher->sender, release);
}

void dispatcher_set_process(dispatcher *dispatcher, process *process)
{
    dispatcher->process = process;
    dispatcher->in_flight = 0;
    dispatcher->exclusive = false;
    dispatcher->call_time_us = 0;
    if (!process) {
        note_stall(dispatcher);
        return;
    }
    int64_t wanted = ndfc_get_int(process_manifest(process), "max_in_flight");
    dispatcher->window = wanted < WIDEST_WINDOW ? (size_t)(wanted < 1 ? 1 : wanted) : WIDEST_WINDOW;
    dispatcher->batches = ndfc_get_bool(process_manifest(process), "batch");
    note_progress(dispatcher);
    schedule_sending(dispatcher);
}

void dispatcher_drain(dispatcher *dispatcher)
{
    dispatcher->draining = true;
}

static sent_frame *find_sent_frame(const dispatcher *dispatcher, const process *process)
{
    sent_frame *sent;
    DL_SEARCH_SCALAR(dispatcher->sent_frames, sent, process, process);
    return sent;
}

bool dispatcher_needs(const dispatcher *dispatcher, const process *process)
{
    if (process == dispatcher->process && dispatcher->queue)
        return true;
    const sent_frame *sent;
    DL_FOREACH (dispatcher->sent_frames, sent)
        if (sent->process == process && sent->calls)
            return true;
    return false;
}

void dispatcher_on_ended(dispatcher *dispatcher, const process *process, const process_end *end)
{
    if (process == dispatcher->process)
        dispatcher_set_process(dispatcher, NULL);
    for (sent_frame *sent; (sent = find_sent_frame(dispatcher, process));) {
        remove_sent_frame(sent);
        pending_call_finish_all(&sent->calls, end->killed ? HOOK_KILLED : HOOK_CRASHED,
                                end->reason);
        free(sent);
    }
}
