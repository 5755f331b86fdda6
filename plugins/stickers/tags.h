/* A folder's tags.txt, whose lines are "FILE: MEANING, MEANING". */
#ifndef PLUGINS_STICKERS_TAGS_H
#define PLUGINS_STICKERS_TAGS_H

#include <ndfc/value.h>

typedef struct tags tags;

/* Adds the lines of `text` for the files in `folder`, which is empty or ends with a slash. Gives
 * the number of the first line that cannot be read, or 0. Start with *tags NULL. */
size_t tags_add(tags **tags, const char *folder, const char *text, size_t size);

/* The meanings of the file at `path`, or NULL. Letter case makes no difference, and a line need
 * not give the file's ending. */
const ndfc_value *tags_find(tags *tags, const char *path);

/* Gives the paths that were never looked for. */
ndfc_value *tags_finish_take(tags *tags);

#endif
