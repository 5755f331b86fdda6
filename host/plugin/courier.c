/* Ending a call runs the state machine, which may send or withdraw any other. So each parcel is in
 * exactly one list, and lists are emptied from the head. */
#include "plugin/courier.h"

#include <stdlib.h>

#include <utlist.h>
#include <uv.h>

#include "plugin/parcel.h"

enum {
    WIDEST_WINDOW = 1024, /* nng slows down with many contexts */
    MOST_IN_BATCH = 128,
    BATCH_BYTES = 1024 * 1024,
    SWEEP_GRAIN_MS = 25,
};

/* A frame that is out. */
typedef struct flight {
    courier *courier;
    process *process;
    wire_call *call; /* NULL once the connection is lost */
    parcel *parcels;
    size_t count; /* as sent; a frame of one call is no list */
    int64_t sent_us;
    timer *deadline;
    struct flight *prev, *next;
} flight;

struct courier {
    uv_idle_t pump; /* sends once the loop has run all that was ready, which may add to a batch */
    host_clock *clock;
    const char *excuse;
    courier_handlers handlers;
    void *context;
    parcel *queue;
    flight *flights;
    bool winding_down;

    /* Of the process that serves. */
    process *process;
    size_t window;
    size_t in_flight;
    bool batches;
    bool exclusive;  /* the flight that is out must stay alone */
    int64_t pace_us; /* what a call has lately taken; 0 if unknown */
    int strikes;
    int64_t struck_us;

    int64_t stalled_us; /* since when it is down or stuck; else 0 */
    timer *sweep;
    int64_t sweep_us;
};

static int64_t now_us(const courier *courier)
{
    return clock_ticks_us(courier->clock);
}

/* Waiting for a plugin that is down or stuck */

static void sweep(void *context);

static int64_t expiry_us(const courier *courier, const parcel *parcel)
{
    int64_t since_us =
        parcel->queued_us > courier->stalled_us ? parcel->queued_us : courier->stalled_us;
    return since_us + parcel->call->timeout_ms * 1000;
}

static void sweep_by(courier *courier, int64_t due_us)
{
    if (courier->sweep && courier->sweep_us <= due_us)
        return;
    courier->sweep_us = due_us;
    int64_t delay_ms = (due_us - now_us(courier)) / 1000 + SWEEP_GRAIN_MS;
    clock_arm(courier->clock, &courier->sweep, delay_ms, sweep, courier);
}

static void tell_if_drained(courier *courier, const process *process)
{
    if ((courier->winding_down || process != courier->process) && courier->handlers.drained)
        courier->handlers.drained(courier->context);
}

static void sweep(void *context)
{
    courier *courier = context;
    courier->sweep = NULL;
    int64_t now = now_us(courier);
    parcel *expired = NULL;
    parcel *each, *next;
    DL_FOREACH_SAFE (courier->queue, each, next) {
        if (expiry_us(courier, each) <= now)
            parcel_move(each, &expired);
        else
            sweep_by(courier, expiry_us(courier, each));
    }
    parcel_finish_all(&expired, HOOK_ABSENT, courier->process ? "it is stuck" : courier->excuse);
    tell_if_drained(courier, courier->process);
}

static void note_stall(courier *courier)
{
    if (courier->stalled_us)
        return;
    courier->stalled_us = now_us(courier);
    sweep_by(courier, courier->stalled_us);
}

static void note_progress(courier *courier)
{
    courier->strikes = 0;
    courier->stalled_us = 0;
    clock_cancel(courier->clock, &courier->sweep);
}

/* Flights */

static void pump(uv_idle_t *handle);

static void pump_soon(courier *courier)
{
    if (courier->queue || courier->winding_down)
        uv_idle_start(&courier->pump, pump);
}

/* Takes it off the books. Its parcels are still to be ended. */
static void land(flight *flight)
{
    courier *courier = flight->courier;
    clock_cancel(courier->clock, &flight->deadline);
    DL_DELETE(courier->flights, flight);
    if (flight->process != courier->process)
        return;
    courier->in_flight--;
    courier->exclusive = false;
    pump_soon(courier);
}

static void flight_free(flight *flight)
{
    tell_if_drained(flight->courier, flight->process);
    free(flight);
}

/* A slow call is believed at once and forgotten slowly. */
static void note_pace(courier *courier, const flight *flight)
{
    int64_t taken_us = (now_us(courier) - flight->sent_us) / (int64_t)flight->count + 1;
    int64_t faded_us = courier->pace_us - courier->pace_us / 4;
    courier->pace_us = taken_us > faded_us ? taken_us : faded_us;
}

static void hand_out(flight *flight, const ndfc_value *frame)
{
    bool is_list = ndfc_type_of(frame) == NDFC_TYPE_LIST;
    if (flight->count > 1 && (!is_list || ndfc_count(frame) != flight->count)) {
        const char *error = ndfc_get_text(frame, "error");
        parcel_finish_all(&flight->parcels, HOOK_UNREADABLE,
                          *error ? error : "a batch needs a list of as many replies");
    }
    while (flight->parcels) {
        const ndfc_value *reply =
            flight->count > 1 ? ndfc_at(frame, flight->parcels->place) : frame;
        parcel_finish(flight->parcels, HOOK_ANSWERED, reply, NULL);
    }
}

static void on_answer(void *context, wire_outcome outcome, const ndfc_value *frame,
                      const char *problem)
{
    flight *flight = context;
    courier *courier = flight->courier;
    flight->call = NULL;
    if (outcome == WIRE_LOST) {
        /* The process's end is near, and will tell whether it crashed or was killed. */
        clock_cancel(courier->clock, &flight->deadline);
        return;
    }
    if (flight->process == courier->process && outcome != WIRE_REFUSED) {
        note_progress(courier);
        note_pace(courier, flight);
    }
    land(flight);
    if (outcome == WIRE_ANSWERED)
        hand_out(flight, frame);
    else
        parcel_finish_all(&flight->parcels, HOOK_UNREADABLE, problem);
    flight_free(flight);
}

/* Calls that were out together and time out together are one strike. */
static void strike(courier *courier, const flight *flight)
{
    note_stall(courier);
    courier->pace_us = 0;
    if (flight->sent_us < courier->struck_us)
        return;
    courier->struck_us = now_us(courier);
    if (++courier->strikes == COURIER_STRIKES && courier->handlers.stuck)
        courier->handlers.stuck(courier->context);
}

static void on_deadline(void *context)
{
    flight *flight = context;
    flight->deadline = NULL;
    if (!process_wire(flight->process))
        return; /* as for WIRE_LOST */
    wire_cancel(flight->call);
    land(flight);
    if (flight->process == flight->courier->process)
        strike(flight->courier, flight);
    parcel_finish_all(&flight->parcels, HOOK_LATE, NULL);
    flight_free(flight);
}

/* Sending */

/* A batch has one deadline, so it holds only what the plugin can answer in a quarter of that. */
static size_t batch_room(const courier *courier, const hook_call *first)
{
    if (!courier->batches || first->suspect || !courier->pace_us)
        return 1;
    int64_t room = first->timeout_ms * 1000 / 4 / courier->pace_us;
    return room < MOST_IN_BATCH ? (size_t)room : MOST_IN_BATCH;
}

static void load(flight *flight, parcel *parcel, ndfc_value *frames)
{
    parcel_move(parcel, &flight->parcels);
    parcel->place = flight->count++;
    parcel->call->sent = true;
    ndfc_push(frames, parcel->call->frame);
}

static void fill(courier *courier, flight *flight, ndfc_value *frames)
{
    const hook_call *first = courier->queue->call;
    size_t room = batch_room(courier, first);
    load(flight, courier->queue, frames);
    size_t bytes = courier->queue && room > 1 ? parcel_weight(flight->parcels) : 0;
    while (courier->queue && flight->count < room) {
        parcel *next = courier->queue;
        if (next->call->suspect || next->call->timeout_ms != first->timeout_ms ||
            !parcel_address(next, process_manifest(courier->process)))
            return;
        bytes += parcel_weight(next);
        if (bytes > BATCH_BYTES)
            return;
        load(flight, next, frames);
    }
}

static void launch(courier *courier, wire *wire)
{
    const hook_call *first = courier->queue->call;
    flight *flight = ndfc_alloc(sizeof *flight);
    flight->courier = courier;
    flight->process = courier->process;
    flight->sent_us = now_us(courier);
    ndfc_value *frames = ndfc_list();
    fill(courier, flight, frames);
    flight->call = wire_send(wire, flight->count > 1 ? frames : first->frame, on_answer, flight);
    ndfc_free(frames);
    clock_arm(courier->clock, &flight->deadline, first->timeout_ms, on_deadline, flight);
    DL_APPEND(courier->flights, flight);
    courier->in_flight++;
    courier->exclusive = first->suspect;
}

static bool has_room(const courier *courier)
{
    bool alone = courier->exclusive || courier->queue->call->suspect;
    return courier->in_flight < (alone ? 1 : courier->window);
}

static void pump(uv_idle_t *handle)
{
    courier *courier = (struct courier *)handle;
    uv_update_time(handle->loop); /* deadlines count from now, however long this pass has been */
    /* Asked once: the peer may go at any moment, and what is sent after that is lost with it. */
    wire *wire = courier->process ? process_wire(courier->process) : NULL;
    while (wire && courier->queue && has_room(courier)) {
        if (parcel_address(courier->queue, process_manifest(courier->process)))
            launch(courier, wire);
        else
            parcel_pass(courier->queue);
    }
    uv_idle_stop(handle);
    tell_if_drained(courier, courier->process);
}

static void send_call(void *context, hook_call *call)
{
    courier *courier = context;
    const parcel *parcel = parcel_new(call, now_us(courier), &courier->queue);
    if (courier->stalled_us)
        sweep_by(courier, expiry_us(courier, parcel));
    pump_soon(courier);
}

static void withdraw_call(void *context, hook_call *call)
{
    parcel_free(call->carrier);
    pump_soon(context);
}

const hook_transport courier_transport = {send_call, withdraw_call};

/* The plugin's side */

courier *courier_new(const process_site *site, const char *excuse, const courier_handlers *handlers,
                     void *context)
{
    courier *courier = ndfc_alloc(sizeof *courier);
    uv_idle_init(site->loop, &courier->pump);
    courier->clock = site->clock;
    courier->excuse = excuse;
    courier->handlers = *handlers;
    courier->context = context;
    courier->stalled_us = now_us(courier);
    return courier;
}

static void release(uv_handle_t *handle)
{
    free(handle);
}

void courier_free(courier *courier)
{
    if (!courier)
        return;
    parcel_finish_all(&courier->queue, HOOK_ABSENT, courier->excuse);
    clock_cancel(courier->clock, &courier->sweep);
    uv_close((uv_handle_t *)&courier->pump, release);
}

void courier_serve(courier *courier, process *process)
{
    courier->process = process;
    courier->in_flight = 0;
    courier->exclusive = false;
    courier->pace_us = 0;
    if (!process) {
        note_stall(courier);
        return;
    }
    int64_t wish = ndfc_get_int(process_manifest(process), "max_in_flight");
    courier->window = wish < WIDEST_WINDOW ? (size_t)(wish < 1 ? 1 : wish) : WIDEST_WINDOW;
    courier->batches = ndfc_get_bool(process_manifest(process), "batch");
    note_progress(courier);
    pump_soon(courier);
}

void courier_wind_down(courier *courier)
{
    courier->winding_down = true;
}

static flight *find_flight(const courier *courier, const process *process)
{
    flight *flight;
    DL_SEARCH_SCALAR(courier->flights, flight, process, process);
    return flight;
}

bool courier_needs(const courier *courier, const process *process)
{
    if (process == courier->process && courier->queue)
        return true;
    const flight *flight;
    DL_FOREACH (courier->flights, flight)
        if (flight->process == process && flight->parcels)
            return true;
    return false;
}

void courier_mourn(courier *courier, const process *process, const process_end *end)
{
    if (process == courier->process)
        courier_serve(courier, NULL);
    for (flight *flight; (flight = find_flight(courier, process));) {
        land(flight);
        parcel_finish_all(&flight->parcels, end->killed ? HOOK_KILLED : HOOK_CRASHED, end->reason);
        free(flight);
    }
}
