/* The OneBot clients that are connected: who may connect, the health that follows from it, and
 * the actions that await an answer. */
#ifndef PLUGINS_ONEBOT_CLIENTS_H
#define PLUGINS_ONEBOT_CLIENTS_H

#include <ndfc.h>

#include "plugins/kit/address.h"

typedef struct clients clients;

typedef struct origin {
    int64_t account;
    int64_t connection; /* a number that no other connection has */
} origin;

typedef void clients_on_event(void *context, origin from, const ndfc_value *event);

/* Where the plugin's settings say to listen. */
bool clients_read_address(const ndfc_plugin *plugin, kit_listen *listen, ndfc_error *error);

clients *clients_new(ndfc_plugin *plugin, const kit_listen *listen, clients_on_event *on_event,
                     void *context, ndfc_error *error);
void clients_free(clients *all); /* ends the open actions, each with a problem */

/* Asks every client to close, and takes no new one. `closed` runs when the last has gone. */
void clients_close(clients *all, void (*closed)(void *context));

void clients_pause(clients *all, bool is_paused);

/* Runs once: with the client's whole answer, or with NULL and why none came. */
typedef void clients_answered(void *context, const ndfc_value *answer, const char *problem);

#define CLIENTS_NOT_CONNECTED "this QQ account is not connected"

/* Sends `action` through this account's newest connection. If there is none it returns false, and
 * `answered` does not run. */
bool clients_call_take(clients *all, int64_t account, ndfc_value *action, int64_t timeout_ms,
                       clients_answered *answered, void *context);

bool clients_is_lagrange(const clients *all, int64_t account);

/* Why this piece of a reply has to wait, or NULL. */
const char *clients_why_not_send(const clients *all, int64_t account, const ndfc_value *piece);

#endif
