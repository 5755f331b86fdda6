/* The HTTP exchange that opens a WebSocket (RFC 6455, section 4). free() the texts that these
 * return. */
#ifndef PLUGINS_KIT_UPGRADE_H
#define PLUGINS_KIT_UPGRADE_H

#include <ndfc/text.h>

/* The value of Sec-WebSocket-Accept that answers a Sec-WebSocket-Key. */
char *kit_upgrade_accept(const char *key);

/* The client's request for an http(s) URL, or NULL if that does not parse. libcurl must be loaded.
 */
char *kit_upgrade_request(const char *url, const char *key);

/* The HTTP status of the answer whose head this is. It is 0 if that is not HTTP, or if it is 101
 * and does not answer `key`. */
int kit_upgrade_status(const char *head, const char *key);

#endif
