#include "plugins/web/host_death.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum {
    KILL_SWITCH = 3, /* the pipe whose closing sends the signal; see host/plugin/child.c */
    GRACE_SECONDS = 3,
};

/* The signal may also come from an operator, while the host lives. */
static void on_continued(int number)
{
    (void)number;
    int saved = errno;
    if (poll(&(struct pollfd){KILL_SWITCH}, 1, 0) > 0)
        alarm(GRACE_SECONDS);
    errno = saved;
}

/* SIGCONT takes the place of SIGKILL because it is the only other signal that a stopped process
 * acts on. A plugin that was started by hand has no kill switch. */
void host_death_allow_last_responses(void)
{
    if (fcntl(KILL_SWITCH, F_GETSIG) != SIGKILL)
        return;
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = on_continued, .sa_flags = SA_RESTART},
              NULL);
    fcntl(KILL_SWITCH, F_SETSIG, SIGCONT);
}
