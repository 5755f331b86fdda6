#include "plugin/watch.h"

#include <dirent.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>
#include <utlist.h>
#include <uv.h>

#include "base/log.h"
#include "proto/items.h"

enum {
    QUIET_MS = 150,
    /* These keep the search short, even for a plugin that lies in a home folder. */
    MOST_DEPTH = 3,
    MOST_FOLDERS = 200,
    MOST_ENTRIES = 10000,
};

/* It is the folder that is watched, since editors and linkers replace a file with a new one. */
typedef struct watched {
    uv_fs_event_t handle;
    watch *watch;
    char *folder;
    char *name; /* NULL for any source file */
    struct watched *next;
} watched;

struct watch {
    uv_loop_t *loop;
    host_clock *clock;
    watched *files;
    watched *folders; /* while it is wide */
    int entries_read; /* by the search that made it wide */
    timer *quiet;
    void (*changed)(void *context);
    void *context;
};

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status);

static void add(watch *watch, watched **list, const char *folder, const char *name)
{
    watched *added = ndfc_alloc(sizeof *added);
    added->watch = watch;
    added->folder = ndfc_strdup(folder);
    added->name = name ? ndfc_strdup(name) : NULL;
    LL_PREPEND(*list, added);
    uv_fs_event_init(watch->loop, &added->handle);
    int result = uv_fs_event_start(&added->handle, on_event, folder, 0);
    if (result != 0)
        log_warning("cannot watch %s/%s: %s", folder, name ? name : "", uv_strerror(result));
}

static void release(uv_handle_t *handle)
{
    watched *closed = (watched *)handle;
    free(closed->folder);
    free(closed->name);
    free(closed);
}

static void close_all(watched *list)
{
    for (watched *each = list; each; each = each->next)
        uv_close((uv_handle_t *)&each->handle, release);
}

/* The wide watch */

static bool is_source(const char *name)
{
    static const char *const endings[] = {".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"};
    const char *ending = strrchr(name, '.');
    return ending && is_among_texts(ending, endings, NDFC_COUNT(endings));
}

static bool has_room_for(const watch *watch, const char *folder)
{
    int count = 0;
    for (const watched *each = watch->folders; each; each = each->next, count++)
        if (strcmp(each->folder, folder) == 0)
            return false;
    return count < MOST_FOLDERS;
}

static bool add_tree(watch *watch, const char *folder, int depth);

/* This and add_tree return whether they have met a source file. */
static bool add_entry(watch *watch, const char *folder, const char *name, int depth)
{
    if (name[0] == '.' || strcmp(name, "node_modules") == 0 || strcmp(name, "site-packages") == 0)
        return false;
    if (is_source(name))
        return true;
    char *path = ndfc_format("%s/%s", folder, name);
    bool found = depth < MOST_DEPTH && add_tree(watch, path, depth + 1);
    free(path);
    return found;
}

static bool add_tree(watch *watch, const char *folder, int depth)
{
    DIR *listing = has_room_for(watch, folder) ? opendir(folder) : NULL;
    if (!listing)
        return false;
    add(watch, &watch->folders, folder, NULL);
    bool found = false;
    const struct dirent *entry;
    while (watch->entries_read++ < MOST_ENTRIES && (entry = readdir(listing)))
        if (entry->d_type != DT_REG || is_source(entry->d_name))
            found |= add_entry(watch, folder, entry->d_name, depth);
    closedir(listing);
    return found;
}

void watch_widen(watch *watch)
{
    if (!watch || watch->folders)
        return;
    watch->entries_read = 0;
    for (const watched *file = watch->files; file; file = file->next)
        add_tree(watch, file->folder, 0);
}

void watch_narrow(watch *watch)
{
    if (!watch)
        return;
    close_all(watch->folders);
    watch->folders = NULL;
}

/* Changes */

static void on_quiet(void *context)
{
    watch *watch = context;
    watch->quiet = NULL;
    watch->changed(watch->context);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status)
{
    (void)events;
    const watched *own = (watched *)handle;
    if (status != 0 || !name)
        return;
    if (own->name ? strcmp(name, own->name) == 0 : add_entry(own->watch, own->folder, name, 0))
        clock_arm(own->watch->clock, &own->watch->quiet, QUIET_MS, on_quiet, own->watch);
}

/* The file itself may be yet to come. Gives NULL if its folder is missing too. */
static char *resolve(const char *file)
{
    char *path = realpath(file, NULL);
    if (path)
        return path;
    char *copy = ndfc_strdup(file);
    const char *slash = strrchr(file, '/');
    char *folder = realpath(dirname(copy), NULL);
    path = folder ? ndfc_format("%s/%s", folder, slash ? slash + 1 : file) : NULL;
    free(folder);
    free(copy);
    return path;
}

/* The old handles close last, so that a folder which stays is never unwatched. */
void watch_set_files(watch *watch, const ndfc_value *files)
{
    watched *old = watch->files;
    watch->files = NULL;
    for (size_t i = 0; i < ndfc_count(files); i++) {
        char *path = resolve(ndfc_as_text(ndfc_at(files, i)));
        if (!path)
            continue;
        char *name = ndfc_strdup(basename(path));
        add(watch, &watch->files, dirname(path), name);
        free(name);
        free(path);
    }
    close_all(old);
}

watch *watch_new(uv_loop_t *loop, host_clock *clock, const ndfc_value *files,
                 void (*changed)(void *context), void *context)
{
    watch *watch = ndfc_alloc(sizeof *watch);
    *watch = (struct watch){.loop = loop, .clock = clock, .changed = changed, .context = context};
    watch_set_files(watch, files);
    return watch;
}

void watch_free(watch *watch)
{
    if (!watch)
        return;
    clock_cancel(watch->clock, &watch->quiet);
    close_all(watch->files);
    close_all(watch->folders);
    free(watch);
}
