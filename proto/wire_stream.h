/* The messages of nng's ipc transport on a plain Unix socket, as docs/protocol.md describes them.
 * Only wire_stream_connect and wire_stream_linger wait. Private to wire_dial.c. */
#ifndef PROTO_WIRE_STREAM_H
#define PROTO_WIRE_STREAM_H

#include <ndfc/text.h>

#include "proto/wire.h"

typedef struct wire_stream {
    int socket;
    bool ended;                /* the peer has gone, or has broken the framing */
    ndfc_buffer input;         /* what has been read */
    size_t taken;              /* how much of `input` has been dropped */
    struct wire_output *queue; /* what is still to be written */
} wire_stream;

/* Connects and exchanges greetings. */
bool wire_stream_connect(wire_stream *stream, wire_role role, const char *path, ndfc_error *error);

/* Queues a message of the id and the frame, unless the frame breaks the wire's bounds. */
bool wire_stream_queue(wire_stream *stream, uint32_t id, const ndfc_value *frame,
                       ndfc_error *error);

/* Writes as much of the queue as the socket takes. */
void wire_stream_write(wire_stream *stream);

/* Reads once. Drop every whole message before reading again. */
void wire_stream_read(wire_stream *stream);

/* The first message, if all of it has been read. Its bytes last until it is dropped. */
bool wire_stream_peek(wire_stream *stream, const char **message, size_t *size);
void wire_stream_drop(wire_stream *stream, size_t size);

/* Gives the peer WIRE_LINGER_MS to read all that was queued. Nothing can be written afterwards. */
void wire_stream_linger(wire_stream *stream);

void wire_stream_close(wire_stream *stream);

#endif
