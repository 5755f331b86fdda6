#include "llm/http.h"

#include <stdlib.h>
#include <string.h>

#include <curl/curl.h>
#include <utlist.h>
#include <uv.h>

enum {
    MAX_RESPONSE_BYTES = 8 << 20,
    MAX_IDLE_CONNECTIONS = 256,
    MAX_SPARE_TRANSFERS = 16,
    CONNECT_SECONDS = 20,
};

typedef struct watched_socket {
    uv_poll_t poll;
    http *http;
    curl_socket_t socket;
    struct watched_socket *prev, *next;
} watched_socket;

struct http {
    uv_timer_t timer;
    CURLM *multi; /* NULL until the first request */
    watched_socket *sockets;
    http_transfer *spares; /* finished, with their handles still set up */
    size_t spare_count;
};

struct http_transfer {
    CURL *easy;
    struct curl_slist *headers;
    char *sent;
    ndfc_buffer received;
    http_done *done;
    void *context;
    http_transfer *next;
    char error[CURL_ERROR_SIZE];
};

static size_t receive(char *data, size_t item_size, size_t count, void *context)
{
    http_transfer *transfer = context;
    size_t size = item_size * count;
    if (transfer->received.size + size > MAX_RESPONSE_BYTES)
        return 0;
    ndfc_buffer_add(&transfer->received, data, size);
    return size;
}

static void choose_certificates(CURL *easy)
{
    const char *file = getenv("SSL_CERT_FILE");
    if (file && *file)
        curl_easy_setopt(easy, CURLOPT_CAINFO, file);
    /* While a folder is set too, curl reads the whole bundle again for every connection. */
    if (curl_version_info(CURLVERSION_NOW)->cainfo)
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
}

static http_transfer *transfer_new(void)
{
    http_transfer *transfer = ndfc_alloc(sizeof *transfer);
    CURL *easy = transfer->easy = ndfc_must(curl_easy_init());
    curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->error);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "ndfc-host/" NDFC_VERSION);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    /* Or cancelling would block the loop until a slow name lookup ends. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
    if (!getenv("no_proxy") && !getenv("NO_PROXY"))
        curl_easy_setopt(easy, CURLOPT_NOPROXY, "localhost,127.0.0.1,::1");
    choose_certificates(easy);
    return transfer;
}

static void transfer_free(http_transfer *transfer)
{
    curl_easy_cleanup(transfer->easy);
    free(transfer);
}

void http_cancel(http *http, http_transfer *transfer)
{
    curl_multi_remove_handle(http->multi, transfer->easy);
    curl_slist_free_all(transfer->headers);
    free(transfer->sent);
    free(transfer->received.data);
    if (http->spare_count == MAX_SPARE_TRANSFERS) {
        transfer_free(transfer);
        return;
    }
    *transfer = (http_transfer){.easy = transfer->easy};
    LL_PREPEND(http->spares, transfer);
    http->spare_count++;
}

static void finish(http *http, http_transfer *transfer, CURLcode code)
{
    ndfc_buffer body = transfer->received;
    transfer->received = (ndfc_buffer){0};
    http_result result = {.body = body.data, .size = body.size};
    curl_off_t retry_after = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &result.status);
    curl_easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &retry_after);
    result.retry_after_seconds = retry_after;

    ndfc_error error;
    if (code == CURLE_WRITE_ERROR)
        ndfc_fail(&error, "the response is over %d MiB", MAX_RESPONSE_BYTES >> 20);
    else if (code != CURLE_OK)
        ndfc_fail(&error, "%s", *transfer->error ? transfer->error : curl_easy_strerror(code));
    result.error = code == CURLE_OK ? NULL : error.text;

    http_done *done = transfer->done;
    void *context = transfer->context;
    http_cancel(http, transfer);
    done(context, &result);
    free(body.data);
}

static void act(http *http, curl_socket_t socket, int events)
{
    int count = 0;
    curl_multi_socket_action(http->multi, socket, events, &count);
    for (CURLMsg *done; (done = curl_multi_info_read(http->multi, &count));) {
        char *transfer = NULL;
        curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &transfer);
        finish(http, (http_transfer *)transfer, done->data.result);
    }
}

static void on_timer(uv_timer_t *timer)
{
    act((http *)timer, CURL_SOCKET_TIMEOUT, 0);
}

static int set_timer(CURLM *multi, long milliseconds, void *context)
{
    (void)multi;
    http *http = context;
    if (milliseconds < 0)
        return uv_timer_stop(&http->timer);
    uv_timer_start(&http->timer, on_timer, (uint64_t)milliseconds, 0);
    return 0;
}

static void on_socket(uv_poll_t *poll, int status, int events)
{
    watched_socket *watched = (watched_socket *)poll;
    /* libuv names no cause, so let curl meet the error itself and read what came before it. */
    if (status < 0)
        events = UV_READABLE | UV_WRITABLE;
    act(watched->http, watched->socket,
        (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
            (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static void release(uv_handle_t *handle)
{
    free(handle);
}

static void unwatch(http *http, watched_socket *watched)
{
    DL_DELETE(http->sockets, watched);
    uv_close((uv_handle_t *)&watched->poll, release);
}

static int watch(CURL *easy, curl_socket_t socket, int wanted, void *context, void *assigned)
{
    (void)easy;
    http *http = context;
    watched_socket *watched = assigned;
    if (wanted == CURL_POLL_REMOVE) {
        if (watched)
            unwatch(http, watched);
        return 0;
    }
    if (!watched) {
        watched = ndfc_alloc(sizeof *watched);
        *watched = (watched_socket){.http = http, .socket = socket};
        /* An error here would end every transfer. Left unwatched, this one meets its deadline. */
        if (uv_poll_init_socket(http->timer.loop, &watched->poll, socket) < 0) {
            free(watched);
            return 0;
        }
        DL_APPEND(http->sockets, watched);
        curl_multi_assign(http->multi, socket, watched);
    }
    int events =
        (wanted & CURL_POLL_IN ? UV_READABLE : 0) | (wanted & CURL_POLL_OUT ? UV_WRITABLE : 0);
    uv_poll_start(&watched->poll, events, on_socket);
    return 0;
}

static void start_curl(http *http)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    http->multi = ndfc_must(curl_multi_init());
    curl_multi_setopt(http->multi, CURLMOPT_SOCKETFUNCTION, watch);
    curl_multi_setopt(http->multi, CURLMOPT_SOCKETDATA, http);
    curl_multi_setopt(http->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(http->multi, CURLMOPT_TIMERDATA, http);
    curl_multi_setopt(http->multi, CURLMOPT_MAXCONNECTS, (long)MAX_IDLE_CONNECTIONS);
}

static struct curl_slist *headers_for(const char *key)
{
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    /* No round trip for "100 Continue" before a large body. */
    headers = curl_slist_append(ndfc_must(headers), "Expect:");
    if (*key) {
        char *line = ndfc_format("Authorization: Bearer %.*s", (int)strcspn(key, "\r\n"), key);
        headers = curl_slist_append(ndfc_must(headers), line);
        free(line);
    }
    return ndfc_must(headers);
}

http_transfer *http_post_take(http *http, const char *url, const char *key, ndfc_buffer *body,
                              http_done *done, void *context)
{
    if (!http->multi)
        start_curl(http);
    http_transfer *transfer = http->spares;
    if (transfer) {
        http->spares = transfer->next;
        http->spare_count--;
    } else {
        transfer = transfer_new();
    }
    transfer->done = done;
    transfer->context = context;
    transfer->headers = headers_for(key);

    CURL *easy = transfer->easy;
    curl_easy_setopt(easy, CURLOPT_URL, url);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body->size);
    transfer->sent = ndfc_buffer_finish(body);
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, transfer->sent);
    /* A burst shares one HTTP/2 connection. Without TLS, the wait would be for a whole answer. */
    curl_easy_setopt(easy, CURLOPT_PIPEWAIT, (long)(strncasecmp(url, "https:", 6) == 0));
    curl_multi_add_handle(http->multi, easy);
    return transfer;
}

http *http_new(uv_loop_t *loop)
{
    http *http = ndfc_alloc(sizeof *http);
    uv_timer_init(loop, &http->timer);
    return http;
}

void http_free(http *http)
{
    while (http->spares) {
        http_transfer *spare = http->spares;
        http->spares = spare->next;
        transfer_free(spare);
    }
    if (http->multi)
        curl_multi_cleanup(http->multi);
    while (http->sockets)
        unwatch(http, http->sockets);
    uv_close((uv_handle_t *)&http->timer, release);
}
