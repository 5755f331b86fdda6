/* The transport to a server that is our child: a message is a line. */
#include <stdlib.h>

#include "plugins/mcp/child.h"
#include "plugins/mcp/transport.h"

typedef struct piped {
    mcp_transport transport;
    ndfc_plugin *plugin;
    const mcp_settings *settings;
    mcp_child_handlers handlers;
    mcp_child *child; /* NULL while it is closed */
} piped;

static bool start_child(mcp_transport *transport, ndfc_error *error)
{
    piped *self = (piped *)transport;
    const mcp_receiver *receiver = &transport->receiver;
    self->handlers = (mcp_child_handlers){receiver->on_message, receiver->on_lost};
    self->child = mcp_child_new(ndfc_loop(self->plugin), self->settings, &self->handlers,
                                receiver->context, error);
    return self->child != NULL;
}

static void write_line(mcp_transport *transport, const mcp_outgoing *outgoing)
{
    piped *self = (piped *)transport;
    if (!self->child || !outgoing->message)
        return;
    char *line = ndfc_json_write(outgoing->message, NDFC_JSON_COMPACT);
    mcp_child_send(self->child, line);
    free(line);
}

/* All requests share the pipes, so there is nothing to end. */
static void hang_up(mcp_transport *transport, int64_t id, bool is_late)
{
    (void)transport, (void)id, (void)is_late;
}

static void end_child(mcp_transport *transport)
{
    piped *self = (piped *)transport;
    mcp_child_free(self->child);
    self->child = NULL;
}

static void free_piped(mcp_transport *transport)
{
    end_child(transport);
    free(transport);
}

mcp_transport *mcp_piped_new(ndfc_plugin *plugin, const mcp_settings *settings)
{
    piped *self = ndfc_alloc(sizeof *self);
    *self = (piped){
        .transport = {start_child, write_line, hang_up, end_child, free_piped},
        .plugin = plugin,
        .settings = settings,
    };
    return &self->transport;
}
