#include "proto/codec.h"

#include <string.h>

#include <msgpack.h>

/* Most writes are of a byte or a few. codec_encode adds the buffer's zero byte once, at the end. */
static inline int write_bytes(void *context, const char *data, size_t size)
{
    ndfc_buffer *buffer = context;
    if (buffer->size + size >= buffer->capacity) {
        ndfc_buffer_add(buffer, data, size);
        return 0;
    }
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    return 0;
}

__attribute__((flatten)) static void pack(const ndfc_value *value, ndfc_buffer *out)
{
    /* One for each value, so that the compiler sees which function writes, and inlines it. */
    msgpack_packer packer = {.data = out, .callback = write_bytes};
    switch (ndfc_type_of(value)) {
    case NDFC_TYPE_NIL:
        msgpack_pack_nil(&packer);
        break;
    case NDFC_TYPE_BOOL:
        if (ndfc_as_bool(value))
            msgpack_pack_true(&packer);
        else
            msgpack_pack_false(&packer);
        break;
    case NDFC_TYPE_INT:
        msgpack_pack_int64(&packer, ndfc_as_int(value));
        break;
    case NDFC_TYPE_FLOAT:
        msgpack_pack_double(&packer, ndfc_as_float(value));
        break;
    case NDFC_TYPE_TEXT:
        msgpack_pack_str_with_body(&packer, ndfc_as_text(value), ndfc_size(value));
        break;
    case NDFC_TYPE_BYTES:
        msgpack_pack_bin_with_body(&packer, ndfc_as_bytes(value), ndfc_size(value));
        break;
    case NDFC_TYPE_LIST:
        msgpack_pack_array(&packer, ndfc_count(value));
        for (size_t i = 0; i < ndfc_count(value); i++)
            pack(ndfc_at(value, i), out);
        break;
    case NDFC_TYPE_MAP:
        msgpack_pack_map(&packer, ndfc_count(value));
        for (size_t i = 0; i < ndfc_count(value); i++) {
            msgpack_pack_str_with_body(&packer, ndfc_key_at(value, i), ndfc_key_size_at(value, i));
            pack(ndfc_at(value, i), out);
        }
        break;
    }
}

void codec_encode(const ndfc_value *value, ndfc_buffer *out)
{
    pack(value, out);
    out->data[out->size] = '\0';
}

size_t codec_room(const ndfc_value *value)
{
    enum {
        ITEM_ROOM = 16 /* for the headers of a key and its item, and the buffer's zero byte */
    };
    size_t room = ITEM_ROOM + ndfc_size(value);
    for (size_t i = 0, count = ndfc_count(value); i < count; i++)
        room += ndfc_key_size_at(value, i) + codec_room(ndfc_at(value, i));
    return room;
}

/* msgpack-c allocates what a header declares before it looks for the contents, so the headers
 * are walked first. Only their sizes matter here. */
typedef struct header {
    uint8_t length_bytes;   /* the size of the length field after the tag */
    uint8_t fixed_bytes;    /* the size of a number */
    uint8_t items_per_unit; /* 1 for an array, 2 for a map, 0 where the length counts bytes */
    uint8_t short_length;   /* a length that is part of the tag */
    bool refused;
} header;

static header header_of(uint8_t tag)
{
    if (tag >= 0x80 && tag <= 0x9f)
        return (header){.items_per_unit = tag < 0x90 ? 2 : 1, .short_length = tag & 0x0f};
    if (tag >= 0xa0 && tag <= 0xbf)
        return (header){.short_length = tag & 0x1f};
    if (tag >= 0xc4 && tag <= 0xc6)
        return (header){.length_bytes = (uint8_t)(1 << (tag - 0xc4))};
    if (tag >= 0xca && tag <= 0xd3)
        return (header){.fixed_bytes = (uint8_t)(1 << (tag & 3))};
    if (tag >= 0xd9 && tag <= 0xdb)
        return (header){.length_bytes = (uint8_t)(1 << (tag - 0xd9))};
    if (tag >= 0xdc && tag <= 0xdf)
        return (header){.length_bytes = tag & 1 ? 4 : 2, .items_per_unit = tag < 0xde ? 1 : 2};
    return (header){.refused = tag == 0xc1 || (tag >= 0xc7 && tag <= 0xd8)};
}

static bool check_bounds(const uint8_t *data, size_t size, uint64_t max_items, ndfc_error *error)
{
    uint64_t awaited[CODEC_MAX_DEPTH + 1] = {1};
    uint64_t items = 0;
    size_t at = 0;
    for (int depth = 0; depth >= 0;) {
        if (!awaited[depth]) {
            depth--;
            continue;
        }
        awaited[depth]--;
        if (at == size)
            return ndfc_fail(error, "msgpack is cut short at byte %zu", size);
        header header = header_of(data[at++]);
        if (header.refused)
            return ndfc_fail(error, "msgpack type 0x%02x is not part of the protocol",
                             data[at - 1]);
        if (header.length_bytes > size - at)
            return ndfc_fail(error, "msgpack is cut short at byte %zu", size);
        uint64_t length = header.short_length + header.fixed_bytes;
        for (int i = 0; i < header.length_bytes; i++)
            length = length << 8 | data[at++];
        if (length > size - at)
            return ndfc_fail(error, "msgpack is cut short at byte %zu", size);
        if (!header.items_per_unit) {
            at += length;
            continue;
        }
        if (depth == CODEC_MAX_DEPTH)
            return ndfc_fail(error, "msgpack is nested over %d deep", CODEC_MAX_DEPTH);
        awaited[++depth] = length * header.items_per_unit;
        items += awaited[depth];
        if (items > max_items)
            return ndfc_fail(error, "msgpack holds over %d items", CODEC_MAX_ITEMS);
    }
    return at == size || ndfc_fail(error, "%zu bytes follow the msgpack value", size - at);
}

/* A zero byte is legal UTF-8, so it is no reason to refuse; the value holds U+FFFD for it. */
static bool is_utf8(const char *text, size_t size)
{
    for (size_t at = 0; at < size; at++) {
        at += ndfc_text_valid_size(text + at, size - at);
        if (at < size && text[at] != '\0')
            return false;
    }
    return true;
}

static ndfc_value *convert(const msgpack_object *object, const char **problem);

static ndfc_value *convert_map(const msgpack_object_map *pairs, const char **problem)
{
    ndfc_value *map = ndfc_map_sized(pairs->size);
    for (uint32_t i = 0; i < pairs->size; i++) {
        const msgpack_object *key = &pairs->ptr[i].key;
        if (key->type != MSGPACK_OBJECT_STR ||
            ndfc_text_valid_size(key->via.str.ptr, key->via.str.size) != key->via.str.size) {
            *problem = "a map key is not text";
            break;
        }
        ndfc_append_take(map, key->via.str.ptr, key->via.str.size,
                         convert(&pairs->ptr[i].val, problem));
    }
    return map;
}

static ndfc_value *convert(const msgpack_object *object, const char **problem)
{
    ndfc_value *value = NULL;
    switch (object->type) {
    case MSGPACK_OBJECT_NIL:
    case MSGPACK_OBJECT_EXT:
        break;
    case MSGPACK_OBJECT_BOOLEAN:
        return ndfc_bool(object->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        if (object->via.u64 > INT64_MAX)
            *problem = "an integer is above 2^63 - 1";
        return ndfc_int(object->via.i64);
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return ndfc_int(object->via.i64);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return ndfc_float(object->via.f64);
    case MSGPACK_OBJECT_STR:
        value = ndfc_text_sized(object->via.str.ptr, object->via.str.size);
        /* Repairing makes text longer, so the same size means that it was valid. */
        if (ndfc_size(value) != object->via.str.size &&
            !is_utf8(object->via.str.ptr, object->via.str.size))
            *problem = "a str is not UTF-8";
        break;
    case MSGPACK_OBJECT_BIN:
        return ndfc_bytes(object->via.bin.ptr, object->via.bin.size);
    case MSGPACK_OBJECT_ARRAY:
        value = ndfc_list_sized(object->via.array.size);
        for (uint32_t i = 0; i < object->via.array.size; i++)
            ndfc_push_take(value, convert(&object->via.array.ptr[i], problem));
        break;
    case MSGPACK_OBJECT_MAP:
        return convert_map(&object->via.map, problem);
    }
    return value;
}

static bool unpack(const void *data, size_t size, ndfc_value **value, ndfc_error *error)
{
    const char *problem = NULL;
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    if (msgpack_unpack_next(&unpacked, data, size, NULL) == MSGPACK_UNPACK_SUCCESS)
        *value = convert(&unpacked.data, &problem);
    else
        problem = "not msgpack";
    msgpack_unpacked_destroy(&unpacked);
    if (!problem)
        return true;
    ndfc_replace_take(value, NULL);
    return ndfc_fail(error, "%s", problem);
}

bool codec_decode(const void *data, size_t size, ndfc_value **value, ndfc_error *error)
{
    *value = NULL;
    if (size > CODEC_MAX_FRAME)
        return ndfc_fail(error, "a frame of %zu bytes is over the limit of 32 MiB", size);
    return check_bounds(data, size, CODEC_MAX_ITEMS, error) && unpack(data, size, value, error);
}

bool codec_decode_stored(const void *data, size_t size, ndfc_value **value)
{
    *value = NULL;
    return check_bounds(data, size, UINT64_MAX, NULL) && unpack(data, size, value, NULL);
}

int codec_depth(const ndfc_value *value)
{
    if (ndfc_type_of(value) != NDFC_TYPE_LIST && ndfc_type_of(value) != NDFC_TYPE_MAP)
        return 0;
    int deepest = 0;
    for (size_t i = 0; i < ndfc_count(value); i++) {
        int depth = codec_depth(ndfc_at(value, i));
        deepest = depth > deepest ? depth : deepest;
    }
    return deepest + 1;
}
