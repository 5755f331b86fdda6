/* Which addresses belong to the public internet. */
#ifndef PLUGINS_KIT_RANGES_H
#define PLUGINS_KIT_RANGES_H

#include <stdbool.h>
#include <sys/socket.h>

/* False for loopback, private, link-local, multicast and reserved ranges, also where IPv6 wraps
 * such an IPv4 address. */
bool kit_address_is_public(const struct sockaddr *address);

#endif
