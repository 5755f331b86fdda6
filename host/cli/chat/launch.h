/* A host that a chat starts because none runs. It stops when the chat does, however that ends. */
#ifndef HOST_CLI_CHAT_LAUNCH_H
#define HOST_CLI_CHAT_LAUNCH_H

#include "cli/chat/console.h"

typedef struct launch launch;

/* Passes on the call's --config, --state-dir, --plugin, --no-default-plugins, --seed and --watch.
 * `platform` is the chat's, and outlives the launch. */
launch *launch_new(cli_call *call, console *console, const char *platform, ndfc_error *error);

/* Waits until the host is ready. If it fails to start, the reason is shown on the console. */
cli_exit launch_await(launch *launch);

/* Whether it logged an error, such as a plugin that did not start, before it was ready. */
bool launch_had_errors(const launch *launch);

void launch_show_log(launch *launch, bool whole);

/* Stops the host and waits for it. Accepts NULL. */
void launch_free(launch *launch);

#endif
