/* A WebSocket client on a libuv loop. libcurl makes the connection, so TLS and proxies are as for
 * any request (proto/net/route.h), and wslay does the framing. Pings are answered. It does not
 * notice a connection that dies silently: that is for the heartbeat of the protocol above. */
#ifndef PLUGINS_KIT_WEBSOCKET_H
#define PLUGINS_KIT_WEBSOCKET_H

#include <ndfc/value.h>
#include <uv.h>

enum {
    KIT_WEBSOCKET_MAX_MIB = 50, /* of a message that it receives */
};

typedef struct kit_websocket kit_websocket;

typedef struct kit_websocket_end {
    int code;        /* of the server's close frame, or 0 if there was none */
    int status;      /* of the HTTP answer that refused the upgrade, or 0 */
    const char *why; /* in fixed words that quote nothing */
} kit_websocket_end;

/* These run from the loop, never from inside a function of this header, and may call any of them.
 */
typedef struct kit_websocket_handlers {
    void (*opened)(void *context); /* may be NULL */
    void (*received)(void *context, const char *data, size_t size);
    void (*ended)(void *context, const kit_websocket_end *end); /* the socket is gone by then */
} kit_websocket_handlers;

/* `url` starts with ws://, wss://, http:// or https://. It ends if it is not open within 20 s. */
kit_websocket *kit_websocket_open(uv_loop_t *loop, const char *url,
                                  const kit_websocket_handlers *handlers, void *context);

/* Sends `message` as JSON text. It waits for as long as the socket is opening. */
void kit_websocket_send_take(kit_websocket *socket, ndfc_value *message);

/* While paused it reads no more than it has already begun to, and TCP holds the server back. */
void kit_websocket_pause(kit_websocket *socket, bool is_paused);

/* Sends a close frame with `code` if there is room for it, and frees the socket without waiting for
 * an answer. No handler runs after this. `socket` may be NULL. */
void kit_websocket_close(kit_websocket *socket, int code);

#endif
