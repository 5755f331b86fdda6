/* Ranges of addresses and names, and which addresses belong to the public internet. */
#ifndef PROTO_NET_RANGES_H
#define PROTO_NET_RANGES_H

#include <stdbool.h>
#include <sys/socket.h>

/* False for loopback, private, link-local, multicast and reserved ranges, also where IPv6 wraps
 * such an IPv4 address. */
bool address_is_public(const struct sockaddr *address);

/* Reads a numeric IPv4 or IPv6 address, with no brackets. */
bool address_read(const char *text, struct sockaddr_storage *address);

/* Whether `host` is the address or in the range that `scope` gives, such as 10.0.0.0/8, or is a
 * name in the domain that it gives. It looks nothing up. */
bool host_is_within(const char *host, const char *scope);

#endif
