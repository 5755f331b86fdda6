/* Turns a struct into a map and back, by a table of its fields, so that it can be stored.
 *
 * The key in each row is part of the database's format, and changes only with a migration. The C
 * field beside it may be renamed or moved freely. */
#ifndef HOST_CHAT_CONVERSATION_PACKING_H
#define HOST_CHAT_CONVERSATION_PACKING_H

#include <ndfc/value.h>

typedef enum packed_kind {
    PACKED_BOOL,
    PACKED_INT,
    PACKED_FLOAT,
    PACKED_TEXT,
    PACKED_VALUE,
    PACKED_ENUM,
} packed_kind;

/* A table ends with a NULL key. */
typedef struct packed_field {
    const char *key;
    size_t offset;
    packed_kind kind;
    const char *const *names; /* what each value of an enum is stored as, and then NULL */
} packed_field;

/* clang-format off */
#define PACKED(key, type, field)                                      \
    {key, offsetof(type, field), _Generic(((type *)0)->field,         \
        bool: PACKED_BOOL, int64_t: PACKED_INT, double: PACKED_FLOAT, \
        char *: PACKED_TEXT, ndfc_value *: PACKED_VALUE)}
#define PACKED_BY_NAME(key, type, field, names) {key, offsetof(type, field), PACKED_ENUM, names}
/* clang-format on */

/* Fields that are zero are left out. Values are shared, not copied. */
ndfc_value *pack(const void *object, const packed_field *fields);
void pack_into(ndfc_value *map, const void *object, const packed_field *fields);
void unpack(void *object, const packed_field *fields, const ndfc_value *map);

/* The place of `name` in such a table of names, or 0 if it is not there. */
unsigned packed_value_named(const char *const *names, const char *name);

/* Frees the texts and values that the table lists, and zeroes its fields. */
void packed_clear(void *object, const packed_field *fields);

#endif
