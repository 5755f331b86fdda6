/* Pictures and the files of attachments are stored once and named by `ref`. Their bytes are in
 * memory only for a request. */
#ifndef HOST_CHAT_INBOX_IMAGES_H
#define HOST_CHAT_INBOX_IMAGES_H

#include "chat/conversation/shared.h"

/* Moves the data of each picture and attachment of the message, and of its quote, into the store.
 * A picture of a kind that models do not read is kept too, for plugins. */
void images_stash(chat *chat, ndfc_value *message);
void images_drop(ndfc_value *message); /* The same, but their data is thrown away. */

/* The same for a message whose refs are those of another store. */
void images_import(chat *chat, ndfc_value *message, store *source);

/* A part of a chat-completions message. An image that is gone, or unreadable, gives NULL. */
ndfc_value *images_part(const chat *chat, int64_t ref);

#endif
