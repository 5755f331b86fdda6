/* Who is in the bot's channels and with what rank, followed from what the server says. Pure. */
#ifndef PLUGINS_IRC_ROSTER_H
#define PLUGINS_IRC_ROSTER_H

#include <ndfc/value.h>

#include "plugins/irc/line.h"
#include "plugins/irc/names.h"

typedef struct irc_roster irc_roster;

irc_roster *roster_new(void); /* for one connection */
void roster_free(irc_roster *roster);

/* Takes note of any line, and gives a list of the params of `notify` that it calls for. `muted` or
 * `unmuted` comes whenever that may have changed, so it may repeat the one before. */
ndfc_value *roster_read(irc_roster *roster, const irc_line *line, const char *own_nick);

irc_casing roster_casing(const irc_roster *roster);

/* Adds `sender_role` and `mentions` to a message that was said in `channel`. */
void roster_describe(const irc_roster *roster, ndfc_value *message, const char *channel,
                     const char *own_nick);

#endif
