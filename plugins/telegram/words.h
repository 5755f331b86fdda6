/* The words of one of Telegram's messages: its text, its caption or its rich blocks. Pure. */
#ifndef PLUGINS_TELEGRAM_WORDS_H
#define PLUGINS_TELEGRAM_WORDS_H

#include <ndfc/value.h>

/* Plain text, in which a link behind words follows them in brackets. */
ndfc_value *words_of(const ndfc_value *message);

const ndfc_value *words_entities(const ndfc_value *message);
ndfc_value *words_under(const ndfc_value *message, const ndfc_value *entity);

/* The id in a link to `tg://user?id=`, or 0. */
int64_t words_linked_user(const ndfc_value *entity);

#endif
