/* Whom each line is for, by its mentions, its quote and the names of those who spoke before it. */
#ifndef PLUGINS_ATTENTION_ADDRESSEES_H
#define PLUGINS_ATTENTION_ADDRESSEES_H

#include "plugins/attention/room.h"

/* Works out the addressees of the stale lines. `bot_names` are folded. */
void addressees_find(room *room, const ndfc_value *bot_names);

/* Marks the lines whose addressees may change when the first line leaves the room, and when the
 * last has entered it. */
void addressees_note_leaving(room *room);
void addressees_note_entering(room *room);

#endif
