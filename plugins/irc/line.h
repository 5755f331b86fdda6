/* One line from an IRC server: `@tags :nick!user@host COMMAND param :last param`. */
#ifndef PLUGINS_IRC_LINE_H
#define PLUGINS_IRC_LINE_H

#include <stddef.h>

enum {
    IRC_MAX_PARAMS = 15,
    /* The standard's error numerics. Servers put their own among and above them. */
    IRC_FIRST_ERROR = 400,
    IRC_LAST_ERROR = 599,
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

int irc_line_number(const irc_line *line); /* of a numeric, or 0 */

#endif
