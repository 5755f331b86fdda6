#include "proto/net/channel.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "proto/net/multi.h"
#include "proto/net/transfer.h"

struct channel {
    multi *multi;
    http_transfer *transfer; /* stays in `multi`, which would otherwise close the connection */
    uv_loop_t *loop;
    uv_poll_t poll;
    int descriptor; /* a copy of libcurl's, which may still be watched by `multi`; or -1 */
    channel_ready *ready;
    void *context;
    /* The result is reported from this timer, outside libcurl's callbacks, so that the owner may
     * free the channel. */
    uv_timer_t later;
    const char *error;
    char outgoing[4096]; /* OpenSSL wants a blocked write repeated from the same address */
};

static void report(uv_timer_t *timer)
{
    const channel *channel = timer->data;
    channel->ready(channel->context, channel->error);
}

static const char *begin_watching(channel *channel)
{
    curl_socket_t socket = CURL_SOCKET_BAD;
    libcurl.easy_getinfo(channel->transfer->easy, CURLINFO_ACTIVESOCKET, &socket);
    int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (copy >= 0 && uv_poll_init_socket(channel->loop, &channel->poll, copy) == 0) {
        channel->descriptor = copy;
        return NULL;
    }
    if (copy >= 0)
        close(copy);
    return "the connection dropped";
}

static void on_done(void *owner, CURLcode result)
{
    channel *channel = ((http_transfer *)owner)->context;
    channel->error = result == CURLE_OK ? begin_watching(channel)
                                        : transfer_response(channel->transfer, result).error;
    uv_timer_start(&channel->later, report, 0, 0);
}

channel *channel_new(uv_loop_t *loop, const char *url, channel_ready *ready, void *context)
{
    channel *channel = ndfc_alloc(sizeof *channel);
    *channel = (struct channel){
        .multi = multi_new(loop, 0, on_done),
        .loop = loop,
        .poll.data = channel,
        .descriptor = -1,
        .ready = ready,
        .context = context,
        .later.data = channel,
    };
    uv_timer_init(loop, &channel->later);
    channel->transfer = transfer_new(&(http_options){0});
    channel->transfer->context = channel;
    transfer_set_url(channel->transfer, url);

    CURL *easy = channel->transfer->easy;
    libcurl.easy_setopt(easy, CURLOPT_CONNECT_ONLY, 1L);
    libcurl.easy_setopt(easy, CURLOPT_HTTPPROXYTUNNEL, 1L);
    /* If TLS agreed on HTTP/2, curl_easy_send would crash. */
    libcurl.easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    multi_add(channel->multi, easy);
    return channel;
}

static void free_owner(uv_handle_t *handle)
{
    free(handle->data);
}

static void close_timer(uv_handle_t *poll)
{
    channel *channel = poll->data;
    uv_close((uv_handle_t *)&channel->later, free_owner);
}

void channel_free(channel *channel)
{
    if (!channel)
        return;
    uv_timer_stop(&channel->later);
    if (channel->descriptor >= 0) {
        uv_close((uv_handle_t *)&channel->poll, close_timer);
        close(channel->descriptor);
    } else {
        close_timer((uv_handle_t *)&channel->poll);
    }
    multi_remove(channel->multi, channel->transfer->easy);
    transfer_free(channel->transfer);
    multi_free(channel->multi);
}

static ssize_t outcome(CURLcode result, size_t moved)
{
    if (result == CURLE_AGAIN)
        return 0;
    return result == CURLE_OK && moved > 0 ? (ssize_t)moved : CHANNEL_CLOSED;
}

ssize_t channel_read(channel *channel, void *space, size_t size)
{
    size_t moved = 0;
    CURLcode result = libcurl.easy_recv(channel->transfer->easy, space, size, &moved);
    return outcome(result, moved);
}

ssize_t channel_write(channel *channel, const void *data, size_t size)
{
    size_t moved = 0;
    size = size < sizeof channel->outgoing ? size : sizeof channel->outgoing;
    memcpy(channel->outgoing, data, size);
    CURLcode result = libcurl.easy_send(channel->transfer->easy, channel->outgoing, size, &moved);
    return outcome(result, moved);
}

/* After an error too, the owner's next read or write meets the cause. */
static void on_socket(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    const channel *channel = poll->data;
    channel->ready(channel->context, NULL);
}

void channel_wait(channel *channel, bool to_read, bool to_write)
{
    int events = (to_read ? UV_READABLE : 0) | (to_write ? UV_WRITABLE : 0);
    uv_poll_start(&channel->poll, events, on_socket);
}
