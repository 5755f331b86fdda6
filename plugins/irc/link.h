/* One connection to a server, as lines: finds its addresses, tries each, and adds TLS if asked. */
#ifndef PLUGINS_IRC_LINK_H
#define PLUGINS_IRC_LINK_H

#include <uv.h>

#include "plugins/irc/tls.h"

typedef struct irc_link irc_link;

typedef struct irc_endpoint {
    const char *host;
    int port;
    tls_trust *trust; /* NULL for plain TCP */
} irc_endpoint;

/* These run from the loop, and never after irc_link_free. Any of them may call that function. */
typedef struct irc_link_handlers {
    void (*open)(void *context);
    void (*on_line)(void *context, const char *line);
    void (*on_lost)(void *context, const char *why); /* free the link now */
} irc_link_handlers;

irc_link *irc_link_new(uv_loop_t *loop, const irc_endpoint *endpoint,
                       const irc_link_handlers *handlers, void *context);
void irc_link_free(irc_link *link);

/* Sends a line on an open link, and adds CR LF. A broken link shows later, as a timeout. */
void irc_link_send(irc_link *link, const char *format, ...) NDFC_PRINTF(2, 3);

#endif
