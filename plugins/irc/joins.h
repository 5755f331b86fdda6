/* Keeps the bot in its channels for the length of one connection. A channel that it is not in is
 * asked for again, with a pause that doubles up to four times `timeout_ms`. */
#ifndef PLUGINS_IRC_JOINS_H
#define PLUGINS_IRC_JOINS_H

#include "plugins/irc/line.h"
#include "plugins/irc/names.h"
#include "plugins/irc/settings.h"

typedef struct irc_joins irc_joins;

typedef struct joins_handlers {
    void (*ask)(void *context, const char *channel, const char *key);
    void (*on_change)(void *context); /* of what joins_troubles gives */
} joins_handlers;

/* Asks for every channel. */
irc_joins *joins_new(ndfc_plugin *plugin, const irc_settings *settings,
                     const joins_handlers *handlers, void *context);
void joins_free(irc_joins *joins);

void joins_read(irc_joins *joins, const irc_line *line, const char *own_nick, irc_casing casing);

/* "; not in #tea: why" for each such channel. free() the result. */
char *joins_troubles(const irc_joins *joins);

#endif
