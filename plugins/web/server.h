/* libmicrohttpd on the plugin's loop, with bounded bodies and connections.
 *
 * A request that reaches `serve` must be given exactly one response, at once or later. It stays
 * valid until then, even if its client has left. Answer them all before server_free. */
#ifndef PLUGINS_WEB_SERVER_H
#define PLUGINS_WEB_SERVER_H

#include <microhttpd.h>

#include <ndfc.h>

#include "plugins/kit/address.h"

enum {
    SERVER_MOST_CONNECTIONS = 256,
    SERVER_USUAL_BODY = 1024 * 1024,
    SERVER_LARGEST_BODY = 32 * 1024 * 1024,
};

typedef struct server server;
typedef struct request request;

typedef struct server_handlers {
    /* Sees the headers before any of the body is read. To turn the request away, respond. */
    void (*admit)(void *context, request *request);
    void (*serve)(void *context, request *request);
    void *context;
} server_handlers;

server *server_new(struct uv_loop_s *loop, const kit_listen *address, server_handlers handlers,
                   ndfc_error *error);
void server_free(server *server);

void *request_context(const request *request); /* that of the server's handlers */
const char *request_method(const request *request);
const char *request_path(const request *request);

/* In `admit`: the largest body that this request may have, and the setting that says so. */
void request_allow_body(request *request, size_t size, const char *setting);

/* Each gives NULL if there is none. */
const char *request_header(const request *request, const char *name);
const char *request_cookie(const request *request, const char *name);
const char *request_argument(const request *request, const char *name);

/* Reads a whole number of 0 or more from the query, or 0 if it is absent. For anything else it
 * responds with an error and returns false. */
bool request_number(request *request, const char *name, int64_t *number);

/* Returns the body as a JSON object. An empty body counts as {}. For anything else it responds with
 * an error and returns NULL. */
ndfc_value *request_json(request *request);

/* The body as bytes. */
ndfc_value *request_bytes(const request *request);

/* In `admit`: its client has shown no token, so its connection may be closed to make room. It must
 * be given its response at once. */
void request_distrust(request *request);

/* Whether its client has gone, or has only closed its sending side and still reads. TCP does not
 * tell the two apart, so cut such a request short only when its place is needed. */
bool request_has_hung_up(const request *request);

/* For the response that follows. */
void request_add_header(request *request, const char *name, const char *value);

/* Bytes that stay yours, until `release` is called. */
typedef struct server_bytes {
    const char *data;
    size_t size;
    void (*release)(void *context);
    void *context;
} server_bytes;

void respond_bytes(request *request, unsigned status, const char *type, const server_bytes *bytes);
void respond_text_take(request *request, unsigned status, const char *type, char *text);
void respond_file_take(request *request, const char *type, int descriptor, size_t size);
void respond_json_take(request *request, ndfc_value *value);
void respond_error(request *request, unsigned status, const char *format, ...) NDFC_PRINTF(3, 4);

/* Passes on a refusal and its code, which may be "". The status is 503 for `again`, else 400. */
void respond_refusal(request *request, const char *code, const char *error);

#endif
