/* The process_env of process.h. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "plugin/process.h"

enum {
    LONGEST_FOLDER = 80, /* leaves room for a name in the 107 bytes of a socket address */
};

process_env *process_env_new(struct uv_loop_s *loop, host_clock *clock, const char *folder,
                             ndfc_error *error)
{
    int descriptor = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        ndfc_fail(error, "cannot open %s: %s", folder, strerror(errno));
        return NULL;
    }
    char *path = paths_absolute(folder);
    if (strlen(path) > LONGEST_FOLDER) {
        free(path);
        path = ndfc_format("/proc/%d/fd/%d", (int)getpid(), descriptor);
    }
    process_env *env = ndfc_alloc(sizeof *env);
    *env = (process_env){
        .loop = loop,
        .clock = clock,
        .folder = path,
        .control_path = ndfc_format("%s/" PATHS_CONTROL, path),
        .events_path = ndfc_format("%s/" PATHS_EVENTS, path),
        .descriptor = descriptor,
    };
    return env;
}

void process_env_free(process_env *env)
{
    if (!env)
        return;
    close(env->descriptor);
    free(env->folder);
    free(env->control_path);
    free(env->events_path);
    free(env);
}
