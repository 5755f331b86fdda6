/* What one of Telegram's messages holds besides its words. Pure. */
#ifndef PLUGINS_TELEGRAM_CONTENTS_H
#define PLUGINS_TELEGRAM_CONTENTS_H

#include <ndfc/value.h>

/* Adds it to the "images" or the "attachments" of `post`, which is a message or a quote of the
 * host's. What is worth its download, and within `max_bytes`, has a "file_id". */
void contents_add(ndfc_value *post, const ndfc_value *message, int64_t max_bytes);

#endif
