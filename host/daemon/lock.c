#include "daemon/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/paths.h"

/* A folder that is shared on purpose, such as /tmp, keeps its mode. */
static void make_private(const char *folder)
{
    struct stat facts;
    if (stat(folder, &facts) != 0 || (facts.st_mode & 077) == 0)
        return;
    if (facts.st_uid != geteuid() || (facts.st_mode & S_ISVTX) || chmod(folder, 0700) != 0)
        log_warning("the state folder %s is open to other users; give the host one of its own",
                    folder);
}

/* A restored backup may have any mode, and SQLite gives the same to its other files. */
static void make_database_private(const char *folder)
{
    char *path = ndfc_format("%s/" PATHS_DATABASE, folder);
    struct stat facts;
    if (stat(path, &facts) == 0 && (facts.st_mode & 077) && chmod(path, facts.st_mode & 0700) != 0)
        log_warning("the database %s is open to other users: %s", path, strerror(errno));
    free(path);
}

/* A record lock, since a child does not inherit it and the kernel tells who holds it. */
static bool take_lock(int descriptor, const char *folder, ndfc_error *error)
{
    struct flock whole = {.l_type = F_WRLCK};
    if (fcntl(descriptor, F_SETLK, &whole) == 0)
        return true;
    if ((errno != EAGAIN && errno != EACCES) || fcntl(descriptor, F_GETLK, &whole) != 0)
        return ndfc_fail(error, "cannot lock the state folder %s: %s", folder, strerror(errno));
    return ndfc_fail(error,
                     "another ndfc-host (process %d) is already running on the state folder %s: "
                     "stop it, or give this one another --state-dir",
                     (int)whole.l_pid, folder);
}

int lock_state_dir(const char *folder, ndfc_error *error)
{
    if (!paths_make_folder(folder, error))
        return -1;
    char *path = ndfc_format("%s/" PATHS_LOCK, folder);
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0)
        ndfc_fail(error, "cannot write in the state folder %s: %s", folder, strerror(errno));
    free(path);
    if (descriptor < 0)
        return -1;
    if (!take_lock(descriptor, folder, error)) {
        close(descriptor);
        return -1;
    }
    make_private(folder);
    make_database_private(folder);
    return descriptor;
}
