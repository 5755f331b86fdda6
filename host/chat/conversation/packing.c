#include "chat/conversation/packing.h"

#include <string.h>

static ndfc_value *pack_field(const void *slot, const packed_field *field)
{
    switch (field->kind) {
    case PACKED_BOOL:
        return *(const bool *)slot ? ndfc_bool(true) : NULL;
    case PACKED_INT:
        return *(const int64_t *)slot ? ndfc_int(*(const int64_t *)slot) : NULL;
    case PACKED_FLOAT:
        return *(const double *)slot != 0 ? ndfc_float(*(const double *)slot) : NULL;
    case PACKED_TEXT:
        return *(char *const *)slot ? ndfc_text(*(char *const *)slot) : NULL;
    case PACKED_VALUE:
        return ndfc_share(*(ndfc_value *const *)slot);
    case PACKED_ENUM:
        return ndfc_text(field->names[*(const unsigned *)slot]);
    }
    return NULL;
}

void pack_into(ndfc_value *map, const void *object, const packed_field *fields)
{
    for (const packed_field *field = fields; field->key; field++) {
        ndfc_value *value = pack_field((const char *)object + field->offset, field);
        if (value)
            ndfc_append_take(map, field->key, strlen(field->key), value);
    }
}

ndfc_value *pack(const void *object, const packed_field *fields)
{
    size_t count = 0;
    while (fields[count].key)
        count++;
    ndfc_value *map = ndfc_map_sized(count);
    pack_into(map, object, fields);
    return map;
}

unsigned packed_value_named(const char *const *names, const char *name)
{
    for (unsigned value = 0; names[value]; value++)
        if (strcmp(names[value], name) == 0)
            return value;
    return 0;
}

static void unpack_field(void *slot, const packed_field *field, const ndfc_value *value)
{
    switch (field->kind) {
    case PACKED_BOOL:
        *(bool *)slot = ndfc_as_bool(value);
        return;
    case PACKED_INT:
        *(int64_t *)slot = ndfc_as_int(value);
        return;
    case PACKED_FLOAT:
        *(double *)slot = ndfc_as_float(value);
        return;
    case PACKED_TEXT:
        ndfc_assign(slot, value ? ndfc_as_text(value) : NULL);
        return;
    case PACKED_VALUE:
        ndfc_replace_take(slot, ndfc_share(value));
        return;
    case PACKED_ENUM:
        *(unsigned *)slot = packed_value_named(field->names, ndfc_as_text(value));
        return;
    }
}

void unpack(void *object, const packed_field *fields, const ndfc_value *map)
{
    for (const packed_field *field = fields; field->key; field++)
        unpack_field((char *)object + field->offset, field, ndfc_get(map, field->key));
}

void packed_clear(void *object, const packed_field *fields)
{
    unpack(object, fields, NULL);
}
