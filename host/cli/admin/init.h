/* The user's first config, which `init` and `console` write. */
#ifndef HOST_CLI_ADMIN_INIT_H
#define HOST_CLI_ADMIN_INIT_H

#include "cli/cli.h"

/* The file that --config or $NDFC_CONFIG names, or else the user's. It need not exist. */
char *init_file(const cli_call *call);

/* Writes the shipped config there, with what the call's flags set. A failure is reported. */
cli_exit init_write(const cli_call *call, const char *file);

#endif
