/* A listening nng socket with the protocol's options. Private to wire_listen.c. */
#ifndef PROTO_WIRE_SOCKET_H
#define PROTO_WIRE_SOCKET_H

#include <nng/nng.h>

#include "proto/wire.h"

typedef struct wire_socket {
    nng_socket nng;
    int folder;    /* the descriptor through which a long path is reached, or -1 */
    char *address; /* where it listens, or NULL */
} wire_socket;

void wire_socket_open(wire_socket *socket, wire_role role);
bool wire_socket_listen(wire_socket *socket, const char *path, ndfc_error *error);

/* Makes each connection that it has accepted read to its end. True if there was one. nng does not
 * give out their descriptors, so they are found by their address. */
bool wire_socket_stop_reading(const wire_socket *socket);

/* Ends every operation that is pending on it. */
void wire_socket_close(wire_socket *socket);

/* For the nng calls that fail only when memory or threads run out. */
void wire_must(int result);

#endif
