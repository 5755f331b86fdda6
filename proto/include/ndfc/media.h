/* What a file is, by its first bytes. Its name, which anyone may choose, has no say. */
#ifndef NDFC_MEDIA_H
#define NDFC_MEDIA_H

#include <stdbool.h>
#include <stddef.h>

enum {
    NDFC_MEDIA_HEAD_SIZE = 16 /* No byte after these matters. */
};

typedef struct ndfc_media {
    const char *type;   /* "image/png", "audio/ogg" */
    const char *ending; /* ".png", ".ogg" */
    bool is_picture;
} ndfc_media;

/* Knows PNG, JPEG, GIF and WebP, and the usual formats of sound and video; none of them can hold a
 * script. Anything else is application/octet-stream, with an empty ending. */
ndfc_media ndfc_media_of(const void *data, size_t size);

/* The kind of attachment as which it is sent: "image", "audio" or "file". */
const char *ndfc_media_kind(ndfc_media media);

#endif
