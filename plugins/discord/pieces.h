/* The host's replies as Discord's messages. Pure.
 *
 * A piece is one message: {content, files, user, reply_to}, each only if it has one. `user` is the
 * one person whom it may ping. */
#ifndef PLUGINS_DISCORD_PIECES_H
#define PLUGINS_DISCORD_PIECES_H

#include "plugins/discord/chat.h"

ndfc_value *discord_pieces(const ndfc_value *delivery, bool is_group);

/* The JSON with which a piece fills the place that a slash command has kept for its answer. */
ndfc_value *discord_piece_answer(const ndfc_value *piece);

/* The JSON with which it is a new message. The nonce is the same whenever that piece is tried. */
ndfc_value *discord_piece_message(const ndfc_value *piece, const char *reply_id, size_t index);

/* A form of the piece that Discord may take after refusing it with this HTTP status and error code,
 * or NULL if there is none. */
ndfc_value *discord_piece_simplify(const ndfc_value *piece, int status, int64_t code);

ndfc_value *discord_no_mentions(void); /* an `allowed_mentions` that pings nobody */

#endif
