/* The OneBot clients that are connected: who may connect, the health that follows from it, and
 * the actions that await an answer. */
#ifndef PLUGINS_ONEBOT_CLIENTS_H
#define PLUGINS_ONEBOT_CLIENTS_H

#include "plugins/kit/deliverer.h"

typedef struct clients clients;

typedef void clients_on_event(void *context, int64_t account, const ndfc_value *event);

/* Listens as the plugin's settings say. */
clients *clients_new(ndfc_plugin *plugin, clients_on_event *on_event, void *context,
                     ndfc_error *error);
void clients_free(clients *all); /* kit_deliverer_free settles the open pieces */

void clients_pause(clients *all, bool is_paused);

/* Sends `action` through this account's newest connection, and settles `piece` by its answer. */
void clients_send_take(clients *all, int64_t account, ndfc_value *action, kit_piece *piece);

#endif
