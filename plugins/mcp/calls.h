/* Calls of a server's tools. A call is sent again in two cases only, and its deadline covers all:
 * once, if the server turned it away unread, and whenever the server asks us to come back. */
#ifndef PLUGINS_MCP_CALLS_H
#define PLUGINS_MCP_CALLS_H

#include <ndfc.h>

typedef struct mcp_server mcp_server;
typedef struct mcp_call mcp_call;

/* Answers a `call_tool`. Whatever goes wrong becomes a result that tells the model so. */
ndfc_answer calls_begin(mcp_server *server, const char *tool, ndfc_call *call);

/* Sends or fails those that wait, once the server is ready or down. */
void calls_wake(mcp_server *server);

#endif
