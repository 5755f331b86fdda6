/* A plugin's `call_platform` as one line for the server. */
#ifndef PLUGINS_IRC_COMMAND_H
#define PLUGINS_IRC_COMMAND_H

#include <ndfc/value.h>

/* `ACTION target arg :last arg`, to free(), or NULL. `params` may hold a list `args`, and a
 * `target` to stand in place of the one given, or "" for none. Whatever they hold, the server reads
 * one command with just those parameters. */
char *command_line(const char *action, const ndfc_value *params, const char *target,
                   ndfc_error *error);

#endif
