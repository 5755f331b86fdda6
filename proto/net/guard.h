/* Keeps a URL that a stranger chose away from this machine and its local network.
 *
 * For a direct request the guard checks the address of each socket, so DNS cannot mislead it.
 *
 * For a request through a proxy, the proxy looks the name up and connects. So the guard checks the
 * host beforehand: it refuses a private address, a name that only a local network can have, and a
 * name that this machine resolves to any private address. A name that this machine cannot resolve
 * is passed on, because some networks leave all DNS to the proxy. Where the proxy's DNS answers
 * differently from this machine's, only the proxy's own rules can refuse the address. */
#ifndef PROTO_NET_GUARD_H
#define PROTO_NET_GUARD_H

#include <uv.h>

#include "proto/net/libcurl.h"

/* A CURLOPT_OPENSOCKETFUNCTION. Its data is a bool, which it sets if it refuses an address. */
curl_socket_t guard_open_socket(void *was_refused, curlsocktype purpose,
                                struct curl_sockaddr *peer);

typedef struct guard_check guard_check;
typedef void guard_checked(void *context, bool is_allowed);

/* Checks the host of a URL that is to go through a proxy, within `timeout_ms` at the most. Unless
 * the check is cancelled, `checked` runs exactly once, never from inside this call, and the check
 * is gone by then. */
guard_check *guard_check_begin(uv_loop_t *loop, const char *url, int64_t timeout_ms,
                               guard_checked *checked, void *context);
void guard_check_cancel(guard_check *check); /* accepts NULL */

#endif
