/* ndfc-host with no command. */
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "cli/cli.h"
#include "daemon/daemon.h"

/* Asks for SIGTERM when the parent exits, and only then checks that it has not exited already. */
static bool follow_parent(int64_t parent)
{
    return prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent;
}

static cli_exit run(cli_call *call)
{
    if (ndfc_get_bool(call->flags, "version")) {
        puts("ndfc-host " NDFC_VERSION);
        return CLI_OK;
    }
    if (ndfc_has(call->flags, "parent") && !follow_parent(ndfc_get_int(call->flags, "parent")))
        return cli_fail("the process named by --parent did not start this one, or has ended");
    const daemon_options options = {
        .config_file = call->config_file,
        .state_dir = call->state_dir,
        .plugins = ndfc_get(call->flags, "plugin"),
        .no_default_plugins = ndfc_get_bool(call->flags, "no-default-plugins"),
        .has_seed = ndfc_has(call->flags, "seed"),
        .seed = (uint64_t)ndfc_get_int(call->flags, "seed"),
        .watch = ndfc_get_bool(call->flags, "watch"),
    };
    return (cli_exit)daemon_run(&options);
}

static const cli_flag flags[] = {
    {"plugin", CLI_LIST, "SPEC", "Run this too: a bundled name, a path or a quoted command"},
    {"no-default-plugins", CLI_SWITCH, NULL, "Leave out the plugins of [host] plugins"},
    {"seed", CLI_NUMBER, "N", "Make every die repeatable"},
    {"watch", CLI_SWITCH, NULL, "Reload a plugin when its files change"},
    {"parent", CLI_NUMBER, "PID", "Stop when this process, which starts the host, ends"},
    {"version", CLI_SWITCH, NULL, "Show the version"},
    {0},
};

const cli_command cli_daemon = {
    .name = "",
    .arguments = "| COMMAND [FLAG]... [ARGUMENT]...",
    .summary = "A host for LLM chat bots",
    .details = "With no command it runs in the foreground and logs on stderr. SIGHUP reads the\n"
               "config again and SIGTERM stops it. To begin, run `ndfc-host console`, or\n"
               "`ndfc-host chat` for the terminal. Each command has its own --help.",
    .flags = flags,
    .run = run,
};
