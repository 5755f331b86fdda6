/* What goes to a client for the host: the pieces of a reply, and plugins' own calls. */
#ifndef PLUGINS_ONEBOT_SENDER_H
#define PLUGINS_ONEBOT_SENDER_H

#include "plugins/kit/deliverer.h"
#include "plugins/onebot/lookups.h"

typedef struct sender {
    ndfc_plugin *plugin;
    clients *clients;
    lookups *lookups;
} sender;

/* Sends the piece and settles it by the client's answer. */
void sender_send(const sender *sender, kit_piece *piece);

/* Answers `call_platform`. */
ndfc_answer sender_call(const sender *sender, ndfc_call *call);

#endif
