#include "plugins/mcp/watchdog.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    GRACE_MS = 350, /* the SDK gives a plugin a second to stop, and we may wait twice */
    CANNOT_RUN = 127,
    BY_SIGNAL = 128,
};

/* Starts the server in a process group of its own, so that signals reach its children too. */
static int spawn(char *const *command, pid_t *server)
{
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    int problem = posix_spawnp(server, command[0], NULL, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    return problem;
}

/* Does not reap the server, so that no other process can be given its group's id. */
static bool has_exited(pid_t server)
{
    siginfo_t end = {0};
    waitid(P_PID, (id_t)server, &end, WEXITED | WNOHANG | WNOWAIT);
    return end.si_pid == server;
}

static void wait_for_exit_or_release(pid_t server, int signals)
{
    struct pollfd watched[] = {{WATCHDOG_LIFELINE, POLLIN, 0}, {signals, POLLIN, 0}};
    struct signalfd_siginfo signal = {.ssi_signo = SIGCHLD};
    while (signal.ssi_signo == SIGCHLD && !has_exited(server)) {
        poll(watched, 2, -1);
        if (watched[0].revents || read(signals, &signal, sizeof signal) < 0)
            return;
    }
}

static void wait_grace_period(pid_t server)
{
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    if (!has_exited(server))
        sigtimedwait(&child, NULL, &(struct timespec){.tv_nsec = GRACE_MS * 1000L * 1000L});
}

int watchdog_run(char *const *command)
{
    prctl(PR_SET_NAME, "mcp-watchdog");
    fcntl(WATCHDOG_LIFELINE, F_SETFD, FD_CLOEXEC);
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGHUP);
    sigprocmask(SIG_BLOCK, &awaited, NULL);

    pid_t server = 0;
    int problem = spawn(command, &server);
    if (problem) {
        fprintf(stderr, "cannot run %s: %s\n", command[0], strerror(problem));
        return CANNOT_RUN;
    }
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    wait_for_exit_or_release(server, signalfd(-1, &awaited, 0));

    /* The order that MCP asks for: its input has closed, then SIGTERM, then SIGKILL. */
    wait_grace_period(server);
    kill(-server, SIGTERM);
    wait_grace_period(server);
    kill(-server, SIGKILL);
    kill(server, SIGKILL);
    int status = 0;
    waitpid(server, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : BY_SIGNAL + WTERMSIG(status);
}
