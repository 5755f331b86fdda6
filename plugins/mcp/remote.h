/* The transport to a server at a URL, which MCP calls streamable HTTP. Each message is a POST, and
 * its response is JSON or a stream of events. In the older revisions a server may also give a
 * session, and may cut a stream short for the client to resume. */
#ifndef PLUGINS_MCP_REMOTE_H
#define PLUGINS_MCP_REMOTE_H

#include "plugins/mcp/transport.h"
#include "proto/net/http.h"

/* What the remote servers share. Free `http` after their transports. */
typedef struct mcp_web {
    ndfc_plugin *plugin;
    http_client *http;
    size_t ending_sessions;
    bool is_leaving;
} mcp_web;

mcp_transport *mcp_remote_new(mcp_web *web, const mcp_settings *settings);

/* Lets the plugin leave once the servers have heard that their sessions are over. */
void mcp_web_leave(mcp_web *web);

#endif
