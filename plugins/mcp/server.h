/* One configured server. This connects to it, and connects again if it exits, hangs or goes away.
 * Its tools stay on offer while it is down, so that the model's list of tools does not change.
 *
 * opening.h finds out which revision it speaks, listing.h keeps its tools, and calls.h runs them.
 */
#ifndef PLUGINS_MCP_SERVER_H
#define PLUGINS_MCP_SERVER_H

#include "plugins/kit/backoff.h"
#include "plugins/mcp/calls.h"
#include "plugins/mcp/listing.h"
#include "plugins/mcp/opening.h"
#include "plugins/mcp/remote.h"
#include "plugins/mcp/rpc.h"

typedef enum mcp_state {
    MCP_STARTING, /* for the first time */
    MCP_READY,
    MCP_RENEWING, /* it has forgotten us; calls wait, and its health is not in doubt yet */
    MCP_DOWN,
} mcp_state;

struct mcp_server {
    mcp_settings settings;
    mcp_state state;
    char *error;       /* why it is down */
    bool is_denied;    /* it is down for want of a good token */
    ndfc_value *tools; /* entries of `tools/list` */

    ndfc_plugin *plugin;
    void (*changed)(ndfc_plugin *plugin);
    rpc *link;          /* NULL if its section is wrong */
    int64_t connection; /* counts them */
    int64_t started_at;
    bool is_being_checked;
    kit_backoff backoff;
    ndfc_timer *restart;
    mcp_opening opening;
    mcp_listing listing;
    mcp_call *waiting;
};

/* Fill in `settings` first. `changed` runs from the loop when the state or the tools change. */
void mcp_server_start(mcp_server *server, mcp_web *web, void (*changed)(ndfc_plugin *plugin));
void mcp_server_stop(mcp_server *server);
void mcp_server_clear(mcp_server *server);

/* Until when the host's start should wait for its tools; 0 once it has come up or failed. */
int64_t mcp_server_awaited_until(const mcp_server *server);

/* For its parts */

/* The deadline of a request that is no call of a tool. */
int64_t mcp_server_patience_ms(const mcp_server *server);

void mcp_server_set_tools_take(mcp_server *server, ndfc_value *tools); /* and it is ready */

/* Gives up the connection. `method` is the request that failed, or NULL. */
void mcp_server_fail(mcp_server *server, const char *method, const mcp_reply *reply);

/* Asks whether it is still there, and gives up the connection if it is not. */
void mcp_server_check(mcp_server *server);

#endif
