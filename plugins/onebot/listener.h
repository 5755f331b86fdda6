/* Accepts connections and upgrades them to WebSockets, through libmicrohttpd. It hands over each
 * socket once the 101 response has been sent, and knows nothing of frames. */
#ifndef PLUGINS_ONEBOT_LISTENER_H
#define PLUGINS_ONEBOT_LISTENER_H

#include "plugins/kit/httpd.h"
#include "plugins/onebot/handshake.h"

typedef struct listener listener;

/* libmicrohttpd owns the socket, and closes it after listener_release. */
typedef struct upgraded {
    struct MHD_UpgradeResponseHandle *handle;
    int socket;
    const handshake *request; /* borrowed for the callback */
    const char *early_data;   /* the bytes that came right after the request; borrowed too */
    size_t early_size;
} upgraded;

typedef struct listener_handlers {
    /* Returns 0 to upgrade the connection, or the HTTP status with which to refuse it. */
    unsigned (*check)(void *context, const handshake *request);
    void (*upgraded)(void *context, const upgraded *connection);
    void *context;
} listener_handlers;

listener *listener_new(struct uv_loop_s *loop, const kit_listen *address,
                       listener_handlers handlers, ndfc_error *error);
void listener_free(listener *self); /* release every connection first; it calls no handler */

void listener_release(listener *self, struct MHD_UpgradeResponseHandle *handle);

#endif
