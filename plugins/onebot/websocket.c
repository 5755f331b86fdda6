#include "plugins/onebot/websocket.h"

#include <stdlib.h>
#include <string.h>

#include <http_parser.h>
#include <utlist.h>
#include <wslay/wslay.h>

#include "plugins/kit/stream.h"

enum {
    MOST_MESSAGE_BYTES = 50 * 1024 * 1024, /* NapCat's own limit */
    MOST_STRANGERS = 128,
    KEEPALIVE_SECONDS = 30,
};

/* A stranger until its request is admitted; from then on it has `frames` and an `owner`. */
struct websocket {
    uv_tcp_t tcp;
    websocket_server *server;
    handshake *request;
    wslay_event_context_ptr frames;
    void *owner;
    const char *input; /* lent during a read */
    size_t input_size;
    ndfc_buffer output;
    websocket *prev, *next;
};

struct websocket_server {
    uv_tcp_t listener;
    uv_prepare_t before_sleep;
    int open_handles;
    const websocket_handlers *handlers;
    void *context;
    bool is_paused;
    websocket *strangers; /* oldest first */
    size_t stranger_count;
    websocket *admitted;
};

static void on_socket_closed(uv_handle_t *handle)
{
    websocket *socket = handle->data;
    handshake_free(socket->request);
    wslay_event_context_free(socket->frames);
    free(socket->output.data);
    free(socket);
}

static void unlist_stranger(websocket *socket)
{
    DL_DELETE(socket->server->strangers, socket);
    socket->server->stranger_count--;
}

/* With `why` NULL the owner is not told. */
static void drop(websocket *socket, const char *why)
{
    if (socket->owner)
        DL_DELETE(socket->server->admitted, socket);
    else
        unlist_stranger(socket);
    uv_close((uv_handle_t *)&socket->tcp, on_socket_closed);
    if (socket->owner && why)
        socket->server->handlers->lose(socket->owner, why);
}

/* Writing */

static ssize_t give_output(wslay_event_context_ptr frames, const uint8_t *data, size_t size,
                           int flags, void *context)
{
    (void)frames;
    (void)flags;
    websocket *socket = context;
    ndfc_buffer_add(&socket->output, data, size);
    return (ssize_t)size;
}

static bool flush(websocket *socket)
{
    if (socket->frames && wslay_event_send(socket->frames) != 0)
        return false;
    size_t size = socket->output.size;
    socket->output.size = 0;
    return kit_stream_write((uv_stream_t *)&socket->tcp, socket->output.data, size);
}

static void on_before_sleep(uv_prepare_t *handle)
{
    websocket_server *server = handle->data;
    uv_prepare_stop(handle);
    websocket *socket = NULL;
    websocket *next = NULL;
    DL_FOREACH_SAFE (server->admitted, socket, next)
        if (!flush(socket))
            drop(socket, "it takes no more data");
}

void websocket_send(websocket *socket, const char *text)
{
    struct wslay_event_msg message = {WSLAY_TEXT_FRAME, (const uint8_t *)text, strlen(text)};
    wslay_event_queue_msg(socket->frames, &message);
    uv_prepare_start(&socket->server->before_sleep, on_before_sleep);
}

/* Reading */

static ssize_t take_input(wslay_event_context_ptr frames, uint8_t *space, size_t size, int flags,
                          void *context)
{
    (void)flags;
    websocket *socket = context;
    if (socket->input_size == 0) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    size = size < socket->input_size ? size : socket->input_size;
    memcpy(space, socket->input, size);
    socket->input += size;
    socket->input_size -= size;
    return (ssize_t)size;
}

static void on_message(wslay_event_context_ptr frames,
                       const struct wslay_event_on_msg_recv_arg *message, void *context)
{
    (void)frames;
    websocket *socket = context;
    if (!wslay_is_ctrl_frame(message->opcode))
        socket->server->handlers->receive(socket->owner, (const char *)message->msg,
                                          message->msg_length);
}

static const char *why_ended(websocket *socket)
{
    if (wslay_event_get_close_received(socket->frames))
        return "it closed the connection";
    if (wslay_event_get_status_code_sent(socket->frames) == WSLAY_CODE_MESSAGE_TOO_BIG)
        return "it sent a message over 50 MiB";
    return "it broke the WebSocket protocol";
}

static void read_frames(websocket *socket, const char *data, size_t size)
{
    socket->input = data;
    socket->input_size = size;
    bool is_open = wslay_event_recv(socket->frames) == 0 && wslay_event_want_read(socket->frames);
    if (!flush(socket) || !is_open)
        drop(socket, why_ended(socket));
}

static void welcome(websocket *socket)
{
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = take_input,
        .send_callback = give_output,
        .on_msg_recv_callback = on_message,
    };
    unlist_stranger(socket);
    DL_APPEND(socket->server->admitted, socket);
    handshake_write_welcome(socket->request, &socket->output);
    handshake_free(socket->request);
    socket->request = NULL;
    wslay_event_context_server_init(&socket->frames, &callbacks, socket);
    wslay_event_config_set_max_recv_msg_length(ndfc_must(socket->frames), MOST_MESSAGE_BYTES);
    if (socket->server->is_paused)
        uv_read_stop((uv_stream_t *)&socket->tcp);
}

static void read_request(websocket *socket, const char *data, size_t size)
{
    websocket_server *server = socket->server;
    size_t used = 0;
    handshake_progress progress = handshake_add(socket->request, data, size, &used);
    if (progress == HANDSHAKE_PARTIAL)
        return;
    int refusal = HTTP_STATUS_BAD_REQUEST;
    if (progress == HANDSHAKE_WHOLE)
        socket->owner = server->handlers->admit(server->context, socket, socket->request, &refusal);
    if (socket->owner) {
        welcome(socket);
        read_frames(socket, data + used, size - used);
        return;
    }
    handshake_write_refusal(refusal, &socket->output);
    flush(socket);
    drop(socket, NULL);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *bytes)
{
    websocket *socket = stream->data;
    if (size < 0)
        drop(socket, size == UV_EOF ? "the connection dropped" : uv_strerror((int)size));
    else if (socket->owner)
        read_frames(socket, bytes->base, (size_t)size);
    else
        read_request(socket, bytes->base, (size_t)size);
}

/* The server */

static void on_connection(uv_stream_t *listener, int status)
{
    websocket_server *server = listener->data;
    if (status < 0)
        return;
    /* Making room, not refusing: idle connections must not lock out the real client. */
    if (server->stranger_count == MOST_STRANGERS)
        drop(server->strangers, NULL);
    websocket *socket = ndfc_alloc(sizeof *socket);
    socket->server = server;
    socket->request = handshake_new();
    DL_APPEND(server->strangers, socket);
    server->stranger_count++;

    uv_stream_t *stream = (uv_stream_t *)&socket->tcp;
    uv_tcp_init(listener->loop, &socket->tcp);
    stream->data = socket;
    uv_tcp_nodelay(&socket->tcp, true);
    if (uv_accept(listener, stream) || uv_read_start(stream, kit_stream_space, on_read))
        drop(socket, NULL);
    else
        uv_tcp_keepalive(&socket->tcp, true, KEEPALIVE_SECONDS);
}

websocket_server *websocket_server_new(uv_loop_t *loop, const struct sockaddr *address,
                                       const websocket_handlers *handlers, void *context,
                                       ndfc_error *error)
{
    websocket_server *server = ndfc_alloc(sizeof *server);
    *server = (websocket_server){.open_handles = 2, .handlers = handlers, .context = context};
    uv_tcp_init(loop, &server->listener);
    uv_prepare_init(loop, &server->before_sleep);
    server->listener.data = server;
    server->before_sleep.data = server;

    int status = uv_tcp_bind(&server->listener, address, 0);
    if (status == 0)
        status = uv_listen((uv_stream_t *)&server->listener, MOST_STRANGERS, on_connection);
    if (status == 0)
        return server;
    ndfc_fail(error, "%s", uv_strerror(status));
    websocket_server_free(server);
    return NULL;
}

static void on_server_closed(uv_handle_t *handle)
{
    websocket_server *server = handle->data;
    if (--server->open_handles == 0)
        free(server);
}

void websocket_server_free(websocket_server *server)
{
    if (!server)
        return;
    while (server->strangers)
        drop(server->strangers, NULL);
    while (server->admitted) {
        wslay_event_queue_close(server->admitted->frames, WSLAY_CODE_GOING_AWAY, NULL, 0);
        flush(server->admitted);
        drop(server->admitted, NULL);
    }
    uv_close((uv_handle_t *)&server->listener, on_server_closed);
    uv_close((uv_handle_t *)&server->before_sleep, on_server_closed);
}

void websocket_server_pause(websocket_server *server, bool is_paused)
{
    server->is_paused = is_paused;
    websocket *socket = NULL;
    DL_FOREACH (server->admitted, socket) {
        if (is_paused)
            uv_read_stop((uv_stream_t *)&socket->tcp);
        else
            uv_read_start((uv_stream_t *)&socket->tcp, kit_stream_space, on_read);
    }
}
