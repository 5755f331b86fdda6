/* Sorting a list of values. */
#ifndef HOST_BASE_SORTED_H
#define HOST_BASE_SORTED_H

#include <ndfc/value.h>

/* Negative if `left` comes first, and positive if `right` does. */
typedef int sorted_order(const ndfc_value *left, const ndfc_value *right);

/* The list's items in that order. NULL gives NULL. */
ndfc_value *sorted_take(ndfc_value *list, sorted_order *order);

#endif
