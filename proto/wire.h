/* nng's protocols on a libuv loop.
 *
 * Only the host listens. A wire that listens is an nng socket, whose threads only queue a
 * completion and wake the loop. The C SDK and the command line dial. A wire that dials is a plain
 * socket, and needs neither nng nor threads.
 *
 * Every callback here runs on the loop, and never from inside the call that began the operation. A
 * frame is one encoded value. Requests are never sent twice. Paths have no "ipc://". */
#ifndef PROTO_WIRE_H
#define PROTO_WIRE_H

#include <ndfc/value.h>

struct uv_loop_s;

typedef struct wire wire;
typedef struct wire_call wire_call;       /* a request that we sent */
typedef struct wire_request wire_request; /* a request that we must answer */

typedef enum wire_role {
    WIRE_REQ,
    WIRE_REP,
    WIRE_PUB,
    WIRE_SUB
} wire_role;

/* Any may be NULL, but a REP wire needs `requested`. Where a frame could not be decoded, `problem`
 * says why and `frame` is NULL. */
typedef struct wire_handlers {
    void (*peers_changed)(void *context, size_t peers);
    void (*requested)(void *context, wire_request *request, const ndfc_value *frame,
                      const char *problem);
    void (*published)(void *context, const char *event, const ndfc_value *params);
} wire_handlers;

/* As REQ, REP or PUB. A REQ socket admits one peer in its life and closes on any other. */
wire *wire_listen(struct uv_loop_s *loop, wire_role role, const char *path,
                  const wire_handlers *handlers, void *context, ndfc_error *error);

/* As REQ, REP or SUB. Connects at once or fails, and never redials. */
wire *wire_dial(struct uv_loop_s *loop, wire_role role, const char *path,
                const wire_handlers *handlers, void *context, ndfc_error *error);

/* No callback runs after this, and every call and request of the wire is gone. It may be called
 * from a callback. The memory is released on the loop's next pass. Accepts NULL. */
void wire_close(wire *wire);

/* These are only for a wire that listens. They give the number of its peers, the process id of its
 * first peer, and that of the peer that made a request. An unknown process id is 0. */
size_t wire_peers(const wire *wire);
int wire_peer_pid(wire *wire);
int wire_request_pid(const wire_request *request);

typedef enum wire_outcome {
    WIRE_ANSWERED,
    WIRE_UNREADABLE, /* an answer came, but `problem` says why it is not a value */
    WIRE_LOST,       /* the peer went away; peers_changed follows the last of these */
    WIRE_REFUSED,    /* never sent: `problem` says which of the wire's bounds the frame breaks */
} wire_outcome;

typedef void wire_answered(void *context, wire_outcome outcome, const ndfc_value *frame,
                           const char *problem);

/* `answered` runs exactly once, unless the call is cancelled first. A late answer is dropped. */
wire_call *wire_send(wire *wire, const ndfc_value *frame, wire_answered *answered, void *context);
void wire_cancel(wire_call *call);

/* Each request is answered once, now or later, in any order. An answer that breaks the wire's
 * bounds goes out as {"error"}. */
void wire_answer(wire_request *request, const ndfc_value *frame);

void wire_publish(wire *wire, const char *event, const ndfc_value *params);

#endif
