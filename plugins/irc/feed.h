/* What the adapter tells the host: messages and notices, in order and within a bound. */
#ifndef PLUGINS_IRC_FEED_H
#define PLUGINS_IRC_FEED_H

#include "plugins/kit/poster.h"

typedef struct irc_feed irc_feed;

irc_feed *feed_new(ndfc_plugin *plugin, kit_poster *poster);
void feed_free(irc_feed *feed); /* in the stop function */

/* IRC messages have no id and are never sent twice, so a strictly rising time serves as one. */
char *feed_new_id(irc_feed *feed);

void feed_post_take(irc_feed *feed, ndfc_value *params);

/* `muted` and `unmuted` are passed on only when they are news to the host. */
void feed_notify(irc_feed *feed, const ndfc_value *params);

#endif
