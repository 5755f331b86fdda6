/* Cuts a file of knowledge into the parts that are found one by one. */
#ifndef PLUGINS_MEMORY_PARTS_H
#define PLUGINS_MEMORY_PARTS_H

#include <ndfc/text.h>

/* In bytes. A token is about four bytes of English or three of Chinese, so a whole part is near the
 * 256 tokens that a small embedding model reads, and several fit in one prompt. */
enum {
    PARTS_LONGEST_HEADINGS = 150,
    PARTS_LONGEST_BODY = 620,
};

/* Whether a file of this name is Markdown or text. */
bool parts_can_read(const char *path);

/* A list of texts. Each starts with a line of the headings above it, in which the file's name
 * stands in for a missing title. NULL if the bytes are not UTF-8. */
ndfc_value *parts_of_file(const char *path, const char *bytes, size_t size, ndfc_error *error);

#endif
