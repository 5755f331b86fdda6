/* What goes to a client for the host: the pieces of a reply, and plugins' own calls. */
#ifndef PLUGINS_ONEBOT_SENDER_H
#define PLUGINS_ONEBOT_SENDER_H

#include "plugins/kit/deliverer.h"
#include "plugins/onebot/clients.h"

/* Sends the piece and settles it by the client's answer. */
void sender_send(clients *clients, int64_t timeout_ms, kit_piece *piece);

/* Answers `call_platform`. */
ndfc_answer sender_call(clients *clients, int64_t timeout_ms, ndfc_call *call);

#endif
