/* The HTTP request that opens a WebSocket, read by http-parser, and the answers to it. */
#ifndef PLUGINS_ONEBOT_HANDSHAKE_H
#define PLUGINS_ONEBOT_HANDSHAKE_H

#include <ndfc/text.h>

typedef struct handshake handshake;

typedef enum handshake_progress {
    HANDSHAKE_PARTIAL,
    HANDSHAKE_WHOLE,
    HANDSHAKE_BAD, /* not a request for a WebSocket, or over 16 KiB */
} handshake_progress;

handshake *handshake_new(void);
void handshake_free(handshake *request);

/* Of a whole request, what follows the first `*used` bytes is already WebSocket frames. */
handshake_progress handshake_add(handshake *request, const char *data, size_t size, size_t *used);

const char *handshake_path(const handshake *request);                     /* without its query */
const char *handshake_header(const handshake *request, const char *name); /* any case; or "" */

void handshake_write_welcome(const handshake *request, ndfc_buffer *output);
void handshake_write_refusal(int status, ndfc_buffer *output);

#endif
