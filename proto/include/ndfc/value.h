/* The one dynamic value that crosses a seam: what msgpack and JSON can both say, plus bytes.
 *
 * NULL is nil. Every reader accepts NULL and a value of the wrong type, and then gives false, 0,
 * "" or NULL, so paths can be followed without checks. Text is always valid UTF-8 with no zero
 * byte: a constructor puts U+FFFD in place of anything else.
 *
 * A function that returns `ndfc_value *` gives a reference for you to free; one that returns
 * `const ndfc_value *` lends it. Values are shared by counting, on one thread: change only those
 * that you made and have not yet shared (ndfc_copy makes one). */
#ifndef NDFC_VALUE_H
#define NDFC_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <ndfc/memory.h>

typedef struct ndfc_value ndfc_value;

typedef enum ndfc_type {
    NDFC_TYPE_NIL,
    NDFC_TYPE_BOOL,
    NDFC_TYPE_INT,
    NDFC_TYPE_FLOAT,
    NDFC_TYPE_TEXT,
    NDFC_TYPE_BYTES,
    NDFC_TYPE_LIST,
    NDFC_TYPE_MAP,
} ndfc_type;

/* Making */

ndfc_value *ndfc_bool(bool truth);
ndfc_value *ndfc_int(int64_t number);
ndfc_value *ndfc_float(double number);
ndfc_value *ndfc_text(const char *text); /* NULL gives "" */
ndfc_value *ndfc_text_take(char *text);
ndfc_value *ndfc_text_sized(const char *text, size_t size);
ndfc_value *ndfc_text_from(const ndfc_value *text, size_t offset); /* its end, with no copy */
ndfc_value *ndfc_textf(const char *format, ...) NDFC_PRINTF(1, 2);
ndfc_value *ndfc_bytes(const void *data, size_t size);
ndfc_value *ndfc_list(void);
ndfc_value *ndfc_map(void);
ndfc_value *ndfc_list_sized(size_t count); /* empty too, with room for that many */
ndfc_value *ndfc_map_sized(size_t count);

typedef struct ndfc_pair {
    const char *key;
    ndfc_value *value;
} ndfc_pair;

ndfc_value *ndfc_map_take(const ndfc_pair *pairs, size_t count);
ndfc_value *ndfc_list_take(ndfc_value *const *items, size_t count);

/* Literals, which take their items: NDFC_MAP({"id", ndfc_int(7)}, {"text", ndfc_text("hi")}) */
#define NDFC_MAP(...)                         \
    ndfc_map_take((ndfc_pair[]){__VA_ARGS__}, \
                  sizeof((ndfc_pair[]){__VA_ARGS__}) / sizeof(ndfc_pair))
#define NDFC_LIST(...) \
    ndfc_list_take((ndfc_value *[]){__VA_ARGS__}, sizeof((void *[]){__VA_ARGS__}) / sizeof(void *))

ndfc_value *ndfc_share(const ndfc_value *value); /* another reference to the same value */
ndfc_value *ndfc_copy(const ndfc_value *value);  /* a list or map of your own; items are shared */
void ndfc_free(ndfc_value *value);

/* A new list or map with `change` applied to each item. Any other value is shared as it is. */
ndfc_value *ndfc_transform(const ndfc_value *value, ndfc_value *(*change)(const ndfc_value *item));

/* Frees *slot and puts `value` there. */
void ndfc_replace_take(ndfc_value **slot, ndfc_value *value);

/* Reading */

ndfc_type ndfc_type_of(const ndfc_value *value);
const char *ndfc_type_name(ndfc_type type);
bool ndfc_as_bool(const ndfc_value *value);
int64_t ndfc_as_int(const ndfc_value *value);  /* a float is cut toward zero, and saturates */
double ndfc_as_float(const ndfc_value *value); /* an integer counts */
const char *ndfc_as_text(const ndfc_value *value) __attribute__((returns_nonnull));
const void *ndfc_as_bytes(const ndfc_value *value); /* of bytes or text */
size_t ndfc_size(const ndfc_value *value);          /* in bytes, of bytes or text */

size_t ndfc_count(const ndfc_value *value);                       /* of a list or map */
const ndfc_value *ndfc_at(const ndfc_value *value, size_t index); /* of a list or map */
const ndfc_value *ndfc_last(const ndfc_value *list);
const char *ndfc_key_at(const ndfc_value *map, size_t index);
size_t ndfc_key_size_at(const ndfc_value *map, size_t index); /* in bytes */
bool ndfc_holds_text(const ndfc_value *list, const char *text);

/* The first map in `list` whose `key` is this text, or NULL. */
const ndfc_value *ndfc_find(const ndfc_value *list, const char *key, const char *text);

bool ndfc_has(const ndfc_value *map, const char *key);
const ndfc_value *ndfc_get(const ndfc_value *map, const char *key);
bool ndfc_get_bool(const ndfc_value *map, const char *key);
int64_t ndfc_get_int(const ndfc_value *map, const char *key);
double ndfc_get_float(const ndfc_value *map, const char *key);
const char *ndfc_get_text(const ndfc_value *map, const char *key) __attribute__((returns_nonnull));
bool ndfc_is(const ndfc_value *map, const char *key, const char *text); /* map[key] == text */

/* Deep. The order of a map's keys does not matter, and 1 equals 1.0. */
bool ndfc_equal(const ndfc_value *left, const ndfc_value *right);

/* Changing */

void ndfc_push(ndfc_value *list, const ndfc_value *item);
void ndfc_push_take(ndfc_value *list, ndfc_value *item);
void ndfc_set(ndfc_value *map, const char *key, const ndfc_value *item);
void ndfc_set_take(ndfc_value *map, const char *key, ndfc_value *item);
void ndfc_set_all(ndfc_value *map, const ndfc_value *other);
void ndfc_unset(ndfc_value *map, const char *key);

/* Adds a pair without looking for the key, so that a large map is built in linear time. Where a
 * key stands twice, the later one counts. */
void ndfc_append_take(ndfc_value *map, const char *key, size_t key_size, ndfc_value *item);

#endif
