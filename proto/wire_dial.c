/* The side that dials: nng's REQ, REP and SUB protocols on the loop itself, with no threads. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include <uthash.h>
#include <utlist.h>
#include <uv.h>

#include "proto/wire_side.h"
#include "proto/wire_stream.h"

static const uint32_t id_mark = UINT32_C(1) << 31;

typedef struct call {
    wire_call base;
    uint32_t id;
    UT_hash_handle hh;
    struct call *prev, *next;
} call;

typedef struct request {
    wire_request base;
    uint32_t id;
    struct request *prev, *next;
} request;

typedef struct dialler {
    wire base;
    wire_stream stream;
    uv_poll_t watcher;
    int watched;       /* the events that `watcher` waits for */
    uv_async_t wakeup; /* for the unsent calls */
    bool announced;    /* peers_changed has told of the peer */
    bool closed;
    int closing; /* how many of the two handles libuv has yet to close */
    uint32_t last_id;
    call *sent;   /* by id */
    call *unsent; /* refused, or made after the peer had gone */
    request *requests;
} dialler;

static void on_ready(uv_poll_t *watcher, int status, int events);

static void write_and_watch(dialler *dialler)
{
    wire_stream_write(&dialler->stream);
    /* A new socket is writable, so the loop's next pass announces it. */
    int events = UV_READABLE | (dialler->stream.queue || !dialler->announced ? UV_WRITABLE : 0);
    if (events != dialler->watched && !dialler->stream.ended)
        uv_poll_start(&dialler->watcher, events, on_ready);
    dialler->watched = events;
}

/* Calls */

static wire_call *send_call(wire *wire, const ndfc_value *frame, wire_answered *answered,
                            void *context)
{
    dialler *dialler = (struct dialler *)wire;
    call *call = ndfc_alloc(sizeof *call);
    call->base = (wire_call){wire, answered, context};
    call->id = ++dialler->last_id | id_mark;
    ndfc_error error;
    if (!dialler->stream.ended && wire_stream_queue(&dialler->stream, call->id, frame, &error)) {
        HASH_ADD(hh, dialler->sent, id, sizeof call->id, call);
        write_and_watch(dialler);
    } else {
        call->base.refusal = dialler->stream.ended ? NULL : ndfc_strdup(error.text);
        DL_APPEND(dialler->unsent, call);
        uv_async_send(&dialler->wakeup);
    }
    return &call->base;
}

static void end_call(call *call, wire_frame *frame)
{
    wire_end_call(call->base, frame);
    free(call);
}

static void take_answer(dialler *dialler, uint32_t id, wire_frame *frame)
{
    call *call;
    HASH_FIND(hh, dialler->sent, &id, sizeof id, call);
    if (!call) {
        ndfc_free(frame->value);
        return;
    }
    HASH_DEL(dialler->sent, call);
    end_call(call, frame);
}

/* Calls that the callbacks add meanwhile wait for the loop's next pass. */
static void end_unsent(uv_async_t *wakeup)
{
    dialler *dialler = wakeup->data;
    call *first;
    size_t count;
    DL_COUNT(dialler->unsent, first, count);
    while (count-- > 0 && dialler->unsent && !dialler->closed) {
        first = dialler->unsent;
        DL_DELETE(dialler->unsent, first);
        end_call(first, NULL);
    }
}

/* No answer will come to the calls that were sent, so they join the unsent ones. */
static void give_up_calls(dialler *dialler)
{
    call *first = dialler->sent;
    HASH_CLEAR(hh, dialler->sent);
    for (call *each = first; each; each = each->hh.next)
        DL_APPEND(dialler->unsent, each);
}

/* Requests */

static void take_request(dialler *dialler, uint32_t id, wire_frame *frame)
{
    request *request = ndfc_alloc(sizeof *request);
    request->base.wire = &dialler->base;
    request->id = id;
    DL_APPEND(dialler->requests, request);
    wire_hand_over(&request->base, frame);
}

static bool answer_request(wire_request *base, const ndfc_value *frame, ndfc_error *error)
{
    request *request = (struct request *)base;
    dialler *dialler = (struct dialler *)base->wire;
    if (!wire_stream_queue(&dialler->stream, request->id, frame, error))
        return false;
    DL_DELETE(dialler->requests, request);
    free(request);
    write_and_watch(dialler);
    return true;
}

/* Reading. Each message is dropped before its callback runs, which may close the wire. */

static void take_event(dialler *dialler, const char *message, size_t size)
{
    const wire *wire = &dialler->base;
    char *event = ndfc_must(strndup(message, size));
    size_t skip = strlen(event) + 1;
    ndfc_value *params = NULL;
    bool is_read = skip < size && codec_decode(message + skip, size - skip, &params, NULL);
    wire_stream_drop(&dialler->stream, size);
    if (is_read && wire->handlers.published)
        wire->handlers.published(wire->context, event, params);
    ndfc_free(params);
    free(event);
}

static void take_frame(dialler *dialler, const char *message, size_t size)
{
    uint32_t id;
    memcpy(&id, message, sizeof id);
    wire_frame frame;
    wire_decode(message + sizeof id, size - sizeof id, &frame);
    wire_stream_drop(&dialler->stream, size);
    if (dialler->base.role == WIRE_REQ)
        take_answer(dialler, be32toh(id), &frame);
    else
        take_request(dialler, be32toh(id), &frame);
}

static void take_messages(dialler *dialler)
{
    const char *message;
    size_t size;
    while (!dialler->stream.ended && wire_stream_peek(&dialler->stream, &message, &size)) {
        if (dialler->base.role == WIRE_SUB)
            take_event(dialler, message, size);
        else if (size >= WIRE_ID_SIZE)
            take_frame(dialler, message, size);
        else
            dialler->stream.ended = true;
    }
}

static void tell_peers(const dialler *dialler, size_t peers)
{
    if (!dialler->closed && dialler->base.handlers.peers_changed)
        dialler->base.handlers.peers_changed(dialler->base.context, peers);
}

/* The socket stays open for as long as `watcher` does. Closing a watcher takes its number out of
 * the loop's epoll set, even if another socket has that number by then. */
static void lose_peer(dialler *dialler)
{
    uv_poll_stop(&dialler->watcher);
    shutdown(dialler->stream.socket, SHUT_RDWR);
    give_up_calls(dialler);
    end_unsent(&dialler->wakeup);
    tell_peers(dialler, 0);
}

static void on_ready(uv_poll_t *watcher, int status, int events)
{
    dialler *dialler = watcher->data;
    if (!dialler->announced)
        tell_peers(dialler, 1);
    dialler->announced = true;
    /* libuv stops watching a socket that was reset, though it may still hold answers. */
    if (status < 0)
        dialler->watched = 0;
    if (status < 0 || (events & UV_READABLE)) {
        wire_stream_read(&dialler->stream);
        take_messages(dialler);
    }
    if (!dialler->stream.ended)
        write_and_watch(dialler);
    else if (!dialler->closed)
        lose_peer(dialler);
}

/* Opening and closing */

static void release(uv_handle_t *handle)
{
    dialler *dialler = handle->data;
    if (--dialler->closing > 0)
        return;
    give_up_calls(dialler);
    call *call, *next_call;
    DL_FOREACH_SAFE (dialler->unsent, call, next_call) {
        free(call->base.refusal);
        free(call);
    }
    request *request, *next_request;
    DL_FOREACH_SAFE (dialler->requests, request, next_request)
        free(request);
    free(dialler);
}

static void close_dialler(wire *wire)
{
    dialler *dialler = (struct dialler *)wire;
    dialler->closed = true;
    dialler->closing = 2;
    uv_close((uv_handle_t *)&dialler->wakeup, release);
    uv_close((uv_handle_t *)&dialler->watcher, release);
    if (wire->role == WIRE_REP && !dialler->stream.ended)
        wire_stream_linger(&dialler->stream);
    wire_stream_close(&dialler->stream);
}

wire *wire_dial(uv_loop_t *loop, wire_role role, const char *path, const wire_handlers *handlers,
                void *context, ndfc_error *error)
{
    static const wire_side side = {
        .send = send_call, .answer = answer_request, .close = close_dialler};
    wire_stream stream;
    if (!wire_stream_connect(&stream, role, path, error))
        return NULL;
    dialler *dialler = ndfc_alloc(sizeof *dialler);
    dialler->base = (wire){&side, role, handlers ? *handlers : (wire_handlers){0}, context};
    dialler->stream = stream;
    uv_poll_init(loop, &dialler->watcher, stream.socket);
    uv_async_init(loop, &dialler->wakeup, end_unsent);
    dialler->watcher.data = dialler;
    dialler->wakeup.data = dialler;
    write_and_watch(dialler);
    return &dialler->base;
}
