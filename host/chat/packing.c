#include "chat/packing.h"

#include <string.h>

static ndfc_value *pack_field(const void *slot, packed_kind kind)
{
    switch (kind) {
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
    }
    return NULL;
}

ndfc_value *pack(const void *object, const packed_field *fields)
{
    size_t count = 0;
    while (fields[count].name)
        count++;
    ndfc_value *map = ndfc_map_sized(count);
    for (const packed_field *field = fields; field->name; field++) {
        ndfc_value *value = pack_field((const char *)object + field->offset, field->kind);
        if (value)
            ndfc_append_take(map, field->name, strlen(field->name), value);
    }
    return map;
}

static void unpack_field(void *slot, packed_kind kind, const ndfc_value *value)
{
    switch (kind) {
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
        ndfc_replace_take(slot, ndfc_copy(value));
        return;
    }
}

void unpack(void *object, const packed_field *fields, const ndfc_value *map)
{
    for (const packed_field *field = fields; field->name; field++)
        unpack_field((char *)object + field->offset, field->kind, ndfc_get(map, field->name));
}

void packed_free(void *object, const packed_field *fields)
{
    unpack(object, fields, NULL);
}
