/* How a command is written. All but its arguments match in any letter case and width.
 *
 *     /name args      /name@bot args      @bot /name args      bot: /name args */
#ifndef HOST_CHAT_COMMAND_SYNTAX_H
#define HOST_CHAT_COMMAND_SYNTAX_H

#include "config/config.h"

/* Both are NULL for a message that has no such form, or that names another bot. */
typedef struct written_command {
    char *name; /* folded */
    char *args;
} written_command;

written_command command_read(const config *config, const ndfc_value *message);

/* Chinese is written with no spaces, as in /静音30. This moves such a number from the name to the
 * arguments, and gives whether there was one. */
bool written_command_split(written_command *written);
void written_command_clear(written_command *written);

/* Whether it has the form of a command, known or not. */
bool command_has_form(const config *config, const ndfc_value *message);

#endif
