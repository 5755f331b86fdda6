/* Telegram's messages to the host's, and back. Pure.
 *
 * A stream is `telegram:BOT:CHAT`, or `telegram:BOT:CHAT:TOPIC`. It names the bot because message
 * ids start again in each bot's private chats, and would be taken for duplicates. */
#ifndef PLUGINS_TELEGRAM_MESSAGE_H
#define PLUGINS_TELEGRAM_MESSAGE_H

#include <ndfc/value.h>

typedef struct chat_address {
    int64_t bot;
    int64_t chat;  /* negative for a group */
    int64_t topic; /* 0 for none */
} chat_address;

bool message_read_stream(const char *stream_id, chat_address *address);

/* The params of `post`, or NULL for a service message. `me` is the result of getMe. */
ndfc_value *message_to_post(const ndfc_value *message, const ndfc_value *me);

/* The file id of the largest size of its photo within `max_bytes`, or NULL. */
const char *message_photo(const ndfc_value *message, int64_t max_bytes);

/* The texts to send for the params of `deliver`, each within Telegram's limit. */
ndfc_value *message_pieces(const ndfc_value *delivery, chat_address address);

/* The arguments that name a chat and its topic. */
ndfc_value *message_target(chat_address address);

/* The arguments of sendMessage. With no parse_mode, the text is shown as it is. */
ndfc_value *message_to_send(const ndfc_value *delivery, chat_address address, const char *piece,
                            bool is_first);

#endif
