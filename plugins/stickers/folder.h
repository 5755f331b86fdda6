/* The operator's folder of pictures. `files` is what kit_folder_list gives for it. */
#ifndef PLUGINS_STICKERS_FOLDER_H
#define PLUGINS_STICKERS_FOLDER_H

#include <ndfc/value.h>

typedef struct folder {
    char *path;
    size_t largest_picture; /* in bytes */
} folder;

/* The stickers among `files`, as in choice.h. What is left out, and why, is added to `problems`. */
ndfc_value *folder_stickers(const folder *folder, const ndfc_value *files, ndfc_value *problems);

/* One of those stickers as an outgoing attachment, or NULL if its file is no longer fit for it. */
ndfc_value *folder_load(const folder *folder, const ndfc_value *sticker, ndfc_error *error);

#endif
