/* A listener's address, and who may connect to it. */
#ifndef PLUGINS_KIT_ADDRESS_H
#define PLUGINS_KIT_ADDRESS_H

#include <sys/socket.h>

#include <ndfc/memory.h>

typedef struct kit_listen {
    struct sockaddr_storage address;
    char host[64]; /* numeric, and in brackets if IPv6: ready for a URL */
    int port;
    bool is_loopback;
} kit_listen;

/* Reads `127.0.0.1:8080`, `[::1]:8080`, `localhost:8080` or a bare port, which means loopback.
 * Refuses any address but loopback if `token` is empty. */
bool kit_listen_read(const char *text, const char *token, kit_listen *listen, ndfc_error *error);

/* Takes a time that depends on the length of `given` alone. NULL matches nothing. */
bool kit_token_matches(const char *given, const char *token);

/* The same for the value of an Authorization header: `Bearer TOKEN`. */
bool kit_bearer_matches(const char *header, const char *token);

#endif
