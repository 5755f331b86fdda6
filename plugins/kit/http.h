/* An HTTP client on the plugin's loop. It speaks http and https only, and loads libcurl with the
 * first request. */
#ifndef PLUGINS_KIT_HTTP_H
#define PLUGINS_KIT_HTTP_H

#include <ndfc/value.h>

struct uv_loop_s;
typedef struct kit_http kit_http;

typedef struct kit_request {
    const char *url;
    const char *bearer;     /* a token for Authorization, or NULL */
    const ndfc_value *json; /* makes it a POST */
    int64_t timeout_ms;     /* for all of it; default 20 s */
    size_t max_bytes;       /* of the answer; default 16 MiB */
    bool repeatable;        /* a POST that does no harm if it arrives twice */
    bool follow_redirects;
    bool public_only;               /* connect to no private address, and through no proxy */
    void (*dropped)(void *context); /* frees the context if kit_http_free drops the request */
} kit_request;

typedef struct kit_response {
    int status;             /* 0 if no whole answer came */
    bool never_sent;        /* with status 0: the server cannot have seen the request */
    const char *error;      /* with status 0: why. It never holds the URL's path */
    int64_t retry_after_ms; /* from Retry-After, or 0 */
    const char *body;
    size_t size;
} kit_response;

/* Runs once, never from inside kit_http_send. The response is lent. */
typedef void kit_responded(void *context, const kit_response *response);

kit_http *kit_http_new(struct uv_loop_s *loop);

/* Drops open requests with no response. Not for use inside a callback. */
void kit_http_free(kit_http *http);

void kit_http_send(kit_http *http, const kit_request *request, kit_responded *responded,
                   void *context);

/* The body as JSON, or NULL. */
ndfc_value *kit_response_json(const kit_response *response);

#endif
