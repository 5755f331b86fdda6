/* What carries messages to one server and back. There are two kinds: a child's standard streams,
 * and HTTP. A transport lasts as long as its server is configured, and is opened and closed for
 * each connection. No handler runs from inside one of its functions. */
#ifndef PLUGINS_MCP_TRANSPORT_H
#define PLUGINS_MCP_TRANSPORT_H

#include <ndfc.h>

#include "plugins/mcp/settings.h"

enum {
    MCP_MAX_MESSAGE = 32 * 1024 * 1024,
};

typedef enum mcp_ending {
    MCP_ANSWERED,
    MCP_REFUSED, /* with an error of JSON-RPC */

    /* Only HTTP has these. The server has not carried out the request. */
    MCP_REJECTED,  /* with a status from 300 to 499, or 501 */
    MCP_DENIED,    /* for its token */
    MCP_STALE,     /* since what we know of the server is out of date: connect anew */
    MCP_UNREACHED, /* it was never sent */

    /* After these it may have. */
    MCP_BROKEN,
    MCP_TIMED_OUT,
    MCP_ABANDONED, /* we have closed the connection */
} mcp_ending;

typedef struct mcp_reply {
    mcp_ending ending;
    const ndfc_value *result;
    const ndfc_value *error; /* the server's, if it gave one */
    const char *problem;     /* "" for an answer */
    bool may_pass;           /* a rejection that says to try later */
    int64_t retry_after_ms;
} mcp_reply;

typedef struct mcp_outgoing {
    int64_t id;                /* of a request, and otherwise 0 */
    const ndfc_value *message; /* NULL only listens, as the older revisions do with a GET */
    const char *version;       /* "" until one is chosen */
    const ndfc_value *schema;  /* of the tool that it calls */
} mcp_outgoing;

typedef struct mcp_receiver {
    void (*on_message)(void *context, const char *text, size_t size);
    void (*on_failed)(void *context, int64_t id, const mcp_reply *reply); /* unless answered */
    void (*on_lost)(void *context, const char *why);                      /* close it now */
    void *context;
} mcp_receiver;

typedef struct mcp_transport mcp_transport;

struct mcp_transport {
    bool (*open)(mcp_transport *transport, ndfc_error *error);
    void (*send)(mcp_transport *transport, const mcp_outgoing *outgoing);
    void (*hang_up)(mcp_transport *transport, int64_t id, bool is_late); /* ends each request */
    void (*close)(mcp_transport *transport);
    void (*free)(mcp_transport *transport);

    /* Each request has a channel of its own, which outlasts `close`. */
    bool is_remote;
    mcp_receiver receiver;
};

mcp_transport *mcp_piped_new(ndfc_plugin *plugin, const mcp_settings *settings);

#endif
