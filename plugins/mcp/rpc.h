/* JSON-RPC with one server, in either era of MCP and over either transport: requests with
 * deadlines, and what the server asks in turn. */
#ifndef PLUGINS_MCP_RPC_H
#define PLUGINS_MCP_RPC_H

#include "plugins/mcp/transport.h"

typedef struct rpc rpc;

typedef struct rpc_handlers {
    void (*notified)(void *context, const char *method);
    void (*lost)(void *context, const char *why); /* close it now */
} rpc_handlers;

typedef struct rpc_request {
    const char *method;       /* NULL only listens to a server of the older revisions */
    ndfc_value *params;       /* taken; NULL for none */
    int64_t timeout_ms;       /* 0 for no deadline */
    const ndfc_value *schema; /* of the tool that it calls */
} rpc_request;

/* Runs exactly once, never from inside rpc_ask_take. With MCP_ABANDONED it must not use the rpc. */
typedef void rpc_replied(void *context, const mcp_reply *reply);

rpc *rpc_new_take(ndfc_plugin *plugin, const char *name, mcp_transport *transport,
                  const rpc_handlers *handlers, void *context);
void rpc_free(rpc *link); /* once it has been stopped */

bool rpc_open(rpc *link, ndfc_error *error);

/* Both abandon the open requests, but the first lets a remote server finish its tools. */
void rpc_close(rpc *link, const char *why);
void rpc_stop(rpc *link, const char *why);

/* The revision that messages are in from now on, as a text that lasts; "" for `initialize`. */
void rpc_set_version(rpc *link, const char *version);
const char *rpc_version(const rpc *link);

bool rpc_is_remote(const rpc *link);
ndfc_value *rpc_client_info(void);

void rpc_ask_take(rpc *link, rpc_request request, rpc_replied *replied, void *context);
void rpc_notify_take(rpc *link, const char *method, ndfc_value *params);

#endif
