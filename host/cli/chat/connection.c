/* Finding or starting a host. Locks in the state folder decide which chat has a name, and which
 * starts the host. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/paths.h"
#include "cli/chat/session.h"
#include "cli/client/remote.h"

enum {
    LONGEST_NAME = 40,
    MOST_UNNAMED = 100,
    CONNECT_TRIES = 1000,
};

static const char host_lock_name[] = "chat";

/* Locks */

/* Gives the descriptor that holds the lock; or -1, with errno EWOULDBLOCK if another has it. */
static int take_lock(const session *session, const char *name, int kind)
{
    char *folder = paths_state_dir(session->call->state_dir);
    char *path = ndfc_format("%s/%s.lock", folder, name);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    free(path);
    free(folder);
    if (file < 0 || flock(file, kind | LOCK_NB) == 0)
        return file;
    close(file);
    errno = EWOULDBLOCK;
    return -1;
}

static void release_lock(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

static bool claim_take(session *session, char *platform)
{
    free(session->platform);
    session->platform = platform;
    session->name_lock = take_lock(session, platform, LOCK_EX);
    return session->name_lock >= 0 || errno != EWOULDBLOCK;
}

cli_exit connection_claim_platform(session *session, const char *name)
{
    static const char allowed[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
    if (name && (!*name || name[strspn(name, allowed)] || strlen(name) > LONGEST_NAME))
        return cli_misuse(session->call,
                          "a chat's NAME is 1 to %d letters, digits, - or _. To send "
                          "one message, pipe it in: echo hello | ndfc-host chat",
                          LONGEST_NAME);
    ndfc_error error;
    char *folder = paths_state_dir(session->call->state_dir);
    bool made = paths_make_folder(folder, &error);
    free(folder);
    if (!made)
        return cli_fail("%s", error.text);

    bool free_name = claim_take(session, name ? ndfc_format("tty-%s", name) : ndfc_strdup("tty"));
    for (int number = 2; !name && !free_name && number <= MOST_UNNAMED; number++)
        free_name = claim_take(session, ndfc_format("tty-%d", number));
    if (!free_name)
        return cli_fail("the chat %s is open in another terminal", session->platform);
    if (session->name_lock < 0)
        return cli_fail("cannot write in the state folder: %s", strerror(errno));
    return CLI_OK;
}

/* The host */

static cli_exit start_host(session *session)
{
    ndfc_error error;
    session->launch = launch_new(session->call, session->console, session->platform, &error);
    if (!session->launch)
        return cli_fail("%s", error.text);
    launch_show_log(session->launch, session->whole_log);
    cli_exit status = launch_await(session->launch);
    session->failed = session->failed || launch_had_errors(session->launch);
    return status;
}

/* Of several chats that find no host, one starts it and the others wait for it. */
static cli_exit find_host(session *session)
{
    session->shares_host = false;
    while (!remote_control(session->call, NULL)) {
        session->host_lock = take_lock(session, host_lock_name, LOCK_EX);
        if (session->host_lock >= 0 || errno != EWOULDBLOCK)
            return start_host(session);
        if (console_is_stopped(session->console))
            return CLI_FAILED;
        console_pause(session->console);
    }
    int probe = take_lock(session, host_lock_name, LOCK_SH);
    session->shares_host = probe < 0 && errno == EWOULDBLOCK;
    release_lock(&probe);
    return CLI_OK;
}

static cli_exit join_host(session *session)
{
    static const char *const for_a_start[] = {"no-default-plugins", "seed", "watch"};
    const ndfc_value *flags = session->call->flags;
    for (size_t i = 0; i < NDFC_COUNT(for_a_start); i++)
        if (ndfc_has(flags, for_a_start[i]))
            console_remark(session->console, STYLE_WARNING,
                           "A host is running already, so --%s has no effect.", for_a_start[i]);

    const ndfc_value *specs = ndfc_get(flags, "plugin");
    for (size_t i = 0; i < ndfc_count(specs); i++) {
        ndfc_value *added = remote_add_plugin(session->call, ndfc_as_text(ndfc_at(specs, i)));
        if (!added)
            return CLI_FAILED;
        ndfc_push(session->added_plugins, ndfc_get(added, "name"));
        ndfc_free(added);
    }
    return CLI_OK;
}

cli_exit connection_open(session *session)
{
    ndfc_error error = {"interrupted"};
    bool shared_host = session->shares_host;
    /* A chat that uses another chat's host tries again, since that chat may be exiting. */
    for (int tries = 0; tries < CONNECT_TRIES && !console_is_stopped(session->console); tries++) {
        connection_close(session);
        cli_exit status = find_host(session);
        if (status != CLI_OK)
            return status;
        if (adapter_attach(session, &error))
            return session->launch ? CLI_OK : join_host(session);
        shared_host = shared_host || session->shares_host;
        if (!shared_host || session->launch)
            break;
        console_pause(session->console);
    }
    adapter_detach(session);
    session->shares_host = false;
    talk_fail(session, "%s", error.text);
    return CLI_FAILED;
}

void connection_close(session *session)
{
    adapter_detach(session);
    for (size_t i = 0; i < ndfc_count(session->added_plugins); i++) {
        ndfc_value *params = NDFC_MAP({"name", ndfc_share(ndfc_at(session->added_plugins, i))});
        ndfc_free(remote_try_take(session->call, "remove_plugin", params, NULL));
    }
    ndfc_replace_take(&session->added_plugins, ndfc_list());
    launch_free(session->launch);
    session->launch = NULL;
    release_lock(&session->host_lock);
}
