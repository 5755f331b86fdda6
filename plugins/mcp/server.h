/* One configured server. This starts it, lists its tools, calls them, and restarts it if it exits
 * or hangs. Its tools stay on offer while it is down, so that the model's list of tools does not
 * change. */
#ifndef PLUGINS_MCP_SERVER_H
#define PLUGINS_MCP_SERVER_H

#include "plugins/kit/backoff.h"
#include "plugins/mcp/rpc.h"

typedef enum mcp_state {
    MCP_STARTING, /* for the first time */
    MCP_READY,
    MCP_DOWN,
} mcp_state;

typedef struct mcp_server {
    mcp_settings settings;
    mcp_state state;
    char *error;       /* why it is down */
    ndfc_value *tools; /* entries of `tools/list` */

    ndfc_plugin *plugin;
    void (*changed)(ndfc_plugin *plugin);
    rpc *link;
    ndfc_value *listed; /* the pages so far, while a list is being read */
    size_t pages;
    bool is_list_stale;
    int64_t started_at;
    kit_backoff backoff;
    ndfc_timer *restart;
} mcp_server;

/* Fill in `settings` first. `changed` runs from the loop when the state or the tools change. */
void mcp_server_start(mcp_server *server, ndfc_plugin *plugin,
                      void (*changed)(ndfc_plugin *plugin));
void mcp_server_clear(mcp_server *server);

/* Answers a `call_tool`. Whatever goes wrong becomes a result that tells the model so. */
ndfc_answer mcp_server_call(mcp_server *server, const char *tool, ndfc_call *call);

#endif
