/* JSON-RPC with one run of a server: requests with deadlines, and what the server asks in turn. */
#ifndef PLUGINS_MCP_RPC_H
#define PLUGINS_MCP_RPC_H

#include <ndfc.h>

#include "plugins/mcp/settings.h"

typedef struct rpc rpc;

typedef struct rpc_handlers {
    void (*notified)(void *context, const char *method);
    void (*lost)(void *context, const char *why); /* free it now */
} rpc_handlers;

typedef enum rpc_ending {
    RPC_ANSWERED,
    RPC_REFUSED,
    RPC_TIMED_OUT,
    RPC_ABANDONED, /* by rpc_free */
} rpc_ending;

/* Runs exactly once, never from inside rpc_ask_take. It may free the rpc, except with
 * RPC_ABANDONED. `problem` is "" for an answer. */
typedef void rpc_replied(void *context, rpc_ending ending, const ndfc_value *result,
                         const char *problem);

rpc *rpc_new(ndfc_plugin *plugin, const mcp_settings *settings, const rpc_handlers *handlers,
             void *context, ndfc_error *error);
void rpc_free(rpc *link, const char *why);

void rpc_ask_take(rpc *link, const char *method, ndfc_value *params, int64_t timeout_ms,
                  rpc_replied *replied, void *context);
void rpc_notify_take(rpc *link, const char *method, ndfc_value *params);

#endif
