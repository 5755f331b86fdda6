/* A chat-completions endpoint that answers at once. It prints its loopback port, and serves until
 * it is killed.
 *
 * The last "ping-N" of a request is answered "pong-N": through send_text where that tool is
 * offered, else as plain text. The request is searched, not parsed, so that a long prompt does not
 * make the mock the limit. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <http_parser.h>
#include <ndfc/text.h>
#include <uv.h>

#include "timing.h"

enum {
    BACKLOG = 4096,
    BYTES_A_TOKEN = 4,
};

typedef struct client {
    uv_tcp_t tcp;
    http_parser parser;
    ndfc_buffer body;
} client;

static long last_ping(const ndfc_buffer *body)
{
    static const char mark[] = "ping-";
    for (size_t end = body->size; end >= strlen(mark); end--)
        if (memcmp(body->data + end - strlen(mark), mark, strlen(mark)) == 0)
            return strtol(body->data + end, NULL, 10);
    return 0;
}

static char *choice_for(const ndfc_buffer *body)
{
    long ping = last_ping(body);
    if (!body->size || !strstr(body->data, "\"send_text\""))
        return ndfc_format("\"finish_reason\":\"stop\",\"message\":{\"role\":\"assistant\","
                           "\"content\":\"pong-%ld\"}",
                           ping);
    return ndfc_format("\"finish_reason\":\"tool_calls\",\"message\":{\"role\":\"assistant\","
                       "\"content\":null,\"tool_calls\":[{\"id\":\"call_%ld\","
                       "\"type\":\"function\",\"function\":{\"name\":\"send_text\","
                       "\"arguments\":\"{\\\"content\\\":\\\"pong-%ld\\\"}\"}}]}",
                       ping, ping);
}

static int on_body(http_parser *parser, const char *data, size_t size)
{
    ndfc_buffer_add(&((client *)parser->data)->body, data, size);
    return 0;
}

static int on_request(http_parser *parser)
{
    client *client = parser->data;
    size_t tokens = client->body.size / BYTES_A_TOKEN;
    char *choice = choice_for(&client->body);
    char *body = ndfc_format("{\"id\":\"mock\",\"object\":\"chat.completion\",\"created\":1,"
                             "\"model\":\"mock\",\"choices\":[{\"index\":0,%s}],\"usage\":{"
                             "\"prompt_tokens\":%zu,\"completion_tokens\":8,\"total_tokens\":%zu}}",
                             choice, tokens, tokens + 8);
    char *response = ndfc_format("HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
                                 "Content-Length: %zu\r\n\r\n%s",
                                 strlen(body), body);
    /* It is short, and the only one on its connection, so it fits the socket's buffer. */
    uv_buf_t bytes = uv_buf_init(response, (unsigned)strlen(response));
    int written = uv_try_write((uv_stream_t *)&client->tcp, &bytes, 1);
    free(response);
    free(body);
    free(choice);
    client->body.size = 0;
    return written != (int)bytes.len;
}

static void lend_buffer(uv_handle_t *handle, size_t wish, uv_buf_t *buffer)
{
    (void)handle;
    (void)wish;
    static char bytes[256 * 1024];
    *buffer = uv_buf_init(bytes, sizeof bytes);
}

static void release(uv_handle_t *handle)
{
    free(((client *)handle)->body.data);
    free(handle);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer)
{
    static const http_parser_settings settings = {.on_body = on_body,
                                                  .on_message_complete = on_request};
    http_parser *parser = &((client *)stream)->parser;
    if (size > 0)
        http_parser_execute(parser, &settings, buffer->base, (size_t)size);
    if (size < 0 || parser->http_errno != HPE_OK)
        uv_close((uv_handle_t *)stream, release);
}

static void on_connection(uv_stream_t *listener, int status)
{
    if (status < 0)
        bench_fail("cannot accept: %s", uv_strerror(status));
    client *client = ndfc_alloc(sizeof *client);
    http_parser_init(&client->parser, HTTP_REQUEST);
    client->parser.data = client;
    uv_tcp_init(listener->loop, &client->tcp);
    uv_accept(listener, (uv_stream_t *)&client->tcp);
    uv_tcp_nodelay(&client->tcp, 1);
    uv_read_start((uv_stream_t *)&client->tcp, lend_buffer, on_read);
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    uv_tcp_t listener;
    struct sockaddr_in address;
    uv_ip4_addr("127.0.0.1", 0, &address);
    uv_tcp_init(uv_default_loop(), &listener);
    uv_tcp_bind(&listener, (struct sockaddr *)&address, 0);
    int result = uv_listen((uv_stream_t *)&listener, BACKLOG, on_connection);
    if (result != 0)
        bench_fail("cannot listen: %s", uv_strerror(result));
    uv_tcp_getsockname(&listener, (struct sockaddr *)&address, &(int){sizeof address});
    printf("{\"port\": %d}\n", ntohs(address.sin_port));
    fflush(stdout);
    return uv_run(uv_default_loop(), UV_RUN_DEFAULT);
}
