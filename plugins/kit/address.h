/* Which addresses are ours, which are private, and who may connect to a listener. */
#ifndef KIT_ADDRESS_H
#define KIT_ADDRESS_H

#include <sys/socket.h>

#include <ndfc/memory.h>

bool kit_address_is_loopback(const struct sockaddr *address);

/* False for loopback, private, link-local, multicast and reserved ranges, also where IPv6 wraps
 * such an IPv4 address. */
bool kit_address_is_public(const struct sockaddr *address);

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
