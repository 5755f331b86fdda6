/* nng's ipc transport moves a frame in steps, each begun by the callback of the one before. If the
 * pipe is closed between two steps, the next is refused with no callback, so the frame's operation
 * never ends. The one thread that reaps pipes waits for it for ever, and so does every nng_close.
 * A peer that dies at the wrong moment is enough.
 *
 * nng begins those steps through its own public functions. The dynamic linker binds those calls to
 * the two functions below, which end a refused step with an error. Only a refusal leaves
 * NNG_ECANCELED: a closing pipe aborts with NNG_ECLOSED. The caller holds the lock that the step's
 * callback needs, so the result cannot be that of a later step.
 *
 * nng 1.9 to 1.11 stop waiting for such an operation, and 1.12 waits again. This is compiled for
 * every version all the same, because 1.9 reports itself as 1.8, and 1.12 as 1.11. */
#include "proto/wire_workaround.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

typedef void stream_step(nng_stream *stream, nng_aio *step);

static pthread_once_t once = PTHREAD_ONCE_INIT;
static stream_step *real_recv;
static stream_step *real_send;
static atomic_bool is_active;

static void find_originals(void)
{
    real_recv = (stream_step *)dlsym(RTLD_NEXT, "nng_stream_recv");
    real_send = (stream_step *)dlsym(RTLD_NEXT, "nng_stream_send");
    is_active = true;
}

static void end_if_refused(nng_aio *step)
{
    if (nng_aio_result(step) == NNG_ECANCELED)
        nng_aio_finish(step, NNG_ECLOSED);
}

/* Both are weak, so that a static nng still links. It then keeps its own. */

__attribute__((weak)) void nng_stream_recv(nng_stream *stream, nng_aio *step)
{
    pthread_once(&once, find_originals);
    real_recv(stream, step);
    end_if_refused(step);
}

__attribute__((weak)) void nng_stream_send(nng_stream *stream, nng_aio *step)
{
    pthread_once(&once, find_originals);
    real_send(stream, step);
    end_if_refused(step);
}

bool wire_workaround_is_active(void)
{
    return is_active;
}
