#include "plugins/kit/http.h"

#include <stdlib.h>
#include <utlist.h>
#include <uv.h>

#include <ndfc/json.h>

#include "plugins/kit/transfer.h"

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

static void finish(kit_http *http, transfer *transfer)
{
    DL_DELETE(http->transfers, transfer);
    if (transfer->easy)
        libcurl.multi_remove_handle(http->multi, transfer->easy);
    transfer_free(transfer);
}

static void drive(kit_http *http, curl_socket_t socket, int events)
{
    int count;
    libcurl.multi_socket_action(http->multi, socket, events, &count);
    for (CURLMsg *done; (done = libcurl.multi_info_read(http->multi, &count));) {
        char *transfer;
        libcurl.easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &transfer);
        transfer_respond((struct transfer *)transfer, done->data.result);
        finish(http, (struct transfer *)transfer);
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
    transfer_respond(first, CURLE_FAILED_INIT);
    finish(http, first);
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
        finish(http, transfer);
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
    if (!http->multi && libcurl_load())
        start_curl(http);
    transfer *transfer = transfer_new(request, responded, context);
    DL_APPEND(http->transfers, transfer);
    if (transfer->easy)
        libcurl.multi_add_handle(http->multi, transfer->easy);
    else
        uv_timer_start(&http->timer, refuse_one, 0, 0);
}

ndfc_value *kit_response_json(const kit_response *response)
{
    ndfc_value *value = NULL;
    return ndfc_json_read(response->body, response->size, &value, NULL) ? value : NULL;
}
