/* nng's ipc transport moves a frame in steps, each begun by the callback of the one before. If the
 * pipe is closed between two steps, the next is refused with no callback, so the frame's operation
 * never ends. The one thread that reaps pipes waits for it for ever, and so does every nng_close.
 * A peer that dies at the wrong moment is enough.
 *
 * nng begins those steps through its own public functions, so the two below take their place in an
 * executable, and end a refused step with an error. Only a refusal leaves NNG_ECANCELED: a closing
 * pipe aborts with NNG_ECLOSED. The caller holds the lock that the step's callback needs, so the
 * result cannot be that of a later step. */
#include "proto/wire_mend.h"

#include <dlfcn.h>
#include <pthread.h>

#include <nng/nng.h>

#if NNG_MAJOR_VERSION == 1 && NNG_MINOR_VERSION <= 5

typedef void stream_step(nng_stream *stream, nng_aio *step);

static stream_step *real_recv;
static stream_step *real_send;

static void end_if_refused(nng_aio *step)
{
    if (nng_aio_result(step) == NNG_ECANCELED)
        nng_aio_finish(step, NNG_ECLOSED);
}

void nng_stream_recv(nng_stream *stream, nng_aio *step)
{
    wire_mend_nng();
    real_recv(stream, step);
    end_if_refused(step);
}

void nng_stream_send(nng_stream *stream, nng_aio *step)
{
    wire_mend_nng();
    real_send(stream, step);
    end_if_refused(step);
}

static void find_originals(void)
{
    real_recv = (stream_step *)dlsym(RTLD_NEXT, "nng_stream_recv");
    real_send = (stream_step *)dlsym(RTLD_NEXT, "nng_stream_send");
}

void wire_mend_nng(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_originals);
}

#else

void wire_mend_nng(void)
{
}

#endif
