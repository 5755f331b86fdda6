/* The HTTP request that opens a WebSocket, once libmicrohttpd has parsed it. */
#ifndef PLUGINS_ONEBOT_HANDSHAKE_H
#define PLUGINS_ONEBOT_HANDSHAKE_H

#include <ndfc/text.h>

typedef struct handshake {
    const char *path;    /* without its query */
    ndfc_value *headers; /* a map of texts */
} handshake;

void handshake_add_header(handshake *request, const char *name, const char *value);
const char *handshake_header(const handshake *request, const char *name); /* any case; or "" */

/* Whether the headers ask for a WebSocket of the version that we speak. */
bool handshake_is_valid(const handshake *request);

#endif
