/* A OneBot v11 client that writes to whatever listens on a loopback port.
 *
 *     driver PORT
 *
 * Each line of stdin is a batch, and is answered with a line of timings.
 *
 *     talk FIRST CONVERSATIONS TURNS AT_ONCE
 *
 * The users from number FIRST on take turns to write, TURNS times each, with AT_ONCE of them
 * waiting for a reply. A message holds "ping-N", and must get exactly one reply, "pong-N",
 * addressed to its sender. Any other reply ends the driver.
 *
 *     chatter GROUPS MESSAGES AT_ONCE A_SECOND
 *
 * The groups get MESSAGES of small talk in all, each group in turn, in bursts of AT_ONCE. */
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <ndfc/json.h>
#include <ndfc/text.h>
#include <wslay/wslay.h>

#include "small_talk.h"
#include "timing.h"

#define ACCOUNT "10000"

enum {
    PATIENCE_SECONDS = 100,
    FIRST_USER = 1000000,
    FIRST_GROUP = 500000,
};

typedef struct user {
    size_t awaited; /* the N of its unanswered message, or 0 */
    size_t turns;
    int64_t wrote_ns;
} user;

typedef struct batch {
    size_t first, conversations, turns, at_once;
    user *users;
    size_t *queue; /* a ring of the users who may write next */
    size_t joined, served;
    timing timing;
} batch;

typedef struct driver {
    int socket;
    wslay_event_context_ptr websocket;
    ndfc_buffer outgoing;
    char incoming[65536];
    size_t incoming_size, incoming_used;
    size_t serial;
    size_t lines_of_chatter;
    batch batch;
} driver;

static void queue_take(driver *self, char *text)
{
    struct wslay_event_msg message = {WSLAY_TEXT_FRAME, (const uint8_t *)text, strlen(text)};
    wslay_event_queue_msg(self->websocket, &message);
    free(text);
}

/* Conversations */

static void write_message(driver *self, size_t index)
{
    user *user = &self->batch.users[index];
    user->awaited = ++self->serial;
    user->wrote_ns = timing_now_ns();
    char text[128];
    snprintf(text, sizeof text, "What shall we cook for dinner tonight? ping-%zu", user->awaited);
    size_t id = FIRST_USER + self->batch.first + index;
    queue_take(self, ndfc_format("{\"time\":%ld,\"self_id\":" ACCOUNT ",\"post_type\":\"message\","
                                 "\"message_type\":\"private\",\"sub_type\":\"friend\",\"font\":0,"
                                 "\"message_id\":%zu,\"user_id\":%zu,\"raw_message\":\"%s\","
                                 "\"message\":[{\"type\":\"text\",\"data\":{\"text\":\"%s\"}}],"
                                 "\"sender\":{\"user_id\":%zu,\"nickname\":\"Ada\"}}",
                                 (long)time(NULL), user->awaited, id, text, text, id));
}

static void write_messages(driver *self)
{
    batch *batch = &self->batch;
    while (batch->served < batch->joined && batch->served - batch->timing.count < batch->at_once)
        write_message(self, batch->queue[batch->served++ % batch->conversations]);
}

/* OneBot lets a number be text. */
static size_t number_of(const ndfc_value *value)
{
    return (size_t)(ndfc_as_int(value) + strtol(ndfc_as_text(value), NULL, 10));
}

static bool accept_reply(batch *batch, const ndfc_value *params)
{
    size_t index = number_of(ndfc_get(params, "user_id")) - FIRST_USER - batch->first;
    if (index >= batch->conversations || !batch->users[index].awaited)
        return false;
    user *user = &batch->users[index];
    char expected[32];
    snprintf(expected, sizeof expected, "pong-%zu", user->awaited);
    const ndfc_value *message = ndfc_get(params, "message");
    if (ndfc_count(message) != 1 ||
        !ndfc_is(ndfc_get(ndfc_at(message, 0), "data"), "text", expected))
        return false;
    timing_add(&batch->timing, user->wrote_ns);
    user->awaited = 0;
    if (++user->turns < batch->turns)
        batch->queue[batch->joined++ % batch->conversations] = index;
    return true;
}

static void on_action(wslay_event_context_ptr websocket,
                      const struct wslay_event_on_msg_recv_arg *frame, void *context)
{
    (void)websocket;
    driver *self = context;
    if (wslay_is_ctrl_frame(frame->opcode))
        return;
    const char *text = (const char *)frame->msg;
    ndfc_value *action = NULL;
    bool sound = ndfc_json_read(text, frame->msg_length, &action, NULL);
    if (sound && strncmp(ndfc_get_text(action, "action"), "send_", strlen("send_")) == 0)
        sound = accept_reply(&self->batch, ndfc_get(action, "params"));
    if (!sound)
        bench_fail("a wrong or repeated reply: %.*s", (int)frame->msg_length, text);

    /* One answer serves for a send and for the questions that a bot asks when it connects. */
    char *echo = ndfc_json_write(ndfc_get(action, "echo"), NDFC_JSON_COMPACT);
    queue_take(self,
               ndfc_format("{\"status\":\"ok\",\"retcode\":0,\"echo\":%s,\"data\":{"
                           "\"message_id\":%zu,\"user_id\":" ACCOUNT ",\"nickname\":\"Neo\"}}",
                           echo, ++self->serial));
    free(echo);
    ndfc_free(action);
}

/* The connection. wslay works on two buffers, so that a burst takes one system call. */

static ssize_t take_bytes(wslay_event_context_ptr websocket, uint8_t *data, size_t size, int flags,
                          void *context)
{
    (void)flags;
    driver *self = context;
    size_t left = self->incoming_size - self->incoming_used;
    if (left == 0) {
        wslay_event_set_error(websocket, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    size = size < left ? size : left;
    memcpy(data, self->incoming + self->incoming_used, size);
    self->incoming_used += size;
    return (ssize_t)size;
}

static ssize_t give_bytes(wslay_event_context_ptr websocket, const uint8_t *data, size_t size,
                          int flags, void *context)
{
    (void)websocket;
    (void)flags;
    ndfc_buffer_add(&((driver *)context)->outgoing, data, size);
    return (ssize_t)size;
}

static int make_mask(wslay_event_context_ptr websocket, uint8_t *mask, size_t size, void *context)
{
    (void)websocket;
    (void)context;
    memset(mask, 0x5a, size);
    return 0;
}

static void flush(driver *self)
{
    wslay_event_send(self->websocket);
    ssize_t size = (ssize_t)self->outgoing.size;
    if (size && send(self->socket, self->outgoing.data, (size_t)size, MSG_NOSIGNAL) != size)
        bench_fail("the bot stopped reading");
    self->outgoing.size = 0;
}

static void receive(driver *self)
{
    ssize_t size = read(self->socket, self->incoming, sizeof self->incoming);
    if (size <= 0)
        bench_fail("%zu messages are unanswered: %s", self->batch.served - self->batch.timing.count,
                   size ? strerror(errno) : "the bot hung up");
    self->incoming_size = (size_t)size;
    self->incoming_used = 0;
    wslay_event_recv(self->websocket);
}

static void dial(driver *self, size_t port)
{
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    self->socket = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(self->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(self->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(self->socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    if (connect(self->socket, (struct sockaddr *)&address, sizeof address) != 0)
        bench_fail("cannot connect to port %zu: %s", port, strerror(errno));
    dprintf(self->socket,
            "GET /ws HTTP/1.1\r\nHost: 127.0.0.1:%zu\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
            "Sec-WebSocket-Version: 13\r\nX-Self-ID: " ACCOUNT "\r\n"
            "X-Client-Role: Universal\r\n\r\n",
            port);

    /* A byte at a time, since the first frame may follow at once. */
    char head[1024] = "";
    for (size_t size = 0; !strstr(head, "\r\n\r\n"); size++)
        if (size == sizeof head - 1 || read(self->socket, head + size, 1) != 1)
            bench_fail("the handshake broke off: %s", head);
    if (strstr(head, "HTTP/1.1 101") != head)
        bench_fail("the handshake was refused: %s", head);
}

/* Batches */

static void talk(driver *self, size_t first, size_t conversations, size_t turns, size_t at_once)
{
    self->batch = (batch){first, conversations, turns, at_once};
    batch *batch = &self->batch;
    batch->users = ndfc_alloc(batch->conversations * sizeof *batch->users);
    batch->queue = ndfc_alloc(batch->conversations * sizeof *batch->queue);
    for (; batch->joined < batch->conversations; batch->joined++)
        batch->queue[batch->joined] = batch->joined;
    timing_start(&batch->timing, batch->conversations * batch->turns);
    while (batch->timing.count < batch->conversations * batch->turns) {
        write_messages(self);
        flush(self);
        receive(self);
    }
    flush(self);
    timing_report(&batch->timing);
    free(batch->users);
    free(batch->queue);
    *batch = (struct batch){0};
}

static void write_small_talk(driver *self, size_t group)
{
    small_talk line = small_talk_next();
    size_t id = FIRST_USER + (group * SMALL_TALK_MEMBERS) + line.member;
    queue_take(self, ndfc_format("{\"time\":%ld,\"self_id\":" ACCOUNT ",\"post_type\":\"message\","
                                 "\"message_type\":\"group\",\"sub_type\":\"normal\",\"font\":0,"
                                 "\"message_id\":%zu,\"group_id\":%zu,\"user_id\":%zu,"
                                 "\"raw_message\":\"%s\",\"message\":[{\"type\":\"text\","
                                 "\"data\":{\"text\":\"%s\"}}],\"sender\":{\"user_id\":%zu,"
                                 "\"nickname\":\"%s\",\"role\":\"member\"}}",
                                 (long)time(NULL), ++self->serial, FIRST_GROUP + group, id,
                                 line.text, line.text, id, line.name));
}

/* Meanwhile it answers the bot's questions about the groups. */
static void listen_until(driver *self, int64_t end_ns)
{
    struct pollfd readable = {self->socket, POLLIN};
    for (int64_t left; (left = end_ns - timing_now_ns()) > 0; flush(self))
        if (poll(&readable, 1, (int)(left / 1000000) + 1) > 0)
            receive(self);
}

static void chatter(driver *self, size_t groups, size_t messages, size_t at_once, size_t a_second)
{
    timing timing;
    timing_start(&timing, messages);
    while (timing.count < messages) {
        for (size_t i = 0; i < at_once && timing.count < messages; i++) {
            write_small_talk(self, self->lines_of_chatter++ % groups);
            timing_add(&timing, timing.began_ns);
        }
        flush(self);
        listen_until(self, timing.began_ns + (int64_t)(timing.count * 1000000000 / a_second));
    }
    timing_report(&timing);
}

int main(int count, char **arguments)
{
    static const struct wslay_event_callbacks callbacks = {.recv_callback = take_bytes,
                                                           .send_callback = give_bytes,
                                                           .genmask_callback = make_mask,
                                                           .on_msg_recv_callback = on_action};
    static driver self;
    if (count != 2)
        bench_fail("usage: driver PORT");
    dial(&self, bench_number(arguments[1]));
    wslay_event_context_client_init(&self.websocket, &callbacks, &self);
    puts("{}");
    fflush(stdout);

    char kind[16], words[4][16];
    while (scanf("%15s %15s %15s %15s %15s", kind, words[0], words[1], words[2], words[3]) == 5)
        (strcmp(kind, "talk") == 0 ? talk : chatter)(&self, bench_number(words[0]),
                                                     bench_number(words[1]), bench_number(words[2]),
                                                     bench_number(words[3]));
    wslay_event_context_free(self.websocket);
    free(self.outgoing.data);
    return EXIT_SUCCESS;
}
