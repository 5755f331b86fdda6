/* Connections are kept in a libcurl share object, called the pool here. libcurl cannot be told to
 * stop using one HTTP/2 connection, and closing its socket would also end the other requests on it,
 * which may be healthy. So after a timeout the client starts a new pool. The old one is closed when
 * the last transfer that uses it has ended. */
#include "proto/net/http.h"

#include <stdlib.h>

#include <ndfc/json.h>
#include <utlist.h>

#include "proto/net/multi.h"
#include "proto/net/transfer.h"

enum {
    DEFAULT_TIMEOUT_MS = 20 * 1000,
    MAX_REDIRECTS = 5,
};

struct http_client {
    uv_timer_t timer; /* hands on pieces, or fails the requests if libcurl cannot be loaded */
    http_options options;
    multi *multi; /* NULL until the first request */
    CURLSH *pool; /* NULL until a request needs one */
    http_transfer *transfers;
    http_transfer *spares;
    size_t spare_count;
};

/* The pool */

static void join_pool(http_transfer *transfer)
{
    http_client *client = transfer->client;
    if (!client->pool) {
        client->pool = ndfc_must(libcurl.share_init());
        libcurl.share_setopt(client->pool, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
    }
    transfer->pool = client->pool;
    libcurl.easy_setopt(transfer->easy, CURLOPT_SHARE, transfer->pool);
}

static void leave_pool(const http_transfer *transfer)
{
    libcurl.easy_setopt(transfer->easy, CURLOPT_SHARE, NULL);
    /* libcurl counts a pool's users, and this does nothing while there is another. */
    if (transfer->pool != transfer->client->pool)
        libcurl.share_cleanup(transfer->pool);
}

static void retire_pool(const http_transfer *timed_out)
{
    if (timed_out->was_connected && timed_out->pool == timed_out->client->pool)
        timed_out->client->pool = NULL;
}

/* Ending a transfer */

static void detach(http_transfer *transfer)
{
    DL_DELETE(transfer->client->transfers, transfer);
    if (!transfer->easy)
        return;
    guard_check_cancel(transfer->check);
    multi_remove(transfer->client->multi, transfer->easy);
    leave_pool(transfer);
}

static void release(http_transfer *transfer)
{
    http_client *client = transfer->client;
    if (!transfer->easy || client->spare_count == client->options.spare_handles) {
        transfer_free(transfer);
        return;
    }
    transfer_clear(transfer);
    LL_PREPEND(client->spares, transfer);
    client->spare_count++;
}

void http_cancel(http_transfer *transfer)
{
    detach(transfer);
    release(transfer);
}

void http_time_out(http_transfer *transfer)
{
    retire_pool(transfer);
    http_cancel(transfer);
}

static void finish(http_transfer *transfer, CURLcode result)
{
    if (result == CURLE_OPERATION_TIMEDOUT)
        retire_pool(transfer);
    http_response response = transfer_response(transfer, result);
    detach(transfer);
    transfer->responded(transfer->context, &response);
    release(transfer);
}

/* Bodies in pieces. They wait for the timer, since libcurl's own callback may cancel nothing. */

static void hand_on_piece(http_transfer *transfer)
{
    http_response piece = transfer_response(transfer, CURLE_OK);
    char *bytes = ndfc_buffer_finish(&transfer->received);
    transfer->on_piece(transfer->context, &piece);
    free(bytes);
}

/* A callback may have cancelled any transfer, so the search starts over after each. */
static void hand_on_pieces(uv_timer_t *timer)
{
    const http_client *client = timer->data;
    for (http_transfer *transfer = client->transfers; transfer;) {
        if (transfer->on_piece && transfer->received.size) {
            hand_on_piece(transfer);
        } else if (transfer->has_ended) {
            finish(transfer, transfer->result);
        } else {
            transfer = transfer->next;
            continue;
        }
        transfer = client->transfers;
    }
}

static void await_pieces(http_transfer *transfer)
{
    uv_timer_start(&transfer->client->timer, hand_on_pieces, 0, 0);
}

/* Starting a transfer */

/* 0 means no limit, as it does to libcurl. */
static long time_left_ms(const http_transfer *transfer)
{
    if (!transfer->deadline_ms)
        return 0;
    int64_t left = transfer->deadline_ms - (int64_t)uv_now(transfer->client->timer.loop);
    return left > 0 ? (long)left : 1;
}

static void start(http_transfer *transfer)
{
    libcurl.easy_setopt(transfer->easy, CURLOPT_TIMEOUT_MS, time_left_ms(transfer));
    multi_add(transfer->client->multi, transfer->easy);
}

static void on_checked(void *context, bool is_allowed)
{
    http_transfer *transfer = context;
    transfer->check = NULL;
    transfer->was_private = !is_allowed;
    if (is_allowed)
        start(transfer);
    else
        finish(transfer, CURLE_COULDNT_CONNECT);
}

static void request_url(http_transfer *transfer, const char *url)
{
    transfer_set_url(transfer, url);
    if (transfer->public_only && *transfer->proxy)
        transfer->check = guard_check_begin(transfer->client->timer.loop, url,
                                            time_left_ms(transfer), on_checked, transfer);
    else
        start(transfer);
}

/* Redirects are followed here and not by libcurl, so that each URL gets its own proxy and check. */
static void on_done(void *owner, CURLcode result)
{
    http_transfer *transfer = owner;
    const char *location = NULL;
    if (result == CURLE_OK && transfer->follows_redirects)
        libcurl.easy_getinfo(transfer->easy, CURLINFO_REDIRECT_URL, &location);
    if (transfer->on_piece && transfer->received.size) {
        transfer->has_ended = true;
        transfer->result = result;
    } else if (!location) {
        finish(transfer, result);
    } else if (++transfer->redirects > MAX_REDIRECTS) {
        finish(transfer, CURLE_TOO_MANY_REDIRECTS);
    } else {
        char *url = ndfc_strdup(location);
        multi_remove(transfer->client->multi, transfer->easy);
        request_url(transfer, url);
        free(url);
    }
}

static void fail_oldest(uv_timer_t *timer)
{
    http_client *client = timer->data;
    if (client->transfers)
        finish(client->transfers, CURLE_FAILED_INIT);
    if (client->transfers)
        uv_timer_start(timer, fail_oldest, 1, 0);
}

/* It has no handle if libcurl cannot be loaded. */
static http_transfer *acquire(http_client *client)
{
    if (!libcurl_load())
        return ndfc_alloc(sizeof(http_transfer));
    if (!client->multi)
        client->multi = multi_new(client->timer.loop, client->options.idle_connections, on_done);
    http_transfer *spare = client->spares;
    if (!spare)
        return transfer_new(&client->options);
    client->spares = spare->next;
    client->spare_count--;
    return spare;
}

http_transfer *http_send(http_client *client, const http_request *request,
                         http_responded *responded, void *context)
{
    http_transfer *transfer = acquire(client);
    transfer->client = client;
    transfer->responded = responded;
    transfer->dropped = request->dropped;
    transfer->context = context;
    transfer->on_piece = request->on_piece;
    transfer->has_bytes = request->on_piece ? await_pieces : NULL;
    DL_APPEND(client->transfers, transfer);
    if (!transfer->easy) {
        transfer->sent = request->json_text ? ndfc_buffer_finish(request->json_text) : NULL;
        uv_timer_start(&client->timer, fail_oldest, 0, 0);
        return transfer;
    }
    if (request->timeout_ms != HTTP_NO_TIMEOUT)
        transfer->deadline_ms =
            (int64_t)uv_now(client->timer.loop) +
            (request->timeout_ms > 0 ? request->timeout_ms : DEFAULT_TIMEOUT_MS);
    transfer_set_request(transfer, request);
    transfer->follows_redirects = request->follow_redirects && !transfer->headers;
    join_pool(transfer);
    request_url(transfer, request->url);
    return transfer;
}

/* The client */

http_client *http_new(uv_loop_t *loop, http_options options)
{
    http_client *client = ndfc_alloc(sizeof *client);
    uv_timer_init(loop, &client->timer);
    client->timer.data = client;
    client->options = options;
    return client;
}

static void free_owner(uv_handle_t *timer)
{
    free(timer->data);
}

void http_free(http_client *client)
{
    if (!client)
        return;
    http_transfer *transfer, *next;
    DL_FOREACH_SAFE (client->transfers, transfer, next) {
        if (transfer->dropped)
            transfer->dropped(transfer->context);
        http_cancel(transfer);
    }
    LL_FOREACH_SAFE (client->spares, transfer, next)
        transfer_free(transfer);
    if (client->pool)
        libcurl.share_cleanup(client->pool);
    multi_free(client->multi);
    uv_close((uv_handle_t *)&client->timer, free_owner);
}

const char *http_response_header(const http_response *response, const char *name)
{
    struct curl_header *header = NULL;
    bool has = response->handle && libcurl.easy_header(response->handle, name, 0, CURLH_HEADER, -1,
                                                       &header) == CURLHE_OK;
    return has ? header->value : "";
}

ndfc_value *http_response_json(const http_response *response)
{
    ndfc_value *value = NULL;
    return ndfc_json_read(response->body, response->size, &value, NULL) ? value : NULL;
}
