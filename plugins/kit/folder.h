/* An operator's folder. Listing it opens no file, so that it is cheap to look for changes. */
#ifndef PLUGINS_KIT_FOLDER_H
#define PLUGINS_KIT_FOLDER_H

#include <ndfc/text.h>

enum {
    KIT_MOST_ENTRIES = 20000 /* files and folders */
};

/* The path that a setting means: it may start with "~/", or at the config's folder. `setup` is the
 * params of `init`. free() the result. */
char *kit_folder_path(const ndfc_value *setup, const char *given);

/* Every file that is not hidden, as {path, size, changed, is_folder}, in a fixed order. A path is
 * bytes, and starts below the folder. A folder is listed only if it cannot be read. NULL if
 * `folder` itself cannot, or holds too much. */
ndfc_value *kit_folder_list(const char *folder, ndfc_error *error);

/* The first `wanted` bytes of a file that has at most `largest`. */
ndfc_value *kit_folder_read(const char *folder, const char *path, size_t largest, size_t wanted,
                            ndfc_error *error);

#endif
