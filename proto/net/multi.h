/* libcurl's multi-socket interface on a libuv loop: libuv watches the sockets and the timer that
 * libcurl asks for. libcurl must be loaded. */
#ifndef PROTO_NET_MULTI_H
#define PROTO_NET_MULTI_H

#include <uv.h>

#include "proto/net/libcurl.h"

typedef struct multi multi;

/* Gets the CURLOPT_PRIVATE of a handle that has ended. It runs from the loop, never from
 * inside a function of this header. */
typedef void multi_done(void *owner, CURLcode result);

multi *multi_new(uv_loop_t *loop, size_t idle_connections, multi_done *done);
void multi_free(multi *multi); /* remove every handle first */

void multi_add(multi *multi, CURL *easy);
void multi_remove(multi *multi, CURL *easy); /* does nothing if it was not added */

#endif
