/* A struct to and from a map, by a table of its fields, so that it can be stored. The names are
 * part of the database's format. */
#ifndef HOST_CHAT_PACKING_H
#define HOST_CHAT_PACKING_H

#include <ndfc/value.h>

typedef enum packed_kind {
    PACKED_BOOL,
    PACKED_INT,
    PACKED_FLOAT,
    PACKED_TEXT,
    PACKED_VALUE,
} packed_kind;

/* A table ends with a NULL name. */
typedef struct packed_field {
    const char *name;
    size_t offset;
    packed_kind kind;
} packed_field;

/* clang-format off */
#define PACKED(type, field)                           \
    {#field, offsetof(type, field), _Generic(((type *)0)->field, \
        bool: PACKED_BOOL, int64_t: PACKED_INT, double: PACKED_FLOAT, \
        char *: PACKED_TEXT, ndfc_value *: PACKED_VALUE)}
/* clang-format on */

ndfc_value *pack(const void *object, const packed_field *fields); /* leaves out what is zero */
void unpack(void *object, const packed_field *fields, const ndfc_value *map);
void packed_free(void *object, const packed_field *fields); /* its texts and values */

#endif
