#include "plugins/attention/room.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/attention/addressees.h"
#include "plugins/words/timeline.h"

static line *add_line(room *room, const ndfc_value *message)
{
    room->lines = ndfc_resize(room->lines, room->count + 1, sizeof *room->lines);
    line *added = &room->lines[room->count++];
    *added = line_of(message);
    room->bytes += line_bytes(added);
    return added;
}

static void remove_first_line(room *room)
{
    addressees_note_leaving(room);
    room->bytes -= line_bytes(room->lines);
    line_clear(room->lines);
    memmove(room->lines, room->lines + 1, --room->count * sizeof *room->lines);
}

room room_read(const ndfc_value *gate, const ndfc_value *bot_names)
{
    const ndfc_value *unreads = ndfc_get(gate, "unreads");
    ndfc_value *messages = timeline_of(gate);
    size_t total = ndfc_count(messages);
    room room = {.view = total <= ROOM_MAX_LINES ? ndfc_get_int(ndfc_get(gate, "view"), "id") : 0};
    size_t unreads_left = ndfc_count(unreads);
    for (size_t i = 0; i < total; i++) {
        const ndfc_value *message = ndfc_at(messages, i);
        bool is_unread = message == ndfc_at(unreads, ndfc_count(unreads) - unreads_left);
        unreads_left -= is_unread;
        if (total - i > ROOM_MAX_LINES)
            continue;
        line *line = add_line(&room, message);
        line->is_unread = is_unread;
        line->is_fresh = is_unread && (int64_t)unreads_left < ndfc_get_int(gate, "fresh");
    }
    ndfc_free(messages);
    addressees_find(&room, bot_names);
    return room;
}

static int64_t count_unread(const room *room)
{
    int64_t count = 0;
    for (size_t i = 0; i < room->count; i++)
        count += room->lines[i].is_unread;
    return count;
}

/* Moves the oldest `count` unread lines into history. The host puts them at the history's end, so
 * this returns false if a line that was history already follows one of them. */
static bool move_to_history(room *room, int64_t count)
{
    bool has_moved = false;
    for (size_t i = 0; i < room->count; i++) {
        line *line = &room->lines[i];
        if (!line->is_unread && has_moved)
            return false;
        if (line->is_unread && count-- > 0) {
            line->is_unread = false;
            has_moved = true;
        }
    }
    return true;
}

/* Whether timeline_of would still put the history before each unread line that now follows it. */
static bool is_in_order(const room *room)
{
    const line *unread = NULL;
    for (size_t i = room->count; i-- > 0;) {
        const line *line = &room->lines[i];
        if (line->is_unread)
            unread = line;
        else if (unread && !unread->is_fresh && line->time > unread->time)
            return false;
    }
    return true;
}

bool room_follow(room *room, const ndfc_value *gate, const ndfc_value *bot_names)
{
    const ndfc_value *view = ndfc_get(gate, "view");
    if (!room->view || room->view != ndfc_get_int(view, "follows"))
        return false;
    room->view = ndfc_get_int(view, "id");
    for (size_t i = 0; i < room->count; i++)
        room->lines[i].is_fresh = false;
    const ndfc_value *fresh = ndfc_get_int(gate, "fresh") ? ndfc_get(gate, "latest") : NULL;
    for (size_t i = 0; i < ndfc_count(fresh); i++) {
        line *line = add_line(room, ndfc_at(fresh, i));
        line->is_unread = line->is_fresh = true;
        addressees_note_entering(room);
    }
    if (!move_to_history(room, count_unread(room) - ndfc_get_int(view, "unread_count")))
        return false;
    int64_t most = count_unread(room) + ndfc_get_int(view, "history_limit");
    while ((int64_t)room->count > most && !room->lines[0].is_unread)
        remove_first_line(room);
    if ((int64_t)room->count > most || room->count > ROOM_MAX_LINES || !is_in_order(room))
        return false;
    addressees_find(room, bot_names);
    return true;
}

void room_clear(room *room)
{
    for (size_t i = 0; i < room->count; i++)
        line_clear(&room->lines[i]);
    free(room->lines);
    *room = (struct room){0};
}
