#include "base/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPEN_FOLDERS = 16
};

char *scratch_new(ndfc_error *error)
{
    const char *temporary = getenv("TMPDIR");
    char *folder = ndfc_format("%s/ndfc-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (mkdtemp(folder))
        return folder;
    ndfc_fail(error, "cannot make the folder %s: %s", folder, strerror(errno));
    free(folder);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void scratch_free(char *folder)
{
    if (folder)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    free(folder);
}
