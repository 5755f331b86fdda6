/* Which QQ chat a stream is: `onebot:ACCOUNT:group:GROUP` or `onebot:ACCOUNT:private:USER`. */
#ifndef PLUGINS_ONEBOT_CHAT_H
#define PLUGINS_ONEBOT_CHAT_H

#include <ndfc/value.h>

typedef struct qq_chat {
    int64_t account; /* the bot's own number */
    bool is_group;
    int64_t peer;
} qq_chat;

ndfc_value *qq_chat_stream(qq_chat chat);
bool qq_chat_read(const char *stream_id, qq_chat *chat);
const char *qq_chat_key(qq_chat chat); /* "group_id" or "user_id" */

/* The group of an event, or without one the private chat with its `user_id`. */
qq_chat qq_chat_of(const ndfc_value *event, int64_t account);

#define QQ_STREAM_FORM "a QQ stream is onebot:ACCOUNT:group:GROUP or onebot:ACCOUNT:private:USER"

/* Implementations write an id as a number or as text. Anything else is 0. */
int64_t qq_number(const ndfc_value *value);
int64_t qq_get_number(const ndfc_value *map, const char *key);
ndfc_value *qq_id_text(int64_t id);

/* Reads the whole number that `text` starts with and returns what follows it, or NULL. */
const char *qq_number_read(const char *text, int64_t *number);

/* A call to the client's API: {"action", "params"}. */
ndfc_value *qq_action_take(const char *name, ndfc_value *params);

#endif
