/* The start of a connection, which finds out what the server speaks.
 *
 * It is probed with `server/discover`. Anything but an answer in the new revision leads on to
 * `initialize`, and so does silence. A child that was only slow to start has by then settled on the
 * new revision and refuses `initialize`, so it is probed once more.
 *
 * Some older servers do not survive a request that they do not know, or refuse a version that they
 * do not know. So if all that fails, the next connection follows at once and is plain: it has no
 * probe, and asks for a revision that such servers knew. With the setting `probe` off, the first
 * connection is plain too. A server that does not understand a plain opening is then probed.
 *
 * A server that has agreed to an older revision is not probed again until it fails to agree. */
#ifndef PLUGINS_MCP_OPENING_H
#define PLUGINS_MCP_OPENING_H

#include "plugins/mcp/transport.h"

typedef struct mcp_server mcp_server;

typedef struct mcp_opening {
    const char *older_version; /* to ask for with no probe, or NULL; it outlasts a connection */
    bool is_under_way;
    bool has_asked_older;
    bool was_probe_lost; /* it had neither an answer nor a refusal */
    ndfc_timer *nudge;
} mcp_opening;

/* It ends in listing_begin or mcp_server_fail. */
void opening_begin(mcp_server *server);

/* For when the connection ends, at whatever point. True if a plain one is to follow at once. */
bool opening_end(mcp_server *server, const mcp_reply *reply);

#endif
