/* The side that listens, on nng.
 *
 * Each call or request has a slot: an nng context and its two operations. Contexts, unlike a raw
 * socket, never drop an answer for want of buffer. Slots are reused, and live as long as the wire.
 *
 * Functions named on_* run on nng's threads, and touch only what `lock` guards. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <utlist.h>
#include <uv.h>

#include "proto/wire_side.h"
#include "proto/wire_socket.h"
#include "proto/wire_workaround.h"

enum {
    MOST_READ_AHEAD = 256, /* frames that nng reads while the loop is busy */
    /* Reading pauses once the frames that are not yet handled hold this many bytes. */
    MOST_READ_BYTES = 1024 * 1024,
    LINGER_NS = WIRE_LINGER_MS * 1000 * 1000,
    HANG_UP_NS = 2000 * 1000 * 1000, /* at the close, for the peer's last frames to be read */
};

/* What the loop has yet to handle: a slot that has received, or else a change of peers. */
typedef struct completion {
    struct slot *slot;
    size_t peers;
    struct completion *prev, *next;
} completion;

typedef struct slot {
    union {
        wire_call call;
        wire_request request;
    };
    struct listener *listener;
    nng_ctx exchange;
    nng_aio *receiving;
    nng_aio *sending;
    completion completion;
    struct slot *next_idle;
    struct slot *next;
    nng_pipe pipe; /* that a request came through */

    /* These are used only for a call. */
    bool open;      /* its completion is still to be handled */
    bool abandoned; /* `exchange` was closed to end it */
} slot;

typedef struct listener {
    wire base;
    uv_async_t wakeup;
    wire_socket socket;
    bool peer_gone;
    completion *handling;
    atomic_size_t peers;

    uv_mutex_t lock;
    uv_cond_t all_written;
    uv_cond_t all_gone;
    bool closed;
    int only_pipe;
    int peer_pid;
    completion *completions;
    size_t unhandled;
    size_t unhandled_bytes;
    bool paused;
    size_t unwritten;
    slot *slots;
    slot *idle;
} listener;

static void on_received(void *context);

/* With the lock held. */
static void queue_completion(listener *listener, completion *item)
{
    DL_APPEND(listener->completions, item);
    if (!listener->closed)
        uv_async_send(&listener->wakeup);
}

static void lock_and_queue_completion(listener *listener, completion *item)
{
    uv_mutex_lock(&listener->lock);
    queue_completion(listener, item);
    uv_mutex_unlock(&listener->lock);
}

static void drop_unsent(slot *slot)
{
    if (nng_aio_result(slot->sending) != 0)
        nng_msg_free(nng_aio_get_msg(slot->sending));
    nng_aio_set_msg(slot->sending, NULL);
}

static void on_written(void *context)
{
    slot *slot = context;
    listener *listener = slot->listener;
    drop_unsent(slot);
    uv_mutex_lock(&listener->lock);
    LL_PREPEND2(listener->idle, slot, next_idle);
    if (--listener->unwritten == 0)
        uv_cond_signal(&listener->all_written);
    uv_mutex_unlock(&listener->lock);
}

/* With the lock held. */
static slot *take_slot(listener *listener)
{
    slot *slot = listener->idle;
    if (slot) {
        listener->idle = slot->next_idle;
        return slot;
    }
    slot = ndfc_alloc(sizeof *slot);
    slot->listener = listener;
    slot->completion.slot = slot;
    wire_must(nng_aio_alloc(&slot->receiving, on_received, slot));
    /* A call learns all from its answer, and an operation with no callback wakes no thread. */
    wire_must(
        nng_aio_alloc(&slot->sending, listener->base.role == WIRE_REP ? on_written : NULL, slot));
    wire_must(nng_ctx_open(&slot->exchange, listener->socket.nng));
    LL_PREPEND(listener->slots, slot);
    return slot;
}

static void release_slot(slot *slot)
{
    uv_mutex_lock(&slot->listener->lock);
    LL_PREPEND2(slot->listener->idle, slot, next_idle);
    uv_mutex_unlock(&slot->listener->lock);
}

/* With the lock held. Only one slot receives at a time, which keeps frames in their order. */
static void receive_next(listener *listener)
{
    listener->paused =
        listener->unhandled >= MOST_READ_AHEAD || listener->unhandled_bytes >= MOST_READ_BYTES;
    if (listener->paused || listener->closed)
        return;
    slot *slot = take_slot(listener);
    nng_ctx_recv(slot->exchange, slot->receiving);
}

static void on_received(void *context)
{
    slot *slot = context;
    listener *listener = slot->listener;
    uv_mutex_lock(&listener->lock);
    queue_completion(listener, &slot->completion);
    if (listener->base.role != WIRE_REQ) {
        listener->unhandled++;
        if (nng_aio_result(slot->receiving) == 0)
            listener->unhandled_bytes += nng_msg_len(nng_aio_get_msg(slot->receiving));
        receive_next(listener);
    }
    uv_mutex_unlock(&listener->lock);
}

/* REM_POST follows every ADD_PRE, even that of a pipe which was turned away. */
static void on_pipe(nng_pipe pipe, nng_pipe_ev event, void *context)
{
    listener *listener = context;
    uv_mutex_lock(&listener->lock);
    if (!listener->only_pipe)
        listener->only_pipe = nng_pipe_id(pipe);
    bool admitted = listener->base.role != WIRE_REQ || listener->only_pipe == nng_pipe_id(pipe);
    if (admitted && event == NNG_PIPE_EV_ADD_PRE)
        listener->peers++;
    if (admitted && event == NNG_PIPE_EV_REM_POST && --listener->peers == 0)
        uv_cond_signal(&listener->all_gone);
    /* A new peer is announced at ADD_POST, since what is published at ADD_PRE would not reach
     * it. */
    if (admitted &&
        (event == NNG_PIPE_EV_REM_POST || (event == NNG_PIPE_EV_ADD_POST && listener->peers > 0))) {
        completion *item = ndfc_alloc(sizeof *item);
        item->peers = listener->peers;
        queue_completion(listener, item);
    }
    uv_mutex_unlock(&listener->lock);
    if (!admitted && event == NNG_PIPE_EV_ADD_PRE)
        nng_pipe_close(pipe);
}

/* Encoding and decoding */

static nng_msg *encode(const char *topic, const ndfc_value *frame, ndfc_error *error)
{
    size_t room = (topic ? strlen(topic) + 1 : 0) + codec_room(frame);
    nng_msg *message = NULL;
    wire_must(nng_msg_alloc(&message, room));
    wire_workaround_ignore_leak(message);
    ndfc_buffer bytes = {.data = nng_msg_body(message), .capacity = room};
    if (topic)
        ndfc_buffer_add(&bytes, topic, strlen(topic) + 1);
    if (!wire_encode(frame, &bytes, 0, error)) {
        nng_msg_free(message);
        return NULL;
    }
    nng_msg_chop(message, room - bytes.size);
    return message;
}

/* The caller frees it. NULL if the slot received nothing. */
static nng_msg *take_message(slot *slot)
{
    nng_msg *message = nng_aio_result(slot->receiving) ? NULL : nng_aio_get_msg(slot->receiving);
    nng_aio_set_msg(slot->receiving, NULL);
    return message;
}

/* False if the slot received nothing. */
static bool take_frame(slot *slot, wire_frame *frame)
{
    nng_msg *message = take_message(slot);
    if (!message)
        return false;
    wire_decode(nng_msg_body(message), nng_msg_len(message), frame);
    slot->pipe = nng_msg_get_pipe(message);
    nng_msg_free(message);
    return true;
}

/* Calls */

/* Closing the context ends a call at any stage, in every version. Cancelling its operations instead
 * crashes nng before 1.6 if the request is still unsent. */
static void abandon(slot *slot)
{
    if (!slot->abandoned)
        nng_ctx_close(slot->exchange);
    slot->abandoned = true;
}

static wire_call *send_call(wire *wire, const ndfc_value *frame, wire_answered *answered,
                            void *context)
{
    listener *listener = (struct listener *)wire;
    uv_mutex_lock(&listener->lock);
    slot *slot = take_slot(listener);
    uv_mutex_unlock(&listener->lock);
    slot->open = true;
    slot->call = (wire_call){wire, answered, context};

    ndfc_error error;
    nng_msg *message = listener->peer_gone ? NULL : encode(NULL, frame, &error);
    if (message) {
        nng_aio_set_msg(slot->sending, message);
        nng_ctx_send(slot->exchange, slot->sending);
        nng_ctx_recv(slot->exchange, slot->receiving);
    } else {
        slot->call.refusal = listener->peer_gone ? NULL : ndfc_strdup(error.text);
        lock_and_queue_completion(listener, &slot->completion);
    }
    return &slot->call;
}

static void cancel_call(wire_call *call)
{
    abandon((slot *)call);
}

static void finish_call(listener *listener, slot *slot)
{
    wire_frame frame;
    bool has_frame = take_frame(slot, &frame);
    wire_call call = slot->call;

    nng_aio_wait(slot->sending);
    drop_unsent(slot);
    if (slot->abandoned)
        wire_must(nng_ctx_open(&slot->exchange, listener->socket.nng));
    slot->open = false;
    slot->abandoned = false;
    release_slot(slot);
    wire_end_call(call, has_frame ? &frame : NULL);
}

/* nng would keep the calls that it had not yet written for a peer that will never come. */
static void end_open_calls(listener *listener)
{
    slot *slot;
    LL_FOREACH (listener->slots, slot) {
        if (!slot->open)
            continue;
        abandon(slot);
        nng_aio_wait(slot->receiving);
    }
}

/* Requests */

static void handle_request(listener *listener, slot *slot)
{
    wire_frame frame;
    slot->request = (wire_request){&listener->base};
    if (take_frame(slot, &frame))
        wire_hand_over(&slot->request, &frame);
    else
        release_slot(slot);
}

static bool answer_request(wire_request *request, const ndfc_value *frame, ndfc_error *error)
{
    slot *slot = (struct slot *)request;
    listener *listener = slot->listener;
    nng_msg *message = encode(NULL, frame, error);
    if (!message)
        return false;
    nng_aio_set_msg(slot->sending, message);
    uv_mutex_lock(&listener->lock);
    listener->unwritten++;
    uv_mutex_unlock(&listener->lock);
    nng_ctx_send(slot->exchange, slot->sending);
    return true;
}

/* Events */

void wire_publish(wire *wire, const char *event, const ndfc_value *params)
{
    listener *listener = (struct listener *)wire;
    nng_msg *message = encode(event, params, NULL);
    if (message && nng_sendmsg(listener->socket.nng, message, NNG_FLAG_NONBLOCK) != 0)
        nng_msg_free(message);
}

/* The loop's side */

static void handle_peers(listener *listener, completion *item)
{
    if (listener->base.role == WIRE_REQ && item->peers == 0 && !listener->peer_gone) {
        /* The news goes to the back of the queue, so that the peer's last answers are handled
         * first. */
        listener->peer_gone = true;
        end_open_calls(listener);
        lock_and_queue_completion(listener, item);
        return;
    }
    size_t peers = item->peers;
    free(item);
    if (listener->base.handlers.peers_changed)
        listener->base.handlers.peers_changed(listener->base.context, peers);
}

/* Resumes the reading that paused for large frames, now that they are handled and freed. */
static void read_on(listener *listener)
{
    uv_mutex_lock(&listener->lock);
    listener->unhandled_bytes = 0;
    receive_next(listener);
    uv_mutex_unlock(&listener->lock);
}

static void handle_completions(uv_async_t *wakeup)
{
    listener *listener = wakeup->data;
    uv_mutex_lock(&listener->lock);
    listener->handling = listener->completions;
    listener->completions = NULL;
    listener->unhandled = 0;
    bool is_heavy = listener->unhandled_bytes >= MOST_READ_BYTES;
    if (!is_heavy)
        listener->unhandled_bytes = 0;
    if (listener->paused)
        receive_next(listener);
    uv_mutex_unlock(&listener->lock);

    while (listener->handling && !listener->closed) {
        completion *item = listener->handling;
        DL_DELETE(listener->handling, item);
        if (!item->slot)
            handle_peers(listener, item);
        else if (listener->base.role == WIRE_REQ)
            finish_call(listener, item->slot);
        else
            handle_request(listener, item->slot);
    }
    if (is_heavy)
        read_on(listener);
}

static int pid_of(nng_pipe pipe)
{
    uint64_t pid = 0;
    return nng_pipe_get_uint64(pipe, NNG_OPT_IPC_PEER_PID, &pid) == 0 ? (int)pid : 0;
}

int wire_peer_pid(wire *wire)
{
    listener *listener = (struct listener *)wire;
    if (!listener->peer_pid) {
        uv_mutex_lock(&listener->lock);
        nng_pipe pipe = {(uint32_t)listener->only_pipe};
        uv_mutex_unlock(&listener->lock);
        listener->peer_pid = pid_of(pipe);
    }
    return listener->peer_pid;
}

int wire_request_pid(const wire_request *request)
{
    return pid_of(((const slot *)request)->pipe);
}

size_t wire_peers(const wire *wire)
{
    return ((const listener *)wire)->peers;
}

static void release(uv_handle_t *wakeup)
{
    listener *listener = wakeup->data;
    completion *item, *next_item;
    DL_CONCAT(listener->completions, listener->handling);
    DL_FOREACH_SAFE (listener->completions, item, next_item) {
        if (item->slot)
            nng_msg_free(take_message(item->slot));
        else
            free(item);
    }
    slot *slot, *next_slot;
    LL_FOREACH_SAFE (listener->slots, slot, next_slot) {
        drop_unsent(slot);
        nng_aio_free(slot->receiving);
        nng_aio_free(slot->sending);
        if (slot->open)
            free(slot->call.refusal);
        free(slot);
    }
    uv_cond_destroy(&listener->all_written);
    uv_cond_destroy(&listener->all_gone);
    uv_mutex_destroy(&listener->lock);
    free(listener);
}

static void close_listener(wire *wire)
{
    listener *listener = (struct listener *)wire;
    uv_mutex_lock(&listener->lock);
    listener->closed = true;
    if (listener->unwritten > 0)
        (void)uv_cond_timedwait(&listener->all_written, &listener->lock, LINGER_NS);
    /* Without the workaround, nng_close may block for good on a pipe that is in mid-frame. A pipe
     * that reads to its end closes safely. */
    if (listener->base.role == WIRE_REQ && listener->peers > 0 && !wire_workaround_is_active() &&
        wire_socket_stop_reading(&listener->socket))
        (void)uv_cond_timedwait(&listener->all_gone, &listener->lock, HANG_UP_NS);
    uv_mutex_unlock(&listener->lock);

    wire_socket_close(&listener->socket);
    slot *slot;
    LL_FOREACH (listener->slots, slot) {
        nng_aio_wait(slot->receiving);
        nng_aio_wait(slot->sending);
    }
    uv_close((uv_handle_t *)&listener->wakeup, release);
}

wire *wire_listen(uv_loop_t *loop, wire_role role, const char *path, const wire_handlers *handlers,
                  void *context, ndfc_error *error)
{
    static const wire_side side = {send_call, cancel_call, answer_request, close_listener};
    listener *listener = ndfc_alloc(sizeof *listener);
    listener->base = (wire){&side, role, handlers ? *handlers : (wire_handlers){0}, context};
    uv_mutex_init(&listener->lock);
    uv_cond_init(&listener->all_written);
    uv_cond_init(&listener->all_gone);
    uv_async_init(loop, &listener->wakeup, handle_completions);
    listener->wakeup.data = listener;
    wire_socket_open(&listener->socket, role);
    nng_pipe_notify(listener->socket.nng, NNG_PIPE_EV_ADD_PRE, on_pipe, listener);
    nng_pipe_notify(listener->socket.nng, NNG_PIPE_EV_ADD_POST, on_pipe, listener);
    nng_pipe_notify(listener->socket.nng, NNG_PIPE_EV_REM_POST, on_pipe, listener);
    if (!wire_socket_listen(&listener->socket, path, error)) {
        close_listener(&listener->base);
        return NULL;
    }
    uv_mutex_lock(&listener->lock);
    if (role == WIRE_REP)
        receive_next(listener);
    uv_mutex_unlock(&listener->lock);
    return &listener->base;
}
