/* ndfc-host reload, plugin add and plugin remove: changing what runs. */
#include <inttypes.h>

#include "cli/client/remote.h"

static cli_exit reload(cli_call *call)
{
    const char *name = cli_argument(call, 0);
    ndfc_value *answer = remote_ask_take(call, "reload", NDFC_MAP({"name", ndfc_text(name)}));
    return cli_done_take(call, answer, "Reloaded %s (pid %" PRId64 ").", name,
                         ndfc_get_int(answer, "pid"));
}

static cli_exit add(cli_call *call)
{
    ndfc_value *answer = remote_add_plugin(call, cli_argument(call, 0));
    return cli_done_take(call, answer, "Added %s (pid %" PRId64 ").", ndfc_get_text(answer, "name"),
                         ndfc_get_int(answer, "pid"));
}

static cli_exit remove_plugin(cli_call *call)
{
    const char *name = cli_argument(call, 0);
    ndfc_value *params = NDFC_MAP({"name", ndfc_text(name)});
    return cli_done_take(call, remote_ask_take(call, "remove_plugin", params), "Removed %s.", name);
}

const cli_command cli_reload = {
    .name = "reload",
    .arguments = "NAME",
    .summary = "Replace a plugin's process, losing no call",
    .details = "If the new process fails, the old one goes on serving.",
    .least = 1,
    .most = 1,
    .json = true,
    .run = reload,
};

const cli_command cli_plugin_add = {
    .name = "plugin add",
    .arguments = "SPEC",
    .summary = "Start a plugin in the running host",
    .details = "SPEC is a bundled plugin's name, a path or a quoted command, run in this folder.\n"
               "It runs until it is removed or the host stops. To keep it, add it to the config.",
    .least = 1,
    .most = 1,
    .json = true,
    .run = add,
};

const cli_command cli_plugin_remove = {
    .name = "plugin remove",
    .arguments = "NAME",
    .summary = "Let a plugin finish its calls, and stop it",
    .least = 1,
    .most = 1,
    .json = true,
    .run = remove_plugin,
};
