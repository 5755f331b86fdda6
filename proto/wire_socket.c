#include "proto/wire_socket.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <nng/protocol/pubsub0/pub.h>
#include <nng/protocol/reqrep0/rep.h>
#include <nng/protocol/reqrep0/req.h>

#include "proto/wire_side.h"
#include "proto/wire_workaround.h"

enum {
    EVENT_BUFFER = 8192 /* messages; the most that nng allows */
};

void wire_must(int result)
{
    if (result == 0)
        return;
    fprintf(stderr, "nng: %s\n", nng_strerror(result));
    abort();
}

/* nng wakes a thread while it still holds up to three locks which that thread needs. If the woken
 * thread takes over the core, the two trade it back and forth for each lock. A SCHED_BATCH thread
 * has its usual share of time but never takes over, and new threads inherit the policy. */
static void start_threads(void)
{
    const struct sched_param priority = {0};
    bool is_usual = sched_getscheduler(0) == SCHED_OTHER;
    if (is_usual)
        sched_setscheduler(0, SCHED_BATCH, &priority);
    nng_aio *first = NULL; /* nng starts when it is first used */
    wire_must(nng_aio_alloc(&first, NULL, NULL));
    nng_aio_free(first);
    if (is_usual)
        sched_setscheduler(0, SCHED_OTHER, &priority);
}

void wire_socket_open(wire_socket *socket, wire_role role)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_threads);
    socket->folder = -1;
    switch (role) {
    case WIRE_REQ:
        wire_must(nng_req0_open(&socket->nng));
        wire_must(nng_socket_set_ms(socket->nng, NNG_OPT_REQ_RESENDTIME, NNG_DURATION_INFINITE));
        break;
    case WIRE_REP:
        wire_must(nng_rep0_open(&socket->nng));
        break;
    case WIRE_PUB:
        wire_must(nng_pub0_open(&socket->nng));
        wire_must(nng_socket_set_int(socket->nng, NNG_OPT_SENDBUF, EVENT_BUFFER));
        break;
    case WIRE_SUB:
        abort(); /* A subscriber always dials. */
    }
    wire_must(nng_socket_set_size(socket->nng, NNG_OPT_RECVMAXSZ, WIRE_MAX_MESSAGE));
}

static int listen_privately(nng_socket socket, const char *url)
{
    nng_listener listener;
    int result = wire_workaround_create_listener(&listener, socket, url);
    if (result != 0)
        return result;
    wire_must(nng_listener_set_int(listener, NNG_OPT_IPC_PERMISSIONS, 0600));
    return nng_listener_start(listener, 0);
}

bool wire_socket_listen(wire_socket *socket, const char *path, ndfc_error *error)
{
    socket->address = wire_short_path(path, &socket->folder);
    if (!socket->address)
        return ndfc_fail(error, "cannot listen on %s: %s", path, strerror(errno));
    char *url = ndfc_format("ipc://%s", socket->address);
    int result = listen_privately(socket->nng, url);
    free(url);
    return result == 0 || ndfc_fail(error, "cannot listen on %s: %s", path, nng_strerror(result));
}

static bool was_accepted_at(int descriptor, const char *address)
{
    struct sockaddr_un name = {0};
    socklen_t size = sizeof name;
    if (getsockname(descriptor, (struct sockaddr *)&name, &size) != 0 ||
        name.sun_family != AF_UNIX || strncmp(name.sun_path, address, sizeof name.sun_path) != 0)
        return false;
    size = sizeof name;
    return getpeername(descriptor, (struct sockaddr *)&name, &size) == 0;
}

bool wire_socket_stop_reading(const wire_socket *socket)
{
    DIR *descriptors = socket->address ? opendir("/proc/self/fd") : NULL;
    if (!descriptors)
        return false;
    bool stopped = false;
    for (struct dirent *entry = readdir(descriptors); entry; entry = readdir(descriptors)) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (!was_accepted_at(descriptor, socket->address))
            continue;
        /* This works on a copy, since nng's threads may close the descriptor and reuse its
         * number. */
        int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
        if (copy < 0)
            continue;
        stopped |= was_accepted_at(copy, socket->address) && shutdown(copy, SHUT_RD) == 0;
        close(copy);
    }
    closedir(descriptors);
    return stopped;
}

void wire_socket_close(wire_socket *socket)
{
    nng_close(socket->nng);
    free(socket->address);
    /* The folder closes last, since a listener removes its file by the path that it was given. */
    if (socket->folder >= 0)
        close(socket->folder);
}
