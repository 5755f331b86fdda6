/* Works around a deadlock and two leaks in nng 1.x. Private to the wire. */
#ifndef PROTO_WIRE_WORKAROUND_H
#define PROTO_WIRE_WORKAROUND_H

#include <stdbool.h>

#include <nng/nng.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* Whether nng has called into wire_workaround.c, which prevents the deadlock. A shared nng does so
 * for its first connection. A static one, or one linked with -Bsymbolic-functions, never does. */
bool wire_workaround_is_active(void);

/* Before 1.6, nng never frees a message that it hands to a pipe just as the pipe closes. That loses
 * at most one message for a pipe and cannot be prevented, so the leak check is told to ignore it.
 */
static inline void wire_workaround_ignore_leak(const nng_msg *message)
{
#if defined(__SANITIZE_ADDRESS__) && NNG_MINOR_VERSION < 6
    __lsan_ignore_object(message);
#endif
    (void)message;
}

/* Before 1.6, nng also never frees a listener that closes just as a peer connects. That loses about
 * 4 KiB, and cannot be prevented either. */
static inline int wire_workaround_create_listener(nng_listener *listener, nng_socket socket,
                                                  const char *url)
{
#if defined(__SANITIZE_ADDRESS__) && NNG_MINOR_VERSION < 6
    __lsan_disable();
    int result = nng_listener_create(listener, socket, url);
    __lsan_enable();
    return result;
#else
    return nng_listener_create(listener, socket, url);
#endif
}

#endif
