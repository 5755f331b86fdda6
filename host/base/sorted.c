#include "base/sorted.h"

#include <stdlib.h>

static int compare(const void *left, const void *right, void *order)
{
    return (*(sorted_order **)order)(*(ndfc_value *const *)left, *(ndfc_value *const *)right);
}

ndfc_value *sorted_take(ndfc_value *list, sorted_order *order)
{
    size_t count = ndfc_count(list);
    if (!count)
        return list;
    ndfc_value **items = ndfc_resize(NULL, count, sizeof(ndfc_value *));
    for (size_t i = 0; i < count; i++)
        items[i] = ndfc_share(ndfc_at(list, i));
    qsort_r(items, count, sizeof(ndfc_value *), compare, &order);
    ndfc_replace_take(&list, ndfc_list_take(items, count));
    free(items);
    return list;
}
