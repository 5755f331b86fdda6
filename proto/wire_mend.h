/* Works around two faults of nng 1.5. Private to the wire. */
#ifndef PROTO_WIRE_MEND_H
#define PROTO_WIRE_MEND_H

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* Any call to this links in the cure for a deadlock; wire_mend.c says which. */
void wire_mend_nng(void);

/* nng never frees a message that it hands to a pipe in the instant in which that closes. It is
 * rare, out of our reach, and one message for a pipe, so a leak check is told to pass over it. */
static inline void wire_mend_excuse(const void *message)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_ignore_object(message);
#endif
    (void)message;
}

#endif
