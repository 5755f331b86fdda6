#include "plugins/mcp/program.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_on_path(int directory, const char *program)
{
    const char *path = getenv("PATH");
    char *folders = ndfc_strdup(path ? path : "/bin:/usr/bin");
    bool is_found = false;
    for (char *rest = folders; rest && !is_found;) {
        const char *folder = strsep(&rest, ":");
        char *file = ndfc_format("%s/%s", *folder ? folder : ".", program);
        is_found = faccessat(directory, file, X_OK, 0) == 0;
        free(file);
    }
    free(folders);
    return is_found;
}

bool program_check(const mcp_settings *settings, ndfc_error *error)
{
    const char *program = ndfc_as_text(ndfc_at(settings->command, 0));
    int directory = open(*settings->directory ? settings->directory : ".", O_PATH | O_DIRECTORY);
    if (directory < 0)
        return ndfc_fail(error, "[plugin.mcp.%s] directory: %s", settings->name, strerror(errno));
    bool is_found = strchr(program, '/') ? faccessat(directory, program, X_OK, 0) == 0
                                         : is_on_path(directory, program);
    close(directory);
    return is_found || ndfc_fail(error, "[plugin.mcp.%s] command: there is no program %s to run",
                                 settings->name, program);
}
