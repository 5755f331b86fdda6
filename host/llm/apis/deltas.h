/* Puts together what a stream sent in pieces, in linear time. Pure.
 *
 * Texts are joined, except those that name a thing, such as `id`, which some endpoints repeat in
 * every piece. Maps are joined field by field, and lists item by item. Both functions give NULL for
 * a map of over 64 fields or a list of over 1,024 items. */
#ifndef HOST_LLM_APIS_DELTAS_H
#define HOST_LLM_APIS_DELTAS_H

#include <ndfc/value.h>

/* One map from a list of its pieces. */
ndfc_value *deltas_join(const ndfc_value *pieces);

/* A list from the pieces of all its items, which `index` tells apart. */
ndfc_value *deltas_join_items(const ndfc_value *pieces);

#endif
