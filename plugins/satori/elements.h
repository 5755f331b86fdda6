/* Satori's message encoding, which looks like XHTML. Any text can be read, in linear time: a tag
 * that is never closed is empty, an end tag with no start is dropped, and what is no tag is text.
 */
#ifndef PLUGINS_SATORI_ELEMENTS_H
#define PLUGINS_SATORI_ELEMENTS_H

#include <ndfc/text.h>

enum {
    ELEMENTS_MAX_COUNT = 4096, /* a text of "…" stands for the rest */
    ELEMENTS_MAX_DEPTH = 32,   /* a deeper element is empty, and its children follow it */
};

/* A flat list, in the order written. An item is a text, or {type, attributes, end}, whose children
 * are the items after it and before the index `end`. An attribute's value is a text, or true. */
ndfc_value *elements_read(const char *content);

/* The index of the item that follows the one at `index` and all its children. */
size_t elements_next(const ndfc_value *elements, size_t index);

/* Adds the first `size` bytes of `text` so that a server reads them as that text. */
void elements_add_text(ndfc_buffer *out, const char *text, size_t size);

/* Adds ` name="value"`. */
void elements_add_attribute(ndfc_buffer *out, const char *name, const char *value);

#endif
