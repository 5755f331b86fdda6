/* Whether a request was meant for this server, and comes from no other site's page. `names` is the
 * setting `hosts`: a list of texts, each a name with or without a port. */
#ifndef PLUGINS_WEB_ORIGIN_H
#define PLUGINS_WEB_ORIGIN_H

#include <ndfc/value.h>

/* An attacker can point a name of theirs at this machine, so a name must be `localhost` or listed.
 * An address must be loopback if the listener is. Any port will do, as a tunnel changes it. */
bool origin_host_is_ours(const char *host, const ndfc_value *names, bool is_loopback);

/* The page's host and port must be the request's own, or be listed: a proxy may rewrite Host. */
bool origin_is_ours(const char *origin, const char *host, const ndfc_value *names);

#endif
