/* The operator's folder. Listing it opens no file, so that it is cheap to look for changes. */
#ifndef PLUGINS_STICKERS_FOLDER_H
#define PLUGINS_STICKERS_FOLDER_H

#include <ndfc/value.h>

enum {
    FOLDER_MOST_ENTRIES = 20000 /* files and folders */
};

typedef struct folder {
    char *path;
    size_t largest_picture; /* in bytes */
} folder;

/* Every file that is not hidden, as {path, size, changed}, in a fixed order. A path is bytes, and
 * starts below the folder. NULL if the folder cannot be read, or holds too much. */
ndfc_value *folder_list(const folder *folder, ndfc_error *error);

/* The stickers among `files`, as in choice.h. What is left out, and why, is added to `problems`. */
ndfc_value *folder_stickers(const folder *folder, const ndfc_value *files, ndfc_value *problems);

/* One of those stickers as an outgoing attachment, or NULL if its file is no longer fit for it. */
ndfc_value *folder_load(const folder *folder, const ndfc_value *sticker, ndfc_error *error);

#endif
