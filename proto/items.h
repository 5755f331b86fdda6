/* What both the host and its plugins do with the items of a list, a map or an array. Unlike
 * <ndfc/value.h>, it is no part of the SDK. */
#ifndef PROTO_ITEMS_H
#define PROTO_ITEMS_H

#include <string.h>

#include <ndfc/value.h>

static inline bool is_among_texts(const char *text, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(text, texts[i]) == 0)
            return true;
    return false;
}

static inline bool items_hold(const ndfc_value *list, const ndfc_value *item)
{
    for (size_t i = 0; i < ndfc_count(list); i++)
        if (ndfc_equal(ndfc_at(list, i), item))
            return true;
    return false;
}

/* Each of `ranges` is [first, last]. */
static inline bool items_cover(const ndfc_value *ranges, int64_t number)
{
    for (size_t i = 0; i < ndfc_count(ranges); i++) {
        const ndfc_value *range = ndfc_at(ranges, i);
        if (ndfc_as_int(ndfc_at(range, 0)) <= number && number <= ndfc_as_int(ndfc_at(range, 1)))
            return true;
    }
    return false;
}

/* Whether no item lies within more than `depth` lists and maps. */
static inline bool items_fit_depth(const ndfc_value *value, int depth)
{
    for (size_t i = 0; i < ndfc_count(value); i++)
        if (depth == 0 || !items_fit_depth(ndfc_at(value, i), depth - 1))
            return false;
    return true;
}

/* Adds to the list under `key`, which may be missing. It may also be shared, so it is copied. */
static inline void items_push_under_take(ndfc_value *map, const char *key, ndfc_value *item)
{
    ndfc_value *list = ndfc_get(map, key) ? ndfc_copy(ndfc_get(map, key)) : ndfc_list();
    ndfc_push_take(list, item);
    ndfc_set_take(map, key, list);
}

/* Adds to a copy of the list or map `like`, in the place of its item at `index`. */
static inline void items_add_like_take(ndfc_value *copy, const ndfc_value *like, size_t index,
                                       ndfc_value *item)
{
    if (ndfc_type_of(like) == NDFC_TYPE_LIST)
        ndfc_push_take(copy, item);
    else
        ndfc_append_take(copy, ndfc_key_at(like, index), ndfc_key_size_at(like, index), item);
}

#endif
