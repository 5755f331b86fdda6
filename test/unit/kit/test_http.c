/* The HTTP client against a server of this test's own, on loopback, on the same loop. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include <ndfc/text.h>

#include "plugins/kit/http.h"
#include "plugins/kit/url.h"

#define FINE "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi"
#define SCRIPT(...) (answers = (const char *[]){__VA_ARGS__})

static const char hang_up[] = "hang up";
static const char silence[] = "";

static uv_loop_t loop;
static uv_tcp_t server;
static uv_tcp_t peers[8];
static const char **answers;
static size_t connections;
static size_t requests;
static ndfc_buffer received;
static int port;
static kit_http *http;
static kit_response response;

static void lend(uv_handle_t *peer, size_t wish, uv_buf_t *buffer)
{
    static char space[4096];
    (void)peer, (void)wish;
    *buffer = uv_buf_init(space, sizeof space);
}

static void on_read(uv_stream_t *peer, ssize_t size, const uv_buf_t *buffer)
{
    if (size <= 0)
        return;
    ndfc_buffer_add(&received, buffer->base, (size_t)size);
    if (!memmem(buffer->base, (size_t)size, " HTTP/1.1\r\n", 11))
        return;

    const char *answer = answers[requests++];
    uv_buf_t bytes = uv_buf_init((char *)answer, (unsigned)strlen(answer));
    if (answer == hang_up)
        uv_close((uv_handle_t *)peer, NULL);
    else if (answer != silence)
        uv_try_write(peer, &bytes, 1);
}

static void on_connection(uv_stream_t *listener, int status)
{
    cr_assert_eq(status, 0);
    uv_tcp_t *peer = &peers[connections++];
    uv_tcp_init(&loop, peer);
    uv_accept(listener, (uv_stream_t *)peer);
    uv_read_start((uv_stream_t *)peer, lend, on_read);
}

static void set_up(void)
{
    struct sockaddr_in address;
    int size = sizeof address;
    setenv("no_proxy", "*", 1);
    uv_loop_init(&loop);
    uv_ip4_addr("127.0.0.1", 0, &address);
    uv_tcp_init(&loop, &server);
    uv_tcp_bind(&server, (struct sockaddr *)&address, 0);
    uv_tcp_getsockname(&server, (struct sockaddr *)&address, &size);
    port = ntohs(address.sin_port);
    http = kit_http_new(&loop);
}

static void close_handle(uv_handle_t *handle, void *context)
{
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void tear_down(void)
{
    kit_http_free(http);
    uv_walk(&loop, close_handle, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    free(received.data);
}

static void keep(void *context, const kit_response *given)
{
    (void)context;
    response = *given;
    uv_stop(&loop);
}

/* With no script the port is bound, and so still ours, but refuses connections. */
static void fetch(const char *origin, kit_request request)
{
    if (answers)
        uv_listen((uv_stream_t *)&server, 8, on_connection);
    char *url = ndfc_format("%s:%d/secret", origin, port);
    request.url = url;
    kit_http_send(http, &request, keep, NULL);
    free(url);
    uv_run(&loop, UV_RUN_DEFAULT);
}

TestSuite(http, .init = set_up, .fini = tear_down);

Test(http, a_refused_connection_was_never_sent)
{
    fetch("http://127.0.0.1", (kit_request){0});
    cr_assert_eq(response.status, 0);
    cr_assert(response.never_sent);
    cr_assert_null(strstr(response.error, "secret"));
}

Test(http, a_post_is_not_repeated_when_a_kept_connection_would_drop_it)
{
    ndfc_value *body = ndfc_map();
    SCRIPT(FINE, hang_up, FINE);
    fetch("http://127.0.0.1", (kit_request){0});
    fetch("http://127.0.0.1", (kit_request){.json = body});
    cr_assert_eq(requests, 2);
    cr_assert_eq(response.status, 0);
    cr_assert_not(response.never_sent);
    ndfc_free(body);
}

Test(http, a_silent_server_meets_the_deadline)
{
    SCRIPT(silence);
    fetch("http://127.0.0.1", (kit_request){.timeout_ms = 100});
    cr_assert_str_eq(response.error, "Timeout was reached");
}

Test(http, reads_retry_after_and_keeps_a_token_in_its_header)
{
    SCRIPT("HTTP/1.1 429 Slow\r\nRetry-After: 7\r\nContent-Length: 0\r\n\r\n");
    fetch("http://127.0.0.1", (kit_request){.bearer = "abc\r\nExtra: 1"});
    cr_assert_eq(response.status, 429);
    cr_assert_eq(response.retry_after_ms, 7000);
    cr_assert(strstr(received.data, "Authorization: Bearer abc\r\n"));
    cr_assert_null(strstr(received.data, "Extra"));
}

Test(http, size_is_bounded_whether_or_not_it_is_declared)
{
    SCRIPT(FINE, "HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n",
           "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n");
    fetch("http://127.0.0.1", (kit_request){.max_bytes = 2});
    cr_assert_eq(response.size, 2);
    for (int i = 0; i < 2; i++) {
        fetch("http://127.0.0.1", (kit_request){.max_bytes = 2});
        cr_assert_str_eq(response.error, "the answer is over the size limit");
    }
}

Test(http, the_guard_refuses_loopback_by_any_name_even_with_a_connection_open)
{
    static const char *const origins[] = {"http://127.0.0.1", "http://localhost",
                                          "http://2130706433", "http://[::ffff:127.0.0.1]"};
    SCRIPT(FINE, FINE);
    fetch(origins[0], (kit_request){0});
    cr_assert_eq(response.status, 200);
    for (size_t i = 0; i < NDFC_COUNT(origins); i++) {
        fetch(origins[i], (kit_request){.public_only = true});
        cr_assert_str_eq(response.error, "the address is private");
    }
    cr_assert_eq(connections, 1);
    cr_assert_eq(requests, 1);
}

Test(http, speaks_no_other_protocol_even_after_a_redirect)
{
    char *redirect = ndfc_format(
        "HTTP/1.1 302 Found\r\nLocation: ftp://127.0.0.1:%d/\r\nContent-Length: 0\r\n\r\n", port);
    SCRIPT(redirect, redirect);
    fetch("gopher://127.0.0.1", (kit_request){0});
    cr_assert_str_eq(response.error, "the address is not http or https");
    fetch("http://127.0.0.1", (kit_request){0});
    cr_assert_eq(response.status, 302);
    fetch("http://127.0.0.1", (kit_request){.follow_redirects = true});
    cr_assert_str_eq(response.error, "the address is not http or https");
    cr_assert_eq(connections, 1);
    free(redirect);
}

Test(url, a_base_loses_its_slashes_or_is_refused)
{
    static const char *const wrong[] = {"",
                                        "example.org",
                                        "ftp://example.org",
                                        "https://",
                                        "https://a:b@example.org",
                                        "https://example.org/?a"};
    for (size_t i = 0; i < NDFC_COUNT(wrong); i++)
        cr_assert_null(kit_base_url(wrong[i], NULL), "%s", wrong[i]);
    char *url = kit_base_url("HTTPS://example.org/blog//", NULL);
    cr_assert_str_eq(url, "HTTPS://example.org/blog");
    free(url);
}
