/* The HTTP headers that go with a message. In the new revision they repeat its method, its tool,
 * and the arguments that the tool's schema marks with `x-mcp-header`. */
#ifndef PLUGINS_MCP_HEADERS_H
#define PLUGINS_MCP_HEADERS_H

#include "plugins/mcp/transport.h"

/* A map. `session` is NULL if there is none. */
ndfc_value *headers_for(const mcp_outgoing *outgoing, const char *session);

/* Whether the schema's marks keep the rules. A tool whose marks do not must not be offered. */
bool headers_check_marks(const ndfc_value *schema, ndfc_error *error);

#endif
