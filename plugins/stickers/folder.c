#include "plugins/stickers/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ndfc/media.h>
#include <ndfc/text.h>

#include "plugins/stickers/meanings.h"
#include "plugins/stickers/tags.h"

enum {
    LARGEST_TAGS = 4 * 1024 * 1024,
    MOST_MEANINGS = 32, /* of one picture */
};

/* Listing */

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

/* A path keeps its zero byte, so that it can be used as it is. One that is no regular file is
 * listed too: reading it then says what is wrong with it. */
static ndfc_value *describe(const folder *folder, const FTSENT *entry)
{
    const char *path = entry->fts_path + strlen(folder->path);
    path += strspn(path, "/");
    struct stat facts = entry->fts_info == FTS_F ? *entry->fts_statp : (struct stat){0};
    double changed = (double)facts.st_ctim.tv_sec + (double)facts.st_ctim.tv_nsec / 1e9;
    return NDFC_MAP({"path", ndfc_bytes(path, strlen(path) + 1)}, {"size", ndfc_int(facts.st_size)},
                    {"changed", ndfc_float(changed)});
}

static bool walk(const folder *folder, FTS *tree, ndfc_value *files, ndfc_error *error)
{
    size_t seen = 0;
    for (FTSENT *entry = fts_read(tree); entry; entry = fts_read(tree)) {
        bool is_folder = entry->fts_info == FTS_D || entry->fts_info == FTS_DC;
        if (entry->fts_info == FTS_DP)
            continue;
        if (entry->fts_level == FTS_ROOTLEVEL && !is_folder)
            return ndfc_fail(error, "cannot read the folder %s: %s", folder->path,
                             strerror(entry->fts_errno ? entry->fts_errno : ENOTDIR));
        if (seen++ > FOLDER_MOST_ENTRIES)
            return ndfc_fail(error, "the folder %s holds more than %d files and folders",
                             folder->path, FOLDER_MOST_ENTRIES);
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
            fts_set(tree, entry, FTS_SKIP);
        else if (!is_folder)
            ndfc_push_take(files, describe(folder, entry));
    }
    return true;
}

ndfc_value *folder_list(const folder *folder, ndfc_error *error)
{
    FTS *tree = fts_open((char *[]){folder->path, NULL}, FTS_LOGICAL, by_name);
    if (!tree) {
        ndfc_fail(error, "cannot read the folder \"%s\": %s", folder->path, strerror(errno));
        return NULL;
    }
    ndfc_value *files = ndfc_list();
    if (!walk(folder, tree, files, error))
        ndfc_replace_take(&files, NULL);
    fts_close(tree);
    return files;
}

/* Reading */

static const char *path_of(const ndfc_value *file)
{
    return ndfc_as_bytes(ndfc_get(file, "path"));
}

static const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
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

/* The first `wanted` bytes of a file that has at most `largest`. Opening a pipe must not wait. */
static ndfc_value *read_file(const folder *folder, const char *path, size_t largest, size_t wanted,
                             ndfc_error *error)
{
    char *whole_path = ndfc_format("%s/%s", folder->path, path);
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

static ndfc_value *read_picture(const folder *folder, const char *path, size_t wanted,
                                ndfc_error *error)
{
    ndfc_value *bytes = read_file(folder, path, folder->largest_picture, wanted, error);
    if (bytes && !ndfc_media_of(ndfc_as_bytes(bytes), ndfc_size(bytes)).is_picture) {
        ndfc_fail(error, "it is no PNG, JPEG, GIF or WebP picture");
        ndfc_replace_take(&bytes, NULL);
    }
    return bytes;
}

ndfc_value *folder_load(const folder *folder, const ndfc_value *sticker, ndfc_error *error)
{
    ndfc_value *data = read_picture(folder, path_of(sticker), SIZE_MAX, error);
    if (data)
        return NDFC_MAP({"kind", ndfc_text("image")},
                        {"name", ndfc_text(name_of(path_of(sticker)))}, {"data", data});
    ndfc_fail(error, "%s was not sent: %s", path_of(sticker), error->text);
    return NULL;
}

/* From files to stickers */

static bool is_tags(const char *path)
{
    return strcasecmp(name_of(path), "tags.txt") == 0;
}

static void read_tags(const folder *folder, const char *path, tags **tags, ndfc_value *problems)
{
    ndfc_error error;
    ndfc_value *text = read_file(folder, path, LARGEST_TAGS, SIZE_MAX, &error);
    if (!text) {
        ndfc_push_take(problems, ndfc_textf("%s is left out: %s", path, error.text));
        return;
    }
    char *above = ndfc_format("%.*s", (int)(name_of(path) - path), path);
    size_t line = tags_add(tags, above, ndfc_as_bytes(text), ndfc_size(text));
    if (line)
        ndfc_push_take(problems, ndfc_textf("%s:%zu is left out: a line is \"FILE: MEANING, "
                                            "MEANING\", saved as UTF-8",
                                            path, line));
    free(above);
    ndfc_free(text);
}

/* Tags stand in place of the file's name, and the folders above it count in either case. */
static ndfc_value *meanings_of(const char *path, const ndfc_value *tagged)
{
    const char *name = name_of(path);
    const char *ending = strrchr(name, '.');
    const char *end = ending ? ending : name + strlen(name);
    char *named = ndfc_format("%.*s", (int)((ndfc_count(tagged) ? name : end) - path), path);
    ndfc_value *all = tagged ? ndfc_copy(tagged) : ndfc_list();
    meanings_add_name(all, named);
    free(named);

    ndfc_value *meanings = ndfc_list();
    for (size_t i = 0; i < ndfc_count(all) && ndfc_count(meanings) < MOST_MEANINGS; i++)
        if (!ndfc_holds_text(meanings, ndfc_as_text(ndfc_at(all, i))))
            ndfc_push(meanings, ndfc_at(all, i));
    ndfc_free(all);
    return meanings;
}

static ndfc_value *sticker_of(const folder *folder, const ndfc_value *file, tags *tags,
                              ndfc_error *error)
{
    ndfc_value *meanings = meanings_of(path_of(file), tags_find(tags, path_of(file)));
    ndfc_value *head = read_picture(folder, path_of(file), NDFC_MEDIA_HEAD_SIZE, error);
    ndfc_value *sticker = NULL;
    if (head && ndfc_count(meanings))
        sticker = NDFC_MAP({"path", ndfc_share(ndfc_get(file, "path"))},
                           {"meanings", ndfc_share(meanings)});
    else if (head)
        ndfc_fail(error, "its name holds no word; rename it, or give it a line in tags.txt");
    ndfc_free(head);
    ndfc_free(meanings);
    return sticker;
}

ndfc_value *folder_stickers(const folder *folder, const ndfc_value *files, ndfc_value *problems)
{
    tags *tags = NULL;
    for (size_t i = 0; i < ndfc_count(files); i++)
        if (is_tags(path_of(ndfc_at(files, i))))
            read_tags(folder, path_of(ndfc_at(files, i)), &tags, problems);

    ndfc_value *stickers = ndfc_list();
    for (size_t i = 0; i < ndfc_count(files); i++) {
        const ndfc_value *file = ndfc_at(files, i);
        if (is_tags(path_of(file)))
            continue;
        ndfc_error error;
        ndfc_value *sticker = sticker_of(folder, file, tags, &error);
        if (sticker)
            ndfc_push_take(stickers, sticker);
        else
            ndfc_push_take(problems, ndfc_textf("%s is left out: %s", path_of(file), error.text));
    }

    ndfc_value *unused = tags_finish_take(tags);
    for (size_t i = 0; i < ndfc_count(unused); i++)
        ndfc_push_take(problems, ndfc_textf("tags.txt names %s, but there is no such file",
                                            ndfc_as_text(ndfc_at(unused, i))));
    ndfc_free(unused);
    return stickers;
}
