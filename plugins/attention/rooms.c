#include "plugins/attention/rooms.h"

#include <stdlib.h>

#include <ndfc/text.h>
#include <uthash.h>

/* The table keeps them in the order in which they were added. */
typedef struct kept_room {
    char *stream;
    room room;
    UT_hash_handle hh;
} kept_room;

static size_t bytes_of(const kept_room *kept)
{
    return sizeof *kept + strlen(kept->stream) + kept->room.bytes;
}

static room remove_kept(rooms *rooms, kept_room *kept)
{
    room room = kept->room;
    rooms->bytes -= bytes_of(kept);
    HASH_DEL(rooms->kept, kept);
    free(kept->stream);
    free(kept);
    return room;
}

static void shrink(rooms *rooms, size_t most_bytes)
{
    while (rooms->bytes > most_bytes) {
        room oldest = remove_kept(rooms, rooms->kept);
        room_clear(&oldest);
    }
}

room rooms_remove(rooms *rooms, const char *stream)
{
    kept_room *kept = NULL;
    HASH_FIND_STR(rooms->kept, stream, kept);
    return kept ? remove_kept(rooms, kept) : (room){0};
}

void rooms_add_take(rooms *rooms, const char *stream, room room)
{
    if (!room.view) {
        room_clear(&room);
        return;
    }
    kept_room *kept = ndfc_alloc(sizeof *kept);
    *kept = (kept_room){ndfc_strdup(stream), room};
    HASH_ADD_KEYPTR(hh, rooms->kept, kept->stream, strlen(stream), kept);
    rooms->bytes += bytes_of(kept);
    shrink(rooms, ROOMS_MAX_BYTES);
}

void rooms_clear(rooms *rooms)
{
    shrink(rooms, 0);
}
