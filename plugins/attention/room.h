/* The latest messages of a group, each with whom it is for. It is read afresh from each call of the
 * gate, so nothing of it outlasts a reset, a recall or an erasure. */
#ifndef PLUGINS_ATTENTION_ROOM_H
#define PLUGINS_ATTENTION_ROOM_H

#include <ndfc/value.h>

#include "plugins/attention/names.h"

enum {
    ROOM_MAX_LINES = 200,
    ROOM_MAX_ADDRESSEES = 8,
};

typedef struct line {
    const ndfc_value *message;
    const char *sender; /* the id */
    double time;
    bool is_bots;
    bool is_command; /* for another bot, as "!weather" is */
    bool is_unread;
    bool is_fresh;

    bool mentions_bot; /* or replies to it */
    naming names_bot;
    naming names_others;                 /* a mention or a quote is sure */
    const char *to[ROOM_MAX_ADDRESSEES]; /* the ids of those of them who are known */
    size_t to_count;
} line;

typedef struct room {
    ndfc_value *messages;
    line *lines; /* oldest first */
    size_t count;
} room;

/* `gate` is the params of `preprocess`, and `bot_names` are folded. */
room room_read(const ndfc_value *gate, const ndfc_value *bot_names);
void room_clear(room *room);

bool line_is_to(const line *line, const char *id);
bool line_is_to_bot(const line *line);
bool line_is_from(const line *line, const char *id);

#endif
