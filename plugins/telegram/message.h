/* Telegram's messages to the host's. Pure. */
#ifndef PLUGINS_TELEGRAM_MESSAGE_H
#define PLUGINS_TELEGRAM_MESSAGE_H

#include "plugins/telegram/chat.h"

/* The params of `post`, or NULL for a service message. Files are as contents.h leaves them. */
ndfc_value *message_to_post(const account *account, const ndfc_value *message, int64_t max_bytes);

/* The params of `edit`, or NULL if it has no words that could change. */
ndfc_value *message_to_edit(const account *account, const ndfc_value *message);

/* The params of one `post` for an album, from those for its parts so far and for the next. */
ndfc_value *message_join(const ndfc_value *album, const ndfc_value *part);

/* A copy of the params of a `post`, with one field of its message set. */
ndfc_value *message_with_take(const ndfc_value *params, const char *field, ndfc_value *value);

#endif
