/* Reading a command's words into a cli_call. Flags may stand anywhere, as `--name value` or
 * `--name=value`, and are never abbreviated; `--` ends them. */
#ifndef HOST_CLI_FLAGS_H
#define HOST_CLI_FLAGS_H

#include "cli/cli.h"

/* A command's own flags and then the shared ones, by index; NULL after the last. */
const cli_flag *flags_at(const cli_command *command, size_t index);

/* `words` is a list of texts. Fills in the call of the command that it names. */
bool flags_read(cli_call *call, const ndfc_value *words, ndfc_error *error);

/* Reads a whole number from 0. */
bool flags_number(const char *text, int64_t *number);

#endif
