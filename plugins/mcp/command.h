/* Looks for a server's program without starting it, for `check-config`. */
#ifndef PLUGINS_MCP_COMMAND_H
#define PLUGINS_MCP_COMMAND_H

#include "plugins/mcp/settings.h"

/* Whether its directory and its program are there, by this process's PATH. */
bool command_check(const mcp_settings *settings, ndfc_error *error);

#endif
