/* ndfc-host: a daemon that holds conversations for a language model, and its command line.
 *
 * A tour, following one message:
 *
 *   cli/      reads the arguments and runs a subcommand, or else the daemon.
 *   daemon/   locks the state folder, opens the parts below and runs the one loop that they share.
 *   plugin/   starts each plugin and keeps it running. An adapter posts the message to control.c.
 *   store/    commits it, and only then is the post answered.
 *   chat/     takes its conversation through WAIT_USER, MODEL_TURN, TOOL_EXEC and FOLLOW_UP.
 *   hook/     offers each step to the plugins that subscribe, and rules on those that fail;
 *             plugin/dispatcher.c carries the calls.
 *   llm/      asks the model.
 *   chat/     stores the reply in the outbox, and hands it to the adapter.
 *
 * config/ turns the ini file into checked values. base/ has the clock, dice, log and paths. */
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "cli/cli.h"

/* Were one closed, a socket or the database would get its number, and libuv aborts on that. */
static void fill_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

int main(int argc, char **argv)
{
    /* Where huge pages are the default, each thread's heap would start at 2 MiB. */
    prctl(PR_SET_THP_DISABLE, 1L, 0L, 0L, 0L);
    fill_standard_descriptors();
    return cli_main(argc, argv);
}
