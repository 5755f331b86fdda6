/* An event's way from a client to the host.
 *
 * Most are posted at once. One that has questions for the client (reader.h) keeps its place in the
 * conversation, and asks them when it is next. So a conversation's order holds, and it has the
 * answers for only one message in memory. Every question has a deadline, which also runs while the
 * adapter has stopped reading because the host is behind. */
#ifndef PLUGINS_ONEBOT_EVENTS_H
#define PLUGINS_ONEBOT_EVENTS_H

#include "plugins/kit/poster.h"
#include "plugins/onebot/lookups.h"

typedef struct events events;

events *events_new(ndfc_plugin *plugin, kit_poster *poster, lookups *lookups);
void events_free(events *self); /* in the stop function, before kit_poster_free */

void events_add(events *self, origin from, const ndfc_value *event);

/* Posts every waiting event with what it has. Call it once no question is open. */
void events_finish(events *self);

#endif
