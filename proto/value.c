#include <ndfc/value.h>

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <ndfc/text.h>

enum {
    USUAL_ITEMS = 8,
    SPARE_ITEMS = 2, /* a literal or a copy is often added to */
};

/* Nearly every key is short, and holding it here saves an allocation for each. A long one has its
 * first byte in `near` too, so that a search can pass over it. */
typedef union key {
    struct {
        uint32_t size;
        char near[20];
    };
    struct {
        uint64_t size_and_first_byte; /* `far` lies within `near`, so that an entry is 32 bytes */
        char *far;
    };
} key;

typedef struct entry {
    ndfc_value *item;
    key key;
} entry;

struct ndfc_value {
    ndfc_type type;
    uint32_t references; /* 0 for a constant, which is never freed */
    size_t count;        /* bytes of text or bytes; items of a list or map */
    size_t capacity;
    union {
        bool truth;
        int64_t integer;
        double real;
        ndfc_value **items;
        entry *entries;
        ndfc_value *whole; /* of text that is the end of another, which holds its bytes */
    };
    _Alignas(entry) char data[]; /* the text, or the items until they outgrow it */
};

static const char *key_text(const key *key)
{
    return key->size < sizeof key->near ? key->near : key->far;
}

static void entry_release(entry *entry)
{
    if (entry->key.size >= sizeof entry->key.near)
        free(entry->key.far);
    ndfc_free(entry->item);
}

static ndfc_value *value_new(ndfc_type type, size_t data_size)
{
    ndfc_value *value = ndfc_must(malloc(sizeof *value + data_size));
    *value = (ndfc_value){.type = type, .references = 1, .items = NULL};
    return value;
}

static ndfc_value *data_new(ndfc_type type, const void *data, size_t size)
{
    ndfc_value *value = value_new(type, size + 1);
    if (size)
        memcpy(value->data, data, size);
    value->data[size] = '\0';
    value->count = size;
    return value;
}

ndfc_value *ndfc_bool(bool truth)
{
    static ndfc_value yes = {NDFC_TYPE_BOOL, .truth = true};
    static ndfc_value no = {NDFC_TYPE_BOOL};
    return truth ? &yes : &no;
}

ndfc_value *ndfc_int(int64_t number)
{
    ndfc_value *value = value_new(NDFC_TYPE_INT, 0);
    value->integer = number;
    return value;
}

ndfc_value *ndfc_float(double number)
{
    ndfc_value *value = value_new(NDFC_TYPE_FLOAT, 0);
    value->real = number;
    return value;
}

ndfc_value *ndfc_text_sized(const char *text, size_t size)
{
    static ndfc_value empty = {NDFC_TYPE_TEXT};
    if (!size)
        return &empty;
    if (ndfc_text_valid_size(text, size) == size)
        return data_new(NDFC_TYPE_TEXT, text, size);
    char *repaired = ndfc_text_repair(text, size);
    ndfc_value *value = data_new(NDFC_TYPE_TEXT, repaired, strlen(repaired));
    free(repaired);
    return value;
}

ndfc_value *ndfc_text(const char *text)
{
    return ndfc_text_sized(text, text ? strlen(text) : 0);
}

ndfc_value *ndfc_text_take(char *text)
{
    ndfc_value *value = ndfc_text(text);
    free(text);
    return value;
}

ndfc_value *ndfc_text_from(const ndfc_value *text, size_t offset)
{
    const char *start = ndfc_as_text(text);
    if (!*start || offset >= text->count || (signed char)start[offset] < 0)
        return ndfc_text(*start && offset < text->count ? start + offset : "");
    ndfc_value *end = value_new(NDFC_TYPE_TEXT, 0);
    end->whole = ndfc_share(text->whole ? text->whole : text);
    end->count = text->count - offset;
    return end;
}

ndfc_value *ndfc_textf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = ndfc_vformat(format, arguments);
    va_end(arguments);
    return ndfc_text_take(text);
}

ndfc_value *ndfc_bytes(const void *data, size_t size)
{
    return data_new(NDFC_TYPE_BYTES, data, size);
}

static size_t item_size(ndfc_type type)
{
    return type == NDFC_TYPE_LIST ? sizeof(ndfc_value *) : sizeof(entry);
}

/* A list or map in one allocation, with room for this many items. */
static ndfc_value *container_new(ndfc_type type, size_t capacity)
{
    ndfc_value *value = value_new(type, capacity * item_size(type));
    value->capacity = capacity;
    value->items = (ndfc_value **)value->data;
    return value;
}

static bool has_outgrown(const ndfc_value *value)
{
    return (const char *)value->items != value->data;
}

ndfc_value *ndfc_list(void)
{
    return container_new(NDFC_TYPE_LIST, USUAL_ITEMS);
}

ndfc_value *ndfc_map(void)
{
    return container_new(NDFC_TYPE_MAP, USUAL_ITEMS);
}

ndfc_value *ndfc_list_sized(size_t count)
{
    return container_new(NDFC_TYPE_LIST, count);
}

ndfc_value *ndfc_map_sized(size_t count)
{
    return container_new(NDFC_TYPE_MAP, count);
}

ndfc_value *ndfc_map_take(const ndfc_pair *pairs, size_t count)
{
    ndfc_value *map = container_new(NDFC_TYPE_MAP, count + SPARE_ITEMS);
    for (size_t i = 0; i < count; i++)
        ndfc_append_take(map, pairs[i].key, strlen(pairs[i].key), pairs[i].value);
    return map;
}

ndfc_value *ndfc_list_take(ndfc_value *const *items, size_t count)
{
    ndfc_value *list = container_new(NDFC_TYPE_LIST, count);
    for (size_t i = 0; i < count; i++)
        ndfc_push_take(list, items[i]);
    return list;
}

ndfc_value *ndfc_share(const ndfc_value *value)
{
    ndfc_value *shared = (ndfc_value *)value;
    if (shared && shared->references)
        shared->references++;
    return shared;
}

ndfc_value *ndfc_copy(const ndfc_value *value)
{
    return ndfc_transform(value, ndfc_share);
}

ndfc_value *ndfc_transform(const ndfc_value *value, ndfc_value *(*change)(const ndfc_value *item))
{
    ndfc_type type = ndfc_type_of(value);
    if (type != NDFC_TYPE_LIST && type != NDFC_TYPE_MAP)
        return ndfc_share(value);
    ndfc_value *copy = container_new(type, value->count + (change == ndfc_share ? SPARE_ITEMS : 0));
    for (size_t i = 0; i < value->count; i++) {
        if (type == NDFC_TYPE_LIST) {
            ndfc_push_take(copy, change(value->items[i]));
        } else {
            const entry *entry = &value->entries[i];
            ndfc_append_take(copy, key_text(&entry->key), entry->key.size, change(entry->item));
        }
    }
    return copy;
}

void ndfc_free(ndfc_value *value)
{
    if (!value || !value->references || --value->references)
        return;
    for (size_t i = 0; value->type == NDFC_TYPE_LIST && i < value->count; i++)
        ndfc_free(value->items[i]);
    for (size_t i = 0; value->type == NDFC_TYPE_MAP && i < value->count; i++)
        entry_release(&value->entries[i]);
    if (value->type == NDFC_TYPE_TEXT)
        ndfc_free(value->whole);
    if (value->capacity && has_outgrown(value))
        free(value->items);
    free(value);
}

void ndfc_replace_take(ndfc_value **slot, ndfc_value *value)
{
    ndfc_free(*slot);
    *slot = value;
}

ndfc_type ndfc_type_of(const ndfc_value *value)
{
    return value ? value->type : NDFC_TYPE_NIL;
}

const char *ndfc_type_name(ndfc_type type)
{
    static const char *const names[] = {"nil",  "bool",  "int",  "float",
                                        "text", "bytes", "list", "map"};
    return names[type];
}

static bool has_type(const ndfc_value *value, ndfc_type type)
{
    return value && value->type == type;
}

bool ndfc_as_bool(const ndfc_value *value)
{
    return has_type(value, NDFC_TYPE_BOOL) && value->truth;
}

int64_t ndfc_as_int(const ndfc_value *value)
{
    if (has_type(value, NDFC_TYPE_INT))
        return value->integer;
    if (!has_type(value, NDFC_TYPE_FLOAT) || isnan(value->real))
        return 0;
    if (fabs(value->real) >= 0x1p63)
        return value->real > 0 ? INT64_MAX : INT64_MIN;
    return (int64_t)value->real;
}

double ndfc_as_float(const ndfc_value *value)
{
    return has_type(value, NDFC_TYPE_FLOAT) ? value->real : (double)ndfc_as_int(value);
}

const char *ndfc_as_text(const ndfc_value *value)
{
    if (!has_type(value, NDFC_TYPE_TEXT) || !value->count)
        return "";
    return value->whole ? value->whole->data + value->whole->count - value->count : value->data;
}

const void *ndfc_as_bytes(const ndfc_value *value)
{
    return has_type(value, NDFC_TYPE_BYTES) ? value->data : ndfc_as_text(value);
}

size_t ndfc_size(const ndfc_value *value)
{
    return has_type(value, NDFC_TYPE_TEXT) || has_type(value, NDFC_TYPE_BYTES) ? value->count : 0;
}

size_t ndfc_count(const ndfc_value *value)
{
    return has_type(value, NDFC_TYPE_LIST) || has_type(value, NDFC_TYPE_MAP) ? value->count : 0;
}

const ndfc_value *ndfc_at(const ndfc_value *value, size_t index)
{
    if (index >= ndfc_count(value))
        return NULL;
    return value->type == NDFC_TYPE_LIST ? value->items[index] : value->entries[index].item;
}

const ndfc_value *ndfc_last(const ndfc_value *list)
{
    return ndfc_count(list) ? ndfc_at(list, list->count - 1) : NULL;
}

const char *ndfc_key_at(const ndfc_value *map, size_t index)
{
    if (!has_type(map, NDFC_TYPE_MAP) || index >= map->count)
        return "";
    return key_text(&map->entries[index].key);
}

size_t ndfc_key_size_at(const ndfc_value *map, size_t index)
{
    return has_type(map, NDFC_TYPE_MAP) && index < map->count ? map->entries[index].key.size : 0;
}

bool ndfc_holds_text(const ndfc_value *list, const char *text)
{
    for (size_t i = 0; i < ndfc_count(list); i++) {
        const ndfc_value *item = ndfc_at(list, i);
        if (has_type(item, NDFC_TYPE_TEXT) && strcmp(ndfc_as_text(item), text) == 0)
            return true;
    }
    return false;
}

static entry *find(const ndfc_value *map, const char *key)
{
    if (!has_type(map, NDFC_TYPE_MAP))
        return NULL;
    for (size_t i = map->count; i-- > 0;) {
        entry *entry = &map->entries[i];
        if (*entry->key.near == *key && strcmp(key_text(&entry->key), key) == 0)
            return entry;
    }
    return NULL;
}

bool ndfc_has(const ndfc_value *map, const char *key)
{
    return find(map, key) != NULL;
}

const ndfc_value *ndfc_get(const ndfc_value *map, const char *key)
{
    const entry *entry = find(map, key);
    return entry ? entry->item : NULL;
}

bool ndfc_get_bool(const ndfc_value *map, const char *key)
{
    return ndfc_as_bool(ndfc_get(map, key));
}

int64_t ndfc_get_int(const ndfc_value *map, const char *key)
{
    return ndfc_as_int(ndfc_get(map, key));
}

double ndfc_get_float(const ndfc_value *map, const char *key)
{
    return ndfc_as_float(ndfc_get(map, key));
}

const char *ndfc_get_text(const ndfc_value *map, const char *key)
{
    return ndfc_as_text(ndfc_get(map, key));
}

bool ndfc_is(const ndfc_value *map, const char *key, const char *text)
{
    return strcmp(ndfc_get_text(map, key), text) == 0;
}

const ndfc_value *ndfc_find(const ndfc_value *list, const char *key, const char *text)
{
    for (size_t i = 0; i < ndfc_count(list); i++)
        if (ndfc_is(ndfc_at(list, i), key, text))
            return ndfc_at(list, i);
    return NULL;
}

static bool items_equal(const ndfc_value *left, const ndfc_value *right)
{
    for (size_t i = 0; i < left->count; i++) {
        const ndfc_value *other = ndfc_at(right, i);
        const char *key = ndfc_key_at(left, i);
        if (strcmp(key, ndfc_key_at(right, i)) != 0) {
            const entry *moved = find(right, key);
            if (!moved)
                return false;
            other = moved->item;
        }
        if (!ndfc_equal(ndfc_at(left, i), other))
            return false;
    }
    return true;
}

bool ndfc_equal(const ndfc_value *left, const ndfc_value *right)
{
    if (left == right || !left || !right)
        return left == right;
    switch (left->type) {
    case NDFC_TYPE_NIL:
        break;
    case NDFC_TYPE_BOOL:
        return right->type == NDFC_TYPE_BOOL && left->truth == right->truth;
    case NDFC_TYPE_INT:
    case NDFC_TYPE_FLOAT:
        return (right->type == NDFC_TYPE_INT || right->type == NDFC_TYPE_FLOAT) &&
               ndfc_as_int(left) == ndfc_as_int(right) &&
               ndfc_as_float(left) == ndfc_as_float(right);
    case NDFC_TYPE_TEXT:
    case NDFC_TYPE_BYTES:
        return right->type == left->type && right->count == left->count &&
               memcmp(ndfc_as_bytes(left), ndfc_as_bytes(right), left->count) == 0;
    case NDFC_TYPE_LIST:
    case NDFC_TYPE_MAP:
        return right->type == left->type && right->count == left->count && items_equal(left, right);
    }
    return false;
}

static void make_room(ndfc_value *value)
{
    if (value->count < value->capacity)
        return;
    bool moves_out = !has_outgrown(value);
    value->capacity = value->capacity ? 2 * value->capacity : USUAL_ITEMS;
    value->items =
        ndfc_resize(moves_out ? NULL : value->items, value->capacity, item_size(value->type));
    if (moves_out)
        memcpy(value->items, value->data, value->count * item_size(value->type));
}

void ndfc_push(ndfc_value *list, const ndfc_value *item)
{
    ndfc_push_take(list, ndfc_share(item));
}

void ndfc_push_take(ndfc_value *list, ndfc_value *item)
{
    assert(has_type(list, NDFC_TYPE_LIST));
    make_room(list);
    list->items[list->count++] = item;
}

void ndfc_append_take(ndfc_value *map, const char *key, size_t key_size, ndfc_value *item)
{
    assert(has_type(map, NDFC_TYPE_MAP));
    /* The key may be one of this map's own, which growing would move: copy it first. */
    entry added = {.item = item, .key.size = (uint32_t)key_size};
    char *place = added.key.near;
    if (key_size >= sizeof added.key.near) {
        place = added.key.far = ndfc_alloc(key_size + 1);
        *added.key.near = *key;
    }
    if (key_size)
        memcpy(place, key, key_size);
    make_room(map);
    map->entries[map->count++] = added;
}

void ndfc_set(ndfc_value *map, const char *key, const ndfc_value *item)
{
    ndfc_set_take(map, key, ndfc_share(item));
}

void ndfc_set_take(ndfc_value *map, const char *key, ndfc_value *item)
{
    entry *entry = find(map, key);
    if (entry)
        ndfc_replace_take(&entry->item, item);
    else
        ndfc_append_take(map, key, strlen(key), item);
}

void ndfc_set_all(ndfc_value *map, const ndfc_value *other)
{
    for (size_t i = 0; i < ndfc_count(other); i++)
        ndfc_set(map, ndfc_key_at(other, i), ndfc_at(other, i));
}

void ndfc_unset(ndfc_value *map, const char *key)
{
    entry *gone = find(map, key);
    if (!gone)
        return;
    entry_release(gone);
    map->count--;
    memmove(gone, gone + 1, (size_t)(map->entries + map->count - gone) * sizeof *gone);
}
