/* A connection to the server of an http(s) URL, for a protocol that is not HTTP. It is made as a
 * request's would be, with TLS and through a proxy, and then carries plain bytes. */
#ifndef PROTO_NET_CHANNEL_H
#define PROTO_NET_CHANNEL_H

#include <stdbool.h>
#include <uv.h>

enum {
    CHANNEL_CLOSED = -1,
};

typedef struct channel channel;

/* Runs from the loop, and may free the channel. With `error` NULL, the channel has just connected
 * or has what channel_wait asked for. Otherwise it did not connect, and `error` says why in fixed
 * words that quote nothing. */
typedef void channel_ready(void *context, const char *error);

/* libcurl must be loaded. */
channel *channel_new(uv_loop_t *loop, const char *url, channel_ready *ready, void *context);
void channel_free(channel *channel);

/* The rest is for a channel that has connected. These two give the number of bytes moved, 0 if that
 * would block, or CHANNEL_CLOSED. Under TLS, a write that gave 0 must be repeated with the same
 * bytes. */
ssize_t channel_read(channel *channel, void *space, size_t size);
ssize_t channel_write(channel *channel, const void *data, size_t size);

/* TLS keeps bytes that the socket no longer shows, so read until 0 before you wait for more. */
void channel_wait(channel *channel, bool to_read, bool to_write);

#endif
