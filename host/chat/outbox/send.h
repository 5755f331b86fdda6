/* The delivery lane's runs: each takes a text that was given to `send` through review and into the
 * outbox, whatever the turn is doing. */
#ifndef HOST_CHAT_OUTBOX_SEND_H
#define HOST_CHAT_OUTBOX_SEND_H

#include "chat/conversation/shared.h"

void send_begin(conversation *conversation, const ndfc_value *recorded);

#endif
