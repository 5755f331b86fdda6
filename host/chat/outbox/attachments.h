/* Pictures, sounds and files that the bot sends.
 *
 * A plugin's list is checked once, and its bytes are stored. From then on each attachment is
 * {kind, name, ref}, and no attachments are NULL. Whatever stores such a list holds its blobs
 * (store/holds.h) in the same transaction. */
#ifndef HOST_CHAT_OUTBOX_ATTACHMENTS_H
#define HOST_CHAT_OUTBOX_ATTACHMENTS_H

#include "chat/conversation/shared.h"

/* For one reply. They leave room in a frame for all else that `deliver` has. */
enum {
    ATTACHMENTS_MAX_COUNT = 10,
    ATTACHMENTS_MAX_BYTES = 20 * 1024 * 1024,
};

/* Whether one reply can carry this list of the schema's outgoing attachments. */
bool attachments_check(const chat *chat, const ndfc_value *given, ndfc_error *error);

/* Checks the list, stores its bytes and puts it in *stashed. A refused list changes nothing. */
bool attachments_stash(chat *chat, const ndfc_value *given, ndfc_value **stashed,
                       ndfc_error *error);

size_t attachments_size(const chat *chat, const ndfc_value *attachments);

/* Their names, each in brackets. */
char *attachments_names(const ndfc_value *attachments);

#endif
