/* The revisions of MCP that the plugin speaks. The new one has no handshake, and each request
 * stands alone. The older ones start with `initialize`, and list and call tools alike. */
#ifndef PLUGINS_MCP_REVISIONS_H
#define PLUGINS_MCP_REVISIONS_H

#include <stdbool.h>
#include <string.h>

#define MCP_NEW "2026-07-28"
#define MCP_OLDER "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"

/* The codes of errors. */
enum {
    MCP_HEADER_MISMATCH = -32020,
    MCP_UNSUPPORTED_VERSION = -32022,
    MCP_METHOD_NOT_FOUND = -32601,
};

static inline bool mcp_is_new(const char *version)
{
    return strcmp(version, MCP_NEW) == 0;
}

#endif
