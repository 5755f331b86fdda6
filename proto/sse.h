/* Reads server-sent events from bytes that come in any pieces. Pure. Start from {0}, feed it a
 * piece, and take events until there is none. A reader that must bear with broken streams takes
 * lines instead. The caller bounds the stream's size. */
#ifndef PROTO_SSE_H
#define PROTO_SSE_H

#include <ndfc/text.h>

typedef struct sse_reader {
    char *last_id;    /* the last id that a whole event had, or NULL */
    int64_t retry_ms; /* how long the server wants a client to wait before it reconnects, or 0 */
    ndfc_buffer data; /* of the event being read */

    const char *rest; /* of the piece */
    const char *end;
    ndfc_buffer partial; /* a line that began in an earlier piece */
    char *id;            /* of the event being read */
    bool follows_cr;
    bool has_begun;
} sse_reader;

/* It lasts until the next line is taken. The byte at `end` is a line break or zero. */
typedef struct sse_line {
    const char *start;
    const char *value; /* what follows the first colon and its spaces, or `end` */
    const char *end;
} sse_line;

/* The bytes are borrowed until all their lines or events have been taken. */
void sse_feed(sse_reader *reader, const char *bytes, size_t size);

/* The data of the next event that has any, to free(), or NULL if the piece is used up. */
char *sse_next_event(sse_reader *reader);

bool sse_next_line(sse_reader *reader, sse_line *line);
void sse_add_data(sse_reader *reader, const char *data, const char *end); /* as one more line */

void sse_restart(sse_reader *reader); /* for a new connection; keeps `last_id` and `retry_ms` */
void sse_clear(sse_reader *reader);

#endif
