/* --help, made from the commands' definitions. `commands` ends with NULL. */
#ifndef HOST_CLI_HELP_H
#define HOST_CLI_HELP_H

#include "cli/cli.h"

/* Prints a command's usage, its flags, and the commands whose names start with its own. */
void help_command(const cli_command *command, const cli_command *const *commands);

/* Prints the commands whose first word is `group`. */
void help_group(const char *group, const cli_command *const *commands);

/* Whether `group` is the first of the command's two words. "" holds every subcommand. */
bool help_in_group(const cli_command *command, const char *group);

#endif
