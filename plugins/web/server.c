#include "plugins/web/server.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/kit/httpd.h"

enum {
    IDLE_SECONDS = 30,
    /* No response can start while a body is arriving, so some excess is read and thrown away. */
    MOST_DRAINED = 16 * SERVER_USUAL_BODY,
    /* This bounds all the bodies in memory together. Only a body over the usual size is refused for
     * it. */
    MOST_BUFFERED = 2 * SERVER_LARGEST_BODY,
};

struct server {
    kit_httpd *httpd;
    server_handlers handlers;
    size_t buffered;
    bool is_closing;
};

struct request {
    server *server;
    struct MHD_Connection *connection;
    const char *method;
    const char *path;
    ndfc_buffer body;
    size_t largest_body;
    const char *body_setting;
    size_t received;
    bool is_crowded_out;
    bool is_whole;
    ndfc_value *added_headers;
    struct MHD_Response *response;
    unsigned status;
    bool is_suspended;
};

static const char *const usual_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
};

/* Handling a request */

static void refuse_as_too_large(request *request)
{
    const char *setting = request->body_setting;
    respond_error(request, MHD_HTTP_CONTENT_TOO_LARGE, "a body may have at most %zu bytes%s%s",
                  request->largest_body, setting ? "; see " : "", setting ? setting : "");
}

static void begin(request *request)
{
    const server_handlers *handlers = &request->server->handlers;
    const char *length = request_header(request, "Content-Length");
    handlers->admit(handlers->context, request);
    if (!request->response && length && strtoull(length, NULL, 10) > request->largest_body)
        refuse_as_too_large(request);
}

static void drop_body(request *request)
{
    request->server->buffered -= request->body.size;
    free(request->body.data);
    request->body = (ndfc_buffer){0};
}

static bool receive(request *request, const char *data, size_t *size)
{
    server *server = request->server;
    request->received += *size;
    if (request->received > SERVER_USUAL_BODY && server->buffered + *size > MOST_BUFFERED)
        request->is_crowded_out = true;
    if (request->is_crowded_out || request->received > request->largest_body) {
        drop_body(request);
    } else {
        ndfc_buffer_add(&request->body, data, *size);
        server->buffered += *size;
    }
    *size = 0;
    return request->received <= request->largest_body + MOST_DRAINED;
}

static void serve(request *request)
{
    const server_handlers *handlers = &request->server->handlers;
    if (request->received > request->largest_body)
        refuse_as_too_large(request);
    else if (request->is_crowded_out)
        respond_refusal(request, NDFC_CODE_AGAIN, "try again: too many large posts are arriving");
    else if (request->server->is_closing)
        respond_refusal(request, NDFC_CODE_AGAIN, "the plugin is stopping");
    else
        handlers->serve(handlers->context, request);
    drop_body(request);
    request->is_suspended = !request->response;
    if (request->is_suspended)
        MHD_suspend_connection(request->connection);
}

/* Runs for the headers, for each piece of the body, twice at its end, and after a suspension.
 *
 * libmicrohttpd notes that it has no more to read only after the first call at the end. If that
 * call suspended it, it would read on when resumed, and drop a client that has closed its sending
 * side. */
static enum MHD_Result advance(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *data,
                               size_t *size, void **own)
{
    (void)version;
    request *request = *own;
    if (!request) {
        request = *own = ndfc_alloc(sizeof *request);
        *request = (struct request){context,
                                    connection,
                                    method,
                                    path,
                                    .largest_body = SERVER_USUAL_BODY,
                                    .added_headers = ndfc_map()};
        begin(request);
    } else if (*size) {
        return receive(request, data, size) ? MHD_YES : MHD_NO;
    } else if (!request->is_whole) {
        request->is_whole = true;
    } else if (!request->response) {
        serve(request);
    }
    return request->response ? MHD_queue_response(connection, request->status, request->response)
                             : MHD_YES;
}

static void finish(void *context, struct MHD_Connection *connection, void **own,
                   enum MHD_RequestTerminationCode code)
{
    (void)context;
    (void)connection;
    (void)code;
    request *request = *own;
    if (!request)
        return;
    if (request->response)
        MHD_destroy_response(request->response);
    ndfc_free(request->added_headers);
    drop_body(request);
    free(request);
    *own = NULL;
}

/* The server */

server *server_new(struct uv_loop_s *loop, const kit_listen *address, server_handlers handlers,
                   ndfc_error *error)
{
    server *server = ndfc_alloc(sizeof *server);
    server->handlers = handlers;
    kit_httpd_options options = {
        .max_connections = SERVER_MOST_CONNECTIONS,
        .idle_seconds = IDLE_SECONDS,
        .context = server,
        .on_request = advance,
        .on_request_end = finish,
    };
    server->httpd = kit_httpd_new(loop, address, &options, error);
    if (server->httpd)
        return server;
    free(server);
    return NULL;
}

void server_free(server *server)
{
    if (!server)
        return;
    server->is_closing = true;
    kit_httpd_free(server->httpd);
    free(server);
}

/* Reading a request */

void *request_context(const request *request)
{
    return request->server->handlers.context;
}

const char *request_method(const request *request)
{
    return request->method;
}

const char *request_path(const request *request)
{
    return request->path;
}

void request_allow_body(request *request, size_t size, const char *setting)
{
    request->largest_body = size;
    request->body_setting = setting;
}

const char *request_header(const request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *request_cookie(const request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_COOKIE_KIND, name);
}

const char *request_argument(const request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

bool request_number(request *request, const char *name, int64_t *number)
{
    const char *text = request_argument(request, name);
    char *end = NULL;
    *number = text ? strtoll(text, &end, 10) : 0;
    if (!text || (!*end && *number >= 0))
        return true;
    respond_error(request, MHD_HTTP_BAD_REQUEST, "%s must be a whole number, 0 or more", name);
    return false;
}

ndfc_value *request_json(request *request)
{
    if (!request->body.size)
        return ndfc_map();
    ndfc_value *value = NULL;
    ndfc_error error = {"it is a value of another kind"};
    if (ndfc_json_read(request->body.data, request->body.size, &value, &error) &&
        ndfc_type_of(value) == NDFC_TYPE_MAP)
        return value;
    ndfc_free(value);
    respond_error(request, MHD_HTTP_BAD_REQUEST, "the body must be a JSON object: %s", error.text);
    return NULL;
}

ndfc_value *request_bytes(const request *request)
{
    return ndfc_bytes(request->body.data, request->body.size);
}

/* The client */

void request_distrust(request *request)
{
    kit_httpd_distrust(request->server->httpd, request->connection);
}

/* libmicrohttpd does not look at a connection while it is suspended. */
bool request_has_hung_up(const request *request)
{
    return poll(&(struct pollfd){kit_httpd_socket(request->connection), POLLRDHUP}, 1, 0) > 0;
}

/* Responding */

void request_add_header(request *request, const char *name, const char *value)
{
    ndfc_set_take(request->added_headers, name, ndfc_text(value));
}

static void respond_take(request *request, unsigned status, const char *type,
                         struct MHD_Response *response)
{
    request->status = status;
    request->response = ndfc_must(response);
    request_add_header(request, "Content-Type", type);
    for (size_t i = 0; i < NDFC_COUNT(usual_headers); i++)
        MHD_add_response_header(response, usual_headers[i][0], usual_headers[i][1]);
    for (size_t i = 0; i < ndfc_count(request->added_headers); i++)
        MHD_add_response_header(response, ndfc_key_at(request->added_headers, i),
                                ndfc_as_text(ndfc_at(request->added_headers, i)));
    if (request->is_suspended) {
        MHD_resume_connection(request->connection);
        kit_httpd_wake(request->server->httpd);
    }
}

void respond_bytes(request *request, unsigned status, const char *type, const server_bytes *bytes)
{
    respond_take(request, status, type,
                 MHD_create_response_from_buffer_with_free_callback_cls(
                     bytes->size, (void *)bytes->data, bytes->release, bytes->context));
}

void respond_text_take(request *request, unsigned status, const char *type, char *text)
{
    respond_take(request, status, type,
                 MHD_create_response_from_buffer_with_free_callback(strlen(text), text, free));
}

void respond_file_take(request *request, const char *type, int descriptor, size_t size)
{
    respond_take(request, MHD_HTTP_OK, type, MHD_create_response_from_fd(size, descriptor));
}

static void respond_value_take(request *request, unsigned status, ndfc_value *value)
{
    respond_text_take(request, status, "application/json",
                      ndfc_json_write(value, NDFC_JSON_COMPACT));
    ndfc_free(value);
}

void respond_json_take(request *request, ndfc_value *value)
{
    respond_value_take(request, MHD_HTTP_OK, value);
}

void respond_error(request *request, unsigned status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ndfc_value *error = ndfc_text_take(ndfc_vformat(format, arguments));
    va_end(arguments);
    respond_value_take(request, status, NDFC_MAP({"error", error}));
}

void respond_refusal(request *request, const char *code, const char *error)
{
    bool may_pass = strcmp(code, NDFC_CODE_AGAIN) == 0;
    ndfc_value *body = NDFC_MAP({"error", ndfc_text(error)});
    if (*code)
        ndfc_set_take(body, "code", ndfc_text(code));
    if (may_pass)
        request_add_header(request, "Retry-After", "1");
    respond_value_take(request, may_pass ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_BAD_REQUEST,
                       body);
}
