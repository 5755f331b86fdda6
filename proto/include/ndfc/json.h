/* Values to and from JSON text. */
#ifndef NDFC_JSON_H
#define NDFC_JSON_H

#include <ndfc/value.h>

typedef enum ndfc_json_style {
    NDFC_JSON_COMPACT,
    NDFC_JSON_SORTED, /* compact with keys in order: equal values give equal text */
    NDFC_JSON_PRETTY,
} ndfc_json_style;

/* Bytes become base64 text, and a float that is not finite becomes null. free() the result. */
char *ndfc_json_write(const ndfc_value *value, ndfc_json_style style);

/* Refuses nesting over 32 deep, as the wire does. `null` is success with *value NULL. Half of a
 * surrogate pair becomes U+FFFD, and an integer beyond 64 bits a float. */
bool ndfc_json_read(const char *text, size_t size, ndfc_value **value, ndfc_error *error);

/* The same for a zero-terminated text, giving NULL for anything unreadable. */
ndfc_value *ndfc_json(const char *text);

#endif
