/* A server's list of tools: reading its pages, and listening for word that it has changed. */
#ifndef PLUGINS_MCP_LISTING_H
#define PLUGINS_MCP_LISTING_H

#include <ndfc.h>

#include "plugins/kit/backoff.h"

typedef struct mcp_server mcp_server;

typedef struct mcp_listing {
    ndfc_value *listed; /* the pages so far, while a list is being read */
    size_t pages;
    bool is_stale;      /* it has changed since the reading began */
    int64_t expires_at; /* 0 unless the server has said how long its list is good for */
    int64_t listening_since;
    kit_backoff backoff;
    ndfc_timer *pause; /* before it listens again */
} mcp_listing;

/* For the start and the end of a connection. The first leads to mcp_server_set_tools_take. */
void listing_begin(mcp_server *server, const ndfc_value *capabilities);
void listing_end(mcp_server *server);

void listing_notified(void *context, const char *method); /* the context is the server */
void listing_refresh_if_expired(mcp_server *server);

#endif
