/* The host's replies to Telegram's messages. Pure.
 *
 * A piece is one message: {text, entities}, and with an attachment also {file, sent_as}. Styles are
 * entities and never a parse_mode, so no text can be taken for markup. */
#ifndef PLUGINS_TELEGRAM_PIECES_H
#define PLUGINS_TELEGRAM_PIECES_H

#include "plugins/telegram/chat.h"

/* The pieces for the params of `deliver`, each within Telegram's limits. */
ndfc_value *pieces_of(const ndfc_value *delivery, chat_address address);

const char *pieces_method(const ndfc_value *piece);

/* `reply_to` is the host's id of a message to quote, or "". */
ndfc_value *pieces_arguments(const ndfc_value *piece, chat_address address, const char *reply_to);

/* A form of the piece that Telegram may take after this refusal, or NULL if there is none. */
ndfc_value *pieces_simplify(const ndfc_value *piece, const char *refusal);

#endif
