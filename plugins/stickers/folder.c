#include "plugins/stickers/folder.h"

#include <stdlib.h>
#include <string.h>

#include <ndfc/media.h>
#include <ndfc/text.h>

#include "plugins/kit/folder.h"
#include "plugins/stickers/meanings.h"
#include "plugins/stickers/tags.h"

enum {
    LARGEST_TAGS = 4 * 1024 * 1024,
    MOST_MEANINGS = 32, /* of one picture */
};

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

static ndfc_value *read_picture(const folder *folder, const char *path, size_t wanted,
                                ndfc_error *error)
{
    ndfc_value *bytes = kit_folder_read(folder->path, path, folder->largest_picture, wanted, error);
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
    ndfc_value *text = kit_folder_read(folder->path, path, LARGEST_TAGS, SIZE_MAX, &error);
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
