/* The attachments of a stored message, and the text of those that are text files. */
#ifndef HOST_CHAT_INBOX_ATTACHMENTS_H
#define HOST_CHAT_INBOX_ATTACHMENTS_H

#include "chat/conversation/shared.h"

/* The quote's come first, and then the message's own. NULL past the last. */
const ndfc_value *attachments_at(const ndfc_value *message, size_t index);

/* A copy of the message, in which one of those has this text. */
ndfc_value *attachments_with_text(const ndfc_value *message, size_t index, const char *text);

/* A stored file as text, without a byte order mark and with plain line ends. NULL if it is too
 * large or is not UTF-8. */
ndfc_value *attachments_read(const chat *chat, int64_t ref, ndfc_error *error);

#endif
