/* What it means when an HTTP exchange ends and its request has had no answer. */
#ifndef PLUGINS_MCP_FAILURE_H
#define PLUGINS_MCP_FAILURE_H

#include "plugins/mcp/transport.h"
#include "proto/net/http.h"

/* `headers` are those of the request, `body` is the response's, and `error` the JSON-RPC error in
 * it, if any. The reply borrows `error` and `problem`. */
mcp_reply failure_of(const http_response *response, const ndfc_value *headers, const char *body,
                     const ndfc_value *error, ndfc_error *problem);

#endif
