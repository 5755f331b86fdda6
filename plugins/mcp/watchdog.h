/* A process that stands between the plugin and a server, so that the server and all that it started
 * end with the plugin, even if the plugin is killed and the server ignores its closed input.
 *
 * It is this program, run as `mcp --watchdog COMMAND...`, and holds a pipe from the plugin as
 * descriptor 3. It exits as the server did. */
#ifndef PLUGINS_MCP_WATCHDOG_H
#define PLUGINS_MCP_WATCHDOG_H

#define WATCHDOG_FLAG "--watchdog"

enum {
    WATCHDOG_LIFELINE = 3,
};

int watchdog_run(char *const *command);

#endif
