/* Each call or request has a slot: an nng context and its two operations. Contexts, unlike a raw
 * socket, never drop an answer for want of buffer. Slots are reused, and live as long as the wire.
 *
 * Functions named on_* run on nng's threads, and touch only what `lock` guards. */
#include "proto/wire.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/codes.h>
#include <utlist.h>
#include <uv.h>

#include "proto/codec.h"
#include "proto/wire_socket.h"
#include "proto/wire_workaround.h"

enum {
    MOST_READ_AHEAD = 256,           /* frames that nng reads while the loop is busy */
    MOST_READ_BYTES = 1024 * 1024,   /* of frames that are not yet handled; one more is read */
    LINGER_NS = 200 * 1000 * 1000,   /* at the close, for answers that are not yet written */
    HANG_UP_NS = 2000 * 1000 * 1000, /* and for the peer's last frames to be read */
};

/* What the loop has yet to handle: a slot that has received, or else a change of peers. */
typedef struct completion {
    struct slot *slot;
    size_t peers;
    struct completion *prev, *next;
} completion;

typedef struct slot {
    wire *wire;
    nng_ctx exchange;
    nng_aio *receiving;
    nng_aio *sending;
    completion completion;
    struct slot *next_idle;
    struct slot *next;
    nng_pipe pipe; /* that a request came through */

    /* Of a call. */
    bool open;      /* its completion is still to be handled */
    bool abandoned; /* `exchange` was closed to end it */
    char *refusal;
    wire_answered *answered; /* NULL once cancelled */
    void *context;
} slot;

struct wire {
    uv_async_t wakeup;
    wire_socket socket;
    wire_role role;
    wire_handlers handlers;
    void *context;
    bool single; /* it has one peer in its life */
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
};

static void on_received(void *context);

/* With the lock held. */
static void queue_completion(wire *wire, completion *item)
{
    DL_APPEND(wire->completions, item);
    if (!wire->closed)
        uv_async_send(&wire->wakeup);
}

static void lock_and_queue_completion(wire *wire, completion *item)
{
    uv_mutex_lock(&wire->lock);
    queue_completion(wire, item);
    uv_mutex_unlock(&wire->lock);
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
    wire *wire = slot->wire;
    drop_unsent(slot);
    uv_mutex_lock(&wire->lock);
    LL_PREPEND2(wire->idle, slot, next_idle);
    if (--wire->unwritten == 0)
        uv_cond_signal(&wire->all_written);
    uv_mutex_unlock(&wire->lock);
}

/* With the lock held. */
static slot *take_slot(wire *wire)
{
    slot *slot = wire->idle;
    if (slot) {
        wire->idle = slot->next_idle;
        return slot;
    }
    slot = ndfc_alloc(sizeof *slot);
    slot->wire = wire;
    slot->completion.slot = slot;
    wire_must(nng_aio_alloc(&slot->receiving, on_received, slot));
    /* A call learns all from its answer, and an operation with no callback wakes no thread. */
    wire_must(nng_aio_alloc(&slot->sending, wire->role == WIRE_REP ? on_written : NULL, slot));
    if (wire->role != WIRE_SUB)
        wire_must(nng_ctx_open(&slot->exchange, wire->socket.nng));
    LL_PREPEND(wire->slots, slot);
    return slot;
}

static void release_slot(slot *slot)
{
    uv_mutex_lock(&slot->wire->lock);
    LL_PREPEND2(slot->wire->idle, slot, next_idle);
    uv_mutex_unlock(&slot->wire->lock);
}

/* With the lock held. Only one slot receives at a time, which keeps frames in their order. */
static void receive_next(wire *wire)
{
    wire->paused = wire->unhandled >= MOST_READ_AHEAD || wire->unhandled_bytes >= MOST_READ_BYTES;
    if (wire->paused || wire->closed)
        return;
    slot *slot = take_slot(wire);
    if (wire->role == WIRE_SUB)
        nng_recv_aio(wire->socket.nng, slot->receiving);
    else
        nng_ctx_recv(slot->exchange, slot->receiving);
}

static void on_received(void *context)
{
    slot *slot = context;
    wire *wire = slot->wire;
    uv_mutex_lock(&wire->lock);
    queue_completion(wire, &slot->completion);
    if (wire->role != WIRE_REQ) {
        wire->unhandled++;
        if (nng_aio_result(slot->receiving) == 0)
            wire->unhandled_bytes += nng_msg_len(nng_aio_get_msg(slot->receiving));
        receive_next(wire);
    }
    uv_mutex_unlock(&wire->lock);
}

/* REM_POST follows every ADD_PRE, even that of a pipe which was turned away. */
static void on_pipe(nng_pipe pipe, nng_pipe_ev event, void *context)
{
    wire *wire = context;
    uv_mutex_lock(&wire->lock);
    if (!wire->only_pipe)
        wire->only_pipe = nng_pipe_id(pipe);
    bool admitted = !wire->single || wire->only_pipe == nng_pipe_id(pipe);
    if (admitted && event == NNG_PIPE_EV_ADD_PRE)
        wire->peers++;
    if (admitted && event == NNG_PIPE_EV_REM_POST && --wire->peers == 0)
        uv_cond_signal(&wire->all_gone);
    /* Not at ADD_PRE: what is published then would not yet reach the pipe. */
    if (admitted &&
        (event == NNG_PIPE_EV_REM_POST || (event == NNG_PIPE_EV_ADD_POST && wire->peers > 0))) {
        completion *item = ndfc_alloc(sizeof *item);
        item->peers = wire->peers;
        queue_completion(wire, item);
    }
    uv_mutex_unlock(&wire->lock);
    if (!admitted && event == NNG_PIPE_EV_ADD_PRE)
        nng_pipe_close(pipe);
}

/* Encoding and decoding */

static nng_msg *encode(const char *topic, const ndfc_value *frame, ndfc_error *error)
{
    if (codec_depth(frame) > CODEC_MAX_DEPTH) {
        ndfc_fail(error, "the frame is nested over %d deep", CODEC_MAX_DEPTH);
        return NULL;
    }
    size_t room = (topic ? strlen(topic) + 1 : 0) + codec_room(frame);
    nng_msg *message = NULL;
    wire_must(nng_msg_alloc(&message, room));
    wire_workaround_ignore_leak(message);
    ndfc_buffer bytes = {.data = nng_msg_body(message), .capacity = room};
    if (topic)
        ndfc_buffer_add(&bytes, topic, strlen(topic) + 1);
    codec_encode(frame, &bytes);
    nng_msg_chop(message, room - bytes.size);
    if (bytes.size <= CODEC_MAX_FRAME)
        return message;
    ndfc_fail(error, "a frame of %zu bytes is over the limit of 32 MiB", bytes.size);
    nng_msg_free(message);
    return NULL;
}

/* The caller frees it. NULL if the slot received nothing. */
static nng_msg *take_message(slot *slot)
{
    nng_msg *message = nng_aio_result(slot->receiving) ? NULL : nng_aio_get_msg(slot->receiving);
    nng_aio_set_msg(slot->receiving, NULL);
    return message;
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

wire_call *wire_send(wire *wire, const ndfc_value *frame, wire_answered *answered, void *context)
{
    uv_mutex_lock(&wire->lock);
    slot *slot = take_slot(wire);
    uv_mutex_unlock(&wire->lock);
    slot->open = true;
    slot->answered = answered;
    slot->context = context;

    ndfc_error error;
    nng_msg *message = wire->peer_gone ? NULL : encode(NULL, frame, &error);
    if (message) {
        nng_aio_set_msg(slot->sending, message);
        nng_ctx_send(slot->exchange, slot->sending);
        nng_ctx_recv(slot->exchange, slot->receiving);
    } else {
        slot->refusal = wire->peer_gone ? NULL : ndfc_strdup(error.text);
        lock_and_queue_completion(wire, &slot->completion);
    }
    return (wire_call *)slot;
}

void wire_cancel(wire_call *call)
{
    slot *slot = (struct slot *)call;
    slot->answered = NULL;
    abandon(slot);
}

static void finish_call(wire *wire, slot *slot)
{
    nng_msg *message = take_message(slot);
    wire_answered *answered = slot->answered;
    void *context = slot->context;
    char *refusal = slot->refusal;

    nng_aio_wait(slot->sending);
    drop_unsent(slot);
    if (slot->abandoned)
        wire_must(nng_ctx_open(&slot->exchange, wire->socket.nng));
    slot->open = false;
    slot->abandoned = false;
    slot->refusal = NULL;
    release_slot(slot);

    ndfc_value *frame = NULL;
    ndfc_error error;
    if (answered && refusal)
        answered(context, WIRE_REFUSED, NULL, refusal);
    else if (answered && !message)
        answered(context, WIRE_LOST, NULL, "the connection closed");
    else if (answered && codec_decode(nng_msg_body(message), nng_msg_len(message), &frame, &error))
        answered(context, WIRE_ANSWERED, frame, NULL);
    else if (answered)
        answered(context, WIRE_UNREADABLE, NULL, error.text);
    ndfc_free(frame);
    nng_msg_free(message);
    free(refusal);
}

/* nng would keep the calls that it had not yet written for a peer that will never come. */
static void end_open_calls(wire *wire)
{
    slot *slot;
    LL_FOREACH (wire->slots, slot) {
        if (!slot->open)
            continue;
        abandon(slot);
        nng_aio_wait(slot->receiving);
    }
}

/* Requests */

static void handle_request(wire *wire, slot *slot)
{
    nng_msg *message = take_message(slot);
    if (!message || !wire->handlers.requested) {
        nng_msg_free(message);
        release_slot(slot);
        return;
    }
    ndfc_value *frame;
    ndfc_error error;
    bool read = codec_decode(nng_msg_body(message), nng_msg_len(message), &frame, &error);
    slot->pipe = nng_msg_get_pipe(message);
    nng_msg_free(message);
    wire->handlers.requested(wire->context, (wire_request *)slot, frame, read ? NULL : error.text);
    ndfc_free(frame);
}

/* A list stands for a batch, and each of its requests needs an answer. */
static nng_msg *encode_error(const ndfc_value *frame, const char *problem)
{
    ndfc_value *error = NDFC_MAP({"error", ndfc_textf("the answer cannot be sent: %s", problem)});
    ndfc_value *errors = ndfc_list();
    bool batch = ndfc_type_of(frame) == NDFC_TYPE_LIST;
    if (batch)
        ndfc_set_take(error, "code", ndfc_text(NDFC_CODE_ALONE));
    for (size_t i = 0; batch && i < ndfc_count(frame); i++)
        ndfc_push(errors, error);
    nng_msg *message = batch ? encode(NULL, errors, NULL) : NULL;
    if (!message)
        message = encode(NULL, error, NULL);
    ndfc_free(errors);
    ndfc_free(error);
    return message;
}

void wire_answer(wire_request *request, const ndfc_value *frame)
{
    slot *slot = (struct slot *)request;
    wire *wire = slot->wire;
    ndfc_error error;
    nng_msg *message = encode(NULL, frame, &error);
    nng_aio_set_msg(slot->sending, message ? message : encode_error(frame, error.text));
    uv_mutex_lock(&wire->lock);
    wire->unwritten++;
    uv_mutex_unlock(&wire->lock);
    nng_ctx_send(slot->exchange, slot->sending);
}

/* Events */

void wire_publish(wire *wire, const char *event, const ndfc_value *params)
{
    nng_msg *message = encode(event, params, NULL);
    if (message && nng_sendmsg(wire->socket.nng, message, NNG_FLAG_NONBLOCK) != 0)
        nng_msg_free(message);
}

static void handle_event(wire *wire, slot *slot)
{
    nng_msg *message = take_message(slot);
    release_slot(slot);
    if (!message)
        return;
    const char *event = nng_msg_body(message);
    size_t size = nng_msg_len(message);
    size_t skip = strnlen(event, size) + 1;
    ndfc_value *params = NULL;
    if (wire->handlers.published && skip < size &&
        codec_decode(event + skip, size - skip, &params, NULL))
        wire->handlers.published(wire->context, event, params);
    ndfc_free(params);
    nng_msg_free(message);
}

/* The loop's side */

static void handle_peers(wire *wire, completion *item)
{
    if (wire->role == WIRE_REQ && item->peers == 0 && !wire->peer_gone) {
        /* To the back of the queue, so that the peer's last answers are heard first. */
        wire->peer_gone = true;
        end_open_calls(wire);
        lock_and_queue_completion(wire, item);
        return;
    }
    size_t peers = item->peers;
    free(item);
    if (wire->handlers.peers_changed)
        wire->handlers.peers_changed(wire->context, peers);
}

/* Reading has paused for large frames, and they are now handled and freed. */
static void read_on(wire *wire)
{
    uv_mutex_lock(&wire->lock);
    wire->unhandled_bytes = 0;
    receive_next(wire);
    uv_mutex_unlock(&wire->lock);
}

static void handle_completions(uv_async_t *wakeup)
{
    wire *wire = (struct wire *)wakeup;
    uv_mutex_lock(&wire->lock);
    wire->handling = wire->completions;
    wire->completions = NULL;
    wire->unhandled = 0;
    bool is_heavy = wire->unhandled_bytes >= MOST_READ_BYTES;
    if (!is_heavy)
        wire->unhandled_bytes = 0;
    if (wire->paused)
        receive_next(wire);
    uv_mutex_unlock(&wire->lock);

    while (wire->handling && !wire->closed) {
        completion *item = wire->handling;
        DL_DELETE(wire->handling, item);
        if (!item->slot)
            handle_peers(wire, item);
        else if (wire->role == WIRE_REQ)
            finish_call(wire, item->slot);
        else if (wire->role == WIRE_REP)
            handle_request(wire, item->slot);
        else
            handle_event(wire, item->slot);
    }
    if (is_heavy)
        read_on(wire);
}

static wire *open_wire(uv_loop_t *loop, wire_role role, bool listening, const char *path,
                       const wire_handlers *handlers, void *context, ndfc_error *error)
{
    wire *wire = ndfc_alloc(sizeof *wire);
    wire->role = role;
    wire->single = !listening || role == WIRE_REQ;
    wire->handlers = handlers ? *handlers : (wire_handlers){0};
    wire->context = context;
    uv_mutex_init(&wire->lock);
    uv_cond_init(&wire->all_written);
    uv_cond_init(&wire->all_gone);
    uv_async_init(loop, &wire->wakeup, handle_completions);
    wire_socket_open(&wire->socket, role);
    nng_pipe_notify(wire->socket.nng, NNG_PIPE_EV_ADD_PRE, on_pipe, wire);
    nng_pipe_notify(wire->socket.nng, NNG_PIPE_EV_ADD_POST, on_pipe, wire);
    nng_pipe_notify(wire->socket.nng, NNG_PIPE_EV_REM_POST, on_pipe, wire);
    if (!wire_socket_connect(&wire->socket, listening, path, error)) {
        wire_close(wire);
        return NULL;
    }
    uv_mutex_lock(&wire->lock);
    if (role == WIRE_REP || role == WIRE_SUB)
        receive_next(wire);
    uv_mutex_unlock(&wire->lock);
    return wire;
}

wire *wire_listen(uv_loop_t *loop, wire_role role, const char *path, const wire_handlers *handlers,
                  void *context, ndfc_error *error)
{
    return open_wire(loop, role, true, path, handlers, context, error);
}

wire *wire_dial(uv_loop_t *loop, wire_role role, const char *path, const wire_handlers *handlers,
                void *context, ndfc_error *error)
{
    return open_wire(loop, role, false, path, handlers, context, error);
}

static int pid_of(nng_pipe pipe)
{
    uint64_t pid = 0;
    return nng_pipe_get_uint64(pipe, NNG_OPT_IPC_PEER_PID, &pid) == 0 ? (int)pid : 0;
}

int wire_peer_pid(wire *wire)
{
    if (!wire->peer_pid) {
        uv_mutex_lock(&wire->lock);
        nng_pipe pipe = {(uint32_t)wire->only_pipe};
        uv_mutex_unlock(&wire->lock);
        wire->peer_pid = pid_of(pipe);
    }
    return wire->peer_pid;
}

int wire_request_pid(const wire_request *request)
{
    return pid_of(((const slot *)request)->pipe);
}

size_t wire_peers(const wire *wire)
{
    return wire->peers;
}

static void release(uv_handle_t *wakeup)
{
    wire *wire = (struct wire *)wakeup;
    completion *item, *next_item;
    DL_CONCAT(wire->completions, wire->handling);
    DL_FOREACH_SAFE (wire->completions, item, next_item) {
        if (item->slot)
            nng_msg_free(take_message(item->slot));
        else
            free(item);
    }
    slot *slot, *next_slot;
    LL_FOREACH_SAFE (wire->slots, slot, next_slot) {
        drop_unsent(slot);
        nng_aio_free(slot->receiving);
        nng_aio_free(slot->sending);
        free(slot->refusal);
        free(slot);
    }
    uv_cond_destroy(&wire->all_written);
    uv_cond_destroy(&wire->all_gone);
    uv_mutex_destroy(&wire->lock);
    free(wire);
}

void wire_close(wire *wire)
{
    if (!wire)
        return;
    uv_mutex_lock(&wire->lock);
    wire->closed = true;
    if (wire->unwritten > 0)
        (void)uv_cond_timedwait(&wire->all_written, &wire->lock, LINGER_NS);
    /* Without the workaround, nng_close may block for good on a pipe that is in mid-frame. A pipe
     * that reads to its end closes safely. */
    if (wire->role == WIRE_REQ && wire->peers > 0 && !wire_workaround_is_active() &&
        wire_socket_stop_reading(&wire->socket))
        (void)uv_cond_timedwait(&wire->all_gone, &wire->lock, HANG_UP_NS);
    uv_mutex_unlock(&wire->lock);

    wire_socket_close(&wire->socket);
    slot *slot;
    LL_FOREACH (wire->slots, slot) {
        nng_aio_wait(slot->receiving);
        nng_aio_wait(slot->sending);
    }
    uv_close((uv_handle_t *)&wire->wakeup, release);
}
