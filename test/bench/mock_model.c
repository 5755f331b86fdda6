/* A chat-completions endpoint that answers at once. It prints its loopback port, and serves until
 * it is killed.
 *
 * The last "ping-N" of a request is answered "pong-N": through send_text where that tool is
 * offered, else as plain text. The gate's judge is told that the bot should stay silent. The
 * request is searched, not parsed, so that a long prompt does not make the mock the limit. */
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <microhttpd.h>
#include <ndfc/text.h>

#include "timing.h"

enum {
    BACKLOG = 4096,
    MAX_CONNECTIONS = 16384,
    BYTES_A_TOKEN = 4,
};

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
    if (!ping && body->size && strstr(body->data, "should speak now"))
        return ndfc_format(
            "\"finish_reason\":\"stop\",\"message\":{\"role\":\"assistant\","
            "\"content\":\"{\\\"respond\\\":false,\\\"reason\\\":\\\"small talk\\\"}\"}");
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

static enum MHD_Result respond(struct MHD_Connection *connection, const ndfc_buffer *request)
{
    size_t tokens = request->size / BYTES_A_TOKEN;
    char *choice = choice_for(request);
    char *body = ndfc_format("{\"id\":\"mock\",\"object\":\"chat.completion\",\"created\":1,"
                             "\"model\":\"mock\",\"choices\":[{\"index\":0,%s}],\"usage\":{"
                             "\"prompt_tokens\":%zu,\"completion_tokens\":8,\"total_tokens\":%zu}}",
                             choice, tokens, tokens + 8);
    free(choice);
    struct MHD_Response *response =
        ndfc_must(MHD_create_response_from_buffer_with_free_callback(strlen(body), body, free));
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "application/json");
    enum MHD_Result result = MHD_queue_response(connection, MHD_HTTP_OK, response);
    MHD_destroy_response(response);
    return result;
}

/* Runs for the headers, for each piece of the body, and at its end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *data, size_t *size, void **body)
{
    (void)context, (void)path, (void)method, (void)version;
    if (!*body)
        *body = ndfc_alloc(sizeof(ndfc_buffer));
    else if (*size)
        ndfc_buffer_add(*body, data, *size);
    else
        return respond(connection, *body);
    *size = 0;
    return MHD_YES;
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **body,
                           enum MHD_RequestTerminationCode code)
{
    (void)context, (void)connection, (void)code;
    if (*body)
        free(((ndfc_buffer *)*body)->data);
    free(*body);
}

int main(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_USE_TURBO | MHD_USE_SUPPRESS_DATE_NO_CLOCK, 0, NULL, NULL, on_request,
        NULL, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_LISTEN_BACKLOG_SIZE, (unsigned)BACKLOG,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS, MHD_OPTION_NOTIFY_COMPLETED,
        on_request_end, NULL, MHD_OPTION_END);
    if (!daemon)
        bench_fail("cannot listen on loopback");
    printf("{\"port\": %d}\n", MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    fflush(stdout);
    while (MHD_run_wait(daemon, -1) == MHD_YES)
        continue;
    bench_fail("cannot wait for requests");
}
