#include "plugins/kit/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "proto/prefix.h"

char *kit_folder_path(const ndfc_value *setup, const char *given)
{
    const char *home = getenv("HOME");
    const char *start = ndfc_get_text(setup, "config_dir");
    if (home && has_prefix(given, "~/"))
        return ndfc_format("%s%s", home, given + 1);
    return *given && *given != '/' && *start ? ndfc_format("%s/%s", start, given)
                                             : ndfc_strdup(given);
}

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

/* A path keeps its zero byte, so that it can be used as it is. One that is no regular file is
 * listed too: reading it then says what is wrong with it. */
static ndfc_value *describe(const char *folder, const FTSENT *entry)
{
    const char *path = entry->fts_path + strlen(folder);
    path += strspn(path, "/");
    struct stat facts = entry->fts_info == FTS_F ? *entry->fts_statp : (struct stat){0};
    double changed = (double)facts.st_ctim.tv_sec + (double)facts.st_ctim.tv_nsec / 1e9;
    return NDFC_MAP({"path", ndfc_bytes(path, strlen(path) + 1)}, {"size", ndfc_int(facts.st_size)},
                    {"changed", ndfc_float(changed)},
                    {"is_folder", ndfc_bool(entry->fts_info == FTS_DNR)});
}

static bool walk(const char *folder, FTS *tree, ndfc_value *files, ndfc_error *error)
{
    size_t seen = 0;
    for (FTSENT *entry = fts_read(tree); entry; entry = fts_read(tree)) {
        bool is_folder = entry->fts_info == FTS_D || entry->fts_info == FTS_DC;
        if (entry->fts_info == FTS_DP)
            continue;
        if (entry->fts_level == FTS_ROOTLEVEL && !is_folder)
            return ndfc_fail(error, "cannot read the folder %s: %s", folder,
                             strerror(entry->fts_errno ? entry->fts_errno : ENOTDIR));
        if (seen++ > KIT_MOST_ENTRIES)
            return ndfc_fail(error, "the folder %s holds more than %d files and folders", folder,
                             KIT_MOST_ENTRIES);
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (!is_folder)
            ndfc_push_take(files, describe(folder, entry));
    }
    return true;
}

ndfc_value *kit_folder_list(const char *folder, ndfc_error *error)
{
    FTS *tree = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, by_name);
    if (!tree) {
        ndfc_fail(error, "cannot read the folder \"%s\": %s", folder, strerror(errno));
        return NULL;
    }
    ndfc_value *files = ndfc_list();
    if (!walk(folder, tree, files, error))
        ndfc_replace_take(&files, NULL);
    fts_close(tree);
    return files;
}

static ndfc_value *read_open(int file, size_t largest, size_t wanted, ndfc_error *error)
{
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        ndfc_fail(error, "it is no regular file");
        return NULL;
    }
    size_t size = (size_t)facts.st_size;
    if (size > largest) {
        ndfc_fail(error, "it is too large, at %zu KB; the most is %zu", (size + 1023) / 1024,
                  largest / 1024);
        return NULL;
    }
    size = size < wanted ? size : wanted;
    char *data = ndfc_alloc(size + 1);
    ndfc_value *bytes = read(file, data, size) == (ssize_t)size ? ndfc_bytes(data, size) : NULL;
    if (!bytes)
        ndfc_fail(error, "it cannot be read to its end");
    free(data);
    return bytes;
}

/* Opening a pipe must not wait. */
ndfc_value *kit_folder_read(const char *folder, const char *path, size_t largest, size_t wanted,
                            ndfc_error *error)
{
    char *whole_path = ndfc_format("%s/%s", folder, path);
    int file = open(whole_path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        ndfc_fail(error, "%s", strerror(errno));
    free(whole_path);
    if (file < 0)
        return NULL;
    ndfc_value *bytes = read_open(file, largest, wanted, error);
    close(file);
    return bytes;
}
