#include "plugins/kit/httpd.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utlist.h>
#include <uv.h>

enum {
    DEFAULT_CONNECTION_BYTES = 32 * 1024,
    GRACE_MS = 1000,        /* so that in a burst, a request has the time to arrive and be read */
    OTHER_DESCRIPTORS = 64, /* what the plugin needs beside its connections */
    LAST_RUNS = 5,          /* enough to accept, read, answer and write, one step in each */
};

typedef struct unproven {
    struct MHD_Connection *connection;
    uint64_t since_ms;
    struct unproven *prev, *next;
} unproven;

struct kit_httpd {
    struct MHD_Daemon *daemon;
    kit_httpd_options options;
    uv_poll_t sockets;
    uv_timer_t timer;
    bool has_more_to_do;
    unsigned connection_count;
    unproven *unproven; /* oldest first */
};

/* Unproven connections */

int kit_httpd_socket(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static void unlist(kit_httpd *httpd, const struct MHD_Connection *connection)
{
    unproven *entry = NULL;
    DL_SEARCH_SCALAR(httpd->unproven, entry, connection, connection);
    if (entry)
        DL_DELETE(httpd->unproven, entry);
    free(entry);
}

void kit_httpd_distrust(kit_httpd *httpd, struct MHD_Connection *connection)
{
    unlist(httpd, connection);
    unproven *entry = ndfc_alloc(sizeof *entry);
    *entry = (unproven){connection, uv_now(httpd->timer.loop)};
    DL_APPEND(httpd->unproven, entry);
}

/* Gives the time after which to try again, or UINT64_MAX. The connection stays first in the list
 * until libmicrohttpd has closed it, so no second one goes for the same place. */
static uint64_t make_room(const kit_httpd *httpd)
{
    const unproven *oldest = httpd->unproven;
    if (!oldest || httpd->connection_count < httpd->options.max_connections)
        return UINT64_MAX;
    uint64_t age_ms = uv_now(httpd->timer.loop) - oldest->since_ms;
    if (age_ms < GRACE_MS)
        return GRACE_MS - age_ms;
    shutdown(kit_httpd_socket(oldest->connection), SHUT_RDWR);
    return GRACE_MS;
}

/* Running */

static void run(uv_timer_t *timer)
{
    kit_httpd *httpd = timer->data;
    httpd->has_more_to_do = false;
    MHD_run(httpd->daemon);
    uint64_t delay_ms = make_room(httpd);
    MHD_UNSIGNED_LONG_LONG timeout_ms = 0;
    if (httpd->has_more_to_do || MHD_get_timeout(httpd->daemon, &timeout_ms) == MHD_YES)
        delay_ms = timeout_ms < delay_ms ? timeout_ms : delay_ms;
    if (delay_ms != UINT64_MAX)
        uv_timer_start(timer, run, delay_ms, 0);
    else
        uv_timer_stop(timer);
}

void kit_httpd_wake(kit_httpd *httpd)
{
    httpd->has_more_to_do = true;
    uv_timer_start(&httpd->timer, run, 0, 0);
}

static void on_sockets(uv_poll_t *sockets, int status, int events)
{
    (void)status;
    (void)events;
    run(&((kit_httpd *)sockets->data)->timer);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **own,
                          enum MHD_ConnectionNotificationCode code)
{
    (void)own;
    kit_httpd *httpd = context;
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        httpd->connection_count++;
        kit_httpd_distrust(httpd, connection);
        return;
    }
    httpd->connection_count--;
    unlist(httpd, connection);
    /* A daemon that was full listens again only in the run after a connection has closed. */
    kit_httpd_wake(httpd);
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *data, size_t *size, void **own)
{
    kit_httpd *httpd = context;
    if (!*own)
        unlist(httpd, connection);
    return httpd->options.on_request(httpd->options.context, connection, path, method, version,
                                     data, size, own);
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **own,
                           enum MHD_RequestTerminationCode code)
{
    kit_httpd *httpd = context;
    kit_httpd_distrust(httpd, connection);
    httpd->options.on_request_end(httpd->options.context, connection, own, code);
}

/* Starting and stopping */

static unsigned fit_to_descriptors(unsigned connections)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    rlim_t room = limit.rlim_cur > OTHER_DESCRIPTORS ? limit.rlim_cur - OTHER_DESCRIPTORS : 1;
    return room < connections ? (unsigned)room : connections;
}

static int open_listener(const kit_listen *address)
{
    const int yes = 1;
    int listener =
        socket(address->address.ss_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0)
        return -1;
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        bind(listener, (const struct sockaddr *)&address->address, sizeof address->address) == 0 &&
        listen(listener, SOMAXCONN) == 0)
        return listener;
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

static struct MHD_Daemon *start_daemon(kit_httpd *httpd, int listener)
{
    const kit_httpd_options *options = &httpd->options;
    size_t bytes = options->connection_bytes ? options->connection_bytes : DEFAULT_CONNECTION_BYTES;
    return MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | MHD_ALLOW_UPGRADE, 0, NULL, NULL, on_request,
        httpd, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
        options->max_connections, MHD_OPTION_CONNECTION_TIMEOUT, options->idle_seconds,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, bytes, MHD_OPTION_NOTIFY_COMPLETED, on_request_end,
        httpd, MHD_OPTION_NOTIFY_CONNECTION, on_connection, httpd, MHD_OPTION_END);
}

kit_httpd *kit_httpd_new(uv_loop_t *loop, const kit_listen *address,
                         const kit_httpd_options *options, ndfc_error *error)
{
    kit_httpd *httpd = ndfc_alloc(sizeof *httpd);
    httpd->options = *options;
    httpd->options.max_connections = fit_to_descriptors(options->max_connections);
    int listener = open_listener(address);
    httpd->daemon = listener < 0 ? NULL : start_daemon(httpd, listener);
    if (!httpd->daemon) {
        ndfc_fail(error, "cannot listen on %s:%d: %s", address->host, address->port,
                  strerror(errno));
        free(httpd);
        return NULL;
    }
    httpd->sockets.data = httpd->timer.data = httpd;
    uv_timer_init(loop, &httpd->timer);
    uv_poll_init(loop, &httpd->sockets,
                 MHD_get_daemon_info(httpd->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_poll_start(&httpd->sockets, UV_READABLE, on_sockets);
    return httpd;
}

static void free_owner(uv_handle_t *timer)
{
    free(timer->data);
}

static void close_timer(uv_handle_t *sockets)
{
    uv_close((uv_handle_t *)&((kit_httpd *)sockets->data)->timer, free_owner);
}

void kit_httpd_free(kit_httpd *httpd)
{
    if (!httpd)
        return;
    for (int i = 0; i < LAST_RUNS; i++)
        MHD_run(httpd->daemon);
    uv_close((uv_handle_t *)&httpd->sockets, close_timer);
    MHD_stop_daemon(httpd->daemon);
    uv_timer_stop(&httpd->timer);
}
