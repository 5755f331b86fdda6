/* What is known while one event is read.
 *
 * An event may only point at what it holds: a quote, a forward, a voice message. Reading stays a
 * pure function all the same. It notes in `wanted` the questions that it has for the client, and
 * makes do without the answers. Its caller may ask them, and read the event again. */
#ifndef PLUGINS_ONEBOT_READER_H
#define PLUGINS_ONEBOT_READER_H

#include "plugins/onebot/chat.h"

enum {
    READER_MAX_LOOKUPS = 8, /* for one event */
};

typedef struct reader {
    qq_chat chat;              /* the caller sets its account, and reading sets the rest */
    const char *bot_name;      /* a mention of the bot reads `@bot_name` */
    size_t max_file_bytes;     /* of one voice message */
    const ndfc_value *answers; /* the `data` of each answer, or nil, by its key in `wanted` */
    ndfc_value *wanted;        /* a map of actions, or NULL for none; yours to free */
    size_t forwarded_messages; /* how much of forwards has been read so far */
    size_t forwarded_bytes;
} reader;

/* The answer to this action, or NULL if there is none, or none yet. */
const ndfc_value *reader_look_up_take(reader *self, const char *action, ndfc_value *params);

/* `keys` has spaces between its names. Returns the first text under them that is not empty, or
 * "". */
const char *reader_first_text(const ndfc_value *map, const char *keys);

/* The same for an http(s) address. Clients also name files on their own disk, which stay unread. */
const char *reader_first_url(const ndfc_value *map, const char *keys);

/* At most `limit` bytes of `text`, and an ellipsis if that is not all. */
ndfc_value *reader_shorten(const char *text, size_t limit);

/* Sets `key` to a name of reasonable length, unless it is empty. */
void reader_set_name(ndfc_value *map, const char *key, const char *name);

#endif
