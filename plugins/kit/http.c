#include "plugins/kit/http.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>
#include <uv.h>

#include <ndfc/json.h>
#include <ndfc/text.h>

#include "plugins/kit/address.h"
#include "plugins/kit/libcurl.h"

enum {
    DEFAULT_TIMEOUT_MS = 20 * 1000,
    CONNECT_TIMEOUT_MS = 10 * 1000,
    DEFAULT_MAX_BYTES = 16 << 20,
    MAX_REDIRECTS = 5,
    LONGEST_RETRY_AFTER_SECONDS = 24 * 3600,
};

typedef struct transfer {
    CURL *easy; /* NULL if there is no libcurl */
    struct curl_slist *headers;
    ndfc_buffer body;
    size_t max_bytes;
    bool was_connected;
    bool was_too_large;
    bool was_private;
    kit_responded *responded;
    void (*dropped)(void *context);
    void *context;
    struct transfer *prev, *next;
} transfer;

typedef struct watch {
    uv_poll_t poll;
    kit_http *http;
    curl_socket_t socket;
    struct watch *prev, *next;
} watch;

struct kit_http {
    uv_timer_t timer;
    CURLM *multi; /* NULL until the first request */
    transfer *transfers;
    watch *watches;
};

/* One transfer */

static size_t on_bytes(char *data, size_t size, size_t count, void *context)
{
    transfer *transfer = context;
    if (size * count > transfer->max_bytes - transfer->body.size) {
        transfer->was_too_large = true;
        return 0;
    }
    ndfc_buffer_add(&transfer->body, data, size * count);
    return size * count;
}

/* Runs after connecting and the TLS handshake, before the request's first byte. */
static int on_connected(void *context, char *address, char *own_address, int port, int own_port)
{
    (void)address, (void)own_address, (void)port, (void)own_port;
    ((transfer *)context)->was_connected = true;
    return CURL_PREREQFUNC_OK;
}

static curl_socket_t open_if_public(void *context, curlsocktype purpose, struct curl_sockaddr *peer)
{
    (void)purpose;
    if (kit_address_is_public(&peer->addr))
        return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
    ((transfer *)context)->was_private = true;
    return CURL_SOCKET_BAD;
}

static void add_header_take(transfer *transfer, char *header)
{
    header[strcspn(header, "\r\n")] = '\0';
    transfer->headers = ndfc_must(libcurl.slist_append(transfer->headers, header));
    free(header);
}

static void prepare_post(transfer *transfer, const kit_request *request)
{
    char *body = ndfc_json_write(request->json, NDFC_JSON_COMPACT);
    libcurl.easy_setopt(transfer->easy, CURLOPT_COPYPOSTFIELDS, body);
    free(body);
    add_header_take(transfer, ndfc_strdup("Content-Type: application/json"));
    add_header_take(transfer, ndfc_strdup("Expect:"));

    /* When a kept connection closes with no answer, libcurl silently sends the request again. */
    if (!request->repeatable)
        libcurl.easy_setopt(transfer->easy, CURLOPT_FRESH_CONNECT, 1L);
}

/* A proxy would hide the real address, and a kept connection would skip the check. */
static void prepare_guard(transfer *transfer)
{
    libcurl.easy_setopt(transfer->easy, CURLOPT_PROXY, "");
    libcurl.easy_setopt(transfer->easy, CURLOPT_FRESH_CONNECT, 1L);
    libcurl.easy_setopt(transfer->easy, CURLOPT_FORBID_REUSE, 1L);
    libcurl.easy_setopt(transfer->easy, CURLOPT_OPENSOCKETFUNCTION, open_if_public);
    libcurl.easy_setopt(transfer->easy, CURLOPT_OPENSOCKETDATA, transfer);
}

static void prepare(transfer *transfer, const kit_request *request)
{
    CURL *easy = transfer->easy;
    long timeout_ms = request->timeout_ms > 0 ? (long)request->timeout_ms : DEFAULT_TIMEOUT_MS;

    libcurl.easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    libcurl.easy_setopt(easy, CURLOPT_URL, request->url);
    libcurl.easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    libcurl.easy_setopt(easy, CURLOPT_FOLLOWLOCATION, (long)request->follow_redirects);
    libcurl.easy_setopt(easy, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    libcurl.easy_setopt(easy, CURLOPT_TIMEOUT_MS, timeout_ms);
    libcurl.easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    libcurl.easy_setopt(easy, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)transfer->max_bytes);
    libcurl.easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    libcurl.easy_setopt(easy, CURLOPT_QUICK_EXIT,
                        1L); /* or a timeout waits for a slow DNS lookup */
    libcurl.easy_setopt(easy, CURLOPT_USERAGENT, "ndfc-host/" NDFC_VERSION);
    libcurl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_bytes);
    libcurl.easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    libcurl.easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
    libcurl.easy_setopt(easy, CURLOPT_PREREQDATA, transfer);

    if (request->bearer)
        add_header_take(transfer, ndfc_format("Authorization: Bearer %s", request->bearer));
    if (request->json)
        prepare_post(transfer, request);
    if (request->public_only)
        prepare_guard(transfer);
    libcurl.easy_setopt(easy, CURLOPT_HTTPHEADER, transfer->headers);
}

static void transfer_free(kit_http *http, transfer *transfer)
{
    DL_DELETE(http->transfers, transfer);
    if (transfer->easy) {
        libcurl.multi_remove_handle(http->multi, transfer->easy);
        libcurl.easy_cleanup(transfer->easy);
        libcurl.slist_free_all(transfer->headers);
    }
    free(transfer->body.data);
    free(transfer);
}

/* Fixed words only: libcurl's detailed messages may quote the URL, and a URL may hold a token. */
static const char *explain(const transfer *transfer, CURLcode result)
{
    if (!transfer->easy)
        return "libcurl.so.4 cannot be loaded";
    if (transfer->was_too_large || result == CURLE_FILESIZE_EXCEEDED)
        return "the answer is over the size limit";
    if (transfer->was_private && result == CURLE_COULDNT_CONNECT)
        return "the address is private";
    if (result == CURLE_UNSUPPORTED_PROTOCOL)
        return "the address is not http or https";
    return libcurl.easy_strerror(result);
}

static void respond(const transfer *transfer, CURLcode result)
{
    kit_response response = {.body = "", .error = ""};
    if (result == CURLE_OK) {
        long status = 0;
        curl_off_t seconds = 0;
        libcurl.easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
        libcurl.easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &seconds);
        response.status = (int)status;
        if (seconds > 0 && seconds <= LONGEST_RETRY_AFTER_SECONDS)
            response.retry_after_ms = 1000 * seconds;
        response.body = transfer->body.data ? transfer->body.data : "";
        response.size = transfer->body.size;
    } else {
        response.never_sent = !transfer->was_connected;
        response.error = explain(transfer, result);
    }
    transfer->responded(transfer->context, &response);
}

/* libcurl on the loop */

static void drive(kit_http *http, curl_socket_t socket, int events)
{
    int count;
    libcurl.multi_socket_action(http->multi, socket, events, &count);
    for (CURLMsg *done; (done = libcurl.multi_info_read(http->multi, &count));) {
        char *transfer;
        libcurl.easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &transfer);
        respond((struct transfer *)transfer, done->data.result);
        transfer_free(http, (struct transfer *)transfer);
    }
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    watch *watch = poll->data;
    drive(watch->http, watch->socket,
          (status < 0 || events & UV_READABLE ? CURL_CSELECT_IN : 0) |
              (status < 0 || events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static void on_due(uv_timer_t *timer)
{
    drive(timer->data, CURL_SOCKET_TIMEOUT, 0);
}

static void free_owner(uv_handle_t *handle)
{
    free(handle->data);
}

static void watch_close(watch *watch)
{
    DL_DELETE(watch->http->watches, watch);
    uv_close((uv_handle_t *)&watch->poll, free_owner);
}

static int watch_socket(CURL *easy, curl_socket_t socket, int wish, void *context, void *assigned)
{
    kit_http *http = context;
    watch *watch = assigned;
    (void)easy;

    if (wish == CURL_POLL_REMOVE) {
        if (watch)
            watch_close(watch);
        return 0;
    }
    if (!watch) {
        watch = ndfc_alloc(sizeof *watch);
        if (uv_poll_init_socket(http->timer.loop, &watch->poll, socket) != 0) {
            free(watch); /* the transfer ends at its deadline */
            return 0;
        }
        watch->poll.data = watch;
        watch->http = http;
        watch->socket = socket;
        DL_APPEND(http->watches, watch);
        libcurl.multi_assign(http->multi, socket, watch);
    }
    uv_poll_start(&watch->poll,
                  (wish & CURL_POLL_IN ? UV_READABLE : 0) |
                      (wish & CURL_POLL_OUT ? UV_WRITABLE : 0),
                  on_ready);
    return 0;
}

static int set_timer(CURLM *multi, long milliseconds, void *context)
{
    kit_http *http = context;
    (void)multi;
    if (milliseconds < 0)
        uv_timer_stop(&http->timer);
    else /* libuv rounds down, and libcurl asks for no second call after one that came early */
        uv_timer_start(&http->timer, on_due, milliseconds ? (uint64_t)milliseconds + 2 : 0, 0);
    return 0;
}

static void refuse_one(uv_timer_t *timer)
{
    kit_http *http = timer->data;
    transfer *first = http->transfers;
    respond(first, CURLE_FAILED_INIT);
    transfer_free(http, first);
    if (http->transfers)
        uv_timer_start(timer, refuse_one, 1, 0);
}

static void start_curl(kit_http *http)
{
    libcurl.global_init(CURL_GLOBAL_DEFAULT);
    http->multi = ndfc_must(libcurl.multi_init());
    libcurl.multi_setopt(http->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    libcurl.multi_setopt(http->multi, CURLMOPT_SOCKETDATA, http);
    libcurl.multi_setopt(http->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    libcurl.multi_setopt(http->multi, CURLMOPT_TIMERDATA, http);
}

kit_http *kit_http_new(struct uv_loop_s *loop)
{
    kit_http *http = ndfc_alloc(sizeof *http);
    uv_timer_init(loop, &http->timer);
    http->timer.data = http;
    return http;
}

void kit_http_free(kit_http *http)
{
    if (!http)
        return;

    transfer *transfer, *next_transfer;
    DL_FOREACH_SAFE (http->transfers, transfer, next_transfer) {
        if (transfer->dropped)
            transfer->dropped(transfer->context);
        transfer_free(http, transfer);
    }
    if (http->multi) {
        libcurl.multi_cleanup(http->multi);
        libcurl.global_cleanup();
    }
    watch *watch, *next_watch;
    DL_FOREACH_SAFE (http->watches, watch, next_watch)
        watch_close(watch);
    uv_close((uv_handle_t *)&http->timer, free_owner);
}

void kit_http_send(kit_http *http, const kit_request *request, kit_responded *responded,
                   void *context)
{
    transfer *transfer = ndfc_alloc(sizeof *transfer);
    transfer->max_bytes = request->max_bytes ? request->max_bytes : DEFAULT_MAX_BYTES;
    transfer->responded = responded;
    transfer->dropped = request->dropped;
    transfer->context = context;
    DL_APPEND(http->transfers, transfer);

    if (!libcurl_load()) {
        uv_timer_start(&http->timer, refuse_one, 0, 0);
        return;
    }
    if (!http->multi)
        start_curl(http);
    transfer->easy = ndfc_must(libcurl.easy_init());
    prepare(transfer, request);
    libcurl.multi_add_handle(http->multi, transfer->easy);
}

ndfc_value *kit_response_json(const kit_response *response)
{
    ndfc_value *value = NULL;
    return ndfc_json_read(response->body, response->size, &value, NULL) ? value : NULL;
}
