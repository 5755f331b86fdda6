/* Which conversation an event belongs to. Many events do not say: a member joins a guild and no
 * channel, and a deletion or the bot's own message in a private channel names nobody else. So what
 * earlier events have shown is remembered.
 *
 * A route is what a call needs to reach a conversation: `channel_id`, and maybe `guild_id` and
 * `referrer`. */
#ifndef PLUGINS_SATORI_CHATS_H
#define PLUGINS_SATORI_CHATS_H

#include "plugins/satori/recent.h"

/* {stream_id, chat_type}, or NULL if there is no telling. */
ndfc_value *chats_find(recent *known, const ndfc_value *account, const ndfc_value *event);

ndfc_value *chats_route_of(const ndfc_value *event);

/* Remembers the route, without its referrer, if it has a channel. */
void chats_learn(recent **known, const char *stream_id, const ndfc_value *route);
const ndfc_value *chats_route(recent *known, const char *stream_id);

/* Whether the host can store a value of the server's choosing inside a message or a notice. */
bool chats_can_keep(const ndfc_value *value);

/* A resource such as "user". Servers should lift it out of the event's message, but not all do. */
const ndfc_value *chats_part(const ndfc_value *event, const char *name);

#endif
