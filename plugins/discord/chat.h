/* Discord's ids and times, and the stream id of a conversation. Pure.
 *
 *   discord:BOT:SERVER:CHANNEL
 *   discord:BOT:SERVER:CHANNEL:THREAD   also a post in a forum
 *   discord:BOT:dm:USER                 by the person, so that the host can write to them first */
#ifndef PLUGINS_DISCORD_CHAT_H
#define PLUGINS_DISCORD_CHAT_H

#include <ndfc/value.h>

enum {
    DISCORD_ID_DIGITS = 20,
};

typedef char discord_id[DISCORD_ID_DIGITS + 1];

/* It has either a guild and a channel, or a user. */
typedef struct discord_chat {
    discord_id bot;
    discord_id guild;
    discord_id channel; /* to Discord's API a thread is a channel too */
    discord_id parent;  /* of a thread */
    discord_id user;
} discord_chat;

/* Copies the id that `text` starts with, and gives what follows it, or NULL if there is none. */
const char *discord_id_read(const char *text, discord_id id);
bool discord_is_id(const char *text);
uint64_t discord_id_number(const char *id); /* which is greater for a later one; 0 for "" */

/* The id under `key`, or "" if that is anything else. So it is safe in a path and a stream id. */
const char *discord_id_in(const ndfc_value *map, const char *key);

bool discord_chat_read(const char *stream_id, discord_chat *chat);

#endif
