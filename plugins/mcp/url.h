/* A remote server's address, which many services make carry the user's key. */
#ifndef PLUGINS_MCP_URL_H
#define PLUGINS_MCP_URL_H

#include <ndfc/value.h>

/* Checks the address, and has proto/secret.h blank what may be a key in it. The error never
 * quotes the address. */
bool url_accept(const char *url, ndfc_error *error);

/* If a redirect's `location` is the path of `url` with a slash added to its end or taken from it:
 * `url` with that change, to free(). Otherwise NULL. The host stays ours whatever it names. */
char *url_mend_slash(const char *url, const char *location);

#endif
