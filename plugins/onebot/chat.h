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

/* Implementations write an id as a number or as text. Anything else is 0. */
int64_t qq_number(const ndfc_value *value);

/* Reads the whole number that `text` starts with and returns what follows it, or NULL. */
const char *qq_number_read(const char *text, int64_t *number);

#endif
