/* The latest messages of a group, each with whom it is for. A room that has followed the gate from
 * view to view is the same as one that is read afresh from the last of them. */
#ifndef PLUGINS_ATTENTION_ROOM_H
#define PLUGINS_ATTENTION_ROOM_H

#include "plugins/attention/line.h"

enum {
    ROOM_MAX_LINES = 200
};

typedef struct room {
    line *lines; /* oldest first */
    size_t count;
    size_t bytes;
    int64_t view; /* the id of the view that it holds, or 0 if it holds only a part of one */
} room;

/* `gate` is the params of `preprocess`, and `bot_names` are folded. */
room room_read(const ndfc_value *gate, const ndfc_value *bot_names);

/* Brings the room up to the gate's `view`, from its `latest` alone. If it cannot, this returns
 * false and the room is fit only to be cleared. */
bool room_follow(room *room, const ndfc_value *gate, const ndfc_value *bot_names);

void room_clear(room *room);

#endif
