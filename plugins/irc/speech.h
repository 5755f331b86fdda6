/* Converts IRC messages to plain text, and plain text to lines that IRC accepts. */
#ifndef PLUGINS_IRC_SPEECH_H
#define PLUGINS_IRC_SPEECH_H

#include <ndfc/value.h>

#include "plugins/irc/line.h"
#include "plugins/irc/roster.h"

/* The params of `post` for a PRIVMSG that reached `own_nick`, or NULL if it is no chat message. */
ndfc_value *speech_read(const irc_line *line, const char *own_nick, const irc_roster *roster,
                        const char *id);

/* A list of texts with no control character, each of which fits a PRIVMSG from `own_nick` to
 * `target` as the server will pass it on. `at` is a nickname to address, or "". */
ndfc_value *speech_lines(const char *text, const char *at, const char *own_nick,
                         const char *target);

#endif
