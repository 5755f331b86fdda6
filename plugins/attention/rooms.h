/* The rooms that are kept from one call of the gate to the next. They are only a cache: past a
 * bound on their memory the one that was used longest ago goes, and is read afresh when needed. */
#ifndef PLUGINS_ATTENTION_ROOMS_H
#define PLUGINS_ATTENTION_ROOMS_H

#include "plugins/attention/room.h"

enum {
    ROOMS_MAX_BYTES = 64 * 1024 * 1024
};

/* Start from {0}. */
typedef struct rooms {
    struct kept_room *kept;
    size_t bytes;
} rooms;

/* Hands the stream's room to the caller. It is all zero if there is none. */
room rooms_remove(rooms *rooms, const char *stream);

/* The stream must have none. A room without a view is dropped, since nothing can follow it. */
void rooms_add_take(rooms *rooms, const char *stream, room room);

void rooms_clear(rooms *rooms);

#endif
