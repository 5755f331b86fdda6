/* How far the host has come in each of the latest conversations. Pure.
 *
 * The bookmarks are a map by channel, the latest last, of {stream_id, after, gaps}. The host has
 * every message up to the id `after`. `gaps` counts the sessions that have begun since the
 * channel's history was last read: until it is 0 again, a message after that id may be missing. */
#ifndef PLUGINS_DISCORD_BOOKMARKS_H
#define PLUGINS_DISCORD_BOOKMARKS_H

#include "plugins/discord/chat.h"

/* Notes a message that is on its way to the host. True if its conversation had no bookmark. */
bool bookmarks_note(ndfc_value **bookmarks, const char *stream_id, const ndfc_value *message);

/* The host has it now. */
void bookmarks_move(ndfc_value *bookmarks, const char *channel, const char *message_id);

void bookmarks_open_gap(ndfc_value *bookmarks);

/* The host has the history that was asked for when the count was `gaps`. */
void bookmarks_close_gaps(ndfc_value *bookmarks, const char *channel, int64_t gaps);

#endif
