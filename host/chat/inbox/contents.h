/* A message's pictures or its attachments, in the order in which its line shows them: the quote's,
 * and then its own. `key` is FIELD_IMAGES or FIELD_ATTACHMENTS. */
#ifndef HOST_CHAT_INBOX_CONTENTS_H
#define HOST_CHAT_INBOX_CONTENTS_H

#include <ndfc/value.h>

size_t contents_count(const ndfc_value *message, const char *key);

/* NULL past the last. */
const ndfc_value *contents_at(const ndfc_value *message, const char *key, size_t index);

/* A copy of the message in which that picture has this description, or that attachment this text.
 */
ndfc_value *contents_with_words(const ndfc_value *message, const char *key, size_t index,
                                const char *words);

#endif
