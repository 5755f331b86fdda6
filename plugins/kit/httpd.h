/* A libmicrohttpd daemon on the plugin's loop. It starts no thread, and sets no timer while it has
 * no request to wait for.
 *
 * A connection is unproven while it has no request whose headers are whole. When every place is
 * taken, the one that has been unproven for longest is closed, if that is a second or more. So
 * clients that are slow or silent cannot keep others out. */
#ifndef PLUGINS_KIT_HTTPD_H
#define PLUGINS_KIT_HTTPD_H

#include <microhttpd.h>

#include "plugins/kit/address.h"

struct uv_loop_s;
typedef struct kit_httpd kit_httpd;

/* The callbacks are libmicrohttpd's, and each is given `context`. `on_request` must
 * set its last argument in its first call for a request. */
typedef struct kit_httpd_options {
    unsigned max_connections; /* lowered if the limit on open files has no room for them */
    unsigned idle_seconds;
    size_t connection_bytes; /* bounds a request's headers; default 32 KiB */
    void *context;
    MHD_AccessHandlerCallback on_request;
    MHD_RequestCompletedCallback on_request_end;
} kit_httpd_options;

/* Its connections may be suspended and upgraded. */
kit_httpd *kit_httpd_new(struct uv_loop_s *loop, const kit_listen *address,
                         const kit_httpd_options *options, ndfc_error *error);

/* Sends the responses that are ready and closes every connection. None may be suspended. The
 * callbacks run from inside this call, and never after it. */
void kit_httpd_free(kit_httpd *httpd);

/* In `on_request`: the connection stays unproven during this request, and must not be suspended. */
void kit_httpd_distrust(kit_httpd *httpd, struct MHD_Connection *connection);

int kit_httpd_socket(struct MHD_Connection *connection);

/* Call it after resuming a connection or closing an upgraded one. */
void kit_httpd_wake(kit_httpd *httpd);

#endif
