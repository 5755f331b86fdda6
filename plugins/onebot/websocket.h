/* A WebSocket server on the plugin's own loop: listener.h opens the connections, wslay does the
 * framing and libuv the sockets. Whatever is sent in one pass of the loop leaves in one write. */
#ifndef PLUGINS_ONEBOT_WEBSOCKET_H
#define PLUGINS_ONEBOT_WEBSOCKET_H

#include <uv.h>

#include "plugins/kit/address.h"
#include "plugins/onebot/handshake.h"

typedef struct websocket_server websocket_server;
typedef struct websocket websocket;

/* None of these runs from inside a function of this header. */
typedef struct websocket_handlers {
    /* Returns 0 to accept the request, or the HTTP status with which to refuse it. */
    unsigned (*check)(void *context, const handshake *request);
    /* The socket is open. Returns its owner, which the next two are given. */
    void *(*open)(void *context, websocket *socket, const handshake *request);
    void (*receive)(void *owner, const char *data, size_t size);
    void (*on_lost)(void *owner, const char *why); /* the socket is gone */
} websocket_handlers;

websocket_server *websocket_server_new(uv_loop_t *loop, const kit_listen *address,
                                       const websocket_handlers *handlers, void *context,
                                       ndfc_error *error);
void websocket_server_free(websocket_server *server); /* closes every socket; calls no handler */

/* Sends every socket a close frame, and opens no new one. Each is read until its peer answers. */
void websocket_server_close(websocket_server *server);

/* While paused it reads nothing, and TCP holds the senders back. */
void websocket_server_pause(websocket_server *server, bool is_paused);

void websocket_send(websocket *socket, const char *text);
size_t websocket_unsent(const websocket *socket); /* in bytes */

#endif
