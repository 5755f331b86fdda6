/* One run of a server's command, as lines in and out. Its stderr is the plugin's. */
#ifndef PLUGINS_MCP_CHILD_H
#define PLUGINS_MCP_CHILD_H

#include <uv.h>

#include "plugins/mcp/settings.h"

typedef struct mcp_child mcp_child;

/* These run from the loop, and never after mcp_child_free. Either may call that function. */
typedef struct mcp_child_handlers {
    void (*on_line)(void *context, const char *line, size_t size);
    void (*on_lost)(void *context, const char *why); /* free the child now */
} mcp_child_handlers;

mcp_child *mcp_child_new(uv_loop_t *loop, const mcp_settings *settings,
                         const mcp_child_handlers *handlers, void *context, ndfc_error *error);
void mcp_child_free(mcp_child *child); /* the process ends within a second */

/* If the child does not read, the request's deadline reveals it. */
void mcp_child_send(mcp_child *child, const char *line);

#endif
