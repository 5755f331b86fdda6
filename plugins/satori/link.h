/* One connection to the server's /v1/events: it identifies itself, and pings. */
#ifndef PLUGINS_SATORI_LINK_H
#define PLUGINS_SATORI_LINK_H

#include "plugins/satori/satori.h"

typedef struct satori_link satori_link;

typedef enum link_opcode {
    LINK_EVENT,
    LINK_PING,
    LINK_PONG,
    LINK_IDENTIFY,
    LINK_READY,
    LINK_META,
} link_opcode;

typedef struct link_handlers {
    void (*received)(void *context, int64_t opcode, const ndfc_value *body);
    /* The link is gone by then. */
    void (*ended)(void *context, const char *health, const char *why);
} link_handlers;

/* Asks for the events after the number `after`, unless that is -1. With `wants_all`,
 * satori-python also sends the earlier ones that it has kept. */
satori_link *link_open(const satori *bot, int64_t after, bool wants_all,
                       const link_handlers *handlers, void *context);
void link_pause(satori_link *self, bool is_paused); /* `self` may be NULL, here and below */
void link_close(satori_link *self);

#endif
