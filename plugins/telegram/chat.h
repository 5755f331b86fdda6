/* Telegram's chats and message ids to the host's, and back. Pure.
 *
 * A stream is `telegram:BOT:CHAT`, with `:TOPIC` in a forum and `:dm:USER` in a channel's direct
 * messages. It names the bot because message ids start again in each bot's private chats, and would
 * be taken for duplicates.
 *
 * A group that becomes a supergroup gets a new id and numbers its messages from 1 again. Its stream
 * keeps the old id, so all that the host holds for it stays in place, and the new message ids are
 * raised above any that Telegram gives. */
#ifndef PLUGINS_TELEGRAM_CHAT_H
#define PLUGINS_TELEGRAM_CHAT_H

#include <ndfc/value.h>

/* What the adapter has learnt, as far as translation needs it. */
typedef struct account {
    ndfc_value *me;     /* from getMe */
    ndfc_value *moves;  /* each supergroup's id, under the id that it had as a group */
    ndfc_value *people; /* those who wrote lately, under their usernames in lower case */
} account;

typedef struct chat_address {
    int64_t bot;
    int64_t chat;       /* negative for a group */
    int64_t first_chat; /* as the stream names it; it differs once the group has moved */
    int64_t topic;      /* 0 for none */
    int64_t subscriber; /* whose direct messages to a channel these are, or 0 */
} chat_address;

bool chat_read(const account *account, const char *stream_id, chat_address *address);

/* Where a message, or anything else with a `chat`, took place. */
chat_address chat_of(const account *account, const ndfc_value *event);

bool chat_is_group(chat_address address);

/* The params that name it to the host, and the arguments that name it to Telegram. */
ndfc_value *chat_params(chat_address address);
ndfc_value *chat_arguments(chat_address address);

/* Notes that a group has become a supergroup. Returns false if that was known already. */
bool chat_note_move(account *account, int64_t group, int64_t supergroup);

/* The host's id for a message, and Telegram's: 0 if the chat can have no such message. */
ndfc_value *chat_host_id(chat_address address, const ndfc_value *message);
int64_t chat_message_id(chat_address address, int64_t host_id);

/* The positive number in a text that holds nothing else, or 0. */
int64_t chat_number(const char *text);

#endif
