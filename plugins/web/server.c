#include "plugins/web/server.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <uv.h>

enum {
    IDLE_SECONDS = 30,
    /* No response can start while a body is arriving, so some excess is read and thrown away. */
    LARGEST_DRAINED = 16 * SERVER_LARGEST_BODY,
};

struct server {
    struct MHD_Daemon *daemon;
    server_handlers handlers;
    uv_poll_t sockets;
    uv_timer_t timer;
    bool has_more_to_do;
    bool is_closing;
};

struct request {
    server *server;
    struct MHD_Connection *connection;
    const char *method;
    const char *path;
    ndfc_buffer body;
    size_t received;
    ndfc_value *added_headers;
    struct MHD_Response *response;
    unsigned status;
    bool is_suspended;
};

static const char *const usual_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
};

/* The loop */

static void run(uv_timer_t *timer)
{
    server *server = timer->data;
    server->has_more_to_do = false;
    MHD_run(server->daemon);
    MHD_UNSIGNED_LONG_LONG delay_ms = 0;
    if (server->has_more_to_do || MHD_get_timeout(server->daemon, &delay_ms) == MHD_YES)
        uv_timer_start(timer, run, delay_ms, 0);
    else
        uv_timer_stop(timer);
}

static void run_soon(server *server)
{
    server->has_more_to_do = true;
    uv_timer_start(&server->timer, run, 0, 0);
}

static void on_sockets(uv_poll_t *sockets, int status, int events)
{
    (void)status;
    (void)events;
    run(&((server *)sockets->data)->timer);
}

/* A daemon that was full listens again only in the run after a connection has closed. */
static void on_connection(void *context, struct MHD_Connection *connection, void **own,
                          enum MHD_ConnectionNotificationCode code)
{
    (void)connection;
    (void)own;
    if (code == MHD_CONNECTION_NOTIFY_CLOSED)
        run_soon(context);
}

/* A request's way through */

static void refuse_as_too_large(request *request)
{
    respond_error(request, MHD_HTTP_CONTENT_TOO_LARGE, "a body may have at most %d bytes",
                  SERVER_LARGEST_BODY);
}

static void begin(request *request)
{
    const server_handlers *handlers = &request->server->handlers;
    const char *length = request_header(request, "Content-Length");
    handlers->admit(handlers->context, request);
    if (!request->response && length && strtoull(length, NULL, 10) > SERVER_LARGEST_BODY)
        refuse_as_too_large(request);
}

static bool receive(request *request, const char *data, size_t *size)
{
    request->received += *size;
    if (request->received <= SERVER_LARGEST_BODY)
        ndfc_buffer_add(&request->body, data, *size);
    *size = 0;
    return request->received <= LARGEST_DRAINED;
}

static void serve(request *request)
{
    const server_handlers *handlers = &request->server->handlers;
    if (request->received > SERVER_LARGEST_BODY)
        refuse_as_too_large(request);
    else if (request->server->is_closing)
        respond_refusal(request, NDFC_CODE_AGAIN, "the plugin is stopping");
    else
        handlers->serve(handlers->context, request);
    request->is_suspended = !request->response;
    if (request->is_suspended)
        MHD_suspend_connection(request->connection);
}

/* Runs for the headers, for each piece of the body, at its end, and again after a suspension. */
static enum MHD_Result advance(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *data,
                               size_t *size, void **own)
{
    (void)version;
    request *request = *own;
    if (!request) {
        request = *own = ndfc_alloc(sizeof *request);
        *request = (struct request){context, connection, method, path, .added_headers = ndfc_map()};
        begin(request);
    } else if (*size) {
        return receive(request, data, size) ? MHD_YES : MHD_NO;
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
    free(request->body.data);
    free(request);
    *own = NULL;
}

/* The server */

static int open_listener(const kit_listen *address)
{
    const int yes = 1;
    int listener =
        socket(address->address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(listener, (const struct sockaddr *)&address->address, sizeof address->address) == 0 &&
        listen(listener, SOMAXCONN) == 0)
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

static struct MHD_Daemon *start_daemon(server *server, int listener)
{
    return MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, advance,
                            server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
                            (unsigned)SERVER_MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
                            (unsigned)IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, finish, NULL,
                            MHD_OPTION_NOTIFY_CONNECTION, on_connection, server, MHD_OPTION_END);
}

server *server_new(uv_loop_t *loop, const kit_listen *address, server_handlers handlers,
                   ndfc_error *error)
{
    server *server = ndfc_alloc(sizeof *server);
    int listener = open_listener(address);
    server->daemon = listener < 0 ? NULL : start_daemon(server, listener);
    if (!server->daemon) {
        ndfc_fail(error, "cannot listen on %s:%d: %s", address->host, address->port,
                  strerror(errno));
        free(server);
        return NULL;
    }
    server->handlers = handlers;
    server->sockets.data = server->timer.data = server;
    uv_timer_init(loop, &server->timer);
    uv_poll_init(loop, &server->sockets,
                 MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_poll_start(&server->sockets, UV_READABLE, on_sockets);
    return server;
}

static void free_owner(uv_handle_t *timer)
{
    free(timer->data);
}

static void close_timer(uv_handle_t *sockets)
{
    uv_close((uv_handle_t *)&((server *)sockets->data)->timer, free_owner);
}

void server_free(server *server)
{
    if (!server)
        return;
    server->is_closing = true;
    MHD_run(server->daemon); /* sends the last responses */
    uv_close((uv_handle_t *)&server->sockets, close_timer);
    MHD_stop_daemon(server->daemon);
    uv_timer_stop(&server->timer);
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
        run_soon(request->server);
    }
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
