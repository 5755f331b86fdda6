/* Images are stored once and named by `ref`. Their bytes are in memory only for a request. */
#ifndef HOST_CHAT_INBOX_IMAGES_H
#define HOST_CHAT_INBOX_IMAGES_H

#include "chat/conversation/shared.h"

/* Moves the data of each of the message's images into the store. One of a kind that models do not
 * read is kept too, for plugins. */
void images_stash(chat *chat, ndfc_value *message);

/* A copy of the message, in which one image has this description. */
ndfc_value *images_with_description(const ndfc_value *message, size_t index,
                                    const char *description);

/* A part of a chat-completions message. An image that is gone, or unreadable, gives NULL. */
ndfc_value *images_part(const chat *chat, int64_t ref);

#endif
