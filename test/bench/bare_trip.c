/* What a seam call is measured against: bytes sent to another process and back, one trip at a
 * time, with blocking calls and nothing else.
 *
 *     bare-trip socket|nng TRIPS
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <nng/nng.h>
#include <nng/protocol/reqrep0/rep.h>
#include <nng/protocol/reqrep0/req.h>

#include "timing.h"

typedef struct end {
    int socket;
    bool uses_nng;
    nng_socket nng;
    char bytes[TRIP_BYTES];
} end;

static void must(bool worked, const char *action)
{
    if (!worked)
        bench_fail("cannot %s", action);
}

static void give(end *end)
{
    must(end->uses_nng ? nng_send(end->nng, end->bytes, TRIP_BYTES, 0) == 0
                       : send(end->socket, end->bytes, TRIP_BYTES, 0) == TRIP_BYTES,
         "send");
}

static void take(end *end)
{
    must(end->uses_nng ? nng_recv(end->nng, end->bytes, &(size_t){TRIP_BYTES}, 0) == 0
                       : recv(end->socket, end->bytes, TRIP_BYTES, MSG_WAITALL) == TRIP_BYTES,
         "receive");
}

static _Noreturn void echo(end *end, const char *url)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (end->uses_nng)
        must(nng_rep0_open(&end->nng) == 0 && nng_listen(end->nng, url, NULL, 0) == 0, "listen");
    must(write(end->socket, "", 1) == 1, "say that the echo is ready");
    for (;;) {
        take(end);
        give(end);
    }
}

static void dial(end *end, const char *url)
{
    must(read(end->socket, end->bytes, 1) == 1, "start the echo");
    if (!end->uses_nng)
        return;
    must(nng_req0_open(&end->nng) == 0, "open a socket");
    /* As the host has it. The timer for resending would slow each trip. */
    nng_socket_set_ms(end->nng, NNG_OPT_REQ_RESENDTIME, NNG_DURATION_INFINITE);
    must(nng_dial(end->nng, url, NULL, 0) == 0, "dial");
}

static void travel(end *end, size_t trips)
{
    timing timing;
    timing_start(&timing, trips);
    while (timing.count < trips) {
        int64_t left_ns = timing_now_ns();
        give(end);
        take(end);
        timing_add(&timing, left_ns);
    }
    timing_report(&timing);
}

int main(int count, char **arguments)
{
    if (count != 3)
        bench_fail("usage: bare-trip socket|nng TRIPS");
    end end = {.uses_nng = strcmp(arguments[1], "nng") == 0};
    char url[64];
    snprintf(url, sizeof url, "abstract://ndfc-bench-%d", getpid());
    int pair[2];
    must(socketpair(AF_UNIX, SOCK_STREAM, 0, pair) == 0, "make sockets");
    pid_t child = fork(); /* before nng has threads */
    must(child >= 0, "fork");
    end.socket = pair[child == 0];
    close(pair[child != 0]);
    if (child == 0)
        echo(&end, url);

    dial(&end, url);
    travel(&end, bench_number(arguments[2]));
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    if (end.uses_nng)
        nng_close(end.nng);
    return EXIT_SUCCESS;
}
