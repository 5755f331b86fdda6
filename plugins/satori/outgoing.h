/* A reply as the content of messages. */
#ifndef PLUGINS_SATORI_OUTGOING_H
#define PLUGINS_SATORI_OUTGOING_H

#include <ndfc/value.h>

/* The pieces of a `deliver`: its words as contents of at most `max_chars` characters, and then its
 * attachments as they are. */
ndfc_value *outgoing_pieces(const ndfc_value *deliver, size_t max_chars);

/* The element for an attachment. With NULL for `address` it holds the bytes themselves. */
ndfc_value *outgoing_file(const ndfc_value *attachment, const char *address);

/* `content` after a quote of the message `reply_to` and a mention of the person `at`, either of
 * which may be empty. `chat` is from ids_read_stream. */
ndfc_value *outgoing_addressed(const ndfc_value *chat, const char *reply_to, const char *at,
                               const char *content);

#endif
