#include "plugins/onebot/websocket.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <utlist.h>
#include <wslay/wslay.h>

#include "plugins/kit/stream.h"
#include "plugins/onebot/listener.h"

enum {
    MAX_MESSAGE_BYTES = 50 * 1024 * 1024, /* NapCat's own limit */
    KEEPALIVE_SECONDS = 30,
    WRITE_BYTES = 256 * 1024,
    MAX_UNSENT_BYTES = 128 * 1024 * 1024,
    MAX_UNSENT_FRAMES = 100000,
};

struct websocket {
    uv_tcp_t tcp;
    websocket_server *server;
    struct MHD_UpgradeResponseHandle *upgrade;
    wslay_event_context_ptr frames;
    void *owner;
    const char *input; /* borrowed during a read */
    size_t input_size;
    ndfc_buffer output;
    uv_write_t write;
    bool is_writing; /* libuv holds `output` */
    websocket *prev, *next;
};

struct websocket_server {
    listener *listener;
    uv_prepare_t before_sleep;
    const websocket_handlers *handlers;
    void *context;
    bool is_paused;
    bool is_closing;
    websocket *sockets;
};

static void on_socket_closed(uv_handle_t *handle)
{
    websocket *socket = handle->data;
    wslay_event_context_free(socket->frames);
    free(socket->output.data);
    free(socket);
}

/* With `why` NULL the owner is not told. */
static void drop(websocket *socket, const char *why)
{
    DL_DELETE(socket->server->sockets, socket);
    uv_close((uv_handle_t *)&socket->tcp, on_socket_closed);
    listener_release(socket->server->listener, socket->upgrade);
    if (why)
        socket->server->handlers->on_lost(socket->owner, why);
}

/* Writing. A message waits in wslay's queue and leaves it a piece at a time, as fast as the socket
 * takes it, so a picture is in memory once. */

static ssize_t give_output(wslay_event_context_ptr frames, const uint8_t *data, size_t size,
                           int flags, void *context)
{
    (void)flags;
    websocket *socket = context;
    size_t room = WRITE_BYTES - socket->output.size;
    if (room == 0) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    size = size < room ? size : room;
    ndfc_buffer_add(&socket->output, data, size);
    return (ssize_t)size;
}

static void on_written(uv_write_t *request, int status);

static bool flush(websocket *socket)
{
    uv_stream_t *stream = (uv_stream_t *)&socket->tcp;
    while (!socket->is_writing && wslay_event_want_write(socket->frames)) {
        socket->output.size = 0;
        if (wslay_event_send(socket->frames) != 0)
            return false;
        if (socket->output.size == 0)
            break;
        uv_buf_t bytes = {.base = socket->output.data, .len = socket->output.size};
        int written = uv_try_write(stream, &bytes, 1);
        size_t done = written > 0 ? (size_t)written : 0;
        bytes = (uv_buf_t){.base = bytes.base + done, .len = bytes.len - done};
        socket->is_writing = bytes.len > 0;
        if (socket->is_writing && uv_write(&socket->write, stream, &bytes, 1, on_written) != 0)
            return false;
    }
    return websocket_unsent(socket) <= MAX_UNSENT_BYTES &&
           wslay_event_get_queued_msg_count(socket->frames) <= MAX_UNSENT_FRAMES;
}

static void on_written(uv_write_t *request, int status)
{
    websocket *socket = request->handle->data;
    socket->is_writing = false;
    if (!uv_is_closing((uv_handle_t *)&socket->tcp) && (status < 0 || !flush(socket)))
        drop(socket, "it takes no more data");
}

static void on_before_sleep(uv_prepare_t *handle)
{
    websocket_server *server = handle->data;
    uv_prepare_stop(handle);
    websocket *socket = NULL;
    websocket *next = NULL;
    DL_FOREACH_SAFE (server->sockets, socket, next)
        if (!flush(socket))
            drop(socket, "it takes no more data");
}

void websocket_send(websocket *socket, const char *text)
{
    struct wslay_event_msg message = {WSLAY_TEXT_FRAME, (const uint8_t *)text, strlen(text)};
    wslay_event_queue_msg(socket->frames, &message);
    uv_prepare_start(&socket->server->before_sleep, on_before_sleep);
}

size_t websocket_unsent(const websocket *socket)
{
    return wslay_event_get_queued_msg_length(socket->frames);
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

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *bytes)
{
    websocket *socket = stream->data;
    if (size < 0)
        drop(socket, size == UV_EOF ? "the connection dropped" : uv_strerror((int)size));
    else
        read_frames(socket, bytes->base, (size_t)size);
}

/* The server */

static unsigned check(void *context, const handshake *request)
{
    const websocket_server *server = context;
    return server->handlers->check(server->context, request);
}

/* libuv closes the descriptor that it is given, so it gets a copy of libmicrohttpd's. */
static bool open_copy(uv_tcp_t *tcp, int descriptor)
{
    int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (copy < 0)
        return false;
    if (uv_tcp_open(tcp, copy) != 0) {
        close(copy);
        return false;
    }
    uv_tcp_nodelay(tcp, true);
    uv_tcp_keepalive(tcp, true, KEEPALIVE_SECONDS);
    return true;
}

static void on_upgraded(void *context, const upgraded *connection)
{
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = take_input,
        .send_callback = give_output,
        .on_msg_recv_callback = on_message,
    };
    websocket_server *server = context;
    websocket *socket = ndfc_alloc(sizeof *socket);
    *socket = (websocket){.tcp.data = socket, .server = server, .upgrade = connection->handle};
    DL_APPEND(server->sockets, socket);
    wslay_event_context_server_init(&socket->frames, &callbacks, socket);
    wslay_event_config_set_max_recv_msg_length(ndfc_must(socket->frames), MAX_MESSAGE_BYTES);
    uv_tcp_init(server->before_sleep.loop, &socket->tcp);
    if (server->is_closing || !open_copy(&socket->tcp, connection->socket)) {
        drop(socket, NULL);
        return;
    }
    if (!server->is_paused)
        uv_read_start((uv_stream_t *)&socket->tcp, kit_stream_alloc, on_read);
    socket->owner = server->handlers->open(server->context, socket, connection->request);
    read_frames(socket, connection->early_data, connection->early_size);
}

websocket_server *websocket_server_new(uv_loop_t *loop, const kit_listen *address,
                                       const websocket_handlers *handlers, void *context,
                                       ndfc_error *error)
{
    websocket_server *server = ndfc_alloc(sizeof *server);
    *server =
        (websocket_server){.before_sleep.data = server, .handlers = handlers, .context = context};
    server->listener =
        listener_new(loop, address, (listener_handlers){check, on_upgraded, server}, error);
    if (!server->listener) {
        free(server);
        return NULL;
    }
    uv_prepare_init(loop, &server->before_sleep);
    return server;
}

void websocket_server_close(websocket_server *server)
{
    server->is_closing = true;
    websocket *socket = NULL;
    DL_FOREACH (server->sockets, socket)
        wslay_event_queue_close(socket->frames, WSLAY_CODE_GOING_AWAY, NULL, 0);
    uv_prepare_start(&server->before_sleep, on_before_sleep);
}

static void on_server_closed(uv_handle_t *handle)
{
    free(handle->data);
}

void websocket_server_free(websocket_server *server)
{
    if (!server)
        return;
    while (server->sockets) {
        wslay_event_queue_close(server->sockets->frames, WSLAY_CODE_GOING_AWAY, NULL, 0);
        flush(server->sockets);
        drop(server->sockets, NULL);
    }
    listener_free(server->listener);
    uv_close((uv_handle_t *)&server->before_sleep, on_server_closed);
}

void websocket_server_pause(websocket_server *server, bool is_paused)
{
    server->is_paused = is_paused;
    websocket *socket = NULL;
    DL_FOREACH (server->sockets, socket) {
        if (is_paused)
            uv_read_stop((uv_stream_t *)&socket->tcp);
        else
            uv_read_start((uv_stream_t *)&socket->tcp, kit_stream_alloc, on_read);
    }
}
