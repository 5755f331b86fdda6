#include "plugins/onebot/listener.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/kit/upgrade.h"

enum {
    MAX_CONNECTIONS = 4096,
    MAX_REQUEST_BYTES = 16 * 1024,
    IDLE_SECONDS = 30,
};

struct listener {
    kit_httpd *httpd;
    listener_handlers handlers;
    bool is_closing;
};

/* Requests */

static void on_upgraded(void *context, struct MHD_Connection *connection, void *request,
                        const char *early_data, size_t early_size, MHD_socket socket,
                        struct MHD_UpgradeResponseHandle *handle)
{
    (void)connection;
    listener *self = context;
    if (self->is_closing)
        listener_release(self, handle);
    else
        self->handlers.upgraded(self->handlers.context,
                                &(upgraded){handle, socket, request, early_data, early_size});
}

static enum MHD_Result respond_take(struct MHD_Connection *connection, unsigned status,
                                    struct MHD_Response *response)
{
    enum MHD_Result result = MHD_queue_response(connection, status, ndfc_must(response));
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result upgrade(listener *self, struct MHD_Connection *connection,
                               const handshake *request)
{
    struct MHD_Response *response = ndfc_must(MHD_create_response_for_upgrade(on_upgraded, self));
    char *accept = kit_upgrade_accept(handshake_header(request, "Sec-WebSocket-Key"));
    MHD_add_response_header(response, MHD_HTTP_HEADER_UPGRADE, "websocket");
    MHD_add_response_header(response, "Sec-WebSocket-Accept", accept);
    free(accept);
    return respond_take(connection, MHD_HTTP_SWITCHING_PROTOCOLS, response);
}

static enum MHD_Result add_header(void *request, enum MHD_ValueKind kind, const char *name,
                                  const char *value)
{
    (void)kind;
    handshake_add_header(request, name, value ? value : "");
    return MHD_YES;
}

/* Runs after the headers, and again at the end of a request that has no response yet. A response to
 * the first call closes the connection, which suits a refusal. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *body, size_t *body_size, void **own)
{
    (void)body;
    listener *self = context;
    if (self->is_closing || *body_size)
        return MHD_NO;
    if (*own)
        return upgrade(self, connection, *own);

    handshake *request = *own = ndfc_alloc(sizeof *request);
    *request = (handshake){path, ndfc_map()};
    MHD_get_connection_values(connection, MHD_HEADER_KIND, add_header, request);
    bool is_valid = strcmp(method, MHD_HTTP_METHOD_GET) == 0 &&
                    strcmp(version, MHD_HTTP_VERSION_1_1) == 0 && handshake_is_valid(request);
    unsigned refusal =
        is_valid ? self->handlers.check(self->handlers.context, request) : MHD_HTTP_BAD_REQUEST;
    if (!refusal)
        return MHD_YES;
    return respond_take(connection, refusal,
                        MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT));
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **own,
                           enum MHD_RequestTerminationCode code)
{
    (void)context, (void)connection, (void)code;
    handshake *request = *own;
    if (request)
        ndfc_free(request->headers);
    free(request);
    *own = NULL;
}

/* The listener */

listener *listener_new(struct uv_loop_s *loop, const kit_listen *address,
                       listener_handlers handlers, ndfc_error *error)
{
    listener *self = ndfc_alloc(sizeof *self);
    self->handlers = handlers;
    kit_httpd_options options = {
        .max_connections = MAX_CONNECTIONS,
        .idle_seconds = IDLE_SECONDS,
        .connection_bytes = MAX_REQUEST_BYTES,
        .context = self,
        .on_request = on_request,
        .on_request_end = on_request_end,
    };
    self->httpd = kit_httpd_new(loop, address, &options, error);
    if (self->httpd)
        return self;
    free(self);
    return NULL;
}

void listener_free(listener *self)
{
    if (!self)
        return;
    self->is_closing = true;
    kit_httpd_free(self->httpd);
    free(self);
}

void listener_release(listener *self, struct MHD_UpgradeResponseHandle *handle)
{
    MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
    kit_httpd_wake(self->httpd);
}
