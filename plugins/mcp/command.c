#include "plugins/mcp/command.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "proto/program.h"

bool command_check(const mcp_settings *settings, ndfc_error *error)
{
    const char *program = ndfc_as_text(ndfc_at(settings->command, 0));
    int directory = open(*settings->directory ? settings->directory : ".", O_PATH | O_DIRECTORY);
    if (directory < 0)
        return ndfc_fail(error, "[plugin.mcp.%s] directory: %s", settings->name, strerror(errno));
    bool is_found = strchr(program, '/') ? faccessat(directory, program, X_OK, 0) == 0
                                         : program_is_on_path(directory, program);
    close(directory);
    return is_found || ndfc_fail(error, "[plugin.mcp.%s] command: there is no program %s to run",
                                 settings->name, program);
}
