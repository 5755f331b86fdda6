#include "plugin/broadcast.h"

#include <stdlib.h>

#include "proto/wire.h"

struct broadcast {
    wire *wire;
    hooks *hooks;
    int64_t published;
};

static void publish(void *context, const char *event, const ndfc_value *params)
{
    broadcast *broadcast = context;
    ndfc_value *numbered = ndfc_copy(params);
    ndfc_set_take(numbered, "seq", ndfc_int(++broadcast->published));
    wire_publish(broadcast->wire, event, numbered);
    ndfc_free(numbered);
}

static void on_peers(void *context, size_t peers)
{
    broadcast *broadcast = context;
    hooks_observe(broadcast->hooks, peers > 0 ? publish : NULL, broadcast);
}

broadcast *broadcast_new(struct uv_loop_s *loop, const char *path, hooks *hooks, ndfc_error *error)
{
    broadcast *broadcast = ndfc_alloc(sizeof *broadcast);
    broadcast->hooks = hooks;
    broadcast->wire = wire_listen(loop, WIRE_PUB, path, &(wire_handlers){.peers_changed = on_peers},
                                  broadcast, error);
    if (broadcast->wire)
        return broadcast;
    free(broadcast);
    return NULL;
}

void broadcast_free(broadcast *broadcast)
{
    if (!broadcast)
        return;
    hooks_observe(broadcast->hooks, NULL, NULL);
    wire_close(broadcast->wire);
    free(broadcast);
}
