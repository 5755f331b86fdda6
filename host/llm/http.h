/* POSTs of JSON through libcurl's multi-socket interface, on the libuv loop. Connections are kept
 * for the next request. Nothing is set up before the first. Deadlines are the caller's. */
#ifndef HOST_LLM_HTTP_H
#define HOST_LLM_HTTP_H

#include <ndfc/text.h>

typedef struct http http;
typedef struct http_transfer http_transfer;
struct uv_loop_s;

/* Borrowed for the length of the callback. */
typedef struct http_result {
    const char *error; /* why there is no response, or NULL */
    long status;
    const char *body;
    size_t size;
    int64_t retry_after_seconds;
} http_result;

typedef void http_done(void *context, const http_result *result);

http *http_new(struct uv_loop_s *loop);

/* Cancel every transfer first. */
void http_free(http *http);

/* Takes the body's bytes. `key` may be "". `done` runs exactly once, never from inside this call,
 * unless cancelled first; the transfer is gone by then. */
http_transfer *http_post_take(http *http, const char *url, const char *key, ndfc_buffer *body,
                              http_done *done, void *context);

void http_cancel(http *http, http_transfer *transfer);

#endif
