/* ndfc-host backup */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "base/paths.h"
#include "cli/client/remote.h"
#include "cli/output/display.h"

/* If `given` is a folder, the copy goes into it, named after the current time. */
static char *destination(const char *given)
{
    struct stat found;
    char *path = paths_absolute(given);
    if (stat(path, &found) != 0 || !S_ISDIR(found.st_mode))
        return path;
    char stamp[32];
    struct tm parts;
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime_r(&now, &parts));
    char *file = ndfc_format("%s/ndfc-%s.db", path, stamp);
    free(path);
    return file;
}

static cli_exit copy(cli_call *call, store *store, const char *path)
{
    ndfc_error error;
    struct stat written;
    if (!store_backup(store, path, &error))
        return cli_fail("%s", error.text);
    if (stat(path, &written) != 0)
        return cli_fail("cannot find %s again: %s", path, strerror(errno));
    ndfc_value *answer = NDFC_MAP({"file", ndfc_text(path)}, {"bytes", ndfc_int(written.st_size)});
    return cli_done_take(call, answer, "Wrote %s (%s).", path,
                         display_count(written.st_size / 1024, "KiB", "KiB").text);
}

static cli_exit run(cli_call *call)
{
    store *store = remote_store(call);
    if (!store)
        return CLI_FAILED;
    char *path = destination(cli_argument(call, 0));
    cli_exit status = copy(call, store, path);
    free(path);
    return status;
}

const cli_command cli_backup = {
    .name = "backup",
    .arguments = "FILE|FOLDER",
    .summary = "Copy the database, whether or not the host runs",
    .details =
        "The copy is consistent and private to you, and never replaces a file. To restore it,\n"
        "stop the host, move ndfc.db, ndfc.db-wal and ndfc.db-shm out of the state folder, and\n"
        "copy it there as ndfc.db.",
    .least = 1,
    .most = 1,
    .json = true,
    .run = run,
};
