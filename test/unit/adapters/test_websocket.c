/* The OneBot adapter's WebSocket server, on loopback, against a client that sends raw bytes. */
#include <criterion/criterion.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "plugins/onebot/websocket.h"

#define UPGRADE \
    "Upgrade: WebSocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
#define KEY "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
#define REQUEST "GET /ws?a=b HTTP/1.1\r\nx-self-id: 10 \r\nEmpty:\r\n" UPGRADE KEY "\r\n"
#define FRAME "\x81\x86    FRAMES" /* "frames", masked with four spaces */

enum {
    FEW_FILES = 192,
};

static uv_loop_t loop;
static kit_listen address;
static websocket_server *server;
static ndfc_buffer seen; /* what the handlers were given */

static unsigned check(void *context, const handshake *request)
{
    (void)context, (void)request;
    return 0;
}

static void *note_open(void *context, websocket *socket, const handshake *request)
{
    (void)context;
    ndfc_buffer_printf(&seen, "%s %s;", request->path, handshake_header(request, "X-Self-ID"));
    return socket;
}

static void note_message(void *owner, const char *data, size_t size)
{
    (void)owner;
    ndfc_buffer_printf(&seen, "%.*s;", (int)size, data);
}

static void note_loss(void *owner, const char *why)
{
    (void)owner;
    ndfc_buffer_printf(&seen, "%s;", why);
}

static void set_up(void)
{
    static const websocket_handlers handlers = {check, note_open, note_message, note_loss};
    signal(SIGPIPE, SIG_IGN);
    uv_loop_init(&loop);
    /* While this socket is bound, the kernel gives its port to no one else. */
    int holder = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr *place = (struct sockaddr *)&address.address;
    setsockopt(holder, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    uv_ip4_addr("127.0.0.1", 0, (struct sockaddr_in *)place);
    cr_assert_eq(bind(holder, place, sizeof address.address), 0);
    getsockname(holder, place, &(socklen_t){sizeof address.address});
    /* The server takes as many connections as this limit has room for, so few can fill it. */
    struct rlimit usual;
    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){FEW_FILES, usual.rlim_max});
    server = websocket_server_new(&loop, &address, &handlers, NULL, NULL);
    setrlimit(RLIMIT_NOFILE, &usual);
    cr_assert(server);
    close(holder);
}

static void tear_down(void)
{
    websocket_server_free(server);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    free(seen.data);
}

static int dial(void)
{
    int client = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    cr_assert_eq(connect(client, (struct sockaddr *)&address.address, sizeof address.address), 0);
    uv_run(&loop, UV_RUN_NOWAIT);
    return client;
}

/* Sends `step` bytes at a time, and hangs up. Gives all that the server sent before it closed. */
static char *exchange(int client, const char *bytes, size_t step)
{
    for (const char *at = bytes; *at; at += strnlen(at, step)) {
        send(client, at, strnlen(at, step), 0);
        uv_run(&loop, UV_RUN_NOWAIT);
    }
    shutdown(client, SHUT_WR);
    ndfc_buffer response = {0};
    char chunk[512];
    for (ssize_t size; (size = recv(client, chunk, sizeof chunk, MSG_DONTWAIT));) {
        if (size > 0)
            ndfc_buffer_add(&response, chunk, (size_t)size);
        else if (errno != EAGAIN)
            break;
        uv_run(&loop, UV_RUN_NOWAIT);
    }
    close(client);
    return ndfc_buffer_finish(&response);
}

TestSuite(handshake, .init = set_up, .fini = tear_down);

Test(handshake, is_the_same_however_the_bytes_arrive)
{
    for (size_t step = 1; step <= strlen(REQUEST FRAME); step++) {
        seen.size = 0;
        char *response = exchange(dial(), REQUEST FRAME, step);
        cr_assert(strstr(response, "HTTP/1.1 101 "), "step %zu: %s", step, response);
        cr_expect(strstr(response, "Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
        cr_expect_str_eq(seen.data, "/ws 10;frames;the connection dropped;");
        free(response);
    }
}

Test(handshake, refuses_other_requests)
{
    char *huge = ndfc_format("GET /ws HTTP/1.1\r\nA: %020000d\r\n" UPGRADE KEY "\r\n", 0);
    const char *const wrong[][2] = {
        {"GET /ws HTTP/1.1\r\n\r\n", "HTTP/1.1 400 "},
        {"GET /ws HTTP/1.1\r\n" UPGRADE "\r\n", "HTTP/1.1 400 "},
        {"POST /ws HTTP/1.1\r\n" UPGRADE KEY "\r\n", "HTTP/1.1 400 "},
        {"\x16\x03\x01", ""},
        {huge, "HTTP/1.1 431 "},
    };
    for (size_t i = 0; i < NDFC_COUNT(wrong); i++) {
        char *response = exchange(dial(), wrong[i][0], SIZE_MAX);
        cr_expect_eq(strstr(response, wrong[i][1]), response, "%zu: %s", i, response);
        cr_expect_eq(seen.size, 0);
        free(response);
    }
    free(huge);
}

Test(handshake, the_oldest_idle_connection_makes_room_but_an_open_websocket_does_not)
{
    int open = dial();
    send(open, REQUEST, strlen(REQUEST), 0);
    while (!seen.size)
        uv_run(&loop, UV_RUN_ONCE);
    int idle[FEW_FILES];
    for (size_t i = 0; i < NDFC_COUNT(idle); i++)
        idle[i] = dial();
    while (recv(idle[0], &(char){0}, 1, MSG_DONTWAIT) != 0)
        uv_run(&loop, UV_RUN_NOWAIT);

    free(exchange(open, FRAME, SIZE_MAX));
    free(exchange(idle[FEW_FILES - 1], REQUEST, SIZE_MAX));
    cr_expect_str_eq(seen.data,
                     "/ws 10;frames;the connection dropped;/ws 10;the connection dropped;");
}

Test(handshake, one_that_arrives_while_the_server_stops_opens_nothing)
{
    int client = dial();
    send(client, REQUEST, strlen(REQUEST), 0);
    websocket_server_free(server);
    server = NULL;
    free(exchange(client, "", 1));
    cr_expect_eq(seen.size, 0);
}

Test(handshake, a_message_that_crosses_the_servers_close_frame_is_still_read)
{
    int client = dial();
    send(client, REQUEST, strlen(REQUEST), 0);
    while (!seen.size)
        uv_run(&loop, UV_RUN_NOWAIT);
    websocket_server_close(server);
    uv_run(&loop, UV_RUN_NOWAIT);
    char *response = exchange(client, FRAME "\x88\x80    ", SIZE_MAX);
    cr_expect(strstr(response, "\r\n\r\n\x88\x02\x03\xe9"));
    free(response);
    cr_expect_str_eq(seen.data, "/ws 10;frames;it closed the connection;");
}
