/* One request of http.h as a libcurl handle: its options, its limits and its response. */
#ifndef PROTO_NET_TRANSFER_H
#define PROTO_NET_TRANSFER_H

#include "proto/net/guard.h"
#include "proto/net/http.h"
#include "proto/net/upload.h"

struct http_transfer {
    /* transfer.c sets these. */
    CURL *easy;
    struct curl_slist *headers;
    char *sent;
    upload *upload;
    curl_mime *form;
    ndfc_buffer received;
    size_t total_bytes; /* with those that were handed on as pieces */
    size_t max_bytes;
    bool public_only;
    const char *proxy; /* "" for none */
    bool was_connected;
    bool was_too_large;
    bool was_private;
    char detail[CURL_ERROR_SIZE];

    /* http.c sets these. */
    http_client *client;
    CURLSH *pool;
    guard_check *check;
    int64_t deadline_ms; /* by the loop's clock, or 0 */
    bool follows_redirects;
    int redirects;
    http_responded *responded;
    void (*dropped)(void *context);
    void *context;
    http_responded *on_piece;
    void (*has_bytes)(http_transfer *transfer); /* runs inside libcurl; NULL without `on_piece` */
    bool has_ended;                             /* but its last piece has yet to be handed on */
    CURLcode result;
    http_transfer *prev, *next;
};

/* With a handle that has the options that all requests share. libcurl must be loaded. */
http_transfer *transfer_new(const http_options *options);
void transfer_free(http_transfer *transfer);

/* Frees what one request left in it, and keeps the handle for another. */
void transfer_clear(http_transfer *transfer);

void transfer_set_request(http_transfer *transfer, const http_request *request);

/* Sets the URL, with its proxy and its guard. Call it again for each redirect. */
void transfer_set_url(http_transfer *transfer, const char *url);

/* The response points into the transfer, and lasts until that is cleared. */
http_response transfer_response(http_transfer *transfer, CURLcode result);

#endif
