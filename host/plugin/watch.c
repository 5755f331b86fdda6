#include "plugin/watch.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include <utlist.h>
#include <uv.h>

#include "base/log.h"

enum {
    QUIET_MS = 150
};

/* It is the folder that is watched, since editors and linkers replace a file with a new one. */
typedef struct watched {
    uv_fs_event_t folder;
    watch *watch;
    char *name;
    struct watched *next;
} watched;

struct watch {
    host_clock *clock;
    watched *files;
    timer *quiet;
    void (*changed)(void *context);
    void *context;
};

static void on_quiet(void *context)
{
    watch *watch = context;
    watch->quiet = NULL;
    watch->changed(watch->context);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status)
{
    (void)events;
    const watched *file = (watched *)handle;
    if (status == 0 && name && strcmp(name, file->name) == 0)
        clock_arm(file->watch->clock, &file->watch->quiet, QUIET_MS, on_quiet, file->watch);
}

static void add_file(watch *watch, uv_loop_t *loop, const char *given)
{
    char *path = realpath(given, NULL);
    if (!path)
        return;
    watched *file = ndfc_alloc(sizeof *file);
    file->watch = watch;
    file->name = ndfc_strdup(basename(path));
    LL_PREPEND(watch->files, file);
    uv_fs_event_init(loop, &file->folder);
    int result = uv_fs_event_start(&file->folder, on_event, dirname(path), 0);
    if (result != 0)
        log_warning("cannot watch %s: %s", given, uv_strerror(result));
    free(path);
}

watch *watch_new(uv_loop_t *loop, host_clock *clock, const ndfc_value *files,
                 void (*changed)(void *context), void *context)
{
    watch *watch = ndfc_alloc(sizeof *watch);
    *watch = (struct watch){.clock = clock, .changed = changed, .context = context};
    for (size_t i = 0; i < ndfc_count(files); i++)
        add_file(watch, loop, ndfc_as_text(ndfc_at(files, i)));
    return watch;
}

static void release(uv_handle_t *handle)
{
    watched *file = (watched *)handle;
    free(file->name);
    free(file);
}

void watch_free(watch *watch)
{
    if (!watch)
        return;
    clock_cancel(watch->clock, &watch->quiet);
    for (watched *file = watch->files; file; file = file->next)
        uv_close((uv_handle_t *)&file->folder, release);
    free(watch);
}
