/* The HTTP client against a server of this test's own, on loopback, on the same loop. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include <ndfc/text.h>

#include "proto/net/http.h"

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
static http_client *http;
static http_response response;
static ndfc_error detail;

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
    http = http_new(&loop, (http_options){.spare_handles = 1});
}

static void close_handle(uv_handle_t *handle, void *context)
{
    (void)context;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

static void tear_down(void)
{
    http_free(http);
    uv_walk(&loop, close_handle, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    free(received.data);
}

static void keep(void *context, const http_response *given)
{
    (void)context;
    response = *given;
    ndfc_fail(&detail, "%s", given->detail);
    uv_stop(&loop);
}

/* With no script the port is bound, and so still ours, but refuses connections. */
static void fetch(const char *origin, http_request request)
{
    if (answers)
        uv_listen((uv_stream_t *)&server, 8, on_connection);
    char *url = ndfc_format("%s:%d/secret", origin, port);
    request.url = url;
    http_send(http, &request, keep, NULL);
    free(url);
    uv_run(&loop, UV_RUN_DEFAULT);
}

TestSuite(http, .init = set_up, .fini = tear_down);

Test(http, a_refused_connection_was_never_sent)
{
    fetch("http://127.0.0.1", (http_request){0});
    cr_assert_eq(response.status, 0);
    cr_assert(response.never_sent);
    cr_assert_null(strstr(response.error, "secret"));
}

static void keep_header(void *context, const http_response *given)
{
    keep(context, given);
    ndfc_fail(&detail, "[%s]", http_response_header(given, "content-LENGTH"));
    cr_expect_str_eq(http_response_header(given, "X-Absent"), "");
}

Test(http, a_method_is_sent_once_and_the_next_request_is_a_get_again)
{
    SCRIPT(FINE, hang_up, "HTTP/1.1 200 OK\r\nContent-Length:  0 \r\n\r\n");
    fetch("http://127.0.0.1", (http_request){0});
    fetch("http://127.0.0.1", (http_request){.method = "PUT"});
    cr_assert_eq(requests, 2);
    const char *put = strstr(received.data, "PUT /secret HTTP/1.1");
    cr_assert(put && strstr(put, "Content-Length: 0\r\n"));

    size_t before = received.size;
    char *url = ndfc_format("http://127.0.0.1:%d/", port);
    http_send(http, &(http_request){.url = url}, keep_header, NULL);
    free(url);
    uv_run(&loop, UV_RUN_DEFAULT);
    cr_assert_eq(strncmp(received.data + before, "GET / ", 6), 0);
    cr_assert_str_eq(detail.text, "[0]");
}

Test(http, a_post_is_not_repeated_when_a_kept_connection_would_drop_it)
{
    ndfc_value *body = ndfc_map();
    SCRIPT(FINE, hang_up, FINE);
    fetch("http://127.0.0.1", (http_request){0});
    fetch("http://127.0.0.1", (http_request){.json = body});
    cr_assert_eq(requests, 2);
    cr_assert_eq(response.status, 0);
    cr_assert_not(response.never_sent);
    ndfc_free(body);
}

Test(http, a_form_has_fields_and_files_and_a_file_name_stays_text)
{
    ndfc_value *form =
        NDFC_MAP({"caption", ndfc_text("a\r\n\"b\"")}, {"unset", NULL},
                 {"reply", NDFC_MAP({"id", ndfc_int(7)})},
                 {"photo", NDFC_MAP({"name", ndfc_text("猫\"; name=\"x\r\nExtra: 1\\")},
                                    {"data", ndfc_bytes("a\0b", 3)})},
                 {"empty", NDFC_MAP({"data", ndfc_bytes("", 0)})});
    SCRIPT(silence, FINE);
    fetch("http://127.0.0.1", (http_request){.form = form, .timeout_ms = 500});
    ndfc_free(form);
    fetch("http://127.0.0.1", (http_request){0});

    const char *const wanted[] = {
        "Content-Type: multipart/form-data; boundary=",
        "name=\"caption\"\r\n\r\na\r\n\"b\"\r\n--",
        "name=\"reply\"\r\n\r\n{\"id\":7}\r\n--",
        "name=\"photo\"; filename=\"猫_; name=_x__Extra: 1_\"\r\n",
        "name=\"empty\"; filename=\"file\"\r\n",
        "--\r\nGET /secret",
    };
    for (size_t i = 0; i < NDFC_COUNT(wanted); i++)
        cr_assert(memmem(received.data, received.size, wanted[i], strlen(wanted[i])), "%s",
                  wanted[i]);
    cr_assert(memmem(received.data, received.size, "\r\n\r\na\0b\r\n--", 11));
    cr_assert_null(memmem(received.data, received.size, "unset", 5));
}

Test(http, a_silent_server_meets_the_deadline)
{
    SCRIPT(silence);
    fetch("http://127.0.0.1", (http_request){.timeout_ms = 100});
    cr_assert_str_eq(response.error, "Timeout was reached");
}

Test(http, reads_retry_after_and_keeps_a_token_in_its_header)
{
    SCRIPT("HTTP/1.1 429 Slow\r\nRetry-After: 7\r\nContent-Length: 0\r\n\r\n");
    fetch("http://127.0.0.1", (http_request){.bearer = "abc\r\nExtra: 1"});
    cr_assert_eq(response.status, 429);
    cr_assert_eq(response.retry_after_ms, 7000);
    cr_assert(strstr(received.data, "Authorization: Bearer abc\r\n"));
    cr_assert_null(strstr(received.data, "Extra"));
}

Test(http, size_is_bounded_whether_or_not_it_is_declared)
{
    SCRIPT(FINE, "HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n",
           "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n");
    fetch("http://127.0.0.1", (http_request){.max_bytes = 2});
    cr_assert_eq(response.size, 2);
    for (int i = 0; i < 2; i++) {
        fetch("http://127.0.0.1", (http_request){.max_bytes = 2});
        cr_assert_str_eq(response.error, "the answer is over the size limit");
    }
}

Test(http, the_guard_refuses_loopback_by_any_name_even_with_a_connection_open)
{
    static const char *const origins[] = {"http://127.0.0.1", "http://localhost",
                                          "http://2130706433", "http://[::ffff:127.0.0.1]"};
    SCRIPT(FINE, FINE);
    fetch(origins[0], (http_request){0});
    cr_assert_eq(response.status, 200);
    for (size_t i = 0; i < NDFC_COUNT(origins); i++) {
        fetch(origins[i], (http_request){.public_only = true});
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
    fetch("gopher://127.0.0.1", (http_request){0});
    cr_assert_str_eq(response.error, "the address is not http or https");
    fetch("http://127.0.0.1", (http_request){0});
    cr_assert_eq(response.status, 302);
    fetch("http://127.0.0.1", (http_request){.follow_redirects = true});
    cr_assert_str_eq(response.error, "the address is not http or https");
    cr_assert_eq(connections, 1);
    free(redirect);
}

Test(http, a_spare_handle_keeps_nothing_of_its_last_request)
{
    ndfc_value *body = ndfc_map();
    SCRIPT(FINE, FINE);
    fetch("http://127.0.0.1", (http_request){.public_only = true});
    fetch("http://127.0.0.1", (http_request){.json = body, .bearer = "abc", .max_bytes = 1});
    received.size = 0;
    fetch("http://127.0.0.1", (http_request){0});
    cr_assert_eq(response.status, 200);
    cr_assert_eq(strstr(received.data, "GET "), received.data);
    cr_assert_null(strstr(received.data, "abc"));
    ndfc_free(body);
}

#define REDIRECT(url) "HTTP/1.1 302 Found\r\nLocation: " url "\r\nContent-Length: 1\r\n\r\n."

Test(http, follows_five_redirects_but_none_with_a_token)
{
    const char *again = REDIRECT("/again");
    SCRIPT(again, again, FINE, again, again, again, again, again, again);
    fetch("http://127.0.0.1", (http_request){.follow_redirects = true, .bearer = "abc"});
    cr_assert_eq(response.status, 302);
    fetch("http://127.0.0.1", (http_request){.follow_redirects = true});
    cr_assert_eq(response.status, 200);
    cr_assert_eq(response.size, 2);
    fetch("http://127.0.0.1", (http_request){.follow_redirects = true});
    cr_assert(strstr(response.error, "redirects"));
    cr_assert_eq(requests, 9);
}

static void count_response(void *count, const http_response *given)
{
    cr_assert_eq(given->status, 200);
    if (++*(int *)count == 2)
        uv_stop(&loop);
}

Test(http, after_a_timeout_no_older_connection_is_used)
{
    SCRIPT(FINE, FINE, silence, FINE, FINE);
    uv_listen((uv_stream_t *)&server, 8, on_connection);
    char *url = ndfc_format("http://127.0.0.1:%d/", port);
    int count = 0;
    for (int i = 0; i < 2; i++)
        http_send(http, &(http_request){.url = url}, count_response, &count);
    uv_run(&loop, UV_RUN_DEFAULT);
    cr_assert_eq(connections, 2);

    http_transfer *unanswered = http_send(http, &(http_request){.url = url}, keep, NULL);
    while (requests < 3)
        uv_run(&loop, UV_RUN_ONCE);
    http_time_out(unanswered);
    fetch("http://127.0.0.1", (http_request){0});
    fetch("http://127.0.0.1", (http_request){0});
    cr_assert_eq(connections, 3);
    free(url);
}

/* Through a proxy, which is this test's server and forwards nothing */

static uv_sem_t slow_lookup;

/* Takes the place of the C library's, so that no query leaves this process. The guard asks with no
 * service. It alone is given a public address, to which it never connects. */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **found)
{
    (void)hints;
    if (strcmp(name, "slow.example") == 0)
        uv_sem_wait(&slow_lookup);
    bool is_public = strcmp(name, "public.example") == 0;
    if (!is_public && strcmp(name, "private.example") != 0 && strcmp(name, "localhost.") != 0)
        return EAI_NONAME;
    static struct sockaddr_in address;
    static struct addrinfo entry = {.ai_family = AF_INET,
                                    .ai_socktype = SOCK_STREAM,
                                    .ai_addrlen = sizeof address,
                                    .ai_addr = (struct sockaddr *)&address};
    uv_ip4_addr(is_public && !service ? "11.0.0.0" : "127.0.0.1", port, &address);
    *found = &entry;
    return 0;
}

void freeaddrinfo(struct addrinfo *found)
{
    (void)found;
}

static void set_up_proxy(void)
{
    set_up();
    char *proxy = ndfc_format("http://127.0.0.1:%d", port);
    setenv("http_proxy", proxy, 1);
    setenv("no_proxy", "other.example", 1);
    free(proxy);
}

static const http_request picture = {.public_only = true, .follow_redirects = true};

TestSuite(proxy, .init = set_up_proxy, .fini = tear_down);

Test(proxy, gets_a_name_that_is_public_or_that_only_it_can_resolve)
{
    SCRIPT(REDIRECT("http://unknown.example/b"), FINE);
    fetch("http://public.example", picture);
    cr_assert_eq(response.status, 200);
    cr_assert(strstr(received.data, "GET http://public.example:"));
    cr_assert(strstr(received.data, "GET http://unknown.example/b "));
}

Test(proxy, is_not_asked_for_a_private_host)
{
    static const char *const origins[] = {
        "http://private.example", "http://127.0.0.1",   "http://localhost.", "http://0x7f.1.",
        "http://[::1]",           "http://printer",     "http://nas.LOCAL.", "http://a.internal",
        "http://127.0.0.1.0",     "http://a@localhost",
    };
    SCRIPT(FINE);
    for (size_t i = 0; i < NDFC_COUNT(origins); i++) {
        fetch(origins[i], picture);
        cr_assert_str_eq(response.error, "the address is private", "%s", origins[i]);
    }
    cr_assert_eq(connections, 0);
}

Test(proxy, is_not_asked_for_a_private_host_after_a_redirect)
{
    char *to_loopback = ndfc_format(REDIRECT("http://127.0.0.1:%d/"), port);
    SCRIPT(REDIRECT("http://private.example/"), to_loopback, FINE);
    for (size_t i = 1; i <= 2; i++) {
        fetch("http://public.example", picture);
        cr_assert_str_eq(response.error, "the address is private");
        cr_assert_eq(connections, i);
    }
    free(to_loopback);
}

Test(proxy, a_host_in_no_proxy_is_checked_at_its_socket)
{
    SCRIPT(FINE);
    setenv("no_proxy", "public.example", 1);
    fetch("http://public.example", picture);
    cr_assert_str_eq(response.error, "the address is private");
    cr_assert_eq(connections, 0);
}

Test(proxy, a_lookup_that_hangs_holds_up_neither_a_request_nor_its_cancelling)
{
    SCRIPT(FINE);
    uv_sem_init(&slow_lookup, 0);
    http_request cancelled = {.url = "http://slow.example", .public_only = true};
    http_transfer *transfer = http_send(http, &cancelled, keep, NULL);
    uv_run(&loop, UV_RUN_NOWAIT);
    http_cancel(transfer);
    fetch("http://slow.example", picture);
    cr_expect_eq(response.status, 200);
    uv_sem_post(&slow_lookup);
    uv_sem_post(&slow_lookup);
}

Test(proxy, its_password_is_in_no_error)
{
    setenv("http_proxy", "odd://user:hunter2@127.0.0.1", 1);
    fetch("http://public.example", (http_request){0});
    cr_assert_eq(response.status, 0);
    cr_assert_null(strstr(detail.text, "hunter2"), "%s", detail.text);
}

static http_transfer *streamed;
static ndfc_error pieces;

static void keep_piece(void *context, const http_response *piece)
{
    (void)context;
    cr_expect_eq(piece->status, 200);
    ndfc_fail(&pieces, "%s%s", pieces.text, piece->body);
    if (streamed) {
        http_cancel(streamed);
        uv_stop(&loop);
    }
}

Test(http, hands_on_the_last_piece_before_the_end)
{
    SCRIPT(FINE);
    fetch("http://127.0.0.1", (http_request){.on_piece = keep_piece});
    cr_expect_str_eq(pieces.text, "hi");
    cr_expect(response.status == 200 && response.size == 0);
}

Test(http, hands_on_a_piece_of_a_body_that_never_ends)
{
    SCRIPT("HTTP/1.1 200 OK\r\n\r\nh");
    uv_listen((uv_stream_t *)&server, 8, on_connection);
    char *url = ndfc_format("http://127.0.0.1:%d/", port);
    streamed = http_send(http, &(http_request){url, .on_piece = keep_piece}, keep, NULL);
    free(url);
    uv_run(&loop, UV_RUN_DEFAULT);
    cr_expect_str_eq(pieces.text, "h");
}
