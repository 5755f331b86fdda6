/* Cutting text to a platform's length limit. */
#ifndef PLUGINS_KIT_CUT_H
#define PLUGINS_KIT_CUT_H

#include <ndfc/value.h>

typedef enum kit_unit {
    KIT_BYTES,
    KIT_CHARACTERS, /* code points */
    KIT_UTF16,
} kit_unit;

size_t kit_measure(const char *text, kit_unit unit);

/* For each byte offset at which a code point starts or `text` ends, the measure of what comes
 * before it. free() the result. */
size_t *kit_offsets(const char *text, kit_unit unit);

/* The size in bytes of the longest start of `text` within `limit` that cuts no code point. */
size_t kit_span(const char *text, size_t limit, kit_unit unit);

/* A list of texts, each within `limit`, which joined are `text`. A cut falls after a line, a
 * sentence or a word if one ends in the piece's second half, and otherwise between characters as a
 * reader counts them. Empty text gives an empty list. */
ndfc_value *kit_cut(const char *text, size_t limit, kit_unit unit);

#endif
