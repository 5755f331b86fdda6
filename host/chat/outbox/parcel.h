/* A reply's attachments as one adapter gets them. */
#ifndef HOST_CHAT_OUTBOX_PARCEL_H
#define HOST_CHAT_OUTBOX_PARCEL_H

#include "chat/conversation/shared.h"
#include "chat/outbox/reply.h"

/* Leaves the reply only the kinds that this manifest accepts, and names the others in its text.
 * Fails if the bytes of any are gone. */
bool parcel_fit(const chat *chat, reply *reply, const ndfc_value *adapter, ndfc_error *error);

/* Puts the attachments in *loaded, each with its `data`. Fails if any cannot be read. */
bool parcel_load(const chat *chat, const reply *reply, ndfc_value **loaded, ndfc_error *error);

#endif
