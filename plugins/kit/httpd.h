/* A libmicrohttpd daemon on the plugin's loop. It starts no thread, and sets no timer while it has
 * no request to wait for. */
#ifndef PLUGINS_KIT_HTTPD_H
#define PLUGINS_KIT_HTTPD_H

#include <microhttpd.h>

#include "plugins/kit/address.h"

struct uv_loop_s;
typedef struct kit_httpd kit_httpd;

/* The callbacks are libmicrohttpd's, and each is given `context`. The last two may be NULL. */
typedef struct kit_httpd_options {
    unsigned max_connections;
    unsigned idle_seconds;
    size_t connection_bytes; /* bounds a request's headers; default 32 KiB */
    void *context;
    MHD_AccessHandlerCallback on_request;
    MHD_RequestCompletedCallback on_request_end;
    MHD_NotifyConnectionCallback on_connection;
} kit_httpd_options;

/* Its connections may be suspended and upgraded. */
kit_httpd *kit_httpd_new(struct uv_loop_s *loop, const kit_listen *address,
                         const kit_httpd_options *options, ndfc_error *error);

/* Sends the responses that are ready and closes every connection. None may be suspended. The
 * callbacks run from inside this call, and never after it. */
void kit_httpd_free(kit_httpd *httpd);

/* Call it after resuming a connection or closing an upgraded one. */
void kit_httpd_wake(kit_httpd *httpd);

#endif
