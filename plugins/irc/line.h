/* One line from an IRC server: `@tags :nick!user@host COMMAND param :last param`. */
#ifndef PLUGINS_IRC_LINE_H
#define PLUGINS_IRC_LINE_H

#include <stddef.h>

enum {
    IRC_MAX_PARAMS = 15,
};

/* No field is NULL. One that the line lacks is "". */
typedef struct irc_line {
    const char *nick; /* or the server's name */
    const char *command;
    const char *params[IRC_MAX_PARAMS];
    const char *last;
    size_t count;
} irc_line;

/* Cuts `text`, which has no line end, into the pieces that the result points to. */
irc_line irc_line_read(char *text);

#endif
