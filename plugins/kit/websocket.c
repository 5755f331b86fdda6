#include "plugins/kit/websocket.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/json.h>
#include <wslay/wslay.h>

#include "plugins/kit/upgrade.h"
#include "plugins/kit/url.h"
#include "proto/net/channel.h"
#include "proto/net/libcurl.h"

enum {
    OPENING_MS = 20 * 1000,
    MAX_HEAD_BYTES = 16 * 1024,
    BYTES_A_PASS = 256 * 1024, /* so that a flood leaves the loop time for timers and the host */
    MAX_UNSENT_MESSAGES = 1000,
};

struct kit_websocket {
    uv_timer_t timer; /* the deadline for opening, and later the wake-up for another pass */
    const kit_websocket_handlers *handlers; /* NULL once it is closed */
    void *context;
    channel *channel;
    wslay_event_context_ptr frames;
    char *key;
    char *request;
    size_t request_sent;
    ndfc_buffer head; /* of the answer to that */
    bool is_open;
    bool is_paused;
    size_t allowance; /* the bytes that this pass may still read */
    kit_websocket_end end;
};

/* Ending */

static void on_timer_closed(uv_handle_t *timer)
{
    kit_websocket *socket = timer->data;
    wslay_event_context_free(socket->frames);
    free(socket->key);
    free(socket->request);
    free(socket->head.data);
    free(socket);
}

/* The memory stays until the loop's next pass, since wslay may be on the stack. */
static void release(kit_websocket *socket)
{
    socket->handlers = NULL;
    channel_free(socket->channel);
    uv_close((uv_handle_t *)&socket->timer, on_timer_closed);
}

static void end(kit_websocket *socket, const char *why)
{
    const kit_websocket_handlers *handlers = socket->handlers;
    socket->end.why = why;
    release(socket);
    handlers->ended(socket->context, &socket->end);
}

void kit_websocket_close(kit_websocket *socket, int code)
{
    if (!socket)
        return;
    if (socket->is_open && wslay_event_queue_close(socket->frames, (uint16_t)code, NULL, 0) == 0)
        wslay_event_send(socket->frames);
    release(socket);
}

/* What wslay calls */

static ssize_t for_wslay(wslay_event_context_ptr frames, ssize_t moved)
{
    if (moved > 0)
        return moved;
    wslay_event_set_error(frames, moved == 0 ? WSLAY_ERR_WOULDBLOCK : WSLAY_ERR_CALLBACK_FAILURE);
    return -1;
}

static ssize_t read_bytes(wslay_event_context_ptr frames, uint8_t *space, size_t size, int flags,
                          void *context)
{
    (void)flags;
    kit_websocket *socket = context;
    if (!socket->handlers || socket->is_paused || socket->allowance == 0)
        return for_wslay(frames, 0);
    size = size < socket->allowance ? size : socket->allowance;
    ssize_t moved = channel_read(socket->channel, space, size);
    socket->allowance -= moved > 0 ? (size_t)moved : 0;
    return for_wslay(frames, moved);
}

static ssize_t write_bytes(wslay_event_context_ptr frames, const uint8_t *data, size_t size,
                           int flags, void *context)
{
    (void)flags;
    const kit_websocket *socket = context;
    return for_wslay(frames, channel_write(socket->channel, data, size));
}

static int make_mask(wslay_event_context_ptr frames, uint8_t *mask, size_t size, void *context)
{
    (void)frames, (void)context;
    return uv_random(NULL, NULL, mask, size, 0, NULL);
}

static void on_message(wslay_event_context_ptr frames,
                       const struct wslay_event_on_msg_recv_arg *message, void *context)
{
    (void)frames;
    kit_websocket *socket = context;
    if (message->opcode == WSLAY_CONNECTION_CLOSE)
        socket->end.code = message->status_code;
    else if (socket->handlers && !wslay_is_ctrl_frame(message->opcode))
        socket->handlers->received(socket->context, message->msg ? (const char *)message->msg : "",
                                   message->msg_length);
}

/* An open socket */

static void on_wake(uv_timer_t *timer);

static void wake(kit_websocket *socket)
{
    if (socket->is_open)
        uv_timer_start(&socket->timer, on_wake, 0, 0);
}

/* NULL for as long as it goes on. */
static const char *why_ended(const kit_websocket *socket, bool has_failed)
{
    if (wslay_event_get_close_received(socket->frames))
        return "the server closed the connection";
    if (wslay_event_get_status_code_sent(socket->frames) == WSLAY_CODE_MESSAGE_TOO_BIG)
        return "the server sent a message over 50 MiB";
    if (has_failed)
        return "the connection dropped";
    if (!wslay_event_want_read(socket->frames))
        return "the server broke the WebSocket protocol";
    if (wslay_event_get_queued_msg_count(socket->frames) > MAX_UNSENT_MESSAGES)
        return "the server takes no more data";
    return NULL;
}

static void exchange(kit_websocket *socket)
{
    socket->allowance = BYTES_A_PASS;
    bool has_failed = wslay_event_recv(socket->frames) != 0;
    if (!socket->handlers)
        return;
    has_failed |= wslay_event_send(socket->frames) != 0;
    const char *why = why_ended(socket, has_failed);
    if (why) {
        end(socket, why);
        return;
    }
    /* A socket can nearly always be written to, so waiting for that brings the next pass. */
    channel_wait(socket->channel, !socket->is_paused,
                 wslay_event_want_write(socket->frames) || socket->allowance == 0);
}

static void on_wake(uv_timer_t *timer)
{
    exchange(timer->data);
}

void kit_websocket_send_take(kit_websocket *socket, ndfc_value *message)
{
    char *text = ndfc_json_write(message, NDFC_JSON_COMPACT);
    struct wslay_event_msg frame = {WSLAY_TEXT_FRAME, (const uint8_t *)text, strlen(text)};
    wslay_event_queue_msg(socket->frames, &frame);
    free(text);
    ndfc_free(message);
    wake(socket);
}

void kit_websocket_pause(kit_websocket *socket, bool is_paused)
{
    socket->is_paused = is_paused;
    wake(socket);
}

/* Opening */

static bool has_head(const kit_websocket *socket)
{
    const ndfc_buffer *head = &socket->head;
    return head->size == MAX_HEAD_BYTES ||
           (head->size >= 4 && memcmp(head->data + head->size - 4, "\r\n\r\n", 4) == 0);
}

/* It reads a byte at a time, which leaves the first frames for wslay. */
static ssize_t take_step(kit_websocket *socket)
{
    const char *unsent = socket->request + socket->request_sent;
    char byte = 0;
    ssize_t moved = *unsent ? channel_write(socket->channel, unsent, strlen(unsent))
                            : channel_read(socket->channel, &byte, 1);
    if (moved > 0 && *unsent)
        socket->request_sent += (size_t)moved;
    else if (moved > 0)
        ndfc_buffer_add(&socket->head, &byte, 1);
    return moved;
}

static void take_answer(kit_websocket *socket)
{
    bool is_whole = socket->head.size < MAX_HEAD_BYTES;
    char *head = ndfc_buffer_finish(&socket->head);
    int status = is_whole ? kit_upgrade_status(head, socket->key) : 0;
    free(head);
    if (status != 101) {
        socket->end.status = status;
        end(socket, "the server does not open a WebSocket there");
        return;
    }
    socket->is_open = true;
    wake(socket);
    if (socket->handlers->opened)
        socket->handlers->opened(socket->context);
}

static void upgrade(kit_websocket *socket)
{
    ssize_t moved = 1;
    while (moved > 0 && !has_head(socket))
        moved = take_step(socket);
    if (moved == CHANNEL_CLOSED)
        end(socket, "the connection dropped");
    else if (moved == 0)
        channel_wait(socket->channel, true, socket->request[socket->request_sent] != '\0');
    else
        take_answer(socket);
}

static void on_ready(void *context, const char *error)
{
    kit_websocket *socket = context;
    if (error)
        end(socket, error);
    else if (socket->is_open)
        exchange(socket);
    else
        upgrade(socket);
}

static void on_not_open(uv_timer_t *timer)
{
    kit_websocket *socket = timer->data;
    if (socket->channel)
        end(socket, "the server did not answer in time");
    else
        end(socket, libcurl_load() ? "the address is not a URL" : "libcurl.so.4 cannot be loaded");
}

static char *new_key(void)
{
    uint8_t bytes[16] = {0};
    uv_random(NULL, NULL, bytes, sizeof bytes, 0, NULL);
    return ndfc_base64(bytes, sizeof bytes);
}

kit_websocket *kit_websocket_open(uv_loop_t *loop, const char *url,
                                  const kit_websocket_handlers *handlers, void *context)
{
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = read_bytes,
        .send_callback = write_bytes,
        .genmask_callback = make_mask,
        .on_msg_recv_callback = on_message,
    };
    kit_websocket *socket = ndfc_alloc(sizeof *socket);
    *socket = (kit_websocket){
        .timer.data = socket, .handlers = handlers, .context = context, .key = new_key()};
    uv_timer_init(loop, &socket->timer);
    wslay_event_context_client_init(&socket->frames, &callbacks, socket);
    wslay_event_config_set_max_recv_msg_length(ndfc_must(socket->frames),
                                               KIT_WEBSOCKET_MAX_MIB << 20);

    /* Debian's libcurl has no ws or wss. */
    char *web = kit_socket_as_web(url);
    socket->request = libcurl_load() ? kit_upgrade_request(web, socket->key) : NULL;
    socket->channel = socket->request ? channel_new(loop, web, on_ready, socket) : NULL;
    free(web);
    uv_timer_start(&socket->timer, on_not_open, socket->channel ? OPENING_MS : 0, 0);
    return socket;
}
