/* What the two sides of the wire share. Private to the wire.
 *
 * wire.c reaches a side only through its table, so a program that only dials links no nng. */
#ifndef PROTO_WIRE_SIDE_H
#define PROTO_WIRE_SIDE_H

#include <ndfc/text.h>

#include "proto/codec.h"
#include "proto/wire.h"

enum {
    WIRE_ID_SIZE = 4, /* of the request id that comes before a call and before its answer */
    WIRE_MAX_MESSAGE = WIRE_ID_SIZE + CODEC_MAX_FRAME,
    WIRE_LINGER_MS = 200, /* at the close, for answers that are not yet written */
};

typedef struct wire_side {
    wire_call *(*send)(wire *wire, const ndfc_value *frame, wire_answered *answered, void *context);
    void (*cancel)(wire_call *call); /* may be NULL */
    /* False if the frame breaks the wire's bounds. The request is then still to be answered. */
    bool (*answer)(wire_request *request, const ndfc_value *frame, ndfc_error *error);
    void (*close)(wire *wire);
} wire_side;

/* A side's own structs start with these. */

struct wire {
    const wire_side *side;
    wire_role role;
    wire_handlers handlers;
    void *context;
};

struct wire_call {
    wire *wire;
    wire_answered *answered; /* NULL once cancelled */
    void *context;
    char *refusal; /* why it was never sent, or NULL */
};

struct wire_request {
    wire *wire;
};

/* Appends the frame, unless it breaks the wire's bounds. What `out` already holds counts toward
 * them, but for its first `uncounted` bytes. */
bool wire_encode(const ndfc_value *frame, ndfc_buffer *out, size_t uncounted, ndfc_error *error);

/* A frame that has come, or else why it is not a value. */
typedef struct wire_frame {
    bool is_read;
    ndfc_value *value;
    ndfc_error problem;
} wire_frame;

void wire_decode(const void *data, size_t size, wire_frame *frame);

/* Each runs the callback and frees the frame's value. A call with no frame was refused or lost. */
void wire_end_call(wire_call call, wire_frame *frame);
void wire_hand_over(wire_request *request, wire_frame *frame);

/* A name for `path` that fits a Unix socket's address, which the caller frees. A long path is
 * reached through a descriptor of its folder, which is left in *folder; otherwise that is -1. NULL,
 * with errno set, if the folder cannot be opened. */
char *wire_short_path(const char *path, int *folder);

#endif
