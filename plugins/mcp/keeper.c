#include "plugins/mcp/keeper.h"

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
    PATIENCE_MS = 350, /* twice this is within the second that the SDK gives a plugin to stop */
    CANNOT_RUN = 127,
    BY_SIGNAL = 128,
};

/* In a process group of its own, which is what gets signalled. */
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

/* Leaves it unreaped, so that its group's number cannot pass to a stranger. */
static bool has_exited(pid_t server)
{
    siginfo_t end = {0};
    waitid(P_PID, (id_t)server, &end, WEXITED | WNOHANG | WNOWAIT);
    return end.si_pid == server;
}

static void wait_for_exit_or_release(pid_t server, int signals)
{
    struct pollfd watched[] = {{KEEPER_LIFELINE, POLLIN, 0}, {signals, POLLIN, 0}};
    struct signalfd_siginfo signal = {.ssi_signo = SIGCHLD};
    while (signal.ssi_signo == SIGCHLD && !has_exited(server)) {
        poll(watched, 2, -1);
        if (watched[0].revents || read(signals, &signal, sizeof signal) < 0)
            return;
    }
}

static void be_patient(pid_t server)
{
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    if (!has_exited(server))
        sigtimedwait(&child, NULL, &(struct timespec){.tv_nsec = PATIENCE_MS * 1000L * 1000L});
}

int keeper_run(char *const *command)
{
    prctl(PR_SET_NAME, "mcp-keeper");
    fcntl(KEEPER_LIFELINE, F_SETFD, FD_CLOEXEC);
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
    be_patient(server);
    kill(-server, SIGTERM);
    be_patient(server);
    kill(-server, SIGKILL);
    kill(server, SIGKILL);
    int status = 0;
    waitpid(server, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : BY_SIGNAL + WTERMSIG(status);
}
