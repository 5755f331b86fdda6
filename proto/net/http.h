/* The HTTP client of the host and the plugins, on a libuv loop. It speaks http and https only,
 * loads libcurl with the first request, and keeps connections for the next one. route.h has the
 * rule for proxies and certificates.
 *
 * A connection can die without a sign. So once a request has timed out, no later request uses a
 * connection that was open at that time. Requests that are under way go on. */
#ifndef PROTO_NET_HTTP_H
#define PROTO_NET_HTTP_H

#include <ndfc/text.h>

struct uv_loop_s;
typedef struct http_client http_client;
typedef struct http_transfer http_transfer;
typedef struct http_response http_response;

enum {
    HTTP_NO_TIMEOUT = -1,
};

/* Zero is the default for each. */
typedef struct http_options {
    int64_t connect_timeout_ms; /* default 10 s */
    size_t idle_connections;    /* how many to keep; by default libcurl decides */
    size_t spare_handles;       /* libcurl handles to keep, which trades memory for CPU */
} http_options;

/* A `form` is a map of fields. Text is sent as it is, {"name": text, "data": bytes} as a file, nil
 * not at all, and any other value as JSON. A file's name may be anybody's text. It may also have
 * a media "type", which must be your own. */
typedef struct http_request {
    const char *url;
    const char *method;        /* any but GET, such as "DELETE"; or NULL */
    const char *bearer;        /* a token for Authorization, or NULL */
    const ndfc_value *headers; /* a map of further ones, or NULL */
    const ndfc_value *json;    /* makes it a POST */
    ndfc_buffer *json_text;    /* the same for JSON that is written already; its bytes are taken */
    const ndfc_value *json_parts;   /* the same as a list of texts, which are not copied */
    const ndfc_value *form;         /* makes it a POST of multipart/form-data */
    int64_t timeout_ms;             /* for the whole request; default 20 s */
    size_t max_bytes;               /* of the response's body; default 16 MiB */
    bool repeatable;                /* a POST that does no harm if it arrives twice */
    bool follow_redirects;          /* ignored for a request with a token, headers or a body */
    bool public_only;               /* refuse private addresses, as guard.h describes */
    void (*dropped)(void *context); /* frees the context if http_free drops the request */

    /* Is given the body piece by piece as it comes, with the status and the headers, so that the
     * last response has none of it. It runs from the loop, and may cancel any transfer. */
    void (*on_piece)(void *context, const http_response *piece);
} http_request;

struct http_response {
    int status;             /* 0 if no whole response came */
    bool never_sent;        /* with status 0: the server cannot have seen the request */
    bool is_too_large;      /* with status 0: the body passed `max_bytes` */
    const char *error;      /* with status 0: why, in fixed words that quote nothing */
    const char *detail;     /* the same in libcurl's longer words, which may quote the URL */
    int64_t retry_after_ms; /* from Retry-After, or 0 */
    const char *body;
    size_t size;
    void *handle; /* for http_response_header */
};

/* The response is borrowed. The transfer is gone by the time this runs. */
typedef void http_responded(void *context, const http_response *response);

http_client *http_new(struct uv_loop_s *loop, http_options options);

/* Drops open requests with no response. Not for use inside a callback. */
void http_free(http_client *client);

/* Unless the transfer is cancelled, `responded` runs exactly once, never from inside this call. */
http_transfer *http_send(http_client *client, const http_request *request,
                         http_responded *responded, void *context);

void http_cancel(http_transfer *transfer);

/* Cancels a transfer that has passed a deadline of the caller's, which counts as a timeout. */
void http_time_out(http_transfer *transfer);

/* The value of a header whose name is in any case, or "". It lasts until the next call. */
const char *http_response_header(const http_response *response, const char *name);

/* The body as JSON, or NULL. */
ndfc_value *http_response_json(const http_response *response);

#endif
