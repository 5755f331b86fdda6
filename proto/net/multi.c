#include "proto/net/multi.h"

#include <stdlib.h>

#include <ndfc/memory.h>
#include <utlist.h>

typedef struct watcher {
    uv_poll_t poll;
    multi *multi;
    curl_socket_t socket;
    struct watcher *prev, *next;
} watcher;

struct multi {
    uv_timer_t timer;
    CURLM *handle;
    multi_done *done;
    watcher *watchers;
};

static void drive(multi *multi, curl_socket_t socket, int events)
{
    int count = 0;
    libcurl.multi_socket_action(multi->handle, socket, events, &count);
    for (CURLMsg *ended; (ended = libcurl.multi_info_read(multi->handle, &count));) {
        char *owner = NULL;
        libcurl.easy_getinfo(ended->easy_handle, CURLINFO_PRIVATE, &owner);
        multi->done(owner, ended->data.result);
    }
}

static void on_timer(uv_timer_t *timer)
{
    drive(timer->data, CURL_SOCKET_TIMEOUT, 0);
}

static int set_timer(CURLM *handle, long milliseconds, void *context)
{
    (void)handle;
    multi *multi = context;
    if (milliseconds < 0)
        uv_timer_stop(&multi->timer);
    else /* libuv rounds down, and libcurl asks for no second call after one that came early */
        uv_timer_start(&multi->timer, on_timer, milliseconds ? (uint64_t)milliseconds + 2 : 0, 0);
    return 0;
}

static void on_socket(uv_poll_t *poll, int status, int events)
{
    const watcher *watcher = poll->data;
    /* libuv names no cause, so let libcurl meet the error itself and read what came before it. */
    if (status < 0)
        events = UV_READABLE | UV_WRITABLE;
    drive(watcher->multi, watcher->socket,
          (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
              (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static void free_owner(uv_handle_t *handle)
{
    free(handle->data);
}

static void unwatch(multi *multi, watcher *watcher)
{
    DL_DELETE(multi->watchers, watcher);
    uv_close((uv_handle_t *)&watcher->poll, free_owner);
}

static int watch(CURL *easy, curl_socket_t socket, int wanted, void *context, void *assigned)
{
    (void)easy;
    multi *multi = context;
    watcher *watcher = assigned;
    if (wanted == CURL_POLL_REMOVE) {
        if (watcher)
            unwatch(multi, watcher);
        return 0;
    }
    if (!watcher) {
        watcher = ndfc_alloc(sizeof *watcher);
        *watcher = (struct watcher){.poll.data = watcher, .multi = multi, .socket = socket};
        /* Returning an error would end every transfer. Left unwatched, only this one times out. */
        if (uv_poll_init_socket(multi->timer.loop, &watcher->poll, socket) < 0) {
            free(watcher);
            return 0;
        }
        DL_APPEND(multi->watchers, watcher);
        libcurl.multi_assign(multi->handle, socket, watcher);
    }
    int events =
        (wanted & CURL_POLL_IN ? UV_READABLE : 0) | (wanted & CURL_POLL_OUT ? UV_WRITABLE : 0);
    uv_poll_start(&watcher->poll, events, on_socket);
    return 0;
}

multi *multi_new(uv_loop_t *loop, size_t idle_connections, multi_done *done)
{
    multi *multi = ndfc_alloc(sizeof *multi);
    uv_timer_init(loop, &multi->timer);
    multi->timer.data = multi;
    multi->done = done;
    libcurl.global_init(CURL_GLOBAL_DEFAULT);
    multi->handle = ndfc_must(libcurl.multi_init());
    libcurl.multi_setopt(multi->handle, CURLMOPT_SOCKETFUNCTION, watch);
    libcurl.multi_setopt(multi->handle, CURLMOPT_SOCKETDATA, multi);
    libcurl.multi_setopt(multi->handle, CURLMOPT_TIMERFUNCTION, set_timer);
    libcurl.multi_setopt(multi->handle, CURLMOPT_TIMERDATA, multi);
    if (idle_connections)
        libcurl.multi_setopt(multi->handle, CURLMOPT_MAXCONNECTS, (long)idle_connections);
    return multi;
}

void multi_free(multi *multi)
{
    if (!multi)
        return;
    libcurl.multi_cleanup(multi->handle);
    libcurl.global_cleanup();
    while (multi->watchers)
        unwatch(multi, multi->watchers);
    uv_close((uv_handle_t *)&multi->timer, free_owner);
}

void multi_add(multi *multi, CURL *easy)
{
    libcurl.multi_add_handle(multi->handle, easy);
}

void multi_remove(multi *multi, CURL *easy)
{
    libcurl.multi_remove_handle(multi->handle, easy);
}
